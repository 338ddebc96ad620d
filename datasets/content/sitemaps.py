"""The pages that a sitemap lists, and the sitemaps that an index lists."""

import os
from pathlib import Path
from urllib.parse import unquote

from bayleaf.datasets.io import cells
from bayleaf.datasets.io.dates import iso_dates
from bayleaf.datasets.io.xml import elements, text_of
from bayleaf.engine.pages.addresses import split_host
from bayleaf.engine.pages.content import PageContent, PageRecord


def sitemap_records(data: bytes, name: object) -> list[PageRecord]:
    """With the title, image and date that the extensions for news and images give, or else `lastmod`."""
    paths = ("{*}loc", "{*}news/{*}title", "{*}image/{*}loc", "{*}news/{*}publication_date", "{*}lastmod")
    rows = [[text_of(url.find(path)) for path in paths] for url in elements(data, name, ["url"])]
    dates = iso_dates([published or changed for *_, published, changed in rows])
    return [
        PageRecord(address, PageContent(cells.plain_text(title), image=cells.image_url(image), date=date))
        for (address, title, image, *_), date in zip(rows, dates, strict=True)
        if address
    ]


def listed_sitemaps(data: bytes, name: object, index: Path | None) -> list[str | Path]:
    """Each one's file, if it lies in or below the folder of the `index`, and else its address."""
    addresses = [text_of(each.find("{*}loc")) for each in elements(data, name, ["sitemap"])]
    return [(index and _saved(address, index)) or address for address in addresses if address]


def _saved(address: str, index: Path) -> Path | None:
    parts = [part for part in unquote(split_host(address)[1]).split("/") if part.strip(".")]
    files = [index.parent.joinpath(*parts[start:]) for start in range(len(parts))]
    files[1:] = [file for file in files[1:] if file != index]  # /blog/sitemap.xml is not the index itself
    return next(filter(os.path.isfile, files), None)
