"""Describes a few dozen likely pages to the weights. Stored models depend on every detail here."""

from math import log
from typing import NamedTuple, cast

import numpy as np

from bayleaf.engine.kernels import Flags, Floats, Ints, kernel, subkernel
from bayleaf.engine.recommend.blend.pairs import (
    DIRECT,
    NEXT,
    ORDER_MEASURES,
    PREVIOUS,
    REACH,
    SHARE,
    SHORT,
    SOON_AFTER,
    SOON_BEFORE,
    VISITS,
    Pairs,
)
from bayleaf.engine.recommend.blend.selection import keep_largest

# NumPy numbers, since Numba compiles a kernel again for each plain constant that it is called with.
SHORTLIST = cast(int, np.int64(40))
WHOLE_EVIDENCE = cast(int, np.int64(-1))

MOST_EVIDENCE = 16  # the latest clicks or, of a set, the rarest pages
PAIRED_EVIDENCE = 6  # of those, how many have their pairs looked up for thirds
FADING = 0.6
LEAST_POSTERIOR = 1e-9

# A row of features holds these, then for each measure of a pair the five summaries over the evidence.
POSTERIOR, OWN_VISITS, OWN_SHARE, OWN_REACH, COUNT, ITS_VISITS, FIRST_VISITS, ITS_REACH = range(8)
SUPPORT, LINKED, THIRD, FIRST_THIRD = range(8, 12)
GENERAL = 12
MEAN, GEOMETRIC_MEAN, FADED_MEAN, FIRST, SECOND = range(5)
SUMMARIES = 5


class Shortlist(NamedTuple):
    evidence: Ints  # the most telling first
    viewed: int  # how many pages were viewed in all
    pages: Ints
    links: Ints  # [place, evidence]: the number of their pair, or -1
    thirds: Floats  # [place, evidence, later evidence]


def feature_count(pairs: Pairs) -> int:
    return int(GENERAL + SUMMARIES * pairs.measures.shape[1])


@kernel
def shortlist(pairs: Pairs, clicks: Ints, next: bool, barred: Flags, pinned: Ints, count: int) -> Shortlist:
    """The pinned pages, then the likeliest others by a rough sum, `count` in all if the site has so many."""
    size = len(barred)
    # Per page: 0 if unmet, below 0 for evidence, and in the end one more than its place on the list.
    scores, rough = np.zeros(size, np.int32), np.empty(size, np.float32)
    evidence, viewed = np.empty(len(clicks), np.int32), 0
    for click in range(len(clicks) - 1, -1, -1):
        if not scores[clicks[click]]:
            evidence[viewed] = clicks[click]
            viewed += 1
            scores[clicks[click]] = -viewed
    evidence = evidence[:MOST_EVIDENCE][:viewed]

    met, found, weight = np.empty(size, np.int32), 0, 1.0
    for popular in range(size):  # popular pages fill the list when the evidence has few partners
        if found == count:
            break
        if not scores[popular] and not barred[popular]:
            met[found], scores[popular] = popular, 1
            rough[popular] = 0.05 * (1 if next else len(evidence)) * pairs.facts[popular, SHARE]
            found += 1
    for page in evidence:
        for pair in range(pairs.starts[page], pairs.starts[page + 1]):
            other = pairs.partners[pair]
            if not scores[other] and not barred[other]:
                met[found], scores[other], rough[other] = other, 1, 0
                found += 1
            if scores[other] > 0:
                rough[other] += weight * _pull(pairs.measures, pair, next)
        weight *= FADING if next else 1
    kept = keep_largest(met, rough, found, count - len(pinned))
    pages = np.empty(len(pinned) + kept, np.int32)
    for place in range(found):
        scores[met[place]] = 0
    for place in range(len(pages)):
        pages[place] = pinned[place] if place < len(pinned) else met[place - len(pinned)]
        scores[pages[place]] = place + 1

    paired = min(len(evidence), PAIRED_EVIDENCE)
    links = np.empty((len(pages), len(evidence)), np.int32)
    links.fill(-1)
    thirds = np.zeros((len(pages), paired, paired), np.float32)
    for one, page in enumerate(evidence):
        for pair in range(pairs.starts[page], pairs.starts[page + 1]):
            score = scores[pairs.partners[pair]]
            if score > 0:
                links[score - 1, one] = pair
            elif -paired <= score < 0 and one < paired:
                for third in range(pairs.third_starts[pair], pairs.third_starts[pair + 1]):
                    listed = scores[pairs.thirds[third]]
                    if listed > 0:
                        thirds[listed - 1, min(one, -1 - score), max(one, -1 - score)] = pairs.third_chances[
                            third
                        ]
    return Shortlist(evidence, viewed, pages, links, thirds)


