"""Describes the shortlists of many queries, with the right answers, for the weights to learn from."""

from collections.abc import Sequence
from concurrent.futures import Executor
from typing import NamedTuple, Self

import numpy as np

from bayleaf.engine.kernels import Flags, Floats, Ints, kernel
from bayleaf.engine.network.network import Network
from bayleaf.engine.progress import Progress
from bayleaf.engine.recommend.blend.features import (
    LEAST_POSTERIOR,
    POSTERIOR,
    SHORTLIST,
    WHOLE_EVIDENCE,
    describe,
    feature_count,
    shortlist,
)
from bayleaf.engine.recommend.blend.pairs import Pairs
from bayleaf.engine.recommend.blend.train.queries import Queries

CHUNK = 1000  # queries per call of the kernel
STEP = np.float32(1 / 1024)  # features lie within ±32, so 16 bits hold them in half the memory


class Examples(NamedTuple):
    rows: Ints  # [query, place, feature], in units of STEP
    listed: Flags  # [query, place]: false where the site has too few pages to fill the list
    hits: Flags  # [query, place]
    viewed: Ints  # per query, the distinct pages of evidence
    wanted: Ints  # per query, on the list or not

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*parts, strict=True))) if len(parts) > 1 else parts[0]


def prepare(queries: Queries, network: Network, pairs: Pairs, pool: Executor, progress: Progress) -> Examples:
    """The pool describes the queries, while this thread follows with the network's posteriors."""
    offsets, clicks = queries.evidence.offsets.astype(np.int64), queries.evidence.views.astype(np.int32)
    count, length = len(queries.evidence), min(SHORTLIST, network.size)
    rows = np.zeros((count, length, feature_count(pairs)), np.int16)
    pages, posteriors = np.full((count, length), -1), np.zeros((count, length))
    barred = np.zeros(network.size, bool)

    def describe_chunk(first: int) -> int:
        chunk = slice(first, first + CHUNK)
        _describe_all(
            pairs, offsets[first:], clicks, queries.next, barred, network.priors, rows[chunk], pages[chunk]
        )
        return first

    bounds = offsets.tolist()
    for first in pool.map(describe_chunk, range(0, count, CHUNK)):
        progress.step("Trying the blend on held-out visits", first, count)
        for number in range(count)[first : first + CHUNK]:
            posteriors[number] = network.posteriors(clicks[bounds[number] : bounds[number + 1]])[
                pages[number]
            ]
    rows[:, :, POSTERIOR] = np.log(posteriors + LEAST_POSTERIOR) / STEP
    listed, hits = pages >= 0, np.zeros(pages.shape, bool)
    if listed.any():
        hits[listed] = queries.wanted.matrix[np.nonzero(listed)[0], pages[listed]]
    return Examples(
        rows, listed, hits, np.diff(queries.evidence.matrix.indptr), np.diff(queries.wanted.offsets)
    )


@kernel
def _describe_all(
    pairs: Pairs,
    offsets: Ints,
    clicks: Ints,
    next: bool,
    barred: Flags,
    priors: Floats,
    rows: Ints,
    pages: Ints,
) -> None:
    places, exact = np.empty(SHORTLIST, np.int32), np.empty((SHORTLIST, rows.shape[2]), np.float32)
    for number in range(len(rows)):
        listed = shortlist(
            pairs, clicks[offsets[number] : offsets[number + 1]], next, barred, clicks[:0], SHORTLIST
        )
        for place in range(len(listed.pages)):
            places[place], pages[number, place] = place, listed.pages[place]
        describe(pairs, listed, priors, places[: len(listed.pages)], WHOLE_EVIDENCE, exact)
        for place in range(len(listed.pages)):
            for feature in range(rows.shape[2]):
                rows[number, place, feature] = exact[place, feature] / STEP
