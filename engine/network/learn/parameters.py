"""From arcs and counts to a network: smoothed tables, and each arc's strength."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from bayleaf.engine.kernels import Flags, Floats, Ints
from bayleaf.engine.network.counts import families_of, log_likelihoods
from bayleaf.engine.network.graph import Graph
from bayleaf.engine.network.network import SUREST, Network

PRIOR_VISITS = 3.0


def fit(graph: Graph, count_states: Callable[[Ints], Ints], facts: Mapping[str, Any]) -> Network:
    """`count_states` answers as `Counts.states` does."""
    tables = np.empty(graph.table_starts[-1])
    strengths, attracts = np.empty(graph.arc_starts[-1]), np.empty(graph.arc_starts[-1], bool)
    likelihood = information = 0.0
    for families in families_of(graph):
        pages, states = families[:, -1], count_states(families)
        visits = max(int(states[0].sum()), 1)
        tables[graph.table_starts[pages, None] + np.arange(states.shape[1] // 2)] = _smoothed(states)
        for slot in range(families.shape[1] - 1):
            pairs = states.reshape(len(pages), 2, -1, 2, 1 << slot).sum(axis=(2, 4))
            arcs = graph.arc_starts[pages] + slot
            strengths[arcs], attracts[arcs] = _association(pairs)
        with_parents = log_likelihoods(states)
        likelihood += with_parents.sum()
        information += (with_parents - log_likelihoods(states.reshape(len(pages), 2, -1).sum(axis=2))).sum()
    found = {
        "mutual_information": float(information / visits),
        "log_likelihood": float(likelihood),
        "parameters": len(tables),
    }
    return Network(graph, tables, strengths, attracts, {**found, **facts})


def _smoothed(states: Ints) -> Floats:
    """Each state of the parents gets a few imagined visits, which act like those with one view fewer."""
    unviewed, viewed = np.hsplit(states, 2)
    visits = unviewed + viewed
    tables = np.empty(viewed.shape)
    overall = (viewed.sum(axis=1) + 0.5) / (visits.sum(axis=1) + 1)
    for state in range(viewed.shape[1]):
        fewer = [state ^ 1 << bit for bit in range(state.bit_length()) if state >> bit & 1]
        guess = tables[:, fewer].mean(axis=1) if len(fewer) > 1 else overall
        tables[:, state] = (viewed[:, state] + PRIOR_VISITS * guess) / (visits[:, state] + PRIOR_VISITS)
    # Restore the page's overall rate, or the shortfall would compound down every chain of rare pages.
    wanted, got = overall[:, None], np.average(tables, axis=1, weights=visits + 1e-9, keepdims=True)
    lowered, raised = tables * wanted / got, 1 - (1 - tables) * (1 - wanted) / (1 - got)
    restored: Floats = np.where(got > wanted, lowered, raised).clip(SUREST, 1 - SUREST)
    return restored


def _association(pairs: Ints) -> tuple[Floats, Flags]:
    """The mutual information of each two-by-two table, and whether its pages attract."""
    visits = pairs.sum(axis=(1, 2), keepdims=True)
    by_chance = pairs.sum(axis=1, keepdims=True) * pairs.sum(axis=2, keepdims=True)
    excess = pairs * visits - by_chance
    logs = np.log1p(np.where(pairs > 0, excess / np.maximum(by_chance, 1), 0))
    return (pairs * logs / visits).sum(axis=(1, 2)).clip(0), excess[:, 1, 1] > 0
