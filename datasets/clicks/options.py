"""What a user can say about how clicks are read."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, time, timedelta
from typing import Literal, NamedTuple

from bayleaf.engine.errors import UsageError
from bayleaf.engine.files import StrPath
from bayleaf.engine.kernels import Flags
from bayleaf.engine.pages.addresses import site_of
from bayleaf.engine.pages.people import VisitorRule
from bayleaf.engine.pages.rule import PageRule
from bayleaf.engine.times import DateOrder, Times

Grouping = Literal["visit", "visitor"]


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


@dataclass(frozen=True)
class ReadOptions:
    by: Grouping = "visit"
    since: str | datetime | None = None
    until: str | datetime | None = None
    site: str | None = None  # the only host to read
    keep_bots: bool = False
    rule: PageRule = field(default_factory=PageRule)
    titles: StrPath | None = None  # a table of page and title, or a folder of saved pages
    log_format: str | None = None  # an nginx log_format or Apache LogFormat line
    visitor_column: str | None = None
    page_column: str | None = None
    time_column: str | None = None
    date_order: DateOrder | None = None
    encoding: str | None = None
    visitor_rule: VisitorRule = field(default_factory=VisitorRule)
    content: StrPath | Sequence[StrPath] = ()  # files, folders or addresses that tell what the pages say
    only_content: bool = False  # keep only the pages that it names
    fetch: bool = False
    allow_private: bool = False  # fetch from private networks too
    cluster: str | None = None  # the address of a Dask scheduler
    history: StrPath | None = None  # a folder that keeps the visits of earlier logs
    period: tuple[Bound | None, Bound | None] = field(init=False)  # `since` and `until`, read once

    def __post_init__(self) -> None:
        object.__setattr__(self, "period", (read_bound(self.since, "since"), read_bound(self.until, "until")))
        if self.by not in ("visit", "visitor") or self.date_order not in (None, "dmy", "mdy"):
            raise UsageError("`by=` is visit or visitor, and `date_order=` is dmy or mdy.")
        if self.history and self.cluster:
            raise UsageError("`history=` is kept on this machine, so it cannot go with `cluster=`.")
        if self.history and self.by == "visitor":
            raise UsageError("A history keeps too little of a visitor for `by=`. It gives a row per visit.")
        if self.site and not site_of(self.site):
            raise UsageError("`site=` takes a host name, such as shop.example.com.")
