"""Saving to a file: asks where, and asks again before replacing or losing anything."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from bayleaf.datasets.outputs import Output, check_replaceable
from bayleaf.engine.errors import ConflictError
from bayleaf.engine.files import check_output, replacing
from bayleaf.tui.base import BaseApp
from bayleaf.tui.dialogs.prompts import Confirm, Prompt, some_text
from bayleaf.tui.jobs import JobKey
from bayleaf.tui.widgets.text import short_path
from bayleaf.tui.workspace import MODEL_FILE


def unless_lost(app: BaseApp, lost: Sequence[str], then: Callable[[], object]) -> None:
    if lost:
        question = f"You have not saved {' or '.join(lost)}. Go back and press s in its pane to save."
        app.ask(Confirm("Lose unsaved work?", question, "Go on without saving"), lambda _: then())
    else:
        then()


def save_model(app: BaseApp) -> None:
    if (opened := app.workspace.model) and not app.busy_with(JobKey.MODEL):

        def saved(path: Path) -> None:
            if app.workspace.model is opened:
                app.change(model=replace(opened, file=path, unsaved=False))

        save_as(app, "model", opened.file or MODEL_FILE, opened.learned.save, saved)


def save_taxonomy(app: BaseApp) -> None:
    if (opened := app.workspace.taxonomy) and not app.busy_with(JobKey.TAXONOMY):

        def saved(path: Path) -> None:
            if app.workspace.taxonomy is opened:
                app.change(taxonomy=replace(opened, file=path, unsaved=False, script=()))

        save_as(app, "taxonomy", opened.target, opened.tree.save, saved)


def save_script(app: BaseApp, script: str) -> None:
    def write(path: Path) -> None:
        with replacing(path) as file:
            file.write(f"#!/usr/bin/env bash\nset -e\n{script}\n".encode())

    save_as(app, "script", "bayleaf.sh", write, lambda _: None)


def typed_path(text: str) -> Path:
    return Path(os.path.expanduser(some_text(text)))  # noqa: PTH111 (Path raises for an unknown ~user)


def save_as(
    app: BaseApp,
    what: Output,
    suggestion: Path | str,
    write: Callable[[Path], None],
    then: Callable[[Path], None],
) -> None:
    def checked(text: str) -> Path:
        path = typed_path(text)
        check_output(path, inputs)
        check_replaceable(path, what)
        return path

    def chosen(path: Path) -> None:
        if path.exists():
            question = f"{short_path(path)} already exists. Replace it?"
            app.ask(Confirm("Replace the file?", question, "Replace it"), lambda _: save(path))
        else:
            save(path)

    def save(path: Path) -> None:
        def failed(error: Exception) -> None:
            if not isinstance(error, ConflictError):
                return app.jobs.complain(error)
            question = (
                f"{short_path(path)} holds changes that the {what} here lacks, so it was left as it is. "
                "To keep both, save under another name:"
            )
            return app.ask(Prompt("Not saved", question, checked, short_path(_free_name(path))), chosen)

        app.jobs.start(path, lambda _: write(path), lambda _: saved(path), failed=failed, vital=True)

    def saved(path: Path) -> None:
        app.notify(f"Saved {short_path(path)}")
        then(path)

    inputs = app.workspace.inputs
    app.ask(Prompt(f"Save the {what}", "File name:", checked, short_path(suggestion)), chosen)


def _free_name(path: Path) -> Path:
    return next(other for n in count(2) if not (other := path.with_stem(f"{path.stem}-{n}")).exists())
