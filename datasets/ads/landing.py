"""Gives ads the text of their landing pages, from saved pages or from the web."""

from collections.abc import Mapping
from dataclasses import replace

from bayleaf.engine.files import StrPath
from bayleaf.engine.pages.content import PageContent
from bayleaf.engine.progress import Progress
from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.text import counted


def add_landing_text(
    ads: list[Ad], folder: StrPath | None, fetch: bool, allow_private: bool, progress: Progress
) -> tuple[list[Ad], list[str]]:
    """All the ads, and a note for each page that could not be had. The export's own text comes first."""
    notes = []
    if folder is not None:
        from bayleaf.datasets.content.saved_pages import read_saved_pages

        saved = read_saved_pages(folder, progress)
        ads = [_with_page(ad, saved, ad.url, f"/{ad.id}") for ad in ads]
        if not fetch and (without := [ad for ad in ads if not ad.landing_text]):
            first = without[0].url or without[0].id
            notes.append(f"{folder} has no page for {counted(len(without), 'ad')}, such as {first}.")
    if fetch:
        from bayleaf.datasets.io.web.fetching import fetch_pages

        urls = [ad.url for ad in ads if ad.url and not ad.landing_text]
        pages, failures = fetch_pages(urls, allow_private=allow_private, progress=progress)
        ads = [_with_page(ad, pages, ad.url) for ad in ads]
        notes += [f"Could not fetch {url}: {cause}." for url, cause in failures.items()]
    return ads, notes


def _with_page(ad: Ad, pages: Mapping[str, PageContent], *addresses: str) -> Ad:
    page = next((pages[address] for address in addresses if address and address in pages), None)
    return (
        ad if ad.landing_text or not page else replace(ad, landing_text=f"{page.title} {page.text}".strip())
    )
