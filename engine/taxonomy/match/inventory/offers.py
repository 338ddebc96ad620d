"""Tells ads that would look like the same offer twice."""

import re
from functools import cache
from itertools import pairwise
from typing import NamedTuple, Self

from bayleaf.engine.language.words import FAMILY
from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.build.vocabulary.attributes import attribute_words
from bayleaf.engine.taxonomy.build.vocabulary.subjects import vocabulary
from bayleaf.engine.taxonomy.match.inventory.words import AdIndex

# The share of words that two titles have in common; less if they have one page, or one opening and text.
_ALIKE, _ALIKE_TWINS = 0.7, 0.4
_STEM, _OWN = 4, 2  # beside so many shared words, so few of its own make no other product
_OPTION = re.compile(r" [-–|(]|, ")
_BED_SIZES = frozenset(("single", "twin", "double", "queen", "king"))  # elsewhere they are goods or brands


class Offer(NamedTuple):
    ad: Ad
    terms: frozenset[str]  # of its title, without sizes and colours
    opening: str  # its title before any option, such as " - Mustard"

    @classmethod
    def of(cls, ad: Ad, index: AdIndex, languages: tuple[str, ...]) -> Self:
        attributes = _attributes(languages)
        for text in (ad.title, ad.text):
            terms = frozenset(
                term
                for (term, spelling, _), (_, following, _) in pairwise([*index.words(text), ("", "", 0)])
                if term and not (term.startswith(FAMILY) or spelling[0].isdigit())
                # Green tea is a kind of tea, and no colour of it.
                if spelling not in attributes or f"{spelling} {following}" in vocabulary().forms
            )
            if terms:
                break
        return cls(ad, terms or frozenset([ad.title.casefold()]), _OPTION.split(ad.title)[0])

    def repeats(self, other: Self) -> bool:
        one, another = self.ad, other.ad
        if one.product and one.product == another.product:
            return True
        twins = one.text and one.text == another.text and self.opening == other.opening
        least = _ALIKE_TWINS if twins or (one.url and one.url == another.url) else _ALIKE
        shared = len(self.terms & other.terms)
        variants = shared >= max(_STEM, len(self.terms) - _OWN, len(other.terms) - _OWN)  # such as flavours
        return variants or shared >= least * len(self.terms | other.terms)


@cache
def _attributes(languages: tuple[str, ...]) -> frozenset[str]:
    return attribute_words(languages) | _BED_SIZES
