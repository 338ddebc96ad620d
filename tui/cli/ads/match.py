"""bayleaf ads match"""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bayleaf.engine.errors import BayleafError, UsageError
from bayleaf.engine.text import printable
from bayleaf.tui.cli.ads.options import AllowPrivate, TaxonomyFile, open_taxonomy
from bayleaf.tui.cli.console import JsonOption, batch_lines, show_json, show_table

if TYPE_CHECKING:
    from bayleaf.engine.taxonomy.matching import Match
    from bayleaf.engine.taxonomy.summary import PageSummary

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
    fetch: Annotated[bool, typer.Option("--fetch", help="Download a PAGE that is a URL.")] = False,
    allow_private: AllowPrivate = False,
    as_json: JsonOption = False,
) -> None:
    """Find a page's categories and the ads that suit it.

    \b
    Example:
      bayleaf ads match ads.xml pages/teas/green.html
      bayleaf ads match ads.xml "How to sharpen a kitchen knife" -n 3
    """
    if bool(batch) == bool(pages):
        raise UsageError("Give either pages or --batch.")
    urls = [page for page in pages or () if _URL.fullmatch(page)]
    if urls and not fetch:
        raise UsageError(f"Nothing is downloaded without --fetch. Add it to match {urls[0]}.")
    taxonomy = open_taxonomy(file)
    queries: Iterable[tuple[str, PageSummary | str]]
    if batch:
        queries = ((line, line) for line in batch_lines(batch))
    else:
        fetched = _fetched(urls, allow_private) if urls else {}
        queries = [(page, fetched.get(page) or _read(page)) for page in pages or ()]
    for name, page in queries:
        found = taxonomy.match(page, n)
        if as_json:
            show_json(found.to_json())
        elif pages and len(pages) == 1:
            _show_match(found)
        else:
            print(printable(f"Page: {name[:100]}"))
            _show_match(found)
            print()


def _fetched(urls: list[str], allow_private: bool) -> dict[str, "PageSummary"]:
    from bayleaf.datasets.ads.fetching import fetch_pages

    pages, failures = fetch_pages(urls, allow_private=allow_private)
    if failures:
        raise BayleafError("\n".join(f"Could not fetch {url}: {cause}." for url, cause in failures.items()))
    return pages


def _read(page: str) -> "PageSummary | str":
    from bayleaf.datasets.html import read_page, summarise_html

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
