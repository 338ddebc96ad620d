"""Approximate posteriors in networks too dense for exact ones, by importance sampling with fixed draws.

Only the evidence and its ancestors carry weight. Loopy belief propagation over them gives a first answer, which
steers a few thousand imagined visits; weighting those corrects for the loops. The other pages follow from their
parents' states in the same visits. The draws never change, so neither does the answer to a query.
"""

import math

import numpy as np

from bayleaf.engine.kernels import Floats, Ints, kernel
from bayleaf.engine.network.graph import MAX_PARENTS, NEAREST, Graph

SAMPLES = 2048
DECKS = 16  # shuffles of evenly spaced draws; each page cuts one of them at a place of its own
ROUNDS = 3  # of belief propagation
HITS = (
    4.0  # a page viewed in so many effective samples is estimated half from them, half from the first answer
)
CERTAIN = 1 << 30  # probability 1, in the integers that let sums run in vector registers

BARREN, ANCESTOR, OBSERVED = range(3)


class SampledInference:
    exact = False

    def __init__(self, graph: Graph, tables: Floats) -> None:
        self._order = np.array(graph.order)
        self._network = (graph.arc_starts, graph.arc_parents, graph.table_starts, tables)
        has_children = np.bincount(graph.arc_parents, minlength=graph.size) > 0
        self._rows = np.cumsum(has_children) * has_children  # where a page's samples are kept; 0 for nowhere
        self._row_count = int(self._rows.max()) + 1
        shuffles = np.random.PCG64(0).random_raw((DECKS, SAMPLES)).argsort(axis=1)
        self._decks = np.tile((shuffles + 0.5) * (CERTAIN / SAMPLES), 2).astype(np.int32)

    def posteriors(self, evidence: Ints) -> Floats:
        size = len(self._order)
        roles = np.zeros(size, np.int8)
        roles[evidence] = OBSERVED
        found, pulls, messages = np.zeros(size), np.zeros(size), np.zeros(len(self._network[1]))
        scratch = np.empty(1 << MAX_PARENTS)
        _propagate(roles, self._order, *self._network, pulls, messages, found, scratch)
        viewed = np.empty((self._row_count, SAMPLES), np.uint8)
        sampling = (self._rows, self._decks, viewed, np.empty(SAMPLES, np.uint16))
        limits, chances = np.empty(1 << MAX_PARENTS, np.int32), np.empty(SAMPLES, np.int32)
        logs = np.zeros(SAMPLES, np.float32)
        shared = (roles, self._order, *self._network, *sampling, limits, chances, scratch)
        _draw_ancestors(*shared, pulls, messages, logs)
        shares = np.exp(logs - logs.max())
        weights = (shares * (CERTAIN / shares.sum())).astype(np.uint32)
        _estimate(*shared, weights, float(shares.sum() ** 2 / (shares @ shares)), np.empty(size), found)
        return found


@kernel
def _spread(chances: Floats, states: int, chance: float) -> None:
    """Extend the joint probabilities of some independent pages by one more."""
    for state in range(states):
        chances[states + state] = chances[state] * chance
        chances[state] *= 1 - chance


@kernel
def _independently(table: Floats, parents: Ints, chances: Floats, joint: Floats) -> float:
    """A page's chance if its parents had these chances, each regardless of the others."""
    joint[0], total = 1.0, 0.0
    for slot in range(len(parents)):
        _spread(joint, 1 << slot, chances[parents[slot]])
    for state in range(len(table)):
        total += joint[state] * table[state]
    return total


@kernel
def _logistic(odds: float) -> float:
    return NEAREST + (1 - 2 * NEAREST) / (1 + math.exp(-odds))


@kernel
def _propagate(
    roles: Ints,
    order: Ints,
    arc_starts: Ints,
    parents: Ints,
    table_starts: Ints,
    tables: Floats,
    pulls: Floats,
    messages: Floats,
    found: Floats,
    joint: Floats,
) -> None:
    """Mark the ancestors, and find their beliefs. A pull is the sum of the log odds sent by a page's children."""
    size = len(order)
    for place in range(size):
        page = order[size - 1 - place]
        for arc in range(arc_starts[page], arc_starts[page + 1]):
            if roles[page] != BARREN and roles[parents[arc]] == BARREN:
                roles[parents[arc]] = ANCESTOR

    for sweep in range(2 * ROUNDS + 1):  # down, up, ..., down; `found` holds the log odds from above
        for place in range(size):
            page = order[size - 1 - place if sweep & 1 else place]
            if roles[page] == BARREN or (roles[page] == OBSERVED and not sweep & 1):
                continue
            first, table = arc_starts[page], tables[table_starts[page] : table_starts[page + 1]]
            joint[0] = 1.0
            for arc in range(first, arc_starts[page + 1]):
                parent = parents[arc]
                odds = found[parent] + pulls[parent] - messages[arc]
                _spread(joint, 1 << arc - first, 1.0 if roles[parent] == OBSERVED else _logistic(odds))
            if not sweep & 1:
                chance = 0.0
                for state in range(len(table)):
                    chance += joint[state] * table[state]
                found[page] = math.log(chance / (1 - chance))
                continue
            liking = 1.0 if roles[page] == OBSERVED else _logistic(pulls[page])
            for arc in range(first, arc_starts[page + 1]):
                if roles[parents[arc]] != OBSERVED:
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
        found[page] = _logistic(found[page] + pulls[page])


