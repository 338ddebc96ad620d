"""What a file's first lines tell about how all its lines are to be taken."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from bayleaf.datasets.clicks.columns import Column, Rows, id_numbers
from bayleaf.datasets.clicks.filter.clients import Proxies, client_addresses
from bayleaf.datasets.clicks.filter.visitors import Identity, identify, shared_ids
from bayleaf.datasets.clicks.formats.base import Format
from bayleaf.datasets.clicks.hits import ADDRESS_BITS
from bayleaf.datasets.clicks.options import ReadOptions
from bayleaf.datasets.clicks.sources import Source
from bayleaf.datasets.clicks.times import Convention, Times, is_ambiguous, read_times
from bayleaf.engine.errors import BayleafError
from bayleaf.engine.kernels import Ints
from bayleaf.engine.pages.addresses import split_host
from bayleaf.engine.progress import Progress

VIEW_EVENT = re.compile(
    rb"\$?(page|screen)?[ _-]?(view(ed)?|visit|load)|page|(viewed|loaded)( a)? page", re.IGNORECASE
)
_COMPACT_DATE = re.compile(rb"(199|20\d)\d[01]\d[0-3]\d")
_SPREADSHEET_DAYS = re.compile(rb"(3[6-9]|4\d|5\d)\d{3}([.,]\d+)?")  # the years 1998 to 2064


@dataclass(frozen=True)
class Profile:
    requests: bool  # a server's log, not a table of page views
    timed: bool
    proxies: Proxies
    shared: tuple[int, ...]  # the numbers of ids that stand for many people
    agents: bool  # browsers' agents are logged, so a request without one is a program's
    referrers: bool  # most visitors show one
    events: bool  # the event column tells page views from other events
    first_time: float
    referring_host: str  # the site's own, if its referrers show it
    convention: Convention = "dmy"
    host: str = ""  # where the lines name none, and other files are of other sites

    def times(self, rows: Rows) -> Times:
        if not self.timed:
            return Times(np.zeros(len(rows)), np.zeros(len(rows)))
        return read_times(rows.column("date", "time"), self.convention)

    def identify(self, rows: Rows, chosen: Ints, agents: Column[bytes]) -> Identity:
        visitors = identify(rows, chosen, agents, self.proxies, self.shared)
        addresses, users = client_addresses(rows, chosen, self.proxies), rows.column("user", rows=chosen)
        by_id = visitors >> ADDRESS_BITS != id_numbers(addresses) >> ADDRESS_BITS
        return Identity(visitors, addresses, by_id, (id_numbers(users) != 0) & ~users.array(b"0".__eq__))


def profile_of(
    source: Source, format: Format, sample: Rows, options: ReadOptions, progress: Progress
) -> Profile:
    convention = _convention(source, format, sample, options, progress)
    times = read_times(sample.column("date", "time"), convention).utc
    proxies = Proxies.seen_in(sample)
    shared = shared_ids(sample, times // 86400, proxies)
    visitors = identify(sample, np.arange(len(sample)), sample.column("agent"), proxies, shared)
    requests = bool(sample.cells.keys() & {"status", "request", "method"}) and _addresses(sample)

    def usual(role: str) -> bool:
        return len(np.unique(visitors[sample.filled(role)])) * 3 > len(np.unique(visitors))

    return Profile(
        requests=requests,
        timed=bool(sample.cells.keys() & {"time", "date"}),
        proxies=proxies,
        shared=shared,
        agents=usual("agent"),
        referrers=usual("referrer"),
        events=_names_views([sample] if requests else _read_on(source, format, sample, progress)),
        first_time=float(next(iter(times[~np.isnan(times)]), 0)),
        referring_host=_referring_host(sample),
        convention=convention,
    )


def _read_on(source: Source, format: Format, sample: Rows, progress: Progress) -> Iterator[Rows]:
    """The first records, and then all, for what only a later line may show. A pipe has only the first."""
    yield sample
    for block in format.blocks(source) if source.size is not None else ():
        progress.step(f"Looking through {source.name}", source.done, source.size)
        yield block()


def _names_views(blocks: Iterable[Rows]) -> bool:
    """An export that is sorted by event has its page views far from the start."""
    with_events = takewhile(lambda rows: "event" in rows.cells, blocks)
    return any(VIEW_EVENT.fullmatch(event) for rows in with_events for event in rows.column("event").values)


def _referring_host(sample: Rows) -> str:
    """The host of the referrers that name the site's own pages."""
    asked = {word for request in sample.column("request", "target").values for word in request.split()}
    referrers = (split_host(referrer.decode("latin-1")) for referrer in sample.column("referrer").values)
    hosts = Counter(host for host, path in referrers if path != "/" and path.encode("latin-1") in asked)
    return max(hosts, key=hosts.__getitem__, default="")


def _addresses(sample: Rows) -> bool:
    return "request" in sample.cells or any(b"/" in target for target in sample.column("target").values)


def _convention(
    source: Source, format: Format, sample: Rows, options: ReadOptions, progress: Progress
) -> Convention:
    """Reads on until a day above 12 settles the order of day and month."""
    values = [value for value in sample.column("date", "time").values if value]
    if values and all(map(_SPREADSHEET_DAYS.fullmatch, values)) and not all(map(bytes.isdigit, values)):
        return "days"
    if values and all(map(_COMPACT_DATE.fullmatch, values)):
        return "ymd"
    if options.date_order or not (example := next(filter(is_ambiguous, values[:50]), None)):
        return options.date_order or "dmy"
    days: set[float] = set()
    for rows in _read_on(source, format, sample, progress):
        day_first, month_first = (read_times(rows.column("date", "time"), order) for order in ("dmy", "mdy"))
        if lead := np.isnan(month_first.utc).sum() - np.isnan(day_first.utc).sum():
            return "dmy" if lead > 0 else "mdy"
        days.update(np.unique((day_first.utc + day_first.offset)[~np.isnan(day_first.utc)] // 86400))
    if len(days) == 1 and source.size is not None and not (options.since or options.until):
        return "dmy"  # the visits of one day are the same either way
    written = " ".join(example.decode(errors="replace").split())
    raise BayleafError(
        f"{source.name}: the time {written} may have the day or the month first. "
        "Say which with `date_order='dmy'` or `date_order='mdy'`."
    )
