"""Parts the people whom a CDN's addresses hide, and who share an agent, by the links that they followed."""

import numpy as np

from bayleaf.datasets.clicks.columns import numbered
from bayleaf.datasets.clicks.hits import IS_ASSET, VIEW
from bayleaf.engine.kernels import Flags, Ints
from bayleaf.engine.pages.publishing.evidence import (
    AT_ONCE_SECONDS,
    FROM_INSIDE,
    FROM_OUTSIDE,
    IS_BOT,
    Requests,
)
from bayleaf.engine.visits import VISIT_PAUSE_SECONDS


def chains(requests: Requests, relayed: Flags, by_page: bool) -> tuple[Ints, Ints]:
    """A new order and new visitors. A request goes on from its agent's latest view of its referrer, if any.

    Without `by_page`, referrers name only a host, so a request that has one goes on from any latest view.
    """
    rows = np.arange(len(relayed))
    firsts = np.maximum.accumulate(rows * (np.diff(requests.visitors, prepend=0) != 0))
    relayed = relayed & ~requests.having(IS_BOT)
    roots = np.where(relayed, rows, firsts)

    places = np.flatnonzero(relayed & requests.having(VIEW | IS_ASSET))
    views, agents = requests.where(places), requests.visitors[places].astype(np.int64) << 32
    pages, links = views.pages, views.links
    if not by_page:
        pages, links = pages * 0, np.where(views.having(FROM_INSIDE | FROM_OUTSIDE), 0, -1)
    _, codes = numbered(np.append(agents + pages, agents + links))
    shown, referring = np.split(codes.astype(np.int64) << 32 | np.tile(places, 2), 2)
    shown = np.sort(shown[views.having(VIEW)])
    latest = np.append(shown, -1 << 32)[np.searchsorted(shown, referring) - 1]
    before = latest & 0xFFFFFFFF
    goes_on = (latest >> 32 == referring >> 32) & (before < places)
    goes_on &= views.times - requests.times[before] < VISIT_PAUSE_SECONDS
    # A page that a script drew is in no line, but its calls come together.
    together = (np.diff(agents + links, prepend=-1) == 0) & (links >= 0)
    together &= np.diff(views.times, prepend=0) <= AT_ONCE_SECONDS
    roots[places[together]] = np.roll(places, 1)[together]
    roots[places[goes_on]] = before[goes_on]

    while ((earlier := roots[roots]) != roots).any():
        roots = earlier
    order = np.argsort(roots, kind="stable")
    return order, np.cumsum(np.diff(roots[order], prepend=0) != 0, dtype=np.int32)
