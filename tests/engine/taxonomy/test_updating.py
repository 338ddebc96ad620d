import random
from dataclasses import replace

import pytest

from bayleaf.engine import load_taxonomy
from bayleaf.engine.errors import ConflictError
from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.build.group import Group
from bayleaf.engine.taxonomy.category import WORDLESS, Category
from bayleaf.engine.taxonomy.defaults import UPDATES_KEPT
from bayleaf.engine.taxonomy.taxonomy import build_taxonomy
from bayleaf.engine.taxonomy.tree import Tree
from bayleaf.engine.taxonomy.updating import update_taxonomy
from bayleaf.engine.taxonomy.updating.placing import _trimmed
from bayleaf.engine.taxonomy.updating.upkeep import keep_limits
from tests.engine.taxonomy.titles import invented


def test_the_same_export_changes_nothing(demo, demo_truth, outline):
    updated, changes = update_taxonomy(demo, demo_truth)
    assert outline(updated) == outline(demo)
    assert changes.lines() == ["Nothing changed"]


@pytest.mark.parametrize("method", ["graph", "greedy"])
def test_replacing_a_tenth_keeps_ids_and_edits(demo_truth, outline, method):
    ads = random.Random(0).sample(list(demo_truth), len(demo_truth))
    old = build_taxonomy(ads[:-30], method)
    leaves = [category.id for category in old.root.walk() if not category.children]
    old.rename(leaves[0], "Mine")
    old.move(ads[100].id, leaves[1])
    old.merge(leaves[2], leaves[3])
    before = outline(old)
    new, changes = update_taxonomy(old, ads[30:])

    assert outline(old) == before
    assert (changes.added, changes.removed) == tuple(
        sorted(ad.id for ad in part) for part in (ads[-30:], ads[:30])
    )
    assert all(new.category_of(ad.id).id == old.category_of(ad.id).id for ad in ads[30:-30])
    assert new.category(leaves[0]).label == "Mine" and leaves[2] not in new.categories
    topics = {ad.id: path[0] for ad, path in demo_truth.items()}
    at_home = [
        topics[ad.id] in [topics[o.id] for o in new.category_of(ad.id).ads if o != ad] for ad in ads[-30:]
    ]
    assert sum(at_home) >= 28
    assert new.undo() == "Undid: Updated: 30 ads added, 30 ads removed."
    assert outline(new) == before and new.ads == old.ads


def test_a_new_topic_opens_a_category_and_a_lost_one_closes(small, english):
    shoes, cars = small.category("running shoes").ads, small.category("car insurance").ads
    old = build_taxonomy(ad for ad in english if ad not in shoes)
    new, changes = update_taxonomy(old, [ad for ad in english if ad not in cars])
    assert changes.opened == {"c4": "running shoes"} and list(changes.closed.values()) == ["car insurance"]
    assert new.category("c4").ads == shoes


def test_strangers_wait_until_their_topic_appears(small, english):
    plumbers = [
        Ad(f"p{n}", f"{kind} plumber", "Burst pipes mended")
        for n, kind in enumerate(["Emergency", "Local", "Gas"])
    ]
    waiting, _ = update_taxonomy(small, [*english, plumbers[0], Ad("empty", "!!!")])
    assert [waiting.path(waiting.category_of(id)) for id in ("p0", "empty")] == [(), (WORDLESS,)]
    settled, changes = update_taxonomy(waiting, english + plumbers)
    assert settled.category_of("p0").label == "plumber" and changes.moved == ["p0"]
    assert not any(category.is_bin for category in settled.root.walk())


def test_a_rewritten_ad_moves_unless_a_person_placed_it(small, english):
    small.move("ad003", "car insurance")
    rewrite = {"title": "Road Running Shoes", "text": "Cushioned trainers.", "keywords": ()}
    edits = {"ad002": rewrite, "ad003": rewrite, "ad004": {"status": "paused", "text": "Half price."}}
    new, changes = update_taxonomy(small, [replace(ad, **edits.get(ad.id, {})) for ad in english])
    assert [new.category_of(id).label for id in edits] == ["running shoes", "car insurance", "car insurance"]
    assert (changes.changed, changes.moved) == (list(edits), ["ad002"])
    assert not new.ads["ad004"].active


