"""Tells ads that would look like the same offer twice."""

from typing import NamedTuple, Self

from bayleaf.engine.language.words import FAMILY
from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.match.inventory.words import AdIndex

_ALIKE, _ALIKE_ON_ONE_PAGE = 0.7, 0.4  # the share of their words that two titles have in common
_STEM = 4  # shared words, beside which one word apiece makes no other product
_VARIANTS = frozenset(
    """xxs xs sm md lg xl xxl xxxl small medium large extra mini size sizes twin single double queen king
    pack packs pk pcs count ct mg kg oz fl lb lbs ml cl litre litres liter liters mm cm inch inches ft gb tb
    black white silver grey gray graphite gold red blue navy green yellow orange pink purple brown beige
    ブラック ホワイト シルバー グレー レッド ブルー ピンク 黒 白 赤 青 サイズ セット パック グラム""".split()  # noqa: SIM905
)


class Offer(NamedTuple):
    ad: Ad
    terms: frozenset[str]  # of its title, without sizes and colours

    @classmethod
    def of(cls, ad: Ad, index: AdIndex) -> Self:
        for text in (ad.title, ad.text):
            terms = frozenset(
                term
                for term, spelling, _ in index.words(text)
                if term and not (term.startswith(FAMILY) or spelling[0].isdigit() or spelling in _VARIANTS)
            )
            if terms:
                break
        return cls(ad, terms or frozenset([ad.title.casefold()]))

    def repeats(self, other: Self) -> bool:
        if self.ad.product and self.ad.product == other.ad.product:
            return True
        least = _ALIKE_ON_ONE_PAGE if self.ad.url and self.ad.url == other.ad.url else _ALIKE
        shared = len(self.terms & other.terms)
        variants = shared >= _STEM and len(self.terms ^ other.terms) <= 2  # such as two flavours
        return variants or shared >= least * len(self.terms | other.terms)
