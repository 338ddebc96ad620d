from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from bayleaf.datasets import read_visits
from bayleaf.engine import BayleafError, Visits, compare
from bayleaf.engine.content import with_content
from bayleaf.engine.pages.content import PageContent
from bayleaf.engine.recommend.evaluation import baselines
from bayleaf.engine.recommend.evaluation.comparison import verdict
from bayleaf.engine.recommend.evaluation.evaluator import hold_out, interval
from bayleaf.engine.recommend.evaluation.protocols import PROTOCOL_BY_NAME

PAPER = PROTOCOL_BY_NAME["paper"]


@pytest.fixture(scope="module")
def outcome(visits):
    return compare(visits, learners=["mwst", "blend"], users=100)


def test_the_paper_asks_every_pattern_of_five_pages():
    asked = list(PAPER.questions([9, 1, 2, 3, 1, 4, 5, 6], np.random.default_rng(0)))
    assert Counter(len(evidence) for evidence, _ in set(asked)) == {0: 1, 1: 5, 2: 10, 3: 10, 4: 5}
    assert {len({*evidence, *wanted}) for evidence, wanted in asked} == {5}


def test_the_next_page_is_the_next_one_not_yet_viewed():
    draws = (
        PROTOCOL_BY_NAME["next-page"].questions([1, 2, 1, 3, 2], np.random.default_rng(s)) for s in range(30)
    )
    assert {(evidence, *wanted) for [(evidence, wanted)] in draws} == {((1,), 2), ((1, 2), 3), ((1, 2, 1), 3)}


def test_the_box_asks_one_page_for_the_others():
    asked = set(PROTOCOL_BY_NAME["box"].questions([3, 1, 3, 2], np.random.default_rng(0)))
    assert asked == {((1,), frozenset([2, 3])), ((2,), frozenset([1, 3])), ((3,), frozenset([1, 2]))}


def test_a_site_of_short_visits_gets_the_box_protocol(visits, outcome):
    short = Visits.from_lists([visit[:3] for visit in visits][:120])
    chosen = compare(short, learners=["blend"])
    assert (outcome.protocol, chosen.protocol) == ("paper", "box")
    assert list(chosen.results[0].accuracy) == [1]
    assert chosen.users == 40 and chosen.training_visits >= 60


def test_the_text_baseline_ranks_by_shared_words_and_needs_some():
    visits = Visits.from_lists([["/green-tea", "/green-tea-pot", "/iron-pot", "/mugs"]])
    scores = dict(zip(visits.pages, baselines.text(visits)(np.array([0])), strict=True))
    assert scores["/green-tea-pot"] > scores["/iron-pot"] == scores["/mugs"] == 0
    assert "text" not in baselines.baselines_for(Visits.from_lists([[1, 2]]), False)


def test_the_ranked_score_halves_every_five_places():
    score = PROTOCOL_BY_NAME["all-but-one"].score
    assert [score(range(20), frozenset([page])) for page in (0, 5, 10, 99)] == [1, 0.5, 0.25, 0]


def test_baselines_equal_counting_by_hand():
    visits = Visits.from_lists([["a", "b", "c"], ["a", "c"], ["b", "a", "b"]])
    assert baselines.co_visit(visits)(np.array([0, 2])) == pytest.approx([1 + 1, 2 / 3 + 1 / 2, 2 / 3 + 1])
    assert baselines.markov(visits)(np.array([2, 0])).tolist() == [0, 2, 1]
    assert baselines.markov(visits)(np.array([2])).tolist() == [0, 0, 0]


def test_test_visits_are_the_latest_and_stay_out_of_training(visits):
    train, test = hold_out(replace(visits, starts=np.arange(len(visits), dtype=float)), PAPER, 50)
    assert train.starts.max() < test.starts.min()
    assert len(train) + len(test) == len(visits)
    assert sum(len(set(visit)) >= 5 for visit in test) == 50


def test_the_interval_matches_the_normal_one():
    values = np.random.default_rng(0).random(900)
    margin = 1.96 * values.std() / 30
    assert interval(values) == pytest.approx((values.mean() - margin, values.mean() + margin), abs=0.003)


def test_baselines_stand_beside_the_learners(outcome, visits):
    assert [result.model for result in outcome.results] == ["popularity", "co-visit", "text", "mwst", "blend"]
    assert all(list(result.accuracy) == [0, 1, 2, 3, 4] for result in outcome.results)
    assert outcome.results[3].arcs == 19
    assert outcome.results[3].mean > outcome.results[0].mean_interval[1]
    onward = compare(visits, learners=["mwst"], protocol="next-page")
    assert [result.model for result in onward.results] == ["popularity", "co-visit", "markov", "text", "mwst"]


@pytest.mark.parametrize(
    ("leads", "start"),
    [
        ((0, 0, 0, 0, 0.1), "Use blend"),
        ((0, 0.1, 0, 0, 0), "None of these learners"),
        ((0, 0, 0, 0.1, 0.1), "The data cannot tell"),
    ],
)
def test_the_verdict_follows_clear_leads_only(outcome, leads, start):
    scores = outcome.results[0].per_user
    results = [
        replace(r, per_user=scores + lead, mean=lead) for r, lead in zip(outcome.results, leads, strict=True)
    ]
    assert verdict(results).startswith(start)


def test_unfit_data_gets_a_message_and_no_figure(visits):
    with pytest.raises(BayleafError, match="Too few test visits"):
        compare(visits.take(np.arange(60)), protocol="paper")
    with pytest.raises(BayleafError, match="Too few test visits"):
        compare(visits.take(np.arange(30)))
    with pytest.raises(BayleafError, match="no visits to test on"):
        compare(with_content(None, {"/a": PageContent("Tea")}))
    with pytest.raises(BayleafError, match="no real click order"):
        compare(visits.as_sets(), protocol="next-page")


def test_popularity_on_msweb_gets_the_published_ranked_score(public_data):
    train, test = (read_visits(public_data / "clicks" / f"msweb.{part}") for part in ("data", "test"))
    outcome = compare(train, test=test, learners=["mwst"], protocol="all-but-one", pages=None, users=5000)
    assert outcome.results[0].mean == pytest.approx(0.4977, abs=0.015)


def test_out_of_time_all_models_are_scored_on_the_same_fewer_visits(visits, outcome):
    hurried = compare(visits, learners=["mwst", "blend"], users=100, seconds=1e-9)
    assert 20 <= hurried.users < outcome.users
    for short, whole in zip(hurried.results, outcome.results, strict=True):
        assert short.per_user.tolist() == whole.per_user[: hurried.users].tolist()
        assert short.mean == pytest.approx(short.per_user.mean()) and short.coverage <= whole.coverage
    assert f"{hurried.users} of 100 test visits" in hurried.results[0].notes[0]
    assert "leave it out" not in hurried.results[0].notes[0]  # a baseline cannot be
