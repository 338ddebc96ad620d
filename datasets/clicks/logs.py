"""Reads logs and event tables into visits, and accounts for every line."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path

import numpy as np
import pyarrow as pa

from bayleaf.datasets.clicks import reasons
from bayleaf.datasets.clicks.executors.local import run_locally
from bayleaf.datasets.clicks.hits import EXAMPLES, Tally
from bayleaf.datasets.clicks.lists import in_one_order
from bayleaf.datasets.clicks.options import ReadOptions
from bayleaf.datasets.clicks.planning import Log
from bayleaf.datasets.clicks.report import Report
from bayleaf.datasets.clicks.sessions.crawlers import SIGNS
from bayleaf.datasets.clicks.sessions.gone import gone
from bayleaf.datasets.clicks.sessions.partitions import SessionOptions, join_partitions
from bayleaf.datasets.clicks.sessions.proxy_check import check_proxies
from bayleaf.engine.errors import BayleafError
from bayleaf.engine.progress import Progress
from bayleaf.engine.text import counted
from bayleaf.engine.visits import Visits

_LEAST_TITLE_SHARE = 0.4  # of a page's views; a title that differs for each visitor is personal


def read_logs(logs: Sequence[Log], options: ReadOptions, report: Report, progress: Progress) -> Visits:
    timed = all(log.profile.timed for log in logs)
    method = SessionOptions(
        by_visitor=options.by == "visitor" or not timed,
        find_crawlers=any(log.profile.requests for log in logs) and timed and not options.keep_bots,
        referrers=sum(log.profile.referrers for log in logs) * 2 > len(logs),
    )
    if options.cluster:
        from bayleaf.datasets.clicks.executors.cluster import run_on_cluster

        partitions, tallies, labels = run_on_cluster(options.cluster, logs, options, method, progress)
    else:
        partitions, tallies, labels = run_locally(logs, options, method, progress)

    pa.default_memory_pool().release_unused()
    _account(logs, tallies, report)
    report.warnings += check_proxies([each.addresses for each in partitions], report.subject)
    crawled = np.sum([each.crawled for each in partitions], 0)[1:].tolist()
    if any(crawled):
        report.dropped[reasons.CRAWLER] = sum(crawled)
        report.examples[reasons.CRAWLER] = list(compress(SIGNS[1:], crawled))
    visits, numbers = join_partitions(partitions, labels.names, timed)
    if visits.starts is not None and len(visits):
        report.period = float(visits.starts[0]), max(each.end for each in partitions)
    return replace(
        visits,
        ordered=timed or not in_one_order(visits),
        gone=frozenset(compress(visits.pages, gone(numbers, [each.answers for each in partitions]))),
        titles=_usual_titles(labels.titles),
    )


def _account(logs: Sequence[Log], tallies: Sequence[Tally], report: Report) -> None:
    whole, places = Tally(), []
    for log, tally in zip(logs, tallies, strict=True):
        whole.add(tally)
        if not (broken := tally.dropped[reasons.BROKEN]):
            continue
        name, lines = log.source.name, tally.lines - tally.dropped[reasons.BLANK]
        places += [f"line {line} of {Path(name).name}" for line in tally.broken]
        fault = "have a time that cannot be read" if tally.untimed * 2 > broken else "are broken"
        sentence = (
            f"{broken:,} of the {counted(lines, 'line')} in {name} {fault}, first line {tally.broken[0]}."
        )
        if broken * 2 > lines:
            advice = (
                "If its format is unusual, give `log_format=`."
                if log.profile.requests
                else "Times may be written 2025-03-18 08:02:52."
            )
            raise BayleafError(f"{sentence} {advice}")
        if broken * 100 > lines or not log.profile.requests:  # every server's log has a few
            report.warnings.append(f"{sentence} They were skipped.")
    if nameless := whole.dropped[reasons.NO_VISITOR]:
        report.warnings.append(f"Skipped {counted(nameless, 'view')} without a visitor in {report.subject}.")
    report.lines, report.dropped, report.examples = whole.lines, whole.dropped, whole.examples
    if places:
        report.examples[reasons.BROKEN] = places[:EXAMPLES]


def _usual_titles(counts: Counter[tuple[str, bytes]]) -> dict[str, str]:
    views = Counter[str]()
    for (page, _), count in counts.items():
        views[page] += count
    usual = sorted(
        (count, page, title)
        for (page, title), count in counts.items()
        if count > _LEAST_TITLE_SHARE * views[page]
    )
    return {page: " ".join(title.decode(errors="replace").split()) for _, page, title in usual}
