"""A folder of saved pages, looked up by address."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit

from bayleaf.datasets.io.html import canonical_url, parse_file, summarise
from bayleaf.engine.errors import BayleafError
from bayleaf.engine.files import StrPath, file_errors
from bayleaf.engine.pages.addresses import TRACKING_PARAMETER
from bayleaf.engine.pages.content import PageContent
from bayleaf.engine.progress import Progress

_PAGE_FILE = re.compile(r"(\.(x?html?|php|aspx?|jsp)|(^|/)[^./]*)(\?.*)?$", re.IGNORECASE)
_PATH_ENDING = re.compile(r"(/index)?(\.(x?html?|php|aspx?|jsp))*/?$", re.IGNORECASE)


class SavedPages(Mapping[str, PageContent]):
    """Summaries by address. A URL or a path finds its page with or without `.html`, `/index` or a query."""

    def __init__(self) -> None:
        self._pages: dict[str, dict[str, PageContent]] = {}  # by path, then by host if that is known

    def add(self, address: str, summary: PageContent) -> None:
        host, path = _place(address)
        self._pages.setdefault(path, {}).setdefault(host, summary)

    def __getitem__(self, address: str) -> PageContent:
        host, path = _place(address)
        bare = path.partition("?")[0].rstrip("/")  # but /?p=123 is not the home page
        hosts = self._pages.get(path) or self._pages.get(bare, {})
        if hosts and not host:
            return next(iter(hosts.values()))
        return hosts[host if host in hosts else ""]

    def __iter__(self) -> Iterator[str]:
        return iter(self._pages)

    def __len__(self) -> int:
        return len(self._pages)


def read_saved_pages(folder: StrPath, progress: Progress | None = None) -> SavedPages:
    """The pages in a site's folder or a mirror of it, each under its place there and its canonical URL."""
    root, pages = Path(folder), SavedPages()
    if not root.is_dir():
        raise BayleafError(f"Cannot read saved pages from {folder}: it is not a folder.")
    with file_errors(folder):
        names = sorted(file.relative_to(root).as_posix() for file in root.rglob("*") if file.is_file())
    names = [name for name in names if _PAGE_FILE.search(name) and "/." not in f"/{name}"]
    if not names:
        raise BayleafError(f"{folder} holds no HTML pages.")
    canonicals = []
    for done, name in enumerate(names):
        (progress or Progress()).step("Reading saved pages", done, len(names))
        document = parse_file(root / name)
        canonical, summary = canonical_url(document), summarise(document)
        mirrored = "/" in name and "." in name.partition("/")[0]  # wget names the top folder after the host
        pages.add(f"//{name}" if mirrored else f"//{_place(canonical)[0]}/{name}", summary)
        canonicals.append((canonical, summary))
    for canonical, summary in canonicals:  # a page's own file comes before another that points to it
        if canonical and canonical not in pages:
            pages.add(canonical, summary)
    return pages


def _place(address: str) -> tuple[str, str]:
    """An address's host, and its path and query in one spelling."""
    try:
        parts = urlsplit(address)
    except ValueError:
        return "", address
    path = _PATH_ENDING.sub("", "/" + unquote(parts.path[:2_000]).lstrip("/"), count=1) or "/"
    fields = sorted(parse_qsl(parts.query.removesuffix(".html")))
    query = "&".join(f"{key}={value}" for key, value in fields if not TRACKING_PARAMETER.match(key))
    return (parts.hostname or "").removeprefix("www."), f"{path}?{query}" if query else path
