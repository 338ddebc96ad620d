"""Holds visits out of the counts, so that the weights can learn from visits that are new to them."""

from collections.abc import Callable
from concurrent.futures import Executor, Future
from math import ceil
from typing import NamedTuple

import numpy as np

from bayleaf.engine.kernels import Flags, Ints
from bayleaf.engine.network.network import Network
from bayleaf.engine.progress import Progress
from bayleaf.engine.recommend.blend.links import Links
from bayleaf.engine.recommend.blend.pairs import Pairs
from bayleaf.engine.recommend.blend.train.counting import count_pairs
from bayleaf.engine.recommend.blend.train.queries import LONG_VISIT
from bayleaf.engine.recommend.blend.train.views import grouped
from bayleaf.engine.recommend.blend.tree import PageTree
from bayleaf.engine.visits import Visits

FOLDS = 8
ENOUGH_VISITS = 5_000  # to hold out: of two or more pages and, while recounting is cheap, long ones
RECOUNTED_VIEWS, RECOUNTED_PAIRS = 800_000, 200_000_000  # over all folds
MOST_HELD_OUT = 30_000  # visits in a fold
LEAST_HIDDEN, MOST_HIDDEN = 0.01, 0.2  # the share of the pages that a fold treats as new
GOLDEN_RATIO = (1 + 5**0.5) / 2

TreeLearner = Callable[[Visits, Progress], Network]


class Fold(NamedTuple):
    """Some visits, and what the others say."""

    held: Visits
    hidden: Flags  # pages that lost their visits, to teach the weights what words are worth for a new page
    pairs: Pairs
    tree: PageTree
    links: Links


def start_folds(
    visits: Visits, worded: bool, learn_tree: TreeLearner, pool: Executor, progress: Progress
) -> list[Future[Fold]]:
    """Their links are yet to be made, so that the pages' words can be read meanwhile."""
    lengths = np.diff(visits.matrix.indptr).astype(np.int64)
    hidden_share = np.clip(np.mean(visits.visits_per_page == 0), LEAST_HIDDEN, MOST_HIDDEN) if worded else 0
    # Pages take turns to be hidden, evenly by popularity. With a random draw, fits vary far more.
    turns = np.arange(1, len(visits.pages) + 1) * GOLDEN_RATIO

    def counted(number: int) -> Fold:
        rows = np.arange(number, len(visits), FOLDS)[:MOST_HELD_OUT]
        others = np.delete(np.arange(len(visits)), rows)
        rest = grouped(visits, others[np.cumsum(lengths[others] ** 2) <= _most_pairs(lengths)])
        hidden = (turns + number / FOLDS) % 1 < hidden_share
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
