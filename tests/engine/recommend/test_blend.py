import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise, permutations
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayleaf.datasets import read_visits
from bayleaf.engine import Progress, Rules, Visits, compare, learn
from bayleaf.engine.errors import Cancelled
from bayleaf.engine.recommend.blend import pairs as columns
from bayleaf.engine.recommend.blend.train import queries, views
from bayleaf.engine.recommend.blend.train.counting import PARTNERS, count_pairs
from bayleaf.engine.recommend.blend.train.examples import start_examples
from bayleaf.engine.recommend.blend.train.folds import Fold
from bayleaf.engine.recommend.blend.tree import BELIEFS, PageTree, posteriors_of

SITES = st.lists(st.lists(st.sampled_from("abcdef"), min_size=1, max_size=8), min_size=1, max_size=30)


def kept_pairs(visits):
    pairs = count_pairs(visits, Progress())
    owners = np.repeat(visits.pages, np.diff(pairs.starts))
    return pairs, {
        (a, visits.pages[b]): i for i, (a, b) in enumerate(zip(owners, pairs.partners, strict=True))
    }


@given(SITES)
def test_pairs_and_triples_equal_plain_counting(rows):
    visits = Visits.from_lists(rows).most_viewed()
    pairs, numbers = kept_pairs(visits)
    together = Counter(pair for row in rows for pair in permutations(set(row), 2))
    assert {pair: pairs.visits[i] for pair, i in numbers.items()} == together

    triples = Counter(triple for row in rows for triple in permutations(set(row), 3))
    rank = visits.pages.index
    assert {
        (*pair, visits.pages[third])
        for pair, i in numbers.items()
        for third in pairs.triples[pairs.triple_starts[i] : pairs.triple_starts[i + 1]]
    } == {(a, b, c) for (a, b, c), count in triples.items() if count > 1 and rank(b) < rank(a)}


@given(st.lists(st.permutations("abcde"), min_size=1, max_size=20))
def test_the_next_measure_is_a_markov_chain_where_no_page_repeats(rows):
    pairs, numbers = kept_pairs(Visits.from_lists(rows).most_viewed())
    steps = Counter(step for row in rows for step in pairwise(row))
    for (a, b), i in numbers.items():
        assert pairs.measures[i, columns.NEXT] == pytest.approx(
            steps[a, b] / (1 + sum(r[-1] != a for r in rows))
        )
        assert pairs.measures[i, columns.PREVIOUS] == pytest.approx(
            steps[b, a] / (1 + sum(r[0] != a for r in rows))
        )


@pytest.mark.parametrize("reach", [2, 6, 300])
def test_a_few_posteriors_equal_the_networks_own_and_leave_no_trace(reach):
    draw = np.random.default_rng(reach)
    rows = (draw.integers(300, size=(4000, 1)) + draw.integers(reach, size=(4000, 4))).tolist()
    network = learn(Visits.from_lists(rows), "mwst").network
    tree, beliefs = PageTree.of(network), np.zeros((network.size, BELIEFS))
    for count in (0, 1, 2, 5, 200):
        clicks = draw.integers(network.size, size=count)
        pages = draw.permutation(np.setdiff1d(np.arange(network.size), clicks))
        found = posteriors_of(tree, beliefs, clicks, pages)
        assert found == pytest.approx(network.posteriors(clicks)[pages], rel=1e-3)
        assert not beliefs.any()


def test_a_hub_keeps_only_its_strongest_partners():
    rows = [["hub", f"page{number}"] for number in range(500) for _ in range(5 if number >= 480 else 1)]
    _, numbers = kept_pairs(Visits.from_lists(rows).most_viewed())
    partners = {b for a, b in numbers if a == "hub"}
    assert len(partners) == PARTNERS
    assert partners >= {f"page{number}" for number in range(480, 500)}


