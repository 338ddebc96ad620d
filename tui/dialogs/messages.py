"""Dialogs that only tell: help, an error, a finished export, and the command for what is on screen."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content

from bayleaf.tui.dialogs.base import Dialog, DialogReply
from bayleaf.tui.snippet import box_snippet
from bayleaf.tui.widgets.panel import Prose
from bayleaf.tui.widgets.text import GOOD, KEY, MUTED, line, lines, short_path


class Message(Dialog[DialogReply]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter,q,question_mark", "close", show=False)]

    def __init__(self, title: str, content: Content, classes: str | None = None) -> None:
        super().__init__(title, classes)
        self._prose = Prose(content)

    def body(self) -> ComposeResult:
        yield self._prose

    def on_mount(self) -> None:
        self.call_after_refresh(self._prose.focus)


class OpenFailure(Message[bool]):
    """True if the user wants the file read as ads."""

    def __init__(self, name: str, problem: str, may_be_ads: bool) -> None:
        super().__init__(f"Cannot open {name}", lines(*problem.split("\n")), "-error")
        if may_be_ads:
            self._bindings.bind("a", "dismiss(True)", "It holds ads: name its columns or encoding")


class Exported(Message[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("c", "copy", "Copy the lines")]

    def __init__(self, folder: Path, with_ads: bool) -> None:
        self._markup = box_snippet(folder, with_ads)
        first = (
            f"Saved the folder {short_path(folder)}. Serve it as /{folder.resolve().name}/ on your site, "
            "and put this in your pages:"
        )
        last = "When visitors have seen the box, open your logs here again, and Review tells how it does."
        markup = ((each, GOOD) for each in self._markup)
        super().__init__("The box is ready", lines(first, "", *markup, "", (last, MUTED)))

    def action_copy(self) -> None:
        self.app.copy_to_clipboard("\n".join(self._markup))
        self.app.notify("Sent to the terminal's clipboard.")


class Help(Message[None]):
    def __init__(self, name: str, about: str, keys: Mapping[str, Iterable[tuple[str, str]]]) -> None:
        rows = [line(paragraph) for paragraph in about.split("\n")]
        for heading, meanings in keys.items():
            rows += [line(), line((heading, f"bold {GOOD}"))]
            rows += [line((f"{key:>9}  ", KEY), meaning) for key, meaning in meanings]
        super().__init__(f"Help: {name}", lines(*rows))


class Commands(Message[str]):
    """Copying goes through the terminal, which may ignore it, so the script to save may be its result."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("c", "copy", "Copy"),
        Binding("s", "save", "Save as a script"),
    ]

    def __init__(self, commands: list[str]) -> None:
        shown = [
            line((command, MUTED)) if command[0] == "#" else line(("$ ", MUTED), command)
            for command in commands
        ]
        super().__init__("The same from the command line", lines(*shown))
        self._script = "\n".join(commands)

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(self._script)
        self.app.notify("Sent to the terminal's clipboard. If nothing arrives, press c and then s.")
        self.dismiss()

    def action_save(self) -> None:
        self.dismiss(self._script)
