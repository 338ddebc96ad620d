"""Each page's nearest pages, by visits and by words, and the walk along them from the evidence."""

from typing import NamedTuple, Self, cast

import numpy as np

from bayleaf.engine.kernels import Flags, Floats, Ints, kernel, subkernel
from bayleaf.engine.recommend.arrays import Arrays
from bayleaf.engine.recommend.blend.pairs import Pairs, pull
from bayleaf.engine.recommend.blend.selection import keep_largest

# A route is some steps from the evidence: V to a page viewed with the last, W to one with like words.
V, VV, VVV, W, WV, VW, WVW, WW = range(8)
VISIT_ROUTES, ROUTES = 3, 8
START = -1
BEFORE = np.array([START, V, VV, START, W, V, WV, W])  # the route without its last step
BY_WORDS = np.array([False, False, False, True, False, True, True, True])  # whether that step is a W
BREADTH = cast(int, np.int64(16))  # the most pages from which a route goes on
# Columns of `Links.traits`.
BORROWED = 0  # the mean share of the visits that the pages with like words have
BOOST = 1  # added to the score of a page that is rising or new
TRAITS = 2

# Entries of `Links.mix`, after the routes.
POPULARITY = ROUTES  # like the routes, it counts for less as the evidence gains visits
AGREEING = ROUTES + 1  # the part of the pairs' weight that goes to their agreement, for the next page
MIXED = ROUTES + 2


class Links(NamedTuple):
    """A row per page. A row of pages ends where its chances are 0, and a table may have no columns."""

    covisited: Ints
    covisit_chances: Floats  # of stepping to each
    similar: Ints
    cosines: Floats
    traits: Floats
    mix: Floats  # the weights in a rough sum: of each route, and then the two named above

    @classmethod
    def none(cls, size: int) -> Self:
        pages, values = np.zeros((size, 0), np.int32), np.zeros((size, 0), np.float32)
        return cls(
            pages, values, pages, values, np.zeros((size, TRAITS), np.float32), np.zeros(MIXED, np.float32)
        )

    @classmethod
    def from_arrays(cls, arrays: Arrays, size: int) -> Self:
        """Raises ValueError unless the arrays fit together, since kernels check no bounds."""
        links = cls(
            *(
                arrays[name].astype(like.dtype, "C", "same_kind", copy=False)
                for name, like in zip(cls._fields, cls.none(0), strict=True)
            )
        )
        if not (
            links.traits.shape == (size, TRAITS)
            and np.isfinite(links.traits).all()
            and links.mix.shape == (MIXED,)
            and 0 <= links.mix.min() <= links.mix.max() < 100
            and _is_table(links.covisited, links.covisit_chances, size)
            and _is_table(links.similar, links.cosines, size)
        ):
            raise ValueError("the blend's links are damaged")
        return links


def _is_table(pages: Ints, values: Floats, size: int) -> bool:
    return bool(
        pages.ndim == 2
        and pages.shape == values.shape
        and len(pages) == size
        and 0 <= pages.min(initial=0) <= pages.max(initial=0) < size
        and 0 <= values.min(initial=0) <= values.max(initial=0) <= 1
    )


@kernel
def fill_covisited(pairs: Pairs, covisited: Ints, chances: Floats) -> None:
    """Each page's strongest partners, and each one's share of the page's pull."""
    for page in range(len(covisited)):
        first, count = pairs.starts[page], pairs.starts[page + 1] - pairs.starts[page]
        order, pulls, total = np.empty(count, np.int32), np.empty(count, np.float32), 0.0
        for place in range(count):
            order[place], pulls[place] = place, pull(pairs.measures, first + place, False)
            total += pulls[place]
        for place in range(keep_largest(order, pulls, count, covisited.shape[1])):
            covisited[page, place] = pairs.partners[first + order[place]]
            chances[page, place] = pulls[order[place]] / max(total, 1)


class Walk(NamedTuple):
    """The pages that were reached, each in a slot. The evidence has the first slots."""

    pages: Ints
    flows: Floats  # [route, slot]: the chance of arriving that way
    sources: Ints  # [route, slot]: the slot from which much of it came


@subkernel
def room_to_walk(links: Links, evidence: int, breadth: int) -> int:
    """The most slots that a walk from so many pages can fill."""
    by_visits, by_words = links.covisited.shape[1], links.similar.shape[1]
    return int(evidence + (evidence + 3 * breadth) * (by_visits + by_words))


@subkernel
def walk(
    links: Links,
    similar: Ints,
    cosines: Floats,
    weights: Floats,
    barred: Flags,
    slots: Ints,
    reached: Walk,
    breadth: int,
) -> int:
    """Follow each route from the evidence, which has these `weights`, and return how many slots are filled.

    `similar` and `cosines` are the evidence's own rows. `slots` holds each page's slot plus one, 0 for none,
    and less for a page that was viewed. No route leads to or through a viewed or barred page.
    """
    pages, flows, sources = reached
    found = starts = len(weights)
    front = np.empty(len(pages), np.int32)
    for route in range(len(flows)):
        before, count, by_words = BEFORE[route], 0, BY_WORDS[route]
        amounts = weights if before == START else flows[before]
        for slot in range(starts if before == START else found):
            front[np.uint64(count)] = slot
            count += amounts[slot] > 0
        own_rows = by_words and before == START
        targets = similar if own_rows else links.similar if by_words else links.covisited
        chances = cosines if own_rows else links.cosines if by_words else links.covisit_chances
        flow, source = flows[route], sources[route]
        for turn in range(keep_largest(front, amounts, count, BREADTH if before == START else breadth)):
            slot = front[turn]
            row = np.uint32(slot if own_rows else pages[slot])
            if row >= len(chances):  # a page that the model lacks has no visits
                continue
            amount = amounts[slot] / _total_likeness(chances, row) if by_words else amounts[slot]
            for place in range(chances.shape[1]):
                target, chance = np.uint32(targets[row, place]), chances[row, place]
                if chance == 0:
                    break
                if slots[target] == 0 and not barred[target]:
                    pages[found] = target
                    found += 1
                    slots[target] = found
                if slots[target] > 0:
                    end = np.uint32(slots[target] - 1)
                    part = amount * chance * (chance if by_words else np.float32(1))
                    if part > flow[end]:
                        source[end] = slot
                    flow[end] += part
    return found


@subkernel
def _total_likeness(cosines: Floats, row: np.uint32) -> np.float32:
    """Steps by words go by the square of the cosine. A page with only faint likenesses passes little on."""
    total = np.float32(0.25)
    for place in range(cosines.shape[1]):
        total += cosines[row, place] * cosines[row, place]
    return total
