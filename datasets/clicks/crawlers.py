"""Finds the programs that pass for browsers, by what they do."""

import numpy as np

from bayleaf.datasets.clicks.hits import BROWSES, MISSING, READS_ROBOTS, VIEW, Hits
from bayleaf.engine.kernels import Flags, Ints
from bayleaf.engine.visits import VISIT_PAUSE_SECONDS

BURSTS = ((30, 10), (60, 90))  # nobody views so many pages in so many seconds
LONGEST_VISIT = 500
LONGEST_VISIT_UNSEEN = 200  # for a visitor who is never seen to browse
MOST_VIEWS_UNSEEN = 20  # the same, in a log that shows others browsing
LEAST_PROBES = 10


def crawlers(hits: Hits, owners: Ints, referrers: bool) -> Flags:
    """Which hits are a crawler's. They come by owner, then by time."""
    count = int(owners.max(initial=0)) + 1

    def per_owner(kinds: int) -> Ints:
        return np.bincount(owners[hits.having(kinds)], minlength=count)

    views, missing, browses = per_owner(VIEW), per_owner(MISSING), per_owner(BROWSES) > 0
    found = (per_owner(READS_ROBOTS) > 0) | ((missing >= LEAST_PROBES) & (missing > 4 * views))
    if referrers:
        found |= ~browses & (views >= MOST_VIEWS_UNSEEN)

    busy = hits.having(VIEW) & (views >= BURSTS[0][0])[owners]
    who, times = owners[busy], hits.times[busy]
    for pages, seconds in BURSTS:
        first, last = slice(None, 1 - pages), slice(pages - 1, None)
        found[who[first][(who[first] == who[last]) & (times[last] - times[first] <= seconds)]] = True
    firsts = np.flatnonzero(
        (np.diff(who, prepend=-1) != 0) | (np.diff(times, prepend=0) >= VISIT_PAUSE_SECONDS)
    )
    longest = np.where(browses[who[firsts]], LONGEST_VISIT, LONGEST_VISIT_UNSEEN)
    found[who[firsts][np.diff(firsts, append=len(who)) >= longest]] = True
    return found[owners]
