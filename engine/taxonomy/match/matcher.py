"""Finds a page's categories, and ranks ads by category and words together."""

from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from bayleaf.engine.errors import UsageError
from bayleaf.engine.kernels import Floats, Ints
from bayleaf.engine.language.sparse import sums
from bayleaf.engine.language.words import Analyser
from bayleaf.engine.pages.content import PageContent
from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.build.cut import LEVELS
from bayleaf.engine.taxonomy.category import Category
from bayleaf.engine.taxonomy.match.index import AdIndex, PageTerms
from bayleaf.engine.taxonomy.match.rules import AdRules
from bayleaf.engine.taxonomy.tree import Tree
from bayleaf.engine.taxonomy.vectors import AdVectors

_VOTERS = 30  # the closest ads, which vote for their categories
_CATEGORY_CREDIT = 0.2  # what an ad earns without a shared word, as a share of the best cosine
_WORST = 0.15  # as a share of the best ad's score
_CATEGORIES, _LEAST_VOTE, _WORDS = 3, 0.1, 5


@dataclass(frozen=True)
class CategoryMatch:
    id: str
    path: tuple[str, ...]
    score: float  # its share of the vote


@dataclass(frozen=True)
class AdMatch:
    ad: Ad
    score: float  # from 0 to 1
    category: str  # its id
    path: tuple[str, ...]
    words: tuple[str, ...]  # the page's words that led to the ad, or to its category


@dataclass(frozen=True)
class Match:
    categories: list[CategoryMatch]  # both lists have the best first
    ads: list[AdMatch]
    withheld: str | None = None  # why there are no ads: "sensitive" or "unrelated"
    reason: str = ""  # the same in a sentence

    def to_json(self) -> dict[str, Any]:
        return {
            "categories": [{"id": c.id, "path": list(c.path), "score": c.score} for c in self.categories],
            "ads": [
                {"id": m.ad.id, "title": m.ad.title, "url": m.ad.url, "score": m.score}
                | {"category": m.category, "path": list(m.path), "words": list(m.words)}
                for m in self.ads
            ],
        }


class Matcher:
    """Safe to use from several threads."""

    def __init__(self, tree: Tree, vectors: AdVectors | None = None) -> None:
        self.vectors = vectors or AdVectors(
            [tree.ads[id] for id in sorted(tree.ads)],
            tree.landing_keywords,
            Analyser(tree.languages),
        )
        self._ads = self.vectors.ads
        self._rows = {ad.id: row for row, ad in enumerate(self._ads)}
        self._categories = list(tree.root.walk())
        self._paths = [tree.path(category) for category in self._categories]
        numbers = {category: number for number, category in enumerate(self._categories)}
        homes = np.array([numbers[tree.category_of(ad.id)] for ad in self._ads], int)
        levels = [[numbers[step] for step in _levels(tree, category)] for category in self._categories]
        self._lineages: Ints = np.array(levels, int)[homes]
        self._index = AdIndex(self.vectors, self._lineages, np.array([ad.active for ad in self._ads]))

    def match(
        self, page: PageContent | str, n: int, rules: AdRules | None = None, address: str = ""
    ) -> Match:
        if n < 1:
            raise UsageError("Ask for at least one ad.")
        query = self._index.query(PageContent(text=page) if isinstance(page, str) else page)
        cosines = self._index.scores(query)
        best = float(cosines.max(initial=0))
        if not best:
            return Match([], [])
        closest = _top(cosines, max(_VOTERS, n), best / 10)
        voters, votes = closest[:_VOTERS], cosines[closest[:_VOTERS]] ** 2
        if not self._index.is_related(query, voters, votes):
            return Match([], [])
        support = np.array([sums(level, votes, len(self._categories)) for level in self._lineages[voters].T])
        support /= votes.sum()

        leader = voters[np.argmax(self._agreement(voters, support) * votes)]
        rows = np.array(list(dict.fromkeys(closest.tolist() + self._companions(leader, n))))
        closeness = (1 - _CATEGORY_CREDIT) * cosines[rows] + _CATEGORY_CREDIT * best
        scores = np.minimum(closeness * np.sqrt(self._agreement(rows, support)), 1)
        chosen = _top(scores, n, scores.max() * _WORST)
        homes = _top(support[-1], _CATEGORIES, min(_LEAST_VOTE, support[-1].max()))
        return Match(
            [
                CategoryMatch(self._categories[c].id, self._paths[c], min(float(support[-1, c]), 1.0))
                for c in homes
            ],
            [self._ad_match(query, rows[at], float(scores[at]), leader) for at in chosen],
        )

    def _agreement(self, rows: Ints, support: Floats) -> Floats:
        """The share of the vote that each ad's categories have, averaged over the levels."""
        return np.asarray(support[np.arange(LEVELS), self._lineages[rows]].sum(axis=1) / LEVELS)

    def _companions(self, row: int, n: int) -> list[int]:
        """The active ads nearest to one in the tree."""
        found: dict[int, None] = {}
        for number in self._lineages[row, ::-1].tolist():
            category = self._categories[number]
            if len(found) < n and number and not category.is_bin:
                active = (self._rows[ad.id] for below in category.walk() for ad in below.ads if ad.active)
                found |= dict.fromkeys(islice(active, n))
        return list(found)

    def _ad_match(self, query: PageTerms, row: int, score: float, leader: int) -> AdMatch:
        home = self._lineages[row, -1]
        words = self._index.shared_words(query, row) or self._index.shared_words(query, leader)
        return AdMatch(self._ads[row], score, self._categories[home].id, self._paths[home], words[:_WORDS])


def _levels(tree: Tree, category: Category) -> list[Category]:
    """A lineage of a fixed length that ends in the category."""
    return [*(tree.lineage(category) + [category] * LEVELS)[: LEVELS - 1], category]


def _top(scores: Floats, count: int, least: float) -> Ints:
    """The places of the highest scores that reach `least`, the highest first, and equal ones in order."""
    places = np.flatnonzero(scores >= least)
    if len(places) > count:
        found = scores[places]
        places = places[found >= np.partition(found, -count)[-count]]
    return places[np.argsort(-scores[places], kind="stable")[:count]]
