"""Opening files: asks what it must, starts the reading, and takes in each part as it is ready."""

import gc
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING

from bayleaf.engine.progress import Progress
from bayleaf.engine.recommend.defaults import DEFAULT_LEARNER
from bayleaf.tui.actions import opening, preparing
from bayleaf.tui.actions.filing import file_by
from bayleaf.tui.actions.saving import unless_lost
from bayleaf.tui.base import BaseApp
from bayleaf.tui.dialogs.ad_format import AdFormatForm
from bayleaf.tui.dialogs.messages import OpenFailure
from bayleaf.tui.dialogs.prompts import Confirm
from bayleaf.tui.jobs import JobKey, explain
from bayleaf.tui.wording import options_named
from bayleaf.tui.workspace import AdFormat, OpenModel, Origin

if TYPE_CHECKING:
    from bayleaf.datasets.settings import Settings

LONG_WAIT_SECONDS = 60
# The work that is stale once a part of the workspace is replaced.
_WORK_ON = {
    "visits": JobKey.COMPARE,
    "model": JobKey.MODEL,
    "rival": JobKey.RIVAL,
    "taxonomy": JobKey.TAXONOMY,
}


class Files:
    def __init__(self, app: BaseApp) -> None:
        self._app = app

    def open_demo(self) -> None:
        app, now = self._app, self._app.workspace

        def load(_: object = None) -> None:
            steps = partial(opening.open_demo, app.options, app.workspace)
            self._load("the demo", steps, lambda: None, app.jobs.complain)

        if not now.unsaved() and not now.is_demo and (now.model or now.taxonomy or app.jobs.visible):
            app.ask(Confirm("Open the demo?", "It takes the place of what is open.", "Open the demo"), load)
        else:
            unless_lost(app, now.unsaved(), load)

    def open(self, paths: Sequence[Path]) -> None:
        """Each file as the kind that it seems to be."""
        app = self._app
        paths = [path.absolute() if path == Path("-") else path for path in paths]  # never the keyboard
        app.jobs.start(
            JobKey.OPEN,
            lambda _: opening.sort_by_kind(paths, app.options.ads),
            partial(self._read, paths, app.options.ads),
            label=f"Opening {Origin(paths).name}",
            failed=partial(self._failed, paths, app.options.ads, {}),
        )

    def open_as_ads(self, paths: Sequence[Path], tried: AdFormat | None = None, problem: str = "") -> None:
        """Asks for their encoding and columns first."""
        form = AdFormatForm(Origin(paths).name, tried or self._app.options.ads, problem)
        self._app.ask(form, lambda ads: self._read(paths, ads, {"ads": list(paths)}))

    def follow_settings(self, before: "Settings | None") -> None:
        """Reads the visits again if the rules for reading them have changed."""
        from bayleaf.datasets.settings import Settings

        app = self._app
        old, new = before or Settings(), app.workspace.settings or Settings()

        def read() -> None:
            if visits := app.workspace.visits:
                steps = partial(opening.reopen_visits, visits.source, app.options, app.workspace)
                self._load(visits.source.name, steps, lambda: None, app.jobs.complain)

        if app.workspace.visits and (old.page_rule, old.visitor_rule) != (new.page_rule, new.visitor_rule):
            unless_lost(app, app.workspace.unsaved({"model"}), read)

    def _read(self, paths: Sequence[Path], ads: AdFormat, kinds: opening.Kinds) -> None:
        app, now, parts = self._app, self._app.workspace, opening.replaced_by(kinds)
        if kinds.keys() == {"categories"}:
            file_by(app, "categories", paths)
            return

        def opened() -> None:
            if paths:
                app.memory.remember(paths)
            if "model" not in parts:
                self.follow_settings(now.settings)

        def read() -> None:
            steps = partial(opening.open_files, kinds, replace(app.options, ads=ads), app.workspace)
            failed = partial(self._failed, paths, ads, kinds)
            self._load(Origin(paths).name, steps, opened, failed)
            if parts == {"taxonomy"} and app.pane_name not in ("Data", "Ads"):
                app.call_later(app.action_pane, "Ads")
            elif parts == {"model"} and app.pane_name == "Ads":
                app.call_later(app.action_pane, "Recommend")

        unless_lost(app, now.unsaved() if now.is_demo and parts else now.unsaved(parts), read)

    def _failed(self, paths: Sequence[Path], tried: AdFormat, kinds: opening.Kinds, error: Exception) -> None:
        """A table that is not recognised is read as clicks, so it may yet be an export of ads."""
        if kinds.keys() == {"ads"} and options_named(str(error)) & {"encoding", "columns"}:
            self.open_as_ads(paths, tried, explain(error))
        else:
            tables = [path for path in kinds.get("ads") or kinds.get("clicks", []) if path.is_file()]
            failure = OpenFailure(Origin(paths).name, explain(error), may_be_ads=bool(tables))
            self._app.ask(failure, lambda _: self.open_as_ads(tables, tried))
        self._learn_in_full()

    def _load(
        self,
        name: str,
        steps: Callable[[Progress], Iterator[opening.NewParts]],
        then: Callable[[], None],
        failed: Callable[[Exception], None],
    ) -> None:
        began = time.monotonic()

        def work(progress: Progress) -> None:
            for changes in steps(progress):
                self._app.jobs.relay(progress, partial(self._take, changes, began))

        def done(_: None) -> None:
            self._learn_in_full()
            then()
            gc.freeze()  # a full collection over what was loaded would hold up a key for half a second

        gc.unfreeze()
        self._app.jobs.start(JobKey.OPEN, work, done, label=f"Opening {name}", failed=failed)

    def _learn_in_full(self) -> None:
        app, options = self._app, self._app.options.learning
        now = app.workspace
        if now.visits and now.model and now.model.stands_in and JobKey.MODEL not in app.jobs.running:
            work = partial(preparing.learned_model, now.visits, options, now.settings)
            label = f"Learning {options.get('learner', DEFAULT_LEARNER)} (a draft answers meanwhile)"
            take = partial(self._take_in_full, now.model, time.monotonic())
            app.jobs.start(JobKey.MODEL, work, take, label=label)

    def _take_in_full(self, stand_in: OpenModel, began: float, model: OpenModel) -> None:
        self._app.change(model=replace(model, unsaved=stand_in.unsaved or _took_long(began, model)))
        gc.freeze()

    def _take(self, changes: opening.NewParts, began: float) -> None:
        self._app.jobs.cancel(*(key for part, key in _WORK_ON.items() if part in changes))
        if (model := changes.get("model")) and _took_long(began, model):
            changes["model"] = replace(model, unsaved=True)
        self._app.change(**changes)
        visits, taxonomy = changes.get("visits"), changes.get("taxonomy")
        if visits and not self._app.workspace.model:  # it says why, and what would help
            self._app.call_later(self._app.action_pane, "Data")
        warnings = [*(visits.facts["warnings"] if visits else ()), *(taxonomy.notes if taxonomy else ())]
        for warning in warnings[:3]:  # the Data pane has them all, in full
            self._app.notify(shorten(warning, 200, placeholder="… (see 1 Data)"), severity="warning")


def _took_long(began: float, model: OpenModel) -> bool:
    """Opening the same files gives the same model again, so losing it matters only after a long wait."""
    return time.monotonic() - began > LONG_WAIT_SECONDS and not (model.file or model.source.demo)
