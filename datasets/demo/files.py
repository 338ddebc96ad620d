"""The demo as the files that a site's owner would have."""

import csv
import io
import time
from collections.abc import Iterable, Iterator
from html import escape
from pathlib import Path
from random import Random

from bayleaf.datasets.demo.ads import labelled_demo_ads
from bayleaf.datasets.demo.site import HOST, Page, demo_site
from bayleaf.datasets.demo.visits import demo_visits
from bayleaf.engine.errors import BayleafError
from bayleaf.engine.files import StrPath, file_errors, replacing

_BROWSERS = [
    "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) "
    "Chrome/133.0.0.0 Safari/537.36",
    "Mozilla/5.0 (iPhone; CPU iPhone OS 18_3 like Mac OS X) AppleWebKit/605.1.15 "
    "Version/18.3 Mobile/15E148 Safari/604.1",
    "Mozilla/5.0 (X11; Linux x86_64; rv:135.0) Gecko/20100101 Firefox/135.0",
]
_CRAWLER = "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)"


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
    yield "access.log", "".join(line for _, line in sorted(_requests(), key=lambda request: request[0]))
    yield "titles.csv", _csv("page,title", ((page.path, page.title) for page in site.pages.values()))
    ads = (
        (ad.id, ad.title, ad.text, ad.url, "; ".join(ad.keywords), ad.status, " > ".join(category))
        for ad, category in labelled_demo_ads()
    )
    yield "ads.csv", _csv("id,title,text,url,keywords,status,category", ads)
    for shelf in site.shelves.values():
        yield f"pages{shelf.page.path}.html", _html(shelf.page)


def _requests() -> Iterator[tuple[float, str]]:
    """The demo's visits as timed log lines, among the assets, crawlers and errors of any log."""
    visits, random = demo_visits(), Random(0)
    assert visits.starts is not None and visits.visitors is not None
    for number, (now, visitor) in enumerate(
        zip(visits.starts.tolist(), visits.visitors.tolist(), strict=True)
    ):
        address = f"203.0.113.{visitor + 1}" if visitor < 250 else f"2001:db8:{visitor:x}::1"
        browser, referrer = _BROWSERS[visitor % len(_BROWSERS)], "-"
        for page in visits[number]:
            yield _line(address, now, page, 200, referrer, browser)
            if referrer == "-" and number % 2:
                yield _line(address, now, "/static/site.css", 200, f"https://{HOST}{page}", browser)
            referrer = f"https://{HOST}{page}"
            now += 5 + int(150 * random.random() ** 2)
        if number % 50 == 0:
            yield _line(address, now, "/old-shop", 404, referrer, browser)
        if number % 8 == 0:
            yield _line(
                "198.51.100.7", now, visits.pages[number // 8 % len(visits.pages)], 200, "-", _CRAWLER
            )


def _line(address: str, now: float, path: str, status: int, referrer: str, agent: str) -> tuple[float, str]:
    stamp = time.strftime("%d/Mar/%Y:%H:%M:%S +0000", time.gmtime(now))  # %b would follow the locale
    size = 4_000 + 97 * len(path)
    return now, f'{address} - - [{stamp}] "GET {path} HTTP/1.1" {status} {size} "{referrer}" "{agent}"\n'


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
