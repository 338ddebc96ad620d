"""Parts the people whom a CDN's addresses hide, and who share an agent, by the links that they followed."""

import numpy as np

from bayleaf.datasets.clicks.columns import numbered
from bayleaf.datasets.clicks.hits import VIEW
from bayleaf.engine.kernels import Flags, Ints
from bayleaf.engine.pages.publishing.evidence import BOT, Requests
from bayleaf.engine.visits import VISIT_PAUSE_SECONDS


def chains(requests: Requests, relayed: Flags) -> tuple[Ints, Ints]:
    """A new order and new visitors. A view goes on from its agent's latest view of its referrer, if any."""
    rows = np.arange(len(relayed))
    firsts = np.maximum.accumulate(rows * (np.diff(requests.visitors, prepend=0) != 0))
    relayed = relayed & ~requests.having(BOT)
    roots = np.where(relayed, rows, firsts)

    places = np.flatnonzero(relayed & requests.having(VIEW))
    views, agents = requests.where(places), requests.visitors[places].astype(np.int64) << 32
    _, codes = numbered(np.append(agents + views.pages, agents + views.links))
    shown, referring = np.split(codes.astype(np.int64) << 32 | np.tile(places, 2), 2)
    shown.sort()
    latest = shown.take(np.searchsorted(shown, referring) - 1, mode="clip") if len(shown) else shown
    before = latest & 0xFFFFFFFF
    goes_on = (latest >> 32 == referring >> 32) & (before < places)
    goes_on &= views.times - requests.times[before] < VISIT_PAUSE_SECONDS
    roots[places[goes_on]] = before[goes_on]

    while ((earlier := roots[roots]) != roots).any():
        roots = earlier
    order = np.argsort(roots, kind="stable")
    return order, np.cumsum(np.diff(roots[order], prepend=0) != 0, dtype=np.int32)
