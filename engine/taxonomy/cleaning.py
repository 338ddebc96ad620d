"""Makes ads fit to store, so that a taxonomy in memory equals the one read back from its file."""

from collections.abc import Iterable

from bayleaf.engine.errors import BayleafError
from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.defaults import MAX_ADS, MAX_TEXT
from bayleaf.engine.text import xml_text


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
    if not ad.id:
        raise BayleafError(f"The ad {ad.title[:60]!r} has no id.")
    fields: tuple[str, ...] = (
        ad.id,
        ad.title,
        ad.text,
        ad.status,
        ad.image,
        ad.price,
        ad.starts,
        ad.ends,
        ad.product,
        ad.url,
    )
    fields += ad.keywords
    if max(map(len, fields)) > MAX_TEXT:
        raise BayleafError(f"Ad {ad.id[:60]!r} has a field of more than {MAX_TEXT:,} characters.")
    id, title, text, status, image, price, starts, ends, product, url, *keywords = map(xml_text, fields)
    return Ad(id, title, text, url, tuple(keywords), "", status, image, price, starts, ends, product)
