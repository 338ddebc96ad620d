"""The results of a comparison, as a chart."""

from collections.abc import Sequence
from itertools import cycle
from typing import TYPE_CHECKING

from textual.app import RenderResult
from textual.content import Content
from textual.widget import Widget

from bayleaf.engine.recommend.defaults import LEARNERS
from bayleaf.tui.chart import line_chart
from bayleaf.tui.widgets.text import MUTED, bar, line, lines
from bayleaf.tui.wording import ABOUT

if TYPE_CHECKING:
    from bayleaf.engine.recommend.evaluation.comparison import Result

_ON_DARK = "#6fc3df", "#d98fd6", "#e5b567", "#8f9cf2", "#8fc98a"
_ON_LIGHT = "#00688a", "#9c2a96", "#955400", "#3a46c4", "#2a6e34"
_BASELINE = "#808080"


class AccuracyChart(Widget):
    """A line for each learner and for the chosen baseline. Where only one page is ever known, bars.

    Until there are results, it says what each learner is.
    """

    ALLOW_SELECT = False
    DEFAULT_CSS = "AccuracyChart { padding: 0 1; }"
    _results: Sequence["Result"] = ()
    _chosen = ""

    def show(self, results: Sequence["Result"], chosen: str) -> None:
        self._results, self._chosen = results, chosen
        self.refresh()

    def colour(self, model: str) -> str:
        colours = cycle(_ON_DARK if self.app.current_theme.dark else _ON_LIGHT)
        return dict(zip(LEARNERS, colours, strict=False)).get(model, _BASELINE)

    def render(self) -> RenderResult:
        if not self._results:
            about = (line((f"{name}: ", self.colour(name)), (f"{ABOUT[name]}.", MUTED)) for name in LEARNERS)
            return Content("\n\n").join(about)
        if self.size.height < 5 or self.size.width < 24:
            return line()
        drawn = [each for each in self._results if not each.baseline or each.model == self._chosen]
        # With no page known, all give the most viewed pages; that point would only flatten the rest.
        curves = {
            each.model: {count: share for count, share in each.accuracy.items() if count}
            for each in drawn or self._results
        }
        if min(map(len, curves.values())) < 2:
            return self._bars()
        styles = {name: f"{'bold ' * (name == self._chosen)}{self.colour(name)}" for name in curves}
        return line_chart(curves, styles, *self.size)

    def _bars(self) -> Content:
        ranked = sorted(self._results, key=lambda each: -each.mean)
        best, cells = ranked[0].mean or 1, self.size.width - 17
        rows = [
            line(
                (f"{each.model:<11}", "bold" * (each.model == self._chosen)),
                bar(each.mean / best, cells, self.colour(each.model)),
                f" {each.mean:.3f}",
            )
            for each in ranked
        ]
        gap = [line()] * (2 * len(rows) < self.size.height)
        return lines(*(part for row in rows for part in (*gap, row)))
