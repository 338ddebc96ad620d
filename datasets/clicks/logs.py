"""Reads logs and event tables into visits, and accounts for every line."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path

import numpy as np

from bayleaf.datasets.clicks import reasons
from bayleaf.datasets.clicks.executors.local import run_locally
from bayleaf.datasets.clicks.history.folder import History
from bayleaf.datasets.clicks.hits import EXAMPLES, Labels, Tally
from bayleaf.datasets.clicks.lists import in_one_order
from bayleaf.datasets.clicks.memory import return_freed_memory
from bayleaf.datasets.clicks.options import ReadOptions
from bayleaf.datasets.clicks.planning import Log
from bayleaf.datasets.clicks.report import Report
from bayleaf.datasets.clicks.sessions import crawlers, scanners
from bayleaf.datasets.clicks.sessions.joining import Traffic, join_partitions
from bayleaf.datasets.clicks.sessions.partitions import SessionOptions
from bayleaf.datasets.clicks.sessions.proxy_check import check_cdn, check_proxies
from bayleaf.engine.errors import BayleafError
from bayleaf.engine.kernels import Ints
from bayleaf.engine.pages.publishing.titles import usual_titles
from bayleaf.engine.pages.publishing.verdict import Verdict, judge
from bayleaf.engine.progress import Progress
from bayleaf.engine.text import counted
from bayleaf.engine.visits import Visits

_AGENTS = 10  # in the report
_MAIL = re.compile(r"[\w.+-]+@[\w.-]+")


def read_logs(
    logs: Sequence[Log],
    options: ReadOptions,
    report: Report,
    progress: Progress,
    known: Sequence[str] = (),
    named: Iterable[str] = (),
    history: History | None = None,
) -> Visits:
    """The views of the pages that may be published. `known` and `named` are as `judge` takes them."""
    timed = all(log.profile.timed for log in logs)
    traffic, labels = _traffic(logs, timed, options, report, progress, history)
    progress.step("Judging pages")
    verdict = history.judge(traffic) if history else judge(traffic.evidence, options.rule, known, named)
    report.warnings += verdict.warnings
    _account_for_pages(verdict, report)

    views = verdict.evidence.views
    kept = verdict.published[views.pages]
    report.agents = _top_agents(traffic.agents[kept], views.visitors[kept], labels)
    if timed and kept.any():
        report.period = float(views.times[kept].min()), float(views.times[kept].max())
    titles = usual_titles(verdict.evidence, traffic.titles * kept) if labels.titles else {}
    del traffic, views  # for their memory
    visits = Visits.from_verdict(verdict, timed, by_visitor=options.by == "visitor")
    del verdict
    report.dropped += {reasons.LED_BY_BOX: int(kept.sum()) - len(visits.views)}
    if visits.starts is not None and len(visits):
        visits = visits.take(np.argsort(visits.starts, kind="stable"))
    return replace(
        visits,
        ordered=timed or not in_one_order(visits),
        titles={
            page: " ".join(labels.titles[at].decode(errors="replace").split()) for page, at in titles.items()
        },
    )


def _traffic(
    logs: Sequence[Log],
    timed: bool,
    options: ReadOptions,
    report: Report,
    progress: Progress,
    history: History | None,
) -> tuple[Traffic, Labels]:
    """What people viewed, before any page is judged."""
    from_server = timed and any(log.profile.requests for log in logs)
    method = SessionOptions(
        from_server=from_server,
        find_crawlers=from_server and not options.keep_bots,
        timed=timed,
        referrers=sum(log.profile.referrers for log in logs) * 2 > len(logs),
        page_referrers=any(log.profile.referring_host for log in logs),
    )
    if history:
        method = history.method(method)
        partitions, tallies, labels = history.run(logs, method, progress)
    elif options.cluster:
        from bayleaf.datasets.clicks.executors.cluster import run_on_cluster

        partitions, tallies, labels = run_on_cluster(options.cluster, logs, options, method, progress)
    else:
        partitions, tallies, labels = run_locally(logs, options, method, progress)

    return_freed_memory()
    _account(logs, tallies, report)
    report.dropped += {reasons.REPEATED: sum(each.repeated for each in partitions)}
    relayed, direct = sum(each.relayed for each in partitions), [each.addresses for each in partitions]
    behind_cdn = check_cdn(relayed, relayed + sum(each.views for each in direct), report.subject)
    report.warnings += behind_cdn or check_proxies(direct, report.subject)
    crawled = np.sum([each.crawled for each in partitions], 0)[1:].tolist()
    traffic = join_partitions(partitions, labels.pages, method.from_server)
    if method.find_crawlers:
        traffic, scanned = scanners.without_scanners(traffic)
        crawled += scanned
    if any(crawled):
        report.dropped[reasons.CRAWLER] = sum(crawled)
        report.examples[reasons.CRAWLER] = list(
            compress((*crawlers.SIGNS[1:], *scanners.SCANNER_SIGNS), crawled)
        )
    return traffic, labels


def _account_for_pages(verdict: Verdict, report: Report) -> None:
    views = verdict.evidence.views_per_page
    for reason, pages in verdict.withheld.items():
        if count := int(views[pages].sum()):
            report.dropped[reason], report.withheld[reason] = count, int(np.count_nonzero(views[pages]))
            report.examples[reason] = verdict.examples(reason)[:EXAMPLES]


def _top_agents(agents: Ints, visitors: Ints, labels: Labels) -> dict[str, int]:
    """From each view's agent and visitor: the agents with the most visitors."""
    numbers, counts = np.unique(agents[np.diff(visitors, prepend=np.int32(-1)) != 0], return_counts=True)
    top = np.argsort(-counts, kind="stable")[:_AGENTS]
    found = {
        _MAIL.sub("...", labels.agents.get(numbers.item(each), "")[:200]): counts.item(each) for each in top
    }
    return {agent: count for agent, count in found.items() if len(agent) > 1}


def _account(logs: Sequence[Log], tallies: Sequence[Tally], report: Report) -> None:
    whole, places = Tally(), []
    for log, tally in zip(logs, tallies, strict=True):
        whole.add(tally)
        if not (broken := tally.dropped[reasons.BROKEN]):
            continue
        name, lines = log.source.name, tally.lines - tally.dropped[reasons.BLANK]
        found = [f"line {line} of {Path(file).name}" for file, line in map(log.source.locate, tally.broken)]
        places += found
        first = f"line {tally.broken[0]}" if log.source.locate(tally.broken[0])[0] == name else found[0]
        fault = "have a time that cannot be read" if tally.untimed * 2 > broken else "are broken"
        sentence = f"{broken:,} of the {counted(lines, 'line')} in {name} {fault}, first {first}."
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
