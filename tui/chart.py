"""The paper's chart of accuracy against evidence count, for the Compare pane and the `compare` command."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import cycle, pairwise
from typing import TYPE_CHECKING

from rich.text import Text

from bayleaf.engine.recommend.defaults import LEARNERS

if TYPE_CHECKING:
    from bayleaf.engine.recommend.evaluation.comparison import Result

Curve = Mapping[int, float]  # accuracy by evidence count

_COLOURS = dict(zip(LEARNERS, cycle(("cyan", "magenta", "yellow", "blue", "green"))))
_QUIET = "bright_black"
_DOTS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))  # of a braille cell, by row and column
_AXIS_CELLS = 5


def accuracy_chart(results: Sequence["Result"], width: int, height: int) -> Text:
    return line_chart({result.model: result.accuracy for result in results}, _COLOURS, width, height)


def line_chart(curves: Mapping[str, Curve], styles: Mapping[str, str], width: int, height: int) -> Text:
    """Each line ends in its name. Lines that run together take turns in colour, so that none is hidden."""
    rows, columns = height - 2, width - _AXIS_CELLS - max(map(len, curves)) - 1
    counts = sorted({count for curve in curves.values() for count in curve})
    values = [value for curve in curves.values() for value in curve.values()]
    low = math.floor(min(values) * 100) / 100
    high = max(math.ceil(max(values) * 100) / 100, low + 0.05)

    def dot(count: int, value: float) -> tuple[int, int]:
        across = (count - counts[0]) / max(counts[-1] - counts[0], 1)
        return round(across * (2 * columns - 1)), round((high - value) / (high - low) * (4 * rows - 1))

    cells: dict[tuple[int, int], dict[str, int]] = defaultdict(dict)
    ends = {}
    for name, curve in curves.items():
        points = [dot(*point) for point in curve.items()]
        ends[name] = points[-1][1] // 4
        for x, y in _joined(points):
            cell = cells[x // 2, y // 4]
            cell[name] = cell.get(name, 0) | _DOTS[y % 4][x % 2]

    last = {name: [*curve.values()][-1] for name, curve in curves.items()}
    labels = _spread({name: ends[name] for name in sorted(curves, key=lambda name: -last[name])}, rows)
    drawing = []
    for row in range(rows):
        ticked = row % 3 == (rows - 1) % 3
        level = high - (4 * row + 1.5) / (4 * rows - 1) * (high - low)
        text = Text(f"{level:.2f}┤" if ticked else "    │")
        for column in range(columns):
            sharers = list(cells.get((column, row), {}).items())
            name, dots = sharers[column // 2 % len(sharers)] if sharers else ("", 0)
            text.append(chr(0x2800 + dots) if dots else " ", styles.get(name, _QUIET) if dots else None)
        if row in labels:
            text.append(f" {labels[row]}", styles.get(labels[row], _QUIET))
        drawing.append(text)
    ticks = {dot(count, low)[0] // 2: str(count) for count in counts}
    drawing.append(Text("    └" + "".join("┬" if at in ticks else "─" for at in range(columns))))
    drawing.append(Text("     " + "".join(ticks.get(at, " ") for at in range(columns)) + " pages"))
    return Text("\n", no_wrap=True).join(drawing)


def _joined(points: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    dots = list(points)
    for (x, y), (next_x, next_y) in pairwise(points):
        steps = max(next_x - x, abs(next_y - y))
        dots += [(x + (next_x - x) * at // steps, y + (next_y - y) * at // steps) for at in range(steps)]
    return dots


def _spread(wanted: Mapping[str, int], rows: int) -> dict[int, str]:
    """A row for each name, in their order, as near as may be to the row that it wants."""
    placed: dict[int, str] = {}
    row = -1
    for place, (name, near) in enumerate(wanted.items()):
        row = max(min(near, rows - len(wanted) + place), row + 1)
        placed[row] = name
    return placed
