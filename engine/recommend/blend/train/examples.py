"""Describes the shortlists of held-out queries, with the right answers, for the weights to learn from."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from math import log, sqrt
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from bayleaf.engine.kernels import Flags, Floats, Ints, kernel, subkernel
from bayleaf.engine.progress import Progress
from bayleaf.engine.recommend.blend.features import WHOLE_EVIDENCE, describe, feature_count
from bayleaf.engine.recommend.blend.links import Links
from bayleaf.engine.recommend.blend.pairs import Pairs
from bayleaf.engine.recommend.blend.shortlist import SHORTLIST, Scratch, Shortlist, shortlist
from bayleaf.engine.recommend.blend.train.folds import Fold
from bayleaf.engine.recommend.blend.train.queries import Queries
from bayleaf.engine.recommend.blend.tree import PageTree
from bayleaf.engine.visits import Visits

FEATURE_STEP = np.float32(1 / 1024)  # features lie within ±32, so 16 bits hold them in half the memory
UNLISTED = -50.0  # in `Examples.stands_for`, where the site has too few pages to fill the list
_CHUNK = 1_000  # queries per call of the kernel

Drawer = Callable[[Visits, int, Generator], Queries]


class Examples(NamedTuple):
    """Each query's shortlist, or a sample of it."""

    rows: Ints  # [query, place, feature], in units of FEATURE_STEP
    stands_for: Floats  # [query, place]: the log of how many pages of the whole list
    hits: Flags  # [query, place]
    viewed: Ints  # per query, the distinct pages of evidence
    wanted: Ints  # per query, on the list or not


def start_examples(
    folds: Sequence[Fold], draw: Drawer, count: int, places: int, pool: Executor, new_pages: bool
) -> Callable[[Progress], Examples]:
    """Set the pool to work on up to `count` queries, and return what waits for them.

    Without `new_pages` the hidden pages take no part, so that the site is as it really is.
    """
    random, parts = np.random.default_rng(0), []
    for fold in folds:
        barred = np.zeros_like(fold.hidden) if new_pages else fold.hidden
        queries = draw(fold.held.keeping(~barred[fold.held.views]), count // len(folds), random)
        parts.append((fold, barred, queries))
    viewed = np.concatenate([np.diff(queries.evidence.matrix.indptr) for *_, queries in parts])
    wanted = np.concatenate([np.diff(queries.wanted.offsets) for *_, queries in parts])
    shape = len(viewed), places
    rows = np.zeros((*shape, feature_count(folds[0].pairs, folds[0].links)), np.int16)
    examples = Examples(rows, np.full(shape, UNLISTED, np.float32), np.zeros(shape, bool), viewed, wanted)

    def describe_chunk(fold: Fold, barred: Flags, queries: Queries, first: int, at: slice) -> None:
        tables = fold.pairs, fold.links, fold.tree, Scratch.of(len(barred))
        luck = np.random.default_rng(at.start).random((at.stop - at.start, SHORTLIST), np.float32)
        asked = *_from(first, queries.evidence), *_from(first, queries.wanted)
        filled = rows[at], examples.stands_for[at], examples.hits[at]
        _describe_all(*tables, *asked, queries.next, barred, luck, *filled)

    jobs, end = [], 0
    for fold, barred, queries in parts:
        for first in range(0, len(queries.evidence), _CHUNK):
            at = slice(end, end := end + min(_CHUNK, len(queries.evidence) - first))
            jobs.append(pool.submit(describe_chunk, fold, barred, queries, first, at))

    def finished(progress: Progress) -> Examples:
        for done, job in enumerate(jobs):
            progress.step("Trying the blend on held-out visits", done, len(jobs))
            job.result()
        return examples

    return finished


def _from(first: int, visits: Visits) -> tuple[Ints, Ints]:
    return visits.offsets[first:].astype(np.int64, copy=False), visits.views.astype(np.int32, copy=False)


@kernel
def _describe_all(
    pairs: Pairs,
    links: Links,
    tree: PageTree,
    scratch: Scratch,
    offsets: Ints,
    clicks: Ints,
    wanted_offsets: Ints,
    wanted: Ints,
    next: bool,
    barred: Flags,
    luck: Floats,
    rows: Ints,
    stands_for: Floats,
    hits: Flags,
) -> None:
    places, exact = np.empty(rows.shape[1], np.int32), np.empty(rows.shape[1:], np.float32)
    similar, cosines, no_pins = links.similar[:0], links.cosines[:0], clicks[:0]
    wanted_by = np.zeros(len(barred), np.int32)  # one more than the number of the last query to want it
    found = np.empty(SHORTLIST, np.bool_)
    for number in range(len(rows)):
        evidence = clicks[offsets[number] : offsets[number + 1]]
        listed = shortlist(
            pairs, links, tree, scratch, evidence, similar, cosines, next, barred, no_pins, SHORTLIST
        )
        for entry in range(wanted_offsets[number], wanted_offsets[number + 1]):
            wanted_by[wanted[entry]] = number + 1
        for place, page in enumerate(listed.pages):
            found[place] = wanted_by[page] > number
        count = _sample(listed, found, luck[number], places, stands_for[number])
        describe(pairs, links, listed, next, places[:count], WHOLE_EVIDENCE, exact)
        for row in range(count):
            hits[number, row] = found[places[row]]
            for feature in range(rows.shape[2]):
                rows[number, row, feature] = exact[row, feature] / FEATURE_STEP


@subkernel
def _sample(listed: Shortlist, hits: Flags, luck: Floats, places: Ints, stands_for: Floats) -> int:
    """Fill `places` by priority sampling, and return how many there are. It favours hits and likely pages."""
    count, kept, threshold = len(listed.pages), 0, 0.0
    weights, priorities = np.empty(count, np.float32), np.empty(count, np.float32)
    total, hit_count = 0.0, 0
    for place in range(count):
        weights[place] = sqrt(listed.rough[listed.slots[place]]) + 1e-6
        total, hit_count = total + weights[place], hit_count + hits[place]
    for place in range(count):
        weights[place] += total / hit_count if hits[place] else 0
        priorities[place] = weights[place] / (1 - luck[place])
    for place in range(count):
        ahead = 0
        for other in range(count):
            ahead += priorities[other] > priorities[place]
        if ahead < len(places) > kept:
            places[kept], kept = place, kept + 1
        else:
            threshold = max(threshold, priorities[place])
    for row in range(kept):
        stands_for[row] = log(max(threshold / weights[places[row]], 1.0))
    return kept
