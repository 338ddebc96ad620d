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
from itertools import islice
from typing import Any, NamedTuple

from bayleaf.datasets.io.encoding import decode
from bayleaf.datasets.io.packing import is_workbook, read_bytes, workbook_sheets
from bayleaf.engine.errors import BayleafError
from bayleaf.engine.files import StrPath

MAX_COLUMNS = 5_000
MAX_ROWS = 5_000_000
MAX_LINE_CHARACTERS = 10_000_000
_LINES_PER_ROW = 4  # on average, at most: cells may hold line breaks
_HEADER_SEARCH_ROWS = 40
_SAMPLE_CHARACTERS = 200_000
_SEPARATORS = "\t,;|"  # in a tie the first wins, so commas in a one-column table stay text
_JSON_GAP = re.compile(r"(?:[\s,\ufeff]|(?:#|//|```).*)*+")  # comments and code fences too
_JSON_START = re.compile(_JSON_GAP.pattern + r'(\[\s*)?\{\s*["}]')

Known = Callable[[str], object]  # true for a column name that the caller understands
_Numbered = tuple[int, list[str]]  # a line number, from 1, and the cells that start there


class Row(NamedTuple):
    line: int
    cells: dict[str, str]  # by column name, stripped; empty cells are left out


@dataclass(frozen=True)
class Table:
    columns: list[str]  # a repeated name is numbered: "Status", "Status (2)"
    rows: list[Row]
    encoding: str | None = None


@dataclass(frozen=True)
class Layout:
    separator: str
    skip: int  # lines above the header
    columns: list[str]


def fold(name: str) -> str:
    """A column name without case, width, spaces or punctuation: 'Final URL' and 'final_url' are one."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).casefold())


def read_table(path: StrPath, known: Known | None = None, encoding: str | None = None) -> Table:
    """The table in a file. Its header is the early row with the most `known` names."""
    return parse_table(read_bytes(path), path, known, encoding)


def parse_table(
    data: bytes,
    name: object,
    known: Known | None = None,
    encoding: str | None = None,
    most: int | None = None,
) -> Table:
    """`most` stops after that many records, the header among them."""
    if is_workbook(data):
        return _table(islice(_workbook_rows(data, name, known), most), name)
    text, encoding = decode(data, encoding, name)
    if not text.strip():
        raise BayleafError(f"{name} is empty.")
    if text.count("\0", 0, 1_000) > 10:
        raise BayleafError(f"{name} holds binary data, not a table.")
    text = text.replace("\0", "").rstrip("\x1a")  # the second ends files from DOS
    _check_size(0, max(text.count("\n"), text.count("\r")) // _LINES_PER_ROW, name)
    if _JSON_START.match(text):
        return table_of_records(islice(json_records(text, name, known), most), name, encoding)
    layout = find_layout(text[:_SAMPLE_CHARACTERS], known)
    return _table(islice(_filled(_split(text, layout.separator, name, layout.skip)), most), name, encoding)


def find_layout(sample: str, known: Known | None = None) -> Layout:
    """The separator and the header, from the start of a text. With no header, the first full row."""
    best, layout = (-1, 0.0), Layout(",", 0, [])
    for separator in _SEPARATORS:
        rows: list[_Numbered] = []
        with suppress(BayleafError):  # the sample may end inside a quoted cell
            rows.extend(islice(_filled(_split(sample, separator, "")), _HEADER_SEARCH_ROWS))
        if rows:
            merit, position = _header(rows, known)
            if merit > best:
                line, columns = rows[position]
                best, layout = merit, Layout(separator, line - 1, columns)
    return layout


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


def _workbook_rows(data: bytes, name: object, known: Known | None) -> Iterator[_Numbered]:
    """The rows of the sheet with the best header, and of the other sheets that have the same one."""
    sheets = []
    for sheet in workbook_sheets(data, name):
        if rows := list(_filled(enumerate(sheet, 1))):
            (understood, _), position = _header(rows, known)
            sheets.append((understood, rows[position:]))
    if not sheets:
        raise BayleafError(f"{name} is empty.")
    header = max(sheets, key=lambda sheet: (sheet[0], len(sheet[1])))[1][0][1]
    return (row for _, rows in sheets if rows[0][1] == header for row in rows)


def _header(rows: Sequence[_Numbered], known: Known | None) -> tuple[tuple[int, float], int]:
    """How well these rows make a table, and which of them is the header."""
    early = [cells for _, cells in rows[:_HEADER_SEARCH_ROWS]]
    names = [{cell for cell in cells[:MAX_COLUMNS] if cell} for cells in early]
    full = sorted(map(len, names))[len(names) // 2]  # title rows are narrower than the usual row
    understood = [sum(1 for name in row if len(name) < 200 and known and known(name)) for row in names]
    position = max(range(len(early)), key=lambda row: (understood[row], len(names[row]) >= full))
    width = len(early[position])
    regular = sum(len(cells) == width for cells in early[position:]) / len(early)
    return (understood[position], regular * (1 - 1 / width)), position


def _split(text: str, separator: str, name: object, skip: int = 0) -> Iterator[_Numbered]:
    """The records of separated text. A stray quote must not swallow the lines after it in silence."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
    taken: list[str] = []

    def lines() -> Iterator[str]:
        # StringIO would hold four bytes for each character.
        stream = io.TextIOWrapper(io.BytesIO(text.encode(errors="replace")), "utf-8", newline="")
        for line in islice(stream, skip, None):
            if len(line) > MAX_LINE_CHARACTERS:
                raise csv.Error
            taken.append(line)
            yield line

    number = skip + 1
    try:
        for cells in csv.reader(lines(), delimiter=separator, skipinitialspace=True):
            if len(taken) == 1 or _well_quoted(taken, separator):
                yield number, cells
            elif separator == "\t":  # feeds with tabs do not quote: there a quote is text
                yield from enumerate((line.split("\t") for line in taken), number)
            else:
                raise BayleafError(
                    f"{name}, line {number}: a quotation mark opens a cell and none closes it."
                )
            number += len(taken)
            taken.clear()
    except csv.Error:
        raise BayleafError(
            f"{name}, line {number}: a line or cell is over {MAX_LINE_CHARACTERS:,} characters."
        ) from None


