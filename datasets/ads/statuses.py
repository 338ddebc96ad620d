"""Whether an ad may be shown, from all that an export says about it."""

import re
from collections import Counter
from datetime import date
from functools import lru_cache

from bayleaf.datasets.ads.cells import Values
from bayleaf.datasets.ads.columns import STATUS_WORDS
from bayleaf.datasets.io.tables import fold

STRICTNESS = {"active": 0, "paused": 1, "out of stock": 2, "removed": 3}
_SWITCHES = ("published", "paused", "excluded")
_NUMBER = re.compile(r"'?(-?\d+)\b")  # WooCommerce writes -1 as '-1, lest a spreadsheet compute it


@lru_cache(maxsize=4096)
def status_of(word: str) -> str | None:
    """The status that an export's word or number stands for."""
    number, folded = _NUMBER.match(word[:20]), fold(word[:200])
    if number and int(number[1]) < 1:
        return "paused"
    found = (status for status, pattern in STATUS_WORDS.items() if pattern.search(folded))
    return next(found, "active" if number else None)


class Statuses:
    """Judges the ads of one file. A word that is not known counts as active only if most of them have it."""

    def __init__(self, ads: list[Values]) -> None:
        # "State" may be Texas, and "Published" a date, so there an odd word counts only among known ones.
        self._strict = {"status": True} | {name: _mostly_known(ads, name) for name in ("state", "published")}
        words = (
            word
            for ad in ads
            for word in {*self._words(ad), *ad.get("availability", ())[:1]}
            if not status_of(word)
        )
        counts = Counter(map(fold, words))
        self.unknown = {
            word: "active" if 2 * count > len(ads) else "paused" for word, count in counts.items()
        }
        self._today = date.today().isoformat()

    def of(self, ad: Values, ends: str) -> str:
        found = [self._status(word) for word in self._words(ad)]
        # The first is the most telling: "on backorder" overrules a stock of 0.
        if ad.get("availability") and self._status(ad["availability"][0]) != "active":
            found.append("out of stock")
        if "" < ends < self._today or (not ad.keys().isdisjoint(_SWITCHES) and _is_switched_off(ad)):
            found.append("paused")
        return max(found, key=STRICTNESS.__getitem__) if found else "active"

    def _words(self, ad: Values) -> list[str]:
        return [
            word
            for name, strict in self._strict.items()
            for word in ad.get(name, ())
            if strict or status_of(word)
        ]

    def _status(self, word: str) -> str:
        return status_of(word) or self.unknown[fold(word)]


def _mostly_known(ads: list[Values], name: str) -> bool:
    known = [status_of(word) is not None for ad in ads for word in ad.get(name, ())]
    return 2 * sum(known) >= len(known) > 0


def _is_switched_off(ad: Values) -> bool:
    return (
        "2" in ad.get("published", ())  # 2 is WooCommerce's pending review
        or any(fold(word) in ("ads", "all", "true", "yes", "1") for word in ad.get("paused", ()))
        or "shoppingads" in fold(" ".join(ad.get("excluded", ())))
    )
