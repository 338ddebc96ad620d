"""Adds new hits to the stored ones: without addresses, without repeats, and with each visit in one piece.

Of an address, only a tag of 16 salted bits is kept. Some 65,000 IPv4 addresses share each tag, so trying
them all finds no visitor. Yet one person who comes back every night has one tag, and never passes for the
three people who make a page public. A visitor's number is that tag and a serial number.
"""

from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from bayleaf.datasets.clicks.columns import Hashes, numbered
from bayleaf.datasets.clicks.hits import ADDRESS_BITS, IS_ASSET, READS_ROBOTS, SENT_LOG_IN, VIEW, Hits
from bayleaf.engine.kernels import Flags, Floats, Ints
from bayleaf.engine.pages.publishing import evidence as shown
from bayleaf.engine.visits import VISIT_PAUSE_SECONDS

MAX_DAYS = 400  # a year's seasons, and some to spare
MAX_HITS = 10_000_000

_TAG_BYTES = 2
_TAG_SHIFT = np.uint64(64 - 8 * _TAG_BYTES)
_RISK, _RISK_IF_MARKED = 0.0001, 0.01  # of taking a stranger for a visitor who comes back
_SORTS = VIEW | IS_ASSET | shown.SERVED | shown.FAILED | shown.IS_BOT  # the marks that the line alone decides
_DAY = 86_400


def merged(stored: Hits, new: Hits, salt: bytes) -> Hits:
    """`new` are as the filter gives them. The result is by time."""
    if len(new):
        new, first_serial = _anonymous(new, salt), int(stored["visitor"].astype(np.uint32).max(initial=0)) + 1
        new["visitor"][:] += np.uint64(first_serial)
        new["file"][:] = new.stretches()
        _join_visitors(stored, new)
        stored = Hits.joined([stored, new.where(np.flatnonzero(~_repeats(stored, new)))])
        stored["file"][:] = 0
    return stored.where(np.argsort(stored["time"], kind="stable"))


def within_limits(hits: Hits) -> Hits:
    """The latest hits. Only days with requests count, so a pause or a wrong clock pushes nothing out."""
    starts = _day_starts(hits)[-MAX_DAYS:]
    return Hits(hits.records[max(*starts[:1].tolist(), len(hits) - MAX_HITS, 0) :])


def _day_starts(hits: Hits) -> Ints:
    """Of hits that come by time."""
    return np.flatnonzero(np.diff(hits["time"] // _DAY, prepend=-np.inf))


def _anonymous(hits: Hits, salt: bytes) -> Hits:
    """Visitors count from 0. A visitor and its network have one tag where both come from one address."""
    hits = Hits(hits.records.copy())
    own = (hits["visitor"] >> ADDRESS_BITS).astype(np.uint32)
    networks = np.where((hits["network"] == 0) & ~hits.having(shown.IS_BOT), own, hits["network"])
    distinct, codes = numbered(np.append(own, networks))
    digests = (blake2b(each.to_bytes(4), digest_size=_TAG_BYTES, key=salt) for each in distinct.tolist())
    tags = np.frombuffer(b"".join(each.digest() for each in digests), f"<u{_TAG_BYTES}").astype(np.uint64)
    own_tags, network_tags = np.split(tags[codes], 2)
    hits["visitor"][:] = own_tags << _TAG_SHIFT | numbered(hits["visitor"].copy())[1].astype(np.uint64)
    hits["network"][:] = np.where(networks, network_tags + 1, 0)
    return hits


def _join_visitors(stored: Hits, new: Hits) -> None:
    """A new visitor takes the number of the stored one with its tag and agent who is nearest in time."""
    if not len(stored):
        return
    devices = [each["visitor"] >> _TAG_SHIFT << _TAG_SHIFT | each["agent"] for each in (stored, new)]
    alike = np.flatnonzero(np.isin(*devices))
    if not len(alike):
        return
    nearest, gaps = _nearest(devices[0][alike], stored["time"][alike], devices[1], new["time"])
    rows = np.flatnonzero(gaps <= _longest_gaps(stored)[alike[nearest]])
    rows = rows[np.argsort(gaps[rows], kind="stable")]
    earlier, (visitors, codes) = stored["visitor"][alike[nearest]], numbered(new["visitor"].copy())
    for side in (codes, earlier):  # each has one partner at most
        rows = rows[np.sort(np.unique(side[rows], return_index=True)[1])]
    visitors = visitors.copy()
    visitors[codes[rows]] = earlier[rows]
    new["visitor"][:] = visitors[codes]


def _nearest(keys: Hashes, times: Floats, asked: Hashes, when: Floats) -> tuple[Ints, Floats]:
    """For each asked key, the row with that key that is nearest in time, and the gap; infinite if none."""
    codes = numbered(np.append(keys, asked))[1].astype(np.int64)
    moments = np.unique(np.append(times, when), return_inverse=True)[1]
    places, sought = np.split(codes << 32 | moments, [len(keys)])
    order = np.argsort(places)
    around = order.take(np.searchsorted(places[order], sought) + np.array([[-1], [0]]), mode="clip")
    gaps = np.where(keys[around] == asked, np.abs(times[around] - when), np.inf)
    return np.where(gaps[0] < gaps[1], around[0], around[1]), gaps.min(0)


def _longest_gaps(stored: Hits) -> Floats:
    """For each hit, how much later its visitor is still known by its tag. A visit is always joined.

    The more visitors an agent has, the sooner a stranger has the same tag. Crawlers and those who logged in
    are few, and worth more risk: a stranger who is taken for one gets no page published.
    """
    visitors, codes = numbered(stored["visitor"].copy())
    agents, marked = np.zeros(len(visitors), np.uint32), np.zeros(len(visitors), np.uint8)
    agents[codes], marked[codes[stored.having(READS_ROBOTS | SENT_LOG_IN)]] = stored["agent"], 1
    crowds = _groups(agents, marked)
    share = np.where(marked, _RISK_IF_MARKED, _RISK) * 256**_TAG_BYTES / np.bincount(crowds)[crowds]
    gaps = np.where(share >= 1, MAX_DAYS * _DAY, share * len(_day_starts(stored)) * _DAY)
    return np.maximum(gaps, VISIT_PAUSE_SECONDS)[codes]


def _repeats(stored: Hits, new: Hits) -> Flags:
    """The new hits that are stored, or stand in an earlier file. One file may hold a request twice."""
    during = (stored["time"] >= new["time"].min()) & (stored["time"] <= new["time"].max())
    hits = Hits.joined([stored.where(np.flatnonzero(during)), new])
    files = hits["file"] + (np.arange(len(hits)) >= during.sum())
    lines = _groups(hits["time"], hits["page"], hits["network"], hits["agent"], hits["marks"] & _SORTS)
    in_file = _groups(lines, files)
    return (_ranks(_groups(lines, _ranks(in_file))) > 0)[len(hits) - len(new) :]


def _groups(*columns: NDArray[np.generic]) -> Ints:
    """A number for each row, the same for equal rows."""
    groups: Ints = np.zeros(len(columns[0]), np.int32)
    for column in columns:
        groups = numbered(groups.astype(np.int64) << 32 | numbered(np.ascontiguousarray(column))[1])[1]
    return groups


def _ranks(groups: Ints) -> Ints:
    """How many earlier rows each row's group has."""
    order, sizes = np.argsort(groups, kind="stable"), np.bincount(groups)
    ranks = np.empty(len(groups), np.int64)
    ranks[order] = np.arange(len(groups)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return ranks
