"""Labels from the words that most of a category's ads use and its siblings' ads do not."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from bayleaf.engine.kernels import Flags, Floats, Ints
from bayleaf.engine.language.japanese import JAPANESE
from bayleaf.engine.language.sparse import (
    Matrix,
    entries,
    ones,
    row_counts,
    scale_columns,
    sums,
    unit_rows,
    with_values,
)
from bayleaf.engine.language.topics import unit
from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.build.features import AdFeatures
from bayleaf.engine.taxonomy.build.limits import FEWEST
from bayleaf.engine.taxonomy.build.naming.wording import Wording, names_goods
from bayleaf.engine.taxonomy.build.vocabulary.mentions import leading_cues
from bayleaf.engine.taxonomy.build.vocabulary.subjects import UNKNOWN
from bayleaf.engine.taxonomy.category import WORDLESS, Category, label_key

_SEARCHED = 40  # terms of a category
_WORDS, _CANDIDATES = 8, 16  # kept with each category, and considered for its label
_COMMONEST = 25  # terms, among which a longer phrase is looked for
_PHRASES, _CHARACTERS = 3, 40  # in a label
_OUTSIDE_HEADING = 0.35  # how much a use counts in an ad's text or landing page
_COVERED = 0.65  # a label is complete once it describes this share of the ads
_MINOR = 0.2  # a further phrase must describe this many new ads for each that the first does
_RIVAL = 0.8  # a label of one word takes a second if that is this share as good
_LONGER = 0.6  # "car insurance" replaces "insurance" if it is this share as common
_SEVERAL = 1.5  # uses, which a phrase needs


class Usage(NamedTuple):
    """The terms of one category."""

    columns: Ints  # sorted
    totals: Floats  # how much its ads use each;
    ads: Ints  # and, for each use, by which ad,
    terms: Ints  # of which of `columns`,
    weights: Floats  # and how prominently: 1 for once in the heading

    @property
    def in_headings(self) -> Flags:
        return self.weights > 2 * _OUTSIDE_HEADING


class Label(NamedTuple):
    text: str
    users: Ints  # the rows of the ads that use one of its phrases,
    described: float  # and their share of the category
    share: float  # the category's, of the parent's uses of the first phrase
    is_echo: bool  # it has no word that the labels above it lack
    products: int  # in the category, where variants count once;
    leading: int  # those that use its first phrase,
    titled: int  # and those that do so in a heading
    is_kind: bool  # it says what the ads offer, and not just a brand or a feature
    is_legible: bool  # it is no code, fragment or vague word, and its ads are in the shop's language


class Labeller:
    def __init__(self, features: AdFeatures, topicality: Floats) -> None:
        self._rows = {ad.id: row for row, ad in enumerate(features.ads)}
        self._names, self._analyse, self._originals = features.names, features.analyse, features.originals
        self._members: dict[Category, Ints] = {}
        self._analysed: dict[str, set[str]] = {}
        self._wording, cues = Wording(features), leading_cues(features.mentions)
        self._kinds: list[str] = [cues[row] for row in features.originals.tolist()]
        prominence = with_values(features.headings, features.headings.data**0.3 - _OUTSIDE_HEADING)
        self._uses: Matrix = scale_columns(
            prominence + ones(features.counts) * _OUTSIDE_HEADING, features.telling * 1.0
        )
        self._uses.eliminate_zeros()
        self._places = np.zeros(len(self._names), int)  # scratch space for `usage`
        self._totals = self._uses.sum(axis=0)
        whole = ~features.is_pair | (features.emphasis > 1)  # "green tea" is one kind of thing
        self._appeal = (1 + features.headship) * whole * features.emphasis * topicality**0.5

    def rows(self, category: Category) -> Ints:
        if category not in self._members or len(self._members[category]) != category.size:
            own = self.rows_of(category.ads)
            self._members[category] = np.sort(np.concatenate([own, *map(self.rows, category.children)]))
        return self._members[category]

    def rows_of(self, ads: Sequence[Ad]) -> Ints:
        return np.array([self._rows[ad.id] for ad in ads], int)

    def forget(self, categories: Iterable[Category]) -> None:
        """For those that may have lost as many ads as they gained."""
        for category in categories:
            self._members.pop(category, None)

    def usage(self, category: Category) -> Usage:
        ads, columns, weights = entries(self._uses, self.rows(category))
        used = np.zeros(len(self._names), bool)
        used[columns] = True
        distinct = np.flatnonzero(used)  # far quicker than sorting
        self._places[distinct] = np.arange(len(distinct))
        terms = self._places[columns]
        return Usage(distinct, sums(terms, weights), ads, terms, weights)

    def label(
        self,
        category: Category,
        family: Usage,
        above: Sequence[str],
        taken: set[str],
        subject: int = UNKNOWN,
    ) -> tuple[tuple[str, ...], Label]:
        """The words that set a category apart in its parent's `family`, and a label that is not `taken`.

        It avoids the words of the labels `above`. Inside a known `subject`, it is one phrase.
        """
        usage, size = self.usage(category), category.size
        strict = subject != UNKNOWN
        shares = _of_family(usage, family)
        appeal = self._appeal_in(usage, shares)
        names = self._candidates(usage, appeal)
        said = {term for label in above for term in self._terms(label)}
        fresh = {
            term: appeal[term] for term, name in names.items() if not (said and self._terms(name) <= said)
        }
        fresh = fresh or {term: appeal[term] for term in names}
        labels = self._labels(usage, fresh, size, 1 if strict else _PHRASES)
        text, terms = next((text, terms) for text, terms in labels if label_key(text) not in taken)
        # A word that just one or two of its ads use describes no category.
        terms = [term for term in terms if np.count_nonzero(usage.terms == term) >= min(size, FEWEST)]
        users = self.rows(category)[_users(usage, terms)]
        # Where the titles only repeat the path, other words are slogans that happen to differ.
        echoes = [term for term in names if term not in fresh]
        titled, echoed = (
            len(_users(usage, some, usage.in_headings)) / max(size, 1) for some in (terms, echoes)
        )
        is_echo = self._terms(text) <= said or titled < _MINOR * echoed
        products, first = self._originals[self.rows(category)], usage.terms == (terms[0] if terms else -1)
        leading, in_titles = (products[usage.ads[uses]] for uses in (first, first & usage.in_headings))
        distinct, using, titling = (len(set(each.tolist())) for each in (products, leading, in_titles))
        first_phrase = text.split(", ")[0]
        described, share = len(users) / max(size, 1), shares[terms[0]] if terms else 0
        is_kind = self._wording.is_kind(first_phrase, subject)
        is_legible = not self._wording.has_scrap(first_phrase)
        if strict and is_legible and not names_goods(first_phrase):
            is_vague = self._wording.is_vague(first_phrase, subject)
            is_legible = not (is_vague or self._wording.is_foreign(usage.columns, usage.totals))
        return _words(names), Label(
            text, users, described, share, is_echo, distinct, using, titling, is_kind, is_legible
        )

    def words(self, category: Category, family: Usage) -> tuple[str, ...]:
        """Just the words, for a category that has its label."""
        usage = self.usage(category)
        return _words(self._candidates(usage, self._appeal_in(usage, _of_family(usage, family))))

    def _appeal_in(self, usage: Usage, of_family: Floats) -> Floats:
        of_all = usage.totals / self._totals[usage.columns]
        return np.asarray(self._appeal[usage.columns] * of_family**0.5 * of_all**0.25)

    def _candidates(self, usage: Usage, appeal: Floats) -> dict[int, str]:
        """The best terms, with their names. Codes and scraps count only if there is nothing else."""
        best = np.argsort(-appeal * usage.totals, kind="stable")[: np.count_nonzero(appeal)]
        best = best[:_SEARCHED]
        names = {
            term: self._names[column]
            for term, column in zip(best.tolist(), usage.columns[best].tolist(), strict=True)
        }
        words = (item for item in names.items() if not self._wording.has_scrap(item[1]))
        return dict(islice(words, _CANDIDATES)) or names

    def kind_of(self, ad: Ad) -> str:
        """The cue that says what an ad and its variants offer, or ""."""
        return self._kinds[self._rows[ad.id]]

    def is_new_kind(self, cue: str, above: Sequence[str], subject: int) -> bool:
        """Whether it names goods of the subject that the labels `above` do not."""
        is_said = any(self._terms(cue) <= self._terms(label) for label in above)
        return self._wording.is_kind(cue, subject) and not is_said

    def profile(self, category: Category, family: Usage) -> Floats:
        """How much it uses each term of its parent's `family`, as a unit vector."""
        usage, profile = self.usage(category), np.zeros(len(family.columns))
        profile[np.searchsorted(family.columns, usage.columns)] = usage.totals * self._appeal[usage.columns]
        return np.asarray(unit(np.sqrt(profile[None]))[0])

    def vectors(self, ads: Sequence[Ad]) -> Matrix:
        """A unit row for each ad, of the terms that it shares with another of them."""
        uses = self._uses[self.rows_of(ads)]
        users = row_counts(uses)
        return unit_rows(scale_columns(uses, (users > 1) * np.log((len(ads) + 1) / (users + 1)) ** 0.5))

    def overlap(self, one: str, other: str) -> bool:
        """Whether two labels have a word in common."""
        return bool(self._terms(one) & self._terms(other))

    def _terms(self, text: str) -> set[str]:
        if text not in self._analysed:
            chunks = text.split()
            self._analysed[text] = (
                {term for term, _ in self._analyse(text) if term}
                if chunks == [text]
                else set().union(*map(self._terms, chunks))
            )
        return self._analysed[text]

    def _labels(
        self, usage: Usage, appeal: dict[int, float], size: int, most: int
    ) -> Iterator[tuple[str, list[int]]]:
        """The best label with its terms, and then others in case it is taken."""
        terms: list[int] = []
        phrases: list[str] = []
        undescribed, titled = np.ones(size), np.bincount(usage.terms, usage.in_headings) > 0
        common = np.flatnonzero(usage.totals >= _SEVERAL)
        commonest = common[np.argsort(-usage.totals[common], kind="stable")][:_COMMONEST].tolist()
        while len(phrases) < most:
            gains = sums(usage.terms, usage.weights * undescribed[usage.ads])
            left = np.array(list(appeal), int)
            worth = np.array(list(appeal.values())) * (gains[left] + 0.05 * usage.totals[left])
            for term in left[np.argsort(-worth, kind="stable")].tolist():
                merit = appeal.pop(term) * usage.totals[term]
                if not terms or titled[term] or not titled[terms[0]]:
                    phrase = self._phrase(usage, term, commonest)
                    if _fits(phrase, phrases):
                        break
            else:
                break
            if not phrases:
                first_gain, first_merit = gains[term], merit
            else:
                least = max(_MINOR * first_gain, min(first_gain, _SEVERAL))  # one stray ad is not named
                needed = 1 - undescribed.mean() < _COVERED and gains[term] >= least
                rival = " " not in ", ".join(phrases) and merit >= _RIVAL * first_merit
                if not (needed or rival):
                    yield ", ".join(phrases), terms
                elif not needed and (joined := self._joined(usage, phrases[-1], phrase)):
                    phrase, phrases = joined, phrases[:-1]
            phrases.append(phrase)
            terms.append(term)
            uses = usage.terms == term
            undescribed[usage.ads[uses]] *= np.maximum(1 - usage.weights[uses], 0)
        yield ", ".join(phrases) or WORDLESS, terms
        yield from ((f"{', '.join(phrases) or WORDLESS} {number}", terms) for number in count(2))

    def _joined(self, usage: Usage, one: str, other: str) -> str | None:
        """The two words as one phrase, if ads write them so."""
        forms = {gap.join(pair) for gap in (" ", "") for pair in ((one, other), (other, one))}
        names = (self._names[column] for column in usage.columns[usage.totals >= _SEVERAL].tolist())
        return next((name for name in names if name in forms), None)

    def _phrase(self, usage: Usage, term: int, commonest: list[int]) -> str:
        """The term, or the pair or compound among the `commonest` terms in which it often stands."""
        name: str = self._names[usage.columns[term]]
        for other in commonest:
            longer: str = self._names[usage.columns[other]]
            holds = name in longer and (name in longer.split() or JAPANESE.search(longer))
            if holds and len(name) < len(longer) <= _CHARACTERS and not self._wording.has_scrap(longer):
                least = max(_LONGER * np.count_nonzero(usage.terms == term), _SEVERAL)
                return longer if usage.totals[other] >= least else name
        return name


def _of_family(usage: Usage, family: Usage) -> Floats:
    """The share that a category has of its parent's uses of each term."""
    return np.asarray(usage.totals / family.totals[np.searchsorted(family.columns, usage.columns)])


def _words(names: dict[int, str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for name in names.values() if " " not in name))[:_WORDS]


def _users(usage: Usage, terms: list[int], among: Flags | bool = True) -> Ints:
    """Which ads use any of the terms, counting only some uses."""
    wanted = np.zeros(len(usage.columns), bool)
    wanted[terms] = True
    return np.flatnonzero(np.bincount(usage.ads[wanted[usage.terms] & among]))


def _fits(phrase: str, phrases: list[str]) -> bool:
    """Whether it adds new words to a label, and leaves it short."""
    words = phrase.split()
    # "green tea, black tea" is fine, and "running shoes, trail running" is not.
    repeats = any(
        phrase in other or other in phrase or words[0] in other.split() or other.split()[0] in words
        for other in phrases
    )
    return not repeats and len(", ".join([*phrases, phrase])) <= _CHARACTERS
