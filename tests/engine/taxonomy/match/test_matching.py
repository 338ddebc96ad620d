import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayleaf.datasets import read_ads
from bayleaf.engine.pages.content import PageContent
from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.category import Category
from bayleaf.engine.taxonomy.taxonomy import Taxonomy, build_taxonomy, load_taxonomy

ARTICLE = """Premiums rose again last quarter, according to figures published on Tuesday by the industry
association, with motorists in large cities hit hardest. Analysts blame the cost of repairs, a shortage
of spare parts and a wave of keyless thefts. The regulator will examine whether loyal customers pay
more for insurance."""


@pytest.mark.parametrize(
    ("page", "sibling", "word"),
    [
        ("Espresso", "ad002", "espresso"),
        ("Tips for learning Spanish quickly", "ad001", "spanish"),
        (PageContent("My first marathon", ("Choosing shoes",), "It rained."), "ad007", "shoes"),
        (ARTICLE, "ad004", "insurance"),
    ],
)
def test_a_page_gets_five_ads_of_its_category(small, page, sibling, word):
    found, home = small.match(page), small.category_of(sibling)
    assert found.categories[0].id == home.id
    assert [(each.category, each.path) for each in found.ads] == [(home.id, (home.label,))] * 5
    assert word in found.ads[0].words
    assert [each.score for each in found.ads] == sorted((each.score for each in found.ads), reverse=True)


@pytest.mark.parametrize(
    "page",
    [
        "",
        "the of and",
        "Buy now: the best offers online",
        "The history of the Roman Empire",
        "The mating habits of emperor penguins in the Antarctic winter",
        "Privacy policy. We collect personal data when you use this site and keep it as the law requires.",
    ],
)
def test_an_unrelated_page_gets_nothing(small, page):
    found = small.match(page).to_json()
    assert (found["categories"], found["ads"], found["withheld"]) == ([], [], "unrelated")


def test_japanese_pages(samples):
    taxonomy = build_taxonomy(read_ads(samples / "ads" / "ja-plain.csv"))
    assert {each.category for each in taxonomy.match("週末は箱根の温泉へ").ads} == {
        taxonomy.category_of("ja006").id
    }
    assert not taxonomy.match("国会で予算案が可決された").ads


@pytest.mark.parametrize("method", ["graph", "greedy"])
def test_only_active_ads_are_matched(english, method):
    states = {"ad002": "paused", "ad008": "removed", "ad012": "out of stock"}
    taxonomy = build_taxonomy([replace(ad, status=states.get(ad.id, "active")) for ad in english], method)
    assert {each.ad.id for each in taxonomy.match("espresso coffee", 3).ads} == {"ad009", "ad010", "ad021"}
    assert states.keys().isdisjoint(each.ad.id for each in taxonomy.match("espresso coffee", 99).ads)


def test_the_file_alone_matches_as_the_tree_that_was_built(english, tmp_path):
    built = build_taxonomy([*english, Ad("x", "Click here", landing_text="Handmade ukulele strings")])
    built.save(tmp_path / "ads.xml")
    loaded = load_taxonomy(tmp_path / "ads.xml")
    assert loaded.match("ukulele").ads[0].ad.id == "x"
    assert loaded.match(ARTICLE) == built.match(ARTICLE)


def test_matches_follow_edits_and_a_copy_leaves_the_original(small):
    before = small.match("espresso")
    copy = small.copy()
    copy.rename(before.categories[0].id, "Hot drinks")
    assert copy.match("espresso").ads[0].path == ("Hot drinks",)
    assert small.match("espresso") == before and not small.edited


def test_a_taxonomy_without_ads_matches_nothing():
    assert not Taxonomy(Category()).match("tea").ads


def test_any_text_gives_valid_json(demo):
    @given(
        st.lists(st.text(st.characters()) | st.sampled_from(["tea", "包丁", "green", "\ud800"])).map(" ".join)
    )
    def check(text):
        found = json.loads(json.dumps(demo.match(text, 3).to_json(), allow_nan=False))
        assert len(found["ads"]) <= 3 and all(0 < ad["score"] <= 1 for ad in found["ads"])

    check()


def test_meaning_finds_ads_that_share_no_word_and_says_so(small):
    found = small.match("Choosing sneakers for jogging").ads
    assert [each.category for each in found] == [small.category_of("ad007").id] * 5
    assert all("jogging" in each.meaning and each.words == each.meaning for each in found)


def test_one_shared_word_is_not_enough(english):
    taxonomy = build_taxonomy([*english, Ad("x", "Fly Fishing Log")])
    page = "Logging in Java: each class gets a logger, and the server writes a new log file every day."
    assert taxonomy.match(page).withheld == "unrelated"


def test_a_name_that_is_spelled_like_a_product_is_unrelated(demo):
    assert [demo.match(name).withheld for name in ("xdotool", "Zbigniew Kowalczyk")] == ["unrelated"] * 2


def test_a_word_with_a_number_is_named_once():
    (found,) = build_taxonomy([Ad("1", "4K HD television")]).match("A 4K television or a 4K projector").ads
    assert found.words.count("4k") == 1


def test_scores_compare_between_pages(small):
    close, loose = (
        small.match(page).ads[0].score for page in ("Dark roast espresso beans", "Latte or mocha?")
    )
    assert close > 1.5 * loose


def test_an_answer_can_be_displayed():
    ad = Ad(
        "1", "Sencha", "Green tea.", "https://shop.example/a", image="https://shop.example/a.jpg", price="£4"
    )
    found = build_taxonomy([ad]).match("Brewing sencha green tea").to_json()
    assert found["withheld"] is None
    assert [found["ads"][0][key] for key in ("text", "image", "price")] == [ad.text, ad.image, ad.price]
