"""Exact posteriors in any network, by a junction tree with one clique per page.

Pages are eliminated one by one. A page's clique is the page (bit 0 of a state) and its neighbours at that
time, and it hangs from a later clique that holds all those neighbours. Evidence goes up in logarithms, so
that no amount of it underflows, and the posteriors come down.
"""

import heapq
import math
from itertools import chain
from typing import Self

import numpy as np

from bayleaf.engine.kernels import Floats, Ints, kernel
from bayleaf.engine.network.graph import NEAREST, Graph, offsets

UNTOUCHED, TOUCHED, VIEWED_CLIQUE = range(3)


class JunctionInference:
    exact = True

    @classmethod
    def within(cls, cells: float, graph: Graph, tables: Floats) -> Self | None:
        """None if a pass would read more cells: each clique's, and those of the one that it hangs from."""
        if not (cliques := _eliminate(graph, cells)):
            return None
        numbers = np.argsort([clique[0] for clique in cliques]).tolist()  # of each page's clique
        uppers = _hang(cliques, numbers)
        read = sum(1 << len(cliques[number]) for number in (*numbers, *uppers) if number >= 0)
        return cls(graph, tables, cliques, numbers, uppers) if read <= cells else None

    def __init__(
        self, graph: Graph, tables: Floats, cliques: list[list[int]], numbers: list[int], uppers: list[int]
    ) -> None:
        self._numbers = np.array(numbers)
        strides = [_strides(cliques[up], own[1:]) for up, own in zip(uppers, cliques, strict=True)]
        starts = offsets(np.array([1 << len(clique) for clique in cliques]))
        stride_starts = offsets(np.array([len(each) for each in strides]))
        self._tree = (np.array(uppers), starts, stride_starts, np.array([*chain.from_iterable(strides)]))
        self._largest = 1 << max(map(len, cliques))

        self._logs, states = np.zeros(starts[-1]), np.empty(self._largest, np.uint32)
        for page, parents in enumerate(graph.parents):
            number = min(numbers[member] for member in (*parents, page))
            table = tables[graph.table_starts[page] : graph.table_starts[page + 1]]
            cells = self._logs[starts[number] : starts[number + 1]]
            _spread(np.array(_strides(cliques[number], [*parents, page])), states)
            cells += np.log(np.concatenate((1 - table, table)))[states[: len(cells)]]
        # Going up once leaves, in each clique, the probability of its page given the others.
        self._chances = np.empty(len(self._logs))
        marks, message = np.full(graph.size, TOUCHED, np.int8), np.empty(self._largest // 2)
        _go_up(marks, *self._tree, self._logs, self._chances, states, message)

    def posteriors(self, evidence: Ints) -> Floats:
        marks, found = np.zeros(len(self._numbers), np.int8), np.empty(len(self._numbers))
        marks[self._numbers[evidence]] = VIEWED_CLIQUE
        scratch = (self._chances.copy(), np.empty(self._largest, np.uint32), np.empty(self._largest // 2))
        _go_up(marks, *self._tree, self._logs.copy(), *scratch)
        _come_down(marks, *self._tree, *scratch, found)
        return found.take(self._numbers)


def _eliminate(graph: Graph, cells: float) -> list[list[int]]:
    """The cliques, taking next the page whose neighbours lack the fewest links. Empty if over the budget."""
    near: list[set[int]] = [set() for _ in range(graph.size)]
    for page, parents in enumerate(graph.parents):
        for member in (family := {*parents, page}):
            near[member] |= family - {member}
    widest = math.log2(min(cells, 1 << 32))

    def cost(page: int) -> tuple[float, int, int]:
        own = near[page]
        lacking = sum(len(own - near[other]) - 1 for other in own) if len(own) < widest else math.inf
        return lacking, len(own), page

    costs = {page: cost(page) for page in range(graph.size)}
    queue, cliques = sorted(costs.values()), []
    while costs:
        *_, page = next_cost = heapq.heappop(queue)
        if costs.get(page) != next_cost:
            continue
        del costs[page]
        cells -= 2 << min(len(near[page]), 62)
        if cells < 0:
            return []
        cliques.append([page, *sorted(near[page])])
        for other in near[page]:
            near[other] |= near[page]
            near[other] -= {page, other}
        for other in near[page]:
            costs[other] = cost(other)
            heapq.heappush(queue, costs[other])
    return cliques


def _hang(cliques: list[list[int]], numbers: list[int]) -> list[int]:
    """The clique that each hangs from, or -1. A small one is best, since a message costs that one's size."""
    uppers = [-1] * len(cliques)
    holders: list[list[int]] = [[] for _ in cliques]  # the later cliques that hold each clique's page
    for number in reversed(range(len(cliques))):
        if shared := set(cliques[number][1:]):
            first = min(numbers[page] for page in shared)
            fitting = [each for each in holders[first][-32:] if shared.issubset(cliques[each])]
            uppers[number] = min((first, *fitting), key=lambda each: len(cliques[each]))
            for page in shared:
                holders[numbers[page]].append(number)
    return uppers


def _strides(clique: list[int], pages: list[int]) -> list[int]:
    """What each bit of the clique's state adds to the state of `pages`."""
    return [1 << pages.index(page) if page in pages else 0 for page in clique]


@kernel
def _spread(strides: Ints, states: Ints) -> None:
    """For each state of a clique, the state of the part of it that `strides` describes."""
    states[0] = 0
    for bit in range(len(strides)):
        without, having, stride = states[: 1 << bit], states[1 << bit :], strides[bit]
        for state in range(len(without)):
            having[state] = without[state] + stride


@kernel
def _go_up(
    marks: Ints,
    uppers: Ints,
    starts: Ints,
    stride_starts: Ints,
    strides: Ints,
    logs: Floats,
    chances: Floats,
    states: Ints,
    message: Floats,
) -> None:
    """Condition the marked cliques, and those above them, on all that hangs below."""
    for clique in range(len(uppers)):
        if marks[clique] == UNTOUCHED:
            continue
        own, upper = logs[starts[clique] : starts[clique + 1]], uppers[clique]
        chance = chances[starts[clique] : starts[clique + 1]]
        for state in range(len(own) // 2):
            unviewed, viewed = own[2 * state], own[2 * state + 1]
            if marks[clique] == VIEWED_CLIQUE:
                unviewed = -math.inf
            likelier = 2 * state + (viewed > unviewed)
            odds = math.exp(unviewed - viewed if viewed > unviewed else viewed - unviewed)
            chance[likelier], chance[likelier ^ 1] = 1 / (1 + odds), odds / (1 + odds)
            message[state] = total = own[likelier] + math.log(1 + odds)
            own[2 * state], own[2 * state + 1] = unviewed - total, viewed - total
        if upper >= 0:
            if marks[upper] == UNTOUCHED:
                marks[upper] = TOUCHED
            _spread(strides[stride_starts[clique] : stride_starts[clique + 1]], states)
            above = logs[starts[upper] : starts[upper + 1]]
            for state in range(len(above)):
                above[state] += message[states[state]]


@kernel
def _come_down(
    marks: Ints,
    uppers: Ints,
    starts: Ints,
    stride_starts: Ints,
    strides: Ints,
    chances: Floats,
    states: Ints,
    shared: Floats,
    found: Floats,
) -> None:
    """Turn each clique's conditional probabilities into joint ones, and sum its page's posterior."""
    for clique in range(len(uppers) - 1, -1, -1):
        own, upper = chances[starts[clique] : starts[clique + 1]], uppers[clique]
        for state in range(len(own) // 2):
            shared[state] = upper < 0
        if upper >= 0:
            _spread(strides[stride_starts[clique] : stride_starts[clique + 1]], states)
            above = chances[starts[upper] : starts[upper + 1]]
            for state in range(len(above)):
                shared[states[state]] += above[state]
        viewed = 0.0
        for state in range(len(own) // 2):
            own[2 * state] *= shared[state]
            own[2 * state + 1] *= shared[state]
            viewed += own[2 * state + 1]
        viewed = NEAREST + (1 - 2 * NEAREST) * (viewed if viewed < 1 else 1.0)
        found[clique] = 1.0 if marks[clique] == VIEWED_CLIQUE else viewed
