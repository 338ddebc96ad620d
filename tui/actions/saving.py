"""Saving to a file: asks where, and asks again before replacing anything."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from bayleaf.engine.files import check_output
from bayleaf.tui.dialogs.prompts import Confirm, Prompt, some_text
from bayleaf.tui.widgets.text import short_path

if TYPE_CHECKING:
    from bayleaf.tui.app import BayleafApp


def save_as(
    app: "BayleafApp",
    what: str,
    suggestion: str,
    write: Callable[[Path], None],
    then: Callable[[Path], None] = lambda _: None,
) -> None:
    def checked(text: str) -> Path:
        path = Path(os.path.expanduser(some_text(text)))  # noqa: PTH111 (Path raises for an unknown ~user)
        check_output(path, inputs)
        return path

    def chosen(path: Path) -> None:
        if path.exists():
            question = f"{short_path(path)} already exists. Replace it?"
            app.ask(Confirm("Replace the file?", question, "Replace it"), lambda _: save(path))
        else:
            save(path)

    def save(path: Path) -> None:
        app.jobs.start(f"save {path}", lambda _: write(path), lambda _: saved(path), vital=True)

    def saved(path: Path) -> None:
        app.notify(f"Saved {short_path(path)}")
        then(path)

    inputs: Sequence[Path] = app.workspace.inputs
    app.ask(Prompt(f"Save {what}", "File name:", checked, suggestion), chosen)
