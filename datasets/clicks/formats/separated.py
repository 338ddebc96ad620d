"""Cells under a header: CSV and its relatives, and the W3C logs of IIS and CloudFront."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from bayleaf.datasets.clicks.columns import Rows
from bayleaf.datasets.clicks.formats.base import Block, Cut, Format, LibraryFormat, only_batch
from bayleaf.datasets.clicks.formats.fields import RolePaths
from bayleaf.datasets.clicks.formats.roles import assign_roles
from bayleaf.datasets.clicks.formats.scanning import scan_cells
from bayleaf.datasets.clicks.options import ReadOptions
from bayleaf.datasets.clicks.reasons import BLANK, BROKEN
from bayleaf.datasets.clicks.sources import Source
from bayleaf.datasets.io.tables import numbered_names, split_rows
from bayleaf.engine.errors import BayleafError

MAX_CELL_LINES = 100
MAX_LAYOUTS = 200  # of a W3C log. Each takes a fixed time
_HEADER = re.compile(rb"#Fields:(?<!\S.{8})(.*)")


class Separated(LibraryFormat):
    name = "table of events"

    def __init__(
        self, separator: str, names: Sequence[str], fields: RolePaths, sample: bytes = b"", skip: int = 0
    ) -> None:
        """`skip` lines open the file, and the last of them is the header."""
        self._separator, self._names, self._fields, self._skip = separator, names, fields, skip
        self._header = b"\n" + sample.split(b"\n", skip)[skip - 1] + b"\n" if skip else b""
        self.divisible = b'"' not in sample  # a quoted cell may hold line breaks
        self.joins = skip <= 1

    def blocks(self, source: Source, start: int = 0, stop: int | None = None) -> Iterator[Block]:
        held = b""
        for number, data in enumerate(source.blocks(start, stop)):
            data = self._without_header(data) if number == start == 0 else held + data
            end = self.record_end(data)
            held = data[end:]
            yield partial(self.parse, data[:end])
        if held:
            yield partial(self.parse, held)

    def sample(self, lines: bytes) -> Rows:
        return self.parse(self._without_header(lines))

    def parse(self, data: bytes) -> Rows:
        if self._header:  # files that were joined end to end repeat it
            data = data.replace(self._header, b"\n\n")
        rows = super().parse(data)
        filled = np.any(
            [spans[:, 1] > spans[:, 0] for _, spans in rows.cells.values()] or [rows.lines < 0], 0
        )
        return rows if filled.all() else rows.where(filled, BLANK)

    def at_once(self, data: bytes) -> Cut:
        if b'"' in data and f'{self._separator} "'.encode() in data:  # Arrow would take this quote for text
            raise pa.ArrowInvalid
        keys = self._fields.keys() or self._names
        reading = csv.ReadOptions(use_threads=False, block_size=len(data) + 1, column_names=self._names)
        parsing = csv.ParseOptions(delimiter=self._separator, ignore_empty_lines=False)
        converting = csv.ConvertOptions(check_utf8=False, include_columns=keys, strings_can_be_null=True)
        converting.column_types, converting.null_values = dict.fromkeys(keys, pa.string()), [""]
        table = only_batch(csv.read_csv(pa.BufferReader(data), reading, parsing, converting))
        return self._fields.of_table(pa.record_batch([*map(pc.ascii_trim_whitespace, table.columns)], keys))

    def by_line(self, data: bytes) -> tuple[Cut, dict[int, str]]:
        records, broken, width = {}, {}, len(self._names)
        text = data.replace(b"\r", b"").decode(errors="surrogateescape")
        text = re.sub(" +", " ", text) if self._separator == " " else text
        for line, cells, _ in split_rows(text, self._separator, width, most_lines=MAX_CELL_LINES):
            if cells[0].startswith("#") and (len(cells) != width or not any(cells[1:])):
                continue  # a remark, not an id
            if any(cells[width:]):
                broken[line - 1] = BROKEN
            else:
                records[line - 1] = dict(zip(self._names, cells, strict=False))
        return self._fields.of_records(records), broken

    def record_end(self, data: bytes) -> int:
        """Where lines can be cut without parting a quoted cell."""
        quotes, end = data.count(b'"') if b'"' in data else 0, len(data)
        for _ in range(MAX_CELL_LINES):
            if quotes % 2 == 0:
                return end or len(data)
            start = data.rfind(b"\n", 0, max(end - 1, 0)) + 1
            quotes, end = quotes - data.count(b'"', start, end), start
        return len(data)

    def _without_header(self, data: bytes) -> bytes:
        *header, body = data.split(b"\n", self._skip)
        return b"\n" * len(header) + body


class W3C(Format):
    """A `#Fields` line names the cells of the lines below it, and a file may have many."""

    def __init__(self, head: bytes, options: ReadOptions) -> None:
        self._cloudfront, self._options = b"x-edge-" in head[:2000], options
        # Tomcat puts text in quotation marks. In other logs, a few are what some client sent.
        self._quoted = len(re.findall(rb'\s"', head)) * 2 > head.count(b"\n") - head.count(b"\n#")
        self.name = "CloudFront log" if self._cloudfront else "W3C log"

    def blocks(self, source: Source, start: int = 0, stop: int | None = None) -> Iterator[Block]:
        return self._sections(source.blocks())

    def sample(self, lines: bytes) -> Rows:
        rows = max((block() for block in self._sections([lines])), key=len)
        rows.left_out.pop(BROKEN)  # later lines may stand under another header
        return rows

    def _sections(self, blocks: Iterable[bytes]) -> Iterator[Block]:
        names, layouts = [""], set()
        for data in blocks:
            start = 0
            for found in _HEADER.finditer(data) if b"#" in data else ():
                if (fields := found[1].decode(errors="replace").split()) not in (names, []):
                    layouts.add(tuple(fields))
                    if len(layouts) > MAX_LAYOUTS:
                        raise BayleafError(
                            f"A W3C log may have at most {MAX_LAYOUTS} different #Fields lines."
                        )
                    end = data.rfind(b"\n", 0, found.start()) + 1
                    yield partial(self._parse, data[start:end], names)
                    start, names = end, fields
            yield partial(self._parse, data[start:], names)

    def _parse(self, data: bytes, header: list[str]) -> Rows:
        names = numbered_names(header)
        roles = assign_roles(names, self._options) if any(names) else {}
        separator = "\t" if data.count(b"\t", -2000) >= len(names) - 1 else " "
        if self._quoted:
            fields = RolePaths({role: [(names[at],)] for role, at in roles.items()})
            return Separated(separator, names, fields).parse(data)
        rows = scan_cells(data, separator.encode(), roles)
        if self._cloudfront:
            rows.unescape = b"%25", lambda value: value.replace(b"%25", b"%")
        return rows