def _well_quoted(lines: list[str], separator: str) -> bool:
    try:
        return bool(list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)))
    except csv.Error:
        return False


def _filled(rows: Iterable[_Numbered]) -> Iterator[_Numbered]:
    for line, cells in rows:
        if any(stripped := [cell.strip() for cell in cells]):
            yield line, stripped


def _table(rows: Iterator[_Numbered], name: object, encoding: str | None = None) -> Table:
    _, header = next(rows, (0, []))
    _check_size(len(header), 0, name)
    seen: Counter[str] = Counter()
    columns = []
    for column in header:
        seen[column] += 1
        columns.append(column if seen[column] == 1 else f"{column} ({seen[column]})")
    body = []
    for line, cells in rows:
        if any(cells[len(header) :]):
            raise BayleafError(
                f"{name}, line {line}: there are {len(cells)} cells under {len(header)} column names. "
                "Put quotation marks around text that holds the separator."
            )
        if cells != header:  # files joined end to end repeat it
            body.append(
                Row(line, {column: cell for column, cell in zip(columns, cells, strict=False) if cell})
            )
            _check_size(0, len(body), name)
    return Table(columns, body, encoding)


def _check_size(columns: int, rows: int, name: object) -> None:
    if columns > MAX_COLUMNS or rows > MAX_ROWS:
        raise BayleafError(f"{name} is past the limit of {MAX_COLUMNS:,} columns and {MAX_ROWS:,} rows.")


def json_records(text: str, name: object, known: Known | None = None) -> Iterator[tuple[int, dict[str, Any]]]:
    """Objects one after another, in an array, or in the one array of a wrapping object."""
    decoder = json.JSONDecoder(strict=False)
    position, line = 0, 1
    while (start := _JSON_GAP.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", position, start)
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            cause = error.msg if isinstance(error, json.JSONDecodeError) else "too deep or too long"
            raise BayleafError(
                f"{name}, line {getattr(error, 'lineno', line)}: broken JSON ({cause})."
            ) from None
        if isinstance(value, dict) and not position and not text[end:].strip():
            others = (item for key, item in value.items() if not (known and known(key)))
            lists = [item for item in others if isinstance(item, list) and item and isinstance(item[0], dict)]
            value = lists[0] if len(lists) == 1 else value
        for record in value if isinstance(value, list) else [value]:
            if not isinstance(record, dict):
                raise BayleafError(f"{name}, line {line}: each JSON record must be an object.")
            yield line, record
        line += text.count("\n", start, end)
        position = end


def _flattened(record: dict[str, Any], prefix: str = "", depth: int = 8) -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, dict):
            if depth:
                yield from _flattened(value, f"{prefix}{key}.", depth - 1)
        elif value is not None and value != []:
            cell = value.strip() if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            if cell:
                yield prefix + key, cell.encode(errors="replace").decode()  # JSON can spell half a character
