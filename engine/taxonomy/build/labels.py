"""Names categories by the words that most of their ads use and their siblings' ads do not."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from bayleaf.engine.kernels import Floats, Ints
from bayleaf.engine.language.japanese import JAPANESE
from bayleaf.engine.language.sparse import Matrix, entries, ones, sums, with_values
from bayleaf.engine.progress import Progress
from bayleaf.engine.taxonomy.category import WORDLESS, Category
from bayleaf.engine.taxonomy.vectors import AdVectors

_WORDS, _CANDIDATES = 8, 40  # kept with each category, and considered for its label
_PHRASES, _CHARACTERS = 3, 40  # in a label
_OUTSIDE_HEADING = 0.35  # how much a use counts in an ad's text or landing page
_COVERED = 0.65  # a label is complete once it describes this share of the ads
_MINOR = 0.2  # a further phrase must describe this many new ads for each that the first does
_RIVAL = 0.8  # a label of one word takes a second if that is this share as good
_LONGER = 0.45  # "car insurance" replaces "insurance" if it is this share as common
_SEVERAL = 1.5  # uses, which a phrase needs
_ECHO = 0.3  # the appeal that is left to a word once it has named a category above


class Usage(NamedTuple):
    """The terms of one category."""

    columns: Ints  # sorted
    totals: Floats  # how much its ads use each;
    ads: Ints  # and, for each use, by which ad,
    terms: Ints  # of which of `columns`,
    weights: Floats  # and how prominently: 1 for once in the heading


class Labeller:
    def __init__(self, vectors: AdVectors, topicality: Floats | None = None) -> None:
        self._rows = {ad.id: row for row, ad in enumerate(vectors.ads)}
        self._names = vectors.names
        prominence = with_values(vectors.headings, vectors.headings.data**0.3 - _OUTSIDE_HEADING)
        self._uses: Matrix = prominence + ones(vectors.counts) * _OUTSIDE_HEADING
        self._totals = self._uses.sum(axis=0)
        self._appeal = (
            np.array([_wordiness(name) for name in self._names]) * (1 + vectors.headship) * ~vectors.is_pair
        )
        if topicality is not None:
            self._appeal *= topicality**0.5

    def name_below(self, parent: Category, progress: Progress, path: Sequence[str] = ()) -> None:
        """Name the categories that have no words yet, at every depth. `path` is that of `parent`."""
        if unnamed := [child for child in parent.children if not child.words and not child.is_bin]:
            progress.step("Naming categories")
            family = self._usage(parent)
            said = {word for label in path if "," not in label for word in label.split()}
            taken = {child.label.casefold() for child in parent.children}
            for child in sorted(unnamed, key=lambda child: -child.size):
                self._name(child, family, said, taken)
                taken.add(child.label.casefold())
        for child in parent.children:
            self.name_below(child, progress, (*path, child.label))

    def _usage(self, category: Category) -> Usage:
        rows = np.array(sorted(self._rows[ad.id] for ad in category.all_ads()), int)
        ads, columns, weights = entries(self._uses, rows)
        columns, terms = np.unique(columns, return_inverse=True)
        return Usage(columns, sums(terms, weights), ads, terms, weights)

    def _name(self, category: Category, family: Usage, said: set[str], taken: set[str]) -> None:
        usage = self._usage(category)
        of_family = usage.totals / family.totals[np.searchsorted(family.columns, usage.columns)]
        of_all = usage.totals / self._totals[usage.columns]
        appeal = self._appeal[usage.columns] * of_family**0.5 * of_all**0.25
        best = np.argsort(-appeal * usage.totals, kind="stable")[:_CANDIDATES].tolist()
        names = {term: self._names[usage.columns[term]] for term in best if appeal[term]}
        category.words = tuple(dict.fromkeys(names.values()))[:_WORDS]
        if not category.label:
            # Words from above are better than new ones that describe a minority.
            new = np.count_nonzero(
                usage.terms == next((term for term in names if names[term] not in said), -1)
            )
            echo = _ECHO if new >= (_COVERED if category.children else _LONGER) * category.size else 1
            fresh = {term: appeal[term] * (echo if name in said else 1) for term, name in names.items()}
            labels = self._labels(usage, fresh, category.size)
            category.label = next(label for label in labels if label.casefold() not in taken)

    def _labels(self, usage: Usage, appeal: dict[int, float], size: int) -> Iterator[str]:
        """The best label, and then others in case a sibling has it."""
        phrases: list[str] = []
        undescribed = np.ones(size)
        while appeal and len(phrases) < _PHRASES:
            gains = sums(usage.terms, usage.weights * undescribed[usage.ads])
            term = max(appeal, key=lambda term: appeal[term] * (gains[term] + 0.05 * usage.totals[term]))
            merit = appeal.pop(term) * usage.totals[term]
            phrase = self._phrase(usage, term)
            if not phrases:
                first_gain, first_merit = gains[term], merit
            elif not _fits(phrase, phrases):
                continue
            else:
                needed = 1 - undescribed.mean() < _COVERED and gains[term] >= _MINOR * first_gain
                rival = " " not in ", ".join(phrases) and merit >= _RIVAL * first_merit
                if not (needed or rival):
                    yield ", ".join(phrases)
                elif not needed and (joined := self._joined(usage, phrases[-1], phrase)):
                    phrase, phrases = joined, phrases[:-1]
            phrases.append(phrase)
            uses = usage.terms == term
            undescribed[usage.ads[uses]] *= np.maximum(1 - usage.weights[uses], 0)
        yield ", ".join(phrases) or WORDLESS
        yield from (f"{', '.join(phrases) or WORDLESS} {number}" for number in count(2))

    def _joined(self, usage: Usage, one: str, other: str) -> str | None:
        """The two words as one phrase, if ads write them so."""
        forms = {gap.join(pair) for gap in (" ", "") for pair in ((one, other), (other, one))}
        names = (self._names[column] for column in usage.columns[usage.totals >= _SEVERAL].tolist())
        return next((name for name in names if name in forms), None)

    def _phrase(self, usage: Usage, term: int) -> str:
        """The term, or the pair or compound in which it often stands."""
        name: str = self._names[usage.columns[term]]
        common = np.flatnonzero(
            usage.totals >= max(_LONGER * np.count_nonzero(usage.terms == term), _SEVERAL)
        )
        for other in common[np.argsort(-usage.totals[common], kind="stable")][:_CANDIDATES]:
            longer: str = self._names[usage.columns[other]]
            holds = name in (longer if JAPANESE.search(longer) else longer.split())
            if holds and len(name) < len(longer) <= _CHARACTERS and _wordiness(longer) == 1:
                return longer
        return name


def _wordiness(name: str) -> float:
    """Codes such as "xb200" name a category only if nothing else can, and scraps such as "oz" seldom."""
    if any(map(str.isdigit, name)):
        return 0.01
    return 0.5 if len(name) <= (2 if name.isascii() else 1) else 1


def _fits(phrase: str, phrases: list[str]) -> bool:
    """Whether it adds new words to a label, and leaves it short."""
    repeats = any(
        set(phrase.split()) & set(other.split()) or phrase in other or other in phrase for other in phrases
    )
    return not repeats and len(", ".join([*phrases, phrase])) <= _CHARACTERS
