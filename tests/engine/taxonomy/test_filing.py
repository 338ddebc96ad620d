import csv
import json
import random
from dataclasses import replace

import pytest
from lxml import etree

from bayleaf.datasets import read_ads
from bayleaf.engine import Ad, BayleafError, BayleafWarning, build_taxonomy, load_taxonomy
from bayleaf.engine.taxonomy.build.vocabulary.subjects import vocabulary
from bayleaf.engine.taxonomy.category import WORDLESS
from bayleaf.engine.taxonomy.export import to_csv
from bayleaf.engine.taxonomy.filing import votes
from bayleaf.engine.taxonomy.filing.subjects import ruled_out
from bayleaf.engine.taxonomy.scoring import score_taxonomy
from bayleaf.engine.taxonomy.storage import SCHEMA
from bayleaf.engine.taxonomy.updating import update_taxonomy
from tests.engine.taxonomy.titles import invented

PATHS = {
    "coffee": ("Groceries", "Coffee"),
    "running shoes": ("Footwear",),
    "car insurance": ("Finance", "Insurance"),
    "language courses": ("Language lessons",),
}
LISTED = dict(zip([*PATHS.values(), ("Groceries", "Tea"), ("Bicycles",)], "123456", strict=True))


def topics_of(samples, language):
    topics = json.loads((samples / "ads" / "expected.json").read_text("utf-8"))[language]["topics"]
    ads = {ad.url: ad for ad in read_ads(samples / "ads" / f"{language}-plain.csv")}
    return {topic: [ads[url] for url in urls] for topic, urls in topics.items()}


@pytest.fixture(scope="module")
def topics(samples):
    return topics_of(samples, "en")


@pytest.fixture
def filed(english):
    return build_taxonomy(english, categories=LISTED)


def paths(taxonomy, ads):
    return {taxonomy.path(taxonomy.category_of(ad.id)) for ad in ads}


def test_ads_are_filed_by_name_and_unused_categories_are_left_out(filed, topics):
    assert {topic: paths(filed, ads) for topic, ads in topics.items()} == {t: {p} for t, p in PATHS.items()}
    assert len(filed.categories) == 7 and not filed.edited
    rows = csv.DictReader(to_csv(filed).splitlines())
    assert {(row["category"], row["standard_id"]) for row in rows} == {
        (" > ".join(path), LISTED[path]) for path in PATHS.values()
    }


def test_a_tree_prints_itself_and_becomes_a_frame(filed):
    assert repr(filed) == "<Taxonomy: 24 ads in 6 categories>" and "  Footwear  [c2]  6 ads" in str(filed)
    pytest.importorskip("pandas")
    row = filed.to_frame().set_index("id").loc["ad002"]
    assert (row.category, row.standard_id, row.confidence) == (
        "Groceries > Coffee",
        "1",
        filed.confidence("ad002"),
    )
    truth = {id: filed.path(filed.category_of(id)) for id in filed.ads}
    assert score_taxonomy(filed, truth).to_frame()[["level", "f_score"]].values.tolist() == [[1, 1], [2, 1]]


def test_the_order_of_rows_and_of_categories_does_not_count(filed, english):
    other = build_taxonomy(reversed(english), categories=dict(reversed(LISTED.items())))
    assert to_csv(other) == to_csv(filed)


@pytest.mark.parametrize("language", ["en", "ja"])
def test_one_example_of_each_is_enough_whatever_the_names(samples, language):
    groups = list(topics_of(samples, language).values())
    examples = {ads[0].id: f"Shelf > {number}" for number, ads in enumerate(groups)}
    taxonomy = build_taxonomy([ad for ads in groups for ad in ads], examples=examples)
    assert [paths(taxonomy, ads) for ads in groups] == [{("Shelf", str(n))} for n in range(len(groups))]
    assert {id for id in taxonomy.ads if taxonomy.confidence(id) == 1} == examples.keys()


