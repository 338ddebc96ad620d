"""Answers queries with a fitted blend."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from bayleaf.engine.kernels import Flags, Floats, Ints, kernel, subkernel
from bayleaf.engine.network.network import Network
from bayleaf.engine.recommend.blend.features import (
    SHORTLIST,
    WHOLE_EVIDENCE,
    Shortlist,
    describe,
    feature_count,
    shortlist,
)
from bayleaf.engine.recommend.blend.pairs import ORDER_MEASURES, Pairs
from bayleaf.engine.recommend.blend.scoring import COUNTS, Weights, probability, score
from bayleaf.engine.recommend.ranking import NO_PAGE, Query, Ranked

QUESTIONS = ("also", "next")


@dataclass(frozen=True, eq=False)
class Blend:
    network: Network
    pairs: Pairs
    weights: Sequence[Weights]  # for each of QUESTIONS; none for the next page where clicks have no order
    notes: Sequence[str] = ()
    knows_order: ClassVar[bool] = True

    def top(self, query: Query) -> Ints:
        return np.array([page for page, *_ in self.explained(query)], np.int32)

    def explained(self, query: Query) -> list[Ranked]:
        evidence, n, next, barred, pinned = query
        posteriors = self.network.posteriors(evidence)
        return _rank(
            *self.pairs, *self.weights[next], posteriors, evidence, min(n, len(barred)), next, barred, pinned
        )

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        arrays = self.pairs._asdict()
        for question, weights in zip(QUESTIONS, self.weights, strict=False):
            arrays |= {f"{question}_{name}": array for name, array in weights._asdict().items()}
        return arrays

    @classmethod
    def from_arrays(
        cls, arrays: Mapping[str, NDArray[Any]], network: Network, ordered: bool, notes: Sequence[str]
    ) -> Self:
        """Raises ValueError or KeyError for anything but a whole blend."""
        pairs = Pairs.from_arrays(arrays)
        if len(pairs.facts) != network.size or ordered != (pairs.measures.shape[1] == ORDER_MEASURES):
            raise ValueError("the blend belongs to another network")
        weights = [
            Weights(
                *(np.ascontiguousarray(arrays[f"{question}_{name}"], np.float32) for name in Weights._fields)
            )
            for question in QUESTIONS[: 1 + ordered]
        ]
        for each in weights:
            each.check(feature_count(pairs))
        return cls(network, pairs, weights, [str(note) for note in notes])


@kernel
def _rank(
    starts: Ints,
    partners: Ints,
    visits: Ints,
    measures: Floats,
    third_starts: Ints,
    thirds: Ints,
    third_chances: Floats,
    facts: Floats,
    layer: Floats,
    knots: Floats,
    curves: Floats,
    posteriors: Floats,
    clicks: Ints,
    n: int,
    next: bool,
    barred: Flags,
    pinned: Ints,
) -> list[Ranked]:
    # The pairs come as single arrays, because Numba takes longer to recognise a tuple than to rank.
    pairs = Pairs(starts, partners, visits, measures, third_starts, thirds, third_chances, facts)
    listed = shortlist(pairs, clicks, next, barred, pinned, max(SHORTLIST, n) + len(pinned))
    places = np.empty(len(listed.pages), np.int32)
    for place in range(len(places)):
        places[place] = place
    rows = np.empty((len(places), len(layer) - 2), np.float32)
    describe(pairs, listed, posteriors, places, WHOLE_EVIDENCE, rows)
    scores = score(layer, rows)
    for place in range(len(pinned), len(places)):
        rank = place
        while rank > len(pinned) and scores[places[rank - 1]] < scores[place]:
            places[rank] = places[rank - 1]
            rank -= 1
        places[rank] = place
    best = places[:n]
    drivers = _drivers(pairs, listed, posteriors, layer, best)
    results, curve = [], curves[min(listed.viewed, COUNTS) - 1]
    for rank, place in enumerate(best):
        driver = drivers[rank]
        because = NO_PAGE if driver < 0 else listed.evidence[driver]
        support = 0 if driver < 0 else visits[listed.links[place, driver]]
        results.append(
            (listed.pages[place], probability(knots, curve, scores[place], rows[place]), because, support)
        )
    return results


@subkernel
def _drivers(pairs: Pairs, listed: Shortlist, posteriors: Floats, layer: Floats, places: Ints) -> Ints:
    """For each place, the evidence paired with it without which its score is lowest, or -1."""
    drivers, lowest = np.empty(len(places), np.int32), np.empty(len(places), np.float32)
    for rank in range(len(places)):
        drivers[rank], lowest[rank] = -1, np.inf
    rows, without = np.empty((len(places), len(layer) - 2), np.float32), np.zeros(len(places), np.float32)
    for one in range(len(listed.evidence)):
        if len(listed.evidence) > 1:
            describe(pairs, listed, posteriors, places, one, rows)
            without = score(layer, rows)
        for rank, place in enumerate(places):
            if listed.links[place, one] >= 0 and without[rank] < lowest[rank]:
                drivers[rank], lowest[rank] = one, without[rank]
    return drivers
