"""One-line text fields."""

from collections.abc import Callable
from typing import Any, ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.widgets import Input

from bayleaf.engine.text import printable
from bayleaf.tui.widgets.rows import RowList


class Field(Input):
    """Takes a paste whole, as one line. Its cursor does not blink, which keeps an SSH link quiet."""

    DEFAULT_CSS = """
    Field {
        margin: 0 1;
        width: 1fr;
        &:focus { background: $panel; background-tint: transparent; }
    }
    """

    def __init__(self, value: str = "", placeholder: str = "") -> None:
        super().__init__(printable(value), placeholder, compact=True)
        self.cursor_blink = False

    def on_paste(self, event: events.Paste) -> None:
        event.text = printable(event.text).strip()  # Input's own handler runs next


class ListField(Field):
    """A field whose arrow keys move the cursor of a list."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "steer(-1)", show=False),
        Binding("down", "steer(1)", "Move", key_display="↑↓"),
    ]

    def __init__(
        self, rows: RowList[Any], placeholder: str, steer: Callable[[int], None] | None = None
    ) -> None:
        super().__init__(placeholder=placeholder)
        self.rows = rows
        self._steer = steer or rows.action_move

    def action_steer(self, step: int) -> None:
        self._steer(step)

    def on_focus(self) -> None:
        self.rows.add_class("-steered")

    def on_blur(self) -> None:
        self.rows.set_class(self.rows.has_class("-held"), "-steered")


class SearchField(ListField):
    """A pane's search: `/` enters it, and Esc leaves it for its list."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "submit", "Choose"),
        Binding("escape", "leave", "Leave the search"),
    ]

    def action_leave(self) -> None:
        self.screen.set_focus(self.rows)
