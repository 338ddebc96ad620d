"""bayleaf export"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from bayleaf.engine.files import check_output, replacing
from bayleaf.engine.recommend.defaults import LIST_LENGTH, ExportFormat
from bayleaf.tui.cli.console import chat, progress_bar
from bayleaf.tui.cli.options import Count, ModelFile, Next, SettingsFile, open_model

commands = typer.Typer()


@commands.command()
def export(
    model_file: ModelFile,
    to: Annotated[
        ExportFormat,
        typer.Option(
            case_sensitive=False, help="bif and dot hold the network; json and csv, each page's list."
        ),
    ],
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", metavar="FILE", readable=False, help="The file; else it is printed."),
    ] = None,
    n: Count = LIST_LENGTH,
    next: Next = False,
    settings: SettingsFile = None,
) -> None:
    """Write a model for other programs, or for a static site.

    \b
    Example:
      bayleaf export site.bayleaf --to json -o also-viewed.json
    """
    from bayleaf.datasets.outputs import check_replaceable
    from bayleaf.engine.recommend.export import export_model

    if str(output) == "-":
        output = None
    if output:
        check_output(output, [model_file, settings])
        check_replaceable(output, "export")
    with progress_bar() as progress:
        data = export_model(open_model(model_file, settings), to, n, next, progress).encode(errors="replace")
    if output is None:
        sys.stdout.buffer.write(data)
        return
    with replacing(output) as file:
        file.write(data)
    chat(f"Saved {output}.")
