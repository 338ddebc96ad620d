"""Whether an ad may be shown, from all that an export says about it."""

import re
from collections import Counter
from collections.abc import Container
from functools import lru_cache

from bayleaf.datasets.ads.cells import Values, first
from bayleaf.datasets.ads.columns import STATUS_WORDS
from bayleaf.datasets.io.tables import fold

STRICTNESS = {"active": 0, "paused": 1, "out of stock": 2, "removed": 3}
_FIELDS = ("status", "state", "published", "availability", "paused", "excluded")
_NUMBER = re.compile(r"'?(-?\d+)\b")  # WooCommerce writes -1 as '-1, lest a spreadsheet compute it


@lru_cache(maxsize=4096)
def status_of(word: str) -> str | None:
    """The status that an export's word or number stands for."""
    number, folded = _NUMBER.match(word[:20]), fold(word[:200])
    if number and int(number[1]) < 1:
        return "paused"
    found = (status for status, pattern in STATUS_WORDS.items() if pattern.search(folded))
    return next(found, "active" if number else None)


def judge_statuses(ads: list[Values], present: Container[str]) -> tuple[list[str], dict[str, str]]:
    """Each ad's status, and that of each word that is not known: active only if most of the ads have it."""
    fields = [name for name in _FIELDS if name in present]
    said = list(zip(*([ad.get(name, ()) for ad in ads] for name in fields), strict=True)) or [()] * len(ads)
    counts = Counter(said)  # few ads differ in these fields, so each kind is judged once
    kinds = {kind: dict(zip(fields, kind, strict=True)) for kind in counts}
    # "State" may be Texas, and "Published" a date, so there an odd word counts only among known ones.
    strict = {"status"} | {name for name in ("state", "published") if _mostly_known(ads, name, fields)}

    def words(ad: Values) -> list[str]:
        found = ((name, word) for name in ("status", "state", "published") for word in ad.get(name, ()))
        return [word for name, word in found if name in strict or status_of(word)]

    odd = Counter[str]()
    for kind, ad in kinds.items():
        for word in {
            fold(word) for word in (*words(ad), *ad.get("availability", ())[:1]) if not status_of(word)
        }:
            odd[word] += counts[kind]
    unknown = {word: "active" if 2 * count > len(ads) else "paused" for word, count in odd.items()}

    def status(ad: Values) -> str:
        found = [status_of(word) or unknown[fold(word)] for word in words(ad)]
        # The first is the most telling: "on backorder" overrules a stock of 0.
        if (stock := first(ad, "availability")) and (status_of(stock) or unknown[fold(stock)]) != "active":
            found.append("out of stock")
        return max(["paused" if _is_switched_off(ad) else "active", *found], key=STRICTNESS.__getitem__)

    statuses = {kind: status(ad) for kind, ad in kinds.items()}
    return [statuses[kind] for kind in said], unknown


def _mostly_known(ads: list[Values], name: str, fields: list[str]) -> bool:
    known = [status_of(word) is not None for ad in ads for word in ad.get(name, ())] if name in fields else []
    return 2 * sum(known) >= len(known) > 0


def _is_switched_off(ad: Values) -> bool:
    return (
        "2" in ad.get("published", ())  # 2 is WooCommerce's pending review
        or any(fold(word) in ("ads", "all", "true", "yes", "1") for word in ad.get("paused", ()))
        or "shoppingads" in fold(" ".join(ad.get("excluded", ())))
    )
