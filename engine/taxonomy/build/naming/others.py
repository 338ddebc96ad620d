"""The category "other", for the ads that no name fits."""

from collections.abc import Callable

from bayleaf.engine.taxonomy.build.limits import BRANCHES, SUBSTANTIAL, trim
from bayleaf.engine.taxonomy.category import Category

_BESIDE = 0.05  # the share of the parent's ads that a topic needs to stand beside the aisles
_MUCH, _MOST = 0.5, 0.7  # shares of a category's ads without a name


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


def flatten(
    other: Category, inner: Category, parent: Category, stands_out: Callable[[Category], bool]
) -> None:
    """Rather than an "other" inside an "other", large topics that stand out move up, and the rest go."""
    least = max(SUBSTANTIAL, _BESIDE * parent.size)
    topics = [each for each in other.children if each is not inner and each.size >= least]
    topics = list(filter(stands_out, topics))[: BRANCHES - len(parent.children)]
    parent.children += topics
    other.children = [each for each in other.children if each not in topics]
    trim(other, 0)
