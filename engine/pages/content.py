"""What is known of a page apart from its visits."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class PageContent:
    title: str = ""
    headings: tuple[str, ...] = ()
    text: str = ""
    image: str = ""  # its address
    date: str = ""  # when it was published, as 2025-03-18
