"""Holds visits out of the counts, and describes their queries for the weights to learn from."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from bayleaf.engine.kernels import Flags, Ints
from bayleaf.engine.network.network import Network
from bayleaf.engine.progress import Progress
from bayleaf.engine.recommend.blend.features import describe_queries, feature_count
from bayleaf.engine.recommend.blend.links import Links
from bayleaf.engine.recommend.blend.pairs import Pairs
from bayleaf.engine.recommend.blend.shortlist import SHORTLIST, Scratch
from bayleaf.engine.recommend.blend.train.counting import count_pairs
from bayleaf.engine.recommend.blend.train.queries import LONG_VISIT, Queries
from bayleaf.engine.recommend.blend.tree import PageTree
from bayleaf.engine.visits import Visits

FOLDS = 8
ENOUGH_VISITS = 5_000  # to hold out: of two or more pages and, while recounting is cheap, long ones
RECOUNTED_VIEWS, RECOUNTED_PAIRS = 800_000, 200_000_000  # over all folds
MOST_HELD_OUT = 30_000  # visits in a fold
LEAST_HIDDEN, MOST_HIDDEN = 0.01, 0.2  # the share of the pages that a fold treats as new
ROUND_QUERIES, ROUNDS_AHEAD = 1_500, 2  # only these rounds have their features in memory

TreeLearner = Callable[[Visits, Progress], Network]
Drawer = Callable[[Visits, int, Generator], Queries]


class Fold(NamedTuple):
    """Some visits, and what the others say."""

    held: Visits
    hidden: Flags  # pages that lost their visits, to teach the weights what words are worth for a new page
    pairs: Pairs
    tree: PageTree
    links: Links


class TrainingData(NamedTuple):
    rows: Ints  # [query, place, feature], in units of FEATURE_STEP
    listed: Flags  # [query, place]: false where the site has too few pages to fill the list
    hits: Flags  # [query, place]
    viewed: Ints  # per query, the distinct pages of evidence
    wanted: Ints  # per query, on the list or not


def start_folds(
    visits: Visits, worded: bool, learn_tree: TreeLearner, pool: Executor, progress: Progress
) -> list[Future[Fold]]:
    """Their links are yet to be made, so that the pages' words can be read meanwhile."""
    lengths = np.diff(visits.matrix.indptr).astype(np.int64)
    hidden_share = np.clip(np.mean(visits.visits_per_page == 0), LEAST_HIDDEN, MOST_HIDDEN) if worded else 0

    def counted(number: int) -> Fold:
        rows = np.arange(number, len(visits), FOLDS)[:MOST_HELD_OUT]
        others = np.delete(np.arange(len(visits)), rows)
        rest = visits.take(others[np.cumsum(lengths[others] ** 2) <= _most_pairs(lengths)])
        hidden = np.random.default_rng(number).random(len(visits.pages)) < hidden_share
        rest = rest.keeping(~hidden[rest.views])
        pairs, tree = count_pairs(rest, progress), PageTree.of(learn_tree(rest, progress))
        return Fold(visits.take(rows), hidden, pairs, tree, Links.none(0))

    return [pool.submit(counted, number) for number in range(_fold_count(lengths))]


def _fold_count(lengths: Ints) -> int:
    """How many folds to hold out in turn. Each costs a recount, and a large site needs only one."""
    for_any = FOLDS * ENOUGH_VISITS / max(int(np.sum(lengths > 1)), 1)
    for_long = FOLDS * ENOUGH_VISITS / max(int(np.sum(lengths >= LONG_VISIT)), 1)
    wanted = ceil(max(for_any, min(for_long, RECOUNTED_VIEWS // max(int(lengths.sum()), 1))))
    return max(min(wanted, FOLDS, RECOUNTED_PAIRS // max(int(lengths @ lengths), 1)), 1)


def _most_pairs(lengths: Ints) -> int:
    """That a fold counts. Only where visits run to hundreds of pages does it leave some out."""
    return max(RECOUNTED_PAIRS, 100 * int(lengths.sum()))


class Rounds:
    """Queries from all the folds, some at a time. The pool describes the next rounds while one is in use."""

    def __init__(
        self, folds: Sequence[Fold], draw: Drawer, count: int, pool: Executor, new_pages: bool
    ) -> None:
        """Without `new_pages` the hidden pages take no part, so that the site is as it really is."""
        random, self._pool, self._parts = np.random.default_rng(0), pool, []
        for fold in folds:
            barred = np.zeros_like(fold.hidden) if new_pages else fold.hidden
            evidence, wanted, next = draw(
                fold.held.keeping(~barred[fold.held.views]), count // len(folds), random
            )
            order = random.permutation(len(evidence))
            self._parts.append((fold, barred, Queries(evidence.take(order), wanted.take(order), next)))
        self.queries = sum(len(queries.evidence) for _, _, queries in self._parts)
        self._count = self.queries // ROUND_QUERIES + 1

    def __iter__(self) -> Iterator[TrainingData]:
        coming: deque[Future[TrainingData]] = deque()
        for number in range(self._count):
            coming.append(self._pool.submit(self._described, number))
            if len(coming) > ROUNDS_AHEAD:
                yield coming.popleft().result()
        while coming:
            yield coming.popleft().result()

    def _described(self, number: int) -> TrainingData:
        spans = [
            range(
                len(queries.evidence) * number // self._count,
                len(queries.evidence) * (number + 1) // self._count,
            )
            for _, _, queries in self._parts
        ]
        first, count = self._parts[0][0], sum(map(len, spans))
        shape = count, min(SHORTLIST, len(first.hidden))
        rows = np.zeros((*shape, feature_count(first.pairs, first.links)), np.int16)
        data = TrainingData(rows, *np.zeros((2, *shape), bool), *np.zeros((2, count), np.int32))
        end = 0
        for part, span in zip(self._parts, spans, strict=True):
            end += len(span)
            _describe(*part, span, TrainingData._make(each[end - len(span) : end] for each in data))
        return data


def _describe(fold: Fold, barred: Flags, queries: Queries, span: range, data: TrainingData) -> None:
    evidence, wanted, next = queries
    bounds, pages = slice(span.start, span.stop + 1), np.full(data.hits.shape, -1)
    tables = fold.pairs, fold.links, fold.tree, Scratch.of(len(barred))
    offsets, clicks = evidence.offsets[bounds].astype(np.int64), evidence.views.astype(np.int32, copy=False)
    describe_queries(*tables, offsets, clicks, next, barred, data.rows, pages)
    data.listed[:] = listed = pages >= 0
    if listed.any():
        data.hits[listed] = wanted.matrix[span.start + np.nonzero(listed)[0], pages[listed]]
    data.viewed[:], data.wanted[:] = np.diff(evidence.matrix.indptr[bounds]), np.diff(wanted.offsets[bounds])
