"""Whether an ad may be shown, from all that an export says about it."""

import re
from collections import Counter
from functools import lru_cache

from bayleaf.datasets.ads.columns import STATUS_WORDS
from bayleaf.datasets.io.cells import Values, first
from bayleaf.datasets.io.tables import fold

STRICTNESS = {"active": 0, "paused": 1, "out of stock": 2, "removed": 3}
_WORDS = ("status", "campaign_status", "group_status", "state", "published")
_FIELDS = (*_WORDS, "availability", "paused", "excluded")
_NUMBER = re.compile(r"'?(-?\d+)\b")  # WooCommerce writes -1 as '-1, lest a spreadsheet compute it


@lru_cache(maxsize=4096)
def status_of(word: str) -> str | None:
    """The status that an export's word or number stands for."""
    number, folded = _NUMBER.match(word[:20]), fold(word[:200])
    if number and int(number[1]) < 1:
        return "paused"
    found = (status for status, pattern in STATUS_WORDS.items() if pattern.search(folded))
    return next(found, "active" if number else None)


def judge_statuses(ads: list[Values]) -> tuple[list[str], dict[str, str]]:
    """Each ad's status, and that of each word that is not known: active only if most of the ads have it."""
    said = [tuple(map(ad.get, _FIELDS)) for ad in ads]
    counts = Counter(said)  # few ads differ in these fields, so each kind is judged once
    kinds = {kind: {name: got or () for name, got in zip(_FIELDS, kind, strict=True)} for kind in counts}
    # "State" may be Texas, and "Published" a date, so there an odd word counts only among known ones.
    margin = Counter[str]()
    for kind, ad in kinds.items():
        for name in ("state", "published"):
            margin[name] += counts[kind] * sum(1 if status_of(word) else -1 for word in ad[name])
    words = {
        kind: [word for name in _WORDS for word in ad[name] if margin[name] >= 0 or status_of(word)]
        for kind, ad in kinds.items()
    }
    odd = Counter[str]()
    for kind, ad in kinds.items():
        found = {fold(word) for word in (*words[kind], *ad["availability"][:1]) if not status_of(word)}
        odd.update(dict.fromkeys(found, counts[kind]))
    unknown = {word: "active" if 2 * count > len(ads) else "paused" for word, count in odd.items()}

    def status(ad: Values, words: list[str]) -> str:
        found = [status_of(word) or unknown[fold(word)] for word in words]
        # The first is the most telling: "on backorder" overrules a stock of 0.
        if (stock := first(ad, "availability")) and (status_of(stock) or unknown[fold(stock)]) != "active":
            found.append("out of stock")
        is_off = (
            "2" in ad["published"]  # WooCommerce's pending review
            or any(fold(word) in ("ads", "all", "true", "yes", "1") for word in ad["paused"])
            or "shoppingads" in fold(" ".join(ad["excluded"]))
        )
        return max(["paused" if is_off else "active", *found], key=STRICTNESS.__getitem__)

    statuses = {kind: status(ad, words[kind]) for kind, ad in kinds.items()}
    return [statuses[kind] for kind in said], unknown
