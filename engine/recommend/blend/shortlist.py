"""Picks the few dozen pages that are worth scoring, and gathers what ties each to the evidence."""

from math import expm1
from typing import NamedTuple, Self, cast

import numpy as np

from bayleaf.engine.kernels import Flags, Floats, Ints, kernel, subkernel
from bayleaf.engine.recommend.blend.links import (
    AGREEING,
    BREADTH,
    POPULARITY,
    ROUTES,
    VISIT_ROUTES,
    Links,
    Walk,
    room_to_walk,
    walk,
)
from bayleaf.engine.recommend.blend.pairs import (
    FACTS,
    REACH,
    SHARE,
    VISITS,
    Pairs,
    pull,
    vote,
)
from bayleaf.engine.recommend.blend.selection import keep_largest
from bayleaf.engine.recommend.blend.tree import BELIEFS, PageTree, posteriors_of
from bayleaf.engine.recommend.ranking import MOST_STRANGERS

# A NumPy number, since Numba compiles a kernel again for each plain constant that it is called with.
SHORTLIST = cast(int, np.int64(40))

MOST_EVIDENCE = 16  # the latest clicks or, of a set, the rarest pages
PAIRED_EVIDENCE = 6  # of those, how many have their pairs looked up for triples
FADING, SLOW_FADING = 0.6, 0.75  # the weight that each earlier click keeps: in a sum, and in an agreement
POPULAR = 0.05  # the weight of a page's popularity in the rough sum, against 1 for its pairs
THIN = 60  # visits, at which a page leans a quarter as much on the walk as one with none
LEAST_THINNESS = 0.04  # below it the walk is narrow, and left out for pages with no words and many partners


class Scratch(NamedTuple):
    """A row per page, for one query at a time. Each leaves it all 0, so that none pays for the whole site."""

    marks: Ints  # below 0 for evidence, else one more than the page's slot, and in the end than its place
    beliefs: Floats

    @classmethod
    def of(cls, size: int) -> Self:
        return cls(np.zeros(size + MOST_STRANGERS, np.int32), np.zeros((size, BELIEFS)))


class Shortlist(NamedTuple):
    evidence: Ints  # the most telling first
    viewed: int  # how many pages were viewed in all
    facts: Floats  # [evidence, fact]
    pages: Ints
    rough: Floats  # per slot, the rough sum
    posteriors: Floats  # per place, by the network
    pairs: Ints  # [place, evidence]: the number of their pair, or -1
    triples: Floats  # [place, evidence, later evidence]
    cosines: Floats  # [place, evidence], where it is among the evidence's similar pages
    slots: Ints  # per place, in the walk
    walk: Walk
    mix: Floats  # `Links.mix`, for this evidence


