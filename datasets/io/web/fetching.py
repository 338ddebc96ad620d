"""Fetches many pages at once, through a cache on disk."""

import os
from collections.abc import Awaitable, Callable, Iterable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from typing import TypeVar

from anyio.from_thread import BlockingPortal, start_blocking_portal
from httpx import URL
from joblib import Memory, expires_after
from platformdirs import user_cache_path

from bayleaf.datasets.io.web.addresses import NotFetched, landing_url
from bayleaf.datasets.io.web.client import Web
from bayleaf.engine.errors import BayleafError
from bayleaf.engine.pages.content import PageContent, PageRecord
from bayleaf.engine.progress import Progress

CACHE_DAYS = 7
_Result = TypeVar("_Result")


def fetch_pages(
    addresses: Iterable[str], *, allow_private: bool = False, progress: Progress | None = None
) -> tuple[dict[str, PageContent], dict[str, str]]:
    """The pages that could be had and, for each other address, the cause."""
    with start_fetcher(allow_private, progress or Progress()) as fetcher:
        records, failures = fetcher.pages(addresses)
    return {url: each.content for url, each in records.items()}, {
        url: str(why) for url, why in failures.items()
    }


@contextmanager
def start_fetcher(allow_private: bool, progress: Progress) -> Iterator["Fetcher"]:
    with start_blocking_portal() as portal:  # an event loop of its own, as the caller may be in one
        yield Fetcher(Web(allow_private), portal, progress)


@dataclass(frozen=True)
class Fetcher:
    """Only pages are cached. Sitemaps and feeds tell what is new."""

    web: Web
    portal: BlockingPortal
    progress: Progress

    def pages(self, addresses: Iterable[str]) -> tuple[dict[str, PageRecord], dict[str, NotFetched]]:
        page = _cached(self.web.allow_private)
        return self._each(lambda url: page(str(url), self.web), addresses)

    def file(self, address: str) -> bytes:
        return self._one(self.web.file, address)

    def sitemaps(self, address: str) -> list[str]:
        return self._one(self.web.sitemaps, address)

    def _one(self, get: Callable[[URL], Awaitable[_Result]], address: str) -> _Result:
        results, failures = self._each(get, [address])
        if failures:
            raise BayleafError(f"Could not fetch {address}: {failures[address]}.")
        return results[address]

    def _each(
        self, get: Callable[[URL], Awaitable[_Result]], addresses: Iterable[str]
    ) -> tuple[dict[str, _Result], dict[str, NotFetched]]:
        results, failures = {}, {}
        start = cache(lambda url: self.portal.start_task_soon(get, url))  # many ads share a page
        tasks: dict[str, Future[_Result]] = {}
        for address in addresses:
            try:
                tasks[address] = start(landing_url(address))
            except NotFetched as cause:
                failures[address] = cause
        for done, (address, task) in enumerate(tasks.items()):
            self.progress.step("Fetching pages", done, len(tasks))
            while not wait([task], timeout=0.2).done:
                self.progress.step("Fetching pages", done, len(tasks))
            try:
                results[address] = task.result()
            except NotFetched as cause:
                failures[address] = cause
        return results, failures


async def _page(url: str, web: Web) -> PageRecord:
    return await web.page(URL(url))


def _cached(private: bool) -> Callable[[str, Web], Awaitable[PageRecord]]:
    """Private pages are kept apart, so that they never come back in a run that forbids their addresses."""
    folder = user_cache_path("bayleaf") / ("private-pages" if private else "pages")
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not (folder.is_dir() and os.access(folder, os.W_OK)):  # the cache only saves time
        return _page
    memory = Memory(folder, verbose=0)
    memory.reduce_size(age_limit=timedelta(CACHE_DAYS))
    cached: Callable[[str, Web], Awaitable[PageRecord]]
    cached = memory.cache(_page, ignore=["web"], cache_validation_callback=expires_after(CACHE_DAYS))
    return cached