@given(SITES)
def test_drawn_questions_come_from_real_visits(rows):
    visits, draw = Visits.from_lists(rows), np.random.default_rng(0)
    for evidence, wanted in zip(*queries.sets_to_rank(visits, 50, draw)[:2], strict=True):
        assert evidence and wanted and sorted(evidence + wanted) in [sorted(set(row)) for row in rows]
    for prefix, wanted in zip(*queries.prefixes(visits, 50, draw)[:2], strict=True):
        assert wanted in [
            [p for p in row if p not in prefix][:1] for row in rows if row[: len(prefix)] == prefix
        ]


@pytest.mark.parametrize("length", [2, 45])
def test_a_sample_of_each_shortlist_stands_for_the_whole(length):
    rows = np.random.default_rng(0).integers(60, size=(300, length)).tolist()
    visits = Visits.from_lists(rows).most_viewed()
    blend = learn(visits, min_visitors=1).ranker
    folds = [Fold(visits, np.zeros(len(visits.pages), bool), blend.pairs, blend.tree, blend.links)]
    with ThreadPoolExecutor(2) as pool:
        whole, sample = (
            start_examples(folds, queries.sets_to_rank, 2500, places, pool, new_pages=True)(Progress())
            for places in (40, 20)
        )
    for kind in (True, False):
        found, meant = (np.exp(each.stands_for[each.hits == kind]).sum() for each in (sample, whole))
        assert found == pytest.approx(meant, rel=0.02)
    lone = whole.hits.sum(axis=1) == 1
    assert sample.hits[lone].any(axis=1).all()


def test_next_follows_the_last_click(blend):
    assert blend.recommend(["/teas/0", "/teas/3"], next=True)[0].page == "/teas/4"
    assert blend.recommend(["/teas/3", "/teas/0"], next=True)[0].page == "/teas/1"


def test_the_reason_is_the_page_whose_removal_costs_most(blend, later_visits):
    agreed = []
    for visit in later_visits[:300]:
        evidence = list(dict.fromkeys(visit))[:3]
        if len(evidence) == 3:
            best = blend.recommend(evidence)[0]
            without = {
                page: {r.page: r.probability for r in blend.recommend(set(evidence) - {page}, 20)}[best.page]
                for page in evidence
            }
            agreed.append(without[best.because] <= min(without.values()) + 0.03)
    assert np.mean(agreed) > 0.9


def test_support_counts_the_visits_that_viewed_both(blend, visits):
    rows = [set(visit) for visit in visits]
    for result in blend.recommend(["/teas/0", "/pots/2"]):
        assert (result.support or 0) == sum({result.page, result.because} <= row for row in rows)


@pytest.mark.parametrize("next", [False, True])
def test_probabilities_come_true_on_later_visits(blend, later_visits, next):
    model, said, happened = blend.with_rules(Rules(block_defaults=False)), [], []
    for visit in later_visits:
        pages = list(dict.fromkeys(visit))
        asked = [(pages[:1], pages[1:2])] * (len(pages) > 1) if next else [([page], pages) for page in pages]
        for evidence, wanted in asked:
            for result in model.recommend(evidence, next=next):
                said.append(result.probability)
                happened.append(result.page in wanted)
    errors = np.subtract(said, happened)[np.argsort(said)]
    assert np.mean([abs(fifth.mean()) for fifth in np.array_split(errors, 5)]) < 0.05


