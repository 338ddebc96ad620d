"""How the box did: how often it was seen and clicked, and whether it adds pages to a visit."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from math import sqrt
from statistics import fmean, variance
from typing import Any, NamedTuple

from bayleaf.engine.frames import frame_of
from bayleaf.engine.site.events import BoxEvent

Z = 1.96  # of a 95% interval
LEAST_VISITS = 100  # in each group; the lengths of fewer are too skewed for the interval
_MOST_PAGES = 20  # pages; a longer one counts as this, so that no single visit decides
_CONTROLS = {"none": "no box", "popular": "the popular pages"}


@dataclass
class ClickRate:
    shown: int = 0
    clicks: int = 0

    @property
    def rate(self) -> float:
        return self.clicks / self.shown if self.shown else 0.0

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's. A box can get several clicks, so past a rate of 1 it is Poisson's."""
        clicks, shown = self.clicks, self.shown
        if not shown:
            return 0.0, 1.0
        spread = (
            Z * sqrt(clicks * max(1 - self.rate, 0) + Z**2 / 4)
            if clicks <= shown
            else Z * sqrt(clicks + Z**2 / 4)
        )
        total = shown + Z**2 if clicks <= shown else shown
        return max((clicks + Z**2 / 2 - spread) / total, 0.0), (clicks + Z**2 / 2 + spread) / total

    def to_json(self) -> dict[str, Any]:
        return {"shown": self.shown, "clicks": self.clicks, "rate": self.rate, "interval": self.interval}


class Trial(NamedTuple):
    """Visits with the box against those of one control group. Each pair has the box first."""

    control: str
    visits: tuple[int, int]
    pages_per_visit: tuple[float, float]
    interval: tuple[float, float] | None  # of the difference; None with too few visits
    verdict: str


@dataclass
class BoxReport:
    """`total`, days and pages count boxes of links. Positions, bases and ads count single entries."""

    total: ClickRate
    ads: ClickRate
    tables: dict[str, dict[str, ClickRate]]  # by day, page, position, basis and ad
    trials: list[Trial]

    def to_json(self) -> dict[str, Any]:
        tables = {
            f"by_{name}": {key: each.to_json() for key, each in table.items()}
            for name, table in self.tables.items()
        }
        trials = [trial._asdict() for trial in self.trials]
        return self.total.to_json() | {"ads": self.ads.to_json(), **tables, "holdout": trials}

    def to_frame(self) -> Any:
        """The rows of all tables. `by` names the table."""
        rows = (
            (name, key, each.shown, each.clicks, each.rate, *each.interval)
            for name, table in self.tables.items()
            for key, each in table.items()
        )
        return frame_of(rows, ("by", "key", "shown", "clicks", "rate", "low", "high"))

    def periods(self, most: int) -> tuple[int, dict[str, ClickRate]]:
        """The days, joined into at most this many runs: the days in a run, and each run by its first."""
        days = {date.fromisoformat(day).toordinal(): rate for day, rate in self.tables["day"].items()}
        first = min(days, default=0)
        span = (max(days, default=0) - first) // most + 1
        runs: dict[str, ClickRate] = {}
        for day, rate in days.items():
            run = runs.setdefault(date.fromordinal(day - (day - first) % span).isoformat(), ClickRate())
            run.shown, run.clicks = run.shown + rate.shown, run.clicks + rate.clicks
        return span, runs


def report_box(events: Iterable[BoxEvent]) -> BoxReport:
    """An event counts once, however often it comes. A click counts only for a box that was shown."""
    boxes: dict[str, BoxEvent] = {}
    clicks: set[tuple[str, int]] = set()
    views: dict[str, tuple[str, str]] = {}
    shared: dict[object, Any] = {}  # a page shows the same list many times
    for event in events:
        if event.kind == "view":
            views[event.box] = event.visit, event.group
        elif event.kind == "click":
            clicks.add((event.box, event.position))
        elif event.group == "box" or event.slot == "ads":
            boxes.setdefault(event.box, event._replace(items=shared.setdefault(event.items, event.items)))

    total, ads = ClickRate(), ClickRate()
    tables = {
        name: defaultdict[str, ClickRate](ClickRate) for name in ("day", "page", "position", "basis", "ad")
    }
    for id, box in boxes.items():
        clicked = [(id, place + 1) in clicks for place in range(len(box.items))]
        is_ads = box.slot == "ads"
        _count([ads] if is_ads else [total, tables["day"][box.day], tables["page"][box.page]], sum(clicked))
        for position, ((item, basis), hit) in enumerate(zip(box.items, clicked, strict=True), 1):
            _count(
                [tables["ad"][item]]
                if is_ads
                else [tables["position"][str(position)], tables["basis"][basis]],
                hit,
            )
    ordered = {
        name: dict(sorted(table.items(), key=lambda row: (-row[1].shown, row[0])))
        for name, table in tables.items()
    }
    ordered |= {"day": dict(sorted(tables["day"].items())), "position": dict(tables["position"])}
    return BoxReport(total, ads, ordered, _trials(views.values()))


def _count(rates: Iterable[ClickRate], clicks: int) -> None:
    for rate in rates:
        rate.shown += 1
        rate.clicks += clicks


def _trials(views: Iterable[tuple[str, str]]) -> list[Trial]:
    lengths = defaultdict[str, list[int]](list)
    for (_, group), pages in Counter(views).items():
        lengths[group].append(min(pages, _MOST_PAGES))
    controls = [control for control in _CONTROLS if control in lengths] or ["none"] * bool(lengths)
    return [_trial(control, lengths["box"], lengths[control]) for control in controls]


def _trial(control: str, with_box: Sequence[int], without: Sequence[int]) -> Trial:
    sizes, means = (len(with_box), len(without)), (fmean(with_box or [0]), fmean(without or [0]))
    against, unsure = _CONTROLS[control], "The data cannot tell yet whether the box adds pages per visit"
    if min(sizes) < LEAST_VISITS:
        counts = f"{sizes[0]:,} had the box and {sizes[1]:,} had {against}"
        return Trial(
            control, sizes, means, None, f"{unsure}: each group needs {LEAST_VISITS} visits, and {counts}."
        )
    gain, margin = means[0] - means[1], Z * sqrt(variance(with_box) / sizes[0] + variance(without) / sizes[1])
    low, high = gain - margin, gain + margin
    finding = (
        f"The box adds {gain:.2f} pages per visit"
        if low > 0
        else f"The box costs {-gain:.2f} pages per visit"
        if high < 0
        else unsure
    )
    figures = f"{means[0]:.2f} with it and {means[1]:.2f} with {against}"
    return Trial(
        control, sizes, means, (low, high), f"{finding}: {figures} (95% interval {low:+.2f} to {high:+.2f})."
    )
