"""Decides which files are read, how, and in what order."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from bayleaf.datasets.clicks.filter.changes import in_other_format
from bayleaf.datasets.clicks.filter.profile import Profile, profile_of, read_on
from bayleaf.datasets.clicks.filter.visitors import Ids
from bayleaf.datasets.clicks.formats.base import Format, VisitList
from bayleaf.datasets.clicks.formats.detection import detect
from bayleaf.datasets.clicks.formats.roles import TIMES
from bayleaf.datasets.clicks.options import ReadOptions
from bayleaf.datasets.clicks.reasons import BROKEN, EMPTY, ERROR_LOG, Unusable
from bayleaf.datasets.clicks.report import Report
from bayleaf.datasets.clicks.series import Series, in_series
from bayleaf.datasets.clicks.sources import Source
from bayleaf.engine.errors import BayleafError
from bayleaf.engine.progress import Progress
from bayleaf.engine.times import date_order, numeric_dates, settled_order

_START_BYTES = 2048
_MOST_ALIKE = 20  # files that start the same, and are compared in full
_KINDS = ("logs and tables with times", "a table without times", "a list of visits")  # that do not mix


@dataclass(frozen=True)
class Log:
    """A file of requests or events."""

    source: Source
    format: Format
    profile: Profile

    def told(self, **facts: Any) -> "Log":
        """With what only all the files together show."""
        return replace(self, profile=replace(self.profile, **facts))


class _File(NamedTuple):
    reader: Log | VisitList
    kind: int
    start: bytes


def plan(
    sources: Sequence[Source], options: ReadOptions, report: Report, progress: Progress
) -> tuple[list[Log], list[VisitList]]:
    """The logs from oldest to newest, or else the lists, in whatever order the files were named."""
    files, refusals = [], {}
    for found in in_series(sources, progress):
        if isinstance(found, Series) and (joined := _examined_as_one(found, options, progress)):
            files.append(joined)
            continue
        for source in found.members if isinstance(found, Series) else [found]:
            try:
                files.append(_examined(source, options, progress))
            except Unusable as refusal:
                refusals[source] = refusal
    best = min((file.kind for file in files), default=None)
    for file in files:
        if best is not None and file.kind != best:
            cause = f"it is {_KINDS[file.kind]}, which cannot be read together with {_KINDS[best]}"
            refusals[file.reader.source] = Unusable(cause)
    _refuse(refusals, nothing_else=not files)
    report.skipped = {source.name: refusal.cause for source, refusal in refusals.items()}

    readers = _without_copies([file for file in files if file.kind == best], report, progress)
    logs = _with_date_order([log for log in readers if isinstance(log, Log)], options, progress)
    logs.sort(key=lambda log: log.profile.begins())
    lists = [reader for reader in readers if isinstance(reader, VisitList)]
    report.formats = {name: log.format.name for log in logs for name in log.source.files()}
    report.formats |= {each.source.name: each.name for each in lists}
    ids, events = Ids.joined(log.profile.ids for log in logs), any(log.profile.events for log in logs)
    # Where one file of an export names page views among its events, a file without any holds none.
    logs = [log.told(ids=ids, events=log.profile.events if log.profile.requests else events) for log in logs]
    return _with_hosts(logs), lists


def _examined(source: Source, options: ReadOptions, progress: Progress) -> _File:
    try:
        head = source.head()
    except BayleafError:
        if not source.named and "error" in Path(source.name).name.lower():
            raise Unusable(ERROR_LOG) from None  # often closed to a user who may read the access log
        raise
    format, lines = detect(source, head, options)
    start = lines[:_START_BYTES].rstrip()
    if isinstance(format, VisitList):
        return _File(format, 2, start)
    sample = format.sample(lines)
    is_broken = not source.named and len(sample.left_out.get(BROKEN, ())) > len(sample)
    if is_broken and not in_other_format(sample, np.zeros(len(sample), bool), options):
        raise Unusable("most of its lines are broken")
    profile = profile_of(sample, read_on(source, format, progress))
    return _File(Log(source, format, profile), 0 if profile.timed else 1, start)


def _examined_as_one(series: Series, options: ReadOptions, progress: Progress) -> _File | None:
    """Only logs and tables with times, and with no title above their header, can be joined."""
    try:
        file = _examined(series, options, progress)
        return (
            file if isinstance(log := file.reader, Log) and log.profile.timed and log.format.joins else None
        )
    except (Unusable, BayleafError):
        return None
    finally:
        series.held = b""


def _refuse(refusals: dict[Source, Unusable], nothing_else: bool) -> None:
    """A stray may be skipped if a folder brought it, or if a pattern such as *.log is likely to have."""
    messages = [
        f"Cannot read clicks from {source.name}: {refusal.cause}. {refusal.advice}".strip()
        for source, refusal in refusals.items()
        if nothing_else or (source.named and refusal.cause not in (EMPTY, ERROR_LOG))
    ]
    if messages:
        raise BayleafError("\n".join(messages[:10]))


def _without_copies(files: list[_File], report: Report, progress: Progress) -> list[Log | VisitList]:
    """In the order of their content. A file that another holds whole is left out."""
    kept: list[_File] = []
    for file in sorted(files, key=lambda file: (file.start, not file.reader.source.packed)):
        alike = [other for other in kept[-_MOST_ALIKE:] if file.start.startswith(other.start)]
        kept.append(file)
        for pair in (pair for other in alike for pair in ((other, file), (file, other))):
            copy, original = (each.reader.source for each in pair)
            if copy.size and original.size and copy.starts(original, progress):
                kept = [each for each in kept if each is not pair[0]]
                report.skipped |= dict.fromkeys(copy.files(), f"it is a copy of {original.name}")
                break
    return [file.reader for file in kept]


def _with_date_order(logs: list[Log], options: ReadOptions, progress: Progress) -> list[Log]:
    """A day above 12 in any file settles it for all, but for those that show their own."""
    own = [options.date_order or log.format.date_order or date_order(log.profile.dates) for log in logs]
    doubtful = [log for log, order in zip(logs, own, strict=True) if log.profile.dates and not order]
    dates = {date for log in logs for date in log.profile.dates}
    later = (rows for log in doubtful for rows in read_on(log.source, log.format, progress))
    while not date_order(dates) and (rows := next(later, None)) is not None:
        dates |= numeric_dates(rows.texts(*TIMES))
    # One date may be read either way, unless it is compared with a period or with other nights.
    harmless = not (any(options.period) or options.history) and all(log.source.size for log in doubtful)
    usual = settled_order(dates, harmless, doubtful[0].source.name) if doubtful else "dmy"
    return [log.told(date_order=order or usual) for log, order in zip(logs, own, strict=True)]


def _with_hosts(logs: list[Log]) -> list[Log]:
    """shop.log and blog.log are of two sites if their referrers say so, though no line names a host."""
    hosts: dict[str, list[str]] = {}
    for log in logs:
        if log.profile.referring_host:
            hosts.setdefault(log.source.family(), []).append(log.profile.referring_host)
    usual = {name: max(sorted(set(found)), key=found.count) for name, found in hosts.items()}
    if len(set(usual.values())) < 2:
        return logs
    return [log.told(host=usual.get(log.source.family(), "")) for log in logs]
