import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from bayleaf.tui.actions import files
from bayleaf.tui.advice import best_advice
from bayleaf.tui.dialogs.browsing import entries
from bayleaf.tui.wording import for_app
from bayleaf.tui.workspace import Options, Workspace

TREE = Options(learning={"learner": "mwst"})


async def test_the_demo_opens_and_gives_way_to_real_files(using, samples):
    shutil.copy(samples / "clicks" / "apache-combined.log", "access.log")
    async with using(options=Options(learning={"learner": "polytree"})) as user:
        assert user.workspace.model.learned.learner == "polytree"  # it has taken over from the first tree
        assert "synthetic" in user.screen
        assert user.workspace.taxonomy.tree.synthetic
        await user.press("1", "slash", *"acc", "enter")
        assert user.workspace.visits.facts["page_views"] == 45
        assert "45 page views" in user.screen
        assert "Removed" in user.screen
        assert user.workspace.taxonomy is user.workspace.saved_pages is None


async def test_kinds_are_recognised_and_remembered(using, samples):
    files = samples / "clicks" / "rotated", samples / "ads" / "ja-plain.csv"
    async with using(*files, options=TREE) as user:
        assert user.app.pane_name == "Recommend"
    async with using(on=Workspace(), options=TREE) as user:
        await user.press("1", "down", "down", "enter")
        assert len(user.workspace.visits.kept) == 8
        assert len(user.workspace.taxonomy.tree.ads) == 18


async def test_saved_files_open_in_their_panes_and_settings_apply(using, shop):
    shop.model.learned.save("shop.bayleaf")
    shop.taxonomy.tree.save("shop.xml")
    Path("rules.toml").write_text('[recommend]\nblock = ["/teas*"]\npin = ["/about"]\n')
    async with using("shop.xml") as user:
        assert user.app.pane_name == "Ads"
        await user.press("o", *"shop.b", "enter")
        assert user.app.pane_name == "Recommend"
        await user.press("o", *"rules", "enter")
        pages = [each.page for each in user.app.pane.top.rows.items]
        assert pages[0] == "/about"
        assert not any(page.startswith("/teas") for page in pages)
        assert user.app.pane.commands() == ["bayleaf recommend shop.bayleaf --settings rules.toml"]


@pytest.mark.parametrize("name", ["empty.log", "cut.bayleaf", "missing.log"])
async def test_a_bad_file_is_a_message_and_changes_nothing(using, shop, name):
    Path("empty.log").touch()
    Path("cut.bayleaf").write_bytes(b"PK\x03\x04 and no more")
    async with using(on=shop) as user:
        await user.press("o", *name, "enter")
        assert f"Cannot open {name}" in user.screen
        assert "A fault" not in user.screen
        await user.press("escape")
        assert user.workspace is shop
        assert user.app.memory.recent == []


async def test_a_stray_d_does_not_replace_real_files(using, shop):
    async with using(on=shop) as user:
        await user.press("d", "enter", "escape")
        assert user.workspace is shop


async def test_settings_named_on_the_command_line_shape_pages_and_answers(using):
    Path("visits.txt").write_text("/a /b /private/1 /c\n/c /b /a\n" * 3)
    Path("site.conf").write_text('[pages]\nexclude = ["/private/*"]\n[recommend]\nblock = ["/c"]\n')
    async with using("visits.txt", options=replace(TREE, settings_file=Path("site.conf"))) as user:
        assert sorted(user.workspace.model.learned.pages) == ["/a", "/b", "/c"]
        assert sorted(each.page for each in user.app.pane.top.rows.items) == ["/a", "/b"]


async def test_settings_that_are_opened_later_shape_the_open_visits(using):
    Path("visits.txt").write_text("/a /b /private/1\n" * 3)
    Path("site.toml").write_text('[pages]\nexclude = ["/private/*"]\n')
    async with using("visits.txt", options=TREE) as user:
        await user.press("o", *"site", "enter")
        assert sorted(user.workspace.model.learned.pages) == ["/a", "/b"]


async def test_a_model_that_took_long_is_not_dropped_unasked(using, monkeypatch):
    monkeypatch.setattr(files, "LONG_WAIT_SECONDS", 0)
    Path("visits.txt").write_text("/a /b\n" * 3)
    async with using("visits.txt", options=TREE) as user:
        await user.press("q")
        assert "Lose unsaved work?" in user.screen


async def test_browsing_and_marking_several(using):
    Path("logs").mkdir()
    for name in "abc":
        Path("logs", name).write_text(f"/{name} /home\n" * 3)
    async with using(on=Workspace(), options=TREE) as user:
        await user.press("o", "l", "tab", "down", "down", "space", "down", "space", "enter")
        assert sorted(user.workspace.model.learned.pages) == ["/a", "/c", "/home"]


