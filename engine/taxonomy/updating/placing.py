"""Puts new ads into a tree: beside the old ads that they resemble, or in new categories for new topics."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from bayleaf.engine.kernels import Floats, Ints
from bayleaf.engine.language.sparse import Matrix, nearest
from bayleaf.engine.language.words import Analyser
from bayleaf.engine.progress import Progress
from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.build.features import AdFeatures
from bayleaf.engine.taxonomy.build.graph.clustering import group_by_graph
from bayleaf.engine.taxonomy.build.group import Group
from bayleaf.engine.taxonomy.build.limits import BRANCHES, FEWEST
from bayleaf.engine.taxonomy.build.vocabulary.subjects import UNKNOWN, vocabulary
from bayleaf.engine.taxonomy.category import UNRELATED, WORDLESS, Category
from bayleaf.engine.taxonomy.defaults import LEVELS
from bayleaf.engine.taxonomy.tree import Tree
from bayleaf.engine.taxonomy.updating.upkeep import keep_limits

_GUIDES = 20_000  # about the most old ads that are consulted, from every category
_VOTERS = 10
_PROBES = 200  # the ads of a group whose closeness is measured
_FAINT, _RELATED, _SAME = 0.05, 0.25, 0.999  # cosines with the closest old ad
_CHANCE = 0.15  # the cosine that unrelated ads reach with one word in common
_MOSTLY_NEW = 0.8  # the share of new ads in a new topic,
_APART = 0.7  # and how close they may be to old ads, against how close they are to each other
_AGREED = 2 / 3  # of a new topic's ads must be related to a category for it to go there


def place(
    newcomers: Sequence[Ad],
    keywords: Mapping[str, Sequence[str]],
    old: Tree,
    draft: Tree,
    analyse: Analyser,
    progress: Progress,
) -> None:
    """Add the newcomers to `draft`, which has the categories of `old`. Removed ads still guide them."""
    if newcomers:
        _add(newcomers, keywords, old, draft, analyse.languages, progress)
    keep_limits(draft, old)


def _add(
    newcomers: Sequence[Ad],
    keywords: Mapping[str, Sequence[str]],
    old: Tree,
    draft: Tree,
    languages: Sequence[str],
    progress: Progress,
) -> None:
    stride = len(old.ads) // _GUIDES + 1
    guides = [
        ad for home in old.root.walk() if not (home.is_bin or home is old.root) for ad in home.ads[::stride]
    ]
    bins = [draft.root, *(home for home in draft.root.children if home.is_bin)]
    ads = [*newcomers, *(ad for home in bins for ad in home.ads if ad.id not in old.placed)]
    landing = [keywords.get(ad.id, ()) for ad in ads] + [old.keywords(ad.id) for ad in guides]
    # A rewritten ad is here twice.
    numbered = [replace(ad, id=str(row)) for row, ad in enumerate(ads + guides)]
    vectors = AdFeatures(
        numbered, {str(row): words for row, words in enumerate(landing)}, languages, progress
    )
    together, weights, subjects = group_by_graph(vectors, None, progress)
    progress.step("Placing new ads")
    lineages = {home: draft.lineage(home.id) for home in old.root.walk()}
    rows = vectors.weighted(np.sqrt(vectors.idf) * vectors.emphasis * weights)
    ballot = Ballot(rows, subjects, [lineages[old.category_of(ad.id)] for ad in guides])

    settled: set[str] = set()
    for topic in ballot.new_topics(together):
        above = [draft.root, *ballot.above(topic)]
        category = _trimmed(topic, len(ads), LEVELS + 1 - len(above)).category(ads)
        above[-1].children.append(category)
        settled.update(ad.id for ad in category.all_ads())
    for home in bins:
        home.ads = [ad for ad in home.ads if ad.id not in settled]
    for row, ad in enumerate(newcomers):
        if ad.id in settled:
            continue
        if ballot.lineages[row] or ballot.familiarity[row] >= _FAINT:
            [draft.root, *ballot.lineages[row]][-1].ads.append(ad)
        else:
            draft.root.bin(UNRELATED if rows[[row]].sum() else WORDLESS).ads.append(ad)


class Ballot:
    """Where the old ads would put each new one."""

    def __init__(self, rows: Matrix, subjects: Ints, old_lineages: list[list[Category]]) -> None:
        """`rows` and `subjects` are those of the new ads and then of the old."""
        self._rows, self._count = rows, rows.shape[0] - len(old_lineages)
        self._old_lineages, self._sizes = old_lineages, Counter(map(tuple, old_lineages))
        self._departments = np.where(subjects == UNKNOWN, UNKNOWN, vocabulary().departments[subjects])
        self.lineages: list[list[Category]] = [[]] * self._count
        self.familiarity = np.zeros(self._count)
        new, old = np.split(np.arange(len(subjects)), [self._count])
        self._vote(new, old)
        # A team's mug belongs with the other mugs, although it shares more words with the team's shirts.
        for kinds in self._departments, subjects:
            for kind in np.setdiff1d(kinds[new], [UNKNOWN]):
                fresh, fellows = new[kinds[new] == kind], old[kinds[old] == kind]
                self._join(fresh, fellows, subjects)
                self._vote(fresh, fellows)

    def _join(self, new: Ints, fellows: Ints, subjects: Ints) -> None:
        """Place ads with old ones of their kind, which need share no word: a first skirt among the clothes.

        They go where those are most varied, and never into the category of one other aisle.
        """
        held: dict[tuple[Category, ...], list[int]] = defaultdict(list)
        for row in fellows.tolist():
            held[tuple(self._old_lineages[row - self._count])].append(subjects[row])
        if held:
            # A category that they only stray into is no home.
            home = max(held, key=lambda each: len(set(held[each])) * len(held[each]) / self._sizes[each])
            if 2 * len(held[home]) >= self._sizes[home]:
                for row in new.tolist():
                    if len(set(held[home])) > 1 or subjects[row] in held[home]:
                        self.lineages[row] = list(home)

    def _vote(self, new: Ints, old: Ints) -> None:
        """Let some of the old ads place some of the new, where they have words in common."""
        votes = nearest(self._rows[new], self._rows[old], _VOTERS)
        for row, (start, end) in zip(new.tolist(), pairwise(votes.indptr), strict=True):
            if start < end and votes.data[start] >= _FAINT:
                voters = [self._old_lineages[voter] for voter in old[votes.indices[start:end]] - self._count]
                self.lineages[row] = _elected(voters, votes.data[start:end])
                self.familiarity[row] = votes.data[start]

    def new_topics(self, group: Group) -> Iterator[Group]:
        """The largest groups, in a tree of all the ads, that are new and apart from the old ads."""
        for child in group.children:
            yield from [child] if self._is_new_topic(child) else self.new_topics(child)

    def above(self, topic: Group) -> list[Category]:
        """The lineage under which a new topic belongs, as far down as there is room."""
        fresh = self._fresh(topic)
        related = (row for row in fresh if self.familiarity[row] >= _RELATED)
        department = Counter(self._departments[fresh].tolist()).most_common(1)[0][0]
        fellows = np.flatnonzero((self._departments[self._count :] == department) & (department != UNKNOWN))
        lineage = _agreed([self.lineages[row] for row in related], len(fresh)) or _agreed(
            [self._old_lineages[row] for row in fellows], len(fellows)
        )
        while len(lineage) >= LEVELS or (lineage and len(lineage[-1].children) >= BRANCHES):
            lineage.pop()
        return lineage

    def _fresh(self, group: Group) -> list[int]:
        return [member for member in group.all_members() if member < self._count]

    def _is_new_topic(self, group: Group) -> bool:
        fresh = self._fresh(group)
        if group.label or len(fresh) < max(FEWEST, _MOSTLY_NEW * len(group.all_members())):
            return False
        department, count = Counter(self._departments[fresh].tolist()).most_common(1)[0]
        of_one_kind = department != UNKNOWN and count > _AGREED * len(fresh)
        if of_one_kind and department not in self._departments[self._count :]:
            return True
        # The first is the ad itself.
        fellows = nearest(self._rows[fresh[:_PROBES]], self._rows[fresh], FEWEST)
        closeness = (fellows.sum() / fellows.shape[0] - 1) / (FEWEST - 1)
        return bool(
            max(np.median(self.familiarity[fresh]), _FAINT if of_one_kind else _CHANCE) < _APART * closeness
        )


def _agreed(lineages: list[list[Category]], voters: int) -> list[Category]:
    """The categories with subcategories that most of the voters' lineages pass through."""
    backing = Counter(step for lineage in lineages for step in lineage if step.children)
    return [step for step, count in backing.items() if count > _AGREED * voters]


def _elected(lineages: list[list[Category]], cosines: Floats) -> list[Category]:
    """The lineage that the closest ads favour, level by level. A duplicate decides alone."""
    if cosines[0] >= _SAME:
        return lineages[0]
    support: dict[tuple[Category | None, Category | None], float] = defaultdict(float)

    def steps(lineage: list[Category]) -> Iterator[tuple[Category | None, Category | None]]:
        """The last step is to stay, so that a category's own ads compete with its subcategories."""
        return pairwise([None, *lineage, None])

    for lineage, cosine in zip(lineages, cosines.tolist(), strict=True):
        for step in steps(lineage):
            support[step] += cosine**3
    return max(lineages, key=lambda lineage: [support[step] for step in steps(lineage)])


def _trimmed(group: Group, count: int, levels: int) -> Group:
    """With only the members below `count`, and at most `levels` levels."""
    children = [_trimmed(child, count, levels - 1) for child in group.children] if levels > 1 else []
    children = [child for child in children if child.children or child.members]
    if len(children) > 1:
        return Group(children, [member for member in group.members if member < count])
    return Group(members=[member for member in group.all_members() if member < count])
