"""The app's dealings with files: opening them, and saving what was made."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING, TypeVar

from bayleaf.engine.progress import Progress
from bayleaf.engine.recommend.defaults import DEFAULT_LEARNER
from bayleaf.tui.actions import opening, preparing
from bayleaf.tui.actions.saving import save_as
from bayleaf.tui.dialogs.prompts import Confirm
from bayleaf.tui.widgets.text import short_path
from bayleaf.tui.workspace import MODEL_FILE, TAXONOMY_FILE, Site, Source

if TYPE_CHECKING:
    from bayleaf.tui.app import BayleafApp


LONG_WAIT_SECONDS = 60

Result = TypeVar("Result")


class Files:
    """Jobs that make a part of the workspace are named after it, so that opening a file can stop them."""

    def __init__(self, app: "BayleafApp") -> None:
        self._app = app

    def open_demo(self) -> None:
        app, now = self._app, self._app.workspace

        def load(_: object = None) -> None:
            self._load("the demo", partial(opening.open_demo, app.options, app.workspace))

        if not now.unsaved() and not now.is_demo and (now.site or now.catalogue or app.jobs.visible):
            app.ask(Confirm("Open the demo?", "It takes the place of what is open.", "Open the demo"), load)
        else:
            app.unless_lost(now.unsaved(), load)

    def open(self, paths: Sequence[Path]) -> None:
        app, name = self._app, Source(paths).name
        paths = [path.absolute() if path == Path("-") else path for path in paths]  # never the keyboard

        def recognised(kinds: opening.Kinds) -> None:
            parts = opening.replaced_by(kinds)
            now = app.workspace
            lost = now.unsaved() if now.is_demo and parts else now.unsaved(parts)
            app.unless_lost(lost, lambda: read(kinds, parts))

        def read(kinds: opening.Kinds, parts: set[str]) -> None:
            steps = partial(opening.open_files, kinds, self._app.options, app.workspace)
            self._load(name, steps, lambda: app.memory.remember(paths))
            if parts == {"catalogue"} and app.pane_name not in ("Data", "Ads"):
                app.call_later(app.action_pane, "Ads")
            elif parts == {"site"} and app.pane_name == "Ads":
                app.call_later(app.action_pane, "Recommend")

        self._start(name, lambda _: opening.sort_by_kind(paths), recognised)

    def save_model(self) -> None:
        if (site := self._app.workspace.site) and not self._app.busy_with("site"):

            def saved(path: Path) -> None:
                if self._app.workspace.site is site:
                    self._app.change(site=replace(site, file=path, unsaved=False))

            save_as(self._app, "the model", short_path(site.file or MODEL_FILE), site.model.save, saved)

    def save_taxonomy(self) -> None:
        if catalogue := self._app.workspace.catalogue:

            def saved(path: Path) -> None:
                if self._app.workspace.catalogue is catalogue:
                    self._app.change(catalogue=replace(catalogue, file=path, unsaved=False))

            suggestion = short_path(catalogue.file or TAXONOMY_FILE)
            save_as(self._app, "the taxonomy", suggestion, catalogue.taxonomy.save, saved)

    def _load(
        self,
        name: str,
        steps: Callable[[Progress], Iterator[opening.Changes]],
        then: Callable[[], None] = lambda: None,
    ) -> None:
        began = time.monotonic()

        def work(progress: Progress) -> None:
            for changes in steps(progress):
                self._app.jobs.relay(progress, partial(self._take, changes, began))

        def done(_: None) -> None:
            then()
            self._learn_in_full()

        self._start(name, work, done)

    def _learn_in_full(self) -> None:
        app, options = self._app, self._app.options.learning
        now = app.workspace
        if now.traffic and now.site and now.site.stands_in and "site" not in app.jobs.running:
            work = partial(preparing.learned_site, now.traffic, options, now.settings)
            label = f"Learning {options.get('learner', DEFAULT_LEARNER)} (mwst answers meanwhile)"
            app.jobs.start("site", work, partial(self._take_in_full, now.site, time.monotonic()), label=label)

    def _take_in_full(self, stand_in: Site, began: float, site: Site) -> None:
        self._app.change(site=replace(site, unsaved=stand_in.unsaved or _took_long(began, site)))

    def _start(self, name: str, work: Callable[[Progress], Result], then: Callable[[Result], None]) -> None:
        def failed(message: str) -> None:
            self._app.show_error(f"Cannot open {name}", message)
            self._learn_in_full()

        self._app.jobs.start("open", work, then, label=f"Opening {name}", failed=failed)

    def _take(self, changes: opening.Changes, began: float) -> None:
        """Work on what is being replaced is now stale."""
        self._app.jobs.cancel(*changes)
        if (site := changes.get("site")) and _took_long(began, site):
            changes["site"] = replace(site, unsaved=True)
        self._app.change(**changes)
        traffic, catalogue = changes.get("traffic"), changes.get("catalogue")
        warnings = [*(traffic.facts["warnings"] if traffic else ()), *(catalogue.notes if catalogue else ())]
        for warning in warnings[:3]:  # the Data pane has them all, in full
            self._app.notify(shorten(warning, 200, placeholder="… (see 1 Data)"), severity="warning")


def _took_long(began: float, site: Site) -> bool:
    """Opening the same files gives the same model again, so losing it matters only after a long wait."""
    return time.monotonic() - began > LONG_WAIT_SECONDS and not (site.file or site.source.demo)
