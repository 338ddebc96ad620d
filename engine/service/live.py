"""Something loaded from files, and loaded again when they are replaced."""

import logging
import time
from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from bayleaf.engine.files import StrPath, stamp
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
        self.loaded_at = time.time()
        self.stale = False  # the files have changed, but would not load

    def refresh(self) -> None:
        stamps = list(map(stamp, self._paths))  # before the load, so that a change during it is seen
        if stamps == self._stamps:
            return
        self._stamps = stamps
        try:
            self.current = self._load()
        except Exception as error:  # whatever is wrong with the new file, the old one still works
            self.stale = True
            log.warning("Still serving the earlier %s. %s", self._paths[0], printable(str(error)))
        else:
            self.loaded_at, self.stale = time.time(), False
            log.info("Loaded %s again.", self._paths[0])
