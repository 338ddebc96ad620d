import shlex
import threading
from dataclasses import replace
from pathlib import Path

import pytest
from textual import events

from bayleaf.datasets.demo.log import demo_log
from bayleaf.engine import review
from bayleaf.engine.recommend.box import review as reviews
from bayleaf.tui.jobs import JobKey
from bayleaf.tui.workspace import Options, Origin, Workspace

GREEN = ["6", "slash", *"green", "enter", "enter"]  # into the box on /teas/green
RULES = '# Ours.\n[recommend]\nblock = ["/about"]  # out of date\n'


def shown(user):
    return [link.page for link in user.app.pane.box.rows.items if link.place]


async def test_every_box_is_listed_as_the_command_lists_it(using, shop):
    boxes = review(shop.model.learned)
    async with using(on=shop) as user:
        await user.press("6")
        assert user.app.pane.pages.items == [each.page for each in boxes]
        share = sum(len(each.recommendations) >= 3 for each in boxes) / len(boxes)
        assert f"A good box on {int(share * 100)}% of pages" in user.screen
        await user.press("end")
        assert shown(user) == [each.page for each in boxes[-1].recommendations] != []


async def test_rules_show_at_once_keep_comments_and_are_undone(using, shop):
    Path("rules.toml").write_text(RULES)
    async with using("rules.toml", on=shop) as user:
        await user.press(*GREEN)
        before = shown(user)
        await user.press("b")
        assert shown(user) == before[1:]
        assert "blocked here" in user.screen
        await user.press("plus", *"spring", "enter")
        assert shown(user)[0].endswith("spring-sale")
        assert [each.page for each in user.app.pane.site.pages["/teas/green"].recommendations] == shown(user)
        assert Path("rules.toml").read_text().startswith(RULES)
        await user.press("u", "u")
        assert shown(user) == before
        assert Path("rules.toml").read_text() == RULES


async def test_keys_that_arrive_together_block_one_link_each(using, shop):
    Path("rules.toml").touch()
    async with using("rules.toml", on=shop) as user:
        await user.press(*GREEN)
        before = shown(user)
        for _ in range(2):
            user.app.post_message(events.Key("b", "b"))
        await user.wait()
        assert list(user.workspace.settings.rules.box_rule("/teas/green").block) == before[:2]


async def test_a_page_that_is_blocked_everywhere_leaves_every_box(using, shop):
    async with using(on=shop) as user:
        await user.press(*GREEN)
        link = shown(user)[0]
        await user.press("B", "enter")
        boxes = user.app.pane.site.pages
        assert link not in {*boxes, *(each.page for box in boxes.values() for each in box.recommendations)}
        await user.press("u")
        assert not Path("bayleaf-settings.toml").exists()


async def test_a_rule_for_all_pages_shows_before_all_are_reviewed(using, shop, monkeypatch):
    Path("rules.toml").touch()
    async with using("rules.toml", on=shop) as user:
        await user.press(*GREEN)
        pane, link, go_on = user.app.pane, shown(user)[0], threading.Event()
        before = pane.site.pages
        monkeypatch.setattr(reviews, "review", lambda *_, **__: go_on.wait() and [])
        await user.press("B", waits=False)
        await user.until(lambda: link not in pane.site.pages and link not in shown(user))
        assert [each.page for each in pane.site.pages["/teas/green"].recommendations] == shown(user)
        await user.press("u")
        assert pane.site.pages == before
        go_on.set()


async def test_the_end_of_a_search_stays_on_the_page_found(using, shop):
    async with using(on=shop) as user:
        await user.press(*GREEN, "escape", "escape")
        assert (len(user.app.pane.pages.items), user.app.pane.box.page) == (11, "/teas/green")


async def test_adding_a_pinned_link_again_keeps_it(using, shop):
    async with using(on=shop) as user:
        await user.press(*GREEN, "plus", *"spring", "enter", "enter", "plus", *"spring", "enter")
        assert shown(user)[0].endswith("spring-sale")


