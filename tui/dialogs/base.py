"""What all dialogs share: a titled box with its own line of keys, which Esc closes."""

from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import ModalScreen

from bayleaf.tui.widgets.bars import KeyBar
from bayleaf.tui.widgets.panel import Panel

DialogReply = TypeVar("DialogReply")


class Dialog(ModalScreen[DialogReply]):
    """Subclasses supply `body`. A dialog that is closed unanswered gives None."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,ctrl+c", "close", "Close", key_display="esc")]
    DEFAULT_CSS = """
    Dialog {
        align: center middle;
        background: $background 70%;
        & > #box {
            width: 76;
            max-width: 96%;
            height: auto;
            max-height: 100%;
            padding-top: 1;
            background: $background;
            border: round $primary;
            border-title-color: $primary;
            border-title-style: bold;
        }
        &.-large > #box { width: 100; height: 90%; max-height: 34; }
        &.-warning > #box { border: round $warning; border-title-color: $warning; }
        &.-error > #box { border: round $error; border-title-color: $error; }
        & > #box > Static { padding: 0 1; }
        & Prose { height: auto; max-height: 80vh; }
        & KeyBar { margin-top: 1; }
    }
    """

    def __init__(self, title: str, classes: str | None = None) -> None:
        super().__init__(classes=classes)
        self.box = Panel(title, id="box")

    def compose(self) -> ComposeResult:
        with self.box:
            yield from self.body()
            yield KeyBar()

    def on_mount(self) -> None:
        self.app.clear_notifications()  # they would cover it

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def action_close(self) -> None:
        self.dismiss(None)
