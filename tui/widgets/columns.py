"""A chart of one figure over time, as upright bars."""

from collections.abc import Sequence

from textual.content import Content
from textual.widget import Widget

from bayleaf.tui.widgets.text import GOOD, MUTED, line, lines

_EIGHTHS = " ▁▂▃▄▅▆▇█"


def columns(values: Sequence[float], width: int, height: int) -> Content:
    """From zero up. With more values than cells, a bar is the mean of several."""
    run = -(-len(values) // width)
    means = [sum(part := values[at : at + run]) / len(part) for at in range(0, len(values), run)]
    cells, top = min(width // len(means), 8), max(means) or 1
    levels = [max(round(mean / top * height * 8), mean > 0) for mean in means]
    gap = int(cells > 1)
    rows = (
        "".join(_EIGHTHS[min(max(level - 8 * row, 0), 8)] * (cells - gap) + " " * gap for level in levels)
        for row in reversed(range(height))
    )
    return lines(*((row, GOOD) for row in rows))


class ColumnChart(Widget):
    ALLOW_SELECT = False
    DEFAULT_CSS = "ColumnChart { padding: 0 1; }"
    _values: Sequence[float] = ()
    _empty = ""

    def show(self, values: Sequence[float], empty: str = "") -> None:
        self._values, self._empty = values, empty
        self.refresh()

    def render(self) -> Content:
        if self._values and self.size.area:
            return columns(self._values, *self.size)
        return line((self._empty, MUTED))
