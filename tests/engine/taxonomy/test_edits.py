import csv
import io
import random
from contextlib import suppress

import pytest

from bayleaf.engine.errors import BayleafError
from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.export import to_csv
from bayleaf.engine.taxonomy.taxonomy import build_taxonomy, load_taxonomy


def test_rename_and_find_by_label_or_path(small):
    small.rename("Running Shoes", "  Foot\nwear ")
    small.move("car insurance", "foot wear")
    assert small.path("Foot wear > car insurance") == ("Foot wear", "car insurance")
    assert small.category("foot wear").size == 12 and small.edited


def test_moving_ads_marks_them_as_placed(small):
    small.move(["ad001", "ad002"], "running shoes")
    assert small.category("running shoes").size == 8
    assert small.placed == {"ad001", "ad002"}


def test_merge_keeps_the_target(small):
    source, target = small.category("car insurance").id, small.category("running shoes").id
    small.merge(source, target)
    assert source not in small.categories and len(small.category(target).ads) == 12


def test_splitting_a_merged_category_finds_its_topics_again(small):
    topics = {frozenset(small.category(label).ads) for label in ("car insurance", "running shoes")}
    small.merge("car insurance", "running shoes")
    target = small.category("running shoes").id
    small.split(target)
    assert {frozenset(child.ads) for child in small.category(target).children} == topics
    small.split(target)
    assert target not in small.categories and len(small.root.children) == 4


def test_splitting_off_named_ads(small):
    small.split("running shoes", ["ad007", "ad013"], "Off road")
    small.split("car insurance", ["ad015"])
    assert [ad.id for ad in small.category("off road").ads] == ["ad013", "ad007"]
    assert small.category_of("ad015").size == 1 and small.category_of("ad015").label


def test_an_id_that_an_ad_and_a_category_share_must_be_spelled_out():
    taxonomy = build_taxonomy([Ad("c1", "Tea"), Ad("b", "Shoes"), Ad("c", "Rakes")])
    with pytest.raises(BayleafError, match="Write ad:c1 or category:c1"):
        taxonomy.move("c1", "c2")
    taxonomy.move("ad:c1", "c2")
    assert taxonomy.category_of("c1").id == "c2"


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda t: t.rename("root", "x"), "root cannot"),
        (lambda t: t.rename("c1", " "), "1 to 200"),
        (lambda t: t.rename("c1", "RUNNING shoes"), "has that label"),
        (lambda t: t.move(["ad002", "c1"], "c1"), "into itself"),
        (lambda t: t.move("nothing", "c1"), "no ad or category"),
        (lambda t: t.merge(["c2", "c1"], "c1"), "into itself"),
        (lambda t: t.split("car insurance", ["ad002"]), "is not in"),
        (lambda t: t.undo(), "no edit"),
    ],
)
def test_a_refused_edit_changes_nothing(small, outline, edit, cause):
    before = outline(small)
    with pytest.raises(BayleafError, match=cause):
        edit(small)
    assert outline(small) == before and not small.edited


def test_duplicates_cannot_be_divided():
    with pytest.raises(BayleafError, match="too alike"):
        build_taxonomy([Ad("a", "Tea"), Ad("b", "TEA!")]).split("c1")


def test_categories_cannot_nest_without_limit(demo):
    ads = sorted(demo.ads)[:70]
    with pytest.raises(BayleafError, match="more than 64 deep"):
        for id in ads:
            demo.split("root", [id], id)
            demo.move([child for child in demo.root.children if child.label != id], demo.category_of(id))


@pytest.mark.parametrize("seed", range(4))
def test_random_edits_undo_one_by_one_through_the_file(demo, outline, tmp_path, seed):
    chance, states = random.Random(seed), []
    while len(demo.history) < 15:
        first, second = chance.sample(sorted(demo.categories), 2)
        edit, *arguments = chance.choice(
            [
                (demo.rename, first, f"name {len(states)}"),
                (demo.move, [first, *chance.sample(sorted(demo.ads), 2)], second),
                (demo.merge, first, second),
                (demo.split, first),
                (demo.split, first, [ad.id for ad in demo.category(first).all_ads()[:2]]),
            ]
        )
        before = outline(demo)
        with suppress(BayleafError):
            edit(*arguments)
            states.append(before)
        assert demo.root.size == len(demo.ads) == 318
    while states:
        demo.save(tmp_path / "ads.xml")
        demo = load_taxonomy(tmp_path / "ads.xml")
        demo.undo()
        assert outline(demo) == states.pop()
    assert not demo.edited


def test_the_table_has_every_ad_and_no_formula(small):
    small.rename(small.category_of("ad014"), '@home, "abroad"')
    rows = {row["id"]: row for row in csv.DictReader(io.StringIO(to_csv(small)))}
    assert rows.keys() == small.ads.keys()
    assert (rows["ad014"]["title"], rows["ad014"]["category"]) == (
        "'=Fluent French by Summer",
        '\'@home, "abroad"',
    )


def test_ads_that_fit_no_part_of_a_split_stay_in_the_category(english):
    taxonomy = build_taxonomy([*english, Ad("odd", "Zqx"), Ad("blank", "!!!")])
    taxonomy.move([*taxonomy.ads], "All")
    taxonomy.split("All")
    assert {ad.id for ad in taxonomy.category("All").ads} == {"odd", "blank"}
    assert [child.size for child in taxonomy.category("All").children] == [6] * 4


def test_a_few_ads_of_its_own_do_not_keep_a_split_from_lifting_the_subcategories(small, outline):
    small.move(["car insurance", "running shoes", "ad001"], "Mixed")
    before = outline(small)
    small.split("Mixed")
    assert [ad.id for ad in small.category("Mixed").all_ads()] == ["ad001"]
    assert small.path(small.category("car insurance")) == ("car insurance",)
    small.undo()
    assert outline(small) == before
