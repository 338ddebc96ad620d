"""Finds the programs that pass for browsers, by what each of them does."""

import numpy as np

from bayleaf.datasets.clicks.hits import BROWSES, READS_ROBOTS, TRUSTED, VIEW
from bayleaf.engine.kernels import Ints
from bayleaf.engine.pages.publishing.evidence import MISSING, Requests
from bayleaf.engine.visits import visit_starts

BURSTS = ((30, 10), (60, 90))  # nobody views so many pages in so many seconds
_LONGEST_VISIT = 500
_LONGEST_VISIT_UNSEEN = 200  # for a visitor who is never seen to browse
MOST_VIEWS_UNSEEN = 20  # the same, in a log that shows others browsing
LEAST_PROBES = 10
SIGNS = ("", "read robots.txt", "probe for pages", "never browse", "too fast", "endless visits")


def crawler_signs(hits: Requests, referrers: bool) -> Ints:
    """For each hit, the first of `SIGNS` that its visitor shows."""
    owners = hits.visitors
    count = int(owners.max(initial=0)) + 1

    def per_owner(marks: int) -> Ints:
        return np.bincount(owners[hits.having(marks)], minlength=count)

    views, missing, browses = per_owner(VIEW), per_owner(MISSING), per_owner(BROWSES) > 0
    busy = np.flatnonzero(hits.having(VIEW) & (views >= MOST_VIEWS_UNSEEN)[owners])
    busy = busy[_firsts(hits.where(busy))]
    who, times = owners[busy], hits.times[busy]
    fast, endless = np.zeros((2, count), bool)
    for pages, seconds in BURSTS:
        first, last = slice(None, 1 - pages), slice(pages - 1, None)
        fast[who[first][(who[first] == who[last]) & (times[last] - times[first] <= seconds)]] = True
    firsts = visit_starts(who, times)
    longest = np.where(browses[who[firsts]], _LONGEST_VISIT, _LONGEST_VISIT_UNSEEN)
    endless[who[firsts][np.diff(firsts, append=len(who)) >= longest]] = True
    probes = (missing >= LEAST_PROBES) & (missing > 4 * views)
    unseen = referrers & ~browses & (np.bincount(who, minlength=count) >= MOST_VIEWS_UNSEEN)
    signs = [per_owner(READS_ROBOTS) > 0, probes, unseen, fast, endless]
    earliest = np.where(per_owner(TRUSTED), 0, np.select(signs, range(1, len(SIGNS))))
    return earliest.astype(np.uint8)[owners]


def _firsts(views: Requests) -> Ints:
    """The views that do not repeat a page in the same instant, as a request that was logged twice does."""
    instants = np.zeros(len(views.times), np.int64)
    instants[visit_starts(views.visitors, views.times, pause=1e-9)] = 1
    return np.sort(np.unique(np.cumsum(instants) << 32 | views.pages, return_index=True)[1])
