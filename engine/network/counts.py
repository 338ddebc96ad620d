"""Counting visits: how many viewed each combination of a few pages."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from bayleaf.engine.kernels import Floats, Ints, kernel
from bayleaf.engine.network.graph import Graph


class Counts:
    """The views twice over: the pages of each visit, and the visits of each page."""

    def __init__(self, matrix: "sparse.csr_array[Any]") -> None:
        self._matrix, columns = matrix, matrix.tocsc()
        self.visits, self.size = map(int, matrix.shape)
        self.visit_starts, self.visit_pages = matrix.indptr.astype(np.int64), matrix.indices.astype(np.uint32)
        self.page_starts = columns.indptr.astype(np.int64)
        self.page_visits = columns.indices.astype(np.uint32)
        self.views = np.diff(self.page_starts)

    @cached_property
    def x_ln_x(self) -> Floats:
        """For every possible count. Entropies and likelihoods are sums of these."""
        return x_ln_x(np.arange(self.visits + 1))

    def distinct(self) -> tuple["Counts", Ints]:
        """Each different set of pages once, told apart by a 64-bit hash, and how many visits viewed it."""
        hashes = self._matrix.astype(bool) @ np.random.PCG64(0).random_raw(self.size)
        _, firsts, repeats = np.unique(hashes, return_index=True, return_counts=True)
        by_length = np.argsort(np.diff(self.visit_starts)[firsts])  # so that loops end predictably
        return Counts(self._matrix[firsts[by_length]]), repeats[by_length].astype(np.int32)

    def states(self, groups: Ints) -> Ints:
        """For each row of pages, the visits in each state. Bit `i` is set where page `i` was viewed."""
        rows, tops = np.arange(len(groups)), self.views[groups].argmax(axis=1)
        top_pages = groups[rows, tops]
        found = np.zeros((len(groups), 1 << groups.shape[1]), np.int64)
        scratch = (np.full(self.visits, -1, np.int32), np.zeros(self.visits, np.uint16))
        chosen = (np.ascontiguousarray(groups, np.int64), tops, np.argsort(top_pages))
        _count_states(*chosen, self.page_starts, self.page_visits, *scratch, found)
        with_top = np.arange(found.shape[1]) >> tops[:, None] & 1
        found[rows, 1 << tops] = self.views[top_pages] - (found * with_top).sum(axis=1)
        found[:, 0] = self.visits - found.sum(axis=1)
        return found


def x_ln_x(counts: Ints) -> Floats:
    products: Floats = np.log(np.maximum(counts, 1.0)) * counts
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
    tops: Ints,
    order: Ints,
    page_starts: Ints,
    page_visits: Ints,
    stamps: Ints,
    visit_states: Ints,
    found: Ints,
) -> None:
    """Count the visits that viewed any page of a group but its top one, the most viewed.

    Groups with the same top page come in a row, so that a hub's visits are stamped once for them all.
    """
    stamped = -1
    for group in order:
        top = tops[group]
        if stamped != groups[group, top]:
            stamped = groups[group, top]
            for visit in page_visits[page_starts[stamped] : page_starts[stamped + 1]]:
                stamps[visit] = stamped
        for slot in range(groups.shape[1]):
            if slot != top:
                page = groups[group, slot]
                for visit in page_visits[page_starts[page] : page_starts[page + 1]]:
                    visit_states[visit] |= 1 << slot | (stamps[visit] == stamped) << top
        for slot in range(groups.shape[1]):
            if slot != top:
                page = groups[group, slot]
                for visit in page_visits[page_starts[page] : page_starts[page + 1]]:
                    found[group, visit_states[visit]] += 1  # under state 0 from the second time on
                    visit_states[visit] = 0
        found[group, 0] = 0
