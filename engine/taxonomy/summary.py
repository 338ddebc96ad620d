"""The part of a page that matching reads."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class PageSummary:
    title: str = ""
    headings: tuple[str, ...] = ()
    text: str = ""  # only its opening is read
