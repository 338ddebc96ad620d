"""Draws the pictures in this folder from the running app, on the demo: python docs/pictures/make.py"""

import asyncio
import contextlib
import os
import re
import tempfile
from pathlib import Path

from textual.pilot import Pilot

from bayleaf.tui.app import BayleafApp

FOLDER = Path(__file__).absolute().parent
SIZE = (120, 28)
WEB_FONT = re.compile(r"@font-face \{.*?\}", re.DOTALL)  # a picture should fetch nothing


def found(text: str) -> list[str]:
    return ["slash", *text, "enter"]


# The keys that lead to each picture, from the one before.
DEMO_TOUR = {
    "recommend": [*found("/teas/green"), *found("sencha"), "slash", *"tea", "escape", "tab"],
    "data": ["1", "tab"],
    "network": ["3", *found("/teas/green")],
    "compare": ["2", "r", *["down"] * 4],
    "review": ["6", *found("/teas/green/sencha"), "escape", "plus", *"glass teapot", "enter", "enter"],
    "ads": ["5", "t", "w", "y"],
}


async def draw(app: BayleafApp, tour: dict[str, list[str]]) -> None:
    async with app.run_test(size=SIZE) as pilot:
        await settle(app, pilot)
        for name, keys in tour.items():
            for key in keys:
                await pilot.press(key)
                await settle(app, pilot)
            app.clear_notifications()
            await settle(app, pilot)
            picture = WEB_FONT.sub("", app.export_screenshot(title="bayleaf", simplify=True))
            picture = picture.replace("<svg ", '<svg xml:space="preserve" ', 1)
            (FOLDER / f"{name}.svg").write_text(picture, encoding="utf-8")


async def settle(app: BayleafApp, pilot: Pilot[None]) -> None:
    while not app.started or app.typed or app.jobs.running:
        await pilot.pause(0.1)
    await pilot.pause(0.1)


def main() -> None:
    os.environ.pop("NO_COLOR", None)
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        os.environ["XDG_STATE_HOME"] = scratch
        asyncio.run(draw(BayleafApp(), DEMO_TOUR))


if __name__ == "__main__":
    main()
