"""Names categories by the words that most of their ads use and their siblings' ads do not."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from bayleaf.engine.kernels import Floats, Ints
from bayleaf.engine.progress import Progress
from bayleaf.engine.taxonomy.category import WORDLESS, Category
from bayleaf.engine.taxonomy.sparse import Rows, entries, ones
from bayleaf.engine.taxonomy.vectors import Vectors

_WORDS = 8  # kept with each category
_PHRASES, _CHARACTERS = 3, 40  # in a label
_COVERED = 0.6  # a label is complete once it describes this share of the ads
_LONGER = 0.6  # "car insurance" replaces "insurance" if it is this share as common


class Usage(NamedTuple):
    """The terms of one category."""

    columns: Ints  # sorted
    totals: Floats  # how much its ads use each
    ads: Ints  # and, for each use, by which ad,
    terms: Ints  # of which of `columns`,
    weights: Floats  # and how prominently


class Labeller:
    def __init__(self, vectors: Vectors, weights: Floats | None = None) -> None:
        """`weights` say how much each column tells of an ad's topic."""
        self._rows = {ad.id: row for row, ad in enumerate(vectors.ads)}
        self._names = vectors.names
        self._is_pair = vectors.is_pair
        self._uses: Rows = ones(vectors.headings) * 0.7 + ones(vectors.counts) * 0.3
        self._totals = self._uses.sum(axis=0)
        real = np.array([name.replace(" ", "").isalpha() or not name.isascii() for name in self._names])
        self._appeal = (1 + vectors.headship) * np.where(real, 1, 0.01) * (1 if weights is None else weights)

    def name_below(self, parent: Category, progress: Progress, above: tuple[str, ...] = ()) -> None:
        """Name the subcategories that have no words yet, at every depth. `above` are the labels of the path."""
        if not parent.children:
            return
        progress.step("Naming categories")
        if unnamed := [child for child in parent.children if not child.words]:
            family = self._usage(parent)
            taken = {child.label.casefold() for child in parent.children if child.label}
            said = {word for label in above for word in label.replace(",", " ").split()}
            for child in sorted(unnamed, key=lambda child: -child.size):
                self._name(child, family, said, taken)
                taken.add(child.label.casefold())
        for child in parent.children:
            self.name_below(child, progress, (*above, child.label))

    def _usage(self, category: Category) -> Usage:
        ads, columns, weights = entries(self._uses, np.sort([self._rows[ad.id] for ad in category.all_ads()]))
        columns, terms = np.unique(columns, return_inverse=True)
        return Usage(columns, np.bincount(terms, weights), ads, terms, weights)

    def _name(self, category: Category, family: Usage, said: set[str], taken: set[str]) -> None:
        usage = self._usage(category)
        among_siblings = usage.totals / family.totals[np.searchsorted(family.columns, usage.columns)]
        appeal = (
            self._appeal[usage.columns]
            * among_siblings**0.5
            * (usage.totals / self._totals[usage.columns]) ** 0.25
        )
        appeal *= ~self._is_pair[usage.columns]
        best = np.argsort(-appeal * usage.totals, kind="stable")[: 5 * _WORDS]
        names = {int(term): self._names[usage.columns[term]] for term in best if appeal[term]}
        category.words = tuple(names.values())[:_WORDS]
        if not category.label and names:
            fresh = {term: appeal[term] * (0.3 if name in said else 1) for term, name in names.items()}
            labels = self._labels(usage, fresh, category.size)
            category.label = next(label for label in labels if label not in taken)
        category.label = category.label or WORDLESS

    def _labels(self, usage: Usage, appeal: dict[int, float], size: int) -> Iterator[str]:
        """The best label, and then ever longer ones in case a sibling has it."""
        phrases: list[str] = []
        uncovered = np.ones(size)
        while appeal and len(phrases) < _PHRASES:
            left = np.bincount(usage.terms, usage.weights * uncovered[usage.ads])
            term = max(appeal, key=lambda term: appeal[term] * (left[term] + 0.05 * usage.totals[term]))
            del appeal[term]
            phrase = self._phrase(usage, term)
            if any(set(phrase.split()) & set(other.split()) or phrase in other for other in phrases):
                continue
            if phrases and len(", ".join([*phrases, phrase])) > _CHARACTERS:
                continue
            phrases.append(phrase)
            uses = usage.terms == term
            uncovered[usage.ads[uses]] *= 1 - usage.weights[uses]
            if 1 - uncovered.mean() >= _COVERED:
                yield ", ".join(phrases)
        yield ", ".join(phrases)
        yield from (f"{phrases[0]} {number}" for number in count(2))

    def _phrase(self, usage: Usage, term: int) -> str:
        """The term, or the pair or compound in which it mostly stands."""
        name = self._names[usage.columns[term]]
        common = np.flatnonzero(usage.totals >= max(_LONGER * usage.totals[term], 1.5))
        for other in common[np.argsort(-usage.totals[common], kind="stable")]:
            longer = self._names[usage.columns[other]]
            holds = name in longer.split() if " " in longer or longer.isascii() else name in longer
            if holds and longer != name and longer.replace(" ", "").isalpha():
                return longer
        return name
