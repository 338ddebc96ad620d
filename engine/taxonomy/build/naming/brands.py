"""Divides a large category of goods by brand, where kinds of goods do not divide it.

Clusters of dishwashers are a jumble of makes and features, each with only some of the ads that it fits.
Brands exclude each other, and product titles begin with them.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from bayleaf.engine.kernels import Ints
from bayleaf.engine.language.japanese import JAPANESE
from bayleaf.engine.language.sparse import entries
from bayleaf.engine.language.words import is_wordlike
from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.build.features import AdFeatures
from bayleaf.engine.taxonomy.build.limits import BRANCHES, FEWEST, ROOMY, SUBSTANTIAL
from bayleaf.engine.taxonomy.build.naming.family import Family
from bayleaf.engine.taxonomy.build.naming.kinds import is_said, only_qualifies
from bayleaf.engine.taxonomy.build.vocabulary.subjects import vocabulary
from bayleaf.engine.taxonomy.category import Category, label_key

_NO_WORD = -1
_BY_KIND = 2 / 3  # the share of a category that kinds must hold to divide it, or half that for distinct ones
_EACH, _TOGETHER = 0.01, 0.6  # the share of the ads that each brand needs, and all of them
_FIRST = 0.6  # the share of a brand's uses that begin a title
_ALWAYS = 0.9  # the share of those that go on with the same word, if that is part of the name
_LETTERS, _LETTERS_OF_SECOND = 2, 4  # the fewest in a brand's words; a shorter second word is a series


class Brands:
    def __init__(self, features: AdFeatures, rows_of: Callable[[Sequence[Ad]], Ints]) -> None:
        self._features, self._rows_of = features, rows_of

    @cached_property
    def _openings(self) -> Ints:
        """Two rows: the first term of each title, and the second."""
        lexicon = self._features.lexicon
        titles = lexicon.tokens[0].usable()
        starts = np.diff(titles.rows, prepend=-1) != 0
        openings = np.full((2, len(self._features.ads)), _NO_WORD)
        for row, places in zip(openings, (starts, np.roll(starts, 1) & ~starts), strict=True):
            row[titles.rows[places]] = lexicon.term_of[titles.words[places]]
        return openings

    def divide(self, family: Family) -> list[Category]:
        """The parent's new subcategories, if any: one for each brand.

        A named subcategory of goods from other makers stays as it is.
        """
        if not _needs_brands(family):
            return []
        ads = family.parent.all_ads()
        found = self._of(self._rows_of(ads))
        if found.count("") > (1 - _TOGETHER) * len(ads):
            return []
        brands = dict(zip((ad.id for ad in ads), found, strict=True))
        kept = [
            each
            for each in _distinct(family)
            if 2 * sum(not brands[ad.id] for ad in each.all_ads()) > each.size
        ]
        staying = {ad.id for each in kept for ad in each.all_ads()}
        moving = [ad for ad in ads if ad.id not in staying]
        taken = {"", *map(label_key, family.path), *(label_key(each.label) for each in kept)}
        sizes = Counter(brands[ad.id] for ad in moving).most_common()
        free = [
            (name, size) for name, size in sizes if not (label_key(name) in taken or is_said(name, family))
        ]
        chosen = {name: size for name, size in free[: max(BRANCHES - len(kept), 0)] if size >= FEWEST}
        if len(chosen) < 2 or sum(chosen.values()) < _TOGETHER * len(ads):
            return []
        goods: dict[str, list[Ad]] = defaultdict(list)
        for ad in moving:
            goods[brands[ad.id] if brands[ad.id] in chosen else ""].append(ad)
        rest = goods.pop("", [])
        new = [Category(label=brand, ads=some) for brand, some in goods.items()]
        family.replace_all(kept, new, rest)
        return new

    def _of(self, rows: Ints) -> list[str]:
        """Each ad's brand, or ""."""
        rows = self._features.originals[rows]  # so that variants stand together
        first, (ads, terms, _) = self._openings[0, rows], entries(self._features.headings, rows)
        words, leads = np.unique(first[first != _NO_WORD], return_counts=True)
        uses = np.bincount(terms, minlength=self._features.shape[1])[words]
        often = leads >= np.maximum(max(SUBSTANTIAL, _EACH * len(rows)), _FIRST * uses)
        brands = [word for word in words[often].tolist() if self._is_name(word, _LETTERS)]
        # A word that mostly comes before a brand, such as "refurbished", is none.
        has_two = np.bincount(ads[np.isin(terms, brands)], minlength=len(rows)) > 1
        brands = [brand for brand in brands if has_two[first == brand].mean() < 0.5]
        found, is_brand = np.full(len(rows), _NO_WORD), np.isin(terms, brands)
        found[ads[is_brand]] = terms[is_brand]  # for titles that begin otherwise
        names = {brand: self._name(brand, rows[first == brand]) for brand in brands}
        return [names.get(brand, "") for brand in np.where(np.isin(first, brands), first, found).tolist()]

    def _is_name(self, term: int, letters: int) -> bool:
        name = self._features.names[term]
        return bool(self._features.telling[term]) and len(name) >= letters and is_wordlike(name)

    def _name(self, brand: int, rows: Ints) -> str:
        """Such as "russell hobbs", from titles that begin with "russell", or "" for a scrap: "hk stock"."""
        seconds = np.bincount(self._openings[1, rows] + 1, minlength=2)[1:]
        second, names = int(seconds.argmax()), self._features.names
        is_double = seconds[second] >= _ALWAYS * len(rows) and self._is_name(second, _LETTERS_OF_SECOND)
        if re.fullmatch("[a-z]{2}", names[brand]) and (is_double or re.search("[aeiou]", names[brand])):
            return ""
        gap = "" if JAPANESE.search(names[brand]) else " "
        return names[brand] + gap + names[second] if is_double else names[brand]


def _needs_brands(family: Family) -> bool:
    """Whether the parent is a large category of goods that their kinds do not divide."""
    parent = family.parent
    if (
        parent.size <= ROOMY
        or family.levels < 0
        or parent.given
        or family.department not in vocabulary().goods
    ):
        return False
    by_kind, distinct = (sum(each.size for each in some) for some in (family.named, _distinct(family)))
    return max(by_kind, 2 * distinct) < _BY_KIND * parent.size


def _distinct(family: Family) -> list[Category]:
    """An aisle's subcategories that are more than varieties of its goods. Further down, none is."""
    return [each for each in family.named if family.is_aisle and not only_qualifies(each.label, family)]
