"""The arcs of a network, without its probabilities."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain, pairwise
from typing import Self

import numpy as np

from bayleaf.engine.kernels import Ints

MAX_PARENTS = 10
NEAREST = 1e-15  # how near to 0 or 1 the posterior of an unobserved page may come


def offsets(lengths: Ints) -> Ints:
    """Where each of these runs starts in one flat array, and where the last one ends."""
    return np.concatenate(([0], np.cumsum(lengths, dtype=np.int64)))


class Graph:
    """Page `p` has the parents `arc_parents[arc_starts[p]:arc_starts[p + 1]]`.

    A page and its parents are its family. Bit `i` of the parents' state is set if parent `i` was viewed.
    """

    def __init__(self, parent_counts: Ints, arc_parents: Ints) -> None:
        self.size = len(parent_counts)
        self.parent_counts = parent_counts.astype(np.int64)
        self.arc_parents = arc_parents.astype(np.int64)
        self.arc_children = np.repeat(np.arange(self.size), self.parent_counts)
        self.arc_starts = offsets(self.parent_counts)
        self.table_starts = offsets(1 << self.parent_counts)

    @classmethod
    def of(cls, parents: Sequence[Sequence[int]]) -> Self:
        """From each page's parents."""
        return cls(np.array([len(each) for each in parents]), np.array([*chain.from_iterable(parents)]))

    @cached_property
    def parents(self) -> list[list[int]]:
        return _split(self.arc_parents, self.arc_starts)

    @cached_property
    def children(self) -> list[list[int]]:
        starts = offsets(np.bincount(self.arc_parents, minlength=self.size))
        return _split(self.arc_children[np.argsort(self.arc_parents, kind="stable")], starts)

    @cached_property
    def roots(self) -> list[int]:
        return [int(page) for page in np.flatnonzero(self.parent_counts == 0)]

    @cached_property
    def order(self) -> list[int]:
        """Parents before children. Pages on or below a cycle are missing."""
        waiting, children = self.parent_counts.tolist(), self.children
        order = list(self.roots)
        for page in order:
            for child in children[page]:
                waiting[child] -= 1
                if not waiting[child]:
                    order.append(child)
        return order


def _split(values: Ints, starts: Ints) -> list[list[int]]:
    flat = values.tolist()
    return [flat[start:end] for start, end in pairwise(starts.tolist())]
