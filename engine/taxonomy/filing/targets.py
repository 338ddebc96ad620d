"""Opens the given categories in a tree, and finds the category of each example."""

from collections.abc import Iterator, Mapping

from bayleaf.engine.errors import BayleafError, warn
from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.category import BINS, PATH_SEPARATOR, Category, CategoryPath, label_key
from bayleaf.engine.taxonomy.given import FiledAds, GivenIndex, all_levels, check_count, checked_path
from bayleaf.engine.taxonomy.tree import Tree
from bayleaf.engine.text import counted, some_of, xml_text


def open_given(tree: Tree) -> None:
    """Add the given categories that the tree lacks, but for those that a person merged away."""
    opened = {category.given: category for category in tree.root.walk() if category.given} | {(): tree.root}
    merged = {
        was.given for edit in tree.hand_edits for was in edit.categories.values() if was
    } - opened.keys()
    children = _Children()
    for path in tree.given:
        for step in (path[: depth + 1] for depth in range(len(path))):
            if step in merged:
                break
            if step not in opened:
                opened[step] = category = children.named(opened[step[:-1]], step[-1])
                category.given, category.proposed = category.given or step, False


def close_dropped(tree: Tree, listed: Mapping[CategoryPath, str]) -> None:
    """Take out the ads that bayleaf filed under categories which are no longer on the list."""
    dropped = all_levels(tree.given) - all_levels(listed)
    for parent in reversed(list(tree.root.walk())):
        for child in [child for child in parent.children if child.given in dropped]:
            for part in _made_below(child):
                part.ads = [ad for ad in part.ads if tree.confidences.get(ad.id, 1) == 1]
            if not (child.size or tree.protected & {part.id for part in child.walk()}):
                parent.children.remove(child)


def example_homes(tree: Tree, examples: FiledAds, ads: Mapping[str, Ad]) -> dict[str | Ad, Category]:
    """By id for these ads, and by `Ad` for others. A category that the tree lacks is added."""
    paths = {_key(ad, ads): checked_path(path) for ad, path in examples.items()}
    paths = {ad: path for ad, path in paths.items() if path and path[-1] not in BINS}
    if unknown := [ad for ad in paths if isinstance(ad, str) and ad not in ads]:
        if len(unknown) == len(paths):
            raise BayleafError(f"No example is among the ads. The examples' ids are {some_of(unknown, 3)}.")
        warn(
            [f"Left out {counted(len(unknown), 'example')} that no ad has the id of: {some_of(unknown, 3)}."],
            3,
        )
    if not paths:
        raise BayleafError("No example has a category.")
    paths = {ad: path for ad, path in paths.items() if isinstance(ad, Ad) or ad in ads}

    index, children = GivenIndex(tree.given), _Children()
    by_given = {category.given: category for category in tree.root.walk() if category.given}
    homes, added = {}, []
    for path in sorted(set(paths.values())):
        home = children.find(tree.root, path) or by_given.get(index.find(path) or ())
        if home is None and not index.find(path):  # otherwise a person merged it away
            home = tree.root
            for depth, label in enumerate(path, 1):
                parent, home = home, children.named(home, label)
                if not (home.id or home.given):
                    home.given = (*(parent.given or path[: depth - 1]), label)
            added.append(home.given)
            check_count(len(tree.given) + len(added))
        if home:
            homes[path] = home
    if added and tree.given:
        names = some_of([PATH_SEPARATOR.join(path) for path in added], 3)
        warn([f"The examples add {counted(len(added), 'category', 'categories')} to the list: {names}."], 3)
    if tree.given or not tree.ads:  # a default tree stays one
        tree.given = tree.given | dict.fromkeys(added, "")
    return {ad: homes[path] for ad, path in paths.items() if path in homes}


def apply_examples(tree: Tree, homes: Mapping[str | Ad, Category], ads: Mapping[str, Ad]) -> set[str]:
    """Put the examples in their categories, and return the ids of those that were not there.

    An ad may stay in a subcategory that bayleaf made. An example is out of date if it names a category
    that a person has moved the ad out of.
    """
    present = {ad.id: category for category in tree.root.walk() for ad in category.ads}
    within = {home: set(_made_below(home)) for home in set(homes.values())}
    left = {(id, was.category) for edit in tree.hand_edits for id, was in edit.ads.items() if was}
    moving = {
        id: home
        for id, home in homes.items()
        if isinstance(id, str)
        and present.get(id) not in within[home]
        and not (id in tree.placed and any((id, part.id) in left for part in within[home]))
    }
    for source in {present[id] for id in moving.keys() & present.keys()}:
        source.ads = [ad for ad in source.ads if ad.id not in moving]
    for id, home in moving.items():
        home.ads.append(ads[id])
    return set(moving)


def _made_below(category: Category) -> Iterator[Category]:
    yield category
    for child in category.children:
        if not child.given:
            yield from _made_below(child)


def _key(example: str | Ad, ads: Mapping[str, Ad]) -> str | Ad:
    if not isinstance(example, Ad):
        return xml_text(str(example))
    return example.id if example.id in ads and ads[example.id].title == xml_text(example.title) else example


class _Children:
    """Subcategories by their label, whatever its case."""

    def __init__(self) -> None:
        self._of: dict[Category, dict[str, Category]] = {}

    def _labels(self, parent: Category) -> dict[str, Category]:
        if parent not in self._of:
            self._of[parent] = {label_key(child.label): child for child in parent.children}
        return self._of[parent]

    def find(self, top: Category, path: CategoryPath) -> Category | None:
        child = self._labels(top).get(label_key(path[0]))
        return self.find(child, path[1:]) if child and path[1:] else child

    def named(self, parent: Category, label: str) -> Category:
        """It is made if there is none."""
        if label_key(label) not in self._labels(parent):
            parent.children.append(Category(label=label))
            self._labels(parent)[label_key(label)] = parent.children[-1]
        return self._labels(parent)[label_key(label)]
