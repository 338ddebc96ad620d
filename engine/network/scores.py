"""A family's penalised log likelihood, and what each change of one parent would add to it."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bayleaf.engine.kernels import Floats, Ints, kernel
from bayleaf.engine.network.counts import Counts

CANDIDATES = 64  # the best new parents that each page keeps in view

# What one parameter costs, in nats, given the number of visits.
PENALTIES: dict[str, Callable[[int], float]] = {
    "aic": lambda visits: 1.0,
    "mdl": lambda visits: math.log(max(visits, 2)) / 2,
}


class Changes(NamedTuple):
    removals: Floats  # the gain from removing each parent
    candidates: Ints  # pages, the best new parent first
    additions: Floats  # the gain from adding each of them, or minus infinity


class Scorer:
    def __init__(self, counts: Counts, penalty: float, max_parents: int) -> None:
        self.width = min(CANDIDATES, counts.size)
        self.counts, self._penalty, self.max_parents = counts, penalty, max_parents
        self._visit_states = np.zeros(counts.visits, np.uint16)
        self.changes = lru_cache(20_000)(self._changes)
        self._viewed_with = lru_cache(256)(self._count_viewed_with)

    def _changes(self, page: int, parents: tuple[int, ...]) -> Changes:
        counts, family = self.counts, np.array((*parents, page))
        top = int(counts.views[family].argmax())
        others = np.zeros((counts.size + 1, 1 << len(family)), np.int32)
        _count_beside(family, top, *counts.arrays, self._visit_states, others)
        removals, additions = np.full(self.max_parents, -np.inf), np.full(counts.size, -np.inf)
        full = len(parents) == self.max_parents
        with_top = self._viewed_with(int(family[top]))
        _score(others, top, with_top, counts.views, counts.x_ln_x, self._penalty, full, removals, additions)
        additions[family] = -np.inf
        # Ties go to the lower page, as a partition alone would not promise.
        best = np.flatnonzero(additions >= np.partition(additions, -self.width)[-self.width])
        best = best[np.argsort(-additions[best], kind="stable")[: self.width]]
        return Changes(removals, best, additions[best])

    def _count_viewed_with(self, page: int) -> Ints:
        found = np.zeros((self.counts.size + 1, 2), np.int32)
        _count_beside(np.array([page]), -1, *self.counts.arrays, self._visit_states, found)
        return found[:, 1].copy()


@kernel
def _count_beside(
    family: Ints,
    skipped: int,
    visit_starts: Ints,
    visit_pages: Ints,
    page_starts: Ints,
    page_visits: Ints,
    visit_states: Ints,
    found: Ints,
) -> None:
    """Count every page's visits by the family's state; the last row counts all visits.

    Visits that viewed no member but the `skipped` one are not read.
    """
    for slot in range(len(family)):
        for view in range(page_starts[family[slot]], page_starts[family[slot] + 1]):
            if slot != skipped:
                visit_states[page_visits[view]] |= 1 << slot
    for slot in range(len(family)):
        for view in range(page_starts[family[slot]], page_starts[family[slot] + 1] if slot != skipped else 0):
            visit = page_visits[view]
            state = visit_states[visit]
            if state == 0:
                continue
            visit_states[visit] = 0
            if skipped >= 0:
                held = False
                for place in range(visit_starts[visit], visit_starts[visit + 1]):
                    held |= visit_pages[place] == family[skipped]
                state |= held << skipped
            found[-1, state] += 1
            for place in range(visit_starts[visit], visit_starts[visit + 1]):
                found[visit_pages[place], state] += 1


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
    size, half = len(views), found.shape[1] // 2

    def fit(unviewed: int, viewed: int) -> float:
        return x_ln_x[unviewed] + x_ln_x[viewed] - x_ln_x[unviewed + viewed]  # type: ignore[no-any-return]

    whole, now = found[size], 0.0
    for other in range(size, size - 1 if full else -1, -1):
        alone, none = with_top[other], views[other] if other < size else len(x_ln_x) - 1
        for state in range(2 * half):
            alone -= found[other, state] * (state >> top & 1)
            none -= found[other, state]
        found[other, 1 << top], found[other, 0] = alone, none - alone
        split = 0.0
        for state in range(half):
            unviewed, viewed = found[other, state], found[other, half + state]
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
