"""A text ad, as the readers hand it to the engine and as a taxonomy stores it."""

from collections.abc import Iterable
from dataclasses import dataclass
from operator import attrgetter

from bayleaf.engine.errors import BayleafError
from bayleaf.engine.taxonomy.defaults import MAX_ADS, MAX_TEXT
from bayleaf.engine.text import xml_text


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
_texts = attrgetter("id", "title", "text", "url", "status", "image", "price", "starts", "ends", "product")


def checked_ads(ads: Iterable[Ad]) -> tuple[list[Ad], list[str]]:
    """The ads as they are stored, and their landing texts, in an order that their content decides."""
    given = list(ads)
    if not given:
        raise BayleafError("There are no ads to build a taxonomy from.")
    if len(given) > MAX_ADS:
        raise BayleafError(f"There are {len(given):,} ads, and a taxonomy holds at most {MAX_ADS:,}.")
    given.sort(key=lambda ad: (ad.title, ad.text, ad.keywords, ad.landing_text, ad.id))
    stored = [_stored(ad) for ad in given]
    seen: set[str] = set()
    for ad in stored:
        if ad.id in seen:
            raise BayleafError(f"Two ads have the id {ad.id!r}.")
        seen.add(ad.id)
    return stored, [ad.landing_text for ad in given]


def _stored(ad: Ad) -> Ad:
    """As it would be read back from the XML."""
    if not ad.id:
        raise BayleafError(f"The ad {ad.title[:60]!r} has no id.")
    if max(map(len, (*_texts(ad), *ad.keywords))) > MAX_TEXT:
        raise BayleafError(f"Ad {ad.id[:60]!r} has a field of more than {MAX_TEXT:,} characters.")
    id, title, text, url, *rest = map(xml_text, _texts(ad))
    return Ad(id, title, text, url, tuple(map(xml_text, ad.keywords)), "", *rest)
