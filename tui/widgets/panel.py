"""A titled box, lit while the focus is inside it."""

from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from bayleaf.tui.widgets.text import Part, line


class Panel(Vertical):
    DEFAULT_CSS = """
    Panel {
        border: round $border-blurred;
        border-title-color: $foreground;
        border-subtitle-color: $text-muted;
        &:focus-within { border: round $primary; border-title-color: $primary; border-title-style: bold; }
    }
    """

    def __init__(self, title: str, *children: Widget, id: str | None = None) -> None:
        super().__init__(*children, id=id)
        self._labels: list[Part] = ["", ""]  # setting one again would repaint the whole box
        self.label(title)

    def label(self, title: Part | None = None, note: Part | None = None) -> None:
        """Set the title at the top, the note at the bottom, or both."""
        if title is not None and title != self._labels[0]:
            self._labels[0], self.border_title = title, line(title)
        if note is not None and note != self._labels[1]:
            self._labels[1], self.border_subtitle = note, line(note)


class Prose(VerticalScroll):
    """Wrapped text, which takes the focus only when there is more of it to scroll to."""

    DEFAULT_CSS = "Prose > Static { padding: 0 1; }"

    def __init__(self, content: Part = "", id: str | None = None) -> None:
        self._text = Static(line(content))
        super().__init__(self._text, id=id)

    def update(self, content: Content) -> None:
        self._text.update(content)
        self.scroll_home(animate=False)

    def allow_focus(self) -> bool:
        return self.max_scroll_y > 0
