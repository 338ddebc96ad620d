"""What every format of requests or events can do."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from bayleaf.datasets.clicks.columns import Cells, Rows
from bayleaf.datasets.clicks.sources import Source

SAMPLE_ROWS = 1_000
PER_LINE, SPMF, MSWEB = "visits, one to a line", "SPMF sequences", "msweb"
SPACES = b" \t"
ARROWS = (">", ">>", "->", "-->", "=>", "→", "»")

Block = Callable[[], Rows]  # parsed when it is called, on any thread


class Format(ABC):
    name: str
    divisible = False  # whether any range of lines can be read without those before it

    @abstractmethod
    def blocks(self, source: Source, start: int = 0, stop: int | None = None) -> Iterator[Block]: ...

    @abstractmethod
    def sample(self, head: bytes) -> Rows:
        """The first records."""


class LineFormat(Format):
    """A record to a line, each like the others."""

    divisible = True

    @abstractmethod
    def parse(self, data: bytes) -> Rows: ...

    def blocks(self, source: Source, start: int = 0, stop: int | None = None) -> Iterator[Block]:
        return (partial(self.parse, data) for data in source.blocks(start, stop))

    def sample(self, head: bytes) -> Rows:
        return self.parse(head)


class Held(Format):
    """Rows that were read whole, as those of a workbook or a JSON document must be."""

    def __init__(self, name: str, rows: Rows) -> None:
        self.name, self._rows = name, rows

    def blocks(self, source: Source, start: int = 0, stop: int | None = None) -> Iterator[Block]:
        yield lambda: self._rows

    def sample(self, head: bytes) -> Rows:
        first = slice(SAMPLE_ROWS)
        cells = {role: Cells(data, spans[first]) for role, (data, spans) in self._rows.cells.items()}
        return replace(self._rows, cells=cells, lines=self._rows.lines[first])


@dataclass(frozen=True)
class VisitList:
    """A file of ready visits, which needs no filter and no sessions."""

    source: Source
    name: str
    separators: bytes = SPACES
    labelled: bool = False  # what is no address is a visit's id, or a heading
