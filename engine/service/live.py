"""Something loaded from files, and loaded again when they are replaced."""

import gc
import logging
import time
from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from bayleaf.engine.files import StrPath, stamp
from bayleaf.engine.text import printable

FIRST_RETRY_SECONDS, LONGEST_RETRY_SECONDS = 1.0, 60.0

Loaded = TypeVar("Loaded")
log = logging.getLogger("bayleaf.serve")


class Live(Generic[Loaded]):
    """Readers take `current`, which is only ever swapped for something whole."""

    def __init__(self, load: Callable[[], Loaded], paths: Iterable[StrPath | None]) -> None:
        self._load = load
        self._paths = [path for path in paths if path]
        self._stamps = list(map(stamp, self._paths))
        self.current = load()
        self.stale = False  # the files have changed, but would not load
        self._retry_at = self._pause = 0.0
        self._note_load()

    def refresh(self) -> None:
        """A load that failed is tried again, ever more rarely: its cause may lie outside the files."""
        stamps = list(map(stamp, self._paths))  # before the load, so that a change during it is seen
        changed = stamps != self._stamps
        if not (changed or (self.stale and time.monotonic() >= self._retry_at)):
            return
        self._stamps = stamps
        try:
            self.current = self._load()
        except Exception as error:  # whatever is wrong with the new file, the old one still works
            self._pause = FIRST_RETRY_SECONDS if changed else min(2 * self._pause, LONGEST_RETRY_SECONDS)
            self.stale, self._retry_at = True, time.monotonic() + self._pause
            if changed:
                log.warning("Still serving the earlier %s. %s", self._paths[0], printable(str(error)))
        else:
            self.stale = False
            self._note_load()
            log.info("Loaded %s again.", self._paths[0])
            gc.collect()  # the earlier one holds cycles, and a steady server hardly ever collects by itself

    def _note_load(self) -> None:
        self.loaded_at = time.time()
        self.written_at = self._stamps[0].modified / 1e9 if self._stamps[0] else self.loaded_at
