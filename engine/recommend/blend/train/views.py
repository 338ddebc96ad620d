"""Visits, indexed by page as well."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from bayleaf.engine.kernels import Flags, Ints
from bayleaf.engine.visits import Visits

CACHED_VIEWS = 250_000  # about as many as stay in a processor's cache


class Views(NamedTuple):
    """Every view, with the views of each page and the distinct pages of each visit."""

    offsets: Ints
    pages: Ints
    visits: Ints
    fresh: Flags  # whether a view is its visit's first of that page
    by_page_starts: Ints
    by_page: Ints
    distinct_starts: Ints
    distinct: Ints


def grouped(visits: Visits, rows: Ints) -> Visits:
    """Those visits, and where they are many, in the order of their rarest pages.

    Counting reads all the visits of one page after another. Scattered, they keep it waiting for memory.
    """
    if len(visits.views) <= CACHED_VIEWS:
        return visits.take(rows)
    rarest = np.append(visits.matrix.indices, np.int32(0))[visits.matrix.indptr[1:][rows] - 1]
    return visits.take(rows[np.argsort(rarest, kind="stable")])


def indexed(visits: Visits) -> Views:
    pages, count = visits.views.astype(np.int32), len(visits.views)
    owners = np.repeat(np.arange(len(visits), dtype=np.int32), np.diff(visits.offsets))
    by_page = sparse.csr_array(
        (np.ones(count, bool), pages, np.arange(count + 1)), (count, len(visits.pages))
    ).tocsc()
    fresh = np.ones(count, bool)
    later, earlier = by_page.indices[1:], by_page.indices[:-1]
    fresh[later] = (owners[later] != owners[earlier]) | (pages[later] != pages[earlier])
    return Views(
        visits.offsets.astype(np.int64),
        pages,
        owners,
        fresh,
        by_page.indptr.astype(np.int64),
        by_page.indices.astype(np.int64),
        visits.matrix.indptr.astype(np.int64),
        visits.matrix.indices.astype(np.uint32),
    )
