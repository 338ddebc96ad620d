"""Fetches many pages at once, through a cache on disk."""

import json
import time
from collections.abc import Iterable
from concurrent.futures import wait
from contextlib import suppress
from dataclasses import astuple
from hashlib import sha256
from pathlib import Path

from anyio.from_thread import start_blocking_portal
from httpx import URL
from platformdirs import user_cache_path

from bayleaf.datasets.io.web.addresses import NotFetched, landing_url
from bayleaf.datasets.io.web.client import Web
from bayleaf.engine.errors import BayleafError
from bayleaf.engine.files import replacing
from bayleaf.engine.pages.content import PageContent
from bayleaf.engine.progress import Progress

CACHE_SECONDS = 7 * 86_400


def fetch_pages(
    addresses: Iterable[str], *, allow_private: bool = False, progress: Progress | None = None
) -> tuple[dict[str, PageContent], dict[str, str]]:
    """The pages that could be had and, for each other address, the cause."""
    progress = progress or Progress()
    pages: dict[str, PageContent] = {}
    failures: dict[str, str] = {}
    urls: dict[URL, list[str]] = {}
    for address in dict.fromkeys(addresses):
        try:
            urls.setdefault(landing_url(address), []).append(address)
        except NotFetched as cause:
            failures[address] = str(cause)
    # Apart, so that a page from a private address never comes back in a run that forbids those.
    cache, web = _Cache("private-pages" if allow_private else "pages"), Web(allow_private)

    async def fetch(url: URL) -> PageContent | str:
        try:
            return cache.get(url) or cache.put(url, await web.page(url))
        except NotFetched as cause:
            return str(cause)

    with start_blocking_portal() as portal:  # an event loop of its own, as the caller may be in one
        tasks = [portal.start_task_soon(fetch, url) for url in urls]
        for done, (task, sharing) in enumerate(zip(tasks, urls.values(), strict=True)):
            progress.step("Fetching pages", done, len(urls))
            while not wait([task], timeout=0.2).done:
                progress.step("Fetching pages", done, len(urls))
            if isinstance(outcome := task.result(), str):
                failures |= dict.fromkeys(sharing, outcome)
            else:
                pages |= dict.fromkeys(sharing, outcome)
    return pages, failures


class _Cache:
    """A page's summary per file. It only saves time, so its own failures are passed over."""

    def __init__(self, name: str) -> None:
        self._folder = user_cache_path("bayleaf") / name
        with suppress(OSError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            for file in self._folder.iterdir():
                if _expired(file):
                    file.unlink(missing_ok=True)

    def get(self, url: URL) -> PageContent | None:
        with suppress(OSError, ValueError, TypeError):
            if not _expired(self._file(url)):
                title, headings, text, *_ = json.loads(self._file(url).read_bytes())
                return PageContent(str(title), tuple(map(str, headings)), str(text))
        return None

    def put(self, url: URL, page: PageContent) -> PageContent:
        with suppress(BayleafError), replacing(self._file(url)) as file:
            file.write(json.dumps(astuple(page)).encode())
        return page

    def _file(self, url: URL) -> Path:
        return self._folder / f"{sha256(str(url).encode()).hexdigest()}.json"


def _expired(file: Path) -> bool:
    return time.time() - file.stat().st_mtime > CACHE_SECONDS
