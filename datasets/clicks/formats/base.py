"""What every format of requests or events can do."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

import numpy as np
import pyarrow as pa

from bayleaf.datasets.clicks.columns import Cells, Rows
from bayleaf.datasets.clicks.reasons import BLANK, BROKEN, OTHER_EVENT
from bayleaf.datasets.clicks.sources import Source
from bayleaf.engine.kernels import Ints
from bayleaf.engine.times import DateOrder

PIECE_BYTES = 2 << 20
SMALLEST_PIECE_BYTES = 32 << 10
PER_LINE, SPMF, MSWEB = "visits, one to a line", "SPMF sequences", "msweb"
SPACES = b" \t"
ARROWS = (">", ">>", "->", "-->", "=>", "→", "»")

_Item = TypeVar("_Item")
Cut = tuple[dict[str, pa.Array], Ints]  # each role's cells, and the line of each row
Block = Callable[[], Rows]  # parsed when it is called, on any thread


class Format(ABC):
    name: str
    divisible = False  # whether any range of lines can be read without those before it
    joins = True  # whether files can be read end to end, as one
    date_order: DateOrder | None = None  # where the format lays it down

    @abstractmethod
    def blocks(self, source: Source, start: int = 0, stop: int | None = None) -> Iterator[Block]: ...

    @abstractmethod
    def sample(self, lines: bytes) -> Rows:
        """Some records. A format of text takes them from `Source.sample`."""


class LineFormat(Format):
    """A record to a line, each like the others."""

    divisible = True

    @abstractmethod
    def parse(self, data: bytes) -> Rows: ...

    def blocks(self, source: Source, start: int = 0, stop: int | None = None) -> Iterator[Block]:
        return (partial(self.read, data) for data in source.blocks(start, stop))

    def sample(self, lines: bytes) -> Rows:
        return self.read(lines)

    def read(self, data: bytes) -> Rows:
        return replace(self.parse(data), text=data)


class LibraryFormat(LineFormat):
    """Arrow reads it, but gives up at the first odd line.

    Python, which is ten times slower, then reads a small piece around that line.
    """

    @abstractmethod
    def at_once(self, data: bytes) -> Cut:
        """Raises `ArrowInvalid`."""

    @abstractmethod
    def by_line(self, data: bytes) -> tuple[Cut, dict[int, str]]:
        """With the reason for each line that is neither a record nor blank."""

    def record_end(self, data: bytes) -> int:
        return len(data)

    def parse(self, data: bytes) -> Rows:
        cuts, reasons, done = list[Cut](), dict[int, str](), 0
        for (cells, lines), odd, count in self._pieces(data, PIECE_BYTES):
            cuts.append((cells, lines + done))
            reasons |= {done + line: reason for line, reason in odd.items()}
            done += count
        rows, blank = rows_of(*cuts), np.ones(done, bool)
        blank[rows.lines] = blank[list(reasons)] = False
        rows.left_out = {BLANK: np.flatnonzero(blank)}
        for each in BROKEN, OTHER_EVENT:
            rows.left_out[each] = np.array([line for line in reasons if reasons[line] == each], np.intp)
        return rows

    def _pieces(self, data: bytes, size: int) -> Iterator[tuple[Cut, dict[int, str], int]]:
        """Each piece's records, its odd lines, and how many lines it has."""
        start = 0
        while start < max(len(data), 1):
            piece = data[start : data.find(b"\n", start + size) + 1 or None]
            if start + len(piece) < len(data):
                piece = piece[: self.record_end(piece)]
            start += len(piece) or 1
            count = int(np.count_nonzero(np.frombuffer(piece, np.uint8) == ord("\n")))
            with suppress(pa.ArrowInvalid):
                cells, lines = self.at_once(piece)
                if len(lines) and lines[-1] + 1 == count:  # or else some line holds no record of its own
                    yield (cells, lines), {}, count
                    continue
            if self.divisible and min(size, len(piece)) > SMALLEST_PIECE_BYTES:
                yield from self._pieces(piece, size // 8)
            else:
                yield *self.by_line(piece), count


@dataclass(frozen=True)
class VisitList:
    """A file of ready visits, which needs no filter and no sessions."""

    source: Source
    name: str
    separators: bytes = SPACES
    labelled: bool = False  # what is no address is a visit's id, or a heading


def only_batch(table: pa.Table) -> pa.RecordBatch:
    if len(batches := table.to_batches()) != 1:
        raise pa.ArrowInvalid
    return batches[0]


def rows_of(*cuts: Cut) -> Rows:
    cells = {role: Cells.of(pa.concat_arrays([each[role] for each, _ in cuts])) for role in cuts[0][0]}
    return Rows(cells, np.concatenate([lines for _, lines in cuts]))


def spread(items: Sequence[_Item], most: int = 300) -> list[_Item]:
    """Ten runs of neighbours, from the first item to the last."""
    starts = np.linspace(0, len(items) - most // 10, 10).astype(int) if len(items) > most else ()
    return [item for start in starts for item in items[start : start + most // 10]] or list(items)
