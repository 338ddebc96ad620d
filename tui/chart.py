"""The paper's chart of accuracy against evidence count, for the Compare pane and the `compare` command."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import plotext
from rich.text import Text

if TYPE_CHECKING:
    from bayleaf.engine.recommend.evaluation.comparison import Result

_COLOURS = ("green", "cyan", "magenta", "blue", "red")
_QUIET = "gray"

Rgb = tuple[int, int, int]


def markers(results: Sequence["Result"]) -> dict[str, str]:
    """A letter of its own name for each model: a capital for a learner, a small one for a baseline."""
    chosen: dict[str, str] = {}
    for result in results:
        name = result.model if result.baseline else result.model.upper()
        chosen[result.model] = next((letter for letter in name if letter not in chosen.values()), "*")
    return chosen


def accuracy_chart(
    results: Sequence["Result"], width: int, height: int, highlight: tuple[str, Rgb] | None = None
) -> Text:
    """With `highlight`, a model and its colour, the others are quiet and the caller supplies the legend."""
    letters = markers(results)
    learners = [result.model for result in results if not result.baseline]
    colours: dict[str, str | Rgb] = {
        name: _COLOURS[place % len(_COLOURS)] for place, name in enumerate(learners)
    }
    if highlight:
        colours = dict([highlight])
    legend = [] if highlight else ["  ".join(f"{letter} {name}" for name, letter in letters.items())]

    plotext.clear_figure()
    plotext.theme("clear")
    plotext.limit_size(False, False)
    plotext.plot_size(width, height - len(legend))
    in_layers = sorted(results, key=lambda result: (result.model in colours, result.mean))
    for result in in_layers:
        if result.model in colours or height >= 16:
            colour = colours.get(result.model, _QUIET)
            plotext.plot(
                list(result.accuracy), list(result.accuracy.values()), marker="braille", color=colour
            )
    for result in in_layers:
        marker, colour = letters[result.model], colours.get(result.model, "default")
        plotext.scatter(list(result.accuracy), list(result.accuracy.values()), marker=marker, color=colour)
    _set_axes(results, height)
    drawing = Text.from_ansi(plotext.build().rstrip("\n"), no_wrap=True)
    return Text("\n", no_wrap=True).join([drawing, *map(Text, legend)])


def _set_axes(results: Sequence["Result"], height: int) -> None:
    counts = sorted({count for result in results for count in result.accuracy})
    values = [value for result in results for value in result.accuracy.values()]
    low = math.floor(min(values) * 100) / 100
    steps = 4 if height >= 16 else 2
    stride = max(math.ceil((max(values) - low) / steps * 100), 1) / 100
    ticks = [low + stride * step for step in range(steps + 1)]
    plotext.xlim(counts[0] - 0.1, counts[-1] + 0.1)
    plotext.ylim(low, ticks[-1])
    plotext.xticks(counts, list(map(str, counts)))
    plotext.yticks(ticks, [f"{tick:.2f}" for tick in ticks])
    if height >= 16:
        plotext.xlabel("pages of evidence")
    plotext.xaxes(True, False)
    plotext.yaxes(True, False)
