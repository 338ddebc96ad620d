"""Recognises an ad that comes back under another id.

An ad without an id gets one made from its words and address. That id changes with a corrected word, and
when a newer reader cleans the text better or finds the address or a real id.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from itertools import product

from bayleaf.engine.taxonomy.ad import Ad

_MADE_ID = re.compile(r".+-[\da-f]{12}(-\d+)?")
_MOST_PAIRS = 400  # a title or an address that more ads share tells none of them apart


def former_ids(known: Mapping[str, Ad], ads: Iterable[Ad]) -> dict[str, str]:
    """For each of `ads` that is a `known` ad under a new id, the made id that it is known by."""
    new = {ad.id: ad for ad in ads}
    lost = {id: ad for id, ad in known.items() if id not in new and _MADE_ID.fullmatch(id)}
    strange = {id: ad for id, ad in new.items() if id not in known}
    former: dict[str, str] = {}
    clues: list[Callable[[Ad], str]] = [
        lambda ad: ad.title and f"{ad.title}\n{ad.text}\n{ad.url}",
        lambda ad: ad.title and f"{ad.title}\n{ad.text}",
        lambda ad: ad.title.casefold(),
        lambda ad: ad.url,
        lambda ad: ad.text,
    ]
    for clue in clues if lost else ():
        groups: defaultdict[str, tuple[list[Ad], list[Ad]]] = defaultdict(lambda: ([], []))
        for side, each in enumerate((lost, strange)):
            for ad in each.values():
                groups[clue(ad)][side].append(ad)
        for shared, (before, after) in groups.items():
            pairs = product(before, after) if shared and len(before) * len(after) <= _MOST_PAIRS else ()
            for likeness, old_id, new_id in sorted((-_likeness(a, b), a.id, b.id) for a, b in pairs):
                if likeness and old_id in lost and new_id in strange:
                    former[new_id] = old_id
                    del lost[old_id], strange[new_id]
    return former


def _likeness(before: Ad, after: Ad) -> float:
    """0 unless the title has no new word, and the ad keeps its address or most of its text."""
    old_title, new_title, old_text, new_text = (
        set(re.findall(r"\w+", re.sub(r"\\[nr]", " ", text).casefold()))
        for text in (before.title, after.title, before.text, after.text)
    )
    shared, same_page = len(old_text & new_text), bool(before.url) and before.url == after.url
    if new_title <= old_title and (same_page or 2 * shared >= min(len(old_text), len(new_text))):
        same_tags = len(set(before.keywords) & set(after.keywords))
        return 1 + same_page + (shared + same_tags) / max(len(old_text | new_text), 1)
    return 0
