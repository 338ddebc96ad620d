"""The period that a user asks for."""

import re
from datetime import UTC, datetime, time, timedelta
from typing import NamedTuple

from bayleaf.engine.errors import UsageError
from bayleaf.engine.kernels import Flags
from bayleaf.engine.times import Times


class Bound(NamedTuple):
    """One end of a period."""

    seconds: float
    zoned: bool  # if not, it is read on the clock of each line

    def passed(self, times: Times) -> Flags:
        return (times.utc if self.zoned else times.utc + times.offset) >= self.seconds


def read_bound(given: str | datetime | None, option: str) -> Bound | None:
    """A date, a time, or a span before now. As the `until`, a date counts whole."""
    if given is None:
        return None
    text = given.strip() if isinstance(given, str) else given.isoformat()
    try:
        if ago := re.fullmatch(r"(\d+) ?([hdw])", text):
            moment = datetime.now(UTC) - timedelta(hours=int(ago[1]) * {"h": 1, "d": 24, "w": 168}[ago[2]])
        else:
            moment = datetime.fromisoformat(text)
            if option == "until" and len(text) <= len("2025-03-18") and moment.time() == time():
                moment += timedelta(days=1)
    except (ValueError, OverflowError):
        raise UsageError(f"`{option}=` takes 2025-03-18, 2025-03-18T14:00, or 30d for 30 days ago.") from None
    return Bound(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp(), moment.tzinfo is not None)
