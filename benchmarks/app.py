"""The app on a pseudo-terminal: its start, and the time from a key to the end of the repaint."""

import contextlib
import csv
import os
import statistics
import sys
import tempfile
from dataclasses import replace
from itertools import cycle
from pathlib import Path

from bayleaf.datasets import read_visits
from bayleaf.datasets.categories import read_categories
from bayleaf.engine import Ad, build_taxonomy, learn
from benchmarks.harness import BAYLEAF, DATA, goal, run_parts
from benchmarks.terminal import Terminal

KOSARAK = DATA / "clicks" / "kosarak.spmf"
ADS = 100_000
SIZE = (120, 40)
DOWN, END, BACKSPACE, ENTER, ESCAPE = "\x1b[B", "\x1b[F", "\x7f", "\r", "\x1b"
EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self):
        yield Static("Quit")
Empty().run()
"""


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        os.environ["XDG_STATE_HOME"] = folder
        run_parts(starting, first_run, repainting, during_training)


def starting() -> None:
    empty, first, pane = [], [], []
    for _ in range(5):
        with Terminal(sys.executable, "-c", EMPTY_APP) as terminal:
            empty.append(terminal.shows("Quit"))
        with Terminal(BAYLEAF) as terminal:
            first.append(terminal.shows("Quit"))
            pane.append(terminal.shows("Opening the demo"))
    ratio = min(first) / min(empty)
    goal(
        "First screen within 1.5x an empty app",
        f"{min(first):.2f} s / {min(empty):.2f} s = {ratio:.2f}x",
        ratio <= 1.5,
    )
    print(f"That screen has the tabs and keys; its pane follows at {min(pane):.2f} s")


def first_run() -> None:
    folder = Path(os.environ["XDG_STATE_HOME"])
    for run in ("a first run", "later runs"):
        with Terminal(BAYLEAF, NUMBA_CACHE_DIR=str(folder / "kernels")) as terminal:
            top, ads, blend = (terminal.shows(text) for text in ("Top 8", "Mark a page", "blend, "))
        measured = f"top 8 at {top:.1f} s, ads at {ads:.1f} s, the blend at {blend:.1f} s"
        goal(f"Demo ready within seconds on {run}", measured, top < 5)


def large_files(folder: Path) -> list[Path]:
    """All of kosarak, given product names as titles so that ads match, and 100,000 public texts, filed."""
    texts = []
    for name in ("offers", "products", "snippets"):
        with (DATA / "ads" / f"{name}.csv").open(newline="", encoding="utf-8") as file:
            texts += [row["title"] for row in csv.DictReader(file)]
    ads = [Ad(f"ad{n}", text, f"offer {n}") for n, text in zip(range(ADS), cycle(texts))]
    categories = read_categories(DATA / "categories" / "google-products-en.txt")
    build_taxonomy(ads, categories=categories).save(folder / "ads.xml")
    visits = read_visits(KOSARAK)
    titled = replace(visits, titles=dict(zip(visits.pages, texts[::2], strict=False)))
    learn(titled, min_visitors=1).save(folder / "site.bayleaf")
    return [folder / "site.bayleaf", folder / "ads.xml"]


def repainting() -> None:
    files = large_files(Path(os.environ["XDG_STATE_HOME"]))
    (rules := Path("rules.toml")).touch()
    demo, large = _key_times([], "green"), _key_times(["open", *files, rules], "phone")
    for name in demo:
        ratio = large[name] / demo[name]
        measured = f"{large[name] * 1e3:.0f} ms / {demo[name] * 1e3:.0f} ms = {ratio:.2f}x"
        goal(f"{name} within 2x the demo, at 21,144 pages and {ADS:,} ads", measured, ratio <= 2)


def _key_times(arguments: list[object], word: str) -> dict[str, float]:
    """The median time until the screen is still, for each kind of key."""
    with Terminal(BAYLEAF, *arguments, size=SIZE) as terminal:

        def press(keys: str) -> float:
            return terminal.type(keys).settles(0.1)[1]

        def search(text: str) -> float:
            press("/")
            times = [press(letter) for letter in text]
            press(BACKSPACE * len(text))
            terminal.type(ESCAPE).settles(0.2)
            return statistics.median(times)

        terminal.shows("Mark a page")
        terminal.shows("blend, ")
        terminal.rests(1)
        terminal.type(" ").shows("matches")
        toggles = [press(key) for key in (DOWN, " ") * 7][1::2]
        times = {"A toggle": statistics.median(toggles)}
        times["A search key in pages"] = search(word)
        press("3")
        times["An expand in the network"] = statistics.median(press(ENTER) for _ in range(6))
        times["A search key in the network"] = search(word)
        press("5")
        times["An expand in the taxonomy"] = statistics.median(press(ENTER) for _ in range(6))
        times["A search key in ads"] = search(word)
        times["A search key that finds no ad"] = search("qzxjq")
        terminal.type("w").shows("to go")
        terminal.rests()
        times["Accepting a doubtful ad"] = statistics.median(terminal.type("y").shows("✓") for _ in range(6))
        terminal.rests(1)
        terminal.type("6").shows("A good box")
        terminal.rests()
        times["The next page's box"] = statistics.median(press(DOWN) for _ in range(6))
        times["A search key in boxes"] = search(word)
        press(END)  # where the boxes are full
        press(ENTER)
        blocks = []
        for _ in range(3):
            blocks.append(terminal.type("b").shows("blocked here"))
            terminal.rests()
            terminal.type("u").shows("Undid")
            terminal.rests()
        times["Blocking a link"] = statistics.median(blocks)
    return times


def during_training() -> None:
    """Switches panes while AIC learns all of kosarak, and again when nothing runs."""
    with Terminal(BAYLEAF, "open", KOSARAK, "--learner", "aic", "--min-visitors", "1", size=SIZE) as terminal:

        def switches() -> list[float]:
            return [terminal.type(key).shows(text) for key, text in [("1", "Top pages"), ("4", "Top 8")] * 20]

        terminal.shows("Learning aic")
        busy = switches()
        terminal.type("x").shows("Stopped")
        terminal.rests(1)
        idle = switches()
    measured = f"median {statistics.median(busy) * 1e3:.0f} ms, worst {max(busy) * 1e3:.0f} ms"
    goal(
        "Keys answer during training",
        f"{measured}; idle {statistics.median(idle) * 1e3:.0f} ms",
        max(busy) < 1,
    )


if __name__ == "__main__":
    main()
