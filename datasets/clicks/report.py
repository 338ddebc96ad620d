"""The account of a reading: what was read, kept and dropped, and why."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

import numpy as np

from bayleaf.engine.frames import frame_of
from bayleaf.engine.recommend.rules import Rules
from bayleaf.engine.text import some_of
from bayleaf.engine.visits import Visits

_MOST_DAYS = 3660
_VISIT_LENGTHS = {"1": 1, "2": 2, "3-5": 3, "6-10": 6, "11-20": 11, "21+": 21}  # the least pages of each


def files_by(remarks: dict[str, str]) -> dict[str, list[str]]:
    """The files of each remark, from the remark on each file."""
    files: dict[str, list[str]] = {}
    for file, remark in remarks.items():
        files.setdefault(remark, []).append(file)
    return files


@dataclass
class Report:
    formats: dict[str, str] = field(default_factory=dict)  # file: its format
    skipped: dict[str, str] = field(default_factory=dict)  # file: why it was not read
    lines: int = 0
    dropped: Counter[str] = field(default_factory=Counter)  # reason: lines
    examples: dict[str, list[str]] = field(default_factory=dict)  # reason: a few, with nothing personal
    withheld: dict[str, int] = field(default_factory=dict)  # those reasons that are about pages: how many
    agents: dict[str, int] = field(default_factory=dict)  # the most common of those kept: visitors
    period: tuple[float, float] | None = None  # first and last page view, in seconds since 1970
    warnings: list[str] = field(default_factory=list)  # sentences that every command should show

    @property
    def subject(self) -> str:
        """What was read, for a message."""
        return some_of(list(self.formats), 1)


@dataclass(frozen=True)
class Reading:
    visits: Visits
    report: Report

    def to_frame(self) -> Any:
        """A row for each reason for which lines were dropped."""
        dropped, examples = self.report.dropped.most_common(), self.report.examples
        rows = ((reason, lines, examples.get(reason, [])) for reason, lines in dropped)
        return frame_of(rows, ("reason", "lines", "examples"))

    def facts(self, rules: Rules) -> dict[str, Any]:
        """All that `inspect` reports, as JSON. Pages come by their visitors, most first."""
        visits, report = self.visits, self.report
        order = np.argsort(-visits.visitors_per_page, kind="stable")
        # A page that only search engines were served is public, but is no part of the traffic.
        listed = (visits.views_per_page > 0) | np.array(
            [page in visits.content for page in visits.pages], bool
        )
        order = order[listed[order]]
        pages = [visits.pages[page] for page in order.tolist()]
        lengths = np.histogram(np.diff(visits.matrix.indptr), [*_VISIT_LENGTHS.values(), np.inf])[0]
        return {
            "formats": report.formats,
            "skipped": report.skipped,
            "period": report.period
            and [datetime.fromtimestamp(int(time), UTC).isoformat() for time in report.period],
            "lines": report.lines,
            "page_views": len(visits.views),
            "visitors": len(visits)
            if visits.visitors is None
            else int(np.count_nonzero(np.bincount(visits.visitors))),
            "visits": len(visits),
            "ordered": visits.ordered,
            "dropped": dict(sorted(report.dropped.items(), key=lambda item: (-item[1], item[0]))),
            "examples": report.examples,
            "withheld": report.withheld,
            "agents": report.agents,
            "visit_lengths": dict(zip(_VISIT_LENGTHS, lengths.tolist(), strict=True)),
            "traffic": _visits_over_time(visits),
            "host": visits.rule.host or None,
            "dropped_parameters": visits.rule.drop_parameters,
            "blocked": [pages[page] for page in np.flatnonzero(rules.blocked(pages, visits.rule.host))],
            "gone": [page for page in pages if page in visits.gone],
            "public": len(visits.public),
            "warnings": report.warnings,
            "pages": dict(zip(pages, visits.visitors_per_page[order].tolist(), strict=True)),
        }


def _visits_over_time(visits: Visits) -> dict[str, int]:
    """The visits that began on each day (UTC) or, in a log of under a week, in each hour."""
    if visits.starts is None or not len(visits):
        return {}
    unit = "h" if np.ptp(visits.starts) < 7 * 86_400 else "D"
    times = visits.starts.astype("int64").astype("datetime64[s]").astype(f"datetime64[{unit}]")
    times = times[times > times.max() - _MOST_DAYS]  # one wrong date would add centuries of empty days
    counts = np.bincount((times - times.min()).astype(int))
    return dict(zip(map(str, times.min() + np.arange(len(counts))), counts.tolist(), strict=True))
