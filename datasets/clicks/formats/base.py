"""What every format of requests or events can do."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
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
        return (partial(self.parse, data) for data in source.blocks(start, stop))

    def sample(self, lines: bytes) -> Rows:
        return self.parse(lines)


class LibraryFormat(LineFormat):
    """Arrow reads it, but gives up at the first odd line. That piece is then read line by line."""

    @abstractmethod
    def at_once(self, data: bytes) -> Cut:
        """Raises `ArrowInvalid`."""

    @abstractmethod
    def by_line(self, data: bytes) -> tuple[Cut, dict[int, str]]:
        """With the reason for each line that is neither a record nor blank."""

    def record_end(self, data: bytes) -> int:
        return len(data)

    def parse(self, data: bytes) -> Rows:
        cuts: list[Cut] = []
        reasons, start, done = dict[int, str](), 0, 0
        while start < len(data) or not cuts:
            piece = data[start : data.find(b"\n", start + PIECE_BYTES) + 1 or None]
            if start + len(piece) < len(data):
                piece = piece[: self.record_end(piece)]
            count = int(np.count_nonzero(np.frombuffer(piece, np.uint8) == ord("\n")))
            try:
                cells, lines = self.at_once(piece)
                if not len(lines) or lines[-1] + 1 != count:  # a record on several lines, or none
                    raise pa.ArrowInvalid
            except pa.ArrowInvalid:
                (cells, lines), odd = self.by_line(piece)
                reasons |= {done + line: reason for line, reason in odd.items()}
            cuts.append((cells, lines + done))
            start, done = start + len(piece), done + count
        rows, blank = rows_of(*cuts), np.ones(done, bool)
        blank[rows.lines] = blank[list(reasons)] = False
        rows.left_out = {BLANK: np.flatnonzero(blank)}
        for each in BROKEN, OTHER_EVENT:
            rows.left_out[each] = np.array([line for line in reasons if reasons[line] == each], np.intp)
        return rows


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
