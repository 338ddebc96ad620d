"""A text ad, as the readers hand it to the engine."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Ad:
    id: str
    title: str
    text: str = ""
    url: str = ""
    keywords: tuple[str, ...] = ()  # the advertiser's own
    landing_text: str = ""  # the main text of the landing page
    status: str = "active"  # or "paused", "removed", "out of stock"

    @property
    def active(self) -> bool:
        return self.status == "active"