def test_japanese_is_filed_by_name(samples):
    ads = read_ads(samples / "ads" / "ja-plain.csv")
    taxonomy = build_taxonomy(ads, categories=["旅行", "パソコン", "求人", "保険"])
    assert {c.label: c.size for c in taxonomy.root.children} == {"旅行": 6, "パソコン": 6, "求人": 6}


def test_examples_from_elsewhere_teach_and_stay_out_of_the_tree(english, topics):
    examples = {Ad("ad001", "Espresso coffee beans"): "A", Ad("x", "Trail running shoes"): "B"}
    taxonomy = build_taxonomy(english, examples=examples)
    assert (paths(taxonomy, topics["coffee"]), paths(taxonomy, topics["running shoes"])) == (
        {("A",)},
        {("B",)},
    )
    assert list(taxonomy.ads.values()).count(english[0]) == 1 and len(taxonomy.ads) == 24


def test_an_example_may_give_a_standard_id_or_the_end_of_a_path(english):
    taxonomy = build_taxonomy(english, categories=LISTED, examples={"ad001": "6", "ad003": "TEA"})
    assert paths(taxonomy, [english[0], english[2]]) == {("Bicycles",), ("Groceries", "Tea")}
    with pytest.warns(BayleafWarning, match="add 1 category to the list: Groceries > Cofee"):
        build_taxonomy(english, categories=LISTED, examples={"ad002": "groceries > Cofee"})


def test_ads_that_fit_nothing_are_proposed_and_a_rename_accepts(english, topics):
    taxonomy = build_taxonomy([*english, Ad("blank", "!!!")], categories=["Coffee", "Shoes"])
    proposals = [category for category in taxonomy.root.children if category.proposed]
    strangers = [topics["car insurance"], topics["language courses"]]
    assert {frozenset(c.all_ads()) for c in proposals} == set(map(frozenset, strangers))
    assert taxonomy.category_of("blank").label == WORDLESS
    assert {ad.id for ad in taxonomy.doubtful()} == {"blank", *(ad.id for ads in strangers for ad in ads)}

    taxonomy.rename(taxonomy.category_of(strangers[0][0].id), "Cover")
    new, _ = update_taxonomy(taxonomy, [*english, Ad("van", "Van and car insurance quotes")])
    assert new.category_of("van").label == "Cover" and not new.category("Cover").proposed
    assert new.confidence("van") > 0.3


def dishwashers_and_washers():
    models = invented(120, 1)
    kinds = ["freestanding dishwasher", "freestanding washing machine"]
    return [Ad(str(n), f"{models[n % 7]} {model} {kinds[n % 2]} white") for n, model in enumerate(models)]


@pytest.mark.parametrize(
    ("name", "taught", "proposed"),
    [
        ("Dishwashers", False, True),
        ("Kitchen > Dishwashers", False, True),
        ("Appliances > Dishwashers", False, True),
        ("Appliances", False, False),
        ("Dishwashers & more", False, False),
        ("Dishwashers", True, False),
    ],
)
def test_a_narrow_name_holds_no_other_goods_of_its_department_unless_taught(name, taught, proposed):
    ads = dishwashers_and_washers()
    examples = {ad.id: name for ad in ads[:6]} if taught else None
    taxonomy = build_taxonomy(ads, categories=[name], examples=examples)
    tops = [{taxonomy.lineage(taxonomy.category_of(ad.id))[0].proposed for ad in ads[n::2]} for n in (0, 1)]
    assert tops == [{False}, {proposed}]


def test_new_goods_that_a_name_rules_out_are_doubtful_if_too_few_for_a_proposal():
    ads = dishwashers_and_washers()
    old = build_taxonomy(ads[::2], categories=["Dishwashers"])
    new, _ = update_taxonomy(old, [*ads[::2], ads[1], ads[3]])
    assert {ad.id for ad in new.doubtful()} == {"1", "3"}


