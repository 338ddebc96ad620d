"""What every learner's model must do."""

import csv
import io
import json
import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bayleaf.engine import BayleafError, Rules, Visits, learn, load_model
from bayleaf.engine.recommend.defaults import LEARNERS
from bayleaf.engine.recommend.export import export_model

NO_RULES = Rules(block_defaults=False)
BASES = {("visits", True), ("content", True), ("popular", False)}  # each with whether it has a `because`


def pages_of(results):
    return [each.page for each in results]


@pytest.mark.parametrize("n", [1, 8, 17, 18, 10**30])
def test_gives_n_pages_where_they_exist_and_no_evidence(model, n):
    results = model.with_rules(NO_RULES).recommend(["/teas/0", "/pots/2"], n)
    assert len(set(pages_of(results))) == len(results) == min(n, 18)
    assert not {"/teas/0", "/pots/2"} & set(pages_of(results))
    probabilities = [each.probability for each in results]
    assert probabilities == sorted(probabilities, reverse=True)
    assert 0 < probabilities[-1] <= probabilities[0] < 1


def test_finds_the_neighbours_and_says_why(model, visits):
    by_page = {each.page: each for each in model.recommend(["/teas/0", "/pots/3"], 17)}
    assert {(each.basis, bool(each.because)) for each in by_page.values()} <= BASES
    assert by_page["/teas/1"].basis == "visits"
    assert by_page["/teas/1"].title == "Sencha"
    assert (by_page["/teas/1"].because, by_page["/pots/4"].because) == ("/teas/0", "/pots/3")
    share = np.mean(["/teas/1" in visit for visit in visits])
    assert by_page["/teas/1"].lift == pytest.approx(by_page["/teas/1"].probability / share, rel=0.1)
    assert model.recommend(["/guides/2"])[0].page in ("/guides/1", "/guides/3")


def test_evidence_is_a_set_of_normalised_pages(model):
    untidy = model.answer(["https://example.com/teas/%32?utm_source=a#top", "/new", "/teas/0/", "/teas/0"])
    assert (untidy.evidence, untidy.unknown, untidy.popular) == (["/teas/2", "/teas/0"], ["/new"], False)
    assert untidy.recommendations == model.recommend(["/teas/0", "/teas/2"])


@pytest.mark.parametrize("evidence", [[], ["/new"]])
def test_without_usable_evidence_gives_the_popular_pages(model, evidence):
    answer = model.answer(evidence)
    assert answer.popular
    assert pages_of(answer.recommendations) == [page for page in model.pages if page != "/cart"][:8]
    assert {(each.because, each.lift) for each in answer.recommendations} == {(None, 1)}


def test_json_holds_every_field(model):
    assert all(each.to_json() == each._asdict() for each in model.recommend(["/teas/0"]))


def test_posteriors_are_in_the_order_of_the_pages(model):
    posteriors = dict(zip(model.pages, model.probabilities(["/pots/0"]), strict=True))
    assert posteriors["/pots/0"] == 1
    assert posteriors["/pots/1"] > 0.5 > posteriors["/guides/1"]


def test_rules_block_allow_and_pin_and_the_list_stays_full(model):
    ruled = model.with_rules(
        Rules(block=["/teas/*"], allow=["/teas/1", "/cart"], pin=["/sale", "/guides/5/"])
    )
    results = ruled.recommend(["/teas/0"])
    assert [(each.page, each.pinned) for each in results[:3]] == [
        ("/sale", True),
        ("/guides/5", True),
        ("/teas/1", False),
    ]
    assert len(set(pages_of(results))) == 8
    assert "/cart" in pages_of(results)
    assert [page for page in pages_of(results) if page.startswith("/teas")] == ["/teas/1"]
    assert not {"/sale", "/guides/5"} & set(pages_of(ruled.recommend(["/sale", "/guides/5"])))
    assert pages_of(ruled.recommend([], 1)) == ["/sale"]


def test_the_cart_and_pages_that_are_gone_are_evidence_only(model):
    model = replace(model, gone=frozenset(["/teas/1"]))
    assert not {"/cart", "/teas/1"} & set(pages_of(model.recommend(["/teas/0"], 20)))
    assert model.answer(["/cart", "/teas/1"]).evidence == ["/cart", "/teas/1"]


def test_a_saved_model_answers_the_same(model, tmp_path):
    model.save(tmp_path / "site.bayleaf")
    loaded = load_model(tmp_path / "site.bayleaf")
    for next in (False, True):
        assert loaded.answer(["/teas/0", "/"], next=next) == model.answer(["/teas/0", "/"], next=next)


def test_the_order_of_visits_changes_no_byte(model, visits, tmp_path):
    rows = list(visits)
    random.Random(1).shuffle(rows)
    model.save(tmp_path / "a")
    learn(Visits.from_lists(rows, titles=visits.titles), model.learner).save(tmp_path / "b")
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


def test_threads_may_share_a_model(model):
    queries = [[page, "/"] for page in model.pages] * 5
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(model.recommend, queries)) == [model.recommend(query) for query in queries]


def test_static_exports_hold_what_recommend_gives(model):
    expected = {page: pages_of(model.recommend([page], 3)) for page in model.pages if page != "/cart"}
    lists = json.loads("".join(export_model(model, "json", 3)))
    assert {page: [each["page"] for each in results] for page, results in lists.items()} == expected
    rows = list(csv.DictReader(io.StringIO("".join(export_model(model, "csv", 3)).removeprefix("\ufeff"))))
    assert [row["recommendation"] for row in rows] == [page for pages in expected.values() for page in pages]


def test_csv_keeps_names_whole_and_formulas_harmless():
    names = ["=1+1", "@cmd", 'a,"b"', "お茶"]
    model = learn(Visits.from_lists([names] * 3, titles={"お茶": "-2\n+3"}), "mwst")
    rows = list(csv.reader(io.StringIO("".join(export_model(model, "csv")), newline="")))[1:]
    assert {row[0] for row in rows} == {row[2] for row in rows} == {"'=1+1", "'@cmd", 'a,"b"', "お茶"}
    assert {row[3] for row in rows} == {"", "'-2\n+3"}


@pytest.mark.parametrize("learner", LEARNERS)
@settings(max_examples=15)
@given(st.lists(st.lists(st.sampled_from("abcdef"), max_size=7), min_size=1).filter(any), st.booleans())
def test_any_tiny_site_gives_whole_answers(learner, rows, ordered):
    model = learn(Visits.from_lists(rows, ordered=ordered), learner, min_visitors=1)
    results = model.recommend(model.pages[:1], next=ordered)
    assert sorted(pages_of(results)) == sorted(model.pages[1:])
    assert all(0 < each.probability < 1 for each in results)
    assert model.recommend(model.pages) == []


def test_next_is_refused_without_click_order(visits):
    with pytest.raises(BayleafError, match="no real click order"):
        learn(visits.as_sets(), "mwst").recommend(["/"], next=True)


def test_pages_that_few_visitors_saw_stay_out():
    visits = Visits.from_lists([["/a", "/private"]] * 3 + [["/a"]] * 2, visitors=np.array([0, 0, 1, 2, 3]))
    assert learn(visits, "mwst").pages == ["/a"]
    assert learn(visits, "mwst", min_visitors=2, pages=1).visit_count == 5
    with pytest.raises(BayleafError, match="min_visitors="):
        learn(visits, min_visitors=5)
