"""The results of a comparison, as a chart and as figures."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from textual.app import RenderResult
from textual.color import Color
from textual.widget import Widget

from bayleaf.tui.widgets.text import MUTED, line
from bayleaf.tui.wording import result_cells

if TYPE_CHECKING:
    from bayleaf.engine.recommend.evaluation.comparison import Result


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


def figures(result: "Result | None", counts: Sequence[int]) -> str:
    """A result's columns, with its accuracy at these evidence counts; without a result, their headings."""
    widths = {"Accuracy": 8, "95% interval": 15, "Arcs": 8, "Learn": 9, "Query": 9, "Shown": 7}
    widths |= {f"With {count}": 8 for count in counts}
    cells = list(widths)
    if result:
        cells = [*result_cells(result), *(f"{result.accuracy[count]:.3f}" for count in counts)]
    return "".join(map(str.rjust, cells, widths.values()))
