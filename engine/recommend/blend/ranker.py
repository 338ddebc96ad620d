"""Answers queries with a fitted blend."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import exp, expm1
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from bayleaf.engine.kernels import Flags, Floats, Ints, kernel, subkernel
from bayleaf.engine.network.network import Network
from bayleaf.engine.recommend.arrays import Arrays, into, out_of
from bayleaf.engine.recommend.blend.features import WHOLE_EVIDENCE, describe, feature_count
from bayleaf.engine.recommend.blend.links import BOOST, Links
from bayleaf.engine.recommend.blend.pairs import ORDER_MEASURES, PARTNERS, SHORT, VISITS, Pairs
from bayleaf.engine.recommend.blend.reasons import beyond_chance, direct_reason, find_drivers, indirect_reason
from bayleaf.engine.recommend.blend.scoring import COUNTS, TRUST, Weights, probability, score, with_counts
from bayleaf.engine.recommend.blend.shortlist import SHORTLIST, Scratch, Shortlist, shortlist
from bayleaf.engine.recommend.blend.tree import PageTree
from bayleaf.engine.recommend.defaults import LIST_LENGTH
from bayleaf.engine.recommend.ranking import BY_VISITS, Query, Ranked
from bayleaf.engine.recommend.text.index import SIMILAR
from bayleaf.engine.recommend.text.words import PageWords

QUESTIONS = ("also", "next")
LEAST_SUPPORT = 2  # visits, from which the blend vouches for a pair
HUB_SHARE, HUB_TIMES = 0.02, 3  # of a page's onward visits, and against an even spread over the site


@dataclass(frozen=True, eq=False)
class Blend:
    network: Network
    tree: PageTree  # the network, as the kernels read it
    pairs: Pairs
    links: Links
    weights: Sequence[Weights]  # for each of QUESTIONS; none for the next page where clicks have no order
    words: PageWords | None = None
    notes: Sequence[str] = ()
    knows_order: ClassVar[bool] = True

    def top(self, query: Query) -> Ints:
        return np.array([page for page, *_ in self.explained(query)], np.int32)

    def explained(self, query: Query) -> list[Ranked]:
        evidence, n, next, barred, pinned, strangers = query
        similar, cosines = strangers or self._no_strangers
        try:
            scratch = self._spare_scratch.pop()
        except IndexError:
            scratch = Scratch.of(self.network.size)
        asked = evidence, similar, cosines, min(n, len(barred)), next, barred, pinned
        ranking = _rank(*self._tables[next] + scratch + asked)
        self._spare_scratch.append(scratch)
        return ranking

    @cached_property
    def _tables(self) -> list[tuple[Any, ...]]:
        return [(*self.pairs, *self.links, *weights, *self.tree) for weights in self.weights]

    @cached_property
    def _spare_scratch(self) -> list[Scratch]:
        """It grows to one for each thread that asks at the same time."""
        return []

    @cached_property
    def _no_strangers(self) -> tuple[Ints, Floats]:
        return self.links.similar[:0], self.links.cosines[:0]

    def vouches_for(self, ranked: Ranked) -> bool:
        _, _, basis, _, support, _, _, _ = ranked
        return basis == BY_VISITS and support >= LEAST_SUPPORT

    def hubs(self) -> Ints:
        """Those that take a marked share of the onward visits of most pages."""
        paired = max(int(np.count_nonzero(np.diff(self.pairs.starts))), 1)
        marked = self.pairs.measures[:, SHORT] >= max(HUB_SHARE, HUB_TIMES / paired)
        return np.flatnonzero(np.bincount(self.pairs.partners[marked]) > paired / 2)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        arrays = self.pairs._asdict() | self.links._asdict()
        for question, weights in zip(QUESTIONS, self.weights, strict=False):
            arrays |= {f"{question}_{name}": array for name, array in weights._asdict().items()}
        return arrays | into("words", self.words.to_arrays() if self.words else {})

    @classmethod
    def from_arrays(cls, arrays: Arrays, network: Network, ordered: bool, notes: Sequence[str]) -> Self:
        """Raises ValueError or KeyError for anything but a whole blend."""
        pairs = Pairs.from_arrays(arrays)
        if len(pairs.facts) != network.size or ordered != (pairs.measures.shape[1] == ORDER_MEASURES):
            raise ValueError("the blend belongs to another network")
        links, read = Links.from_arrays(arrays, network.size), out_of("words", arrays)
        words = PageWords.from_arrays(read, network.size) if read else None
        if links.similar.shape[1] != (SIMILAR if words else 0):
            raise ValueError("the blend's links belong to other words")
        weights = [
            Weights(
                *(np.ascontiguousarray(arrays[f"{question}_{name}"], np.float32) for name in Weights._fields)
            )
            for question in QUESTIONS[: 1 + ordered]
        ]
        for each in weights:
            each.check(feature_count(pairs, links))
        return cls(network, PageTree.of(network), pairs, links, weights, words, [str(note) for note in notes])


@kernel
def _rank(
    starts: Ints,
    partners: Ints,
    visits: Ints,
    measures: Floats,
    triple_starts: Ints,
    triples: Ints,
    triple_chances: Floats,
    facts: Floats,
    covisited: Ints,
    covisit_chances: Floats,
    similar: Ints,
    cosines: Floats,
    traits: Floats,
    mix: Floats,
    layer: Floats,
    knots: Floats,
    curves: Floats,
    counting: Floats,
    parents: Ints,
    tree_chances: Floats,
    marks: Ints,
    beliefs: Floats,
    clicks: Ints,
    strangers: Ints,
    stranger_cosines: Floats,
    n: int,
    next: bool,
    barred: Flags,
    pinned: Ints,
) -> list[Ranked]:
    # The tables come as single arrays, because Numba takes longer to recognise a tuple than to rank.
    pairs = Pairs(starts, partners, visits, measures, triple_starts, triples, triple_chances, facts)
    links = Links(covisited, covisit_chances, similar, cosines, traits, mix)
    weights = Weights(layer, knots, curves, counting)
    pins, count = len(pinned), max(SHORTLIST, n) + len(pinned)
    tree, scratch = PageTree(parents, tree_chances), Scratch(marks, beliefs)
    listed = shortlist(
        pairs, links, tree, scratch, clicks, strangers, stranger_cosines, next, barred, pinned, count
    )
    places = np.empty(len(listed.pages), np.int32)
    for place in range(len(places)):
        places[place] = place
    rows = np.empty((len(places), len(layer) - 2), np.float32)
    describe(pairs, links, listed, next, places, WHOLE_EVIDENCE, rows)
    scores = score(layer, rows)
    for place, page in enumerate(listed.pages):
        scores[place] += traits[page, BOOST]
    _sort(places[pins:], scores)

    chances, curve = np.empty(len(places), np.float32), curves[min(listed.viewed, COUNTS) - 1]
    for place in places[: max(n, pins + LIST_LENGTH)]:
        chances[place] = probability(knots, curve, scores[place], rows[place])
        if listed.viewed == 1 and not next:
            chances[place] = _counted_chance(pairs, links, listed, place, chances[place], counting[TRUST])
    # The scores choose the list and the probabilities order it. No later page may claim more.
    _sort(places[pins : pins + LIST_LENGTH], chances)
    best = places[:n]
    for rank in range(pins + LIST_LENGTH, len(best)):
        chances[best[rank]] = min(chances[best[rank]], chances[best[rank - 1]])

    results, paired = [], beyond_chance(pairs, weights, listed, best)
    for rank, driver in enumerate(find_drivers(pairs, links, layer, listed, next, best, paired)):
        place = best[rank]
        if driver < 0:
            reason = indirect_reason(pairs, listed, place)
        else:
            reason = direct_reason(pairs, listed, next, place, driver, paired[driver, rank])
        results.append((listed.pages[place], float(chances[place]), *reason))
    return results


@subkernel
def _sort(places: Ints, values: Floats) -> None:
    """By falling value. Equals keep their order."""
    for done in range(1, len(places)):
        rank, place = done, places[done]
        while rank and values[places[rank - 1]] < values[place]:
            places[rank] = places[rank - 1]
            rank -= 1
        places[rank] = place


@subkernel
def _counted_chance(
    pairs: Pairs, links: Links, listed: Shortlist, place: int, guess: float, trust: float
) -> float:
    """With one page of evidence, the visits that it had can be counted."""
    page, pair, visits = listed.evidence[0], listed.pairs[place, 0], expm1(listed.facts[0, VISITS])
    if pair < 0 and visits > 0 and pairs.starts[page + 1] - pairs.starts[page] >= PARTNERS - 1:
        return guess  # the pair may have been cut
    # The counts lag behind a page that is new or rising.
    both = pairs.visits[pair] * exp(links.traits[listed.pages[place], BOOST]) if pair >= 0 else 0.0
    return min(with_counts(guess, min(both, visits), visits, trust), 1 - 1e-6)
