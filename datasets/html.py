"""What a web page says, without its menus, and folders of saved pages."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit

from resiliparse.extract.html2text import extract_plain_text
from resiliparse.parse.encoding import bytes_to_str, detect_encoding
from resiliparse.parse.html import HTMLTree

from bayleaf.datasets.containers import read_bytes
from bayleaf.engine.errors import BayleafError
from bayleaf.engine.files import StrPath, file_errors
from bayleaf.engine.progress import Progress
from bayleaf.engine.taxonomy.summary import PageSummary

MAX_PAGE_BYTES = 2_000_000  # the rest of a longer page is ignored
MAX_TEXT_CHARACTERS = 10_000
_FURNITURE = "nav, aside, footer, body > header, [role=navigation], [role=banner], [role=contentinfo], dialog"
_PAGE_FILE = re.compile(r"(\.(x?html?|php|aspx?|jsp)|(^|/)[^./]*)(\?.*)?$", re.IGNORECASE)
_PATH_ENDING = re.compile(r"(/index)?(\.(x?html?|php|aspx?|jsp))*/*$", re.IGNORECASE)
TRACKING_PARAMETER = re.compile("utm_|gclid|gbraid|wbraid|msclkid|yclid|fbclid", re.IGNORECASE)


def summarise_html(html: str | bytes, encoding: str | None = None) -> PageSummary:
    """A page's title, headings and main text. `encoding` is the one that its server declared."""
    return _summary(_parse(html, encoding))


def all_text(html: str) -> str:
    """The text of a fragment, such as a product's description."""
    return extract_plain_text(_parse(html), list_bullets=False, alt_texts=False)


def read_page(path: StrPath) -> PageSummary:
    return _summary(_parse_file(path))


class SavedPages(Mapping[str, PageSummary]):
    """Summaries by address. A URL or a path finds its page with or without `.html`, `/index` or a query."""

    def __init__(self) -> None:
        self.files: list[Path] = []
        self._pages: dict[str, dict[str, PageSummary]] = {}  # by path, then by host if that is known

    def add(self, address: str, summary: PageSummary) -> None:
        host, path = _place(address)
        self._pages.setdefault(path, {}).setdefault(host, summary)

    def __getitem__(self, address: str) -> PageSummary:
        host, path = _place(address)
        hosts = self._pages.get(path) or self._pages.get(path.partition("?")[0], {})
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
        pages.files.append(root / name)
        tree = _parse_file(root / name)
        link = tree.document.query_selector("link[rel=canonical]")
        canonical = link.getattr("href") or "" if link else ""
        summary = _summary(tree)
        mirrored = "/" in name and "." in name.partition("/")[0]  # wget names the top folder after the host
        pages.add(f"//{name}" if mirrored else f"/{name}", summary)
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


def _parse_file(path: StrPath) -> HTMLTree:
    return _parse(read_bytes(path, MAX_PAGE_BYTES, start_only=True))


def _parse(html: str | bytes, encoding: str | None = None) -> HTMLTree:
    html = html[:MAX_PAGE_BYTES]
    if isinstance(html, bytes):
        html = bytes_to_str(html, encoding or detect_encoding(html, from_html_meta=True) or "utf-8")
    return HTMLTree.parse(html)


def _summary(tree: HTMLTree) -> PageSummary:
    def words(text: str | None, limit: int = 300) -> str:
        return " ".join((text or "").split())[:limit]

    text = extract_plain_text(
        tree,
        main_content=True,
        list_bullets=False,
        alt_texts=False,
        comments=False,
        skip_elements=[_FURNITURE],
    )
    text = words(text, MAX_TEXT_CHARACTERS)
    headings = (words(heading.text) for heading in tree.document.query_selector_all("h1, h2, h3")[:100])
    description = tree.document.query_selector("meta[name=description i], meta[property='og:description']")
    if description and not text:  # a page that scripts fill in
        text = words(description.getattr("content"), MAX_TEXT_CHARACTERS)
    return PageSummary(words(tree.title), tuple(h for h in headings if h and h in text), text)
