"""Keeps two commands on one taxonomy from losing each other's work."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path


@contextmanager
def taking_turns(path: Path) -> Iterator[None]:
    """Lock the file's folder, where the system can. A lock on the file would go when it is replaced."""
    with ExitStack() as held:
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):
                folder = os.open(path.resolve().parent, os.O_RDONLY)
                held.callback(os.close, folder)
                fcntl.flock(folder, fcntl.LOCK_EX)
        yield
