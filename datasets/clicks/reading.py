"""Reads click files of any kind."""

import os
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from bayleaf.datasets.clicks import reasons
from bayleaf.datasets.clicks.content import ContentJoin
from bayleaf.datasets.clicks.history.folder import opened_history
from bayleaf.datasets.clicks.lists import read_lists
from bayleaf.datasets.clicks.logs import read_logs
from bayleaf.datasets.clicks.options import ReadOptions
from bayleaf.datasets.clicks.planning import plan
from bayleaf.datasets.clicks.report import Reading, Report, files_by
from bayleaf.datasets.clicks.sources import find_sources
from bayleaf.datasets.settings import Settings, read_settings
from bayleaf.engine.errors import BayleafError, UsageError, warn
from bayleaf.engine.files import StrPath
from bayleaf.engine.progress import Progress
from bayleaf.engine.text import some_of
from bayleaf.engine.visits import Visits


def read_visits(
    paths: StrPath | Iterable[StrPath] = (),
    progress: Progress | None = None,
    *,
    settings: StrPath | Settings | None = None,
    **options: Any,
) -> Visits:
    """The visits in files or folders. The other options are the fields of `ReadOptions`."""
    given = read_settings(settings)
    options = {"rule": given.page_rule, "visitor_rule": given.visitor_rule, **options}
    reading = read_clicks(paths, ReadOptions(**options), progress)
    warn(reading.report.warnings)
    return reading.visits


def read_clicks(
    paths: StrPath | Iterable[StrPath],
    options: ReadOptions | None = None,
    progress: Progress | None = None,
    like: Visits | None = None,
) -> Reading:
    """The visits, with an account of every line. With `like`, pages are named as they are in those visits."""
    options, progress, report = options or ReadOptions(), progress or Progress(), Report()
    if like:
        options = replace(options, rule=like.rule, history=None)
    content = None if like else ContentJoin(options, progress)
    sources = find_sources([paths] if isinstance(paths, str | os.PathLike) else paths)
    if not (sources or options.history):
        if content and options.content:
            return Reading(content.join(None, report), report)
        raise UsageError("Name at least one file of clicks.")
    with opened_history(options, sources, content or ()) as history:
        logs, lists = (
            (history.plan(report, progress), []) if history else plan(sources, options, report, progress)
        )
        for cause, files in files_by(report.skipped).items():
            report.warnings.append(f"Skipped {some_of(files, 5)}: {cause}.")
        if any(options.period) and not (history or any(log.profile.timed for log in logs)):
            raise BayleafError(f"`since=` and `until=` need times, and {report.subject} has none.")
        known = like.pages if like else ()
        if logs or history:
            visits = read_logs(logs, options, report, progress, known, content or (), history)
        else:
            visits = read_lists(lists, options.rule, options.site, report, progress)
            visits, warnings = visits.settled(options.rule, known)
            report.warnings += warnings
    for source in sources:
        if source.encoding and source.name in report.formats:
            report.formats[source.name] += f" ({source.encoding})"
    if not len(visits):
        raise BayleafError(_no_views(report))
    return Reading(content.join(visits, report) if content else visits, report)


def _no_views(report: Report) -> str:
    dropped = [(reason, count) for reason, count in report.dropped.most_common() if reason != reasons.BLANK]
    account = ", ".join(f"{reason} {count:,}" for reason, count in dropped)
    advice = {
        reasons.OUTSIDE_PERIOD: "Choose another `since=` or `until=`.",
        reasons.OTHER_HOST: "Choose another `site=`.",
        reasons.EXCLUDED: "Check include and exclude in the settings.",
        reasons.EXCLUDED_VISITOR: "Check [visitors] in the settings.",
        **dict.fromkeys(report.withheld, "To publish such pages, name them under public in the settings."),
    }.get(dropped[0][0] if dropped else "", "Bring a log that holds people's visits to pages.")
    account = f" (lines dropped: {account})" if account else ""
    return f"There are no page views by people in {report.subject}{account}. {advice}"
