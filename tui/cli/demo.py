"""`bayleaf demo`."""

from pathlib import Path
from typing import Annotated

import typer

from bayleaf.tui.cli.console import chat

commands = typer.Typer()


@commands.command()
def demo(folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Made if it is missing.")]) -> None:
    """Write the synthetic demo site as files to try the commands on.

    The files are access.log, content.csv, titles.csv, ads.csv, categories.txt, examples.csv and pages/.
    No file of yours is replaced.

    \b
    Example:
      bayleaf demo trial
      bayleaf train trial/access.log -o trial/site.bayleaf
    """
    from bayleaf.datasets.demo.files import write_demo

    names = [path.name for path in write_demo(folder) if path.parent == folder]
    chat(f"Wrote {', '.join(names)} and pages/ in {folder}. All of it is synthetic.")
