"""From ad exports to ads."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from bayleaf.datasets.ads import cells
from bayleaf.datasets.ads.accounts import Account, Place, first, read_account, strictest_of
from bayleaf.datasets.ads.columns import Columns
from bayleaf.datasets.ads.exports import check_columns, listed, read_export, unread_prose
from bayleaf.datasets.ads.identity import AdRow, content, identify
from bayleaf.datasets.ads.landing import add_landing_text
from bayleaf.engine.errors import BayleafError, UsageError, warn
from bayleaf.engine.files import StrPath
from bayleaf.engine.progress import Progress
from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.defaults import MAX_ADS
from bayleaf.engine.text import counted

MAX_GROUP_KEYWORDS = 50  # the shortest, which are the most general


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


def read_truth(
    path: StrPath, ads: Iterable[Ad], options: AdOptions | None = None
) -> dict[str, tuple[str, ...]]:
    """The true category of these ads, from their export or from a table of id or URL, and category."""
    reading = _read([path], options or AdOptions(), Progress(), needs="category")
    truth = reading.categories
    if reading.sources[0].columns.keys() & {"id", "title", "text"}:
        return truth
    by_url = {ad.url: truth[ad.id] for ad in reading.ads if ad.id in truth}
    return {ad.id: by_url[ad.url] for ad in ads if ad.url in by_url}


def _read(paths: list[StrPath], options: AdOptions, progress: Progress, needs: str = "title") -> AdReading:
    if not paths:
        raise UsageError("Name a file of ads.")
    columns = Columns(options.columns)
    header, sources, accounts, notes = [], [], [], []
    for done, path in enumerate(paths):
        progress.step("Reading ads", done, len(paths))
        table = read_export(path, columns, options.encoding)
        fields = columns.assign(table.columns)
        header += table.columns
        if done == len(paths) - 1 and (missing := columns.missing(header)):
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
        entries += _entries(account, reports, segmented="segment" in source.columns)
        if not (account.rows or account.keywords or account.statuses):
            notes.append(f"{source.path} holds no ads.")
        if odd := account.odd_statuses:
            values = listed(value for value, _ in odd.most_common())
            notes.append(f"{source.path}: these statuses are unknown, and count as active: {values}.")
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


def _entries(account: Account, reports: list[Account], segmented: bool) -> Iterator[AdRow]:
    parts = (account, *reports)

    @cache
    def status_at(place: Place) -> str:
        return strictest_of(part.statuses.get(place, "active") for part in parts)

    @cache
    def keywords_at(place: Place) -> list[str]:
        words = {word for part in parts for word in part.keywords.get(place, ())}
        return sorted(words, key=lambda word: (len(word), word))[:MAX_GROUP_KEYWORDS]

    repeats: Counter[object] = Counter()
    for values, place in account.rows:
        # A row's own word on its campaign or group comes first: another account may use the same names.
        owners = {"campaign_status": (place[0], ""), "group_status": place}
        inherited = [status_at(owner) for name, owner in owners.items() if name not in values]
        title, *rest = cells.texts([*values.get("title", ()), *values.get("text", ())]) or [""]
        ad = Ad(
            cells.id_of(first(values, "id")),
            title,
            cells.joined(rest),
            cells.first_url(values["url"][0]) if "url" in values else "",
            cells.keywords((*values.get("keywords", ()), *keywords_at(place))),
            cells.landing_text(" ".join(values.get("landing_text", ()))),
            strictest_of([account.status(values, "status", "availability", *owners), *inherited]),
        )
        entry = AdRow(ad, place, cells.levels(values.get("category", ())))
        if not ad.id and not (segmented and any(place)):
            entry.repeat = repeats[content(ad), place]
            repeats[content(ad), place] += 1
        yield entry
