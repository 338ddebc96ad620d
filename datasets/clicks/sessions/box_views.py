"""Finds the views that the box caused. They show what it offered, and not what belongs together."""

import numpy as np

from bayleaf.datasets.clicks.hits import VIEW
from bayleaf.engine.pages.publishing.evidence import BY_BOX, Requests
from bayleaf.engine.visits import VISIT_PAUSE_SECONDS

_LATE_SECONDS = 10  # a click's report may reach the log after the view


def mark_box_views(requests: Requests) -> None:
    """Passes the mark of each click on to its visitor's views of that page, also after a reload."""
    clicked = requests.having(BY_BOX)
    if not clicked.any():
        return
    keys = requests.visitors.astype(np.int64) << 32 | requests.pages + 1
    rows = np.flatnonzero(clicked | requests.having(VIEW) & np.isin(keys, keys[clicked]))
    times = requests.times[rows] - _LATE_SECONDS * clicked[rows]
    order = np.lexsort((~clicked[rows], times, keys[rows]))
    rows, times = rows[order], times[order]
    latest = np.maximum.accumulate(np.arange(len(rows)) * clicked[rows])
    caused = clicked[rows[latest]] & (keys[rows[latest]] == keys[rows])
    requests.marks[rows[caused & (times - times[latest] < VISIT_PAUSE_SECONDS)]] |= BY_BOX
