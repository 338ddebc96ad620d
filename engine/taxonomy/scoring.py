"""How well a tree agrees with true categories."""

from collections import Counter
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import asdict, dataclass
from math import log
from statistics import fmean
from typing import Any

from bayleaf.engine.errors import BayleafError
from bayleaf.engine.frames import frame_of
from bayleaf.engine.taxonomy.category import Category
from bayleaf.engine.taxonomy.tree import Tree


@dataclass(frozen=True)
class LevelScore:
    categories: int  # true ones
    f_score: float
    nmi: float


@dataclass(frozen=True)
class Score:
    f_score: float  # both are means over the true levels
    nmi: float
    ads: int  # those that are both in the tree and in the truth
    levels: tuple[LevelScore, ...]

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def to_frame(self) -> Any:
        return frame_of({"level": number} | asdict(level) for number, level in enumerate(self.levels, 1))


def score_taxonomy(tree: Tree, truth: Mapping[str, Sequence[str]]) -> Score:
    """`truth` gives each ad's true path, the broadest level first.

    The F-score is each true category's best F1 over all categories of the tree, weighted by size.
    NMI compares a true level with the level of the tree that fits it best.
    """
    paths = {id: tuple(truth[id]) for id in tree.ads if truth.get(id)}
    if not paths:
        raise BayleafError("No ad of the taxonomy has a true category. Do the two files use the same ids?")
    lineages = {category: tree.lineage(category) for category in tree.root.walk()}
    depths = range(1, max(map(len, lineages.values())) + 2)
    homes = [lineages[tree.category_of(id)] for id in paths]
    cuts = [[home[:depth][-1].id if home else "" for home in homes] for depth in depths]
    levels = []
    for depth in range(1, max(map(len, paths.values())) + 1):
        classes = {id: path[:depth] for id, path in paths.items()}
        nmi = max(_nmi(list(classes.values()), cut) for cut in cuts)
        levels.append(LevelScore(len(set(classes.values())), _f_score(tree.root, classes), nmi))
    f_score, nmi = fmean(level.f_score for level in levels), fmean(level.nmi for level in levels)
    return Score(f_score, nmi, len(paths), tuple(levels))


def _f_score(root: Category, classes: Mapping[str, Hashable]) -> float:
    sizes = Counter(classes.values())
    best = dict.fromkeys(sizes, 0.0)

    def tally(category: Category) -> Counter[Hashable]:
        found = Counter(classes[ad.id] for ad in category.ads if ad.id in classes)
        for child in category.children:
            found.update(tally(child))
        size = found.total()
        for name, count in found.items():
            best[name] = max(best[name], 2 * count / (size + sizes[name]))
        return found

    tally(root)
    return sum(sizes[name] * best[name] for name in sizes) / len(classes)


def _nmi(first: Sequence[Hashable], second: Sequence[Hashable]) -> float:
    """Mutual information over the mean of the two entropies."""
    apart = _entropy(first) + _entropy(second)
    return max(0.0, 2 - 2 * _entropy(list(zip(first, second, strict=True))) / apart) if apart else 1.0


def _entropy(names: Collection[Hashable]) -> float:
    return sum(count / len(names) * log(len(names) / count) for count in Counter(names).values())
