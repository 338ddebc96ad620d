"""The taxonomy as a table."""

import csv
import io
from collections.abc import Iterator

from bayleaf.engine.files import StrPath, replacing
from bayleaf.engine.taxonomy.category import PATH_SEPARATOR
from bayleaf.engine.taxonomy.tree import Tree
from bayleaf.engine.text import printable, spreadsheet_safe

_COLUMNS = ("id", "title", "url", "status", "category_id", "category")
_FILING_COLUMNS = ("confidence", "proposed", "standard_id", "standard_path")


def columns_of(tree: Tree) -> tuple[str, ...]:
    return _COLUMNS + _FILING_COLUMNS if tree.given else _COLUMNS


def rows_of(tree: Tree, doubtful: bool = False) -> Iterator[tuple[str | float | None, ...]]:
    """One for each ad, or for each doubtful one."""
    places = {}
    for category in tree.root.walk():
        id, path = tree.standard(category)
        marks = ("yes" if tree.is_proposal(category) else "", id, PATH_SEPARATOR.join(path))
        places[category] = (category.id, tree.path_text(category)), marks
    for ad in tree.doubtful() if doubtful else tree.ads.values():
        place, marks = places[tree.category_of(ad.id)]
        filing = (tree.confidence(ad.id), *marks) if tree.given else ()
        yield ad.id, ad.title, ad.url, ad.status, *place, *filing


def to_csv(tree: Tree, doubtful: bool = False) -> str:
    """No cell runs as a formula."""
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(columns_of(tree))
    for row in rows_of(tree, doubtful):
        writer.writerow(
            spreadsheet_safe(printable(cell)) if isinstance(cell, str) else f"{cell:.2f}" for cell in row
        )
    return table.getvalue()


def save_csv(tree: Tree, path: StrPath, doubtful: bool = False) -> None:
    table = to_csv(tree, doubtful)
    with replacing(path) as file:  # without the mark, Excel misreads all but ASCII
        file.write(table.encode("utf-8" if table.isascii() else "utf-8-sig"))
