"""The owner's rules. Each is written to the settings file at once, and the app then follows that file."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from textual.binding import Binding

from bayleaf.engine.errors import BayleafError, ConflictError
from bayleaf.engine.files import check_output, file_errors
from bayleaf.tui.actions.files import Files
from bayleaf.tui.actions.saving import typed_path
from bayleaf.tui.base import BaseApp
from bayleaf.tui.defaults import SETTINGS_FILE
from bayleaf.tui.dialogs.prompts import Prompt
from bayleaf.tui.jobs import RULE_WAIT_SECONDS, JobKey
from bayleaf.tui.memory import state_file
from bayleaf.tui.widgets.text import short_path
from bayleaf.tui.workspace import DEMO_SETTINGS

if TYPE_CHECKING:
    from bayleaf.datasets.settings import Settings
    from bayleaf.datasets.settings_edits import Change, LinkRule, SettingsEdit

Outcome = TypeVar("Outcome")

UNDO = Binding("u", "undo_rule", "Undo", tooltip="Undo the last change to the settings")
LINK_KEYS = [
    Binding("b", "rule('block', True)", "Block", tooltip="Block or unblock the link in this page's box"),
    Binding("p", "rule('pin', True)", "Pin", tooltip="Pin or unpin the link in this page's box"),
    UNDO,
]
SITE_KEYS = [
    Binding("B", "rule('block', False)", "Block all", tooltip="Block or unblock the chosen page everywhere"),
    Binding("P", "rule('pin', False)", "Pin all", tooltip="Pin or unpin the chosen page everywhere"),
]


def toggle_link(app: BaseApp, rule: "LinkRule", link: str, page: str | None) -> None:
    from bayleaf.datasets import settings_edits

    change_settings(app, settings_edits.toggle_link(rule, link, page))


def change_settings(app: BaseApp, change: "Change") -> None:
    """It asks for a file if none is open that it may write. The demo's rules never go into the user's."""
    from bayleaf.datasets.settings_edits import edit_settings

    now = app.workspace

    def write(path: Path) -> None:
        def work(_: object) -> tuple["SettingsEdit", "Settings"]:
            if path != now.settings_file and (now.is_demo or now.settings_file):
                with file_errors(path, "write"):
                    path.write_bytes(now.settings_file.read_bytes() if now.settings_file else b"")
            return edit_settings(path, change), _read(path)

        def done(outcome: tuple["SettingsEdit", "Settings"]) -> None:
            edit, settings = outcome
            earlier = now.rule_edits if path == now.settings_file else ()
            _follow(app, path, settings, (*earlier, edit))
            app.notify(f"{edit.description} Saved in {path.name}; u undoes it.")
            if path not in (now.settings_file, Path(SETTINGS_FILE)) and not now.is_demo:
                app.memory.add_to_latest(path)

        _start(app, work, done)

    def checked(text: str) -> Path:
        check_output(path := typed_path(text), now.inputs)
        if not _is_writable(path):
            raise BayleafError(f"You may not write there. Try ~/{SETTINGS_FILE}.")
        if now.settings_file and path.exists():
            raise BayleafError("That file exists already. Choose another name.")
        _read(path)
        return path

    if now.is_demo:
        write(state_file(DEMO_SETTINGS))
    elif not now.settings_file:
        question = "Your rules are saved as you go. In which file? One that exists keeps what it holds."
        app.ask(Prompt("The settings file", question, checked, SETTINGS_FILE), write)
    elif _is_writable(now.settings_file):
        write(now.settings_file)
    else:
        question = f"You may not write {short_path(now.settings_file)}. Go on with a copy of it, named:"
        app.ask(Prompt("The settings file", question, checked, f"~/{SETTINGS_FILE}"), write)


def _is_writable(path: Path) -> bool:
    """The file is replaced whole, so its folder counts too."""
    return all(os.access(each, os.W_OK) for each in (path, path.resolve().parent) if each.exists())


def undo_rule(app: BaseApp) -> None:
    *earlier, edit = app.workspace.rule_edits

    def work(_: object) -> "Settings":
        edit.undo()
        return _read(edit.path)

    def done(settings: "Settings") -> None:
        _follow(app, None if edit.before is None else edit.path, settings, tuple(earlier))
        app.notify(f"Undid: {edit.description}")

    def failed(error: Exception) -> None:
        app.jobs.complain(error)
        if isinstance(error, ConflictError):  # no earlier edit can be undone either
            app.change(rule_edits=())
            reread_settings(app, lambda: None)

    _start(app, work, done, failed)


def reread_settings(app: BaseApp, then: Callable[[], object]) -> None:
    """Takes in what was typed into the file meanwhile. It does not go on if the file cannot be used."""
    from bayleaf.datasets.settings import read_settings

    path = app.workspace.settings_file

    def done(settings: "Settings") -> None:
        if settings != app.workspace.settings:
            _follow(app, path, settings, ())
        then()

    if path:
        _start(app, lambda _: read_settings(path), done)
    else:
        then()


def _start(
    app: BaseApp,
    work: Callable[[object], Outcome],
    done: Callable[[Outcome], None],
    failed: Callable[[Exception], None] | None = None,
) -> None:
    if not app.busy_with(JobKey.RULES):
        label = "Updating the rules"
        app.jobs.start(
            JobKey.RULES, work, done, label=label, failed=failed, vital=True, wait=RULE_WAIT_SECONDS
        )


def _read(path: Path) -> "Settings":
    from bayleaf.datasets.settings import read_settings

    return read_settings(path if path.exists() else None)


def _follow(app: BaseApp, path: Path | None, settings: "Settings", edits: tuple["SettingsEdit", ...]) -> None:
    before = app.workspace.settings
    app.change(settings=settings, settings_file=path, rule_edits=edits)
    Files(app).follow_settings(before)
