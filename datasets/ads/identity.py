"""Gives each ad one id of its own, whatever the order of the rows."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from hashlib import blake2b
from typing import TypeVar

from bayleaf.datasets.ads.accounts import Place
from bayleaf.datasets.ads.statuses import STRICTNESS
from bayleaf.datasets.io.tables import fold
from bayleaf.engine.taxonomy.ad import Ad

_Key = TypeVar("_Key", bound=Hashable)


@dataclass(slots=True)
class AdRow:
    """An ad as one row gives it. Its id may be empty or shared."""

    ad: Ad
    place: Place
    category: tuple[str, ...]
    repeat: int = 0  # how many rows above it, in its file, are the same ad with no id


def identify(entries: list[AdRow]) -> tuple[list[AdRow], list[str]]:
    """One entry for each ad, and the ids that the export gave to several different ads."""
    if len({entry.ad.id for entry in entries} - {""}) == len(entries):
        return entries, []
    # Rows of one ad in one place may disagree, and then it is not shown. One active place is enough.
    entries = _merged(entries, lambda e: (e.ad.id, content(e.ad), e.place, e.repeat), max)
    entries = _merged(entries, lambda e: (e.ad.id, content(e.ad)) if e.ad.id else id(e), min)
    sharing = Counter(entry.ad.id for entry in entries)
    clashes = [given for given, count in sharing.items() if given and count > 1]
    nameless = [entry for entry in entries if not entry.ad.id or sharing[entry.ad.id] > 1]
    for name, twins in _grouped(nameless, lambda entry: _made_id(entry.ad)).items():
        if len(twins) > 1:
            twins.sort(key=lambda e: (e.place, content(e.ad), e.ad.keywords, e.ad.landing_text, e.ad.status))
        for number, entry in enumerate(twins, 1):
            entry.ad = replace(entry.ad, id=f"{name}-{number}" if number > 1 else name)
    return entries, clashes


def content(ad: Ad) -> tuple[str, str, str]:
    return ad.title, ad.text, ad.url


def _made_id(ad: Ad) -> str:
    """Taxonomies store these, so the recipe must never change. Case and punctuation do not count."""
    digest = blake2b(f"{fold(ad.title)}\n{fold(ad.text)}\n{ad.url}".encode(errors="replace"), digest_size=6)
    return f"{ad.id or 'ad'}-{digest.hexdigest()}"


def _grouped(entries: Iterable[AdRow], key: Callable[[AdRow], _Key]) -> dict[_Key, list[AdRow]]:
    groups = defaultdict(list)
    for entry in entries:
        groups[key(entry)].append(entry)
    return groups


def _merged(entries: list[AdRow], key: Callable[[AdRow], Hashable], choose: Callable[..., Ad]) -> list[AdRow]:
    groups = _grouped(entries, key).values()
    for group in groups:
        if len(group) > 1 and len(ads := {entry.ad for entry in group}) > 1:
            lasting = sorted(
                ads, key=lambda ad: (ad.ends or "9", ad.starts, ad.price, ad.image), reverse=True
            )
            group[0].ad = replace(
                choose(lasting, key=lambda ad: STRICTNESS[ad.status]),
                keywords=tuple(sorted({keyword for ad in ads for keyword in ad.keywords})),
                landing_text=max(ad.landing_text for ad in ads),
            )
    return [group[0] for group in groups]
