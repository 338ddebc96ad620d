"""Every pane at both sizes, as text. After changing a layout, pytest --snapshot-update and read the diff."""

from dataclasses import replace

import numpy as np
import pytest
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from bayleaf.engine.recommend.box import review
from bayleaf.engine.recommend.evaluation import comparison
from bayleaf.tui.workspace import Workspace


class TextFile(SingleFileSnapshotExtension):
    file_extension = "txt"
    _write_mode = WriteMode.TEXT


def fixed_comparison(visits, on_result, **_):
    results = []
    for place, name in enumerate(["popularity", "mwst", "polytree", "aic", "mdl", "blend"]):
        accuracy = {count: 0.3 + 0.02 * place * count for count in range(5)}
        mean = accuracy[2]
        figures = accuracy, {}, mean, (mean - 0.02, mean + 0.02), 0.02 * place, 1e-5, 99, 0.9
        results.append(comparison.Result(name, *figures, not place, [], np.zeros(1)))
        on_result(results[-1])
    return comparison.Comparison("paper", "the share found", 400, 100, 1600, results, "Use blend.")


def fixed_box(box, page, n=8):
    model = box.model
    links = [model.suggestion(other) for other in model.pages[3 : 3 + model.number(page)] if other != page]
    links = [each._replace(because=page, basis="visits", support=12) for each in links]
    return review.PageReview(
        page, model.titles[page], 40, "A cause.", links, {"/teas": "ancestor"}, len(links) > 2
    )


@pytest.mark.parametrize("size", [(80, 24), (160, 45)], ids=["80x24", "160x45"])
async def test_panes(using, shop, snapshot, monkeypatch, size):
    monkeypatch.setattr(comparison, "compare", fixed_comparison)
    monkeypatch.setattr(review, "review_page", fixed_box)
    snapshot = snapshot.use_extension(TextFile)
    async with using(on=replace(shop, taxonomy=None), size=size) as user:
        await user.press("down", "space")
        assert user.screen == snapshot(name="recommend")
        await user.press("3", "slash", *"kettles", "enter")
        assert user.screen == snapshot(name="network")
        await user.press("2", "r")
        assert user.screen == snapshot(name="compare")
        await user.press("6", "slash", *"green", "enter", "enter")
        assert user.screen == snapshot(name="review")
        await user.press("5")
        assert user.screen == snapshot(name="no-ads")
        user.app.change(taxonomy=shop.taxonomy)
        await user.press("down", "tab")
        assert user.screen == snapshot(name="ads")
        await user.press("1")
        assert user.screen == snapshot(name="data")


@pytest.mark.parametrize("size", [(80, 24), (20, 6)])
async def test_empty_panes_say_what_to_do_and_ignore_their_keys(using, size):
    async with using(on=Workspace(), size=size) as user:
        for pane in "123456":
            await user.press(pane, "slash" if pane != "1" else "tab", "space", "r", "s", "c")
            assert not user.app.screen.is_modal
            assert size != (80, 24) or "the demo" in user.screen.lower()


async def test_without_colour_the_cursor_and_the_marks_still_show(using, shop, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with using(on=shop) as user:
        await user.press("down", "space")
        assert user.app.no_color
        assert "▌● Teas" in user.screen
        assert "▲" in user.screen