def test_a_level_above_can_give_a_narrow_name_another_sense():
    dogs = [subject.english for subject in vocabulary().subjects].index("Dogs")
    paths = [("Sofas",), ("Pet supplies", "Sofas"), ("Dogs", "Sofas")]
    assert ruled_out(paths, ["en"])[:, dogs].tolist() == [True, False, False]


def test_a_large_category_gets_subcategories(english, topics):
    ads = [replace(ad, id=f"{ad.id}-{n}") for ad in english for n in range(3)]
    taxonomy = build_taxonomy(ads, examples={ad.id: "All" for ad in ads})
    parts = [{ad.url for ad in part.all_ads()} for part in taxonomy.category("All").children]
    assert sorted(map(sorted, parts)) == sorted(sorted(ad.url for ad in group) for group in topics.values())


GOODS = {
    "Drinks": "Craft Beer, Red Wine, Espresso, Green Tea, Cider, Orange Juice",
    "Clothing": "Wool Socks, Rain Jacket, Jeans, Linen Shirt, Summer Dress, Hoodie",
    "Tools": "Claw Hammer, Cordless Drill, Pliers, Hand Saw, Screwdriver, Wrench",
}


def test_a_brand_counts_only_where_the_examples_go_by_it():
    names = [(name, kind) for kind, goods in GOODS.items() for name in goods.split(", ")]
    brands = ["Acme", "Zorn Works"] * 9
    ads = [
        Ad(name, f"{brand} {name}", "Made with care.") for (name, _), brand in zip(names, brands, strict=True)
    ]
    by_kind = build_taxonomy(ads, categories=list(GOODS))
    assert [by_kind.category_of(ad.id).label for ad in ads] == [kind for _, kind in names]
    by_brand = build_taxonomy(
        ads, examples={ad.id: brand for ad, brand in zip(ads[:14], brands, strict=False)}
    )
    assert [by_brand.category_of(ad.id).label for ad in ads] == brands


def test_variants_follow_the_one_that_is_an_example(english):
    ads = [replace(ad, product="p") if ad.id in ("ad001", "ad002") else ad for ad in english]
    taxonomy = build_taxonomy(ads, categories=LISTED, examples={"ad001": "Bicycles"})
    assert taxonomy.category_of("ad002").label == "Bicycles"


def test_pooled_examples_and_blocks_file_as_well(demo_truth, monkeypatch):
    ads = random.Random(0).sample(list(demo_truth), len(demo_truth))
    monkeypatch.setattr(votes, "_MOST_EXAMPLES", 40)
    monkeypatch.setattr(votes, "_BLOCK", 50)
    taxonomy = build_taxonomy(ads, examples={ad.id: demo_truth[ad][:1] for ad in ads[:150]})
    right = [taxonomy.given_path(taxonomy.category_of(ad.id)) == demo_truth[ad][:1] for ad in ads[150:]]
    assert sum(right) > 0.9 * len(right)


def test_no_ad_is_lost_among_subcategories_that_have_no_good_name(public_data):
    ads = read_ads(public_data / "ads" / "japanese-news.csv")[:700]
    taxonomy = build_taxonomy(ads, examples={ad.id: "記事" for ad in ads})
    assert sorted(ad.id for ad in taxonomy.category("記事").all_ads()) == sorted(ad.id for ad in ads)


def test_a_filed_tree_and_its_history_come_back_from_the_file(filed, english, tmp_path):
    filed.move("ad001", "Groceries > Tea")
    details = {
        "image": "https://example.com/a.png",
        "price": "9 EUR",
        "starts": "2026-01-01",
        "ends": "2026-02-01",
    }
    ads = [replace(english[1], product="p", **details), english[0], *english[3:]]
    new, _ = update_taxonomy(filed, ads, categories=LISTED | {("Boats",): ""})
    new.save(tmp_path / "ads.xml")
    etree.XMLSchema(file=SCHEMA).assertValid(etree.parse(tmp_path / "ads.xml"))
    loaded = load_taxonomy(tmp_path / "ads.xml")
    assert loaded.ads["ad002"] == ads[0]
    assert (loaded.snapshot(), loaded.given, loaded.history) == (new.snapshot(), new.given, new.history)
    loaded.undo()
    assert (loaded.snapshot(), loaded.given, loaded.ads) == (filed.snapshot(), filed.given, filed.ads)


