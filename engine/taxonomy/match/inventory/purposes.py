"""Goods that are made for one audience or pursuit, such as pool heaters, suit the pages that mention it."""

from functools import cache

import numpy as np

from bayleaf.engine.kernels import Flags, Floats, Ints
from bayleaf.engine.language.lexicon import Lexicon
from bayleaf.engine.taxonomy.build.vocabulary.subjects import vocabulary
from bayleaf.engine.taxonomy.match.inventory.cache import IndexArrays
from bayleaf.engine.taxonomy.match.inventory.themes import Spellings, themes, with_plurals
from bayleaf.engine.taxonomy.match.inventory.words import AdIndex

# An ad's stake in a purpose is this many times the weight of its words for it, up to a limit. It loses that
# part of its score where the purpose is not mentioned, and gains a part of it where the page has those words.
_STAKE, _MOST_STAKE, _GAIN = 3, 0.75, 0.1
_MENTIONED = 0.2  # the strength at which a page's subject mentions a purpose
_BYTE = 255


class Purposes:
    def __init__(self, arrays: IndexArrays) -> None:
        self._stakes = arrays["purposes"]

    def welcome(self, words: list[str], subjects: Floats, rows: Ints) -> Floats:
        """The factor of each ad's score, beside a page with these words and strengths of subjects."""
        named = [_purposes()[word] for word in _purposes().among(words)]
        unmentioned = subjects_of_purposes() @ subjects < _MENTIONED
        unmentioned[named] = False
        stakes = self._stakes.take(rows, axis=0)
        gains = _GAIN * stakes[:, named].max(axis=1, initial=0)
        return np.asarray(1 + (gains - (stakes * unmentioned).max(axis=1)) / _BYTE)


def purpose_arrays(lexicon: Lexicon, index: AdIndex) -> IndexArrays:
    """All that `Purposes` needs."""
    listed = themes("purposes").values()
    weights = np.column_stack([np.sum(list(map(index.uses, phrases)), axis=0) for phrases in listed])
    weights *= _named(lexicon, len(weights))
    return {"purposes": (_BYTE * np.minimum(_STAKE * weights, _MOST_STAKE)).astype(np.uint8)}


def _named(lexicon: Lexicon, count: int) -> Flags:
    """The purposes that each ad names by their spelling. By its stem, "fish oil" would be for fishing."""
    listed = themes("purposes").values()
    words = sorted({word for phrases in listed for phrase in phrases for word in phrase.split()})
    numbers = {form: number for number, word in enumerate(words) for form in with_plurals([word])}
    number_of = np.array([numbers.get(spelling, -1) for spelling in lexicon.spellings], np.int16)
    users = np.zeros((len(words) + 1, count), bool)  # the last row is for all other words
    for tokens in lexicon.tokens:
        users[number_of[tokens.words], tokens.rows] = True

    def use(phrase: str) -> Flags:
        return np.asarray(users[[numbers[word] for word in phrase.split()]].all(axis=0))

    return np.column_stack([np.any(list(map(use, phrases)), axis=0) for phrases in listed])


@cache
def subjects_of_purposes() -> Floats:
    """For each purpose, ones at the subject that it is, if any, and at that subject's aisles."""
    names = np.array([subject.english for subject in vocabulary().subjects])
    purposes = np.array(list(themes("purposes")))[:, None]
    return np.asarray((purposes == names) | (purposes == names[vocabulary().departments]), np.float32)


@cache
def _purposes() -> Spellings[int]:
    listed = enumerate(themes("purposes").values())
    return Spellings({word: number for number, words in listed for word in with_plurals(words)})
