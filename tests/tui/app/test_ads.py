from pathlib import Path

from textual import events

from bayleaf.engine import load_taxonomy
from bayleaf.tui.process.running import rescue


def tree(user):
    return user.workspace.catalogue.taxonomy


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
        assert shop.catalogue.taxonomy.history == []

        await user.press("s", "enter")
        assert len(load_taxonomy("ads.xml").history) == 2
        assert not user.workspace.unsaved()


async def test_a_refused_edit_is_a_message(using, shop):
    async with using(on=shop) as user:
        await user.press("5", "r", "z", "enter")
        assert "root" in user.told[-1]
        assert not user.workspace.unsaved()


async def test_nothing_drops_edits_or_replaces_a_file_unasked(using, shop):
    shop.catalogue.taxonomy.save("old.xml")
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
        assert tree(user).ads.keys() == shop.catalogue.taxonomy.ads.keys()
        assert "--method greedy --threshold 0.4" in user.app.pane.commands()[0]