@subkernel
def _pull(measures: Floats, pair: int, next: bool) -> float:
    if measures.shape[1] < ORDER_MEASURES:
        return float(measures[pair, SHORT])
    onward = measures[pair, NEXT] + measures[pair, SOON_AFTER]
    if next:
        return float(onward + 0.3 * measures[pair, SHORT])
    return float(
        measures[pair, SHORT] + 0.15 * (onward + measures[pair, PREVIOUS] + measures[pair, SOON_BEFORE])
    )


@kernel
def describe(
    pairs: Pairs, listed: Shortlist, posteriors: Floats, places: Ints, left_out: int, rows: Floats
) -> None:
    """Fill a row of features for each of `places` on the list, without the evidence at `left_out`, if any."""
    width, facts, measures = pairs.measures.shape[1], pairs.facts, pairs.measures
    used, fading = np.empty(len(listed.evidence), np.int32), np.empty(len(listed.evidence), np.float32)
    count, faded, its_visits, its_reach = 0, 0.0, 0.0, 0.0
    for one, page in enumerate(listed.evidence):
        if one != left_out:
            used[count], fading[count] = one, FADING * fading[count - 1] if count else 1.0
            faded += fading[count]
            its_visits += facts[page, VISITS]
            its_reach += facts[page, REACH]
            count += 1
    paired = listed.thirds.shape[1] - (0 <= left_out < listed.thirds.shape[1])
    viewed = log(listed.viewed - (left_out >= 0))

    for row, place in enumerate(places):
        page, support, linked, third = listed.pages[place], 0, 0, 0.0
        for turn in range(count):
            pair = listed.links[place, used[turn]]
            if pair >= 0:
                support, linked = max(support, pairs.visits[pair]), linked + 1
            for earlier in range(turn if turn < paired else 0):
                third += listed.thirds[place, used[earlier], used[turn]]
        rows[row, POSTERIOR] = quick_log(posteriors[page] + LEAST_POSTERIOR)
        rows[row, OWN_VISITS], rows[row, OWN_REACH] = facts[page, VISITS], facts[page, REACH]
        rows[row, OWN_SHARE] = quick_log(facts[page, SHARE])
        rows[row, COUNT], rows[row, FIRST_VISITS] = viewed, facts[listed.evidence[used[0]], VISITS]
        rows[row, ITS_VISITS], rows[row, ITS_REACH] = its_visits / count, its_reach / count
        rows[row, SUPPORT], rows[row, LINKED] = quick_log(1.0 + support), linked / count
        rows[row, THIRD] = quick_log(1e-3 + third / max(paired * (paired - 1) // 2, 1))
        rows[row, FIRST_THIRD] = quick_log(
            1e-3 + (listed.thirds[place, used[0], used[1]] if count > 1 else 0)
        )

        floor = 1e-4 + 0.02 * facts[page, SHARE]
        for column in range(width):
            at, total, logs, faded_total = GENERAL + SUMMARIES * column, 0.0, 0.0, 0.0
            for turn in range(count):
                pair = listed.links[place, used[turn]]
                value = floor + (measures[pair, column] if pair >= 0 else column == DIRECT)
                logged = quick_log(value)
                total, logs, faded_total = total + value, logs + logged, faded_total + value * fading[turn]
                if turn < 2:
                    rows[row, at + FIRST + turn] = rows[row, at + SECOND] = logged
            rows[row, at + MEAN] = quick_log(total / count)
            rows[row, at + GEOMETRIC_MEAN] = logs / count
            rows[row, at + FADED_MEAN] = quick_log(faded_total / faded)


@subkernel
def quick_log(value: float) -> float:
    """The natural logarithm to within 0.006, from the float's exponent and a parabola in its fraction."""
    bits = np.float32(value).view(np.int32)
    fraction = (bits & 0x7FFFFF) / 0x800000
    return float(log(2) * (bits / 0x800000 - 127 + 0.3466 * fraction * (1 - fraction)))
