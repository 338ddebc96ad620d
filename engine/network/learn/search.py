"""Greedy search over networks: always the best move that adds, removes or reverses an arc.

A climb starts from a network in which each page has taken its best parents among those ranked above it. At a
peak it walks on for a while, never undoing a recent move, and it keeps the best network that it saw.
"""

from collections.abc import Iterator
from time import monotonic
from typing import NamedTuple

import numpy as np

from bayleaf.engine.kernels import Floats, Ints, kernel
from bayleaf.engine.network.graph import Graph
from bayleaf.engine.network.learn.scores import Scorer
from bayleaf.engine.progress import Progress

RECENT = 100  # at most this many of the last moves may not be undone
PATIENCE = 3  # a climb ends after this many times as many moves without a better network
NOISE = 1e-6  # nats: gains that differ by less are rounding

NONE, ADD, REMOVE, REVERSE = range(4)


class SearchResult(NamedTuple):
    graph: Graph
    finished: bool


def search(scorer: Scorer, seconds: float, progress: Progress) -> SearchResult:
    """Stops early, with the best network so far, when the time is up or `progress` is cancelled."""
    progress.report("Searching for arcs", 0, seconds)
    trial = _Climb(scorer)  # compiles the kernels before the clock starts
    scorer.changes(0, ())
    trial.best_move()

    start = reported = monotonic()
    climbs = []
    for ranks in _rankings(scorer.counts.views):
        climbs.append(climb := _Climb(scorer))
        for _ in climb.steps(ranks):
            now = monotonic()
            if now - start >= seconds or progress.cancelled:
                return SearchResult(_best(climbs), False)
            if now - reported > 0.1:
                progress.report("Searching for arcs", now - start, seconds)
                reported = now
    return SearchResult(_best(climbs), True)


