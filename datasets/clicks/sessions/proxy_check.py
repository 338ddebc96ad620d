"""Notices when all visitors hide behind one address, as behind a proxy that the log does not see past."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from bayleaf.datasets.clicks.columns import Hashes
from bayleaf.datasets.clicks.hits import ADDRESS_BITS
from bayleaf.engine.errors import BayleafError

_LEAST_VIEWS = 20  # fewer may well be one person's
_MOST_PROXIES = 4
_LEAST_AGENTS = 5  # behind each of several proxies
_ADVICE = (
    "If the server is behind a proxy, log X-Forwarded-For or a cookie. "
    "`log_format=` or `visitor_column=` can name the field that tells visitors apart."
)


class AddressCounts(NamedTuple):
    views: int
    visitors: int
    busiest_visitor: int  # views
    addresses: list[tuple[int, int]]  # visitors and views of the most crowded

    @classmethod
    def of(cls, viewers: Hashes) -> Self:
        """From the visitor of each view, with each visitor's views together."""
        firsts = np.flatnonzero(np.append(True, viewers[1:] != viewers[:-1])[: len(viewers)])
        views = np.diff(firsts, append=len(viewers))
        _, address = np.unique(viewers[firsts] >> ADDRESS_BITS, return_inverse=True)
        visitors, totals = np.bincount(address), np.bincount(address, views)
        crowded = [
            (int(visitors[each]), int(totals[each]))
            for each in np.lexsort((totals, visitors))[-_MOST_PROXIES:]
        ]
        return cls(len(viewers), len(firsts), int(views.max(initial=0)), crowded)


def check_proxies(partitions: Sequence[AddressCounts], name: str) -> list[str]:
    """Stops where strangers would be taken for one visitor, and warns where only their agents part them."""
    views, visitors = (
        sum(partition.views for partition in partitions),
        sum(partition.visitors for partition in partitions),
    )
    if views < _LEAST_VIEWS:
        return []
    first, *others = sorted(
        (address for partition in partitions for address in partition.addresses), reverse=True
    )
    proxies = [first, *(address for address in others[: _MOST_PROXIES - 1] if address[0] >= _LEAST_AGENTS)]
    behind, viewed = map(sum, zip(*proxies, strict=True))
    if behind < 0.8 * visitors or viewed < 0.9 * views:
        return []
    if max(partition.busiest_visitor for partition in partitions) * len(proxies) >= 0.1 * views:
        raise BayleafError(f"All the traffic in {name} seems to come from one visitor. {_ADVICE}")
    return [
        f"The traffic in {name} seems to come from one address, so only agents part its visitors. {_ADVICE}"
    ]


def check_cdn(relayed: int, views: int, name: str) -> list[str]:
    """Warns where most views come from a CDN's own addresses."""
    if relayed * 2 <= views:
        return []
    return [
        f"The addresses in {name} are a CDN's, so visits are followed by agent and referrer, which is less "
        "exact. To log the real address, add the X-Forwarded-For or CF-Connecting-IP header to the log's "
        "format, or use nginx's real_ip_header or Apache's mod_remoteip."
    ]
