"""Whether an ad may be shown, from all that an export says about it."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import date
from functools import lru_cache

from bayleaf.datasets.ads.cells import Values
from bayleaf.datasets.ads.columns import STATUS_WORDS
from bayleaf.datasets.io.tables import fold

STRICTNESS = {"active": 0, "paused": 1, "out of stock": 2, "removed": 3}
_NUMBER = re.compile(r"'?(-?\d+)([.,]\d+)?")  # WooCommerce writes -1 as '-1, lest a spreadsheet compute it


@lru_cache(maxsize=4096)
def status_of(word: str) -> str | None:
    """The status that an export's word for it stands for."""
    if number := _NUMBER.fullmatch(word[:20]):
        return "active" if int(number[1]) > 0 else "paused"
    folded = fold(word[:200])
    return next((status for status, pattern in STATUS_WORDS.items() if pattern.search(folded)), None)


class Statuses:
    """Judges the ads of one file. A word that is not known counts as active only if most of them have it."""

    def __init__(self, ads: list[Values]) -> None:
        words = (word for ad in ads for word in {*ad.get("status", ()), *ad.get("availability", ())[:1]})
        unknown = Counter(word.casefold() for word in words if not status_of(word))
        self.unknown = {
            word: "active" if 2 * count > len(ads) else "paused" for word, count in unknown.items()
        }
        self._today = date.today().isoformat()

    def of(self, ad: Values, ends: str) -> str:
        return max(self._all(ad, ends), key=STRICTNESS.__getitem__, default="active")

    def _all(self, ad: Values, ends: str) -> Iterator[str]:
        for word in ad.get("status", ()):
            yield status_of(word) or self.unknown[word.casefold()]
        for word in ad.get("availability", ())[:1]:  # "on backorder" overrules a stock of 0
            if (status_of(word) or self.unknown[word.casefold()]) != "active":
                yield "out of stock"
        # These are flags, or columns that other tables use for other things, so only a known word counts.
        for word in ad.get("state", ()):
            yield status_of(word) or "active"
        for word in ad.get("published", ()):
            yield (
                "paused" if word == "2" else status_of(word) or "active"
            )  # 2: pending review, or switched off
        for word in ad.get("paused", ()):
            yield "paused" if fold(word) in ("ads", "all", "true", "yes", "1") else "active"
        if "" < ends < self._today or ("excluded" in ad and "shoppingads" in fold(" ".join(ad["excluded"]))):
            yield "paused"
