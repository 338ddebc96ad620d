"""When to try again what has failed."""

import time

FIRST_RETRY_SECONDS, LONGEST_RETRY_SECONDS = 1.0, 60.0


class Backoff:
    """Each failure doubles the wait."""

    def __init__(self) -> None:
        self._pause = self._retry_at = 0.0

    def failed(self) -> None:
        self._pause = min(2 * self._pause or FIRST_RETRY_SECONDS, LONGEST_RETRY_SECONDS)
        self._retry_at = time.monotonic() + self._pause

    @property
    def is_due(self) -> bool:
        return time.monotonic() >= self._retry_at
