"""Something loaded from files, and loaded again when they are replaced."""

import gc
import logging
import time
from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from bayleaf.engine.files import StrPath, stamp
from bayleaf.engine.service.backoff import Backoff
from bayleaf.engine.text import printable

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
        self._backoff = Backoff()
        self._note_load()

    def refresh(self) -> None:
        """A load that failed is tried again, ever more rarely: its cause may lie outside the files."""
        stamps = list(map(stamp, self._paths))  # before the load, so that a change during it is seen
        if changed := stamps != self._stamps:
            self._stamps, self._backoff = stamps, Backoff()
        elif not (self.stale and self._backoff.is_due):
            return
        try:
            self.current = self._load()
        except Exception as error:  # whatever is wrong with the new file, the old one still works
            self.stale = True
            self._backoff.failed()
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
