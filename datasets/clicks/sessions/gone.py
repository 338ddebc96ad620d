"""Finds the pages that the site no longer serves."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from bayleaf.datasets.clicks.columns import Hashes, numbered
from bayleaf.datasets.clicks.hits import BOT, MISSING, MOVED, SERVED, VIEW, Hits
from bayleaf.engine.kernels import Flags, Floats

_FOLLOWING_SECONDS = 10


class Answers(NamedTuple):
    """When each page was last served, and who was told otherwise."""

    pages: Hashes
    last_served: Floats
    failures: Hits  # each visitor's last for each page. VIEW marks a redirect that led to another page

    @classmethod
    def of(cls, hits: Hits, is_crawler: Flags) -> Self:
        """From hits by visitor and then by time."""
        served = hits.having(SERVED)
        pages, codes = numbered(hits.pages[served])
        last_served = np.zeros(len(pages))
        np.maximum.at(last_served, codes, hits.times[served])

        answered = np.flatnonzero(hits.having(SERVED | MISSING | MOVED))
        places = np.flatnonzero(~served[answered])
        failures, following = (
            hits.where(answered[places]),
            hits.where(answered[np.minimum(places + 1, len(answered) - 1)]),
        )
        led_away = (following.visitors == failures.visitors) & following.having(VIEW)
        led_away &= following.times - failures.times <= _FOLLOWING_SECONDS
        failures.kinds[led_away] |= VIEW
        failures.kinds[is_crawler[answered[places]]] |= BOT
        _, lasts = np.unique((failures.visitors + 3 * failures.pages)[::-1], return_index=True)
        return cls(pages, last_served, failures.where(len(places) - 1 - lasts))


def gone(pages: Hashes, partitions: Sequence[Answers]) -> Flags:
    """Whether, since it was last served, enough visitors were told that a page is missing or has moved."""
    failures = Hits.joined([partition.failures for partition in partitions])
    everything, codes = numbered(
        np.concatenate([pages, failures.pages, *(partition.pages for partition in partitions)])
    )
    _, failed, served = np.split(codes, np.cumsum([len(pages), len(failures.pages)]))
    last_served = np.zeros(len(everything))
    np.maximum.at(last_served, served, np.concatenate([partition.last_served for partition in partitions]))
    since = failures.times > last_served[failed]

    # A page is gone at a weight of 6: one person, or two bots. But where live pages answer 301 too, as from
    # http to https, a redirect that nobody followed to another page says little.
    is_bot = failures.having(BOT)
    weights = np.where(is_bot, 3, 6)
    if (failures.having(MOVED) & ~since).any():
        doubtful = failures.having(MOVED) & ~failures.having(VIEW)
        weights[doubtful] = np.where(is_bot[doubtful], 0, 2)
    else:
        weights[failures.having(MOVED) & is_bot] = 2
    return np.bincount(failed[since], weights[since], len(pages))[: len(pages)] >= 6
