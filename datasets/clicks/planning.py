"""Decides which files are read, how, and in what order."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from bayleaf.datasets.clicks.detection import detect
from bayleaf.datasets.clicks.formats.base import Format
from bayleaf.datasets.clicks.habits import Habits, observe
from bayleaf.datasets.clicks.lists import VisitList
from bayleaf.datasets.clicks.options import ReadOptions
from bayleaf.datasets.clicks.reasons import BROKEN, EMPTY, ERROR_LOG, Unusable
from bayleaf.datasets.clicks.report import Report
from bayleaf.datasets.clicks.sources import Source
from bayleaf.engine.errors import BayleafError, UsageError
from bayleaf.engine.progress import Progress

_START_BYTES = 2048


@dataclass(frozen=True)
class Log:
    """A file of requests or events."""

    source: Source
    format: Format
    habits: Habits


def plan(
    sources: Sequence[Source], options: ReadOptions, report: Report, progress: Progress
) -> tuple[list[Log], list[tuple[Source, VisitList]]]:
    """The logs from oldest to newest, or else the lists, in whatever order the files were named."""
    logs, lists, starts = [], [], {}
    refusals: list[tuple[Source, Unusable]] = []
    for done, source in enumerate(sources):
        progress.step("Looking at the files", done, len(sources))
        try:
            format, head = detect(source, options)
            if isinstance(format, VisitList):
                lists.append((source, format))
            else:
                sample = format.sample(head)
                if not source.named and len(sample.left_out.get(BROKEN, ())) > len(sample):
                    raise Unusable("most of its first lines are broken")
                logs.append(Log(source, format, observe(source, format, sample, options, progress)))
            starts[source] = head[:_START_BYTES].rstrip()
        except Unusable as refusal:
            if source.named and refusal.cause not in (EMPTY, ERROR_LOG):
                raise _refused(source, refusal) from None
            refusals.append((source, refusal))
        except BayleafError as error:
            if source.named or isinstance(error, UsageError) or "error" not in Path(source.name).name.lower():
                raise
            refusals.append(
                (source, Unusable(ERROR_LOG))
            )  # often closed to the user who may read the access log
    if not starts:
        raise _nothing_to_read(refusals)
    for source, _ in lists if logs else ():
        if source.named:
            raise BayleafError(
                f"{source.name} is a list of visits, which cannot be read together with logs or tables."
            )
        refusals.append((source, Unusable("it is no log or table")))
        del starts[source]
    report.skipped = {source.name: refusal.cause for source, refusal in refusals}

    places = {source: place for place, source in enumerate(_without_copies(starts, report, progress))}
    logs = [log for log in logs if log.source in places]
    logs.sort(key=lambda log: (log.habits.first_time, places[log.source]))
    lists = sorted((file for file in lists if file[0] in places), key=lambda file: places[file[0]])
    files = [*((log.source, log.format.name) for log in logs), *((file, its.name) for file, its in lists)]
    report.formats = {
        file.name: f"{name} ({file.encoding})" if file.encoding else name for file, name in files
    }
    return _with_hosts(logs), lists


def _without_copies(starts: dict[Source, bytes], report: Report, progress: Progress) -> list[Source]:
    """In the order of their content. A file that another holds whole is left out."""
    kept: list[Source] = []
    for source in sorted(starts, key=lambda source: (starts[source], not source.packed, source.name)):
        alike = [other for other in kept[-20:] if starts[source].startswith(starts[other]) and other.size]
        for other in alike if source.size else ():
            if other.path == source.path:
                break
            if other.starts(source, progress):
                kept.remove(other)
                report.skipped[other.name] = f"it is a copy of {source.name}"
            elif source.starts(other, progress):
                report.skipped[source.name] = f"it is a copy of {other.name}"
                break
        else:
            kept.append(source)
    return kept


def _with_hosts(logs: list[Log]) -> list[Log]:
    """shop.log and blog.log are of two sites if their referrers say so, though no line names a host."""

    def family(log: Log) -> str:
        return re.sub(r"\.(gz|bz2|xz|zst)$|[\d\W_]", "", log.source.name)

    hosts: dict[str, list[str]] = {}
    for log in logs:
        if log.habits.referring_host:
            hosts.setdefault(family(log), []).append(log.habits.referring_host)
    usual = {name: max(sorted(set(found)), key=found.count) for name, found in hosts.items()}
    if len(set(usual.values())) < 2:
        return logs
    return [replace(log, habits=replace(log.habits, host=usual.get(family(log), ""))) for log in logs]


def _refused(source: Source, refusal: Unusable) -> BayleafError:
    return BayleafError(f"Cannot read clicks from {source.name}: {refusal.cause}. {refusal.advice}".strip())


def _nothing_to_read(refusals: Sequence[tuple[Source, Unusable]]) -> BayleafError:
    if len(refusals) == 1:
        return _refused(*refusals[0])
    causes = [
        f"{source.name}: {refusal.cause}. {refusal.advice}".strip() for source, refusal in refusals[:10]
    ]
    return BayleafError("\n  ".join(["None of the files holds clicks.", *causes]))
