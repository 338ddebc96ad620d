"""From ad exports to ads."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from bayleaf.datasets.ads import cells
from bayleaf.datasets.ads.accounts import Account, Place, read_account, strictest_of
from bayleaf.datasets.ads.columns import Columns
from bayleaf.datasets.ads.identity import Entry, content, identify
from bayleaf.datasets.ads.landing import add_landing_text
from bayleaf.datasets.containers import read_bytes
from bayleaf.datasets.tables import Table, parse_table
from bayleaf.engine.errors import BayleafError, UsageError
from bayleaf.engine.files import StrPath
from bayleaf.engine.progress import Progress
from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.text import counted

MAX_GROUP_KEYWORDS = 50  # the shortest, which are the most general
_XML_START = re.compile(rb"[\xef\xbb\xbf\xff\xfe\0\s]*<\0?[?!a-z]")


@dataclass(frozen=True)
class AdOptions:
    columns: Mapping[str, str | Sequence[str]] = field(default_factory=dict)  # a field, and its columns
    encoding: str | None = None
    pages: StrPath | None = None  # a folder of saved landing pages
    fetch: bool = False
    allow_private: bool = False  # whether `fetch` may reach private addresses


@dataclass(frozen=True)
class Source:
    """How one file was read."""

    path: str
    encoding: str | None
    columns: dict[str, list[str]]


@dataclass(frozen=True)
class AdReading:
    ads: list[Ad]
    categories: dict[str, tuple[str, ...]]  # the true ones, by ad id, kept apart from the ads
    sources: list[Source]
    notes: list[str]  # warnings for the user


def read_ads(
    paths: StrPath | Iterable[StrPath], *, progress: Progress | None = None, **options: Any
) -> list[Ad]:
    """The ads in one export or several. `options` are the fields of `AdOptions`."""
    return read_ad_files(paths, AdOptions(**options), progress).ads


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
        table = _table(path, columns, options.encoding)
        fields = columns.assign(table.columns)
        header += table.columns
        if done == len(paths) - 1 and (missing := columns.missing(header)):
            raise BayleafError(f"{path} has no column {missing[0]!r}. It has {_listed(table.columns, 12)}.")
        _check_columns(path, table.columns, fields, needs)
        sources.append(Source(str(path), table.encoding, fields))
        accounts.append(read_account(table, fields))
        notes += _unread_prose(path, table, fields) if accounts[-1].rows and needs == "title" else []

    reports = [account for account in accounts if not account.rows]  # of keywords or campaigns: for all files
    entries: list[Entry] = []
    for account, source in zip(accounts, sources, strict=True):
        entries += _entries(account, reports, segmented="segment" in source.columns)
        if not (account.rows or account.keywords or account.statuses):
            notes.append(f"{source.path} holds no ads.")
        if odd := account.odd_statuses:
            values = _listed(value for value, _ in odd.most_common())
            notes.append(f"{source.path}: these statuses are unknown, and count as active: {values}.")
    if not entries:
        raise BayleafError(
            f"There are no ads in {', '.join(map(str, paths))}: no row has a headline or a text."
        )
    entries, clashes = identify(entries)
    if clashes:
        notes.append(
            f"Different ads share {counted(len(clashes), 'id')} ({_listed(clashes)}); each got a suffix."
        )
    categories = {entry.ad.id: entry.category for entry in entries if entry.category}
    return AdReading([entry.ad for entry in entries], categories, sources, notes)


def _table(path: StrPath, columns: Columns, encoding: str | None) -> Table:
    data = read_bytes(path)
    if not _XML_START.match(data[:1_000]):
        try:
            return parse_table(data, path, columns.known, encoding)
        except (
            BayleafError
        ):  # in a file that is no export at all, such as a log, the line at fault is no help
            header = parse_table(data, path, columns.known, encoding, most=1).columns
            if any(map(columns.known, header)):
                raise
            return Table(header, [])
    from bayleaf.datasets.ads.feeds import parse_feed

    return parse_feed(data, path, encoding)


def _check_columns(path: StrPath, header: list[str], fields: dict[str, list[str]], needs: str) -> None:
    keyword_report = {"group", "keywords"} <= fields.keys()
    status_report = "campaign" in fields and fields.keys() & {"campaign_status", "group_status"}
    if needs in fields or (needs == "title" and ("text" in fields or keyword_report or status_report)):
        return
    raise BayleafError(
        f"{path} has no column that is known to hold an ad's {needs}. Its columns are {_listed(header, 12)}. "
        f"Name the right one with --column {needs}=NAME."
    )


def _unread_prose(path: StrPath, table: Table, fields: dict[str, list[str]]) -> list[str]:
    """A warning where the ads seem to have a text under a name that is not known."""
    if "text" in fields:
        return []
    sample, read = table.rows[:100], {column for group in fields.values() for column in group}
    long = Counter(name for row in sample for name, cell in row.cells.items() if len(cell.encode()) > 40)
    unread = [name for name, count in long.items() if name not in read and count > len(sample) / 2]
    return [
        f"{path}: the column {name!r} was not read. To read it, add --column 'text={name}'."
        for name in unread[:1]
    ]


def _entries(account: Account, reports: list[Account], segmented: bool) -> Iterator[Entry]:
    @cache
    def inherited(place: Place) -> tuple[str, str, list[str]]:
        """The statuses of the campaign and the group, and the group's keywords."""
        parts, owners = (account, *reports), [(place[0], ""), place]
        campaign, group = (strictest_of(part.statuses.get(o, "active") for part in parts) for o in owners)
        words = {word for part in parts for word in part.keywords.get(place, ())}
        return campaign, group, sorted(words, key=lambda word: (len(word), word))[:MAX_GROUP_KEYWORDS]

    repeats: Counter[object] = Counter()
    for values, place in account.rows:
        campaign, group, group_keywords = inherited(place)
        own = account.status(values, "status", "availability", "campaign_status", "group_status")
        said = "campaign_status" in values  # then another account's campaign of that name has no say
        title, *rest = cells.texts([*values.get("title", ()), *values.get("text", ())]) or [""]
        ad = Ad(
            cells.id_of(values["id"][0]) if "id" in values else "",
            title,
            cells.joined(rest),
            cells.first_url(values["url"][0]) if "url" in values else "",
            cells.keywords((*values.get("keywords", ()), *group_keywords)),
            cells.landing_text(" ".join(values.get("landing_text", ()))),
            own
            if said and "group_status" in values
            else strictest_of((own, "active" if said else campaign, group)),
        )
        entry = Entry(ad, place, cells.levels(values.get("category", ())))
        if not ad.id and not (segmented and any(place)):
            entry.repeat = repeats[content(ad), place]
            repeats[content(ad), place] += 1
        yield entry


def _listed(names: Iterable[str], most: int = 3) -> str:
    shown = [repr(name[:40]) for name in names]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most:,} more" if len(shown) > most else "")
