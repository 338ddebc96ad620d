"""Finds the pages whose terms are closest to a text's, by looking at a bounded number of them."""

from typing import NamedTuple

import numpy as np

from bayleaf.engine.kernels import Floats, Ints, kernel, subkernel

SIMILAR = 40  # pages kept for each
LEAST_COSINE = 0.1  # below this, shared words are an accident
SEARCHED = 32  # of a text's terms, the weightiest, by which pages are found
POSTINGS = 200  # pages looked at for each term: those in which it weighs most
RESCORED = 64  # of the pages found that way, how many get their exact cosine
COPY_COSINE = 0.9
NAMED_TERMS = 3  # terms that are named as a reason
MINOR = 0.2  # a term that counts less than this share of the weightiest is not named
_SLOTS = 2048


class TermTable(NamedTuple):
    """Sparse rows, the weightiest entry of each first."""

    starts: Ints
    columns: Ints
    weights: Floats


class Neighbours(NamedTuple):
    """For each text, the most similar pages, the closest first. A row ends where its cosines are 0."""

    similar: Ints
    cosines: Floats


def no_neighbours(texts: int, width: int = 0) -> Neighbours:
    return Neighbours(np.zeros((texts, width), np.int32), np.zeros((texts, width), np.float32))


def heaviest(rows: Ints, columns: Ints, weights: Floats, size: int, most: int) -> TermTable:
    """A table of `size` rows, with up to `most` of these entries in each. Weights are from 0 to 1."""
    order = np.argsort(rows * 2.0 - weights, kind="stable")
    lengths = np.bincount(rows, minlength=size)
    order = order[np.arange(len(order)) - np.repeat(np.cumsum(lengths) - lengths, lengths) < most]
    starts = np.append(0, np.cumsum(np.minimum(lengths, most)))
    return TermTable(starts, columns[order].astype(np.int32), weights[order].astype(np.float32))


def postings_of(pages: TermTable, terms: int) -> TermTable:
    owners = np.repeat(np.arange(len(pages.starts) - 1), np.diff(pages.starts))
    return heaviest(pages.columns, owners, pages.weights, terms, POSTINGS)


@kernel
def find_similar(
    texts: TermTable, first: int, pages: TermTable, postings: TermTable, similar: Ints, cosines: Floats
) -> None:
    """Fill a row of `similar` and `cosines` for each text. Text `i` is page `first + i`, and skips it."""
    sums, met = np.zeros(len(pages.starts), np.float32), np.empty(len(pages.starts), np.int32)
    weights = np.zeros(len(postings.starts), np.float32)
    close, rough = np.zeros(RESCORED, np.int32), np.zeros(RESCORED, np.float32)
    for row in range(len(similar)):
        begin, end, found = texts.starts[row], texts.starts[row + 1], 0
        for entry in range(begin, end):
            weights[texts.columns[entry]] = texts.weights[entry]
        for entry in range(begin, min(end, begin + SEARCHED)):
            term, weight = texts.columns[entry], texts.weights[entry]
            for posting in range(postings.starts[term], postings.starts[term + 1]):
                page = postings.columns[posting]
                met[found] = page
                found += sums[page] == 0
                sums[page] += weight * postings.weights[posting] + np.float32(1e-9)
        rough.fill(0)
        for page in met[:found]:
            if sums[page] > max(rough[-1], LEAST_COSINE / 8) and page != first + row:
                _insert(close, rough, page, sums[page])
            sums[page] = 0
        for place in range(RESCORED):
            if rough[place] > 0:
                page, cosine = close[place], np.float32(0)
                for entry in range(pages.starts[page], pages.starts[page + 1]):
                    cosine += weights[pages.columns[entry]] * pages.weights[entry]
                cosine = min(cosine, np.float32(1))
                if cosine > max(cosines[row, -1], LEAST_COSINE):
                    _insert(similar[row], cosines[row], page, cosine)
        for entry in range(begin, end):
            weights[texts.columns[entry]] = 0


@kernel
def shared_terms(
    starts: Ints, columns: Ints, weights: Floats, terms: Ints, term_weights: Floats, pages: Ints
) -> Ints:
    """For each of these pages of a table, the `terms` that it has too, the weightiest first, and then -1."""
    shared, parts = np.empty((len(pages), NAMED_TERMS), np.int32), np.zeros(NAMED_TERMS, np.float32)
    slots = np.zeros(_SLOTS, np.bool_)  # they rule out most terms without a search
    for term in terms:
        slots[term % _SLOTS] = True
    for row, page in enumerate(pages):
        parts.fill(0)
        for entry in range(starts[page], starts[page + 1]):
            for place in range(len(terms) if slots[columns[entry] % _SLOTS] else 0):
                if terms[place] == columns[entry] and weights[entry] * term_weights[place] > parts[-1]:
                    _insert(shared[row], parts, terms[place], weights[entry] * term_weights[place])
        for place in range(NAMED_TERMS):
            if parts[place] <= MINOR * parts[0]:
                shared[row, place] = -1
    return shared


@kernel
def find_copies(starts: Ints, columns: Ints, weights: Floats, pages: Ints) -> list[tuple[int, int]]:
    """`PageWords.copies`, in which -1 is no page. It takes three words: paths often share two."""
    squares, found = np.zeros(len(pages)), []  # rows lost some length when they were cut
    for later, page in enumerate(pages):
        for entry in range(starts[page], starts[page + 1] if page >= 0 else 0):
            squares[later] += weights[entry] ** 2
        for earlier in range(later if squares[later] else 0):
            other, product, shared, unshared = pages[earlier], 0.0, 0, 0.0
            for entry in range(starts[page], starts[page + 1] if squares[earlier] else 0):
                weight = 0.0
                for match in range(starts[other], starts[other + 1]):
                    weight = weights[match] if columns[match] == columns[entry] else weight
                product, shared = product + weight * weights[entry], shared + (weight > 0)
                unshared += weights[entry] ** 2 * (weight == 0)
                if unshared > (1 - COPY_COSINE**2) * squares[later]:
                    break
            if shared > 2 and product**2 >= COPY_COSINE**2 * squares[later] * squares[earlier]:
                found.append((later, earlier))
    return found


@subkernel
def _insert(items: Ints, values: Floats, item: int, value: np.float32) -> None:
    """Into a list by falling value, whose last entry drops out."""
    place = len(items) - 1
    while place and values[place - 1] < value:
        items[place], values[place] = items[place - 1], values[place - 1]
        place -= 1
    items[place], values[place] = item, value
