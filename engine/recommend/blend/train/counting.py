"""Counts pairs one page at a time, so that memory holds only the pairs that are kept."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bayleaf.engine.kernels import Floats, Ints, kernel, subkernel
from bayleaf.engine.progress import Progress
from bayleaf.engine.recommend.blend.pairs import (
    DIRECT,
    NEXT,
    ORDER_MEASURES,
    PARTNERS,
    PREVIOUS,
    SET_MEASURES,
    SHORT,
    SHORTER,
    SOON_AFTER,
    SOON_BEFORE,
    TOGETHER,
    Pairs,
)
from bayleaf.engine.recommend.blend.selection import keep_largest
from bayleaf.engine.recommend.blend.train.views import Views, indexed
from bayleaf.engine.visits import Visits

TRIPLES = 16  # kept per pair
SHORT_VISIT = 32  # pages; only visits up to this length count towards triples
WINDOW, SOON_FADING = 10, 0.7  # how many clicks "soon" covers, and the weight that each one further off keeps
CORE, RIDGE = 500, 300.0  # how many of the most viewed pages the regression covers, and its penalty
_BLOCK = 1024  # pages per call of the kernel


class _PairBlock(NamedTuple):
    """The pairs of some pages, as in `Pairs` but with lengths for starts."""

    lengths: Ints
    partners: Ints
    visits: Ints
    measures: Floats
    triple_lengths: Ints
    triples: Ints
    triple_chances: Floats


class _Tallies(NamedTuple):
    """A row for each page that is met while one page's visits are read."""

    sums: Floats  # of each measure
    strength: Floats
    met: Ints  # a list
    slots: Ints  # one more than its place among the partners


def count_pairs(visits: Visits, progress: Progress) -> Pairs:
    views, size = indexed(visits), len(visits.pages)
    width = ORDER_MEASURES if visits.ordered else SET_MEASURES
    together = np.zeros((min(size, CORE),) * 2)
    tallies = _Tallies(
        np.zeros((size, width), np.float32),
        np.zeros(size, np.float32),
        *np.zeros((2, size + 1), np.int32),
    )
    lengths, partners, counts, measures, triple_counts, triples, chances = map(
        np.concatenate, zip(*_blocks(views, tallies, together, progress), strict=True)
    )
    starts = np.append(0, np.cumsum(lengths))
    core = np.flatnonzero(partners[: starts[len(together)]] < len(together))
    owners = np.repeat(np.arange(len(together)), lengths[: len(together)])
    measures[:, DIRECT] = 1
    measures[core, DIRECT] = _direct_links(together, visits.visits_per_page)[owners[core], partners[core]]
    triple_starts = np.append(0, np.cumsum(triple_counts))
    return Pairs(starts, partners, counts, measures, triple_starts, triples, chances, _facts(visits))


def _blocks(views: Views, tallies: _Tallies, together: Floats, progress: Progress) -> Iterator[_PairBlock]:
    size, width = tallies.sums.shape
    room = min(size, _BLOCK) * PARTNERS
    spare = _PairBlock(
        lengths=np.empty(_BLOCK, np.int32),
        partners=np.empty(room, np.int32),
        visits=np.empty(room, np.int32),
        measures=np.empty((room, width), np.float32),
        triple_lengths=np.empty(room, np.int32),
        triples=np.empty(room * TRIPLES, np.int32),
        triple_chances=np.empty(room * TRIPLES, np.float32),
    )
    for first in range(0, size, _BLOCK):
        progress.step("Counting pairs", first, size)
        block = spare._replace(lengths=spare.lengths[: size - first])
        block.triple_lengths[:] = 0
        pairs, triples = _count(views, first, block, tallies, together)
        lengths = _BLOCK, pairs, pairs, pairs, pairs, triples, triples
        yield _PairBlock._make(part[:length].copy() for part, length in zip(block, lengths, strict=True))


def _facts(visits: Visits) -> Floats:
    lengths = np.diff(visits.matrix.indptr)
    counts, shared, reach = (
        np.bincount(visits.matrix.indices, np.repeat(weights, lengths), len(visits.pages))
        for weights in (np.ones(len(lengths)), lengths > 1, np.log(np.maximum(lengths, 1)))
    )
    columns = np.log1p(counts), (shared + 0.1) / (shared + 0.1).sum(), (reach + 1) / (counts + 1)
    return np.column_stack(columns).astype(np.float32)


def _direct_links(together: Floats, counts: Ints) -> Floats:
    """Each page regressed on all the others at once (Steck's EASE), as factors around 1."""
    np.fill_diagonal(together, counts[: len(together)] + RIDGE)
    inverse = np.linalg.inv(together)
    return np.asarray(np.exp(np.arcsinh(-20 * inverse / inverse.diagonal())))


