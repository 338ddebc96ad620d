"""Loopy belief propagation over the evidence and its ancestors: quick, and rough where loops are short."""

import math
from typing import NamedTuple

from bayleaf.engine.kernels import Floats, Ints, kernel
from bayleaf.engine.network.graph import NEAREST

ROUNDS = 3

BARREN, ABOVE_EVIDENCE, OBSERVED = range(3)  # a barren page has no evidence at or below it


class Families(NamedTuple):
    """A network as kernels read it; see `Graph`."""

    order: Ints
    arc_starts: Ints
    parents: Ints
    table_starts: Ints
    tables: Floats


class Beliefs(NamedTuple):
    roles: Ints  # per page
    chances: Floats  # per page
    messages: Floats  # per arc: the log odds that the child adds to the parent
    pulls: Floats  # per page: the sum of its children's messages
    joint: Floats  # scratch, a cell for each state of a page's parents


@kernel
def propagate(families: Families, beliefs: Beliefs) -> None:
    """Mark the ancestors of the pages that `roles` says are observed, and fill in their beliefs."""
    order, arc_starts, parents, table_starts, tables = families
    roles, odds, messages, pulls, joint = beliefs  # until the end, `chances` holds log odds from the parents
    size = len(order)
    for place in range(size):
        page = order[size - 1 - place]
        for arc in range(arc_starts[page], arc_starts[page + 1]):
            if roles[page] != BARREN and roles[parents[arc]] == BARREN:
                roles[parents[arc]] = ABOVE_EVIDENCE

    for sweep in range(2 * ROUNDS + 1):
        upward = sweep % 2 == 1
        for place in range(size):
            page = order[size - 1 - place if upward else place]
            if roles[page] == BARREN or (roles[page] == OBSERVED and not upward):
                continue
            first, table = arc_starts[page], tables[table_starts[page] : table_starts[page + 1]]
            joint[0] = 1.0
            for arc in range(first, arc_starts[page + 1]):
                parent = parents[arc]
                extend(
                    joint, arc - first, belief(roles[parent], odds[parent] + pulls[parent] - messages[arc])
                )
            if not upward:
                chance = expected(table, joint)
                odds[page] = math.log(chance / (1 - chance))
                continue
            liking = belief(roles[page], pulls[page])
            for arc in range(first, arc_starts[page + 1]):
                if roles[parents[arc]] == OBSERVED:
                    continue
                bit, viewed, unviewed = 1 << arc - first, 0.0, 0.0
                for state in range(len(table)):
                    if not state & bit:
                        others, low, high = (
                            joint[state] + joint[state + bit],
                            table[state],
                            table[state + bit],
                        )
                        unviewed += others * (low * liking + (1 - low) * (1 - liking))
                        viewed += others * (high * liking + (1 - high) * (1 - liking))
                message = math.log(viewed / unviewed)
                pulls[parents[arc]] += message - messages[arc]
                messages[arc] = message
    for page in range(size):
        odds[page] = belief(roles[page], odds[page] + pulls[page])


@kernel
def belief(role: int, log_odds: float) -> float:
    return 1.0 if role == OBSERVED else NEAREST + (1 - 2 * NEAREST) / (1 + math.exp(-log_odds))


@kernel
def extend(joint: Floats, pages: int, chance: float) -> None:
    """Extend the joint probabilities of so many independent pages by one more."""
    for state in range(1 << pages):
        joint[(1 << pages) + state] = joint[state] * chance
        joint[state] *= 1 - chance


@kernel
def expected(table: Floats, joint: Floats) -> float:
    total = 0.0
    for state in range(len(table)):
        total += joint[state] * table[state]
    return total
