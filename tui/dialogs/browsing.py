"""Choosing files, by typing a path and by browsing, which are one thing here: the list follows the path."""

# ruff: noqa: PTH100, PTH111, PTH120 (pathlib drops a final slash, and raises for an unknown ~user)

import os
from fnmatch import fnmatch
from pathlib import Path
from typing import ClassVar, NamedTuple

from rich.filesize import decimal
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from bayleaf.engine.files import file_errors
from bayleaf.tui.base import BaseApp
from bayleaf.tui.dialogs.base import Dialog
from bayleaf.tui.jobs import JobKey, explain
from bayleaf.tui.widgets.fields import Field
from bayleaf.tui.widgets.rows import Cell, ListColumn, RowList
from bayleaf.tui.widgets.text import GOOD, MARKED, MUTED, short_path


class Entry(NamedTuple):
    name: str
    paths: list[Path]
    opens: bool = True  # otherwise it is a folder to go into


def entries(typed: str) -> list[Entry]:
    """What a partly typed path could mean, the likeliest first."""
    head, start = os.path.split(os.path.expanduser(typed))
    folder = Path(head)
    with os.scandir(folder) as listing:
        found = [(entry.name, entry.is_dir()) for entry in listing]
    found.append(("..", True))
    pattern = start.casefold() if "*" in start else None
    matches = [
        Entry(name + "/" * is_folder, [folder / name], not is_folder)
        for name, is_folder in sorted(found, key=lambda e: (e[0] != start, not e[1], e[0].casefold()))
        if (fnmatch(name.casefold(), pattern) if pattern else name.casefold().startswith(start.casefold()))
        and (start.startswith(".") or name == ".." or not name.startswith("."))
    ]
    if pattern and (files := [entry.paths[0] for entry in matches if entry.opens]):
        return [Entry("Open all that match", files), *matches]
    return matches if start else [Entry("Open this whole folder", [folder]), *matches]


class Browse(Dialog[list[Path]]):
    app: BaseApp
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "choose", "Open", priority=True),
        Binding("tab", "complete", "Complete", priority=True),
        Binding("down", "to_list", "Browse", priority=True),
        Binding("space", "mark", "Mark several"),
        Binding("left,backspace", "go_up", "Up a folder"),
        Binding("right", "complete", show=False),
    ]

    def __init__(self, title: str = "Open logs, content, ads, settings or a saved file") -> None:
        super().__init__(title, classes="-large")
        self._field = Field(placeholder="Type a path, or a pattern such as /var/log/nginx/access.log*")
        self._field.select_on_focus = False
        self._rows = RowList(
            [ListColumn(width=1), ListColumn(), ListColumn(width=10, right=True)], self._cells
        )
        self._rows.add_class("-steered")
        self._marked: dict[Path, None] = {}

    def body(self) -> ComposeResult:
        yield from (self._field, self._rows)

    def on_mount(self) -> None:
        self.on_input_changed()

    def on_input_changed(self) -> None:
        typed = self._field.value.strip("'\"")

        def look(_: object) -> list[Entry]:
            with file_errors(os.path.dirname(typed) or "."):
                return entries(typed)

        self.app.jobs.start(
            JobKey.BROWSE, look, self._list, failed=lambda error: self._list([], explain(error))
        )

    def on_unmount(self) -> None:
        self.app.jobs.cancel(JobKey.BROWSE)

    def _list(self, found: list[Entry], otherwise: str = "Nothing here starts with that.") -> None:
        self._rows.empty = otherwise
        self._rows.show(found)

    def on_key(self, event: events.Key) -> None:
        """Typing in the list goes on in the field."""
        if self._rows.has_focus and event.is_printable and event.key not in ("space", "j", "k"):
            self._type(self._field.value + (event.character or ""))
            self.set_focus(self._field)
            event.stop()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "to_list" or not self._rows.has_focus

    def action_to_list(self) -> None:
        self.set_focus(self._rows)
        self._rows.action_move(1)

    def action_choose(self) -> None:
        stale = JobKey.BROWSE in self.app.jobs.running
        entry = None if stale else self._rows.current
        if entry and not entry.opens:
            self.action_complete()
        elif self._marked:
            self.dismiss(list(self._marked))
        elif entry:
            self.dismiss(entry.paths)
        elif self._field.value.strip():  # a file in a folder that cannot be listed may yet be readable
            self.dismiss([Path(os.path.expanduser(self._field.value.strip()))])

    def action_complete(self) -> None:
        if (entry := self._rows.current) and _is_listed(entry):
            self._type(_spelled(entry.paths[0], folder=not entry.opens))

    def action_go_up(self) -> None:
        self._type(_spelled(Path(os.path.expanduser(os.path.dirname(self._field.value)), ".."), folder=True))

    def action_mark(self) -> None:
        if (entry := self._rows.current) and _is_listed(entry) and entry.name != "../":
            if self._marked.pop(entry.paths[0], True):
                self._marked[entry.paths[0]] = None
            self.box.label(note=f"{len(self._marked)} marked" if self._marked else "")
            self._rows.action_move(1)

    def _type(self, text: str) -> None:
        self._field.value = text
        self._field.cursor_position = len(text)

    def _cells(self, entry: Entry) -> list[Cell]:
        if not _is_listed(entry):
            return ["", (entry.name, GOOD), ""]
        mark = ("✓" if entry.paths[0] in self._marked else "", MARKED)
        return [mark, (entry.name, "" if entry.opens else "bold"), (_size(entry), MUTED)]


def _is_listed(entry: Entry) -> bool:
    """Whether it is a line of the folder's listing, and not an offer to open many."""
    return entry.name.rstrip("/") == entry.paths[0].name


def _spelled(path: Path, folder: bool) -> str:
    text = short_path(os.path.abspath(path))
    return "" if text == "." else text.rstrip("/") + "/" * folder


def _size(entry: Entry) -> str:
    try:
        return decimal(entry.paths[0].stat().st_size) if entry.opens else ""
    except OSError:
        return "unreadable"
