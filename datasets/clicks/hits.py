"""What is kept of a log: a few numbers for each request that matters, and an account of the others."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from bayleaf.datasets.clicks.columns import Hashes, numbered
from bayleaf.engine.kernels import Flags, Floats, Ints

# What a hit shows, as bits.
VIEW, SERVED, MISSING, MOVED = 1, 2, 4, 8  # of its page
BOT, READS_ROBOTS, BROWSES = 16, 32, 64  # of its visitor; to browse is to follow links or load assets

ADDRESS_BITS = np.uint64(32)  # the high bits of a visitor's number come from the address alone
EXAMPLES = 3


class Hits(NamedTuple):
    visitors: Hashes
    times: Floats
    pages: Hashes
    kinds: Ints

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        empty = np.zeros(0, np.uint64), np.zeros(0), np.zeros(0, np.uint64), np.zeros(0, np.uint8)
        return cls(*map(np.concatenate, zip(empty, *parts, strict=True)))

    def where(self, rows: Flags | Ints | slice) -> Self:
        return type(self)(self.visitors[rows], self.times[rows], self.pages[rows], self.kinds[rows])

    def having(self, kinds: int) -> Flags:
        return (self.kinds & kinds).astype(bool)

    def thinned(self) -> Self:
        """All views and failures. Of the rest, the last for each page served and each visitor who browses."""
        needed = self.having(VIEW | MISSING | MOVED | READS_ROBOTS)
        for kind, keys in ((SERVED, self.pages), (BROWSES, self.visitors)):
            rows = np.flatnonzero(self.having(kind) & ~needed)
            rows = rows[np.argsort(self.times[rows], kind="stable")]
            distinct, codes = numbered(keys[rows])
            last = np.zeros(len(distinct), np.intp)
            np.maximum.at(last, codes, np.arange(len(rows)))
            needed[rows[last]] = True
        return self.where(np.flatnonzero(needed))

    def split(self, partitions: int) -> list[Self]:
        """A partition for each range of visitors' numbers, so of addresses. Hits keep their order."""
        partition = ((self.visitors >> ADDRESS_BITS) * np.uint64(partitions) >> ADDRESS_BITS).astype(
            np.uint16
        )
        order, ends = (
            np.argsort(partition, kind="stable"),
            np.cumsum(np.bincount(partition, minlength=partitions)),
        )
        ordered = type(self)(*(_returnable(column[order]) for column in self))
        return [ordered.where(slice(start, end)) for start, end in pairwise([0, *ends])]


def _returnable(column: NDArray[Any]) -> NDArray[Any]:
    """A copy in Arrow's memory, which can be handed back to the system. malloc keeps what threads freed."""
    copy = np.frombuffer(pa.allocate_buffer(column.nbytes), column.dtype)
    copy[:] = column
    return copy


@dataclass
class Tally:
    """The account of consecutive lines."""

    lines: int = 0
    dropped: Counter[str] = field(default_factory=Counter)
    examples: dict[str, list[str]] = field(default_factory=dict)
    broken: list[int] = field(default_factory=list)  # the first such lines, from 1
    untimed: int = 0  # broken lines whose only fault is the time

    def add(self, later: "Tally") -> None:
        self.broken = [*self.broken, *(self.lines + line for line in later.broken)][:EXAMPLES]
        self.lines += later.lines
        self.untimed += later.untimed
        self.dropped += later.dropped
        for reason, examples in later.examples.items():
            self.examples[reason] = list(dict.fromkeys(self.examples.get(reason, []) + examples))[:EXAMPLES]


@dataclass
class Labels:
    """The words behind the numbers of viewed pages."""

    names: dict[int, str] = field(default_factory=dict)
    titles: Counter[tuple[str, bytes]] = field(default_factory=Counter)  # page and title: views

    def add(self, other: "Labels") -> None:
        self.names.update(other.names)
        self.titles.update(other.titles)