@pytest.mark.parametrize("count", [60, 400])
def test_probability_and_lift_follow_the_counts_where_most_visits_are_one_page(count):
    draw = random.Random(count)
    rows = [[f"/{draw.randrange(12)}"] for _ in range(count)] + [["/0", "/1"]] * (count // 15)
    rows += [[f"/{page}" for page in draw.sample(range(12), 2)] for _ in range(count // 20)]
    best = learn(Visits.from_lists(rows), min_visitors=1).recommend(["/0"])[0]
    counted = np.mean(["/1" in row for row in rows if "/0" in row])
    assert (best.page, best.basis) == ("/1", "visits")
    assert best.probability == pytest.approx(counted, rel=0.25)
    assert best.lift == pytest.approx(counted / np.mean(["/1" in row for row in rows]), rel=0.25)


def test_pages_two_and_three_steps_away_come_before_filler_and_say_the_way():
    chain = [list(pair) for pair in pairwise(["/1", "/2", "/3", "/4"])] * 4
    model = learn(Visits.from_lists(chain + [[f"/{n}", f"/{n + 1}"] for n in range(10, 60, 2)] * 4))
    assert sorted((each.page, each.basis, each.via) for each in model.recommend(["/1"], 3)) == [
        ("/2", "visits", ()),
        ("/3", "visits", ("/2",)),
        ("/4", "visits", ("/2", "/3")),
    ]
    blocked = model.with_rules(Rules(block=["/2"])).answer(["/1"])
    assert blocked.popular and "'/2'" not in str(blocked)


def test_a_partner_that_chance_explains_is_filler():
    rows = [["/", f"/{number}"] for number in range(1, 9)] * 3 + [["/"]] * 50 + [["/9"]] * 9 + [["/9", "/"]]
    answer = learn(Visits.from_lists(rows)).answer(["/9"], 1)
    assert answer.popular
    assert [(each.page, each.basis, each.because) for each in answer.recommendations] == [
        ("/", "popular", None)
    ]


@pytest.mark.parametrize("order", [("/2", "/3"), ("/3", "/2")])
def test_of_two_equal_partners_the_rising_one_leads(order):
    rows = [["/1", page] for page in order for _ in range(20)]
    model = learn(Visits.from_lists(rows, starts=3600.0 * np.arange(len(rows))))
    assert model.recommend(["/1"])[0].page == order[-1]


def test_a_hub_is_viewed_with_most_pages():
    rows = [[f"/{n}", f"/{n + 1}", "/menu"] for n in range(0, 40, 2)] * 3
    model = learn(Visits.from_lists(rows))
    assert model.ranker.hubs().tolist() == [model.number("/menu")]


def test_a_small_site_gets_fixed_weights_as_good_as_co_visit(visits, later_visits):
    outcome = compare(visits.take(np.arange(50)), test=Visits.from_lists(later_visits), learners=["blend"])
    results = {result.model: result for result in outcome.results}
    assert "fixed weights" in results["blend"].notes[0]
    assert results["blend"].mean > 0.98 * results["co-visit"].mean


def test_a_crawl_and_a_long_query_do_no_harm(visits):
    crawl = [f"/deep/{number}" for number in range(3000)]
    model = learn(Visits.from_lists([*visits, crawl]), min_visitors=1)
    assert len(model.ranker.pairs.partners) <= 20 * 19
    random.Random(0).shuffle(crawl)
    assert len(model.recommend(crawl + crawl, next=True)) == len(model.recommend(crawl)) == 8


def test_learning_can_be_cancelled(visits):
    progress = Progress(lambda *_: progress.cancel())
    with pytest.raises(Cancelled):
        learn(visits, progress=progress)


def test_beats_the_tree_and_co_visit_on_msweb(public_data):
    outcome = compare(read_visits(public_data / "clicks" / "msweb.data"), learners=["mwst", "blend"])
    means = {result.model: result.mean for result in outcome.results}
    assert means["popularity"] == pytest.approx(0.542, abs=0.025)
    assert means["mwst"] == pytest.approx(0.610, abs=0.025)
    assert means["blend"] > max(means["mwst"], means["co-visit"])


@given(SITES)
def test_grouping_keeps_the_chosen_visits(rows):
    visits = Visits.from_lists(rows).most_viewed()
    visits = visits.keeping(visits.views != 0)  # which may leave some empty, or all
    chosen = np.arange(0, len(visits), 2)
    with patch.object(views, "CACHED_VIEWS", -1):
        assert sorted(views.grouped(visits, chosen)) == sorted(visits.take(chosen))
