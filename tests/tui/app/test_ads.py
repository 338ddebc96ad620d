from pathlib import Path

import pytest
from textual import events

from bayleaf.engine import Ad, build_taxonomy, load_taxonomy
from bayleaf.tui.process.running import rescue
from bayleaf.tui.workspace import AdFormat, Options

CZECH = "Nadpis,Popisek\nŽlutý čaj,Čerstvá sklizeň\nČerná káva,Pražená dnes\n"


def tree(user):
    return user.workspace.taxonomy.tree


def listed(user):
    return [each.title for each in user.app.pane.found.items]


def path_of(user, ad):
    return tree(user).path(tree(user).category_of(ad))


async def test_search_finds_ads_and_shows_their_category(using, shop):
    async with using(on=shop) as user:
        await user.press("5", "slash", *"KENYA")
        assert listed(user) == ["Kenya coffee beans"]
        assert "In: coffee › beans" in user.screen
        await user.press("enter", "enter")
        assert listed(user) == ["Brazil coffee beans", "Kenya coffee beans"]


async def test_pasted_text_and_picked_pages_get_ads(using, shop):
    async with using(on=shop) as user:
        await user.press("5", "p")
        user.app.post_message(events.Paste("Welcome\nto Assam"))
        await user.press("enter")
        assert listed(user)[0] == "Assam black tea"
        assert user.app.pane.commands()[-1] == "bayleaf ads match ads.xml 'Welcome to Assam' -n 20"
        await user.press("g", *"beans", "enter")
        assert "coffee beans" in listed(user)[0]
        await user.press("escape")
        assert "Ads for" not in user.screen


async def test_edits_undo_and_save(using, shop):
    async with using(on=shop) as user:
        await user.press("5", "down", "down", "e", "r")
        await user.answer("Greens")
        assert path_of(user, "ad1") == ("tea", "Greens")
        await user.press("tab", "space", "space", "i")
        await user.answer("Fine")
        assert path_of(user, "ad1") == path_of(user, "ad2") == ("tea", "Fine")
        await user.press("m", *"beans", "enter")
        assert path_of(user, "ad3") == ("coffee", "beans")
        await user.press("u", "u", "f", *"black", "enter")
        assert path_of(user, "ad1") == ("tea", "black tea")
        assert shop.taxonomy.tree.history == []

        await user.press("s", "enter")
        assert len(load_taxonomy("ads.xml").history) == 2
        assert not user.workspace.unsaved()


async def test_a_refused_edit_is_a_message(using, shop):
    async with using(on=shop) as user:
        await user.press("5", "r", "z", "enter")
        assert "root" in user.told[-1]
        assert not user.workspace.unsaved()


async def test_nothing_drops_edits_or_replaces_a_file_unasked(using, shop):
    shop.taxonomy.tree.save("old.xml")
    Path("ads.csv").write_text("mine")
    old = Path("old.xml").read_bytes()
    async with using(on=shop) as user:
        await user.press("5", "down", "r", "z", "enter")
        for keys in (["q"], ["ctrl+q"], ["d"], ["plus"], ["o", *"old", "enter"]):
            await user.press(*keys)
            assert "Lose unsaved work?" in user.screen
            await user.press("n")
        await user.press("s", *"ads.csv", "enter")
        assert "is also an input" in user.screen
        await user.press("ctrl+u", *"old.xml", "enter", "escape")
        assert Path("old.xml").read_bytes() == old

        [rescued] = rescue(user.app)
        assert load_taxonomy(rescued).category("z").size == 5
        assert user.app.memory.recent[0] == [str(rescued)]


async def test_rebuilding_greedily_at_another_threshold(using, shop):
    async with using(on=shop) as user:
        await user.press("5", "b", "down", "enter", *"0,3", "enter", "plus", "plus")
        assert tree(user).method == "greedy"
        assert "greedy at 0.4" in user.screen
        assert tree(user).ads.keys() == shop.taxonomy.tree.ads.keys()
        assert "--method greedy --threshold 0.4" in user.app.pane.commands()[0]


async def test_saving_over_a_commands_edits_keeps_both_sides(using, shop, bayleaf):
    shop.taxonomy.tree.save("ads.xml")
    async with using("ads.xml") as user:
        await user.press("down", "r", *"Ours", "enter")
        assert bayleaf("ads", "edit", "ads.xml", "rename", "coffee", "Theirs").status == 0
        await user.press("s", "enter", "y")
        assert "Not saved" in user.screen
        assert user.workspace.unsaved()
        await user.press("enter")
        assert not user.workspace.unsaved()
    assert load_taxonomy("ads.xml").category("Theirs").size == 3
    assert load_taxonomy("ads-2.xml").category("Ours").size == 5


async def test_rebuilding_a_saved_taxonomy_keeps_its_landing_keywords(using):
    texts = ["green tea", "steel knife"] * 4
    build_taxonomy(Ad(f"a{n}", f"Offer {n}", landing_text=text) for n, text in enumerate(texts)).save("a.xml")
    async with using("a.xml") as user:
        before = tree(user)
        await user.press("b", "enter")
        assert tree(user) is not before
        assert set(tree(user).keywords("a0")) == {"green", "tea"}


@pytest.mark.parametrize("way_in", [["o", *"cz", "enter", "a"], ["a", *"cz", "enter"]])
async def test_a_dialog_asks_for_columns_and_encoding(using, shop, way_in):
    Path("cz.csv").write_text(CZECH, "cp1250")
    async with using(on=shop) as user:
        await user.press(*way_in, "enter")
        assert "'Nadpis', 'Popisek'" in user.screen
        await user.press(*"Nadpis", "tab", *"Popisek", "up", "up", *"cp1250", "enter")
        assert sorted(listed(user)) == ["Černá káva", "Žlutý čaj"]
        assert "--encoding cp1250 --column title=Nadpis --column text=Popisek" in user.app.pane.commands()[0]


async def test_columns_and_encoding_may_come_from_the_command_line(using):
    Path("cz.csv").write_text(CZECH, "cp1250")
    async with using("cz.csv", options=Options(ads=AdFormat("cp1250", {"title": ["Nadpis"]}))) as user:
        assert sorted(listed(user)) == ["Černá káva", "Žlutý čaj"]


async def test_the_settings_rules_for_ads_apply(using, shop):
    Path("rules.toml").write_text('[ads]\nblock_words = ["Assam"]\nsensitive_words = ["recall"]')
    async with using("rules.toml", on=shop) as user:
        await user.press("5", "p", *"black tea", "enter")
        assert "Ceylon black tea" in listed(user)
        assert "Assam black tea" not in listed(user)
        assert user.app.pane.commands()[-1].endswith("--settings rules.toml")
        await user.press("p", *"tea recall", "enter")
        assert listed(user) == []
        assert "recall" in user.app.pane.found.empty
