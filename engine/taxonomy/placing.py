"""Puts new ads into a tree: beside the old ads that they resemble, or in new categories for new topics."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from bayleaf.engine.kernels import Floats
from bayleaf.engine.progress import Progress
from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.category import UNRELATED, WORDLESS, Category
from bayleaf.engine.taxonomy.graph import group_by_graph
from bayleaf.engine.taxonomy.group import Group
from bayleaf.engine.taxonomy.shaping import BRANCHES, FEWEST, LEVELS
from bayleaf.engine.taxonomy.sparse import nearest
from bayleaf.engine.taxonomy.tree import Taxonomy
from bayleaf.engine.taxonomy.vectors import Vectors
from bayleaf.engine.taxonomy.words import Analyser

_GUIDES = 20_000  # about the most old ads that are consulted, from every category
_VOTERS = 10
_FAINT, _RELATED, _SAME = 0.05, 0.25, 0.999  # cosines with the closest old ad
_MOSTLY_NEW = 0.8  # the share of new ads in a new topic,
_APART = 0.7  # and how close they may be to old ads, against how close they are to each other
_AGREED = 2 / 3  # of a new topic's ads must be related to a category for it to go there


def place(
    newcomers: Sequence[Ad],
    keywords: Mapping[str, Sequence[str]],
    old: Taxonomy,
    draft: Taxonomy,
    analyse: Analyser,
    progress: Progress,
) -> None:
    """Add the newcomers to `draft`, which has the categories of `old`. Removed ads still guide them."""
    step = len(old.ads) // _GUIDES + 1
    guides = [(ad, home) for home in old.root.walk() if not home.is_bin for ad in home.ads[::step]]
    waiting = [
        ad for home in draft.root.children if home.is_bin for ad in home.ads if ad.id not in old.placed
    ]
    ads = [*newcomers, *waiting]
    everyone = [(ad, keywords.get(ad.id, ())) for ad in ads] + [(ad, old.keywords(ad.id)) for ad, _ in guides]
    vectors = Vectors(  # numbered afresh, since a rewritten ad is here twice
        [replace(ad, id=str(row)) for row, (ad, _) in enumerate(everyone)],
        {str(row): words for row, (_, words) in enumerate(everyone)},
        analyse,
        progress,
    )
    together, weights = group_by_graph(vectors, None, progress)
    progress.step("Placing new ads")
    rows = vectors.weighted(np.sqrt(vectors.idf) * weights)
    votes = nearest(rows[: len(ads)], rows[len(ads) :], _VOTERS)
    lineages = {home: [draft.root, *draft.lineage(home.id)] for home in old.root.walk()}
    homes = [
        _elected([lineages[guides[guide][1]] for guide in votes.indices[start:end]], votes.data[start:end])
        for start, end in pairwise(votes.indptr)
    ]
    familiarity = np.array([votes.data[start] if end > start else 0 for start, end in pairwise(votes.indptr)])

    def is_new_topic(group: Group) -> bool:
        members = group.all_members()
        fresh = [member for member in members if member < len(ads)]
        if group.label or len(fresh) < max(FEWEST, _MOSTLY_NEW * len(members)):
            return False
        fellows = nearest(rows[fresh[:200]], rows[fresh], FEWEST)  # the first is each ad itself
        closeness = (fellows.sum() / fellows.shape[0] - 1) / (FEWEST - 1)
        return bool(np.median(familiarity[fresh]) < _APART * closeness)

    def new_topics(group: Group) -> Iterator[Group]:
        for child in group.children:
            yield from [child] if is_new_topic(child) else new_topics(child)

    settled: set[int] = set()
    for topic in new_topics(together):
        fresh = [member for member in topic.all_members() if member < len(ads)]
        backing = Counter(step for row in fresh if familiarity[row] >= _RELATED for step in homes[row][1:-1])
        above = [draft.root, *(step for step, count in backing.items() if count > _AGREED * len(fresh))][
            :LEVELS
        ]
        while len(above) > 1 and len(above[-1].children) >= BRANCHES:
            above.pop()
        above[-1].children.append(_trimmed(topic, len(ads), LEVELS + 1 - len(above)).category(ads))
        settled.update(fresh)

    left = {ads[row].id for row in settled}
    for home in draft.root.children:
        home.ads = [ad for ad in home.ads if not (home.is_bin and ad.id in left)]
    for row, ad in enumerate(newcomers):
        if row not in settled:
            usable = rows.indptr[row + 1] > rows.indptr[row]
            home = (
                homes[row][-1]
                if familiarity[row] >= _FAINT
                else _bin(draft, UNRELATED if usable else WORDLESS)
            )
            home.ads.append(ad)


def _elected(lineages: list[list[Category]], cosines: Floats) -> list[Category]:
    """The lineage that the closest ads favour, level by level. A duplicate decides alone."""
    if not lineages or cosines[0] >= _SAME:
        return lineages[0] if lineages else []
    support: dict[Category, float] = defaultdict(float)
    for lineage, cosine in zip(lineages, cosines.tolist(), strict=True):
        for category in lineage:
            support[category] += cosine**3
    return max(lineages, key=lambda lineage: [support[category] for category in lineage])


def _trimmed(group: Group, count: int, levels: int) -> Group:
    """With only the members below `count`, and at most `levels` levels."""
    children = [_trimmed(child, count, levels - 1) for child in group.children] if levels > 1 else []
    children = [child for child in children if child.children or child.members]
    if len(children) > 1:
        return Group(children)
    return Group(members=[member for member in group.all_members() if member < count])


def _bin(taxonomy: Taxonomy, label: str) -> Category:
    if not any(child.label == label for child in taxonomy.root.children):
        taxonomy.root.children.append(Category(label=label))
    return next(child for child in taxonomy.root.children if child.label == label)
