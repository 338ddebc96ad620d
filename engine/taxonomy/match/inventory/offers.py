"""Tells ads that would look like the same offer twice."""

from typing import NamedTuple, Self

from bayleaf.engine.language.words import FAMILY
from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.build.vocabulary.attributes import attribute_words
from bayleaf.engine.taxonomy.match.inventory.words import AdIndex

# The share of their words that two titles have in common; less if the ads have one page or one text.
_ALIKE, _ALIKE_TWINS = 0.7, 0.4
_STEM, _OWN = 4, 2  # beside so many shared words, so few of its own make no other product
_BED_SIZES = frozenset(("single", "twin", "double", "queen", "king"))  # elsewhere they are goods or brands


class Offer(NamedTuple):
    ad: Ad
    terms: frozenset[str]  # of its title, without sizes and colours

    @classmethod
    def of(cls, ad: Ad, index: AdIndex, languages: tuple[str, ...]) -> Self:
        attributes = attribute_words(languages)
        for text in (ad.title, ad.text):
            terms = frozenset(
                term
                for term, spelling, _ in index.words(text)
                if term and not (term.startswith(FAMILY) or spelling[0].isdigit())
                if spelling not in attributes and spelling not in _BED_SIZES
            )
            if terms:
                break
        return cls(ad, terms or frozenset([ad.title.casefold()]))

    def repeats(self, other: Self) -> bool:
        if self.ad.product and self.ad.product == other.ad.product:
            return True
        one, another = self.ad, other.ad
        twins = (one.url and one.url == another.url) or (one.text and one.text == another.text)
        least = _ALIKE_TWINS if twins else _ALIKE
        shared = len(self.terms & other.terms)
        variants = shared >= max(_STEM, len(self.terms) - _OWN, len(other.terms) - _OWN)  # such as flavours
        return variants or shared >= least * len(self.terms | other.terms)