@kernel
def _draw(
    page: int,
    arc_starts: Ints,
    parents: Ints,
    rows: Ints,
    decks: Ints,
    viewed: Ints,
    states: Ints,
    limits: Ints,
    chances: Ints,
) -> None:
    """In each sample: find the state of the page's parents, look up its chance in `limits`, and draw it."""
    for sample in range(SAMPLES):
        states[sample] = 0
    for slot in range(arc_starts[page + 1] - arc_starts[page]):
        parent, bit = viewed[rows[parents[arc_starts[page] + slot]]], np.uint16(1 << slot)
        for sample in range(SAMPLES):
            states[sample] |= bit if parent[sample] else np.uint16(0)
    for sample in range(SAMPLES):
        chances[sample] = limits[states[sample]]
    row = rows[page]
    if row:
        own, draws = viewed[row], decks[row % DECKS, row // DECKS % SAMPLES :]
        for sample in range(SAMPLES):
            own[sample] = draws[sample] < chances[sample]


@kernel
def _draw_ancestors(
    roles: Ints,
    order: Ints,
    arc_starts: Ints,
    parents: Ints,
    table_starts: Ints,
    tables: Floats,
    rows: Ints,
    decks: Ints,
    viewed: Ints,
    states: Ints,
    limits: Ints,
    chances: Ints,
    surprises: Floats,
    pulls: Floats,
    messages: Floats,
    logs: Floats,
) -> None:
    """Draw each page as its children pull it. A sample's log weight sums what their messages did not foresee."""
    for page in order:
        if roles[page] == BARREN:
            continue
        liking = 1.0 if roles[page] == OBSERVED else _logistic(pulls[page])
        for state in range(table_starts[page + 1] - table_starts[page]):
            chance = tables[table_starts[page] + state]
            total = chance * liking + (1 - chance) * (1 - liking)
            limits[state], surprises[state] = CERTAIN * chance * liking / total, math.log(total)
            for slot in range(arc_starts[page + 1] - arc_starts[page]):
                surprises[state] -= messages[arc_starts[page] + slot] * (state >> slot & 1)
        _draw(page, arc_starts, parents, rows, decks, viewed, states, limits, chances)
        for sample in range(SAMPLES):
            logs[sample] += np.float32(surprises[states[sample]])


@kernel
def _estimate(
    roles: Ints,
    order: Ints,
    arc_starts: Ints,
    parents: Ints,
    table_starts: Ints,
    tables: Floats,
    rows: Ints,
    decks: Ints,
    viewed: Ints,
    states: Ints,
    limits: Ints,
    chances: Ints,
    joint: Floats,
    weights: Ints,
    effective: float,
    drawn: Floats,
    found: Floats,
) -> None:
    """Fill `found` with the posteriors, and `drawn` with the share of the samples' weight that viewed each page."""
    whole = 0
    for sample in range(SAMPLES):
        whole += weights[sample]
    for page in order:
        table = tables[table_starts[page] : table_starts[page + 1]]
        if roles[page] == BARREN:
            lowest, highest, total = 1.0, 0.0, 0
            for state in range(len(table)):
                limits[state] = CERTAIN * table[state]
                lowest = table[state] if table[state] < lowest else lowest
                highest = table[state] if table[state] > highest else highest
            _draw(page, arc_starts, parents, rows, decks, viewed, states, limits, chances)
            for sample in range(SAMPLES):
                total += np.int64(weights[sample]) * np.uint32(chances[sample])
            # Where the parents were drawn too often or too seldom, take out the effect that this has.
            chance, above = total / whole / CERTAIN, parents[arc_starts[page] : arc_starts[page + 1]]
            due = _independently(table, above, found, joint)
            got = _independently(table, above, drawn, joint)
            chance = chance * due / got if due < got else 1 - (1 - chance) * (1 - due) / (1 - got)
            found[page] = lowest if chance < lowest else highest if chance > highest else chance
        if rows[page]:
            own, total = viewed[rows[page]], 0
            for sample in range(SAMPLES):
                total += weights[sample] * own[sample]
            drawn[page] = total / whole
        if roles[page] == ANCESTOR:
            hits = effective * (drawn[page] + found[page]) / 2
            found[page] += (drawn[page] - found[page]) * hits / (hits + HITS)
            found[page] = found[page] if found[page] < 1 - NEAREST else 1 - NEAREST
        elif roles[page] == OBSERVED:
            found[page] = 1.0
