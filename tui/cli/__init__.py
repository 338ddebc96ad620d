"""The headless commands. Modules here import the engine inside their commands, so that help is instant."""

import io
import os
import signal
import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from bayleaf.engine.errors import BayleafError, Cancelled, UsageError
from bayleaf.tui.cli.console import tell

INTERRUPTED = 130


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> None:
        """Run a command. A reader that stops early, as `head` does, is no error."""
        try:
            super().invoke(ctx)
            sys.stdout.flush()
        except BrokenPipeError:
            _discard_output()


app = typer.Typer(
    cls=_Commands,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for name in ("launch", "inspect", "train", "recommend", "show", "compare", "export", "serve", "ads", "demo"):
    try:
        app.add_typer(
            import_module(f"bayleaf.tui.cli.{name}").commands, name="ads" if name == "ads" else None
        )
    except ModuleNotFoundError:
        continue


@app.callback(invoke_without_command=True)
def root(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Page recommendations from access logs, and a category tree from text ads.

    With no command, opens the app on a synthetic demo site.

    \b
    Example:
      bayleaf train /var/log/nginx -o site.bayleaf
      bayleaf recommend site.bayleaf /teas /shipping
    """
    if version:
        from importlib.metadata import version as installed

        print("bayleaf", installed("bayleaf"))
        raise typer.Exit
    if context.invoked_subcommand is None:
        from bayleaf.tui.cli.launch import run_app

        run_app([])


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # unwind, so that no temporary file stays
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="bayleaf")
    except (KeyboardInterrupt, Cancelled):
        sys.exit(INTERRUPTED)
    except BayleafError as error:
        _fail(str(error), 2 if isinstance(error, UsageError) else 1)
    except MemoryError:
        _fail("There is not enough memory for this input.", 1)
    except OSError as error:  # such as standard output on a full disk
        _discard_output()
        _fail(str(error), 1)


def _fail(message: str, status: int) -> None:
    tell(f"bayleaf: {message}")
    sys.exit(status)


def _discard_output() -> None:
    """Python flushes standard output once more as it exits, and would complain again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
