"""Brings a taxonomy up to date with a new export, keeping its ids and edits."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

from bayleaf.engine.progress import Progress
from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.cleaning import checked_ads
from bayleaf.engine.taxonomy.history import AdState, Layout
from bayleaf.engine.taxonomy.tree import Taxonomy
from bayleaf.engine.text import counted


@dataclass(frozen=True)
class Changes:
    added: list[str]  # ad ids
    removed: list[str]
    changed: list[str]  # their text, address or status is new
    moved: list[str]
    opened: dict[str, str]  # category id: path
    closed: dict[str, str]

    def lines(self) -> list[str]:
        """What changed, for a person to read."""
        ads = {"added": self.added, "removed": self.removed, "changed": self.changed, "moved": self.moved}
        lines = [f"{counted(len(ids), 'ad')} {verb}" for verb, ids in ads.items() if ids]
        lines += [f"Opened {id}: {path}" for id, path in self.opened.items()]
        lines += [f"Closed {id}: {path}" for id, path in self.closed.items()]
        return lines or ["Nothing changed"]

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def update_taxonomy(
    old: Taxonomy, ads: Iterable[Ad], progress: Progress | None = None
) -> tuple[Taxonomy, Changes]:
    new = {ad.id: ad for ad in checked_ads(ads)[0]}
    layout = Layout.of(old.root, old.placed)
    added = [id for id in new if id not in old.ads]
    layout.ads = {id: state for id, state in layout.ads.items() if id in new}
    for id in added:
        found = old.match(new[id].title).categories
        layout.ads[id] = AdState(found[0].id if found else "root", False)
    taxonomy = Taxonomy(
        layout.tree(old.root, new),
        old.languages,
        placed=old.placed & new.keys(),
        history=list(old.history),
        last_number=old.last_number,
    )
    return taxonomy, Changes(added, [id for id in old.ads if id not in new], [], [], {}, {})
