import os
import shlex
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from textual.widgets import Input

from bayleaf.tui.command_line import command
from bayleaf.tui.jobs import JobKey
from bayleaf.tui.memory import Memory, state_file
from bayleaf.tui.panes import PANES
from bayleaf.tui.search import Index
from bayleaf.tui.workspace import Options
from benchmarks.terminal import Terminal

BAYLEAF = sys.executable, "-c", "from bayleaf.tui.cli import main; main()"


async def test_panes_open_outside_text_fields_and_have_help(using, shop):
    async with using(on=shop) as user:
        for number, name in enumerate(PANES, 1):
            await user.press(str(number), "question_mark")
            assert f"Help: {name}" in user.screen
            await user.press("escape")
            for _ in range(3):
                assert not isinstance(user.app.focused, Input | None)
                await user.press("tab")
        await user.pilot.press("q")
        await user.app.task
        assert user.app.return_code == 0


async def test_the_palette_runs_the_panes_actions(using, shop):
    async with using(on=shop) as user:
        await user.press("space", "ctrl+p", *"new visit")
        while "Start a new visit" not in user.screen or "Quit, asking" in user.screen:
            await user.wait()
        assert user.screen.count("new visit") == 2  # as typed, and as found
        await user.press("enter")
        assert user.workspace.viewed == ()


async def test_the_palette_leads_to_the_actions_of_other_panes(using, shop):
    async with using(on=shop) as user:
        await user.press("1", "ctrl+p", *"block")
        while "Block or unblock" not in user.screen or "Quit, asking" in user.screen:
            await user.wait()
        await user.press("enter")
        assert user.app.pane_name in ("Recommend", "Review")
        assert "Block or unblock" in user.told[-1]


async def test_the_theme_is_remembered(using, shop):
    async with using(on=shop) as user:
        await user.press("t")
    async with using(on=shop) as user:
        assert not user.app.current_theme.dark


async def test_stale_and_stopped_results_are_dropped(using, shop):
    release, results = threading.Event(), []
    async with using(on=shop) as user:
        jobs = user.app.jobs
        jobs.start(JobKey.MATCH, lambda _: release.wait() and "stale", results.append)
        jobs.start(JobKey.MATCH, lambda _: "fresh", results.append)
        jobs.start(JobKey.MODEL, lambda _: release.wait(), results.append, label="Counting sheep")
        await user.press("space", waits=False)
        assert user.workspace.viewed == ("/",)
        assert "Counting sheep" in user.screen
        await user.press("x")
        release.set()
        assert jobs.wind_up(60)
        jobs.start(JobKey.RIVAL, lambda _: 1 / 0, results.append)
        await user.wait()
        assert results == ["fresh"]
        assert "ZeroDivisionError" in user.told[-1]


@pytest.mark.parametrize("stored", [b"", b"[]", b"\xff", b'{"theme": 1, "recent": [3]}'])
def test_a_damaged_memory_is_forgotten(stored):
    state_file("app.json").write_bytes(stored)
    assert Memory.load() == Memory()


def test_search_ignores_case_width_and_word_order():
    index = Index(["Green Tea", "ｸﾞﾘｰﾝ tea", "coffee"])
    assert index.find("ＴＥＡ green") == [0]
    assert [index.find(query) for query in ("グ", "グリ t", "グリ tx", "t")] == [[1], [1], [], [0, 1]]
    assert list(index.find(" ")) == [0, 1, 2]


def test_search_puts_whole_words_first_however_many_others_match():
    index = Index(["Bulldogs"] * 2000 + ["Dogs", "A dog's bed", "Dog"])
    assert index.find("dog")[:3] == [2002, 2001, 0]
    assert Index(["Bulldogs", "Dogs", "Hot dog"]).find("dog") == [2, 1, 0]


def test_commands_reach_the_shell_as_they_were_meant():
    pages = ["/a b", "-1", "$(ls)", "/\x1b[2J\n'", "/煎茶"]
    line = command("recommend", *pages, next=True, settings=None)
    assert line.isprintable()
    echoed = subprocess.check_output(["bash", "-c", 'bayleaf() { printf "%s\\0" "$@"; }; ' + line], text=True)
    assert echoed.split("\0")[:-1] == ["recommend", "/a b", "--next", "--", *pages[1:]]


async def test_the_commands_shown_give_what_is_on_screen(using, bayleaf, samples):
    files = samples / "clicks" / "apache-combined.log", samples / "ads" / "en-plain.csv"
    async with using(*files, options=Options({"by": "visitor"}, {"learner": "mwst"})) as user:
        await user.press("space", "down", "space")
        top = [each.page for each in user.app.pane.top.rows.items]
        scripts = [user.app.pane.commands()]
        for keys in (["1"], ["3", "down"], ["5", "p", *"coffee", "enter"]):
            await user.press(*keys)
            scripts.append(user.app.pane.commands())
        ads = [ad.id for ad in user.app.pane.found.items]
    results = [[bayleaf(*shlex.split(line)[1:], "--json").json for line in script][-1] for script in scripts]
    assert [each["page"] for each in results[0]["recommendations"]] == top
    assert results[1]["page_views"] == 45
    assert results[2]["learner"] == "mwst"
    assert [ad["id"] for ad in results[3]["ads"]] == ads != []


def test_without_a_terminal_it_points_to_the_commands(bayleaf):
    outcome = bayleaf()
    assert outcome.status == 2
    assert "needs a terminal" in outcome.err
    assert "bayleaf --help" in outcome.err


def test_no_pane_imports_anything_heavy():
    modules = ", ".join(f"bayleaf.tui.panes.{name.lower()}" for name in PANES)
    code = (
        f"import sys, bayleaf.tui.process.running, bayleaf.tui.actions.files, {modules}; print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "numba", "scipy", "duckdb"} & set(loaded)


@pytest.mark.parametrize("ending", ["hang-up", "kill"])
def test_edits_outlive_the_terminal(shop, tmp_path, ending):
    shop.taxonomy.tree.save(tmp_path / "ads.xml")
    with Terminal(*BAYLEAF, "open", tmp_path / "ads.xml") as terminal:
        terminal.shows("green tea")
        terminal.type("jrDrinks\r").shows("unsaved")
        if ending == "hang-up":
            terminal.hang_up()  # no SIGHUP comes, as under nohup
        else:
            terminal.process.send_signal(signal.SIGTERM)
            terminal.shows("Unsaved work is in")
        assert terminal.process.wait(60) > 128
    assert "Drinks" in Path(Memory.load().recent[0][0]).read_text()


def test_quitting_does_not_wait_for_stuck_work(tmp_path):
    os.mkfifo(pipe := tmp_path / "never.log")
    with Terminal(*BAYLEAF, "open", pipe) as terminal:
        terminal.shows("Opening never.log")
        with pipe.open("wb"):  # returns once the app is reading
            terminal.type("q").settles()
            assert terminal.process.wait(60) == 0
