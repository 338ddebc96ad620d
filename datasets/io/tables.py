"""Reads tables that fit in memory, as people save them: separated text, workbooks and JSON."""

import csv
import io
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from bayleaf.datasets.io.encoding import decode
from bayleaf.datasets.io.packing import is_workbook, workbook_sheets
from bayleaf.engine.errors import BayleafError

MAX_COLUMNS = 5_000
MAX_ROWS = 5_000_000
MAX_LINE_CHARACTERS = 10_000_000
_LINES_PER_ROW = 4  # on average, at most: cells may hold line breaks
_HEADER_SEARCH_ROWS = 40
_SAMPLE_CHARACTERS = 200_000
_SEPARATORS = "\t,;|"  # in a tie the first wins, so commas in a one-column table stay text
_JSON_GAP = re.compile(r"(?:[\s,\ufeff]|(?:#|//|```).*)*+")  # comments and code fences too
JSON_START = re.compile(_JSON_GAP.pattern + r'(\[\s*)?\{\s*["}]')

Known = Callable[[str], object]  # true for a column name that the caller understands


class SplitRow(NamedTuple):
    line: int  # from 1
    cells: list[str]  # stripped
    unclosed: int | None = None  # the cell that a quotation mark opens and none closes


class Row(NamedTuple):
    line: int
    cells: dict[str, str]  # by column name, stripped; empty cells are left out


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: list[Row]
    encoding: str | None = None


class Layout(NamedTuple):
    separator: str
    skip: int  # lines above the header
    columns: list[str]


