"""The accuracy chart as a widget."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from textual.app import RenderResult
from textual.color import Color
from textual.widget import Widget

from bayleaf.tui.widgets.text import MUTED, line

if TYPE_CHECKING:
    from bayleaf.engine.recommend.comparison import Result


class AccuracyChart(Widget):
    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self.letters: dict[str, str] = {}
        self._results: Sequence[Result] = ()
        self._highlight: str = ""

    def show(self, results: Sequence["Result"], highlight: str) -> None:
        self._results, self._highlight, self.letters = results, highlight, {}
        if results:
            from bayleaf.tui.chart import markers

            self.letters = markers(results)
        self.refresh()

    def render(self) -> RenderResult:
        if not self._results or self.size.height < 5 or self.size.width < 16:
            return line(("" if self._results else " The chart is drawn as results come in.", MUTED))
        from bayleaf.tui.chart import accuracy_chart

        colour = Color.parse(self.app.current_theme.primary).rgb
        return accuracy_chart(self._results, self.size.width - 1, self.size.height, (self._highlight, colour))
