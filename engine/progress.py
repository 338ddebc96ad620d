"""How slow work reports itself and learns that it should stop."""

from collections.abc import Callable
from threading import Event

from bayleaf.engine.errors import Cancelled

Listener = Callable[[str, float, float | None], None]


class Progress:
    """Passes (stage, done, total) to a listener. `cancel` is safe from any thread or a signal handler."""

    def __init__(self, listener: Listener | None = None) -> None:
        self._listener = listener
        self._stop = Event()

    @property
    def cancelled(self) -> bool:
        return self._stop.is_set()

    def cancel(self) -> None:
        self._stop.set()

    def named(self, name: str) -> "Progress":
        """The same progress, with `name` before each stage."""
        return self._heard_by(lambda stage, done, total: self.report(f"{name}: {stage}", done, total))

    def quiet(self) -> "Progress":
        """For work on the side: cancelled with this one, but reporting nothing."""
        return self._heard_by(None)

    def _heard_by(self, listener: Listener | None) -> "Progress":
        part = Progress(listener)
        part._stop = self._stop
        return part

    def report(self, stage: str, done: float = 0, total: float | None = None) -> None:
        """Report without stopping, for work that keeps a partial result when it is cancelled."""
        if self._listener:
            self._listener(stage, done, total)

    def step(self, stage: str, done: float = 0, total: float | None = None) -> None:
        """Report, or raise `Cancelled`."""
        if self.cancelled:
            raise Cancelled
        self.report(stage, done, total)
