"""What every command prints through: results to standard output, all else to standard error."""

import io
import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bayleaf.engine.files import file_errors
from bayleaf.engine.progress import Progress
from bayleaf.engine.text import printable
from bayleaf.tui.wording import for_commands

if TYPE_CHECKING:
    from rich.console import RenderableType

JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def show(*results: "RenderableType") -> None:
    """Print results. Strings are never read as markup; pass users' text through `printable`."""
    from rich.console import Console

    width = None if sys.stdout.isatty() else 200  # a pipe should get names whole
    console = Console(markup=False, emoji=False, highlight=False, width=width)
    with console.capture() as captured:  # Rich would take a closed pipe for an error
        for result in results:
            console.print(result, soft_wrap=isinstance(result, str))
    sys.stdout.write(captured.get())


def show_table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Print aligned columns, nothing cut off. A heading that starts with > aligns right; empty columns go."""
    from rich.cells import cell_len

    columns = []
    for heading, *cells in zip(headings, *rows, strict=True):
        if any(cells):
            texts = [heading.removeprefix(">"), *map(printable, cells)]
            width = max(map(cell_len, texts))
            gaps = [(text, " " * (width - cell_len(text))) for text in texts]
            columns.append([gap + text if heading.startswith(">") else text + gap for text, gap in gaps])
    for number, line in enumerate(zip(*columns, strict=True)):
        typer.secho("  ".join(line).rstrip(), bold=number == 0 or None)


def batch_lines(path: Path, encoding: str | None = None) -> Iterator[str]:
    """The queries of a --batch file. Those on standard input, named -, are answered as they come."""
    if str(path) == "-":
        for line in sys.stdin.buffer:
            yield line.decode("utf-8-sig", "replace").rstrip("\r\n")
            sys.stdout.flush()
        return
    from bayleaf.datasets.io.encoding import decode

    with file_errors(path):
        text, _ = decode(path.read_bytes(), encoding, path)
    yield from (line.rstrip("\n") for line in io.StringIO(text, newline=None))


def show_json(result: object) -> None:
    """Print one line of JSON, in ASCII so that no terminal or locale can misread it."""
    print(json.dumps(result, allow_nan=False))


def tell(message: str) -> None:
    """Print a warning or an error."""
    print(*map(printable, for_commands(message).split("\n")), sep="\n", file=sys.stderr)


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