def fold(name: str) -> str:
    """A column name without case, width, spaces or punctuation: 'Final URL' and 'final_url' are one."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).casefold())


def parse_table(
    data: bytes,
    name: object,
    known: Known | None = None,
    encoding: str | None = None,
    most: int | None = None,
) -> Table:
    """The header is the early row with the most `known` names. `most` limits the records, header included."""
    if is_workbook(data):
        return _table(islice(_workbook_rows(data, name, known), most), name, known)
    text, encoding = decode(data, encoding, name)
    if not text.strip():
        raise BayleafError(f"{name} is empty.")
    if text.count("\0", 0, 1_000) > 10:
        raise BayleafError(f"{name} holds binary data, not a table.")
    text = text.replace("\0", "").rstrip("\x1a")  # the second ends files from DOS
    _check_size(0, max(text.count("\n"), text.count("\r")) // _LINES_PER_ROW, name)
    if JSON_START.match(text):
        return table_of_records(islice(json_records(text, name, known), most), name, encoding)
    if len(text) > MAX_LINE_CHARACTERS and max(map(len, _lines(text))) > MAX_LINE_CHARACTERS + 2:
        raise BayleafError(f"{name} has a line of over {MAX_LINE_CHARACTERS:,} characters.")
    layout = find_layout(text[:_SAMPLE_CHARACTERS], known)
    rows = split_rows(text, layout.separator, len(layout.columns), layout.skip)
    return _table(islice(rows, most), name, known, encoding)


def find_layout(sample: str, known: Known | None = None) -> Layout:
    """The separator and the header, from the start of a text. With no header, the first full row."""
    best, layout = (-1, 0.0), Layout(",", 0, [])
    for separator in _SEPARATORS:
        if rows := list(islice(split_rows(sample, separator), _HEADER_SEARCH_ROWS)):
            merit, position = _header(rows, known)
            if merit > best:
                best, layout = merit, Layout(separator, rows[position].line - 1, rows[position].cells)
    return layout


def split_rows(
    text: str, separator: str, width: int = 0, skip: int = 0, most_lines: int = MAX_ROWS
) -> Iterator[SplitRow]:
    """The rows that hold anything. A badly quoted cell shifts no other and swallows no lines.

    The csv module does this, since Arrow's reader tells no line numbers and passes over bad quotes.
    """
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
    lines = _lines(text)
    reader = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    # Quotes inside a cell that were not doubled. PHP leaves those after a backslash so.
    inner = re.compile(rf'(?<=\\)"|(?<=[^{separator}"])"(?!"| *[{separator}\r\n]|$)')

    at, ahead, doubtful = skip, -1, 0  # lines that a bad quote ran across are then read one by one

    def next_row(rows: Any, start: int) -> tuple[list[str], int]:
        """The cells, and how many lines they take: none, if they are badly quoted."""
        nonlocal doubtful
        with suppress(csv.Error):
            cells, taken = next(rows), start + rows.line_num - at
            if taken <= most_lines:
                return cells, taken
        doubtful = max(doubtful, start + rows.line_num - 1)
        return [], 0

    while at < len(lines):
        line, unclosed, following = lines[at], None, range(at, at + 1 if at < doubtful else len(lines))
        if at != ahead or at <= doubtful:  # one reader serves until a row has to be mended
            start, rows = at, reader(map(lines.__getitem__, following), strict=True)
        cells, taken = next_row(rows, start)
        ahead = at + taken
        if not taken or '\\"' in lines[at + taken - 1]:
            mended = next_row(reader((inner.sub('""', lines[each]) for each in following), strict=True), at)
            cells, taken = mended if len(mended[0]) == width else (cells, taken)
        if not taken:
            cells, taken = next(reader([line[:MAX_LINE_CHARACTERS]])), 1
            if separator == "\t":  # feeds with tabs do not quote: there a quote is text
                cells = line.split(separator)
            elif cells[-1].endswith(("\r", "\n")):
                unclosed = len(cells) - 1
                cells[-1:] = cells[-1].split(separator, max(width - len(cells), 0))
        if any(cells := list(map(str.strip, cells))) and not line.startswith("```"):
            yield SplitRow(at + 1, cells, unclosed)
        at += taken


def _lines(text: str) -> list[str]:
    return io.StringIO(text, newline="").readlines()


def numbered_names(header: Sequence[str]) -> list[str]:
    """A repeated name is numbered: "Status", "Status (2)"."""
    seen: Counter[str] = Counter()
    names = []
    for name in header:
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names


def table_of_records(
    records: Iterable[tuple[int, dict[str, Any]]], name: object, encoding: str | None = None
) -> Table:
    """A table of numbered objects. Nested keys are joined with dots; a list stays JSON."""
    rows, columns = [], {}
    for line, record in records:
        cells = dict(_flattened(record))
        columns.update(cells)
        if cells:
            rows.append(Row(line, cells))
        _check_size(len(columns), len(rows), name)
    return Table(list(columns), rows, encoding)


def _workbook_rows(data: bytes, name: object, known: Known | None) -> Iterator[SplitRow]:
    """The rows of the sheet with the best header, and of the other sheets that have the same one."""
    sheets = []
    for sheet in workbook_sheets(data, name):
        if rows := [SplitRow(line, cells) for line, cells in enumerate(sheet, 1) if any(cells)]:
            (understood, _), position = _header(rows, known)
            sheets.append((understood, rows[position:]))
    if not sheets:
        raise BayleafError(f"{name} is empty.")
    header = max(sheets, key=lambda sheet: (sheet[0], len(sheet[1])))[1][0].cells
    return (row for _, rows in sheets if rows[0].cells == header for row in rows)


def _header(rows: Sequence[SplitRow], known: Known | None) -> tuple[tuple[int, float], int]:
    """How well these rows make a table, and which of them is the header."""
    early = [row.cells for row in rows[:_HEADER_SEARCH_ROWS]]
    names = [{cell for cell in cells[:MAX_COLUMNS] if cell} for cells in early]
    full = sorted(map(len, names))[len(names) // 2]  # title rows are narrower than the usual row
    understood = [sum(1 for name in row if len(name) < 200 and known and known(name)) for row in names]
    position = max(range(len(early)), key=lambda row: (understood[row], len(names[row]) >= full))
    width = len(early[position])
    regular = sum(len(cells) == width for cells in early[position:]) / len(early)
    return (understood[position], regular * (1 - 1 / width)), position


def _table(rows: Iterator[SplitRow], name: object, known: Known | None, encoding: str | None = None) -> Table:
    header = next(rows, SplitRow(0, [])).cells
    _check_size(len(header), 0, name)
    columns, body = numbered_names(header), []
    for line, cells, unclosed in rows:
        if unclosed is not None and (unclosed >= len(header) or not known or known(header[unclosed])):
            raise BayleafError(f"{name}, line {line}: a quotation mark opens a cell and none closes it.")
        if any(cells[len(header) :]):
            raise BayleafError(
                f"{name}, line {line}: there are {len(cells)} cells under {len(header)} column names. "
                "Put quotation marks around text that holds the separator."
            )
        if cells != header:  # files joined end to end repeat it
            body.append(Row(line, {key: cell for key, cell in zip(columns, cells, strict=False) if cell}))
            if len(body) > MAX_ROWS:
                _check_size(0, len(body), name)
    return Table(columns, body, encoding)


def _check_size(columns: int, rows: int, name: object) -> None:
    if columns > MAX_COLUMNS or rows > MAX_ROWS:
        raise BayleafError(f"{name} is past the limit of {MAX_COLUMNS:,} columns and {MAX_ROWS:,} rows.")


def json_records(text: str, name: object, known: Known | None = None) -> Iterator[tuple[int, dict[str, Any]]]:
    """Objects one after another, in arrays, or in the one array of each wrapping object."""
    decoder = json.JSONDecoder(strict=False)
    position, line, wrapped = 0, 1, False
    own, known = known or bool, known or set().__contains__  # without `known`, only a lone object can wrap
    while (start := _JSON_GAP.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", position, start)
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            cause = error.msg if isinstance(error, json.JSONDecodeError) else "too deep or too long"
            line = getattr(error, "lineno", line)
            raise BayleafError(f"{name}, line {line}: broken JSON ({cause}).") from None
        alone = isinstance(value, dict) and not position and not text[end:].strip()
        for record in value if isinstance(value, list) else [value]:
            if not isinstance(record, dict):
                raise BayleafError(f"{name}, line {line}: each JSON record must be an object.")
            lists = [items for key, items in record.items() if _are_records(items) and not known(key)]
            # An API answers in pages, which hold nothing known of their own. The last may be empty.
            if (len(lists) == 1 or wrapped) and (alone or not any(map(own, dict(_flattened(record))))):
                wrapped = True
                yield from ((line, item) for items in lists[:1] for item in items)
            else:
                yield line, record
        line += text.count("\n", start, end)
        position = end


def _are_records(items: object) -> bool:
    return isinstance(items, list) and bool(items) and all(isinstance(item, dict) for item in items)


def _flattened(record: dict[str, Any], prefix: str = "", depth: int = 8) -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, dict):
            if depth:
                yield from _flattened(value, f"{prefix}{key}.", depth - 1)
        elif value is not None and value != []:
            cell = value.strip() if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            if cell:
                yield prefix + key, cell.encode(errors="replace").decode()  # JSON can spell half a character
