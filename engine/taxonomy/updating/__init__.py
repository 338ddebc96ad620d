"""Brings a taxonomy up to date with a new export, keeping its ids and edits."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from typing import Any

from bayleaf.engine.errors import ConflictError, UsageError
from bayleaf.engine.language.words import Analyser
from bayleaf.engine.progress import Progress
from bayleaf.engine.taxonomy.ad import Ad, checked_ads
from bayleaf.engine.taxonomy.build.builder import languages_of, name_categories
from bayleaf.engine.taxonomy.build.keywords import landing_keywords
from bayleaf.engine.taxonomy.defaults import UPDATES_KEPT
from bayleaf.engine.taxonomy.filing.targets import apply_examples, example_homes
from bayleaf.engine.taxonomy.given import Categories, FiledAds
from bayleaf.engine.taxonomy.history import Replaced
from bayleaf.engine.taxonomy.ids import former_ids
from bayleaf.engine.taxonomy.taxonomy import Taxonomy
from bayleaf.engine.taxonomy.updating.placing import place
from bayleaf.engine.text import counted


@dataclass(frozen=True)
class UpdateSummary:
    added: list[str]  # ad ids
    removed: list[str]
    changed: list[str]  # their text, address or status is new
    moved: list[str]  # to another category
    opened: dict[str, str]  # category id: path
    closed: dict[str, str]

    def counts(self) -> list[str]:
        ads = {"added": self.added, "removed": self.removed, "changed": self.changed, "moved": self.moved}
        return [f"{counted(len(ids), 'ad')} {verb}" for verb, ids in ads.items() if ids]

    def lines(self) -> list[str]:
        """What changed, for a person to read."""
        lines = self.counts()
        lines += [f"Opened {id}: {path}" for id, path in self.opened.items()]
        lines += [f"Closed {id}: {path}" for id, path in self.closed.items()]
        return lines or ["Nothing changed"]

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def update_taxonomy(
    old: Taxonomy,
    ads: Iterable[Ad],
    progress: Progress | None = None,
    *,
    categories: Categories | None = None,
    examples: FiledAds | None = None,
    force: bool = False,
) -> tuple[Taxonomy, UpdateSummary]:
    """`old` is left as it is. Without `force`, an export that lacks most of its ads is refused.

    `categories` replace those that were given before, and `examples` add to the earlier ones.
    """
    if categories is not None and not old.given:
        raise UsageError(
            "This taxonomy was built without `categories=`, and an update cannot add them. Build a new one."
        )
    progress = progress or Progress()
    stored, pages = checked_ads(ads)
    if former := former_ids(old.ads, stored):
        stored = [replace(ad, id=former[ad.id]) if ad.id in former else ad for ad in stored]
        examples = examples and {
            former.get(ad, ad) if isinstance(ad, str) else ad: path for ad, path in examples.items()
        }
    new = {ad.id: ad for ad in stored}
    kept = {id: ad for id, ad in new.items() if id in old.ads}
    if 2 * len(kept) < sum(bool(ad.title or ad.text) for ad in old.ads.values()) and not force:
        raise ConflictError(
            f"The export lacks {len(old.ads) - len(kept):,} of the taxonomy's {len(old.ads):,} ads, so "
            "nothing was changed. It may be cut short, or have other ids. If it is right, add `force=True`."
        )
    draft = old.copy()
    draft.languages = languages_of(stored, pages)
    analyse = Analyser(draft.languages)
    draft.landing_keywords = {
        id: old.keywords(id)
        for id, ad in kept.items()
        if old.keywords(id) and old.ads[id].url in ("", ad.url)
    } | landing_keywords(stored, pages, analyse, progress)
    staying = {id for id, ad in kept.items() if id in old.placed or not _rewritten(old.ads[id], ad, analyse)}
    for category in draft.root.walk():
        category.ads = [new[ad.id] for ad in category.ads if ad.id in staying]
    draft.placed &= staying
    draft.confidences = {id: confidence for id, confidence in old.confidences.items() if id in staying}

    if old.given:
        from bayleaf.engine.taxonomy.filing.building import update_filed  # it loads the vectors of words

        update_filed(draft, old, stored, pages, categories, examples, progress)
    else:
        newcomers = [ad for ad in stored if ad.id not in staying]
        place(newcomers, draft.landing_keywords, old, draft, analyse, progress)
        if examples is not None:
            draft.placed |= apply_examples(draft, example_homes(draft, examples, new), new)
    draft.root.prune(old.protected)
    if any(not category.label for category in draft.root.walk()):
        name_categories(draft, draft.root, progress)
    updated = replace(draft)
    changes = UpdateSummary(
        added=sorted(new.keys() - kept.keys()),
        removed=sorted(old.ads.keys() - kept.keys()),
        changed=sorted(id for id, ad in kept.items() if ad != old.ads[id]),
        moved=sorted(id for id in kept if updated.category_of(id).id != old.category_of(id).id),
        opened={id: updated.path_text(id) for id in updated.categories if id not in old.categories},
        closed={id: old.path_text(id) for id in old.categories if id not in updated.categories},
    )
    _record(old, updated, changes)
    return updated, changes


def _record(old: Taxonomy, updated: Taxonomy, changes: UpdateSummary) -> None:
    """Keep what undoing the update needs, unless it changed nothing. The oldest update gives way."""
    ads = {
        id: ad
        for id, ad in old.ads.items()
        if (ad, old.keywords(id)) != (updated.ads.get(id), updated.keywords(id))
    }
    keywords = {id: old.keywords(id) for id in ads if old.keywords(id)}
    replaced = Replaced(ads, keywords, old.languages, None if old.given == updated.given else old.given)
    description = f"Updated: {', '.join(changes.counts()) or 'no ad came, went or moved'}."
    edit = old.snapshot().edit_to(updated.snapshot(), description, replaced)
    if edit.ads or edit.categories or ads or replaced.given is not None:
        updated.history.append(edit)
    updates = [number for number, each in enumerate(updated.history) if each.replaced]
    for oldest in reversed(updates[:-UPDATES_KEPT]):
        del updated.history[oldest]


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
