"""Says why a page is on a list, in facts that a person can check."""

from math import expm1

import numpy as np

from bayleaf.engine.kernels import Flags, Floats, Ints, subkernel
from bayleaf.engine.recommend.blend.features import describe
from bayleaf.engine.recommend.blend.links import BEFORE, START, VISIT_ROUTES, Links, V, W
from bayleaf.engine.recommend.blend.pairs import SHARE, SHORT, VISITS, Pairs, pull
from bayleaf.engine.recommend.blend.scoring import CHANCE, Weights, score
from bayleaf.engine.recommend.blend.shortlist import Shortlist
from bayleaf.engine.recommend.ranking import BY_CONTENT, BY_VISITS, FILLER, NO_PAGE

FAVOURED = 1.5  # times its share of all onward views, above which a page is no filler

Reason = tuple[int, int, int, float, int, int]  # the end of a `Ranked`


@subkernel
def beyond_chance(pairs: Pairs, weights: Weights, listed: Shortlist, places: Ints) -> Flags:
    """[evidence, rank]: whether the page is viewed with that evidence more than its popularity explains."""
    facts, visits, measures, numbers = pairs.facts, pairs.visits, pairs.measures, listed.pairs
    flags = np.zeros((len(listed.evidence), len(places)), np.bool_)
    shares = np.empty(len(places))
    for rank, place in enumerate(places):
        shares[rank] = expm1(facts[listed.pages[place], VISITS]) * weights.counting[CHANCE]
    for one in range(len(flags)):
        its_visits = expm1(listed.facts[one, VISITS])
        for rank, place in enumerate(places):
            pair = numbers[place, one]
            if pair >= 0:
                # Where most visits are one page long, few pairs reach a lift of 1. Those that go on decide.
                favoured = measures[pair, SHORT] > FAVOURED * facts[listed.pages[place], SHARE]
                lifted = visits[pair] >= 0.999 * its_visits * shares[rank]
                flags[one, rank] = lifted or (favoured and visits[pair] > 1)
    return flags


@subkernel
def find_drivers(
    pairs: Pairs,
    links: Links,
    layer: Floats,
    listed: Shortlist,
    next: bool,
    places: Ints,
    paired: Flags,
) -> Ints:
    """For each place, the evidence that is `paired` with it or like it, and without which it scores lowest.

    It is -1 where there is none.
    """
    drivers, lowest = np.empty(len(places), np.int32), np.empty(len(places), np.float32)
    ties, cosines = np.zeros(len(places), np.int32), listed.cosines
    for rank, place in enumerate(places):
        drivers[rank], lowest[rank] = -1, np.inf
        for one in range(len(paired)):
            if paired[one, rank] or cosines[place, one] > 0:
                drivers[rank], ties[rank] = one, ties[rank] + 1
    ranks, doubtful = np.empty(len(places), np.int32), np.empty(len(places), np.int32)
    rows = np.empty((len(places), len(layer) - 2), np.float32)
    for one in range(len(paired)):
        count = 0
        for rank, place in enumerate(places):
            ranks[count], doubtful[count] = rank, place
            count += ties[rank] > 1 and (paired[one, rank] or cosines[place, one] > 0)
        if count:
            describe(pairs, links, listed, next, doubtful[:count], one, rows)
            for row, without in enumerate(score(layer, rows[:count])):
                if without < lowest[ranks[row]]:
                    drivers[ranks[row]], lowest[ranks[row]] = one, without
    return drivers


@subkernel
def direct_reason(
    pairs: Pairs, listed: Shortlist, next: bool, place: int, driver: int, paired: bool
) -> Reason:
    """The visits or the words that a page shares with the evidence, whichever count for more."""
    pair, cosine = listed.pairs[place, driver], listed.cosines[place, driver]
    if paired and cosine > 0:
        paired = pull(pairs.measures, pair, next) >= listed.mix[W] * listed.walk.flows[W, listed.slots[place]]
    support = pairs.visits[pair] if pair >= 0 else 0
    basis = BY_VISITS if paired else BY_CONTENT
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
