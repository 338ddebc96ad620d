"""Counting visits: how many viewed each combination of a few pages."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from bayleaf.engine.kernels import Floats, Ints, kernel
from bayleaf.engine.network.graph import Graph


class Counts:
    """The views twice over: the pages of each visit, in rising order, and the visits of each page."""

    def __init__(self, matrix: "sparse.csr_array[Any]") -> None:
        rows = matrix if matrix.has_sorted_indices else matrix.sorted_indices()
        columns = rows.tocsc()
        self.visits, self.size = map(int, rows.shape)
        self.visit_starts, self.visit_pages = rows.indptr.astype(np.int64), rows.indices.astype(np.uint32)
        self.page_starts, self.page_visits = (
            columns.indptr.astype(np.int64),
            columns.indices.astype(np.uint32),
        )
        self.views = np.diff(self.page_starts)

    @property
    def arrays(self) -> tuple[Ints, Ints, Ints, Ints]:
        return self.visit_starts, self.visit_pages, self.page_starts, self.page_visits

    @cached_property
    def x_ln_x(self) -> Floats:
        """For every possible count. Entropies and likelihoods are sums of these."""
        return x_ln_x(np.arange(self.visits + 1))

    def states(self, groups: Ints) -> Ints:
        """For each row of pages, the visits in each state. Bit `i` of a state says that page `i` was viewed."""
        found = np.zeros((len(groups), 1 << groups.shape[1]), np.int64)
        rarest_first = np.argsort(self.views[groups], axis=1)
        _count_states(np.ascontiguousarray(groups, np.int64), rarest_first, *self.arrays, found)
        return found


def x_ln_x(counts: Ints) -> Floats:
    products: Floats = counts * np.log(np.maximum(counts, 1))
    return products


def log_likelihoods(states: Ints) -> Floats:
    """For each family's state counts, the greatest log likelihood of its last page given the others."""
    unviewed, viewed = np.hsplit(states, 2)
    sums: Floats = (x_ln_x(unviewed) + x_ln_x(viewed) - x_ln_x(unviewed + viewed)).sum(axis=1)
    return sums


def families_of(graph: Graph) -> Iterator[Ints]:
    """For each number of parents, a row per page that has so many: its parents, then the page."""
    for count in np.flatnonzero(np.bincount(graph.parent_counts)):
        pages = np.flatnonzero(graph.parent_counts == count)
        yield np.column_stack((graph.arc_parents[graph.arc_starts[pages, None] + np.arange(count)], pages))


@kernel
def _count_states(
    groups: Ints,
    rarest_first: Ints,
    visit_starts: Ints,
    visit_pages: Ints,
    page_starts: Ints,
    page_visits: Ints,
    found: Ints,
) -> None:
    """Count each visit under its rarest page. The most viewed page's visits follow by subtraction, unread."""
    size = groups.shape[1]
    for group in range(len(groups)):
        counted = 0  # the bits of the pages whose visits are counted
        for turn in range(size - 1):
            own = rarest_first[group, turn]
            for view in range(page_starts[groups[group, own]], page_starts[groups[group, own] + 1]):
                visit, state = page_visits[view], 1 << own
                for slot in range(size):
                    if slot != own:
                        low, length = visit_starts[visit], visit_starts[visit + 1] - visit_starts[visit]
                        while length > 1:
                            half = length >> 1
                            low += half * (visit_pages[low + half] <= groups[group, slot])
                            length -= half
                        state |= (visit_pages[low] == groups[group, slot]) << slot
                found[group, state] += state & counted == 0
            counted |= 1 << own
        own = rarest_first[group, size - 1]
        alone, none = (
            page_starts[groups[group, own] + 1] - page_starts[groups[group, own]],
            len(visit_starts) - 1,
        )
        for state in range(1 << size):
            alone -= found[group, state] * (state >> own & 1)
            none -= found[group, state]
        found[group, 1 << own] = alone
        found[group, 0] = none - alone
