"""Describes the pages on a shortlist to the weights. Stored models depend on every detail here."""

from math import log
from typing import cast

import numpy as np

from bayleaf.engine.kernels import Floats, Ints, kernel, subkernel
from bayleaf.engine.recommend.blend.links import AGREEING, BORROWED, POPULARITY, ROUTES, VV, VVV, Links, W
from bayleaf.engine.recommend.blend.pairs import DIRECT, REACH, SHARE, VISITS, Pairs, pull, vote
from bayleaf.engine.recommend.blend.shortlist import FADING, POPULAR, SLOW_FADING, Shortlist

WHOLE_EVIDENCE = cast(int, np.int64(-1))
LEAST_POSTERIOR = 1e-9
LEAST_FLOW = 1e-5

# A row of features holds these,
POSTERIOR, OWN_VISITS, OWN_SHARE, OWN_REACH, COUNT, ITS_VISITS, FIRST_VISITS, ITS_REACH = range(8)
SUPPORT, PAIRED_SHARE, TRIPLE, FIRST_TRIPLE = range(8, 12)
GENERAL = 12
# then for each measure of a pair, five summaries over the evidence,
MEAN, GEOMETRIC_MEAN, FADED_MEAN, FIRST, SECOND = range(5)
SUMMARIES = 5
# then, counted from the end of those, the walk by visits,
ROUGH, AGREEMENT, TWO_STEPS, THREE_STEPS = range(4)
WALKED = 4
# and where the pages have words, these and the flow of each route from W on.
BEST_COSINE, MEAN_COSINE, BORROWED_SHARE, WORD_ROUTES = range(4, 8)
WALKED_AND_READ = WORD_ROUTES + ROUTES - W


def feature_count(pairs: Pairs, links: Links) -> int:
    walked = WALKED_AND_READ if links.similar.shape[1] else WALKED
    return int(GENERAL + SUMMARIES * pairs.measures.shape[1] + walked)


@kernel
def describe(
    pairs: Pairs,
    links: Links,
    listed: Shortlist,
    next: bool,
    places: Ints,
    left_out: int,
    rows: Floats,
) -> None:
    """Fill a row of features for each of `places` on the list, without the evidence at `left_out`, if any."""
    width, facts, measures, flows = pairs.measures.shape[1], pairs.facts, pairs.measures, listed.walk.flows
    numbers, triples, cosines = listed.pairs, listed.triples, listed.cosines
    used, fading = np.empty(len(listed.evidence), np.int32), np.empty(len(listed.evidence), np.float32)
    turns, ties = np.empty_like(used), np.empty_like(used)  # of the evidence that a page is paired with
    count, faded, its_visits, its_reach = 0, 0.0, 0.0, 0.0
    for one in range(len(listed.evidence)):
        if one != left_out:
            used[count], fading[count] = one, FADING * fading[count - 1] if count else 1.0
            faded += fading[count]
            its_visits += listed.facts[one, VISITS]
            its_reach += listed.facts[one, REACH]
            count += 1
    paired = triples.shape[1] - (0 <= left_out < triples.shape[1])
    viewed = log(listed.viewed - (left_out >= 0))

    for row, place in enumerate(places):
        page, support, linked, triple = listed.pages[place], 0, 0, 0.0
        direct = votes = says = paired_fading = best_cosine = total_cosine = 0.0
        say = 1.0
        for turn in range(count):
            pair, cosine = numbers[place, used[turn]], cosines[place, used[turn]]
            best_cosine, total_cosine = max(best_cosine, cosine), total_cosine + cosine
            if pair >= 0:
                turns[linked], ties[linked], paired_fading = turn, pair, paired_fading + fading[turn]
                support, linked = max(support, pairs.visits[pair]), linked + 1
                direct += pull(measures, pair, next) * (fading[turn] / faded if next else 1 / count)
                votes += say * vote(measures, pair) if next else 0
            say, says = say * SLOW_FADING, says + say
            for earlier in range(turn if turn < paired else 0):
                triple += triples[place, used[earlier], used[turn]]
        rows[row, POSTERIOR] = quick_log(listed.posteriors[place] + LEAST_POSTERIOR)
        rows[row, OWN_VISITS], rows[row, OWN_REACH] = facts[page, VISITS], facts[page, REACH]
        rows[row, OWN_SHARE] = quick_log(facts[page, SHARE])
        rows[row, COUNT], rows[row, FIRST_VISITS] = viewed, listed.facts[used[0], VISITS]
        rows[row, ITS_VISITS], rows[row, ITS_REACH] = its_visits / count, its_reach / count
        rows[row, SUPPORT], rows[row, PAIRED_SHARE] = quick_log(1.0 + support), linked / count
        rows[row, TRIPLE] = quick_log(1e-3 + triple / max(paired * (paired - 1) // 2, 1))
        rows[row, FIRST_TRIPLE] = quick_log(1e-3 + (triples[place, used[0], used[1]] if count > 1 else 0))

        floor = 1e-4 + 0.02 * facts[page, SHARE]
        unpaired, floor_log, direct_log = count - linked, quick_log(floor), quick_log(floor + 1)
        for column in range(width):
            at, least = GENERAL + SUMMARIES * column, direct_log if column == DIRECT else floor_log
            total = floor * count + unpaired * (column == DIRECT)
            logs, faded_total = least * unpaired, floor * faded + (faded - paired_fading) * (column == DIRECT)
            rows[row, at + FIRST] = rows[row, at + SECOND] = least
            for tie in range(linked):
                turn, value = turns[tie], measures[ties[tie], column]
                logged = quick_log(floor + value)
                total, logs, faded_total = total + value, logs + logged, faded_total + value * fading[turn]
                if turn < 2:
                    rows[row, at + FIRST + turn] = logged
            if count == 1:
                rows[row, at + SECOND] = rows[row, at + FIRST]
            rows[row, at + MEAN] = quick_log(total / count)
            rows[row, at + GEOMETRIC_MEAN] = logs / count
            rows[row, at + FADED_MEAN] = quick_log(faded_total / faded)

        at, slot, indirect = GENERAL + SUMMARIES * width, listed.slots[place], 0.0
        for route in range(len(flows)):
            indirect += listed.mix[route] * flows[route, slot]
        agreed = (votes / says) ** 2
        direct += (agreed - direct) * links.mix[AGREEING] * next
        rows[row, at + ROUGH] = quick_log(
            direct + indirect + (POPULAR + listed.mix[POPULARITY]) * facts[page, SHARE]
        )
        rows[row, at + AGREEMENT] = quick_log(floor + agreed)
        rows[row, at + TWO_STEPS] = quick_log(floor + flows[VV, slot])
        rows[row, at + THREE_STEPS] = quick_log(floor + flows[VVV, slot])
        if len(flows) == ROUTES:
            rows[row, at + BEST_COSINE] = quick_log(0.05 + best_cosine)
            rows[row, at + MEAN_COSINE] = quick_log(0.02 + total_cosine / count)
            rows[row, at + BORROWED_SHARE] = quick_log(LEAST_FLOW + links.traits[page, BORROWED])
            for route in range(W, ROUTES):
                rows[row, at + WORD_ROUTES + route - W] = quick_log(1e-3 + flows[route, slot])


@subkernel
def quick_log(value: float) -> float:
    """The natural logarithm to within 0.006, from the float's exponent and a parabola in its fraction."""
    bits = np.float32(value).view(np.int32)
    fraction = (bits & 0x7FFFFF) / 0x800000
    return float(log(2) * (bits / 0x800000 - 127 + 0.3466 * fraction * (1 - fraction)))
