"""Follows each visitor in a partition of the hits. Each holds all that its visitors did."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bayleaf.datasets.clicks.columns import Hashes, numbered
from bayleaf.datasets.clicks.hits import IS_ASSET, RELAYED, SENT_FORM, SENT_LOG_IN, VIEW, Hits, PackedHits
from bayleaf.datasets.clicks.sessions.box_views import mark_box_views
from bayleaf.datasets.clicks.sessions.chains import chains
from bayleaf.datasets.clicks.sessions.crawlers import SIGNS, crawler_signs
from bayleaf.datasets.clicks.sessions.proxy_check import AddressCounts
from bayleaf.engine.kernels import Flags, Ints
from bayleaf.engine.pages.publishing import evidence as shown
from bayleaf.engine.pages.publishing.evidence import Requests
from bayleaf.engine.visits import VISIT_PAUSE_SECONDS, step_marks

_FOLLOWING_SECONDS = 10  # from a redirect to the page that it leads to


@dataclass(frozen=True)
class SessionOptions:
    from_server: bool  # requests with their times
    find_crawlers: bool
    timed: bool  # with dates, and not just in order
    referrers: bool  # whether browsers show themselves in these logs
    page_referrers: bool  # whether those name the site's pages


class Partition(NamedTuple):
    """In its requests, pages are numbers into `pages`, visitors count from 0, and people are networks."""

    pages: Hashes
    views: Requests
    answers: Requests
    agents: Ints  # per view, as are the titles
    titles: Ints
    repeated: int  # views, as are the next two
    relayed: int
    crawled: Ints  # by the sign that gave their crawler away
    addresses: AddressCounts


def build_partition(method: SessionOptions, *parts: Hits | PackedHits) -> Partition:
    """`parts` are in the order of their lines, which settles ties in time."""
    hits = Hits.joined(parts)
    hits["file"][:] = hits.stretches() * method.timed
    hits, owners = _by_visitor(hits)
    pages, codes = numbered(np.concatenate([np.zeros(1, np.uint64), hits["page"], hits["referrer"]]))
    asked, links = np.split(codes[1:] - 1, 2)  # 0 is no page, and becomes -1
    times, marks, sizes = (hits[name].copy() for name in ("time", "marks", "size"))
    requests = Requests(asked, owners, hits["network"].copy(), times, marks, links, sizes)
    repeated = _repeated(requests, hits["file"]) if hits["file"].any() else owners[:0]
    marks[repeated] = 0
    relayed = requests.having(RELAYED)
    addresses = AddressCounts.of(hits["visitor"][requests.having(VIEW) & ~relayed])
    relayed_views = np.count_nonzero(requests.having(VIEW) & relayed)
    _mark_sequels(requests)
    mark_box_views(requests)
    _mark_log_ins(requests)
    if method.referrers and relayed.any():
        order, owners = chains(requests, relayed, method.page_referrers)
        hits, requests = hits.where(order), requests.where(order)._replace(visitors=owners)

    loads = np.zeros(owners.max(initial=0) + 1, np.int32)
    loads[owners[requests.having(IS_ASSET)]] = shown.LOADS_ASSETS
    requests.marks[:] |= loads.take(owners)
    is_view = requests.having(VIEW)
    signs = (
        crawler_signs(requests, method.referrers) if method.find_crawlers else np.zeros(len(hits), np.uint8)
    )
    kept = np.flatnonzero(is_view & (signs == 0))
    requests.marks[signs > 0] |= shown.IS_CRAWLER
    return Partition(
        pages[1:],
        _paced(requests.where(kept), method),
        _answers(requests, ~is_view | (signs > 0)),
        hits["agent"][kept],
        hits["title"][kept],
        len(repeated),
        int(relayed_views),
        np.bincount(signs[is_view], minlength=len(SIGNS)),
        addresses,
    )


def _by_visitor(hits: Hits) -> tuple[Hits, Ints]:
    """The hits by visitor and then by time, and the visitors numbered from 0."""
    by_time = np.argsort(hits["time"], kind="stable")
    visitors, codes = numbered(hits["visitor"])
    ranks = np.empty(len(visitors), np.int64)
    ranks[np.argsort(visitors)] = np.arange(len(visitors))
    keys = ranks[codes[by_time]] << 32 | np.arange(len(by_time))
    keys.sort()  # much faster than a stable sort of the visitors
    return hits.where(by_time[keys & 0xFFFFFFFF]), (keys >> 32).astype(np.int32)


def _repeated(requests: Requests, files: Ints) -> Ints:
    """The views that an earlier file has too, with the same visitor, time and page."""
    rows = np.flatnonzero(requests.having(VIEW))
    tied = np.diff(requests.times[rows], prepend=np.nan) == 0
    views = requests.where(rows := rows[tied | np.roll(tied, -1)])
    instants = np.cumsum((np.diff(views.visitors, prepend=0) != 0) | (np.diff(views.times, prepend=0) != 0))
    distinct, codes = numbered(instants << 32 | views.pages)
    first_file = np.full(len(distinct), np.iinfo(files.dtype).max, files.dtype)
    np.minimum.at(first_file, codes, files[rows])
    return np.asarray(rows[files[rows] > first_file[codes]])


def _mark_sequels(requests: Requests) -> None:
    """Notes where each redirect led, and which views follow a sent form."""
    visitors, times, marks = requests.visitors, requests.times, requests.marks
    views = np.flatnonzero(requests.having(VIEW))
    requests.links[requests.having(shown.FAILED)] = -1
    if len(views):
        redirects = np.flatnonzero(requests.having(shown.MOVED | shown.REDIRECTED | SENT_FORM))
        after = views.take(np.searchsorted(views, redirects), mode="clip")
        led = (after > redirects) & (visitors[after] == visitors[redirects])
        led &= times[after] - times[redirects] <= _FOLLOWING_SECONDS
        requests.links[redirects[led]] = requests.pages[after[led]]
        marks[after[led & (marks[redirects] & SENT_FORM != 0)]] |= shown.AFTER_FORM


def _mark_log_ins(requests: Requests) -> None:
    """Notes the views that follow a log-in, and the redirects that asked for one.

    A log-in form is known by its name, or by a detour: /inbox redirects to a form that leads back to /inbox.
    """
    visitors, pages, marks = requests.visitors, requests.pages, requests.marks
    passed = requests.having(SENT_LOG_IN)
    redirects = np.flatnonzero(requests.having(shown.REDIRECTED) & (requests.links >= 0))
    if len(redirects := redirects[requests.links[redirects] != pages[redirects]]):
        views = np.flatnonzero(requests.having(VIEW))
        back = views.take(np.searchsorted(views, redirects) + 1, mode="clip")
        detours = (visitors[back] == visitors[redirects]) & (pages[back] == pages[redirects])
        detours &= marks[back] & shown.AFTER_FORM != 0
        marks[redirects[detours]] |= shown.CHALLENGED
        passed[back[detours]] = True
    if passed.any():
        latest = np.maximum.accumulate(np.arange(len(passed)) * passed)
        since = passed[latest] & (visitors[latest] == visitors)
        # Behind a CDN, the same agent is soon somebody else's.
        since &= ~requests.having(RELAYED) | (requests.times - requests.times[latest] < VISIT_PAUSE_SECONDS)
        marks[since] |= shown.SIGNED_IN


def _paced(views: Requests, method: SessionOptions) -> Requests:
    """With the marks of their places in visits, and one network for each visitor: its user, if any."""
    steps = step_marks(views.visitors, views.times * method.timed)
    if method.from_server:
        steps[(steps != 0) & (np.diff(views.times, prepend=0) <= shown.AT_ONCE_SECONDS)] |= shown.AT_ONCE
    best = np.zeros(views.visitors.max(initial=0) + 1, np.int64)
    np.maximum.at(best, views.visitors, views.having(shown.LOGGED_IN).astype(np.int64) << 32 | views.people)
    return views._replace(marks=views.marks | steps, people=best.astype(np.uint32).take(views.visitors))


def _answers(requests: Requests, others: Flags) -> Requests:
    """All failures, and the last time that each visitor was served each page in each way."""
    served = np.flatnonzero(others & requests.having(shown.SERVED))
    _, ways = numbered(requests.visitors[served].astype(np.int64) << 32 | requests.marks[served])
    distinct, codes = numbered(ways.astype(np.int64) << 32 | requests.pages[served])
    last = np.zeros(len(distinct), np.intp)
    np.maximum.at(last, codes, served)
    return requests.where(np.sort(np.append(last, np.flatnonzero(requests.having(shown.FAILED)))))