def test_an_update_opens_an_unused_category_and_otherwise_changes_nothing(filed, english):
    assert update_taxonomy(filed, english, categories=LISTED)[0].history == []
    filed.rename("Groceries", "Pantry")
    new, changes = update_taxonomy(filed, [*english, Ad("tea", "Loose leaf green tea")])
    assert (list(changes.opened.values()), changes.moved) == (["Pantry > Tea"], [])
    assert new.standard(new.category_of("tea")) == ("5", ("Groceries", "Tea"))


def test_moves_by_hand_teach_the_next_update(filed, english, topics):
    shoes = topics["running shoes"]
    filed.move(shoes[:3], "Sport")
    new, changes = update_taxonomy(filed, [*english, Ad("new", "Road running shoes")])
    assert paths(new, [*shoes, new.ads["new"]]) == {("Sport",)}
    assert changes.moved == sorted(ad.id for ad in shoes[3:])


def test_one_odd_move_takes_no_other_ad_along(filed, english, topics):
    filed.move(topics["coffee"][0], "Footwear")
    assert update_taxonomy(filed, english)[1].moved == []


def test_a_category_that_was_merged_away_stays_away(filed, english, topics):
    filed.merge("Coffee", "Footwear")
    ads = [*english, Ad("new", "Coffee")]
    new, _ = update_taxonomy(
        filed, ads, examples={topics["coffee"][0].id: "Groceries > Coffee", "ad001": "4"}
    )
    assert paths(new, [*topics["coffee"], ads[-1]]) == {("Footwear",)}


def test_a_move_by_hand_outlasts_the_example_that_it_corrects(english):
    examples = {"ad001": "A", "ad002": "B", "ad003": "C"}
    taxonomy = build_taxonomy(english, examples=examples)
    taxonomy.move("ad001", "B")
    assert update_taxonomy(taxonomy, english, examples=examples)[0].category_of("ad001").label == "B"
    assert update_taxonomy(taxonomy, english, examples={"ad001": "C"})[0].category_of("ad001").label == "C"


def test_a_new_list_refiles_the_ads_of_a_dropped_category(filed, english, topics):
    listed = [path for path in LISTED if path != ("Footwear",)] + [("Sport", "Running shoes")]
    new, changes = update_taxonomy(filed, english, categories=listed)
    assert paths(new, topics["running shoes"]) == {("Sport", "Running shoes")}
    assert list(changes.closed.values()) == ["Footwear"]


def test_examples_correct_a_default_tree_as_moves_do(small, english):
    examples = {ad.id: small.path(small.category_of(ad.id)) for ad in english} | {"ad001": "New > Shelf"}
    new, changes = update_taxonomy(small, english, examples=examples)
    assert (changes.moved, new.placed, new.given) == (["ad001"], {"ad001"}, {})
    with pytest.raises(BayleafError, match="built without `categories=`"):
        update_taxonomy(small, english, categories=LISTED)


def test_rebuilding_keeps_the_categories_and_examples(english):
    taxonomy = build_taxonomy(english, categories=LISTED, examples={"ad001": "Bicycles"})
    assert to_csv(taxonomy.rebuilt()) == to_csv(taxonomy)


