"""Asks how to read an export of ads whose encoding or column names are not recognised."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup
from textual.widgets import Label, Static

from bayleaf.tui.dialogs.base import Dialog
from bayleaf.tui.widgets.fields import Field
from bayleaf.tui.widgets.text import BAD, line
from bayleaf.tui.workspace import AdFormat

_ASKED = {"title": "Title column", "text": "Text column", "url": "URL column", "id": "Id column"}


class AdFormatForm(Dialog[AdFormat]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "submit", "Read", priority=True),
        Binding("tab,down", "app.focus_next", "Next field", key_display="tab"),
        Binding("up", "app.focus_previous", show=False),
    ]
    DEFAULT_CSS = (
        "AdFormatForm { Label { width: 14; padding-left: 1; } & > #box > Static { margin-bottom: 1; } }"
    )

    def __init__(self, name: str, tried: AdFormat, problem: str = "") -> None:
        super().__init__(f"Read {name} as ads")
        self._tried = tried
        self._intro = line((problem, BAD) if problem else "Fill in what is not recognised by itself.")
        self._encoding = Field(tried.encoding or "", "detected; or one such as cp1250")
        self._columns = {
            field: Field(" + ".join(tried.columns.get(field, ())), "found by its name") for field in _ASKED
        }

    def body(self) -> ComposeResult:
        yield Static(self._intro)
        for field, label in _ASKED.items():
            yield HorizontalGroup(Label(label), self._columns[field])
        yield HorizontalGroup(Label("Encoding"), self._encoding)

    def action_submit(self) -> None:
        typed = {field: each.value.strip().split(" + ") for field, each in self._columns.items()}
        columns = {field: names for field, names in {**self._tried.columns, **typed}.items() if any(names)}
        self.dismiss(AdFormat(self._encoding.value.strip() or None, columns))
