"""Sets the learners and the baselines side by side on a site's own visits."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal

import numpy as np

from bayleaf.engine.errors import BayleafError, UsageError, check_choice
from bayleaf.engine.frames import frame_of
from bayleaf.engine.kernels import Floats
from bayleaf.engine.network.defaults import DEFAULT_PARENTS, SEARCH_SECONDS
from bayleaf.engine.progress import Progress
from bayleaf.engine.recommend.defaults import (
    LEARNERS,
    MIN_VISITORS,
    PROTOCOLS,
    TEST_USERS,
)
from bayleaf.engine.recommend.evaluation.baselines import baselines_for, ranked_by
from bayleaf.engine.recommend.evaluation.evaluator import (
    FEWEST_USERS,
    Evaluator,
    Scores,
    hold_out,
    interval,
    testable,
)
from bayleaf.engine.recommend.evaluation.protocols import PROTOCOL_BY_NAME
from bayleaf.engine.recommend.learning import learn_as_numbered
from bayleaf.engine.recommend.model import Model
from bayleaf.engine.visits import Visits

TESTING_SHARE = 1 / 3  # of a search's seconds


@dataclass(frozen=True)
class Result:
    model: str
    accuracy: dict[int, float]  # by evidence count; 4 stands for 4 or more
    intervals: dict[int, tuple[float, float]]
    mean: float  # over the questions that have evidence
    mean_interval: tuple[float, float]
    learn_seconds: float
    query_seconds: float  # of one query
    arcs: int
    coverage: float  # the share of pages ever recommended
    baseline: bool
    notes: list[str]
    per_user: Floats = field(repr=False, compare=False)

    def to_json(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self) if each.repr}


@dataclass(frozen=True)
class Comparison:
    protocol: str
    measure: str
    users: int
    pages: int
    training_visits: int
    results: list[Result]
    verdict: str

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"results": [result.to_json() for result in self.results]}

    def to_frame(self) -> Any:
        """A row for each model."""
        return frame_of(result.to_json() for result in self.results)


def compare(
    visits: Visits,
    *,
    test: Visits | None = None,
    learners: Sequence[str] = LEARNERS,
    protocol: str | None = None,
    pages: int | Literal["auto"] | None = "auto",
    users: int = TEST_USERS,
    epsilon: float = 0.0,
    min_visitors: int = MIN_VISITORS,
    max_parents: int = DEFAULT_PARENTS,
    seconds: float = SEARCH_SECONDS,
    progress: Progress | None = None,
    on_result: Callable[[Result], None] | None = None,
) -> Comparison:
    """Test on up to `users` visits: those of `test`, or else some held out of `visits`.

    With no `protocol` it is the paper's, or `box` where too few visits are long enough for that.
    A search has `seconds`, and each model a third of that to answer. If a model runs out of time, all are
    scored on the visits that it got through, so the final figures may differ from those given to `on_result`.
    """
    _check(learners, protocol, users)
    if not len(visits):
        raise BayleafError("There are no visits to test on. Content alone can be learned, but not compared.")
    for chosen in [protocol] if protocol else ["paper", "box"]:
        rules = PROTOCOL_BY_NAME[chosen]
        if rules.next and not (visits.ordered and (test is None or test.ordered)):
            raise BayleafError("These visits have no real click order, so there is no next page to test.")
        kept = visits.most_viewed(rules.pages if pages == "auto" else pages, min_visitors)
        train, held = hold_out(kept, rules, users) if test is None else (kept, test.over(kept.pages))
        if len(testable(held, rules)) >= FEWEST_USERS:
            break
    train, progress = train.by_popularity(), progress or Progress()
    evaluator = Evaluator(held.over(train.pages), train.visits_per_page, rules, users)

    def learned(learner: str, visits: Visits, progress: Progress) -> Model:
        return learn_as_numbered(visits, learner, epsilon, max_parents, seconds, progress)

    results: list[Result] = []
    tested: list[Scores] = []
    baselines = baselines_for(train, rules.next)
    for name in (*baselines, *dict.fromkeys(learners)):
        own_progress = progress.named(name)
        own_progress.step("learning")
        if name in LEARNERS:  # compiling is not learning time
            learned(name, train.take(np.arange(min(len(train), 200))).over(train.pages[:8]), Progress())
        start = time.perf_counter()
        model = learned(name, train, own_progress) if name in LEARNERS else None
        top = model.ranker.top if model else ranked_by(baselines[name](train))
        learn_seconds, planned = time.perf_counter() - start, evaluator.users
        tested.append(evaluator.run(top, own_progress, seconds * TESTING_SHARE))
        notes = model.notes if model else []
        if evaluator.users < planned:
            remedy = (
                "leave it out or raise `seconds=`" if model else "raise `seconds=`"
            )  # baselines always run
            notes.append(
                f"It answered {evaluator.users:,} of {planned:,} test visits in the time that it had, so all "
                f"are scored on those. To test on more, {remedy}."
            )
            results = [
                replace(result, **_figures(scores.of_first(evaluator.users)))
                for result, scores in zip(results, tested, strict=False)
            ]
        arcs = len(model.network.arcs) if model else 0
        facts: dict[str, Any] = {"arcs": arcs, "baseline": model is None, "notes": notes}
        results.append(Result(name, learn_seconds=learn_seconds, **facts, **_figures(tested[-1])))
        if on_result:
            on_result(results[-1])
    return Comparison(
        chosen, rules.measure, evaluator.users, len(train.pages), len(train), results, verdict(results)
    )


def verdict(results: Sequence[Result]) -> str:
    """One sentence. A lead counts when its 95% interval, on the same users, stays above zero."""
    ranked = sorted(results, key=lambda result: (-result.mean, result.learn_seconds))
    best = ranked[0]
    level = [result for result in ranked if interval(best.per_user - result.per_user)[0] <= 0]
    learner = next(result for result in ranked if not result.baseline)
    if learner not in level:
        return (
            f"None of these learners matches the {best.model} baseline ({best.mean:.3f}); "
            f"{learner.model} comes closest ({learner.mean:.3f})."
        )
    if len(level) == 1:
        second = ranked[1]
        return f"Use {best.model}: {best.mean:.3f} is clearly ahead of {second.model}'s {second.mean:.3f}."
    *others, last = (result.model for result in level)
    return f"The data cannot tell {', '.join(others)} and {last} apart, so {learner.model} is as good as any."


def _check(learners: Sequence[str], protocol: str | None, users: int) -> None:
    if not learners:
        raise UsageError("Choose at least one learner.")
    for learner in learners:
        check_choice("learner", learner, LEARNERS)
    if protocol is not None:
        check_choice("protocol", protocol, PROTOCOLS)
    if users < FEWEST_USERS:
        raise UsageError(f"Too few test visits to compare: ask for {FEWEST_USERS} users or more.")


def _figures(scores: Scores) -> dict[str, Any]:
    """The fields of a result that depend on the test visits."""
    groups = {count: column[~np.isnan(column)] for count, column in enumerate(scores.table.T)}
    groups = {count: column for count, column in groups.items() if len(column)}
    return {
        "accuracy": {count: float(column.mean()) for count, column in groups.items()},
        "intervals": {count: interval(column) for count, column in groups.items()},
        "mean": float(scores.per_user.mean()),
        "mean_interval": interval(scores.per_user),
        "query_seconds": scores.query_seconds,
        "coverage": scores.coverage,
        "per_user": scores.per_user,
    }
