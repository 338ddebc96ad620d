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
    from bayleaf.engine.taxonomy.match.rules import AdRules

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
    address: Annotated[
        str, typer.Option(metavar="PATH", help="Where the page stands on the site, for the settings' rules.")
    ] = "",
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
    if address and (model or len(pages or ()) != 1):
        raise UsageError("--address is for one page, without --model.")
    from bayleaf.datasets.settings import read_settings

    rules, lines = read_settings(settings).ads, batch_lines(batch) if batch else ()
    if model:
        visits = [pages] if pages else (line.split() for line in lines)
        matches = _for_visits(open_taxonomy(file), open_model(model, settings), visits, n, saved, rules)
    else:
        queries = _pages(pages, fetch, allow_private) if pages else ((line, line, "") for line in lines)
        taxonomy = open_taxonomy(file)
        matches = (
            (name, taxonomy.match(page, n, rules=rules, address=address or own))
            for name, page, own in queries
        )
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
    taxonomy: "Taxonomy",
    model: "Model",
    visits: Iterable[list[str]],
    n: int,
    folder: Path | None,
    rules: "AdRules",
) -> Iterator[tuple[str, "Match"]]:
    from bayleaf.datasets.content.saved_pages import read_saved_pages

    saved = read_saved_pages(folder) if folder else None
    return ((" ".join(visit), taxonomy.match_visit(model, visit, n, saved, rules=rules)) for visit in visits)


def _pages(
    pages: list[str], fetch: bool, allow_private: bool
) -> Iterable[tuple[str, "PageContent | str", str]]:
    """Each page as it was given, its content, and its address as far as that is known."""
    urls = [page for page in pages if _URL.fullmatch(page)]
    if urls and not fetch:
        raise UsageError(f"Nothing is downloaded without --fetch. Add it to match {urls[0]}.")
    fetched = _fetched(urls, allow_private) if urls else {}
    return [(page, fetched[page], page) if page in fetched else (page, *_read(page)) for page in pages]


def _fetched(urls: list[str], allow_private: bool) -> dict[str, "PageContent"]:
    from bayleaf.datasets.io.web.fetching import fetch_pages

    pages, failures = fetch_pages(urls, allow_private=allow_private)
    if failures:
        raise BayleafError("\n".join(f"Could not fetch {url}: {cause}." for url, cause in failures.items()))
    return pages


def _read(page: str) -> tuple["PageContent | str", str]:
    from bayleaf.datasets.io.html import MAX_PAGE_BYTES, page_record, parse_html
    from bayleaf.datasets.io.packing import read_bytes

    # Unlike Path, os.path takes a text that is too long for a name as no file.
    if os.path.isfile(page) or _FILE_NAME.fullmatch(page):  # noqa: PTH113
        document, path = parse_html(read_bytes(page, MAX_PAGE_BYTES, start_only=True)), Path(page).as_posix()
    elif page.lstrip().startswith("<"):
        document, path = parse_html(page), ""
    else:
        return page, ""
    record = page_record(document, "")
    return record.content, record.canonical or (path and f"./{path.lstrip('/')}")


def _show_match(found: "Match") -> None:
    from bayleaf.engine.taxonomy.category import PATH_SEPARATOR

    if not found.ads:
        print(printable(found.reason))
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
            ", ".join(f"~{word}" if word in each.meaning else word for word in each.words),
        )
        for each in found.ads
    ]
    show_table(("Ad", "Title", ">Score", "Category", "Words (~ by meaning)"), rows)