@pytest.mark.parametrize("name", ["", "mine.toml"])
async def test_rules_are_there_at_the_next_sitting(using, shop, name):
    shop.model.learned.save("shop.bayleaf")
    async with using("shop.bayleaf") as user:
        await user.press(*GREEN, "b", *name, "enter")
        box = shown(user)
    async with using(on=Workspace()) as user:
        await user.press("1", "down", "down", "enter")
        await user.press(*GREEN)
        assert shown(user) == box
        assert f"{name or 'bayleaf-settings.toml'}" in user.app.pane.commands()[0]


@pytest.mark.parametrize("keys", [["u"], ["e", "enter"]])
async def test_what_is_typed_into_the_settings_meanwhile_stays_and_counts(using, shop, keys):
    async with using(on=shop) as user:
        await user.press(*GREEN, "b", "enter")
        Path("bayleaf-settings.toml").write_text(typed := RULES + Path("bayleaf-settings.toml").read_text())
        await user.press(*keys)
        assert Path("bayleaf-settings.toml").read_text() == typed
        assert list(user.workspace.model.learned.rules.block) == ["/about"]
    assert not any("/about" in path.read_text() for path in Path("bayleaf").rglob("*.json"))


async def test_settings_that_may_not_be_written_are_copied(using, shop, monkeypatch):
    Path("etc").mkdir()
    Path("etc/rules.toml").write_text(RULES)
    monkeypatch.setattr("os.access", lambda path, _: Path(path).name != "etc")  # root may write anywhere
    async with using("etc/rules.toml", on=shop) as user:
        await user.press(*GREEN, "b", *"etc/copy.toml", "enter")
        assert "You may not write there" in user.screen
        await user.press("ctrl+u", *"copy.toml", "enter")
        assert "blocked here" in user.screen
    assert Path("copy.toml").read_text().startswith(RULES)
    assert Path("etc/rules.toml").read_text() == RULES


async def test_an_export_waits_for_the_full_model_and_quitting_asks_first(using, shop):
    async with using(on=shop) as user:
        learned = threading.Event()
        user.app.jobs.start(JobKey.MODEL, lambda _: learned.wait(), lambda _: None, label="Learning")
        await user.press("e", "enter", "q", waits=False)
        assert "The export to bayleaf is not done yet." in user.screen
        assert not Path("bayleaf").exists()
        learned.set()
        await user.wait()
        assert Path("bayleaf/box.js").exists()


async def test_the_export_is_what_its_commands_write(using, shop, bayleaf):
    def files():
        return {path: path.read_bytes() for path in Path("bayleaf").rglob("*.json")}

    shop.model.learned.save("shop.bayleaf")
    shop.taxonomy.tree.save("shop.xml")
    async with using("shop.bayleaf", "shop.xml") as user:
        await user.press(*GREEN, "b", "enter", "e", "enter")
        assert '<script src="/bayleaf/box.js" async>' in user.screen
        commands, exported = user.app.pane.commands(), files()
    Path("bayleaf").rename("first")
    assert [bayleaf(*shlex.split(line)[1:]).status for line in commands] == [0, 0]
    assert files() == exported != {}


async def test_events_in_the_logs_give_a_report(using, shop, bayleaf):
    Path("access.log").write_text("".join(demo_log().splitlines(keepends=True)[-1500:]))
    expected = bayleaf("report", "access.log", "--json").json
    async with using("access.log", options=Options(learning={"learner": "mwst"})) as user:
        await user.press("6")
        assert f"{expected['rate']:.1%} clicked" in user.screen
        assert user.app.pane.commands()[-1] == "bayleaf report access.log"
        await user.press("r")
        assert f"seen {expected['shown']:,} times" in user.screen
        assert "By day" in user.screen


async def test_without_events_the_report_says_how_to_get_them(using, shop):
    async with using(on=replace(shop, visits=replace(shop.visits, source=Origin([])))) as user:
        await user.press("6", "r")
        assert "Once the box is on your site" in user.told[-1]
