"""Describes the shortlists of many queries, with the right answers, for the weights to learn from."""

from collections.abc import Sequence
from concurrent.futures import Executor
from typing import NamedTuple, Self

import numpy as np

from bayleaf.engine.kernels import Flags, Ints
from bayleaf.engine.network.network import Network
from bayleaf.engine.progress import Progress
from bayleaf.engine.recommend.blend.features import (
    describe_queries,
    feature_count,
)
from bayleaf.engine.recommend.blend.links import Links
from bayleaf.engine.recommend.blend.pairs import Pairs
from bayleaf.engine.recommend.blend.shortlist import SHORTLIST, Scratch
from bayleaf.engine.recommend.blend.train.queries import Queries
from bayleaf.engine.recommend.blend.tree import PageTree

CHUNK = 1000  # queries per call of the kernel


class TrainingData(NamedTuple):
    rows: Ints  # [query, place, feature], in units of FEATURE_STEP
    listed: Flags  # [query, place]: false where the site has too few pages to fill the list
    hits: Flags  # [query, place]
    viewed: Ints  # per query, the distinct pages of evidence
    wanted: Ints  # per query, on the list or not

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*parts, strict=True))) if len(parts) > 1 else parts[0]


def prepare(
    queries: Queries,
    network: Network,
    pairs: Pairs,
    links: Links,
    barred: Flags,
    pool: Executor,
    progress: Progress,
) -> TrainingData:
    offsets, clicks = queries.evidence.offsets.astype(np.int64), queries.evidence.views.astype(np.int32)
    count, length = len(queries.evidence), min(SHORTLIST, network.size)
    rows = np.zeros((count, length, feature_count(pairs, links)), np.int16)
    pages, tree = np.full((count, length), -1), PageTree.of(network)

    def describe_chunk(first: int) -> int:
        chunk, tables = slice(first, first + CHUNK), (pairs, links, tree, Scratch.of(network.size))
        describe_queries(*tables, offsets[first:], clicks, queries.next, barred, rows[chunk], pages[chunk])
        return first

    for first in pool.map(describe_chunk, range(0, count, CHUNK)):
        progress.step("Trying the blend on held-out visits", first, count)
    listed, hits = pages >= 0, np.zeros(pages.shape, bool)
    if listed.any():
        hits[listed] = queries.wanted.matrix[np.nonzero(listed)[0], pages[listed]]
    return TrainingData(
        rows, listed, hits, np.diff(queries.evidence.matrix.indptr), np.diff(queries.wanted.offsets)
    )
