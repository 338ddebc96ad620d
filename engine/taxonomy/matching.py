"""Finds a page's categories and the ads that suit it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.summary import PageSummary
from bayleaf.engine.taxonomy.vectors import Vectors
from bayleaf.engine.taxonomy.words import Analyser

if TYPE_CHECKING:
    from bayleaf.engine.taxonomy.tree import Taxonomy


@dataclass(frozen=True)
class CategoryMatch:
    id: str
    path: tuple[str, ...]
    score: float


@dataclass(frozen=True)
class AdMatch:
    ad: Ad
    score: float
    category: str
    path: tuple[str, ...]
    words: tuple[str, ...]


@dataclass(frozen=True)
class Match:
    categories: list[CategoryMatch]
    ads: list[AdMatch]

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
    def __init__(self, taxonomy: Taxonomy) -> None:
        self.taxonomy = taxonomy
        self.ads = [ad for ad in taxonomy.ads.values() if ad.active]
        self.vectors = Vectors(self.ads, taxonomy.landing_keywords, Analyser(taxonomy.languages))
        self.vectors.analyse = Analyser(taxonomy.languages)
        self.vectors.terms = self.vectors.lexicon.terms
        self.vectors.matrix = self.vectors.weighted(self.vectors.idf)

    def match(self, page: PageSummary | str, n: int) -> Match:
        text = page if isinstance(page, str) else " ".join((page.title, *page.headings, page.text[:1000]))
        v = self.vectors
        query = np.zeros(len(v.names))
        query[[v.terms[t] for chunk in text.split() for t, _ in v.analyse(chunk) if t and t in v.terms]] = 1
        scores = v.matrix @ (query / max(1, np.linalg.norm(query)))
        ads = []
        for row in np.argsort(-scores)[:n]:
            if scores[row] > 0.1:
                home = self.taxonomy.category_of(self.ads[row].id)
                words = tuple(v.names[i] for i in v.matrix[[row]].indices if query[i])
                ads.append(
                    AdMatch(self.ads[row], float(scores[row]), home.id, self.taxonomy.path(home), words)
                )
        return Match([CategoryMatch(m.category, m.path, m.score) for m in ads[:1]], ads)
