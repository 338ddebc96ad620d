"""The way into the app. Imports little, so that the commands can name it for free."""

import gc
import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from bayleaf.engine.errors import UsageError
from bayleaf.engine.files import file_errors


def run_app(
    paths: Sequence[Path], columns: Mapping[str, Sequence[str]] | None = None, **options: Any
) -> None:
    """With no paths, the app opens the demo. `columns` are those of ads; the rest are fields of `Options`."""
    for path in paths:
        with file_errors(path):
            path.stat()
    if (
        not (sys.stdin.isatty() and sys.stdout.isatty() and sys.stderr.isatty())
        or os.getenv("TERM") == "dumb"
    ):
        raise UsageError(
            "The app needs a terminal; over SSH, use `ssh -t`.\n"
            "Without one, use commands such as `bayleaf train` and `bayleaf recommend`: see `bayleaf --help`."
        )
    gc.disable()  # importing makes no garbage, and looking for it would delay the first screen
    from bayleaf.tui.app import BayleafApp
    from bayleaf.tui.process.running import run
    from bayleaf.tui.workspace import AdFormat, Options

    gc.freeze()
    gc.enable()
    ads = AdFormat(options.get("reading", {}).get("encoding"), columns or {})
    sys.exit(run(BayleafApp(paths, Options(**options, ads=ads))))
