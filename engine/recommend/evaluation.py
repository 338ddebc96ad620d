"""Holds visits out of training, asks a recommender about them, and marks its answers."""

import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bayleaf.engine.errors import BayleafError
from bayleaf.engine.kernels import Floats, Ints
from bayleaf.engine.progress import Progress
from bayleaf.engine.recommend.names import LIST_LENGTH
from bayleaf.engine.recommend.protocols import LONGEST_GROUP, Protocol, Question
from bayleaf.engine.recommend.ranking import Query
from bayleaf.engine.text import counted
from bayleaf.engine.visits import Visits

FEWEST_USERS = 20
MOST_HELD_OUT = 0.2


@dataclass(frozen=True)
class Marks:
    table: Floats  # users by evidence count; NaN where a user had no such question
    query_seconds: float
    coverage: float  # the share of pages ever recommended

    @property
    def per_user(self) -> Floats:
        """Leaves out questions without evidence, which every model answers with the popular pages."""
        return np.asarray(np.nanmean(self.table[:, 1:], axis=1))


def hold_out(visits: Visits, protocol: Protocol, users: int) -> tuple[Visits, Visits]:
    """Training and test visits. The test ones are the latest, or without times a fixed random draw."""
    visits = visits.shuffled()
    order = np.arange(len(visits)) if visits.starts is None else np.argsort(-visits.starts, kind="stable")
    spare = order[: int(len(order) * MOST_HELD_OUT)]
    usable = np.flatnonzero(np.diff(visits.matrix.indptr)[spare] >= protocol.fewest_pages)
    # Short visits are held out too, or training would see fewer long visits than the site has.
    count = usable[users - 1] + 1 if len(usable) >= users else len(spare)
    return visits.take(order[count:]), visits.take(order[:count])


class Exam:
    """The same questions for every recommender."""

    def __init__(self, test: Visits, popularity: Ints, protocol: Protocol, users: int, seed: int = 0) -> None:
        test = test.shuffled()
        usable = np.flatnonzero(np.diff(test.matrix.indptr) >= protocol.fewest_pages)[:users]
        if len(usable) < FEWEST_USERS:
            raise BayleafError(
                f"Too few test visits to compare: {counted(len(usable), 'held-out visit')} with "
                f"{protocol.fewest_pages} or more of the pages, where {FEWEST_USERS} are needed. "
                "Bring more visits, or try more --pages or another --protocol."
            )
        random = np.random.default_rng(seed)
        clicks = (test.views[test.offsets[user] : test.offsets[user + 1]].tolist() for user in usable)
        self.papers: list[list[Question]] = [list(protocol.questions(each, random)) for each in clicks]
        self._protocol = protocol
        self._popular = np.argsort(-popularity, kind="stable")[: protocol.list_length].tolist()
        self._barred = np.zeros(len(test.pages), bool)

    def sit(self, top: Callable[[Query], Ints], progress: Progress | None = None) -> Marks:
        progress = progress or Progress()
        answers: dict[tuple[int, ...], list[int]] = {(): self._popular}
        totals = np.zeros((len(self.papers), LONGEST_GROUP + 1))
        asked = np.zeros_like(totals)
        spent = 0.0
        top(self._query((0,)))  # loads compiled code before the clock starts
        for user, questions in enumerate(self.papers):
            if user % 10 == 0:
                progress.step("testing", user, len(self.papers))
            for evidence, wanted in questions:
                if evidence not in answers:
                    query = self._query(evidence)
                    start = time.perf_counter()
                    answers[evidence] = top(query).tolist()
                    spent += time.perf_counter() - start
                group = min(len(set(evidence)), LONGEST_GROUP)
                totals[user, group] += self._protocol.mark(answers[evidence], wanted)
                asked[user, group] += 1
        shown = {page for evidence, pages in answers.items() if evidence for page in pages[:LIST_LENGTH]}
        table = totals / np.where(asked, asked, np.nan)
        return Marks(table, spent / (len(answers) - 1), len(shown) / len(self._barred))

    def _query(self, evidence: tuple[int, ...]) -> Query:
        return Query(
            np.array(evidence, np.int32), self._protocol.list_length, self._protocol.next, self._barred
        )


def interval(values: Floats, resamples: int = 1000) -> tuple[float, float]:
    """The 95% interval of the mean, by resampling users."""
    random = np.random.default_rng(0)
    means = [values[random.integers(len(values), size=len(values))].mean() for _ in range(resamples)]
    low, high = np.quantile(means, [0.025, 0.975])
    return float(low), float(high)
