from dataclasses import replace
from pathlib import Path

import numpy as np

from bayleaf.engine import Model
from bayleaf.engine.network.network import Network
from bayleaf.engine.recommend.ranking import PosteriorRanker
from bayleaf.tui.actions import preparing
from bayleaf.tui.arcs import ArcOutline
from bayleaf.tui.workspace import Origin


def selected(user):
    return user.workspace.model.learned.pages[user.app.pane.outline.key]


async def test_search_opens_the_path_and_steps_through_matches(using, shop):
    async with using(on=shop) as user:
        await user.press("3", "left")
        assert "Green tea" not in user.screen
        await user.press("slash", *"teas/")
        assert selected(user) == "/teas/green"
        await user.press("down")
        assert selected(user) == "/teas/black"
        assert "match 2 of 2" in user.screen
        await user.press("escape", "left", "left")
        assert selected(user) == "/teas"


async def test_a_page_with_two_parents_unfolds_once_and_is_linked_once(using, shop):
    async with using(on=shop) as user:
        await user.press("3", "slash", *"beans", "enter", "down")
        assert user.screen.count("◆ Kettles") == user.screen.count("↗ Kettles") == 1
        assert [chance for _, chance in user.app.pane.table.items] == [0.01, 0.3, 0.2, 0.55]
        await user.press("enter")
        assert any("▌" in row and "◆ Kettles" in row for row in user.screen.split("\n"))
        await user.press("tab", "down", "enter")
        assert selected(user) == "/coffee/beans"


async def test_evidence_shows_posteriors_and_is_shared(using, shop):
    async with using(on=shop) as user:
        await user.press("3", "down", "space")
        [green] = [row for row in user.screen.split("\n") if "▾ Green tea" in row]
        assert "▲ 62.0%" in green
        await user.press("4")
        assert "Viewed: Teas" in user.screen


async def test_the_end_of_a_long_chain_can_be_read(using, shop):
    size = 3000
    arrays = {
        "parent_counts": np.minimum(np.arange(size), 1),
        "parents": np.arange(size - 1),
        "tables": np.full(2 * size - 1, 0.5),
        "strengths": np.zeros(size - 1),
        "attracts": np.ones(size - 1, bool),
    }
    pages = [f"/p{number}" for number in range(size)]
    model = Model("mwst", pages, PosteriorRanker(Network.from_arrays(arrays, {})), 10, np.ones(size, int))
    opened = preparing.prepared_model(Origin([Path("chain.txt")]), model, None)
    async with using(on=replace(shop, model=opened)) as user:
        await user.press("3", "slash", *"2999", "enter")
        assert any("▌" in row and "/p2999" in row for row in user.screen.split("\n"))


async def test_a_page_never_stands_under_one_that_repels_it(using, shop):
    async with using(on=shop) as user:
        await user.press("3", "slash", *"spring", "enter")
        assert user.app.pane.outline.current[1].parent is None
        assert "− rarely together" in user.screen


def test_the_trees_come_by_their_strongest_attracting_arc():
    arrays = {  # 0 repels 1 and 4; 1 > 2 > 3 and 4 > 5 attract
        "parent_counts": np.array([0, 1, 1, 1, 1, 1]),
        "parents": np.array([0, 1, 2, 0, 4]),
        "tables": np.full(11, 0.5),
        "strengths": np.array([0.9, 0.1, 0.5, 0.8, 0.3]),
        "attracts": np.array([False, True, True, False, True]),
    }
    arcs = ArcOutline.of(Network.from_arrays(arrays, {}), 6)
    assert (arcs.roots, arcs.path_to(3), arcs.repelled) == ([1, 4, 0], [1, 2, 3], {0: [1, 4]})
