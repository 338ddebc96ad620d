"""Reads the user's own categories: a list, a table, or a published taxonomy."""

import csv
import html
import re
from collections.abc import Iterable, Iterator
from typing import Any

from bayleaf.datasets.ads.cells import id_of
from bayleaf.datasets.io.encoding import decode
from bayleaf.datasets.io.packing import is_workbook, read_bytes, workbook_sheets
from bayleaf.datasets.io.tables import Table, find_layout, fold, json_records, parse_table
from bayleaf.engine.errors import BayleafError
from bayleaf.engine.files import StrPath
from bayleaf.engine.taxonomy.category import CategoryPath, split_path
from bayleaf.engine.taxonomy.defaults import MAX_GIVEN_DEPTH
from bayleaf.engine.taxonomy.given import checked_categories

_COLUMNS = {
    "levels": re.compile(
        r"(?:tier|level|category|カテゴリー?|階層)\d|(?:main|sub|subsub)category|department|[大中小]分類"
    ),
    "path": re.compile(
        "(?:google)?(?:product)?categor(?:y|ies)(?:path|name)?|path|fullname|producttype|カテゴリー?名?|分類"
    ),
    "name": re.compile("name|label"),
    "id": re.compile("(?:unique|category|standard)?id|gid|code"),
    "parent": re.compile("parent(?:id|category)?"),
    "title": re.compile("title|url"),
}
_WITH_ID = re.compile(r"(\d+)\s+[-–—]\s+(.+)|(gid://\S+)\s*:\s+(.+)")  # Google's lines, and Shopify's
_ID_CELL = re.compile(r'"?\d+"?([,;])')
_BULLET = re.compile(r"^[-*•・]\s+")

Listed = tuple[CategoryPath, str]  # a path, and its standard id


def read_categories(path: StrPath, encoding: str | None = None) -> dict[CategoryPath, str]:
    """Each category's path, with its id in a published taxonomy, or "" if it has none."""
    entries = list(_entries(read_bytes(path), path, encoding))
    try:
        return checked_categories(_first_ids(entries))
    except BayleafError as error:
        raise BayleafError(f"{path}: {error}") from error


def _first_ids(entries: Iterable[Listed]) -> dict[CategoryPath, str]:
    ids: dict[CategoryPath, str] = {}
    for labels, id in entries:
        ids[labels] = ids.get(labels) or id
    return ids


def _entries(data: bytes, path: StrPath, encoding: str | None) -> Iterable[Listed]:
    if is_workbook(data):
        rows = max(workbook_sheets(data, path), key=len, default=[])
        if any(map(_is_header, rows[:10])):
            return _from_table(parse_table(data, path, _role), path)
        return _from_lines(["\t".join(row) for row in rows])
    text = decode(data, encoding, path)[0]
    if "\0" in text or re.match(r"\s*<[?!a-z]", text):
        raise BayleafError(
            f"{path} is not a list of categories. Write one to a line, such as Tea > Green tea."
        )
    if re.match(r'\s*(\[\s*)?\{\s*"', text):
        records = [record for _, record in json_records(text, path, lambda key: key != "verticals")]
        return _from_shopify(records) or _from_table(parse_table(data, path, _role, encoding), path)
    if _is_header(find_layout(text[:200_000], _role).columns):
        return _from_table(parse_table(data, path, _role, encoding), path)
    return _from_lines(_without_entities(text).splitlines())


def _without_entities(text: str) -> str:
    """Feeds and shop systems write "Home &amp; Garden &gt; Decor"."""
    return re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), text)


def _role(column: str) -> str | None:
    return next((role for role, pattern in _COLUMNS.items() if pattern.fullmatch(fold(column))), None)


def _depth(column: str) -> int:
    """Which level a column holds, wherever it stands."""
    name = fold(column)
    if name[-1].isdecimal():
        return int(name[-1])
    return name.count("sub") + {"department": -1, "中分類": 1, "小分類": 2}.get(name, 0)


def _is_header(cells: list[str]) -> bool:
    roles = [_role(cell) for cell in cells if cell]
    return len(roles) > 1 and (bool({"levels", "path"} & set(roles)) or roles.count(None) < len(roles) - 1)


