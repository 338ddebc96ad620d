"""What people do to a tree. `Taxonomy` runs these, records them for undo, and rolls back one that fails."""

import re
from collections.abc import Iterable

from bayleaf.engine.errors import BayleafError
from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.category import (
    PATH_SEPARATOR,
    Category,
    CategoryPath,
    label_key,
    split_path,
    tidy_label,
)
from bayleaf.engine.taxonomy.defaults import MAX_LABEL
from bayleaf.engine.taxonomy.given import GivenIndex
from bayleaf.engine.taxonomy.tree import Tree
from bayleaf.engine.text import counted

Movable = Ad | Category | str


def add(tree: Tree, label: str, parent: Category) -> str:
    category = _new_category(tree, label, parent, parent.given or tree.path(parent))
    return f"Added {_name(category)} to {_name(parent)}."


def rename(tree: Tree, category: Category, label: str) -> str:
    siblings = [other for other in _parent(tree, category, "renamed").children if other is not category]
    before, category.label = _name(category), _checked_label(label, siblings)
    _accept(tree, category)
    return f"Renamed {before} to '{category.label}'."


def move(tree: Tree, items: Iterable[Movable], to: Category | str) -> str:
    found = list(dict.fromkeys(_find(tree, item) for item in items))
    if not found:
        raise BayleafError("Name the ads or categories to move.")
    target, anchor = _target(tree, to)
    _take_ads(tree, [item for item in found if isinstance(item, Ad)], target)
    for category in found:
        if isinstance(category, Category):
            _detach(tree, category, anchor, "moved")
            _accept(tree, category)
            target.children.append(category)
    first = f"ad {found[0].id}" if isinstance(found[0], Ad) else _name(found[0])
    others = f" and {len(found) - 1:,} more" if len(found) > 1 else ""
    return f"Moved {first}{others} to {'' if target is anchor else 'the new category '}{_name(target)}."


def _target(tree: Tree, name: Category | str) -> tuple[Category, Category]:
    """The category of this name or path, made if need be, and the last on its path that existed."""
    if (
        isinstance(name, Category) or re.fullmatch(r"c\d+", name) or name in tree.ads
    ):  # an id is never a new label
        return (tree.category(name),) * 2
    if found := tree.find(name):
        return found, found
    labels, anchor = split_path(name) or (name,), tree.root
    listed = GivenIndex(tree.given).find(labels)  # a given category that holds no ad yet
    labels, by_given = listed or labels, {category.given: category for category in tree.root.walk()}
    for known in range(len(labels), 0, -1):
        start = labels[:known]
        if found := by_given.get(start) if listed else tree.find(PATH_SEPARATOR.join(start)):
            labels, anchor = labels[known:], found
            break
    target, path = anchor, anchor.given or tree.path(anchor)
    for label in labels:
        target = _new_category(tree, label, target, path)
        path = target.given
    return target, anchor


def _new_category(tree: Tree, label: str, parent: Category, above: CategoryPath) -> Category:
    label = _checked_label(label, parent.children)
    parent.children.append(Category(tree.new_id(), label, given=(*above, label)))
    return parent.children[-1]


def _accept(tree: Tree, category: Category) -> None:
    """A proposal that a person renames or moves becomes one of their own, with its ads as examples."""
    if category.proposed:
        category.proposed, category.given = False, tree.path(category)
        _place(tree, category.all_ads())


def merge(tree: Tree, sources: list[Category], target: Category) -> str:
    if not sources:
        raise BayleafError("Name the categories to merge.")
    for source in dict.fromkeys(sources):
        _detach(tree, source, target, "merged")
    for source in dict.fromkeys(sources):
        target.children += source.children
        target.ads += source.ads
        _place(tree, source.all_ads() if source.given or source.proposed else source.ads)
    return f"Merged {', '.join(map(_name, sources))} into {_name(target)}."


