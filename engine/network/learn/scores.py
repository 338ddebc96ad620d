"""A family's penalised log likelihood, and what each change of one parent would add to it."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bayleaf.engine.kernels import Floats, Ints, kernel
from bayleaf.engine.network.counts import Counts

PARENTS_IN_VIEW = 64  # the best new parents that each page keeps in view

# What one parameter costs, in nats, given the number of visits.
PENALTIES: dict[str, Callable[[int], float]] = {
    "aic": lambda visits: 1.0,
    "mdl": lambda visits: math.log(max(visits, 2)) / 2,
}


class Gains(NamedTuple):
    removals: Floats  # the gain from removing each parent
    candidates: Ints  # pages, the best new parent first
    additions: Floats  # the gain from adding each of them, or minus infinity


class Scorer:
    def __init__(self, counts: Counts, penalty: float, max_parents: int) -> None:
        self.width = min(PARENTS_IN_VIEW, counts.size)
        self.counts, self._penalty, self.max_parents = counts, penalty, max_parents
        self._distinct, self._repeats = counts.distinct()
        self._scratch = np.zeros(len(self._repeats), np.uint16), np.zeros(len(self._repeats) + 1, np.uint32)
        self.changes = lru_cache(20_000)(self._changes)
        self._visits_of = lru_cache(256)(self._survey)

    def _changes(self, page: int, parents: tuple[int, ...]) -> Gains:
        counts, family = self.counts, np.array((*parents, page))
        top = int(counts.views[family].argmax())
        top_visits, with_top = self._visits_of(int(family[top]))
        found = self._count(family, top, top_visits)
        removals, additions = np.full(self.max_parents, -np.inf), np.full(counts.size, -np.inf)
        full = len(parents) == self.max_parents
        _score(found, top, with_top, counts.views, counts.x_ln_x, self._penalty, full, removals, additions)
        additions[family] = -np.inf
        # Ties go to the lower page, as a partition alone would not promise.
        best = np.flatnonzero(additions >= np.partition(additions, -self.width)[-self.width])
        best = best[np.argsort(-additions[best], kind="stable")[: self.width]]
        return Gains(removals, best, additions[best])

    def _survey(self, page: int) -> tuple[Ints, Ints]:
        """A page's visits as a bit set, and how many of them viewed each page; last, how many there are."""
        counts, viewed = self._distinct, np.zeros(self._distinct.visits, bool)
        viewed[counts.page_visits[counts.page_starts[page] : counts.page_starts[page + 1]]] = True
        bits = np.packbits(viewed, bitorder="little")
        # A top page's own visits are not read, so the page stands in the family twice.
        return bits, self._count(np.array([page, page]), 1, bits)[0b11].copy()

    def _count(self, family: Ints, top: int, top_visits: Ints) -> Ints:
        counts = self._distinct
        views = (counts.visit_starts, counts.visit_pages, counts.page_starts, counts.page_visits)
        found = np.zeros((1 << len(family), counts.size + 1), np.int32)
        _count_beside(family, top, top_visits, *views, self._repeats, *self._scratch, found)
        return found


@kernel
def _count_beside(
    family: Ints,
    top: int,
    top_visits: Ints,
    visit_starts: Ints,
    visit_pages: Ints,
    page_starts: Ints,
    page_visits: Ints,
    repeats: Ints,
    visit_states: Ints,
    queue: Ints,
    found: Ints,
) -> None:
    """For each state of the family, count the visits that viewed each page and, last, all its visits.

    Visits that viewed no member but the `top` one, the most viewed, are not read.
    """
    queued = 0
    for slot in range(len(family)):
        if slot != top:
            for visit in page_visits[page_starts[family[slot]] : page_starts[family[slot] + 1]]:
                queue[queued] = visit
                queued += visit_states[visit] == 0
                visit_states[visit] |= 1 << slot
    for visit in queue[:queued]:
        row = found[visit_states[visit] | (top_visits[visit >> 3] >> (visit & 7) & 1) << top]
        visit_states[visit], weight = 0, repeats[visit]
        row[-1] += weight
        for place in range(np.uint64(visit_starts[visit]), np.uint64(visit_starts[visit + 1])):
            row[visit_pages[place]] += weight


@kernel
def _score(
    found: Ints,
    top: int,
    with_top: Ints,
    views: Ints,
    x_ln_x: Floats,
    penalty: float,
    full: bool,
    removals: Floats,
    additions: Floats,
) -> None:
    """Complete the counts by subtraction, and fill in the gains. The page is the highest bit of a state."""
    size, half = len(views), len(found) // 2

    def fit(unviewed: int, viewed: int) -> float:
        return x_ln_x[unviewed] + x_ln_x[viewed] - x_ln_x[unviewed + viewed]  # type: ignore[no-any-return]

    whole, now = found[:, size], 0.0
    for other in range(size, size - 1 if full else -1, -1):
        alone, none = with_top[other], views[other] if other < size else len(x_ln_x) - 1
        for state in range(2 * half):
            alone -= found[state, other] * (state >> top & 1)
            none -= found[state, other]
        found[1 << top, other], found[0, other] = alone, none - alone
        split = 0.0
        for state in range(half):
            unviewed, viewed = found[state, other], found[half + state, other]
            split += fit(unviewed, viewed) + fit(whole[state] - unviewed, whole[half + state] - viewed)
        if other == size:
            now = split
        else:
            additions[other] = split - now - penalty * half

    for slot in range(len(removals)):
        bit, merged = 1 << slot, 0.0
        if bit < half:
            for state in range(half):
                if state & bit:
                    merged += fit(
                        whole[state] + whole[state - bit], whole[half + state] + whole[half + state - bit]
                    )
            removals[slot] = merged - now + penalty * half / 2
