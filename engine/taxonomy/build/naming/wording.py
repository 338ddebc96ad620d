"""Tells the words that make a good label from brands and features, and from codes and fragments."""

import re
from collections.abc import Sequence
from functools import cache, reduce
from operator import and_

from bayleaf.engine.kernels import Floats, Ints
from bayleaf.engine.language.static import are_common
from bayleaf.engine.taxonomy.build.features import AdFeatures
from bayleaf.engine.taxonomy.build.vocabulary.mentions import look_up
from bayleaf.engine.taxonomy.build.vocabulary.subjects import vocabulary

_HEAD = 0.5  # a word that ends this share of its titles' first phrases is a kind of goods
_SHORT = 3  # letters, of which an unfamiliar word is an abbreviation or a fragment
_ENGLISH = 0.2  # the share of some ads' words that are familiar, if they are in English
_CODE = re.compile(r"\d|^[^aeiouy\x80-\U0010ffff]+$|^[a-z]{1,2}$|^.$")


class Wording:
    def __init__(self, features: AdFeatures) -> None:
        self._names, self._is_pair, self._in_english = features.names, features.is_pair, features.in_english
        self._cues = {self._names[column] for column in (features.emphasis > 1).nonzero()[0]}
        self._heads = {self._names[column] for column in (features.headship >= _HEAD).nonzero()[0]}

    def is_kind(self, phrase: str) -> bool:
        return bool(_departments(phrase)) or phrase.split()[-1] in self._heads

    def go_together(self, phrases: Sequence[str]) -> bool:
        """Whether all are goods of one department, as in "gloves, scarf"."""
        return bool(reduce(and_, map(_departments, phrases)))

    def is_vague(self, phrase: str) -> bool:
        """Whether it is one everyday word that names no goods, such as "ultra" or "comfort"."""
        return self._in_english and phrase.isascii() and not self.is_kind(phrase) and _is_common(phrase)

    def has_scrap(self, phrase: str) -> bool:
        """Whether it has a code such as "xb200", or a scrap such as "wh"."""
        return phrase not in self._cues and any(
            _CODE.search(word) or (self._in_english and len(word) <= _SHORT and not _is_common(word))
            for word in phrase.split()
            if word not in self._cues
        )

    def is_foreign(self, columns: Ints, uses: Floats) -> bool:
        """Whether ads with these terms are in another language than an English shop's, or just codes."""
        words = ~self._is_pair[columns]
        names = [self._names[column] for column in columns[words]]
        if not self._in_english or not all(name.isascii() for name in names[:1]):
            return False
        familiar = [name in self._cues or (len(name) > _SHORT and _is_common(name)) for name in names]
        return bool(uses[words] @ familiar < _ENGLISH * uses[words].sum())


def _departments(phrase: str) -> int:
    """A bit for each department that it, or else its last word, is a cue for. "short" passes for "shorts"."""
    last = phrase.split()[-1]
    found = (look_up(form, _department_bits()) for form in (phrase, last, f"{last}s"))
    return next((bits for bits in found if bits > 0), 0)


@cache
def _department_bits() -> dict[str, int]:
    departments, cues = vocabulary().departments.tolist(), vocabulary().cues
    return {
        form: sum({1 << departments[subject] for subject in cues[cue]})
        for form, cue in vocabulary().forms.items()
    }


@cache
def _is_common(word: str) -> bool:
    return not word.isascii() or bool(are_common([word])[0])