def split(tree: Tree, category: Category, ad_ids: list[str], label: str | None) -> str:
    if ad_ids:
        return _split_off(tree, category, ad_ids, label)
    if label is not None:
        raise BayleafError("A label is for ads that are split off: name them too.")
    only_divides = category is tree.root and category.ads  # its subcategories cannot move up
    if category.children and 2 * len(category.ads) < category.size and not only_divides:
        return _lift_children(tree, category)

    from bayleaf.engine.taxonomy.build.builder import divide, name_categories

    if not (parts := divide(tree, category)):
        raise BayleafError(
            f"The ads of {_name(category)} are too alike to divide. Name the ads to split off."
        )
    name_categories(tree, category)
    return f"Split {_name(category)} into {counted(len(parts), 'subcategory', 'subcategories')}."


def _lift_children(tree: Tree, category: Category) -> str:
    parent = _parent(tree, category, "split")
    parent.children += category.children
    if category.ads:
        category.children = []
        kept = counted(category.size, "ad")
        return f"Split {_name(category)}: its subcategories now stand beside it, and it keeps {kept}."
    parent.children.remove(category)
    return f"Split {_name(category)}: its subcategories took its place."


def _split_off(tree: Tree, category: Category, ad_ids: list[str], label: str | None) -> str:
    from bayleaf.engine.taxonomy.build.builder import name_categories

    parent = tree.parent(category) or category
    for id in ad_ids:
        if category not in (tree.root, *tree.lineage(tree.category_of(id))):
            raise BayleafError(f"Ad {id} is not in {_name(category)}.")
    part = Category(tree.new_id(), "" if label is None else _checked_label(label, parent.children))
    _take_ads(tree, [tree.ads[id] for id in dict.fromkeys(ad_ids)], part)
    parent.children.append(part)
    name_categories(tree, parent)
    return f"Split {counted(len(part.ads), 'ad')} off {_name(category)} as {_name(part)}."


def _take_ads(tree: Tree, ads: list[Ad], target: Category) -> None:
    ids = {ad.id for ad in ads}
    for home in {tree.category_of(id) for id in ids}:
        home.ads = [ad for ad in home.ads if ad.id not in ids]
    target.ads += ads
    _place(tree, ads)


def _place(tree: Tree, ads: list[Ad]) -> None:
    for ad in ads:
        tree.placed.add(ad.id)
        tree.confidences.pop(ad.id, None)


def _detach(tree: Tree, category: Category, target: Category, verb: str) -> None:
    parent = _parent(tree, category, verb)
    if category in tree.lineage(target):
        raise BayleafError(f"{_name(category)} cannot be {verb} into itself or its own subcategory.")
    parent.children.remove(category)


def _parent(tree: Tree, category: Category, verb: str) -> Category:
    parent = tree.parent(category)
    if parent is None:
        raise BayleafError(f"The root cannot be {verb}.")
    return parent


def _find(tree: Tree, item: Movable) -> Ad | Category:
    if isinstance(item, Category):
        return tree.category(item)
    kind, _, name = f"ad:{item.id}".partition(":") if isinstance(item, Ad) else item.partition(":")
    if kind == "ad" and name in tree.ads:
        return tree.ads[name]
    if kind == "category" and name in tree.categories:
        return tree.categories[name]
    name = item.id if isinstance(item, Ad) else item
    if name in tree.ads and name in tree.categories:
        raise BayleafError(
            f"Both an ad and a category have the id {name}. Write ad:{name} or category:{name}."
        )
    return tree.ads.get(name) or tree.category(name, "ad or category")


def _checked_label(label: str, siblings: list[Category]) -> str:
    label = tidy_label(label)
    if not 0 < len(label) <= MAX_LABEL:
        raise BayleafError(f"A label has 1 to {MAX_LABEL} characters.")
    for sibling in siblings:
        if label_key(sibling.label) == label_key(label):
            raise BayleafError(
                f"{_name(sibling)} beside it has that label. Choose another, or merge the two."
            )
    return label


def _name(category: Category) -> str:
    return f"{category.id} '{category.label}'"
