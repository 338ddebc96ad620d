"""Builds and updates a tree of the user's own categories."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import count

from bayleaf.engine.progress import Progress
from bayleaf.engine.taxonomy.ad import Ad, checked_ads
from bayleaf.engine.taxonomy.build.builder import GroupedAds, group_ads, name_tree
from bayleaf.engine.taxonomy.category import Category
from bayleaf.engine.taxonomy.filing.filer import Filer, Guide
from bayleaf.engine.taxonomy.filing.targets import apply_examples, close_dropped, example_homes, open_given
from bayleaf.engine.taxonomy.given import Categories, FiledAds, checked_categories
from bayleaf.engine.taxonomy.tree import Tree

_DESCRIBED = (
    200  # the largest given categories get telling words from their ads, and the rest from their names
)


def build_filed(
    ads: Iterable[Ad],
    categories: Categories | None,
    examples: FiledAds | None,
    semantic: str | None,
    progress: Progress,
    keywords: Mapping[str, tuple[str, ...]] | None = None,
) -> Tree:
    """`keywords` stand for the ads' landing pages, where only they have been kept."""
    ads = list(ads)
    tree = Tree(
        Category(), semantic=semantic, given={} if categories is None else checked_categories(categories)
    )
    open_given(tree)
    guides = [] if examples is None else _teach(tree, examples, checked_ads(ads)[0])[0]
    grouping = _file(tree, ads, guides, (), keywords, progress)
    keywords = {id: words for id, words in grouping.keywords.items() if id in tree.confidences}
    return replace(tree, languages=grouping.languages, semantic=grouping.semantic, landing_keywords=keywords)


def update_filed(
    draft: Tree,
    old: Tree,
    ads: Sequence[Ad],
    pages: Sequence[str],
    categories: Categories | None,
    examples: FiledAds | None,
    progress: Progress,
) -> None:
    """`draft` is a copy of `old` with only the ads that stay. File the others, and learn from what is new."""
    if categories is not None:
        listed = checked_categories(categories)
        close_dropped(draft, listed)
        draft.given = listed
    open_given(draft)
    guides, changed = ([], set()) if examples is None else _teach(draft, examples, ads)
    for category in draft.root.walk():
        is_new = category.given in draft.given and category.given not in old.given
        just_added = category.id and category.given and not old.categories[category.id].size
        if is_new or just_added or any(ad.id not in draft.confidences for ad in category.ads):
            changed.add(category)
    if changed or draft.root.size < len(ads):
        ids = {ad.id for ad in ads}
        guides += [  # the ads that have gone still teach
            Guide(
                replace(ad, landing_text=" ".join(old.keywords(ad.id))),
                category,
                old.confidences.get(ad.id, 1),
            )
            for category in draft.root.walk()
            if category.id and not category.is_bin
            for ad in old.categories[category.id].ads
            if ad.id not in ids
        ]
        whole = [
            replace(ad, landing_text=page or " ".join(draft.keywords(ad.id)))
            for ad, page in zip(ads, pages, strict=True)
        ]
        _file(draft, whole, guides, changed, None, progress)


def _teach(tree: Tree, examples: FiledAds, ads: Sequence[Ad]) -> tuple[list[Guide], set[Category]]:
    """Put the examples in place. Returns those that are not among the ads, and the categories that gained."""
    by_id = {ad.id: ad for ad in ads}
    homes = example_homes(tree, examples, by_id)
    moved = apply_examples(tree, homes, by_id)
    tree.confidences |= {id: 1.0 for id in homes if isinstance(id, str) and id not in tree.placed}
    guides = [Guide(ad, home, 1.0) for ad, home in homes.items() if isinstance(ad, Ad)]
    return guides, {homes[id] for id in moved} | {guide.category for guide in guides}


def _file(
    tree: Tree,
    ads: Sequence[Ad],
    guides: Sequence[Guide],
    changed: Collection[Category],
    keywords: Mapping[str, tuple[str, ...]] | None,
    progress: Progress,
) -> GroupedAds:
    """Give a place to the ads that have none. Filed ads may move to the `changed` categories."""
    taken = {ad.id for ad in ads}
    spare_ids = (id for number in count() if (id := f"guide {number}") not in taken)
    outside = dict(zip(spare_ids, guides, strict=False))
    extra = [replace(guide.ad, id=id, product="") for id, guide in outside.items()]
    grouping = group_ads([*ads, *extra], tree.semantic, progress, keywords)
    filer = Filer(tree, grouping, outside, progress)
    if changed:
        filer.follow(changed)
    filer.file_the_rest()
    filer.fill_tree()
    tree.root.prune(tree.protected)
    given = sorted((each for each in tree.root.walk() if each.given), key=lambda each: -each.size)
    for small in given[_DESCRIBED:]:
        small.words = small.words or tuple(small.label.lower().split())
    name_tree(tree.root, grouping, progress)
    tree.root.prune(tree.protected)  # naming may leave a level needless
    for top in tree.root.children:
        top.proposed |= not (top.id or top.given or top.is_bin)
    return grouping
