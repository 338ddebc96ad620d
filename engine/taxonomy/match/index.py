"""Finds the ads whose words are closest to a page's."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from math import hypot, log
from typing import NamedTuple

import numpy as np

from bayleaf.engine.kernels import Flags, Floats, Ints
from bayleaf.engine.language.sparse import entries, membership, ones, scale_rows, sums
from bayleaf.engine.language.topics import topicality
from bayleaf.engine.language.vectors import PAIR_WEIGHT, Vectors
from bayleaf.engine.language.words import Word
from bayleaf.engine.pages.content import PageContent

_OPENING = 1000  # characters read from each part of a page
_TERMS = 24  # the page's weightiest, which are looked up
_UNKNOWN = 0.45  # the topicality of a word that no ad uses
_TRUST = 0.7  # the power of topicality in a term's weight
_CHANCE, _CHANCE_GROWTH = 0.085, 0.017
_CACHED_CHUNKS = 20_000


class PageTerms(NamedTuple):
    # By column, the weightiest first; a unit vector if the unknown words are included.
    weights: dict[int, float]
    spellings: dict[int, str]  # as on the page


class AdIndex:
    def __init__(self, vectors: Vectors, lineages: Ints, eligible: Flags) -> None:
        """`lineages` has a row for each ad, with the number of its category at each level."""
        self._vectors = vectors
        self.weights = np.sqrt(vectors.idf) * _topicality(vectors, lineages[:, :3]) ** _TRUST
        self.rows = vectors.weighted(self.weights)
        self._postings = scale_rows(self.rows, eligible.astype(float)).T.tocsr()
        self._postings.eliminate_zeros()
        self._starts: list[int] = self._postings.indptr.tolist()
        self._page_weights: list[float] = (self.weights * np.where(vectors.is_pair, PAIR_WEIGHT, 1)).tolist()
        self._unknown_weight = float(np.sqrt(vectors.idf.max()) * _UNKNOWN**_TRUST)
        self._pairs = {
            code: column for column, code in enumerate(vectors.pairs.tolist(), len(vectors.lexicon.terms))
        }
        self._analyse = lru_cache(_CACHED_CHUNKS)(vectors.analyse)

    def query(self, page: PageContent) -> PageTerms:
        """The title, the headings and the opening text have the same say."""
        totals: dict[int | str, float] = {}
        spellings: dict[int, str] = {}
        for part in (page.title, " . ".join(page.headings), page.text):
            words = [word for chunk in part[:_OPENING].split() for word in self._analyse(chunk)]
            weights = {
                key: (1 + log(count))
                * (self._page_weights[key] if isinstance(key, int) else self._unknown_weight)
                for key, count in self._count(words, spellings).items()
            }
            length = hypot(*weights.values())
            for key, weight in weights.items():
                totals[key] = totals.get(key, 0) + weight / length
        length = hypot(*totals.values())
        known = sorted((key for key in totals if isinstance(key, int)), key=totals.__getitem__, reverse=True)
        return PageTerms({column: totals[column] / length for column in known[:_TERMS]}, spellings)

    def _count(self, words: Sequence[Word], spellings: dict[int, str]) -> Counter[int | str]:
        """The uses of each column, and of each term that has none."""
        terms = self._vectors.lexicon.terms
        columns = [terms.get(term, 0) for term, _ in words]
        spellings.update((column, spelling) for column, (_, spelling) in zip(columns, words, strict=True))
        counts = Counter(column or term for column, (term, _) in zip(columns, words, strict=True) if term)
        counts.update(filter(None, (self._pairs.get(a * len(terms) + b) for a, b in pairwise(columns))))
        return counts

    def scores(self, query: PageTerms) -> Floats:
        """The cosine of the query with each eligible ad."""
        scores = np.zeros(self.rows.shape[0], np.float32)
        for column, weight in query.weights.items():
            span = slice(self._starts[column], self._starts[column + 1])
            np.add.at(scores, self._postings.indices[span], self._postings.data[span] * weight)
        return scores

    def is_related(self, query: PageTerms, rows: Ints, votes: Floats) -> bool:
        """Whether a page is closer to the weighted sum of these ads than chance would make it.

        One shared word is often an accident, so the strongest counts half. More ads make more accidents.
        """
        which, columns, values = entries(self.rows, rows)
        distinct, places = np.unique(columns, return_inverse=True)
        centre = sums(places, values * votes[which])
        wanted = np.array(list(query.weights))
        found = np.minimum(np.searchsorted(distinct, wanted), len(distinct) - 1)
        shares = (distinct[found] == wanted) * centre[found] * list(query.weights.values())
        chance = max(_CHANCE, _CHANCE_GROWTH * log(self.rows.shape[0]))
        return bool(shares.sum() - shares.max() / 2 >= chance * np.linalg.norm(centre))

    def shared_words(self, query: PageTerms, row: int) -> tuple[str, ...]:
        """The page's words that an ad has too, those that count most first."""
        span = slice(*self.rows.indptr[row : row + 2])
        own = dict(zip(self.rows.indices[span].tolist(), self.rows.data[span].tolist(), strict=True))
        shared = [column for column in query.weights if column in own and column in query.spellings]
        shared.sort(key=lambda column: -own[column] * query.weights[column])
        return tuple(dict.fromkeys(query.spellings[column] for column in shared))


def _topicality(vectors: Vectors, lineages: Ints) -> Floats:
    """Two ads agree in topic by how many upper categories they share, beyond chance."""
    users, uses = vectors.frequencies.astype(float), ones(vectors.counts)
    agreement = np.zeros(len(users))
    for level in lineages.T:
        chance = min(((np.bincount(level) / len(level)) ** 2).sum(), 0.5)
        together = (membership(level) @ uses).power(2).sum(axis=0) - users
        agreement += (together - chance * users * (users - 1)) / (1 - chance) / lineages.shape[1]
    return topicality(agreement, users)