@kernel
def shortlist(
    pairs: Pairs,
    links: Links,
    tree: PageTree,
    scratch: Scratch,
    clicks: Ints,
    strangers: Ints,
    stranger_cosines: Floats,
    next: bool,
    barred: Flags,
    pinned: Ints,
    count: int,
) -> Shortlist:
    """The pinned pages, then the likeliest others by a rough sum, `count` in all if the site has so many.

    Clicks numbered past the last page are on pages that the model lacks. `strangers` has their similar pages.
    """
    size, marks = len(barred), scratch.marks
    evidence, viewed = np.empty(len(clicks), np.int32), 0
    for click in range(len(clicks) - 1, -1, -1):
        if not marks[clicks[click]]:
            evidence[viewed] = clicks[click]
            viewed += 1
            marks[clicks[click]] = -viewed
    evidence = evidence[:MOST_EVIDENCE][:viewed]

    used, width = len(evidence), links.similar.shape[1]
    facts, weights = np.zeros((used, FACTS), np.float32), np.empty(used, np.float32)
    similar, cosines = np.empty((used, width), np.int32), np.empty((used, width), np.float32)
    spans, paired, total = np.zeros((used, 2), np.int64), 0, 0.0  # of each one's pairs
    for one, page in enumerate(evidence):
        weights[one] = weights[one - 1] * FADING if next and one else 1
        total += weights[one]
        facts[one, REACH] = 1
        if page < size:
            spans[one, 0], spans[one, 1] = pairs.starts[page], pairs.starts[page + 1]
            paired += spans[one, 1] - spans[one, 0]
            for fact in range(FACTS):
                facts[one, fact] = pairs.facts[page, fact]
        for place in range(width):
            similar[one, place] = links.similar[page, place] if page < size else strangers[page - size, place]
            cosines[one, place] = (
                links.cosines[page, place] if page < size else stranger_cosines[page - size, place]
            )

    shares, thinness = np.empty(used, np.float32), 0.0
    for one in range(used):
        shares[one] = weights[one] / total
        thinness += shares[one] * (THIN / (THIN + expm1(facts[one, VISITS]))) ** 2
    mix, thin = np.empty(POPULARITY + 1, np.float32), thinness > LEAST_THINNESS
    for entry in range(len(mix)):
        mix[entry] = thinness * links.mix[entry]
    routes, breadth = ROUTES if width else VISIT_ROUTES, BREADTH if thin else BREADTH // 4
    room = room_to_walk(links, used, breadth) + paired + count
    met, flows = np.empty(room, np.int32), np.zeros((routes, room), np.float32)
    reached, found = Walk(met, flows, np.empty((routes, room), np.int32)), used
    for one in range(used):
        met[one] = evidence[one]
    if width or thin or paired < 2 * SHORTLIST:
        found = walk(links, similar, cosines, shares, barred, marks, reached, breadth)

    rough, order = np.zeros(room, np.float32), np.empty(room, np.int32)
    for route in range(routes):
        for slot in range(found):
            rough[slot] += np.float32(total) * mix[route] * flows[route, slot]
    filled = 0
    for popular in range(size):  # popular pages fill the list when the evidence leads to few others
        if filled == count:
            break
        if marks[popular] >= 0 and not barred[popular]:
            if not marks[popular]:
                met[found], marks[popular], found = popular, found + 1, found + 1
            rough[marks[popular] - 1] += (
                (POPULAR + mix[POPULARITY]) * (1 if next else used) * pairs.facts[popular, SHARE]
            )
            filled += 1
    votes, say, says = np.zeros(room, np.float32), 1.0, 0.0
    agreement = links.mix[AGREEING] if next else np.float32(0)
    for one in range(used):
        for pair in range(spans[one, 0], spans[one, 1]):
            other = pairs.partners[pair]
            if marks[other] >= 0 and not barred[other]:
                if not marks[other]:
                    met[found], marks[other], found = other, found + 1, found + 1
                rough[marks[other] - 1] += (1 - agreement) * weights[one] * pull(pairs.measures, pair, next)
                if next:
                    votes[marks[other] - 1] += say * vote(pairs.measures, pair)
        say, says = say * SLOW_FADING, says + say
    for slot in range(used, found):
        rough[slot] += agreement * votes[slot] ** 2 / says
        order[slot - used], marks[met[slot]] = slot, 0
    kept = keep_largest(order, rough, found - used, count - len(pinned))
    pages, slots = np.empty(len(pinned) + kept, np.int32), np.zeros(len(pinned) + kept, np.int32)
    for place in range(len(pages)):
        if place >= len(pinned):  # a pinned page has the first slot, to which nothing flows
            slots[place] = order[place - len(pinned)]
        pages[place] = pinned[place] if place < len(pinned) else met[slots[place]]
        marks[pages[place]] = place + 1

    alike = np.zeros((len(pages), used), np.float32)
    for one in range(used):
        for place in range(width):
            if cosines[one, place] > 0 and marks[similar[one, place]] > 0:
                alike[marks[similar[one, place]] - 1, one] = cosines[one, place]
    numbers, triples = _pairs_of(pairs, spans, marks, len(pages))
    for page in pages:
        marks[page] = 0
    for page in clicks:
        marks[page] = 0
    posteriors = posteriors_of(tree, scratch.beliefs, clicks, pages)
    return Shortlist(
        evidence, viewed, facts, pages, rough, posteriors, numbers, triples, alike, slots, reached, mix
    )


@subkernel
def _pairs_of(pairs: Pairs, spans: Ints, marks: Ints, places: int) -> tuple[Ints, Floats]:
    """`Shortlist.pairs` and `Shortlist.triples`."""
    paired = min(len(spans), PAIRED_EVIDENCE)
    numbers = np.empty((places, len(spans)), np.int32)
    numbers.fill(-1)
    triples = np.zeros((places, paired, paired), np.float32)
    for one in range(len(spans)):
        for pair in range(spans[one, 0], spans[one, 1]):
            mark = marks[pairs.partners[pair]]
            if mark > 0:
                numbers[mark - 1, one] = pair
            elif -paired <= mark < 0 and one < paired:
                first, second = min(one, -1 - mark), max(one, -1 - mark)
                for triple in range(pairs.triple_starts[pair], pairs.triple_starts[pair + 1]):
                    listed = marks[pairs.triples[triple]]
                    if listed > 0:
                        triples[listed - 1, first, second] = pairs.triple_chances[triple]
    return numbers, triples