def test_a_pattern_offers_all_its_matches(tmp_path):
    for name in ("access.log", "access.log.1", "error.log", ".access"):
        (tmp_path / name).touch()
    assert entries(f"{tmp_path}/*access*")[0].paths == [tmp_path / "access.log", tmp_path / "access.log.1"]
    assert entries(f"{tmp_path}/")[0].paths == [tmp_path]


async def test_too_few_visits_are_shown_and_content_gives_them_a_box(using):
    Path("visits.txt").write_text("/a /b\n/c /d\n")
    Path("pages.csv").write_text("page,title,text\n/a,Brew,Green tea\n/b,Store,Green tea leaves\n")
    async with using("visits.txt", options=TREE) as user:
        assert "Next: press o and open more logs" in user.screen
        assert "2 visits, 2 visitors, 4 pages" in user.screen
        await user.press("2", "r", "3", "4", "5", "6", "e", "1")
        assert "--" not in user.screen
        await user.press("o", *"pages", "enter")
        assert user.workspace.model.learned.pages == ["/a", "/b"]


def test_advice_is_worded_for_the_app():
    assert for_app("Lower `pages=`.") == "Lower the pages (n in Compare)."


@pytest.mark.parametrize("as_option", [False, True])
async def test_content_opens_alone_and_joins_visits(using, as_option):
    rows = [
        "page,title,text,date",
        "/1,Brew,Green tea,",
        "/2,Store,Green tea leaves,2025-03-18",
        "/3,Hone,Knives,",
    ]
    Path("pages.csv").write_text("\n".join(rows))
    Path("visits.txt").write_text("/1 /4\n" * 3)
    files, reading = ([], {"content": ["pages.csv"]}) if as_option else (["pages.csv"], {})
    async with using(*files, options=Options(reading), size=(200, 50)) as user:
        await user.press("space")
        assert "/2 · 2025-03-18" in user.screen
        assert "content: shares" in user.screen
        assert user.app.pane.commands()[0] == "bayleaf train --content pages.csv -o site.bayleaf"
        await user.press("1", "o", *"visits", "enter")
        assert sorted(user.workspace.model.learned.pages) == ["/1", "/2", "/3", "/4"]
        assert "The content of 3 pages" in user.screen


def small_log():
    """Five people on three days, who also ask for a report that looks like an asset."""
    line = '10.{0}.0.1 - - [0{1}/Mar/2025:10:0{2}:00 +0000] "GET {3} HTTP/1.1" 200 {4} "{5}" "{6}"\n'
    agent = "Mozilla/5.0 (X11; Linux x86_64; rv:135.0) Gecko/20100101 Firefox/135.0"
    walk = ["/", "/teas", "/report.pdf", "/cart"]
    return "".join(
        line.format(person, 1 + person % 3, step, page, 900 + 99 * step, "https://example.com/", agent)
        for person in range(5)
        for step, page in enumerate(walk)
    )


async def test_a_filter_is_overruled_and_that_is_undone(using):
    Path("access.log").write_text(small_log())
    async with using("access.log", options=TREE) as user:
        await user.press("1")
        assert "Up to 2 visits an hour" in user.screen
        assert "5 assets  /report.pdf" in user.screen
        await user.press("v", "v", "enter", "enter", "enter")
        assert "/report.pdf" in user.workspace.model.learned.pages
        assert user.app.pane.commands() == ["bayleaf inspect access.log --settings bayleaf-settings.toml"]

        assert [each.reason for each in user.app.pane.removed.items] == ["blocked pages"]
        await user.press("enter", "enter", "enter")
        assert "/cart" in [each.page for each in user.workspace.model.learned.recommend([])]
        await user.press("u", "u")
        assert [each.reason for each in user.app.pane.removed.items] == ["assets", "blocked pages"]


async def test_the_advice_moves_on_as_it_is_followed(using):
    Path("access.log").write_text(small_log())
    Path("titles.csv").write_text("page,title\n/,Home\n")
    Path("pages.csv").write_text("page,title,text\n/teas,Teas,Green and black tea\n")
    async with using("access.log", options=TREE) as user:
        assert "Links then get titles" in best_advice(user.workspace)
        await user.press("1", "o", *"titles", "enter")
        assert "from their words" in best_advice(user.workspace)
        await user.press("o", *"pages", "enter")
        assert "These cover 3 days" in best_advice(user.workspace)
        assert user.workspace.model.learned.titles == {"/": "Home", "/teas": "Teas"}
