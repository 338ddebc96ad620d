"""Says why a page is on a list, in facts that a person can check."""

from math import expm1

import numpy as np

from bayleaf.engine.kernels import Floats, Ints, subkernel
from bayleaf.engine.recommend.blend.features import describe
from bayleaf.engine.recommend.blend.links import BEFORE, START, VISIT_ROUTES, Links, V, W
from bayleaf.engine.recommend.blend.pairs import SHARE, SHORT, VISITS, Pairs, pull
from bayleaf.engine.recommend.blend.scoring import CHANCE, Weights, score
from bayleaf.engine.recommend.blend.shortlist import Shortlist
from bayleaf.engine.recommend.ranking import BY_CONTENT, BY_VISITS, FILLER, NO_PAGE

FAVOURED = 1.5  # times its share of all onward views, above which a page is no filler

Reason = tuple[int, int, int, float, int, int]  # the end of a `Ranked`


@subkernel
def find_drivers(
    pairs: Pairs,
    links: Links,
    weights: Weights,
    listed: Shortlist,
    posteriors: Floats,
    next: bool,
    places: Ints,
) -> Ints:
    """For each place, the evidence tied to it without which its score is lowest, or -1."""
    drivers, lowest = np.empty(len(places), np.int32), np.empty(len(places), np.float32)
    ties = np.zeros(len(places), np.int32)
    tied = np.empty((len(listed.evidence), len(places)), np.bool_)
    for rank, place in enumerate(places):
        drivers[rank], lowest[rank] = -1, np.inf
        for one in range(len(listed.evidence)):
            tied[one, rank] = listed.cosines[place, one] > 0 or _beats_chance(
                pairs, weights, listed, place, one
            )
            if tied[one, rank]:
                drivers[rank], ties[rank] = one, ties[rank] + 1
    ranks, doubtful = np.empty(len(places), np.int32), np.empty(len(places), np.int32)
    rows = np.empty((len(places), len(weights.layer) - 2), np.float32)
    for one in range(len(listed.evidence)):
        count = 0
        for rank, place in enumerate(places):
            ranks[count], doubtful[count] = rank, place
            count += tied[one, rank] and ties[rank] > 1
        if count:
            describe(pairs, links, listed, posteriors, next, doubtful[:count], one, rows)
            for row, without in enumerate(score(weights.layer, rows[:count])):
                if without < lowest[ranks[row]]:
                    drivers[ranks[row]], lowest[ranks[row]] = one, without
    return drivers


@subkernel
def _beats_chance(pairs: Pairs, weights: Weights, listed: Shortlist, place: int, one: int) -> bool:
    """Whether a page is viewed with the evidence `one` more than its popularity explains."""
    pair, facts = listed.pairs[place, one], pairs.facts[listed.pages[place]]
    if pair < 0:
        return False
    by_chance = expm1(listed.facts[one, VISITS]) * expm1(facts[VISITS]) * weights.counting[CHANCE]
    # Where most visits are one page long, few pairs reach that, so the visits that go on get a say too.
    favoured = pairs.visits[pair] > 1 and pairs.measures[pair, SHORT] > FAVOURED * facts[SHARE]
    return bool(favoured or pairs.visits[pair] >= 0.999 * by_chance)


@subkernel
def direct_reason(
    pairs: Pairs, weights: Weights, listed: Shortlist, next: bool, place: int, driver: int
) -> Reason:
    """The visits or the words that a page shares with the evidence, whichever count for more."""
    pair, cosine, flows = listed.pairs[place, driver], listed.cosines[place, driver], listed.walk.flows
    by_words = listed.mix[W] * flows[W, listed.slots[place]] if cosine > 0 else 0.0
    by_visits = (
        _beats_chance(pairs, weights, listed, place, driver) and pull(pairs.measures, pair, next) >= by_words
    )
    support = pairs.visits[pair] if pair >= 0 else 0
    basis = BY_VISITS if by_visits else BY_CONTENT
    return basis, int(listed.evidence[driver]), int(support), float(cosine), NO_PAGE, NO_PAGE


@subkernel
def indirect_reason(pairs: Pairs, listed: Shortlist, place: int) -> Reason:
    """The way by which the walk reached a page, if it did so more often than popularity explains."""
    met, flows, sources = listed.walk
    slot, route, most = listed.slots[place], V, 0.0
    least = FAVOURED * pairs.facts[listed.pages[place], SHARE]
    for each in range(len(flows)):
        flow = flows[each, slot]
        if BEFORE[each] != START and flow > least and listed.mix[each] * flow > most:
            route, most = each, listed.mix[each] * flow
    if most == 0:
        return FILLER, NO_PAGE, 0, 0.0, NO_PAGE, NO_PAGE
    basis, first, second = BY_VISITS if route < VISIT_ROUTES else BY_CONTENT, NO_PAGE, NO_PAGE
    while BEFORE[route] != START:
        slot, route = sources[route, slot], BEFORE[route]
        first, second = int(met[slot]), first
    return basis, int(met[sources[route, slot]]), 0, 0.0, first, second
