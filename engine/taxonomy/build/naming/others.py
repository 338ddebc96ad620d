"""What becomes of the categories that no name fits: sorted by kind where they can be, and else "other"."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.build.limits import BRANCHES, FEWEST, SUBSTANTIAL, trim
from bayleaf.engine.taxonomy.build.vocabulary.subjects import vocabulary
from bayleaf.engine.taxonomy.category import Category, label_key

_KIND = 0.01  # the share of a category's ads that a kind of goods needs for a subcategory
_BESIDE = 0.05  # and that a topic needs to stand beside the aisles
_MUCH, _MOST = 0.5, 0.7  # shares of a category's ads without a name


def merge(category: Category, twin: Category) -> None:
    """Add its ads to the twin."""
    if twin.children and category.size:
        twin.children += category.children or [Category(ads=category.ads)]
    else:
        twin.ads += category.all_ads()


def sorted_by_kind(
    parent: Category, kinds: Sequence[Category], nameless: Sequence[Category], kind_of: Callable[[Ad], str]
) -> list[Category]:
    """Move nameless ads to the sibling that is named after their kind, or to new ones, and return those.

    Necklaces of five designs may share no other word, and still are "necklace".
    """
    goods: dict[str, list[Ad]] = defaultdict(list)
    for ad in (ad for source in nameless for ad in source.ads):
        goods[kind_of(ad)].append(ad)
    homes = {vocabulary().forms.get(phrase): home for home in kinds for phrase in home.label.split(", ")}
    taken = {label_key(child.label) for child in parent.children}
    room, least = BRANCHES - 1 - len(parent.children) + len(nameless), max(FEWEST, _KIND * parent.size)
    new, moved = list[Category](), set[str]()
    for kind, ads in sorted(goods.items(), key=lambda item: -len(item[1])):
        if kind in homes:
            merge(Category(ads=ads), homes[kind])
        elif kind and len(ads) >= least and len(new) < room and kind not in taken:
            new.append(Category(label=kind, ads=ads))
        else:
            continue
        moved.update(ad.id for ad in ads)
    for source in nameless:
        source.ads = [ad for ad in source.ads if ad.id not in moved]
    parent.children += new
    if (kinds or new) and sum(source.size for source in nameless) < FEWEST:  # too few for a category
        for source in nameless:
            merge(Category(ads=source.ads), [*kinds, *new][0])
            source.ads = []
    return new


def needless(kinds: list[Category], features: list[Category], unnamed: float) -> list[Category]:
    """Those that are not worth a category, where this share of the parent's ads has no name."""
    slight = [each for each in features if unnamed > _MUCH or each.size < SUBSTANTIAL]
    return slight + [each for each in kinds if unnamed > _MOST and each.size < SUBSTANTIAL]


def gathered(
    parent: Category, named: list[Category], nameless: list[Category], levels: int
) -> Category | None:
    """A new child for the ads of the nameless, and for the smallest of the named if there are too many."""
    if not nameless and len(parent.children) <= BRANCHES:
        return None
    surplus = max(len(parent.children) - len(nameless) + 1 - BRANCHES, 0)
    spare = sorted(named, key=lambda child: child.size)[:surplus]
    parent.children = [child for child in parent.children if child not in nameless + spare]
    other = Category(ads=[ad for child in nameless for ad in child.all_ads()])
    if parent.is_bin or parent.given or not parent.children:
        parent.ads, other.ads = parent.ads + other.ads, []
    if not (spare or other.ads):
        return None
    if spare:
        for child in spare:
            child.label, child.words = "", ()
        other = Category(children=[*spare, other] if other.ads else spare)
        trim(other, levels if len(other.children) > 1 else 0)
    parent.children.append(other)
    return other


def flatten(other: Category, inner: Category, parent: Category, taken: set[str]) -> None:
    """Rather than an "other" inside an "other", large topics move up and slight ones are dropped."""
    topics = [each for each in other.children if each is not inner and each.size >= SUBSTANTIAL]
    fit = all(each.size >= _BESIDE * parent.size for each in topics)
    if (
        fit
        and len(parent.children) + len(topics) <= BRANCHES
        and taken.isdisjoint(label_key(c.label) for c in topics)
    ):
        parent.children += topics
        other.ads += [ad for each in other.children if each not in topics for ad in each.all_ads()]
        other.children = []
