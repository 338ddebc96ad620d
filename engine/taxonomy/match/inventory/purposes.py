"""Goods that are made for one audience or pursuit, such as pool heaters, suit the pages that mention it."""

from functools import cache

import numpy as np

from bayleaf.engine.kernels import Floats, Ints
from bayleaf.engine.language.lexicon import Lexicon
from bayleaf.engine.language.words import listed
from bayleaf.engine.taxonomy.build.vocabulary.subjects import vocabulary
from bayleaf.engine.taxonomy.match.inventory.cache import IndexArrays
from bayleaf.engine.taxonomy.match.inventory.spellings import Spellings, word_lists

# An ad has a stake in each purpose that it names. It loses that part of its score where the purpose is not
# mentioned, and gains a part of it where the page has the purpose's words.
_STAKES = 0.75, 0.4, 0.4  # in its heading, its text and its landing keywords
_GAIN = 0.1
_MENTIONED = 0.2  # the strength at which a page's subject mentions a purpose
_BYTE = 255


class Purposes:
    def __init__(self, arrays: IndexArrays) -> None:
        self._stakes = arrays["purposes"]

    def welcome(self, words: list[str], subjects: Floats, rows: Ints) -> Floats:
        """The factor of each ad's score, beside a page with these words and strengths of subjects."""
        named = _spellings().said(words).nonzero()[0]
        unmentioned = subjects_of_purposes() @ subjects < _MENTIONED
        unmentioned[named] = False
        stakes = self._stakes.take(rows, axis=0)
        gains = _GAIN * stakes[:, named].max(axis=1, initial=0)
        return np.asarray(1 + (gains - (stakes * unmentioned).max(axis=1)) / _BYTE)


def purpose_arrays(lexicon: Lexicon, count: int) -> IndexArrays:
    """All that `Purposes` needs."""
    stakes = np.zeros((count, _spellings().size), np.uint8)
    for stake, tokens in sorted(zip(_STAKES, lexicon.tokens, strict=True), key=lambda field: field[0]):
        stakes[_spellings().in_texts(lexicon, tokens, count).nonzero()] = _BYTE * stake
    return {"purposes": stakes}


@cache
def subjects_of_purposes() -> Floats:
    """For each purpose, ones at the subject that it is, if any, and at that subject's aisles."""
    names = np.array([subject.english for subject in vocabulary().subjects])
    purposes = np.array(list(word_lists("themes")["purposes"]))[:, None]
    return np.asarray((purposes == names) | (purposes == names[vocabulary().departments]), np.float32)


@cache
def _spellings() -> Spellings:
    return Spellings(
        [dict.fromkeys(listed(words), 1.0) for words in word_lists("themes")["purposes"].values()]
    )
