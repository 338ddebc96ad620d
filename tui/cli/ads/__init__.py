"""bayleaf ads"""

import typer

from bayleaf.tui.cli.ads import build, edit, match, report

commands = typer.Typer(no_args_is_help=True)


@commands.callback()
def ads() -> None:
    """Build a category tree from text ads, curate it, and match pages to ads.

    \b
    Example:
      bayleaf ads build ads.csv -o ads.xml
      bayleaf ads match ads.xml "How to brew green tea"
    """


for command in (build.build, report.show, match.match, report.score, report.export):
    commands.command()(command)
commands.add_typer(edit.commands, name="edit")
