"""What a sample of a file's lines tells about how all its lines are to be taken."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, takewhile

import numpy as np

from bayleaf.datasets.clicks.columns import Column, Rows
from bayleaf.datasets.clicks.filter.clients import Proxies
from bayleaf.datasets.clicks.filter.visitors import Identity, Ids, identify
from bayleaf.datasets.clicks.formats import roles
from bayleaf.datasets.clicks.formats.base import Format
from bayleaf.datasets.clicks.formats.roles import TIMES
from bayleaf.datasets.clicks.sources import Source
from bayleaf.engine.arrow import from_bytes
from bayleaf.engine.kernels import Ints
from bayleaf.engine.pages.addresses import split_host
from bayleaf.engine.progress import Progress
from bayleaf.engine.times import DateOrder, Times, are_dates, numeric_dates, read_times

IS_VIEW = re.compile(roles.VIEW_EVENT.encode())


@dataclass(frozen=True)
class Profile:
    requests: bool  # a server's log, not a table of page views
    timed: bool  # by dates; times that count from the start of a visit only order its views
    proxies: Proxies
    ids: Ids
    agents: bool  # browsers' agents are logged, so a request without one is a program's
    referrers: bool  # most visitors show one
    events: bool  # the event column tells page views from other events
    first_time: bytes  # as it is written
    dates: frozenset[str]  # those whose day and month could be either way round
    referring_host: str  # the site's own, if its referrers show it
    date_order: DateOrder = "dmy"
    host: str = ""  # where the lines name none, and other files are of other sites

    def times(self, rows: Rows) -> Times:
        if not rows.among(*TIMES):
            return Times(np.zeros(len(rows)), np.zeros(len(rows)))
        return read_times(rows.texts(*TIMES), self.date_order, elapsed=not self.timed)

    def begins(self) -> float:
        return float(np.nan_to_num(read_times(from_bytes([self.first_time]), self.date_order).utc[0]))

    def identify(self, rows: Rows, chosen: Ints, agents: Column[bytes]) -> Identity:
        return identify(rows, chosen, agents, self.proxies, self.ids)


def profile_of(sample: Rows, later: Iterable[Rows] = ()) -> Profile:
    """`later` is looked at only for what the sample does not show."""
    requests = bool(sample.cells.keys() & {"status", "request", "method"}) and _addresses(sample)
    texts = sample.texts(*TIMES)
    times = np.fmax(read_times(texts, "dmy").utc, read_times(texts, "mdy").utc)
    timed, first = bool(sample.among(*TIMES)) and are_dates(texts), np.flatnonzero(times > 0)[:1]
    proxies = Proxies.seen_in(sample)
    ids = Ids.seen_in(sample, np.nan_to_num(times) // 86400 * timed, proxies)
    visitors = identify(sample, np.arange(len(sample)), sample.column("agent"), proxies, ids).visitors

    def usual(role: str) -> bool:
        return len(np.unique(visitors[sample.filled(role)])) * 3 > len(np.unique(visitors))

    return Profile(
        requests=requests,
        timed=timed,
        proxies=proxies,
        ids=ids,
        agents=usual("agent"),
        referrers=usual("referrer"),
        events=_names_views(chain([sample], () if requests else later)),
        first_time=b"".join(texts[int(row)].as_py() for row in first),
        dates=frozenset(numeric_dates(texts)),
        referring_host=_referring_host(sample),
    )


def read_on(source: Source, format: Format, progress: Progress) -> Iterator[Rows]:
    """All records, for what the sample does not show. A pipe cannot be read twice, and gives none."""
    for block in format.blocks(source) if source.size is not None else ():
        progress.step(f"Looking through {source.name}", source.done, source.size)
        yield block()


def _names_views(blocks: Iterable[Rows]) -> bool:
    """An export that is sorted by event has its page views far from the start."""
    with_events = takewhile(lambda rows: "event" in rows.cells, blocks)
    return any(IS_VIEW.fullmatch(event) for rows in with_events for event in rows.column("event").values)


def _referring_host(sample: Rows) -> str:
    """The host of the referrers that name the site's own pages."""
    asked = {word for request in sample.column("request", "target").values for word in request.split()}
    referrers = (split_host(referrer.decode("latin-1")) for referrer in sample.column("referrer").values)
    hosts = Counter(host for host, path in referrers if path != "/" and path.encode("latin-1") in asked)
    return max(hosts, key=hosts.__getitem__, default="")


def _addresses(sample: Rows) -> bool:
    return "request" in sample.cells or any(b"/" in target for target in sample.column("target").values)