@kernel
def _count(
    views: Views, first: int, block: _PairBlock, tallies: _Tallies, together: Floats
) -> tuple[int, int]:
    """Fill the block for the pages from `first` on, and return how many pairs and triples it holds."""
    lengths, partners, counts, measures, triple_counts, triples, chances = block
    sums, strength, met, slots = tallies
    width = sums.shape[1]
    totals, scales = np.empty(width, np.float32), np.empty(width, np.float32)
    pair = triple = 0
    for page in range(first, first + len(lengths)):
        found = _sum_visits(views, page, sums, met)
        if width == ORDER_MEASURES:
            _sum_clicks(views, page, sums)
        visits = sums[page, TOGETHER]
        for column in range(width):
            totals[column] = 3 if column >= SOON_AFTER else 1  # so that a few visits prove little
            sums[page, column] = 0
        for other in met[:found]:
            for column in range(width):
                totals[column] += sums[other, column]
        totals[TOGETHER] = visits + 2
        for column in range(width):
            scales[column] = 1 / totals[column]
        for other in met[:found]:
            total = np.float32(0)
            for column in range(SHORT, width):
                total += sums[other, column] * scales[column]
            strength[other] = total
        for other in range(len(together) if page < len(together) else 0):
            together[page, other] = sums[other, TOGETHER]
        begin = pair
        for place in range(keep_largest(met, strength, found, PARTNERS)):
            if met[place] != page:
                partners[pair], counts[pair] = met[place], sums[met[place], TOGETHER]
                for column in range(width):
                    measures[pair, column] = sums[met[place], column] / totals[column]
                pair += 1
        for other in met[:found]:
            for column in range(width):
                sums[other, column] = 0
        lengths[page - first] = pair - begin
        triple += _count_triples(
            views,
            page,
            partners[begin:pair],
            slots,
            triple_counts[begin:],
            triples[triple:],
            chances[triple:],
        )
    return pair, triple


@subkernel
def _sum_visits(views: Views, page: int, sums: Floats, met: Ints) -> int:
    """Add up the visits that viewed `page`, and list in `met` the pages that they viewed."""
    found, read, size = 0, 0, len(met) - 1
    for entry in range(views.by_page_starts[page], views.by_page_starts[page + 1]):
        view = views.by_page[entry]
        if views.fresh[view]:
            visit = views.visits[view]
            begin, end = views.distinct_starts[visit], views.distinct_starts[visit + 1]
            weight, read = np.float32(1 / max(end - begin - 1, 1)), read + end - begin
            for place in range(np.uint64(begin), np.uint64(end)):
                other = views.distinct[place]
                if read <= size:
                    met[found] = other
                    found += sums[other, TOGETHER] == 0
                sums[other, TOGETHER] += np.float32(1)
                sums[other, SHORT] += weight
                sums[other, SHORTER] += weight * weight
    if read > size:  # then it was quicker to keep no list, and to look at every page now
        found = 0
        for number in range(size):
            met[found] = number
            found += sums[number, TOGETHER] > 0
    return found


@subkernel
def _sum_clicks(views: Views, page: int, sums: Floats) -> None:
    """Add up the new pages that followed `page`, and the clicks that led to it while it was new."""
    for entry in range(views.by_page_starts[page], views.by_page_starts[page + 1]):
        view = views.by_page[entry]
        begin, end = views.offsets[views.visits[view]], views.offsets[views.visits[view] + 1]
        weight, nearest = 1.0, True
        for later in range(view + 1, min(view + 1 + WINDOW, end)):
            if views.fresh[later]:
                sums[views.pages[later], NEXT] += nearest
                sums[views.pages[later], SOON_AFTER] += weight
                nearest = False
            weight *= SOON_FADING
        if views.fresh[view]:
            weight, nearest = 1.0, True
            for earlier in range(view - 1, max(view - WINDOW, begin) - 1, -1):
                sums[views.pages[earlier], PREVIOUS] += nearest
                sums[views.pages[earlier], SOON_BEFORE] += weight
                nearest &= not views.fresh[earlier]
                weight *= SOON_FADING


@subkernel
def _count_triples(
    views: Views, page: int, partners: Ints, slots: Ints, triple_counts: Ints, triples: Ints, chances: Floats
) -> int:
    """For `page` with each more viewed partner, the other partners that two or more short visits added."""
    count = len(partners)
    weights, seen = np.zeros((count, count), np.float32), np.zeros((count, count), np.int32)
    present = np.zeros(max(count, SHORT_VISIT) + 1, np.int32)
    for slot in range(count):
        slots[partners[slot]] = slot + 1
    for entry in range(views.by_page_starts[page], views.by_page_starts[page + 1]):
        view = views.by_page[entry]
        begin, end = views.distinct_starts[views.visits[view]], views.distinct_starts[views.visits[view] + 1]
        if views.fresh[view] and 2 < end - begin <= SHORT_VISIT:
            found, weight = 0, np.float32(1 / (end - begin - 2))
            for other in views.distinct[begin:end]:
                present[found] = slots[other] - 1
                found += slots[other] > 0
            for one in range(found):
                if partners[present[one]] < page:
                    for two in range(found):
                        weights[present[one], present[two]] += weight
                        seen[present[one], present[two]] += 1
    written = 0
    for slot in range(count):
        slots[partners[slot]] = 0
        if seen[slot, slot] > 1:
            found = 0
            for other in range(count):
                present[found] = other
                found += (seen[slot, other] > 1) & (other != slot)
            triple_counts[slot] = keep_largest(present, weights[slot], found, TRIPLES)
            for other in present[: triple_counts[slot]]:
                triples[written], chances[written] = (
                    partners[other],
                    weights[slot, other] / (seen[slot, slot] + 3),
                )
                written += 1
    return written