def _from_shopify(verticals: list[dict[str, Any]]) -> list[Listed]:
    """Its JSON file, which lists the categories of each department."""
    lists = [found for vertical in verticals if isinstance(found := vertical.get("categories"), list)]
    records = [
        record for each in lists for record in each if isinstance(record, dict) and "full_name" in record
    ]
    return [(split_path(str(record["full_name"])), str(record.get("id", ""))) for record in records]


def _from_table(table: Table, path: StrPath) -> list[Listed]:
    """Paths stand in one column, in a column for each level, or as names that point to their parents."""
    columns = {role: [column for column in table.columns if _role(column) == role] for role in _COLUMNS}
    levels = [column for column in table.columns if column in columns["levels"] + columns["path"][:1]]
    if any(fold(column)[-1] == "1" for column in levels):  # numbered levels hold the whole path
        levels = columns["levels"]
    levels.sort(key=_depth)
    if not (levels := levels or columns["name"][:1]):
        raise BayleafError(f"{path} has no column of categories. Call it category.")

    def key(role: str, cells: dict[str, str]) -> str:
        return id_of(cells.get(columns[role][0], "")) if columns[role] else ""

    rows = [
        (
            split_path(_without_entities(">".join(cells.get(column, "") for column in levels))),
            key("id", cells),
            key("parent", cells),
        )
        for _, cells in table.rows
    ]
    if len(levels) == 1 and columns["parent"]:
        return list(_with_parents(rows))
    # In a table of ads, the ids are the ads'.
    own_ids = not columns["title"] and len({labels for labels, _, _ in rows}) > 0.9 * len(rows)
    return [(labels, id if own_ids else "") for labels, id, _ in rows]


def _with_parents(rows: list[tuple[CategoryPath, str, str]]) -> Iterator[Listed]:
    """A parent is named by its id or its name."""
    parents = {key: (labels, parent) for labels, id, parent in rows for key in (*labels[-1:], id) if key}
    for labels, id, parent in rows:
        seen = {id, *labels}
        path = labels
        while len(labels) == 1 and parent in parents and parent not in seen and len(path) <= MAX_GIVEN_DEPTH:
            seen.add(parent)
            above, parent = parents[parent]
            path = (*above, *path)
        yield path, id


def _from_lines(lines: list[str]) -> Iterator[Listed]:
    """A line is a path, or a name that is indented under its parent. In a published list, each has an id."""
    lines = [line for line in lines if line.strip(' \t,;"\x1a') and not line.lstrip(' "').startswith("#")]
    rows = [_cells(line) for line in lines]
    rows = rows[bool(rows) and len(rows[0]) == 1 and _role(rows[0][0]) is not None :]
    numbered = [cells for cells in rows if cells[0].isdecimal() and cells[1:]]
    published = [found for cells in rows if (found := _WITH_ID.fullmatch(", ".join(cells)))]
    if len(numbered) > len(rows) / 2:  # any other line is a title
        yield from ((split_path(">".join(cells[1:])), cells[0]) for cells in numbered)
    elif len(published) > len(rows) / 2:
        yield from ((split_path(found[2] or found[4]), found[1] or found[3]) for found in published)
    else:
        above: list[tuple[int, CategoryPath]] = []
        for line, cells in zip(lines[len(lines) - len(rows) :], rows, strict=True):
            indent, labels = len(line) - len(line.lstrip(" \t\u3000,;")), split_path(">".join(cells))
            above = [(depth, parent) for depth, parent in above if depth < indent]
            if above and len(labels) == 1:
                labels = (*above[-1][1], *labels)
            above.append((indent, labels))
            yield labels, ""


def _cells(line: str) -> list[str]:
    """A comma is part of a name, unless the line shows that a spreadsheet wrote it."""
    line = _BULLET.sub("", line.strip().strip(",;"))
    numbered = _ID_CELL.match(line)
    separator = (
        "\t" if "\t" in line else numbered[1] if numbered else ";" if ";" in line.split('"')[0] else "\t"
    )
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator)) if cell.strip()] or [""]
