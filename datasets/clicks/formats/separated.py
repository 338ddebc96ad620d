"""Cells under a header: CSV and its relatives, and the W3C logs of IIS and CloudFront."""

import re
from collections.abc import Iterator
from functools import partial

from bayleaf.datasets.clicks.columns import Rows
from bayleaf.datasets.clicks.formats.base import Block, Format
from bayleaf.datasets.clicks.formats.roles import assign_roles
from bayleaf.datasets.clicks.formats.scanning import MAX_CELL_LINES, scan, scan_separated, slots_for
from bayleaf.datasets.clicks.options import ReadOptions
from bayleaf.datasets.clicks.sources import Source

W3C_FIELDS = re.compile(rb"#Fields:(.*)")


class Separated(Format):
    name = "table of events"

    def __init__(
        self, separator: str, header_lines: int, width: int, roles: dict[str, int], head: bytes
    ) -> None:
        self._cells = partial(_cells, separator=ord(separator), width=width, roles=roles)
        self._header_lines = header_lines
        self.divisible = b'"' not in head  # a quoted cell may hold line breaks

    def blocks(self, source: Source, start: int = 0, stop: int | None = None) -> Iterator[Block]:
        held = b""
        for number, data in enumerate(source.blocks(start, stop)):
            data = self._without_header(data) if number == start == 0 else held + data
            end = _last_record_end(data)
            held = data[end:]
            yield partial(self._cells, data[:end])
        if held:
            yield partial(self._cells, held)

    def sample(self, head: bytes) -> Rows:
        return self._cells(self._without_header(head))

    def _without_header(self, data: bytes) -> bytes:
        *header, body = data.split(b"\n", self._header_lines)
        return b"\n" * len(header) + body


class W3C(Format):
    """A `#Fields` line names the cells of the lines below it, and a file may have many."""

    def __init__(self, head: bytes, options: ReadOptions) -> None:
        self._cloudfront = b"x-edge-" in head[:2000]
        self._options = options
        self.name = "CloudFront log" if self._cloudfront else "W3C log"

    def blocks(self, source: Source, start: int = 0, stop: int | None = None) -> Iterator[Block]:
        return self._sections(source.blocks())

    def sample(self, head: bytes) -> Rows:
        return max((block() for block in self._sections(iter([head]))), key=len)

    def _sections(self, blocks: Iterator[bytes]) -> Iterator[Block]:
        fields: list[bytes] = []
        for data in blocks:
            start = 0
            for header in W3C_FIELDS.finditer(data):
                if header[1].split() != fields and data[header.start() - 1] == ord("\n"):
                    yield partial(self._parse, data[start : header.start()], fields)
                    start, fields = header.start(), header[1].split()
            yield partial(self._parse, data[start:], fields)

    def _parse(self, data: bytes, fields: list[bytes]) -> Rows:
        roles = (
            assign_roles([name.decode(errors="replace") for name in fields], self._options) if fields else {}
        )
        tabs = data.count(b"\t", -2000) >= len(fields) - 1
        rows = _cells(data, ord("\t" if tabs else " "), len(fields), roles)
        if self._cloudfront:
            rows.unescape = b"%25", lambda value: value.replace(b"%25", b"%")
        return rows


def _cells(data: bytes, separator: int, width: int, roles: dict[str, int]) -> Rows:
    by_role, slots = slots_for(roles, width)
    rows = scan(scan_separated, data, by_role, separator, slots)
    rows.unescape = b'""', lambda value: value.replace(b'""', b'"')
    return rows


def _last_record_end(data: bytes) -> int:
    """Where a block can be cut without parting a quoted cell."""
    quotes, end = data.count(b'"') if b'"' in data else 0, len(data)
    for _ in range(MAX_CELL_LINES):
        if quotes % 2 == 0:
            return end
        start = data.rfind(b"\n", 0, max(end - 1, 0)) + 1
        quotes, end = quotes - data.count(b'"', start, end), start
    return len(data)