@pytest.mark.parametrize("titles", [["Coffee"], ["!!!"], ["Coffee", "Coffee"], ["", "珈琲", "xb200"]])
@pytest.mark.parametrize(
    "given", [{"categories": ["Coffee"]}, {"categories": ["1"]}, {"examples": {"0": "?"}}]
)
def test_the_smallest_inputs_lose_no_ad(titles, given):
    ads = [Ad(str(number), title) for number, title in enumerate(titles)]
    taxonomy = build_taxonomy(ads, **given)
    new, _ = update_taxonomy(taxonomy, [*ads, Ad("new", "Tea")])
    assert (len(taxonomy.ads), len(new.ads)) == (len(ads), len(ads) + 1)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"categories": []}, "list of categories is empty"),
        ({"categories": ["x" * 201]}, "at most 200 characters"),
        ({"categories": ["a > " * 21]}, "at most 20 levels"),
        ({"examples": {"nobody": "Tea"}}, "No example is among the ads"),
        ({"examples": {"ad001": ""}}, "No example has a category"),
        ({"categories": ["Tea"], "method": "greedy"}, "only with the graph method"),
    ],
)
def test_refusals(english, given, cause):
    with pytest.raises(BayleafError, match=cause):
        build_taxonomy(english, **given)


def test_the_categories_beside_a_name_settle_what_it_means():
    golf = [f"Sports > Golf > {name}" for name in ("Golf Tees", "Golf Balls", "Golf Clubs", "Putters")]
    clothes = [f"Apparel > {name}" for name in ("Shirts & Tops", "Dresses", "Socks")]
    taxonomy = build_taxonomy([Ad("a", "Harbour crew tee"), Ad("b", "Wool socks")], categories=golf + clothes)
    assert taxonomy.path(taxonomy.category_of("a")) == ("Apparel", "Shirts & Tops")


def test_a_name_without_a_cue_takes_its_kind_of_ads():
    ads = [Ad("a", "Pecan granola"), Ad("c", "Emergency locksmith")]
    taxonomy = build_taxonomy(ads, categories=["Things to eat", "Contractors"])
    assert [taxonomy.category_of(id).label for id in "ac"] == ["Things to eat", "Contractors"]


def test_a_colour_counts_where_the_categories_go_by_it():
    kinds = ("green", "black")
    ads = [
        Ad(f"{kind}{n}", f"{word} {kind} tea", "Loose leaves, picked by hand.")
        for kind in kinds
        for n, word in enumerate(["Buy", "Fine", "Our"])
    ]
    paths = ["Teas > Green tea", "Teas > Black tea"]
    taxonomy = build_taxonomy(ads, categories=paths, examples={"green0": paths[0]})
    assert [taxonomy.category_of(ad.id).label for ad in ads] == ["Green tea"] * 3 + ["Black tea"] * 3


@pytest.mark.parametrize(("example", "home"), [("smartphone", "TVs & video"), ("television", "Phones")])
def test_an_example_widens_a_narrow_name_by_its_own_aisle_only(example, home):
    brands = invented(30, 1)
    ads = [
        Ad(f"{kind}{n}", f"{brands[n]} {kind}") for kind in ("smartphone", "television") for n in range(30)
    ]
    taxonomy = build_taxonomy(ads, categories=["Phones"], examples={f"{example}0": "Phones"})
    tops = {taxonomy.lineage(taxonomy.category_of(ad.id))[0] for ad in ads[30:]}
    assert [(top.label, top.proposed) for top in tops] == [(home, home != "Phones")]


@pytest.mark.parametrize(("given", "deepest"), [(4, 5), (5, 5), (7, 7)])
def test_subcategories_keep_within_the_limit_of_levels(given, deepest):
    kinds = ["shirt", "hoodie", "jeans", "skirt", "mug", "teapot", "skillet", "whisk"]
    ads = [Ad(kind + brand, f"{brand} {kind}") for kind in kinds for brand in invented(25, 1)]
    taxonomy = build_taxonomy(ads, examples={ad.id: " > ".join("ABCDEFG"[:given]) for ad in ads})
    assert max(len(taxonomy.path(category)) for category in taxonomy.root.walk()) == deepest