def _rankings(views: Ints) -> Iterator[Ints]:
    """One for each climb. Small networks get more: their climbs cost less, and their peaks differ more."""
    size = len(views)
    yield np.argsort(np.argsort(-views, kind="stable"))  # the most viewed first
    if size <= 1000:
        yield np.zeros(size, int)  # none above another, so the climb starts without arcs
    for seed in range(min(200 // size, 10) - 2):
        yield np.argsort(np.random.PCG64(seed).random_raw(size))


def _best(climbs: list["_Climb"]) -> Graph:
    return Graph.of(max(climbs, key=lambda climb: climb.best_score).best_parents())


class _Climb:
    """Scores are counted from that of the network without arcs."""

    def __init__(self, scorer: Scorer) -> None:
        size = scorer.counts.size
        self.best_score = self._score = 0.0
        self._scorer = scorer
        self._current: list[tuple[int, ...]] = [()] * size
        self._at_best: dict[int, tuple[int, ...]] = {}  # of the pages whose parents have changed since
        self._parents = np.full((size, scorer.max_parents + 1), -1)  # each row ends at a -1
        self._removals = np.full((size, scorer.max_parents), -np.inf)
        self._candidates = np.zeros((size, scorer.width), np.int64)
        self._additions = np.full((size, scorer.width), -np.inf)
        self._recent = np.full(min(size, RECENT), -1)
        self._ancestry = (np.zeros((size, (size + 63) // 64), np.int64), *np.zeros((2, size), np.int64))

    def best_parents(self) -> list[tuple[int, ...]]:
        return [self._at_best.get(page, parents) for page, parents in enumerate(self._current)]

    def steps(self, ranks: Ints) -> Iterator[None]:
        """Yields after each small piece of work."""
        pages = np.argsort(ranks, kind="stable").tolist()
        for turn in range(self._scorer.max_parents):
            for page in pages:
                if not turn:
                    self._set_parents(page, ())
                gains = np.where(ranks[self._candidates[page]] < ranks[page], self._additions[page], 0)
                if gains[best := gains.argmax()] > NOISE:
                    self._move(ADD, int(self._candidates[page, best]), page, gains[best])
                yield

        moves = fruitless = 0
        while fruitless < PATIENCE * len(self._recent):
            kind, parent, child, gain = self.best_move()
            if kind == NONE:
                return
            fruitless = 0 if self._move(kind, parent, child, gain) else fruitless + 1
            self._recent[moves % len(self._recent)] = min(parent, child) * len(pages) + max(parent, child)
            moves += 1
            yield

    def best_move(self) -> tuple[int, int, int, float]:
        _find_ancestors(self._parents, *self._ancestry)
        gains = (self._removals, self._candidates, self._additions)
        return _best_move(
            self._parents, self._ancestry[0], *gains, self._recent, self.best_score - self._score
        )

    def _move(self, kind: int, parent: int, child: int, gain: float) -> bool:
        """Whether this makes the best network so far."""
        self._set_parents(child, tuple(sorted({*self._current[child]} ^ {parent})))
        if kind == REVERSE:
            self._set_parents(parent, tuple(sorted((*self._current[parent], child))))
        self._score += gain
        if self._score <= self.best_score + NOISE:
            return False
        self.best_score, self._at_best = self._score, {}
        return True

    def _set_parents(self, page: int, parents: tuple[int, ...]) -> None:
        self._at_best.setdefault(page, self._current[page])
        self._current[page] = parents
        self._parents[page, : len(parents) + 1] = (*parents, -1)
        changes = self._scorer.changes(page, parents)
        self._removals[page], self._candidates[page], self._additions[page] = changes


@kernel
def _best_move(
    parents: Ints,
    ancestors: Ints,
    removals: Floats,
    candidates: Ints,
    additions: Floats,
    recent: Ints,
    record: float,
) -> tuple[int, int, int, float]:
    """The best move that makes no cycle. A recent pair of pages may move only for a gain above `record`."""
    size = len(parents)
    kind, tail, head, best = NONE, 0, 0, -np.inf

    def allowed(one: int, other: int, gain: float) -> bool:
        pair, free = one * size + other if one < other else other * size + one, True
        for moved in recent:
            free &= moved != pair
        return free or gain > record + NOISE

    for page in range(size):
        for slot in range(removals.shape[1]):
            gain = removals[page, slot]
            if gain > best + NOISE and allowed(page, parents[page, slot], gain):
                kind, tail, head, best = REMOVE, parents[page, slot], page, gain
        for rank in range(candidates.shape[1]):
            other, gain = candidates[page, rank], additions[page, rank]
            if gain <= best + NOISE:
                break
            reverses, cycles, slot = False, False, 0
            while parents[other, slot] >= 0:
                if parents[other, slot] == page:
                    reverses = True
                    gain += removals[other, slot]
                cycles |= ancestors[parents[other, slot], page >> 6] >> (page & 63) & 1 == 1
                slot += 1
            if not cycles and gain > best + NOISE and allowed(page, other, gain):
                kind, tail, head = (REVERSE, page, other) if reverses else (ADD, other, page)
                best = gain
    return kind, tail, head, best


@kernel
def _find_ancestors(parents: Ints, ancestors: Ints, done: Ints, stack: Ints) -> None:
    """Fill in each page's ancestors as a bit set, parents first."""
    for page in range(len(parents)):
        done[page] = 0
    for start in range(len(parents)):
        stack[0], depth = start, 1 - done[start]
        while depth:
            page, slot = stack[depth - 1], 0
            while parents[page, slot] >= 0 and done[parents[page, slot]]:
                slot += 1
            if parents[page, slot] >= 0:
                stack[depth] = parents[page, slot]
                depth += 1
                continue
            for word in range(ancestors.shape[1]):
                ancestors[page, word] = 0
            for earlier in range(slot):
                parent = parents[page, earlier]
                for word in range(ancestors.shape[1]):
                    ancestors[page, word] |= ancestors[parent, word]
                ancestors[page, parent >> 6] |= 1 << (parent & 63)
            done[page] = 1
            depth -= 1
