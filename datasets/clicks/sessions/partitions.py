"""Turns a partition of the hits into visits. Each holds all that its visitors did, and so stands alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bayleaf.datasets.clicks.columns import Hashes, numbered
from bayleaf.datasets.clicks.hits import VIEW, Hits
from bayleaf.datasets.clicks.sessions.crawlers import SIGNS, crawler_signs
from bayleaf.datasets.clicks.sessions.gone import Answers
from bayleaf.datasets.clicks.sessions.proxy_check import AddressCounts
from bayleaf.engine.kernels import Floats, Ints
from bayleaf.engine.visits import VISIT_PAUSE_SECONDS, Visits, visit_starts


@dataclass(frozen=True)
class SessionOptions:
    by_visitor: bool
    find_crawlers: bool
    referrers: bool  # whether browsers show themselves in these logs


class Partition(NamedTuple):
    visitors: Hashes  # per visit, as are the next two
    starts: Floats
    lengths: Ints
    pages: Hashes
    views: Ints  # numbers into `pages`
    end: float
    crawled: Ints  # views, by the sign that gave their crawler away
    answers: Answers
    addresses: AddressCounts


def build_partition(method: SessionOptions, *parts: Hits) -> Partition:
    """`parts` are in the order of their lines, which settles ties in time."""
    hits, owners = _by_visitor(Hits.joined(parts))
    is_view = hits.having(VIEW)
    addresses = AddressCounts.of(hits.visitors[is_view])
    signs = (
        crawler_signs(hits, owners, method.referrers) if method.find_crawlers else np.zeros_like(hits.kinds)
    )
    views = hits.where(np.flatnonzero(is_view & (signs == 0)))
    firsts = visit_starts(views.visitors, views.times, np.inf if method.by_visitor else VISIT_PAUSE_SECONDS)
    return Partition(
        views.visitors[firsts],
        views.times[firsts],
        np.diff(firsts, append=len(views.times)),
        *numbered(views.pages),
        end=float(views.times.max(initial=0)),
        crawled=np.bincount(signs[is_view], minlength=len(SIGNS)),
        answers=Answers.of(hits, signs > 0),
        addresses=addresses,
    )


def join_partitions(
    partitions: Sequence[Partition], names: dict[int, str], timed: bool
) -> tuple[Visits, Hashes]:
    """The visits by their start, and the number behind each page. Partitions come in their order."""
    pages, places = numbered(np.concatenate([partition.pages for partition in partitions]))
    renumberings = np.split(places, np.cumsum([len(partition.pages) for partition in partitions])[:-1])
    views = np.concatenate([new.take(each.views) for new, each in zip(renumberings, partitions, strict=True)])
    visitors, starts, lengths = map(
        np.concatenate, zip(*(partition[:3] for partition in partitions), strict=True)
    )
    owners = np.cumsum(np.diff(visitors, prepend=visitors[:1]) != 0, dtype=np.int32)  # they come sorted
    visits = Visits(
        [names[page] for page in pages.tolist()],
        np.concatenate(([0], np.cumsum(lengths))),
        views,
        starts=starts if timed else None,
        visitors=owners,
    )
    return visits.take(np.argsort(starts, kind="stable")), pages


def _by_visitor(hits: Hits) -> tuple[Hits, Ints]:
    """The hits by visitor and then by time, and the visitors numbered from 0."""
    by_time = np.argsort(hits.times, kind="stable")
    visitors, codes = numbered(hits.visitors)
    ranks = np.empty(len(visitors), np.int64)
    ranks[np.argsort(visitors)] = np.arange(len(visitors))
    keys = ranks[codes[by_time]] << 32 | np.arange(len(by_time))
    keys.sort()  # much faster than a stable sort of the visitors
    return hits.where(by_time[keys & 0xFFFFFFFF]), keys >> 32
