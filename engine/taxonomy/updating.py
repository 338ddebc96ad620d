"""Brings a taxonomy up to date with a new export, keeping its ids and edits."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from typing import Any

from bayleaf.engine.language.words import Analyser
from bayleaf.engine.progress import Progress
from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.build.builder import languages_of, name_categories
from bayleaf.engine.taxonomy.build.keywords import landing_keywords
from bayleaf.engine.taxonomy.build.placing import place
from bayleaf.engine.taxonomy.category import Category
from bayleaf.engine.taxonomy.cleaning import checked_ads
from bayleaf.engine.taxonomy.taxonomy import Taxonomy
from bayleaf.engine.text import counted


@dataclass(frozen=True)
class Changes:
    added: list[str]  # ad ids
    removed: list[str]
    changed: list[str]  # their text, address or status is new
    moved: list[str]  # to another category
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
    """`old` is left as it is. An ad stays in its category unless it was rewritten and no person placed it."""
    progress = progress or Progress()
    stored, pages = checked_ads(ads)
    languages = languages_of(stored, pages)
    analyse = Analyser(languages)
    new = {ad.id: ad for ad in stored}
    kept = {id: ad for id, ad in new.items() if id in old.ads}
    keywords = {
        id: old.keywords(id) for id, ad in kept.items() if old.keywords(id) and ad.url == old.ads[id].url
    }
    keywords |= landing_keywords(stored, pages, analyse, progress)
    staying = {id for id, ad in kept.items() if id in old.placed or not _rewritten(old.ads[id], ad, analyse)}

    draft = old.copy()
    for category in draft.root.walk():
        category.ads = [new[ad.id] for ad in category.ads if ad.id in staying]
    if newcomers := [ad for ad in stored if ad.id not in staying]:
        place(newcomers, keywords, old, draft, analyse, progress)
    _prune(draft.root, {id for edit in old.history for id in edit.mentions()})
    draft.languages, draft.landing_keywords = languages, keywords
    if any(not category.label for category in draft.root.walk()):
        name_categories(draft, draft.root, progress)
    updated = replace(draft, placed=old.placed & new.keys())
    return updated, Changes(
        added=sorted(new.keys() - kept.keys()),
        removed=sorted(old.ads.keys() - kept.keys()),
        changed=sorted(id for id, ad in kept.items() if ad != old.ads[id]),
        moved=sorted(id for id in kept if updated.category_of(id).id != old.category_of(id).id),
        opened={id: updated.path_text(id) for id in updated.categories if id not in old.categories},
        closed={id: old.path_text(id) for id in old.categories if id not in updated.categories},
    )


def _rewritten(before: Ad, after: Ad, analyse: Analyser) -> bool:
    """Whether the id now stands for another ad: most of the words are new, in its title and in all."""
    if (before.title, before.text) == (after.title, after.text):
        return False

    def differ(*texts: str) -> bool:
        first, second = (
            {term for chunk in text.split() for term, _ in analyse(chunk) if term} for text in texts
        )
        return first != second and 2 * len(first & second) <= min(len(first), len(second))

    return differ(before.title, after.title) and differ(
        f"{before.title} {before.text}", f"{after.title} {after.text}"
    )


def _prune(category: Category, edited: set[str]) -> None:
    """Close the categories that are empty or hold just one other, unless an edit concerns them."""
    for child in list(category.children):
        _prune(child, edited)
        if child.ads or len(child.children) > 1 or edited & {child.id, *(only.id for only in child.children)}:
            continue
        others = [other for other in category.children if other is not child]
        if not any(only.label == other.label for only in child.children for other in others):
            category.children = others + child.children