def test_an_edited_category_outlasts_its_ads(small, english):
    small.rename("car insurance", "Cover")
    new, _ = update_taxonomy(small, [ad for ad in english if ad not in small.category("Cover").ads])
    assert new.category("Cover").size == 0


def test_undoing_a_split_takes_later_ads_along(demo, demo_truth):
    home = demo.category_of("ad001")
    demo.split(home)
    new, _ = update_taxonomy(demo, [*demo_truth, replace(demo.ads["ad001"], id="twin")])
    assert new.category_of("twin") is new.category_of("ad001")
    for day in range(UPDATES_KEPT):  # after which the first update stays for good
        new, _ = update_taxonomy(new, [*new.ads.values(), Ad(f"day {day}", "Green tea")])
    while new.history:
        new.undo()
    assert new.category_of("twin").id == home.id and "day 0" not in new.ads


def test_landing_keywords_stay_when_pages_are_not_read_again(english):
    old = build_taxonomy(replace(ad, landing_text=ad.text) for ad in english)
    new, _ = update_taxonomy(old, [replace(english[0], url="https://example.com/other"), *english[1:]])
    assert new.keywords("ad002") == old.keywords("ad002") != () == new.keywords("ad001")


def test_an_export_that_lost_most_ads_is_refused(small, english):
    with pytest.raises(ConflictError, match=r"lacks 13 of the taxonomy's 24 ads.*force=True"):
        update_taxonomy(small, english[:11])
    with pytest.raises(ConflictError, match="lacks 24 of"):
        update_taxonomy(small, [replace(ad, id=f"new {ad.id}") for ad in english])
    assert len(update_taxonomy(small, english[:12])[0].ads) == 12


def test_undo_brings_back_all_that_a_forced_update_took(english, outline, tmp_path):
    old = build_taxonomy(replace(ad, landing_text=ad.text, price="9 EUR") for ad in english)
    old.move(english[-1].id, "Mine")
    rest = [replace(english[0], title="Kettle", url="https://example.com/kettle"), Ad("new", "Green tea")]
    update_taxonomy(old, rest, force=True)[0].save(tmp_path / "ads.xml")
    new = load_taxonomy(tmp_path / "ads.xml")
    assert len(new.ads) == 2 and not new.placed
    new.undo()
    assert outline(new) == outline(old)
    assert (new.ads, new.placed, new.landing_keywords, new.history) == (
        old.ads,
        old.placed,
        old.landing_keywords,
        old.history,
    )


def test_an_update_is_no_edit_that_a_new_build_must_spare(small, english, tmp_path):
    update_taxonomy(small, english[1:])[0].save(tmp_path / "ads.xml")
    build_taxonomy(english).save(tmp_path / "ads.xml")
    assert not load_taxonomy(tmp_path / "ads.xml").history
    assert not update_taxonomy(small, english)[0].history


def test_the_own_ads_of_a_parent_are_divided_once_they_are_many():
    def goods(kind, count):
        return [Ad(kind + brand, f"{brand} {kind}") for brand in invented(count, 1)]

    parent = Category(label="Home", children=[Category(label="sofa", ads=goods("sofa", 20))])
    old = Tree(Category(children=[parent]), ("en",))
    draft = old.copy()
    draft.category("Home").ads = goods("mug", 60) + goods("lamp", 60)
    keep_limits(draft, old)
    assert [child.size for child in draft.root.children[0].children] == [20, 60, 60]


def test_a_new_topic_keeps_the_new_ads_that_fit_none_of_its_subcategories():
    topic = _trimmed(Group([Group(members=[0, 1]), Group(members=[2, 3])], [4, 9]), count=5, levels=2)
    assert (topic.members, topic.all_members()) == ([4], [4, 0, 1, 2, 3])


def test_one_more_ad_does_not_rearrange_a_very_small_shop():
    titles = [
        *(f"{brand} shirt" for brand in invented(10, 1)),
        *(f"{brand} sofa" for brand in invented(9, 2)),
    ]
    ads = [Ad(title, title) for title in [*titles, "Laptop"]]
    old = build_taxonomy(ads)
    new, _ = update_taxonomy(old, [*ads, Ad("new", "Linen shirt")])
    assert [len(tree.path(tree.category_of("Laptop"))) for tree in (old, new)] == [1, 1]
