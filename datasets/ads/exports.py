"""Opens one export, and says what is amiss with its columns."""

import re
from collections import Counter
from collections.abc import Iterable

from bayleaf.datasets.ads.columns import Columns
from bayleaf.datasets.io.packing import read_bytes
from bayleaf.datasets.io.tables import Table, parse_table
from bayleaf.datasets.io.xml import parse_feed, root_name
from bayleaf.engine.errors import BayleafError
from bayleaf.engine.files import StrPath

_DATA = re.compile(r".{100}|\d[.:]\d+[.:]\d")  # no column is named so
_PROSE_BYTES = {"title": 12, "text": 40}


def read_export(path: StrPath, columns: Columns, encoding: str | None) -> Table:
    data = read_bytes(path)
    if root := root_name(data):
        if root == "taxonomy":
            raise BayleafError(f"{path} is a taxonomy, not an export of ads.")
        return parse_feed(data, path, encoding)
    try:
        return parse_table(data, path, columns.known, encoding)
    except BayleafError:
        header = parse_table(data, path, columns.known, encoding, most=1).columns
        if any(map(columns.known, header)):
            raise
        return Table(header, [])  # in a file that is no export at all, the line at fault is no help


def check_columns(path: StrPath, header: list[str], fields: dict[str, list[str]], needs: str) -> None:
    keyword_report = {"group", "keywords"} <= fields.keys()
    status_report = "campaign" in fields and fields.keys() & {"campaign_status", "group_status"}
    if needs in fields or (needs == "title" and ("text" in fields or keyword_report or status_report)):
        return
    if any(map(_DATA.search, header)):
        raise BayleafError(f"{path} is not a table of ads: it has no row of column names, such as title.")
    raise BayleafError(
        f"{path} has no column that is known to hold an ad's {needs}. Its columns are {listed(header, 12)}. "
        f"Name the right one with `columns={{'{needs}': NAME}}`."
    )


def unread_prose(path: StrPath, table: Table, fields: dict[str, list[str]]) -> list[str]:
    """A warning where the ads seem to have a title or a text under a name that is not known."""
    sample, read = table.rows[:100], {column for group in fields.values() for column in group}
    for field in _PROSE_BYTES.keys() - fields.keys():
        wordy = Counter(
            name
            for row in sample
            for name, cell in row.cells.items()
            if name not in read and len(cell.encode()) > _PROSE_BYTES[field] and _has_words(cell)
        )
        for name, count in wordy.items():
            if count > len(sample) / 2:
                return [f"{path}: the column {name!r} was not read. Add `columns={{{field!r}: {name!r}}}`."]
    return []


def _has_words(cell: str) -> bool:
    return (" " in cell or not cell.isascii()) and sum(map(str.isalpha, cell)) > len(cell) / 2


def listed(names: Iterable[str], most: int = 3) -> str:
    shown = [repr(name[:40]) for name in names]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most:,} more" if len(shown) > most else "")
