"""Gives pages the titles in a table or in a folder of saved pages."""

from dataclasses import replace
from pathlib import Path

from bayleaf.datasets.io.column_names import PAGE_COLUMNS, TITLE_COLUMNS
from bayleaf.datasets.io.tables import fold, read_table
from bayleaf.engine.errors import BayleafError
from bayleaf.engine.files import StrPath
from bayleaf.engine.pages.addresses import spellings
from bayleaf.engine.progress import Progress
from bayleaf.engine.visits import Visits

_COLUMNS = dict.fromkeys(["address", *PAGE_COLUMNS.split()], "target") | dict.fromkeys(
    TITLE_COLUMNS.split(), "title"
)


def with_titles(visits: Visits, path: StrPath, progress: Progress | None = None) -> Visits:
    found = _in_folder(visits, path, progress) if Path(path).is_dir() else _in_table(visits, path)
    if not found:
        raise BayleafError(f"{path} has no title for any page that was viewed.")
    return replace(visits, titles={**visits.titles, **found})


def _in_folder(visits: Visits, folder: StrPath, progress: Progress | None) -> dict[str, str]:
    from bayleaf.datasets.content.saved_pages import read_saved_pages

    saved = read_saved_pages(folder, progress)
    titles = {}
    for page in visits.pages:
        summary = saved.get(page)
        # /?p=123 is not the home page.
        borrowed = "?" in page and summary is saved.get(page.partition("?")[0])
        if summary and summary.title and not borrowed:
            titles[page] = summary.title
    return titles


def _in_table(visits: Visits, path: StrPath) -> dict[str, str]:
    table = read_table(path, lambda name: not name.startswith("/") and _role(name))
    first = {name: name for name in table.columns}  # there may be no header
    by_role = {_role(name): name for name in reversed(table.columns)}
    others = [name for name in table.columns if name not in (by_role.get("target"), by_role.get("title"))]
    if len(table.columns) < 2:
        raise BayleafError(f"{path} needs two columns: the page and its title.")
    address_column = by_role.get("target") or others.pop(0)
    title_column = by_role.get("title") or others.pop(0)
    pages = set(visits.pages)
    titles: dict[str, str] = {}
    for cells in (first, *(row.cells for row in table.rows)):
        address, title = cells.get(address_column, ""), cells.get(title_column)
        name = visits.rule.normalise(address) or ""
        page = next((page for page in (address, name, *spellings(name)) if page in pages), None)
        if page and title:
            titles.setdefault(page, " ".join(title.split()))
    return titles


def _role(name: str) -> str | None:
    """Site crawlers export "Address" and "Title 1"."""
    return _COLUMNS.get(fold(name.removesuffix(" 1")))
