"""Draws queries with known answers from held-out visits."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from bayleaf.engine.kernels import Flags, Ints
from bayleaf.engine.recommend.blend.train.views import indexed
from bayleaf.engine.visits import Visits

LONG_VISIT = 5  # pages
LONGEST_WEIGHT = 32


class Queries(NamedTuple):
    evidence: Visits
    wanted: Visits
    next: bool = False


def sets_to_rank(visits: Visits, count: int, random: Generator) -> Queries:
    """Mostly a few pages of a long visit, when there is most to suggest; also any part of any visit.

    Where the visits are too few for `count` such queries, single pages of any visit make up the rest.
    """
    lengths = np.diff(visits.matrix.indptr)
    long = _cycled(lengths >= LONG_VISIT, count * 2 // 3, 5)
    others = _cycled(lengths > 1, count - len(long), 2)
    nearly_all = random.random(len(others)) < 0.5
    sizes = np.where(nearly_all, lengths[others] - 1, random.integers(1, lengths[others]))
    singles = _cycled(lengths > 1, count - len(long) - len(others), 8)
    sizes = np.concatenate((random.integers(1, LONG_VISIT, len(long)), sizes, np.ones(len(singles), int)))
    return _split(visits, np.concatenate((long, others, singles)), sizes, random)


def sets_to_calibrate(visits: Visits, count: int, random: Generator) -> Queries:
    """As a site would ask: a visit counts once for each page it views, and may have nothing left to view."""
    lengths = np.diff(visits.matrix.indptr)
    rows = random.permutation(np.repeat(np.arange(len(visits)), np.minimum(lengths, LONGEST_WEIGHT)))
    rows = np.resize(rows, min(count, 3 * len(rows)))  # on a small site, more draws leave less to chance
    sizes = random.geometric(0.3, len(rows))
    return _split(visits, rows[sizes <= lengths[rows]], sizes[sizes <= lengths[rows]], random)


def prefixes(visits: Visits, count: int, random: Generator) -> Queries:
    """The first clicks of a visit that goes on to a new page."""
    walks = visits.take(_cycled(np.diff(visits.matrix.indptr) > 1, count, 3))
    views = indexed(walks)
    new = np.flatnonzero(views.fresh)
    cuts = random.integers(walks.offsets[:-1], new[np.searchsorted(new, walks.offsets[1:]) - 1]) + 1
    places = np.arange(len(walks.views))
    wanted = new[np.searchsorted(new, cuts)]
    return Queries(
        walks.keeping(places < cuts[views.visits]), walks.keeping(places == wanted[views.visits]), True
    )


def _cycled(usable: Flags, count: int, most_uses: int) -> Ints:
    rows = np.flatnonzero(usable)
    return np.resize(rows, min(count, most_uses * len(rows)))


def _split(visits: Visits, rows: Ints, sizes: Ints, random: Generator) -> Queries:
    """Of each row's pages, a random `size` are the evidence and the rest are wanted."""
    sets = visits.as_sets().take(rows)
    owners = np.repeat(np.arange(len(sets)), np.diff(sets.offsets))
    drawn = np.argsort(owners + random.random(len(owners))) < (sets.offsets[:-1] + sizes)[owners]
    return Queries(sets.keeping(drawn), sets.keeping(~drawn))
