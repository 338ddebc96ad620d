"""The owner's rules. Each is written to the settings file at once, and the app then follows that file."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from textual.binding import Binding

from bayleaf.engine.errors import ConflictError
from bayleaf.engine.files import check_output, file_errors
from bayleaf.tui.actions.files import Files
from bayleaf.tui.actions.saving import typed_path
from bayleaf.tui.base import BaseApp
from bayleaf.tui.dialogs.prompts import Prompt
from bayleaf.tui.jobs import RULE_WAIT_SECONDS, JobKey
from bayleaf.tui.memory import state_file
from bayleaf.tui.workspace import DEMO_SETTINGS, SETTINGS_FILE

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
    """With no settings file open, it first asks for a name. The demo's rules never go into the user's."""
    from bayleaf.datasets.settings_edits import edit_settings

    now = app.workspace

    def write(path: Path) -> None:
        def work(_: object) -> tuple["SettingsEdit", "Settings"]:
            if now.is_demo and now.settings_file != path:
                with file_errors(path, "write"):
                    path.write_bytes(now.settings_file.read_bytes() if now.settings_file else b"")
            return edit_settings(path, change), _read(path)

        def done(outcome: tuple["SettingsEdit", "Settings"]) -> None:
            edit, settings = outcome
            _follow(app, path, settings, (*app.workspace.rule_edits, edit))
            app.notify(f"{edit.description} Saved in {path.name}; u undoes it.")
            if not (now.settings_file or now.is_demo or path.absolute() == Path(SETTINGS_FILE).absolute()):
                app.memory.add_to_latest(path)

        _start(app, work, done)

    def checked(text: str) -> Path:
        check_output(path := typed_path(text), now.inputs)
        _read(path)
        return path

    if now.is_demo:
        write(state_file(DEMO_SETTINGS))
    elif now.settings_file:
        write(now.settings_file)
    else:
        question = "Your rules are saved as you go. In which file? One that exists keeps what it holds."
        app.ask(Prompt("The settings file", question, checked, SETTINGS_FILE), write)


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
