"""Holds visits out of training, asks a recommender about them, and scores its answers."""

import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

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
_OTHER_WAYS = "Bring more visits, or try more `pages=` or another `protocol=`."


@dataclass(frozen=True)
class Scores:
    table: Floats  # users by evidence count; NaN where a user had no such question
    query_seconds: float
    coverage: float  # the share of pages ever recommended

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
        per_user = [list(protocol.questions(each, random)) for each in clicks]
        self.users = len(per_user)
        self._questions = [question for asked in per_user for question in asked]
        self._distinct = list({evidence: None for evidence, _ in self._questions if evidence})
        groups = [min(len(set(evidence)), GROUPS - 1) for evidence, _ in self._questions]
        self._cells = np.repeat(np.arange(self.users) * GROUPS, list(map(len, per_user))) + groups
        self._protocol = protocol
        self._popular = np.argsort(-popularity, kind="stable")[: protocol.list_length].tolist()
        self._barred = np.zeros(len(test.pages), bool)

    def run(self, top: Callable[[Query], Ints], progress: Progress | None = None) -> Scores:
        lists, query_seconds = self._answers(top, progress or Progress())
        answers, score = (
            {(): self._popular, **dict(zip(self._distinct, lists, strict=True))},
            self._protocol.score,
        )
        scores = [score(answers[evidence], wanted) for evidence, wanted in self._questions]
        totals, asked = (np.bincount(self._cells, each, self.users * GROUPS) for each in (scores, None))
        table = (totals / np.where(asked, asked, np.nan)).reshape(-1, GROUPS)
        shown = {page for pages in lists for page in pages[:LIST_LENGTH]}
        return Scores(table, query_seconds, len(shown) / len(self._barred))

    def _answers(self, top: Callable[[Query], Ints], progress: Progress) -> tuple[list[list[int]], float]:
        """Each list, and the seconds for one. The first batch is timed alone."""

        def answer(batch: list[tuple[int, ...]]) -> list[list[int]]:
            return [top(self._query(evidence)).tolist() for evidence in batch]

        asked = self._distinct
        answer(asked[:1])  # loads compiled code before the clock starts
        start = time.perf_counter()
        lists = answer(asked[:BATCH])
        seconds = (time.perf_counter() - start) / len(lists)
        batches = (asked[first : first + BATCH] for first in range(BATCH, len(asked), BATCH))
        pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 8) if seconds > SLOW_QUERY else 1)
        try:
            for batch in pool.map(answer, batches):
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
