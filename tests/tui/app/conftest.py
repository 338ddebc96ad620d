"""A small shop, written out by hand so that no tuning of a learner moves what these tests see."""

import asyncio
from collections import Counter
from contextlib import asynccontextmanager
from pathlib import Path

import numpy as np
import pytest

from bayleaf.datasets.clicks.report import Reading, Report
from bayleaf.engine import Ad, Model, Taxonomy, Visits
from bayleaf.engine.network.network import Network
from bayleaf.engine.recommend.ranking import PosteriorRanker
from bayleaf.engine.taxonomy.category import Category
from bayleaf.tui import jobs
from bayleaf.tui.actions import files, preparing
from bayleaf.tui.app import BayleafApp
from bayleaf.tui.workspace import Origin, Workspace

PATIENCE = 300  # seconds, so that a hang fails; kernels may have to compile first
HOSTILE = "/[b]old[/x\x1b[31m"
# page: title, parents, P(viewed) for each state of the parents
PAGES = {
    "/": ("Home", [], [0.6]),
    "/teas": ("Teas", [0], [0.21, 0.5]),
    "/coffee": ("Coffee", [0], [0.13, 0.41]),
    "/teas/green": ("Green tea", [1], [0.05, 0.62]),
    "/teas/black": ("Black tea", [1], [0.04, 0.43]),
    "/coffee/beans": ("Coffee beans", [2], [0.02, 0.57]),
    "/お茶/煎茶": ("静岡の煎茶、一番摘みの新茶を産地からお届け", [3], [0.01, 0.47]),
    "/kettles": ("Kettles", [4, 5], [0.01, 0.3, 0.2, 0.55]),
    "/offers/a-very-long-address/that-goes-on/and-on/spring-sale": ("Spring sale", [2], [0.09, 0.02]),
    HOSTILE: ("[red]Title\x00[/]", [0], [0.012, 0.045]),
    "/about": ("About us", [], [0.02]),
}
ADS = {
    "tea": {
        "green tea": ["Sencha green tea", "Gyokuro green tea", "静岡の煎茶"],
        "black tea": ["Assam black tea", "Ceylon black tea"],
    },
    "coffee": {"beans": ["Kenya coffee beans", "Brazil coffee beans"], "[i]odd\x9b": ["[/b]Mug\x9b2J"]},
}


def shop_model():
    parents = [parents for _, parents, _ in PAGES.values()]
    arcs = [(parent, child) for child, own in enumerate(parents) for parent in own]
    arrays = {
        "parent_counts": np.array([len(own) for own in parents], np.int32),
        "parents": np.array([parent for parent, _ in arcs], np.int32),
        "tables": np.concatenate([table for _, _, table in PAGES.values()]),
        "strengths": np.linspace(0.1, 0.01, len(arcs)),
        "attracts": np.array([child != 8 for _, child in arcs]),
    }
    network = Network.from_arrays(arrays, {})
    titles = {page: title for page, (title, _, _) in PAGES.items()}
    counts = np.round(network.priors * 1000).astype(int)
    model = Model("polytree", list(PAGES), PosteriorRanker(network), 1000, counts, titles=titles)
    return preparing.prepared_model(
        Origin([Path("access.log")]), model, None, options={"learner": "polytree"}
    )


def shop_visits(titles):
    pages = list(PAGES)
    walks = [
        [pages[(start + step * step) % len(pages)] for step in range(1 + start % 9)] for start in range(400)
    ]
    rows = np.cumsum([0, *map(len, walks)]), np.array([pages.index(p) for w in walks for p in w], np.int32)
    report = Report(formats={"access.log": "combined log"}, lines=3000, dropped=Counter(asset=900, bot=110))
    return preparing.prepared_visits(
        Origin([Path("access.log")]), Reading(Visits(pages, *rows, titles=titles), report), None
    )


def shop_taxonomy():
    numbers = iter(range(1, 100))

    def leaf(label, titles):
        ads = [Ad(f"ad{next(numbers)}", title, "Free delivery.", "https://example.com/") for title in titles]
        return Category(label=label, words=tuple(label.split()), ads=ads)

    tops = [
        Category(label=top, words=(top,), children=[leaf(*each) for each in leaves.items()])
        for top, leaves in ADS.items()
    ]
    taxonomy = Taxonomy(Category(children=tops))
    return preparing.prepared_taxonomy(Origin([Path("ads.csv")]), taxonomy, list(taxonomy.ads.values()))


@pytest.fixture
def shop():
    opened = shop_model()
    return Workspace(visits=shop_visits(opened.learned.titles), model=opened, taxonomy=shop_taxonomy())


class User:
    """Presses real keys, waits for their effects, and reads the screen."""

    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    async def press(self, *keys, waits=True):
        """Each key has its whole effect before the next, so that a busy machine changes no outcome."""
        for key in keys:
            await self.pilot.press(key)
            await self.until(lambda: not self._is_busy(waits))
        await self.wait(for_jobs=waits)

    async def type(self, text):
        await self.press(*text)

    async def answer(self, text):
        await self.press(*text, "enter")

    async def click(self, text, times=1):
        from rich.cells import cell_len

        y, row = next((y, row) for y, row in enumerate(self.screen.split("\n")) if text in row)
        await self.pilot.click(offset=(cell_len(row[: row.index(text)]), y), times=times)
        await self.wait()

    async def wait(self, for_jobs=True):
        """Until nothing is under way and the screen has stayed the same twice over."""
        seen = []
        while len(seen) < 3 or len(set(seen[-3:])) > 1:
            await self.until(lambda: not self._is_busy(for_jobs))
            await self.pilot.pause(0.001)
            seen = [] if self._is_busy(for_jobs) else [*seen, self.screen if for_jobs else ""]

    async def until(self, condition):
        while not condition():
            await asyncio.sleep(0.002)

    def _is_busy(self, with_jobs):
        app = self.app
        if app._exit:
            return False
        return app.typed or not app.started or app.screen._layout_required or (with_jobs and app.jobs.running)

    @property
    def screen(self):
        return "\n".join(strip.text.rstrip() for strip in self.app.screen._compositor.render_strips())

    @property
    def workspace(self):
        return self.app.workspace

    @property
    def told(self):
        return [each.message for each in self.app._notifications]


@pytest.fixture
def using(tmp_path, monkeypatch):
    """Runs the app in an empty folder, on a workspace or on files."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setattr(files, "LONG_WAIT_SECONDS", PATIENCE)  # so that a busy machine changes no outcome
    monkeypatch.setattr("textual.app.wait_for_idle", asyncio.sleep)  # it guesses by the processor's load
    monkeypatch.setattr(jobs, "KEY_WAIT_SECONDS", PATIENCE)

    @asynccontextmanager
    async def run(*paths, on=None, size=(80, 24), options=None, waits=True):
        app = BayleafApp([Path(path) for path in paths], options, on)
        async with asyncio.timeout(PATIENCE), app.run_test(size=size, notifications=True) as pilot:
            user = User(pilot)
            await user.wait(for_jobs=waits)
            yield user
        app.jobs.wind_up(60)

    return run
