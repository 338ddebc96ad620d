"""Exact posteriors in trees and polytrees.

Hang the network from its roots, whichever way the arcs point. Each family then hangs from one of its
members, its anchor, and the posterior of every other member is a straight line in the anchor's. Evidence
changes only the lines between itself and the root, so a query mends those few and then evaluates all the
lines from the top down.
"""

import math
from typing import Self

import numpy as np

from bayleaf.engine.kernels import Floats, Ints, kernel
from bayleaf.engine.network.graph import NEAREST, Graph, offsets

# The columns of a layout, which has a row per page.
UPPER = 0  # the family that the page hangs in
PLACE = 1  # the page's place in the order from the top down
ANCHOR = 2  # the page that this page's own family hangs from, or -1 at a root
MEMBERS = 3  # where that family's members start: the parents, then the page
SIZE = 4  # how many members it has
TABLE = 5  # where its table starts


class PolytreeInference:
    exact = True

    @classmethod
    def of(cls, graph: Graph, tables: Floats) -> Self | None:
        """None if the arcs, taken without direction, hold a loop."""
        size, parents, children = graph.size, graph.parents, graph.children
        upper, anchors = [-1] * size, [-1] * size
        order: list[int] = []
        for root in graph.roots:
            if upper[root] >= 0:
                continue
            upper[root] = root
            reached = [root]
            for page in reached:
                for family in (page, *children[page]) if parents[page] else children[page]:
                    if family == upper[page]:
                        continue
                    anchors[family] = page
                    for member in (*parents[family], family):
                        if member != page:
                            if upper[member] >= 0:
                                return None
                            upper[member] = family
                            reached.append(member)
            order += reached
        return cls(graph, tables, np.array(order), np.array(upper), np.array(anchors))

    def __init__(self, graph: Graph, tables: Floats, order: Ints, upper: Ints, anchors: Ints) -> None:
        pages, sizes = np.arange(graph.size), graph.parent_counts + 1
        columns = (upper, np.argsort(order), anchors, offsets(sizes)[:-1], sizes, graph.table_starts[:-1])
        members = np.insert(graph.arc_parents, graph.arc_starts[1:], pages)
        hung = np.column_stack((order, np.maximum(anchors[upper[order]], 0))).astype(np.uint32)
        self._size = graph.size
        self._network = (np.column_stack(columns), members, tables, _priors(graph, tables), hung)
        # Mending every line, with nothing observed, gives the lines that queries start from.
        self._lines = lines = np.zeros((graph.size, 2))
        links = np.zeros(graph.size, np.int32)
        _infer(pages.astype(np.int32), 0.0, *self._network, lines, lines, links, np.zeros(graph.size))

    def posteriors(self, evidence: Ints) -> Floats:
        size = self._size
        found = np.zeros(size)
        mended, links = np.empty((size, 2)), np.zeros(size, np.int32)
        if not _infer(evidence, math.inf, *self._network, self._lines, mended, links, found):
            raise IndexError("The evidence holds a page that the network does not.")
        return found


def _priors(graph: Graph, tables: Floats) -> Floats:
    """In a polytree, a page's parents are independent until something is observed."""
    cells, starts, parents = tables.tolist(), graph.table_starts.tolist(), graph.parents
    priors = [0.0] * graph.size
    for page in graph.order:
        table = cells[starts[page] : starts[page + 1]]
        for parent in parents[page]:
            for state in range(len(table) // 2):
                table[state] = table[2 * state] + (table[2 * state + 1] - table[2 * state]) * priors[parent]
            del table[len(table) // 2 :]
        priors[page] = table[0]
    return np.array(priors)


@kernel
def _infer(
    evidence: Ints,
    certainty: float,
    layout: Ints,
    members: Ints,
    tables: Floats,
    priors: Floats,
    hung: Ints,
    lines: Floats,
    mended: Floats,
    links: Ints,
    found: Floats,
) -> bool:
    """Fill `found` with posteriors. Until then it holds the log odds that the evidence below a page adds."""
    # Chain the families above the evidence, lower ones first. A link is a family + 1, and -1 ends the chain.
    first = -1
    for page in evidence:
        if page < 0 or page >= len(found):
            return False
        found[page] = certainty
        family, rest = layout[page, UPPER], first
        if links[family] == 0:
            first = family + 1
        while links[family] == 0:
            anchor = layout[family, ANCHOR]
            above = layout[anchor, UPPER]
            links[family] = above + 1 if anchor >= 0 and links[above] == 0 else rest
            family = above if anchor >= 0 else family

    # Mend each one's lines, and pass what it has learned to its anchor.
    while first > 0:
        family = first - 1
        first = links[family]
        anchor, start, size = layout[family, ANCHOR], layout[family, MEMBERS], layout[family, SIZE]
        for slot in range(size):
            place = layout[members[start + slot], PLACE]
            if members[start + slot] != anchor:
                mended[place, 0] = mended[place, 1] = 0.0
        unviewed = viewed = 0.0  # the weight of each state of the anchor
        for state in range(1 << size):
            half = 1 << (size - 1)
            chance = tables[layout[family, TABLE] + (state & (half - 1))]
            weight, side = chance if state & half else 1 - chance, 0
            for slot in range(size):
                page, bit = members[start + slot], state >> slot & 1
                if slot < size - 1:
                    weight *= priors[page] if bit else 1 - priors[page]
                if page == anchor:
                    side = bit
                    weight /= priors[page] if bit else 1 - priors[page]
                else:
                    weight /= 1 + math.exp(-found[page] if bit else found[page])
            viewed += weight * side
            unviewed += weight * (1 - side)
            for slot in range(size):
                if state >> slot & 1 and members[start + slot] != anchor:
                    mended[layout[members[start + slot], PLACE], side] += weight
        if anchor >= 0:
            found[anchor] += math.log(viewed / unviewed)
        for slot in range(size):
            page = members[start + slot]
            if page != anchor:
                place = layout[page, PLACE]
                low = NEAREST + (1 - 2 * NEAREST) * mended[place, 0] / unviewed
                high = NEAREST + (1 - 2 * NEAREST) * mended[place, 1] / viewed if anchor >= 0 else low
                mended[place, 0] = low
                mended[place, 1] = high - low
                found[page] = 1.0  # marks the line as mended

    for place in range(len(hung)):
        below, top = hung[place, 0], hung[place, 1]
        if found[below] == 0:
            found[below] = lines[place, 0] + lines[place, 1] * found[top]
        else:
            found[below] = mended[place, 0] + mended[place, 1] * found[top]
    for page in evidence:
        found[page] = 1.0
    return True
