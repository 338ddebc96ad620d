"""How slow work reports itself and learns that it should stop."""

from collections.abc import Callable

from bayleaf.engine.errors import Cancelled

Listener = Callable[[str, float, float | None], None]


class Progress:
    """Passes (stage, done, total) to a listener. `cancel` is safe from any thread or a signal handler."""

    def __init__(self, listener: Listener | None = None) -> None:
        self._listener = listener
        self.cancelled = False

    def cancel(self) -> None:
        self.cancelled = True

    def report(self, stage: str, done: float = 0, total: float | None = None) -> None:
        """Report without stopping, for work that keeps a partial result when it is cancelled."""
        if self._listener:
            self._listener(stage, done, total)

    def step(self, stage: str, done: float = 0, total: float | None = None) -> None:
        """Report, or raise `Cancelled`."""
        if self.cancelled:
            raise Cancelled
        self.report(stage, done, total)
