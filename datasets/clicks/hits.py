"""What is kept of a log: a few numbers for each request that matters, and an account of the others."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from bayleaf.engine.kernels import Flags, Ints

# What a hit shows, besides the marks of `engine.pages.publishing.evidence`.
VIEW, IS_ASSET, READS_ROBOTS, SENT_FORM, SENT_LOG_IN = (1 << bit for bit in range(23, 28))
BROWSES = 1 << 28  # it has a referrer, or is for an asset or another file
RELAYED = 1 << 29  # a CDN's address hides the visitor's
TRUSTED = 1 << 30  # the owner says that its visitor is a person

ADDRESS_BITS = np.uint64(32)  # the high bits of a visitor's number come from the address alone
EXAMPLES = 3
_DISORDER_SECONDS = 60  # a server writes a slow request after later ones

# One record is quicker to move than ten columns. All but the time, the size and the marks stand for texts.
_HIT = np.dtype(
    [
        *((name, np.uint64) for name in ("visitor", "page", "referrer")),
        ("time", np.float64),
        *((name, np.uint32) for name in ("network", "agent", "title")),
        *((name, np.int32) for name in ("marks", "size", "file")),
    ]
)
_BYTES = np.dtype((np.void, _HIT.itemsize))


@dataclass(frozen=True)
class Hits:
    """`hits["time"]` is a column."""

    records: NDArray[np.void]

    @classmethod
    def of(cls, count: int, **columns: Any) -> Self:
        records = np.zeros(count, _HIT)
        for name, column in columns.items():
            records[name] = column
        return cls(records)

    @classmethod
    def joined(cls, parts: Sequence["Hits | PackedHits"]) -> Self:
        return cls(
            np.concatenate([np.zeros(0, _BYTES), *(part.records.view(_BYTES) for part in parts)]).view(_HIT)
        )

    def __len__(self) -> int:
        return len(self.records)

    def __getitem__(self, column: str) -> NDArray[Any]:
        return self.records[column]

    def where(self, rows: Ints) -> Self:
        return type(self)(self.records.take(rows))

    def having(self, marks: int) -> Flags:
        return np.asarray((self["marks"] & marks) != 0)

    def stretches(self) -> Ints:
        """A number for each hit, which rises with each file, also one that was joined to the end of another.

        Hits must be in the order of their lines. Where joined logs overlap, the clock goes back.
        """
        files, steps = (np.diff(self[name], prepend=self[name][:1]) for name in ("file", "time"))
        newest_first = np.count_nonzero(steps < 0) > np.count_nonzero(steps > 0)
        back = (steps > _DISORDER_SECONDS) if newest_first else (steps < -_DISORDER_SECONDS)
        back &= np.count_nonzero(back) * 4 < len(back)  # or else the lines are in no order of time
        return np.cumsum((files != 0) | back, dtype=np.int32)

    def split(self, partitions: int) -> list["PackedHits"]:
        """A partition for each range of visitors' numbers, so of addresses. Hits keep their order."""
        places = ((self["visitor"] >> ADDRESS_BITS) * np.uint64(partitions) >> ADDRESS_BITS).astype(np.uint16)
        ends = np.cumsum(np.bincount(places, minlength=partitions))
        ordered = self.records.take(np.argsort(places, kind="stable"))
        return [PackedHits.of(ordered[start:end]) for start, end in pairwise([0, *ends])]


class PackedHits(NamedTuple):
    """Hits that wait for the rest of the log. They are most of the memory that a large one needs."""

    length: int
    packed: bytes

    @classmethod
    def of(cls, records: NDArray[np.void]) -> Self:
        return cls(len(records), pa.compress(records.view(np.uint8), "lz4_raw", asbytes=True))

    @property
    def records(self) -> NDArray[np.void]:
        size = self.length * _HIT.itemsize
        return np.frombuffer(pa.decompress(self.packed, size, "lz4_raw", asbytes=True), _HIT)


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
    """The words behind the numbers in hits."""

    pages: dict[int, str] = field(default_factory=dict)
    titles: dict[int, bytes] = field(default_factory=dict)
    agents: dict[int, str] = field(default_factory=dict)

    def add(self, other: "Labels") -> None:
        for name, words in vars(other).items():
            getattr(self, name).update(words)
