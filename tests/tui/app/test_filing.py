import shlex
import threading
from dataclasses import replace
from pathlib import Path

import pytest

from bayleaf.datasets.kinds import kind_of
from bayleaf.engine import Taxonomy, load_taxonomy
from bayleaf.tui.actions import preparing

ADS = "id,title\n" + "".join(
    f"{kind[0]}{number},{make} {kind}\n"
    for kind in ("green tea", "coffee beans")
    for number, make in enumerate(("Organic", "Fresh", "Finest", "Imported"))
)


@pytest.fixture(autouse=True)
def files(using):
    Path("ads.csv").write_text(ADS)
    Path("list.txt").write_text("Drinks > Tea\nDrinks > Coffee\nKitchen > Knives\n")


def tree(user):
    return user.workspace.taxonomy.tree


def paths(taxonomy):
    return {id: taxonomy.path(taxonomy.category_of(id)) for id in taxonomy.ads}


def made_by(commands, bayleaf):
    assert {bayleaf(*shlex.split(line)[1:]).status for line in commands} == {0}
    return load_taxonomy("ads.xml")


@pytest.mark.parametrize("way_in", [["o", *"list", "enter"], ["C", *"list", "enter"], None])
async def test_ads_are_filed_into_the_users_categories(using, way_in):
    async with using("ads.csv", *([] if way_in else ["list.txt"])) as user:
        await user.press(*way_in or ())
        assert paths(tree(user))["g0"] == ("Drinks", "Tea")
        assert user.app.pane.commands()[0] == "bayleaf ads build ads.csv --categories list.txt -o ads.xml"


async def test_the_commands_shown_repeat_a_whole_sitting(using, bayleaf):
    Path("filed.csv").write_text("id,title,category\ng1,Fresh green tea,Drinks > Coffee\n")
    Path("new.csv").write_text(ADS + "k0,Steel kitchen knife\n")
    async with using("ads.csv", "list.txt") as user:
        await user.press("n", *"Gifts", "enter", "slash", *"c2", "enter", "m", *"knives", "enter")
        await user.press("X", *"filed", "enter")
        await user.press("U", *"new", "enter")
        assert "1 ad added" in user.told[-1]
        await user.press("E", "enter")
        found, exported = paths(tree(user)), Path("categories.csv").read_text("utf-8")
        assert (found["c2"], found["g1"]) == (("Kitchen", "Knives"), ("Drinks", "Coffee"))
        commands = user.app.pane.commands()
        await user.press("u", "slash", *"steel")
        assert user.app.pane.found.items == []
    Path("categories.csv").unlink()
    made = made_by(commands, bayleaf)
    assert paths(made) == found
    assert made.category("Gifts")
    assert Path("categories.csv").read_text("utf-8") == exported


async def test_an_export_that_lacks_most_ads_needs_a_yes(using):
    Path("cut.csv").write_text("".join(ADS.splitlines(keepends=True)[:3]))
    async with using("ads.csv") as user:
        await user.press("U", *"cut", "enter", "n")
        assert len(tree(user).ads) == 8
        await user.press("U", *"cut", "enter", "y")
        assert len(tree(user).ads) == 2


async def test_doubtful_ads_are_accepted_or_moved_one_by_one(using, shop):
    filed = shop.taxonomy.tree.copy()
    filed.given, filed.confidences = {("tea",): ""}, {"ad1": 0.3, "ad4": 0.1, "ad6": 0.2}
    async with using(on=replace(shop, taxonomy=preparing.with_tree(shop.taxonomy, filed))) as user:
        await user.press("5", "w")
        assert "10% Assam black tea" in user.screen
        await user.press("y", "y", "m", *"black", "enter")
        assert tree(user).placed == {"ad1", "ad4", "ad6"}
        assert [paths(tree(user))[id][-1] for id in ("ad4", "ad6", "ad1")] == [
            "black tea",
            "beans",
            "black tea",
        ]
        assert "all settled" in user.screen
        await user.press("u")
        assert "1 to go" in user.screen


@pytest.mark.parametrize(
    ("text", "is_list"),
    [
        ("# Version: 1, 2\n1 - Pets\n2 - Pets > Dogs\n3 - Pets > Food, Treats\n", True),
        ("Tea > Green\r\nTea > Black\r\n", True),
        ("/ > /teas > /cart\n/ > /teas\n", False),
        ("title,category\nSencha,Tea > Green\nAssam,Tea > Black\n", False),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_list_of_categories_is_told_from_visits_and_ads(text, is_list, encoding):
    Path("file.txt").write_bytes(text.encode(encoding))
    assert (kind_of("file.txt") == "categories") is is_list


async def test_keys_do_not_wait_for_a_slow_edit_and_none_is_lost(using, shop, monkeypatch):
    filed, release, copy = shop.taxonomy.tree.copy(), threading.Event(), Taxonomy.copy
    filed.given, filed.confidences = {("tea",): ""}, {"ad1": 0.3, "ad4": 0.1, "ad6": 0.2}
    monkeypatch.setattr(Taxonomy, "copy", lambda self: release.wait() and copy(self))
    async with using(on=replace(shop, taxonomy=preparing.with_tree(shop.taxonomy, filed))) as user:
        await user.press("5", "w")
        await user.press("y", "y", "y", waits=False)
        assert (user.screen.count("✓"), tree(user).placed) == (3, set())
        await user.press("r", *"Beans!", "enter", waits=False)
        assert "Beans!" in user.screen
        release.set()
        await user.wait()
        assert tree(user).placed == {"ad1", "ad4", "ad6"}
