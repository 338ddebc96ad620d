"""Approximate posteriors in networks too dense for exact ones, by importance sampling with fixed draws.

Belief propagation gives a first answer for the evidence's ancestors, which steers a few thousand imagined
visits; weighting those corrects for the loops. The other pages follow from their parents' states in the same
visits. The draws never change, so neither does the answer to a query.
"""

import math
from typing import NamedTuple

import numpy as np

from bayleaf.engine.kernels import Floats, Ints, kernel
from bayleaf.engine.network.graph import MAX_PARENTS, NEAREST, Graph
from bayleaf.engine.network.inference.propagation import (
    ABOVE_EVIDENCE,
    BARREN,
    OBSERVED,
    Beliefs,
    Families,
    belief,
    expected,
    extend,
    propagate,
)

SAMPLES = 2048
DECKS = 16  # shuffles of evenly spaced draws; each page cuts one of them at a place of its own
HITS = 4.0  # an ancestor viewed in so many effective samples owes half its posterior to the first answer
CERTAIN = 1 << 30  # probability 1, in the integers that let sums run in vector registers


class Samples(NamedTuple):
    decks: Ints
    rows: Ints  # per page, its row in `viewed`; 0 if it has no children, and so need not be drawn
    viewed: Ints  # per row and sample
    # The rest are of the page being drawn.
    table: Ints  # per state of its parents
    states: Ints  # per sample
    chances: Ints  # per sample


class SampledInference:
    exact = False

    def __init__(self, graph: Graph, tables: Floats) -> None:
        order = np.array(graph.order)
        self._families = Families(order, graph.arc_starts, graph.arc_parents, graph.table_starts, tables)
        has_children = np.bincount(graph.arc_parents, minlength=graph.size) > 0
        self._rows = np.where(has_children, np.cumsum(has_children, dtype=np.int64), 0)
        self._row_count = int(self._rows.max()) + 1
        shuffles = np.random.PCG64(0).random_raw((DECKS, SAMPLES)).argsort(axis=1)
        self._decks = np.tile((shuffles + 0.5) * (CERTAIN / SAMPLES), 2).astype(np.int32)

    def posteriors(self, evidence: Ints) -> Floats:
        size, arcs, cells = len(self._rows), len(self._families.parents), 1 << MAX_PARENTS
        beliefs = Beliefs(
            np.zeros(size, int), np.zeros(size), np.zeros(arcs), np.zeros(size), np.empty(cells)
        )
        beliefs.roles[evidence] = OBSERVED
        propagate(self._families, beliefs)

        viewed, table = np.empty((self._row_count, SAMPLES), np.uint8), np.empty(cells, np.int32)
        states, chances = np.empty(SAMPLES, np.uint16), np.empty(SAMPLES, np.int32)
        samples, logs = Samples(self._decks, self._rows, viewed, table, states, chances), np.zeros(SAMPLES)
        _draw_ancestors(self._families, beliefs, samples, logs)
        shares = np.exp(logs - logs.max())
        shares /= shares.sum()
        weights, effective = (shares * CERTAIN).astype(np.uint32), 1 / (shares @ shares)
        _estimate(self._families, beliefs, samples, weights, effective, np.empty(size))
        return beliefs.chances


@kernel
def _draw(page: int, parents: Ints, samples: Samples) -> None:
    """In each sample: find the state of the page's parents, look up its chance in the table, and draw it."""
    decks, rows, viewed, table, states, chances = samples
    for sample in range(SAMPLES):
        states[sample] = 0
    for slot in range(len(parents)):
        parent, bit = viewed[rows[parents[slot]]], np.uint16(1 << slot)
        for sample in range(SAMPLES):
            states[sample] |= bit if parent[sample] else np.uint16(0)
    for sample in range(SAMPLES):
        chances[sample] = table[states[sample]]
    row = rows[page]
    if row:
        own, draws = viewed[row], decks[row % DECKS, row // DECKS % SAMPLES :]
        for sample in range(SAMPLES):
            own[sample] = draws[sample] < chances[sample]


@kernel
def _draw_ancestors(families: Families, beliefs: Beliefs, samples: Samples, logs: Floats) -> None:
    """Draw each page as its children pull it. A sample's log weight sums what the messages missed."""
    order, arc_starts, parents, table_starts, tables = families
    roles, _, messages, pulls, surprises = beliefs
    states = samples.states
    for page in order:
        if roles[page] == BARREN:
            continue
        first, last, liking = arc_starts[page], arc_starts[page + 1], belief(roles[page], pulls[page])
        for state in range(1 << last - first):
            chance = tables[table_starts[page] + state]
            total = chance * liking + (1 - chance) * (1 - liking)
            samples.table[state], surprises[state] = CERTAIN * chance * liking / total, math.log(total)
            for arc in range(first, last):
                surprises[state] -= messages[arc] * (state >> arc - first & 1)
        _draw(page, parents[first:last], samples)
        for sample in range(SAMPLES):
            logs[sample] += surprises[states[sample]]


@kernel
def _estimate(
    families: Families, beliefs: Beliefs, samples: Samples, weights: Ints, effective: float, drawn: Floats
) -> None:
    """Draw the barren pages and settle every chance. `drawn` gets each page's share of the weight."""
    order, arc_starts, all_parents, table_starts, tables = families
    roles, found, _, _, joint = beliefs
    chances, whole = samples.chances, 0
    for sample in range(SAMPLES):
        whole += weights[sample]

    def if_independent(table: Floats, parents: Ints, shares: Floats) -> float:
        joint[0] = 1.0
        for slot in range(len(parents)):
            extend(joint, slot, shares[parents[slot]])
        return expected(table, joint)

    for page in order:
        if roles[page] == BARREN:
            table = tables[table_starts[page] : table_starts[page + 1]]
            parents, total = all_parents[arc_starts[page] : arc_starts[page + 1]], 0
            for state in range(len(table)):
                samples.table[state] = CERTAIN * table[state]
            _draw(page, parents, samples)
            for sample in range(SAMPLES):
                total += np.int64(weights[sample]) * np.uint32(chances[sample])
            # Where the parents were drawn too often or too seldom, take out the effect that this has.
            chance = total / whole / CERTAIN
            due, got = if_independent(table, parents, found), if_independent(table, parents, drawn)
            found[page] = chance * due / got if due < got else 1 - (1 - chance) * (1 - due) / (1 - got)
        if samples.rows[page]:
            own, total = samples.viewed[samples.rows[page]], 0
            for sample in range(SAMPLES):
                total += weights[sample] * own[sample]
            drawn[page] = total / whole
        if roles[page] == ABOVE_EVIDENCE:
            hits = effective * (drawn[page] + found[page]) / 2
            found[page] += (drawn[page] - found[page]) * hits / (hits + HITS)
        if roles[page] != OBSERVED:
            found[page] = NEAREST + (1 - 2 * NEAREST) * found[page]
