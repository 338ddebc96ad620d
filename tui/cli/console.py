"""What every command prints through: results to standard output, all else to standard error."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from bayleaf.engine.progress import Progress
from bayleaf.engine.text import printable

if TYPE_CHECKING:
    from rich.console import RenderableType

JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def show(*results: "RenderableType") -> None:
    """Print results. Strings are never read as markup; pass users' text through `printable`."""
    from rich.console import Console

    width = None if sys.stdout.isatty() else 200  # a pipe should get names whole
    console = Console(markup=False, emoji=False, highlight=False, width=width)
    for result in results:
        console.print(result, soft_wrap=isinstance(result, str))


def show_json(result: object) -> None:
    """Print one line of JSON, in ASCII so that no terminal or locale can misread it."""
    print(json.dumps(result, allow_nan=False))


def tell(message: str) -> None:
    """Print a warning or an error."""
    print(*map(printable, message.split("\n")), sep="\n", file=sys.stderr)


def chat(message: str) -> None:
    """Print a courtesy, such as what was saved, to a person only: cron stays quiet."""
    if sys.stderr.isatty():
        tell(message)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A progress bar where a person is watching."""
    if not sys.stderr.isatty():
        yield Progress()
        return
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        progress.SpinnerColumn(),
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task("Starting", total=None)

        def draw(stage: str, done: float, total: float | None) -> None:
            bar.tasks[0].total = total  # `update` cannot go back to an unknown total
            bar.update(task, description=printable(stage), completed=done)

        yield Progress(draw)
