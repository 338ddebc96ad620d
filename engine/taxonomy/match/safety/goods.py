"""Restricted goods: which ads offer them, and which pages may show those ads.

Sets of goods are bit masks, in the order of `RESTRICTED_GOODS`.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import cache

import numpy as np

from bayleaf.engine.kernels import Flags, Floats, Ints
from bayleaf.engine.language.sparse import mean_rows, membership
from bayleaf.engine.pages.content import PageContent
from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.match.rules import RESTRICTED_GOODS
from bayleaf.engine.taxonomy.match.safety.english import is_english
from bayleaf.engine.taxonomy.match.safety.tone import tone_of
from bayleaf.engine.taxonomy.match.safety.vocabulary import (
    PLAIN,
    Phrases,
    Sign,
    phrases_in,
    points_needed,
    read_vocabulary,
    running_words,
    signs_in,
    without,
    words_of,
)

_TEXT = 4000  # characters read from each part of an ad or a page
_BODY = 0.5  # the worth of a phrase in an ad's text, against one in its title
_FROM_CATEGORY = 6, 4.5  # the points from a category full of the goods, for an ad with and without its own
_USES = 3  # of one phrase that count on a page
_HOSTILE = 0.003  # the tone from which a page is taken to be against the goods
_KINDS = len(RESTRICTED_GOODS)


def goods_of_ads(ads: Sequence[Ad], landing: Mapping[str, Sequence[str]], homes: Ints, binned: Flags) -> Ints:
    """For each ad, the goods that it offers and, in the bits above those, the goods that it mentions.

    Brands and parts often name no goods, so an ad also takes points from the others of its category.
    """
    points: Floats = np.zeros((len(ads), _KINDS), np.float32)
    for row, ad in enumerate(ads):
        body = " ".join((ad.text[:_TEXT], *landing.get(ad.id, ())))
        worths: dict[tuple[str, Sign], float] = {}
        for text, worth in ((body, _BODY), (" ".join((ad.title[:_TEXT], *ad.keywords)), 1)):
            for use in _signs().find(words_of(text)) if text else ():
                worths[use.phrase, use.sign] = worth
        for (_, sign), worth in worths.items():
            if sign.points:
                points[row, RESTRICTED_GOODS.index(sign.subject)] += worth * sign.points
    shares = (mean_rows(membership(homes)) @ (points >= PLAIN).astype(np.float32))[homes]
    points += np.where(points > 0, *_FROM_CATEGORY) * shares * ~binned[:, None]
    return np.asarray(np.hstack([points >= PLAIN, points >= PLAIN * _BODY]) @ (1 << np.arange(2 * _KINDS)))


def barred_goods(page: PageContent, lifted: Collection[str] = ()) -> int:
    """The goods that a page is not about. If it speaks against some, even a mention of those is barred."""
    words = running_words(page.title[:_TEXT], ". ".join(page.headings)[:_TEXT], page.text[:_TEXT])
    uses = _signs().find(words)
    against = [use.sign.subject for use in _objections().find(words)] if uses else []
    needed, barred = points_needed(words), 0
    names_any = any(use.sign.points > 1 and use.sign.subject not in lifted for use in uses)
    hostile = names_any and (against.count("") >= needed // PLAIN or _sounds_hostile(without(words, uses)))
    for bit, goods in enumerate(RESTRICTED_GOODS):
        if goods not in lifted:
            own = [use for use in uses if use.sign.subject == goods]
            phrases = [use.phrase for use in own]
            points = sum(use.sign.points * min(1, _USES / phrases.count(use.phrase)) for use in own)
            named = any(use.sign.points > 1 for use in own)
            if own and (goods in against or (named and hostile)):
                barred |= 1 << bit | 1 << bit + _KINDS
            elif points < needed or not named:
                barred |= 1 << bit
    return barred


def _sounds_hostile(text: str) -> bool:
    return is_english(text) is not False and tone_of(text, "goods.txt")[1] > _HOSTILE


@cache
def _signs() -> Phrases:
    return signs_in(read_vocabulary("goods.toml"), RESTRICTED_GOODS)


@cache
def _objections() -> Phrases:
    tables = read_vocabulary("goods.toml")
    listed = {"": tables["against"]} | {goods: tables[goods]["against"] for goods in RESTRICTED_GOODS}
    return Phrases({phrase: Sign(goods) for goods in listed for phrase in phrases_in(listed[goods])})
