"""What a user can say about how clicks are read."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from bayleaf.engine.files import StrPath
from bayleaf.engine.pages import PageRule

Row = Literal["visit", "visitor"]
DateOrder = Literal["dmy", "mdy"]


@dataclass(frozen=True)
class ReadOptions:
    by: Row = "visit"
    since: str | datetime | None = None
    until: str | datetime | None = None
    site: str | None = None  # the only host to read
    rule: PageRule = field(default_factory=PageRule)
    titles: StrPath | None = None  # a table of page and title, or a folder of saved pages
    log_format: str | None = None  # an nginx log_format or Apache LogFormat line
    visitor_column: str | None = None
    page_column: str | None = None
    time_column: str | None = None
    date_order: DateOrder | None = None
    encoding: str | None = None
    cluster: str | None = None  # the address of a Dask scheduler
