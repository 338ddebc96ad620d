"""bayleaf ads match"""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bayleaf.engine.errors import BayleafError, UsageError
from bayleaf.engine.text import printable
from bayleaf.tui.cli.ads.options import AllowPrivate, TaxonomyFile, open_taxonomy
from bayleaf.tui.cli.console import JsonOption, batch_lines, show_json, show_table
from bayleaf.tui.cli.options import SettingsFile, open_model

if TYPE_CHECKING:
    from bayleaf.engine import Model, Taxonomy
    from bayleaf.engine.pages.content import PageContent
    from bayleaf.engine.taxonomy.match.matcher import Match

_URL = re.compile(r"https?://\S+", re.IGNORECASE)
_FILE_NAME = re.compile(r"-|/dev/\S+|\S+/|[^<>]*\.(x?html?|txt|md)", re.IGNORECASE)


def match(
    file: TaxonomyFile,
    pages: Annotated[
        list[str] | None,
        typer.Argument(metavar="PAGE", help="An HTML or text file, text in quotes, a URL, or -."),
    ] = None,
    n: Annotated[int, typer.Option("-n", min=1, metavar="N", help="The most ads for a page.")] = 5,
    batch: Annotated[
        Path | None,
        typer.Option(metavar="FILE", readable=False, help="One page's text per line; - for standard input."),
    ] = None,
    model: Annotated[
        Path | None,
        typer.Option(
            "--model", metavar="MODEL", readable=False, help="Take the pages as one visit to this site."
        ),
    ] = None,
    saved: Annotated[
        Path | None,
        typer.Option("--pages", metavar="FOLDER", readable=False, help="That site's saved pages."),
    ] = None,
    settings: SettingsFile = None,
    fetch: Annotated[bool, typer.Option("--fetch", help="Download a PAGE that is a URL.")] = False,
    allow_private: AllowPrivate = False,
    as_json: JsonOption = False,
) -> None:
    """Find a page's categories and the ads that suit it.

    \b
    Example:
      bayleaf ads match ads.xml pages/teas/green.html
      bayleaf ads match ads.xml "How to sharpen a kitchen knife" -n 3
      bayleaf ads match ads.xml --model site.bayleaf /teas/green /shipping
    """
    if bool(batch) == bool(pages):
        raise UsageError("Give either pages or --batch.")
    if saved and not model:
        raise UsageError("--pages is for a visit, so it needs --model.")
    lines = batch_lines(batch) if batch else ()
    if model:
        visits = [pages] if pages else (line.split() for line in lines)
        matches = _for_visits(open_taxonomy(file), open_model(model, settings), visits, n, saved)
    else:
        queries = _pages(pages, fetch, allow_private) if pages else ((line, line) for line in lines)
        taxonomy = open_taxonomy(file)
        matches = ((name, taxonomy.match(page, n)) for name, page in queries)
    for name, found in matches:
        if as_json:
            show_json(found.to_json())
        elif pages and (model or len(pages) == 1):
            _show_match(found)
        else:
            print(printable(f"Page: {name[:100]}"))
            _show_match(found)
            print()


def _for_visits(
    taxonomy: "Taxonomy", model: "Model", visits: Iterable[list[str]], n: int, folder: Path | None
) -> Iterator[tuple[str, "Match"]]:
    from bayleaf.datasets.content.saved_pages import read_saved_pages

    saved = read_saved_pages(folder) if folder else None
    return ((" ".join(visit), taxonomy.match_visit(model, visit, n, saved)) for visit in visits)


def _pages(pages: list[str], fetch: bool, allow_private: bool) -> Iterable[tuple[str, "PageContent | str"]]:
    urls = [page for page in pages if _URL.fullmatch(page)]
    if urls and not fetch:
        raise UsageError(f"Nothing is downloaded without --fetch. Add it to match {urls[0]}.")
    fetched = _fetched(urls, allow_private) if urls else {}
    return [(page, fetched.get(page) or _read(page)) for page in pages]


def _fetched(urls: list[str], allow_private: bool) -> dict[str, "PageContent"]:
    from bayleaf.datasets.io.web.fetching import fetch_pages

    pages, failures = fetch_pages(urls, allow_private=allow_private)
    if failures:
        raise BayleafError("\n".join(f"Could not fetch {url}: {cause}." for url, cause in failures.items()))
    return pages


def _read(page: str) -> "PageContent | str":
    from bayleaf.datasets.io.html import read_page, summarise_html

    # Unlike Path, os.path takes a text that is too long for a name as no file.
    if os.path.isfile(page) or _FILE_NAME.fullmatch(page):  # noqa: PTH113
        return read_page(page)
    return summarise_html(page) if page.lstrip().startswith("<") else page


def _show_match(found: "Match") -> None:
    from bayleaf.engine.taxonomy.tree import PATH_SEPARATOR

    if not found.ads:
        print("No ad suits this page.")
    for category in found.categories:
        print(
            printable(
                f"Category: {PATH_SEPARATOR.join(category.path)}  [{category.id}]  {category.score:.2f}"
            )
        )
    rows = [
        (
            each.ad.id,
            each.ad.title[:50],
            f"{each.score:.2f}",
            PATH_SEPARATOR.join(each.path),
            ", ".join(each.words),
        )
        for each in found.ads
    ]
    show_table(("Ad", "Title", ">Score", "Category", "Words"), rows)
