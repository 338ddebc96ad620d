"""`bayleaf demo`."""

from pathlib import Path
from typing import Annotated

import typer

from bayleaf.tui.cli.console import chat

commands = typer.Typer()


@commands.command()
def demo(folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Made if it is missing.")]) -> None:
    """Write the synthetic demo site as files to try the commands on.

    The files are access.log, titles.csv, ads.csv and pages/. No file of yours is replaced.

    \b
    Example:
      bayleaf demo trial
      bayleaf train trial/access.log -o trial/site.bayleaf
    """
    from bayleaf.datasets.demo.files import write_demo

    write_demo(folder)
    chat(f"Wrote access.log, titles.csv, ads.csv and pages/ in {folder}. All of it is synthetic.")
