"""A chart of one figure over time, as upright bars."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean

from textual.content import Content
from textual.widget import Widget

from bayleaf.tui.widgets.text import GOOD, line, lines

_EIGHTHS = " ▁▂▃▄▅▆▇█"


def columns(values: Sequence[float], width: int, height: int) -> Content:
    """From zero up, over the whole width. With more values than cells, a bar is the mean of several."""
    starts = [cell * len(values) // width for cell in range(width + 1)]
    means = [fmean(values[start : max(end, start + 1)]) for start, end in pairwise(starts)]
    if width >= 2 * len(values):  # there is room for a gap after each bar
        cells = width // len(values)
        means = [each for value in values for each in (*[value] * (cells - 1), 0)]
    top = max(means) or 1
    levels = [max(round(mean / top * height * 8), mean > 0) for mean in means]
    rows = (
        "".join(_EIGHTHS[min(max(level - 8 * row, 0), 8)] for level in levels)
        for row in reversed(range(height))
    )
    return lines(*((row, GOOD) for row in rows))


class ColumnChart(Widget):
    ALLOW_SELECT = False
    DEFAULT_CSS = "ColumnChart { padding: 0 1; }"
    _values: Sequence[float] = ()

    def show(self, values: Sequence[float]) -> None:
        self._values = values
        self.refresh()

    def render(self) -> Content:
        return columns(self._values, *self.size) if self._values and self.size.area else line()
