"""Gathers the commands into one Typer application."""

import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from bayleaf.tui.cli.stdout import discard_output

# Each command's module in this package, in the order of the help.
MODULES = {
    "open": "launch",
    "demo": "demo",
    "inspect": "inspect",
    "train": "train",
    "recommend": "recommend",
    "review": "review",
    "show": "show",
    "compare": "compare",
    "export": "export",
    "serve": "serve",
    "report": "report",
    "ads": "ads",
}


def application(command: str | None = None) -> typer.Typer:
    """All the commands or, as that starts sooner, only the one named."""
    app = typer.Typer(
        cls=_Commands,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback()(_root)
    for name in [command] if command in MODULES else MODULES:
        commands = import_module(f"bayleaf.tui.cli.{MODULES[name]}").commands
        app.add_typer(commands, name=name if len(commands.registered_commands) > 1 else None)
    return app


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> None:
        """Run a command. A reader that stops early, as `head` does, is no error."""
        try:
            super().invoke(ctx)
            sys.stdout.flush()
        except BrokenPipeError:
            discard_output()


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print("bayleaf", version("bayleaf"))
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Page recommendations from access logs, and a category tree from text ads.

    With no command, opens the app on a synthetic demo site.

    \b
    Example:
      bayleaf train /var/log/nginx -o site.bayleaf
      bayleaf recommend site.bayleaf /teas /shipping
    """
