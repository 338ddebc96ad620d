"""The demo as the files that a site's owner would have."""

import csv
import io
from collections.abc import Iterable, Iterator
from html import escape
from pathlib import Path

from bayleaf.datasets.demo.ads import demo_categories, demo_examples, labelled_demo_ads
from bayleaf.datasets.demo.log import demo_log
from bayleaf.datasets.demo.site import HOST, Page, demo_site
from bayleaf.engine.errors import BayleafError
from bayleaf.engine.files import StrPath, file_errors, replacing

_NEW_PAGE = (  # published after the log ends, so that only its words can give it a box
    "/teas/green/shincha",
    "Shincha, new this spring",
    "The first green tea of the spring harvest: loose leaf sencha, steamed the day it is picked.",
    "2025-03-31",
)


def write_demo(folder: StrPath) -> list[Path]:
    """Write the demo's files. Nothing is written if one of them would replace other content."""
    files = {Path(folder, name): text.encode() for name, text in _files()}
    for path, content in files.items():
        with file_errors(path):
            ours = path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content
            if not ours and (path.exists() or path.is_symlink()):
                raise BayleafError(f"{path} already exists, so nothing was written. Choose another folder.")
    for path, content in files.items():
        with file_errors(path.parent, "make"):
            path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            file.write(content)
    return list(files)


def _files() -> Iterator[tuple[str, str]]:
    site = demo_site()
    yield "access.log", demo_log()
    yield "content.csv", demo_content()
    yield "titles.csv", _csv("page,title", ((page.path, page.title) for page in site.pages.values()))
    ads = (
        (ad.id, ad.title, ad.text, ad.url, "; ".join(ad.keywords), ad.status, " > ".join(category))
        for ad, category in labelled_demo_ads()
    )
    yield "ads.csv", _csv("id,title,text,url,keywords,status,category", ads)
    yield "categories.txt", "".join(f"{path}\n" for path in demo_categories())
    filed = demo_examples()
    examples = ((ad.id, ad.title, " > ".join(path)) for ad, path in labelled_demo_ads() if ad.id in filed)
    yield "examples.csv", _csv("id,title,category", examples)
    for shelf in site.shelves.values():
        yield f"pages{shelf.page.path}.html", _html(shelf.page)


def demo_content() -> str:
    pages = [(page.path, page.title, page.text, "") for page in demo_site().pages.values()]
    return _csv("page,title,text,date", [*pages, _NEW_PAGE])


def _csv(header: str, rows: Iterable[Iterable[str]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header.split(","), *rows])
    return text.getvalue()


def _html(page: Page) -> str:
    pages = demo_site().pages
    menu = " ".join(f'<a href="{path}">{escape(pages[path].title)}</a>' for path in pages["/"].links)
    return f"""<!doctype html>
<meta charset="utf-8">
<title>{escape(page.title)}</title>
<link rel="canonical" href="https://{HOST}{page.path}">
<nav>{menu}</nav>
<main>
<h1>{escape(page.title)}</h1>
<p>{escape(page.text)}</p>
</main>
<footer>A synthetic page from the bayleaf demo.</footer>
"""
