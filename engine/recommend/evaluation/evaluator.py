"""Holds visits out of training, asks a recommender about them, and scores its answers."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from math import inf
from typing import Self

import numpy as np

from bayleaf.engine.cores import usable_cores
from bayleaf.engine.errors import BayleafError
from bayleaf.engine.kernels import Floats, Ints
from bayleaf.engine.progress import Progress
from bayleaf.engine.recommend.defaults import LIST_LENGTH
from bayleaf.engine.recommend.evaluation.protocols import Protocol
from bayleaf.engine.recommend.ranking import Query
from bayleaf.engine.text import counted
from bayleaf.engine.visits import Visits

FEWEST_USERS, ENOUGH_USERS = 20, 40
HELD_OUT = 0.2  # the most, as a share of the visits, once that gives ENOUGH_USERS
GROUPS = 5  # of questions, by evidence count; the last is 4 or more
BATCH = 200  # questions
SLOW_QUERY = 80e-6  # seconds; quicker ones spend their time in the interpreter, which threads cannot share
_MOST_THREADS = 8
_OTHER_WAYS = "Bring more visits, or try more `pages=` or another `protocol=`."


@dataclass(frozen=True)
class Scores:
    table: Floats  # users by evidence count; NaN where a user had no such question
    query_seconds: float
    first_shown: Floats  # for each page, the first user to whom it was recommended

    def of_first(self, users: int) -> Self:
        return replace(self, table=self.table[:users])

    @property
    def coverage(self) -> float:
        """The share of pages ever recommended."""
        return float(np.mean(self.first_shown < len(self.table)))

    @property
    def per_user(self) -> Floats:
        """Leaves out questions without evidence, which every model answers with the popular pages."""
        return np.asarray(np.nanmean(self.table[:, 1:], axis=1))


def testable(visits: Visits, protocol: Protocol) -> Ints:
    return np.flatnonzero(np.diff(visits.matrix.indptr) >= protocol.fewest_pages)


def hold_out(visits: Visits, protocol: Protocol, users: int) -> tuple[Visits, Visits]:
    """Training and test visits. The test ones are the latest, or without times a fixed random draw."""
    visits = visits.shuffled()
    order = np.arange(len(visits)) if visits.starts is None else np.argsort(-visits.starts, kind="stable")
    usable = testable(visits.take(order), protocol)

    def holding(tests: int, share: float) -> int:
        # Short visits are held out too, or training would see fewer long visits than the site has.
        return min(
            int(usable[tests - 1]) + 1 if len(usable) >= tests else len(order), int(len(order) * share)
        )

    count = max(holding(users, HELD_OUT), holding(min(users, ENOUGH_USERS), protocol.most_held_out))
    return visits.take(order[count:]), visits.take(order[:count])


class Evaluator:
    """The same questions for every recommender."""

    def __init__(self, test: Visits, popularity: Ints, protocol: Protocol, users: int, seed: int = 0) -> None:
        test = test.shuffled()
        usable = testable(test, protocol)[:users]
        if len(usable) < FEWEST_USERS:
            raise BayleafError(
                f"Too few test visits to compare: {counted(len(usable), 'held-out visit')} with "
                f"{protocol.fewest_pages} or more of the pages, where {FEWEST_USERS} are needed. "
                + ("Bring more visits." if protocol.fewest_pages == 2 else _OTHER_WAYS)
            )
        random = np.random.default_rng(seed)
        clicks = (test.views[test.offsets[user] : test.offsets[user + 1]].tolist() for user in usable)
        self._questions = [list(protocol.questions(each, random)) for each in clicks]
        self.users = len(self._questions)
        self._askers: dict[tuple[int, ...], int] = {}  # each distinct evidence, and the first user with it
        for user, asked in enumerate(self._questions):
            for evidence, _ in asked:
                if evidence:
                    self._askers.setdefault(evidence, user)
        self._protocol = protocol
        self._popular = np.argsort(-popularity, kind="stable")[: protocol.list_length].tolist()
        self._barred = np.zeros(len(test.pages), bool)

    def run(
        self, top: Callable[[Query], Ints], progress: Progress | None = None, seconds: float = inf
    ) -> Scores:
        """If `seconds` run out, `users` falls to those who were answered, for later runs too."""
        lists, query_seconds = self._answers(top, progress or Progress(), time.perf_counter() + seconds)
        answers = {(): self._popular, **dict(zip(self._askers, lists, strict=False))}
        cells, scores = [], []
        for user, asked in enumerate(self._questions[: self.users]):
            cells += [user * GROUPS + min(len(set(evidence)), GROUPS - 1) for evidence, _ in asked]
            scores += [self._protocol.score(answers[evidence], wanted) for evidence, wanted in asked]
        totals, counts = (np.bincount(cells, each, self.users * GROUPS) for each in (scores, None))
        table = (totals / np.where(counts, counts, np.nan)).reshape(-1, GROUPS)
        latest_first = reversed(list(zip(lists, self._askers.values(), strict=False)))
        shown = {page: user for pages, user in latest_first for page in pages[:LIST_LENGTH]}
        first_shown = np.full(len(self._barred), inf)
        first_shown[list(shown)] = list(shown.values())
        return Scores(table, query_seconds, first_shown)

    def _answers(
        self, top: Callable[[Query], Ints], progress: Progress, deadline: float
    ) -> tuple[list[list[int]], float]:
        """The list for each distinct evidence until the deadline, and the seconds that one list takes."""

        def answer(batch: list[tuple[int, ...]]) -> list[list[int]]:
            return [top(self._query(evidence)).tolist() for evidence in batch]

        asked = [evidence for evidence, user in self._askers.items() if user < self.users]
        answer(asked[:1])  # loads compiled code before the clock starts
        start = time.perf_counter()  # the first batch is timed, before there are threads
        lists = answer(asked[:BATCH])
        seconds = (time.perf_counter() - start) / len(lists)
        batches = (asked[first : first + BATCH] for first in range(BATCH, len(asked), BATCH))
        pool = ThreadPoolExecutor(min(usable_cores(), _MOST_THREADS) if seconds > SLOW_QUERY else 1)
        try:
            for batch in pool.map(answer, batches):
                answered = self._askers[asked[len(lists)]]  # the users whose questions all have a list
                if answered >= FEWEST_USERS and time.perf_counter() > deadline:
                    self.users = answered
                    break
                progress.step("testing", len(lists), len(asked))
                lists += batch
        finally:
            pool.shutdown(cancel_futures=True)
        return lists, seconds

    def _query(self, evidence: tuple[int, ...]) -> Query:
        return Query(
            np.array(evidence, np.int32), self._protocol.list_length, self._protocol.next, self._barred
        )


def interval(values: Floats) -> tuple[float, float]:
    """The 95% interval of the mean, from 1,000 resamples of the users."""
    random = np.random.default_rng(0)
    means = [values[random.integers(len(values), size=(50, len(values)))].mean(axis=1) for _ in range(20)]
    low, high = np.quantile(means, [0.025, 0.975])
    return float(low), float(high)
