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
# For `quick_log`: the bits of 1.0, one more than the largest fraction, and the weights of line and parabola.
_ONE, _FULL = 127 << 23, np.float32(2**23)
_SLOPE, _BEND = np.float32(log(2) / 2**23), np.float32(0.3466 * log(2) / 2**46)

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
    turns, ties = np.empty(len(used), np.uint32), np.empty(len(used), np.uint32)  # of a page's pairs
    count, fadings, its_visits, its_reach = 0, 0.0, 0.0, 0.0
    for one in range(len(listed.evidence)):
        if one != left_out:
            used[count], fading[count] = one, FADING * fading[count - 1] if count else 1.0
            fadings += fading[count]
            its_visits += listed.facts[one, VISITS]
            its_reach += listed.facts[one, REACH]
            count += 1
    for turn in range(count):
        fading[turn] /= fadings
    paired = triples.shape[1] - (0 <= left_out < triples.shape[1])
    viewed = log(listed.viewed - (left_out >= 0))

    # Most features are logarithms. They are filled in plainly, and then one quick pass takes them all.
    walked, some = GENERAL + SUMMARIES * width, np.float32(1 / count)
    geometric, links_of = np.empty((len(places), width), np.float32), np.empty(len(places), np.float32)
    for row, place in enumerate(places):
        page, support, linked, triple = listed.pages[place], 0, 0, 0.0
        direct = votes = says = best_cosine = total_cosine = 0.0
        say, unpaired_fading = 1.0, np.float32(0)
        for turn in range(count):
            pair, cosine = numbers[place, used[turn]], cosines[place, used[turn]]
            best_cosine, total_cosine = max(best_cosine, cosine), total_cosine + cosine
            if pair >= 0:
                turns[linked], ties[linked] = turn, pair
                support, linked = max(support, pairs.visits[pair]), linked + 1
                direct += pull(measures, pair, next) * float(fading[turn] if next else some)
                votes += say * vote(measures, pair) if next else 0
            else:
                unpaired_fading += fading[turn]
            say, says = say * SLOW_FADING, says + say
            for earlier in range(turn if turn < paired else 0):
                triple += triples[place, used[earlier], used[turn]]
        rows[row, POSTERIOR] = listed.posteriors[place] + LEAST_POSTERIOR
        rows[row, OWN_SHARE], rows[row, SUPPORT] = facts[page, SHARE], 1 + support
        rows[row, TRIPLE] = 1e-3 + triple / max(paired * (paired - 1) // 2, 1)
        rows[row, FIRST_TRIPLE] = 1e-3 + (triples[place, used[0], used[1]] if count > 1 else 0)
        links_of[row] = linked

        floor, unpaired = np.float32(1e-4 + 0.02 * facts[page, SHARE]), np.float32(count - linked)
        floor_log, direct_log = quick_log(floor), quick_log(floor + 1)
        first, second = numbers[place, used[0]], numbers[place, used[min(1, count - 1)]]
        for column in range(width):
            missing = np.float32(column == DIRECT)
            total, faded = missing * unpaired, missing * unpaired_fading
            logs = (direct_log if column == DIRECT else floor_log) * unpaired
            for tie in range(linked):
                value = measures[ties[tie], column]
                total, faded, logs = (
                    total + value,
                    faded + value * fading[turns[tie]],
                    logs + quick_log(floor + value),
                )
            at, geometric[row, column] = GENERAL + SUMMARIES * column, logs * some
            rows[row, np.uint64(at + MEAN)] = floor + total * some
            rows[row, np.uint64(at + FADED_MEAN)] = floor + faded
            rows[row, np.uint64(at + FIRST)] = floor + (measures[first, column] if first >= 0 else missing)
            rows[row, np.uint64(at + SECOND)] = floor + (measures[second, column] if second >= 0 else missing)

        slot, indirect = listed.slots[place], 0.0
        for route in range(len(flows)):
            indirect += listed.mix[route] * flows[route, slot]
        agreed = (votes / says) ** 2
        direct += (agreed - direct) * links.mix[AGREEING] * next
        rows[row, walked + ROUGH] = (
            direct + indirect + (POPULAR + listed.mix[POPULARITY]) * facts[page, SHARE]
        )
        rows[row, walked + AGREEMENT] = floor + agreed
        rows[row, walked + TWO_STEPS] = floor + flows[VV, slot]
        rows[row, walked + THREE_STEPS] = floor + flows[VVV, slot]
        if len(flows) == ROUTES:
            rows[row, walked + BEST_COSINE] = 0.05 + best_cosine
            rows[row, walked + MEAN_COSINE] = 0.02 + total_cosine * some
            rows[row, walked + BORROWED_SHARE] = LEAST_FLOW + links.traits[page, BORROWED]
            for route in range(W, ROUTES):
                rows[row, walked + WORD_ROUTES + route - W] = 1e-3 + flows[route, slot]

    cells = rows.ravel()
    for cell in range(len(places) * rows.shape[1]):
        cells[cell] = quick_log(cells[cell])
    for row, place in enumerate(places):
        page = listed.pages[place]
        rows[row, OWN_VISITS], rows[row, OWN_REACH] = facts[page, VISITS], facts[page, REACH]
        rows[row, COUNT], rows[row, FIRST_VISITS] = viewed, listed.facts[used[0], VISITS]
        rows[row, ITS_VISITS], rows[row, ITS_REACH] = its_visits * some, its_reach * some
        rows[row, PAIRED_SHARE] = links_of[row] * some
        for column in range(width):
            rows[row, GENERAL + SUMMARIES * column + GEOMETRIC_MEAN] = geometric[row, column]


@subkernel
def quick_log(value: float | np.float32) -> np.float32:
    """The natural logarithm to within 0.006, from the float's exponent and a parabola in its fraction."""
    bits = np.float32(value).view(np.int32)
    fraction = np.float32(np.int32(bits & 0x7FFFFF))
    return np.float32(np.int32(bits - _ONE)) * _SLOPE + fraction * (_FULL - fraction) * _BEND
