"""From ad exports to ads."""

import gc
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from bayleaf.datasets.ads.accounts import read_account
from bayleaf.datasets.ads.columns import Columns
from bayleaf.datasets.ads.exports import check_columns, listed, read_export, unread_prose
from bayleaf.datasets.ads.identity import AdRow, identify
from bayleaf.datasets.ads.landing import add_landing_text
from bayleaf.datasets.ads.products import filed_by_type
from bayleaf.datasets.ads.rows import ad_rows
from bayleaf.engine.errors import BayleafError, UsageError, warn
from bayleaf.engine.files import StrPath
from bayleaf.engine.progress import Progress
from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.defaults import MAX_ADS
from bayleaf.engine.taxonomy.ids import former_ids
from bayleaf.engine.text import counted


@dataclass(frozen=True)
class AdOptions:
    columns: Mapping[str, str | Sequence[str]] = field(default_factory=dict)  # a field, and its columns
    encoding: str | None = None
    pages: StrPath | None = None  # a folder of saved landing pages
    fetch: bool = False
    allow_private: bool = False  # whether `fetch` may reach private addresses


@dataclass(frozen=True)
class AdFile:
    """How one file was read."""

    path: str
    encoding: str | None
    columns: dict[str, list[str]]


@dataclass(frozen=True)
class AdReading:
    ads: list[Ad]
    categories: dict[str, tuple[str, ...]]  # the true ones, by ad id, kept apart from the ads
    sources: list[AdFile]
    notes: list[str]  # warnings for the user


def read_ads(
    paths: StrPath | Iterable[StrPath], *, progress: Progress | None = None, **options: Any
) -> list[Ad]:
    """The ads in one export or several. `options` are the fields of `AdOptions`."""
    reading = read_ad_files(paths, AdOptions(**options), progress)
    warn(reading.notes)
    return reading.ads


def read_ad_files(
    paths: StrPath | Iterable[StrPath], options: AdOptions | None = None, progress: Progress | None = None
) -> AdReading:
    options, progress = options or AdOptions(), progress or Progress()
    reading = _read([paths] if isinstance(paths, str | os.PathLike) else list(paths), options, progress)
    ads, notes = add_landing_text(reading.ads, options.pages, options.fetch, options.allow_private, progress)
    return AdReading(ads, reading.categories, reading.sources, reading.notes + notes)


def read_labelled(path: StrPath, options: AdOptions | None = None) -> AdReading:
    """A table with a category column: an export, or just ids or URLs and categories."""
    return _read([path], options or AdOptions(), Progress(), needs="category")


def read_truth(
    path: StrPath, ads: Iterable[Ad], options: AdOptions | None = None
) -> dict[str, tuple[str, ...]]:
    """The true category of these ads, from their export or from a table of id or URL, and category."""
    reading = read_labelled(path, options)
    truth = reading.categories
    if reading.sources[0].columns.keys() & {"id", "title", "text"}:
        former = former_ids({ad.id: ad for ad in ads}, reading.ads)
        return {former.get(id, id): category for id, category in truth.items()}
    by_url = {ad.url: truth[ad.id] for ad in reading.ads if ad.id in truth}
    return {ad.id: by_url[ad.url] for ad in ads if ad.url in by_url}


@contextmanager
def _uncollected() -> Iterator[None]:
    """Rows hold no cycles, and looking for some would take a third of the time."""
    restore = gc.enable if gc.isenabled() else gc.disable
    gc.disable()
    try:
        yield
    finally:
        restore()


@_uncollected()
def _read(paths: list[StrPath], options: AdOptions, progress: Progress, needs: str = "title") -> AdReading:
    if not paths:
        raise UsageError("Name a file of ads.")
    columns = Columns(options.columns)
    header, sources, accounts, notes = [], [], [], []
    for done, path in enumerate(paths):
        progress.step("Reading ads", done, len(paths))
        table = read_export(path, columns, options.encoding)
        fields = filed_by_type(table, columns.assign(table.columns))
        header += table.columns
        if done == len(paths) - 1 and (missing := columns.missing(header, needs)):
            raise BayleafError(f"{path} has no column {missing[0]!r}. It has {listed(table.columns, 12)}.")
        check_columns(path, table.columns, fields, needs)
        sources.append(AdFile(str(path), table.encoding, fields))
        accounts.append(read_account(table, fields))
        if sum(len(account.rows) for account in accounts) > MAX_ADS:
            raise BayleafError(f"With {path}, there are more than the limit of {MAX_ADS:,} rows of ads.")
        notes += unread_prose(path, table, fields) if accounts[-1].rows and needs == "title" else []

    reports = [account for account in accounts if not account.rows]  # of keywords or campaigns: for all files
    entries: list[AdRow] = []
    for account, source in zip(accounts, sources, strict=True):
        if not (account.rows or account.keywords or any(account.handed_down.values())):
            notes.append(f"{source.path} holds no ads.")
        found, remarks = ad_rows(account, reports, "segment" in source.columns, wordless=needs != "title")
        entries += found
        notes += [f"{source.path}: {remark}" for remark in remarks]
    if not entries:
        raise BayleafError(
            f"There are no ads in {', '.join(map(str, paths))}: no row has a headline or a text. "
            "If they are under other names, give those with `columns={'title': NAME}`."
        )
    entries, clashes = identify(entries)
    if clashes:
        notes.append(
            f"Different ads share {counted(len(clashes), 'id')} ({listed(clashes)}); each got a suffix."
        )
    categories = {entry.ad.id: entry.category for entry in entries if entry.category}
    return AdReading([entry.ad for entry in entries], categories, sources, notes)
