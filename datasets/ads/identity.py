"""Gives each ad one id of its own, whatever the order of the rows."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from hashlib import blake2b

from bayleaf.datasets.ads.accounts import Place
from bayleaf.datasets.ads.statuses import STRICTNESS
from bayleaf.datasets.io.tables import fold
from bayleaf.engine.taxonomy.ad import Ad


@dataclass(slots=True, eq=False)
class AdRow:
    """An ad as one row gives it. Other rows may have the same id."""

    ad: Ad
    place: Place
    category: tuple[str, ...]
    repeat: int | None  # for a made id: how many rows above it, in its file, are the same ad


def made_id(title: str, text: str, url: str, prefix: str = "ad") -> str:
    """Taxonomies store these, so the recipe must never change. Case and punctuation do not count."""
    digest = blake2b(f"{fold(title)}\n{fold(text)}\n{url}".encode(errors="replace"), digest_size=6)
    return f"{prefix}-{digest.hexdigest()}"


def identify(rows: list[AdRow]) -> tuple[list[AdRow], list[str]]:
    """One row for each ad, and the ids that the export gave to several different ads."""
    merged, clashes = set[AdRow](), []
    for group in (group for group in _grouped(rows, lambda row: row.ad.id) if len(group) > 1):
        # Rows of one ad in one place may disagree, and then it is not shown. One active place is enough.
        ads = _merged(group, lambda row: (_content(row.ad), row.place, row.repeat), max)
        if group[0].repeat is None and len(ads := _merged(ads, lambda row: _content(row.ad), min)) > 1:
            clashes.append(shared := group[0].ad.id)
            for row in ads:
                row.ad = replace(row.ad, id=made_id(*_content(row.ad), shared))
        merged.update(set(group).difference(ads))
        for twins in _grouped(ads, lambda row: row.ad.id):
            twins.sort(key=lambda e: (e.place, _content(e.ad), e.ad.keywords, e.ad.landing_text, e.ad.status))
            for number, row in enumerate(twins[1:], 2):
                row.ad = replace(row.ad, id=f"{row.ad.id}-{number}")
    return [row for row in rows if row not in merged], clashes


def _content(ad: Ad) -> tuple[str, str, str]:
    return ad.title, ad.text, ad.url


def _grouped(rows: list[AdRow], key: Callable[[AdRow], Hashable]) -> list[list[AdRow]]:
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return list(groups.values())


def _merged(rows: list[AdRow], key: Callable[[AdRow], Hashable], choose: Callable[..., Ad]) -> list[AdRow]:
    groups = _grouped(rows, key)
    for group in groups:
        if len(ads := {row.ad for row in group}) > 1:
            lasting = sorted(ads, key=lambda a: (a.ends or "9", a.starts, a.price, a.image), reverse=True)
            group[0].ad = replace(
                choose(lasting, key=lambda ad: STRICTNESS[ad.status]),
                keywords=tuple(sorted({keyword for ad in ads for keyword in ad.keywords})),
                landing_text=max(ad.landing_text for ad in ads),
            )
    return [group[0] for group in groups]
