"""The headless commands. Modules here import the engine inside their commands, so that help is instant."""

import sys
from importlib import import_module

import typer

from bayleaf.engine.errors import BayleafError, UsageError
from bayleaf.tui.cli.console import tell

app = typer.Typer(pretty_exceptions_enable=False, rich_markup_mode=None)


@app.callback()
def root() -> None:
    """bayleaf"""


for name in ("launch", "inspect", "models", "compare", "serve", "ads"):
    try:
        app.add_typer(
            import_module(f"bayleaf.tui.cli.{name}").commands, name="ads" if name == "ads" else None
        )
    except ModuleNotFoundError:
        continue


def main() -> None:
    try:
        app()
    except BayleafError as error:
        tell(f"bayleaf: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
