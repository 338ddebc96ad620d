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
    image: str = ""  # an address
    price: str = ""  # as it is to be shown
    starts: str = ""  # the first day to show it, as an ISO date
    ends: str = ""  # the last day
    product: str = ""  # the id that the variants of one product share

    @property
    def active(self) -> bool:
        return self.status == "active"


DETAILS = ("url", "image", "price", "starts", "ends", "product")  # the fields that are plain, optional text
