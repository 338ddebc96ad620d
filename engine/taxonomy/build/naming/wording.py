"""Tells the words that make a good label from brands and features, and from codes and fragments."""

import re
from collections import Counter
from functools import cache

from bayleaf.engine.kernels import Floats, Ints
from bayleaf.engine.language.sparse import row_counts
from bayleaf.engine.language.static import are_common
from bayleaf.engine.taxonomy.build.features import AdFeatures
from bayleaf.engine.taxonomy.build.limits import FEWEST
from bayleaf.engine.taxonomy.build.vocabulary.mentions import cue_of
from bayleaf.engine.taxonomy.build.vocabulary.subjects import vocabulary

_HEAD = 0.5  # a word that ends this share of its titles' first phrases is a kind of goods,
_SOMETIMES_HEAD = 0.15  # or this share, if it is a hint of their aisle
_SHORT = 3  # letters, of which an unfamiliar word is an abbreviation or a fragment
_COMMONEST = 30  # words of some ads, which show their language
_ENGLISH = 0.2  # the share of those, by use, that are familiar, if they are in English
_MEASURE = 0.7  # the share of a word's uses that follow a number, if it is a measure
_COUNTED = re.compile(r" \d\d?[ -]([a-z]+)")
_CODE = re.compile(r"\d|^[^aeiouy\x80-\U0010ffff]+$|^[a-z]{1,2}$|^.$")


class Wording:
    def __init__(self, features: AdFeatures) -> None:
        self._names, self._is_pair, self._in_english = features.names, features.is_pair, features.in_english
        self._scraps: dict[str, bool] = {}
        self._measures = _measures(features)
        self._cues = {self._names[column] for column in (features.emphasis > 1).nonzero()[0]}
        self._headship = {
            self._names[column]: features.headship[column] for column in features.headship.nonzero()[0]
        }

    def is_kind(self, phrase: str, subject: int) -> bool:
        """Whether it names goods of an aisle or a department: "camera" is no phone, and "amd" no part."""
        departments, headship = vocabulary().departments, self._headship.get(last := phrase.split()[-1], 0)
        if not (shown := _cue(phrase)):
            return bool(headship >= _HEAD and not self.is_vague(last, subject))
        narrow = (each for each in shown if not vocabulary().subjects[each].parts)  # "apparel" is no kind
        related = [each for each in narrow if departments[each] == departments[subject]]
        if any(subject in (each, departments[each]) for each in related):
            return bool(names_goods(phrase) or headship >= _SOMETIMES_HEAD)
        return bool(headship >= _HEAD and related)

    def is_vague(self, phrase: str, subject: int) -> bool:
        """Whether it is one common word, such as "standard", that is no cue in this subject's department."""
        is_everyday = self._in_english and phrase.isascii() and _is_common(phrase)
        return is_everyday and not shows_department(phrase, vocabulary().departments[subject])

    def has_scrap(self, phrase: str) -> bool:
        """Whether it has a code such as "xb200", or a scrap such as "wh", or a measure."""
        if phrase not in self._scraps:
            self._scraps[phrase] = self._has_scrap(phrase)
        return self._scraps[phrase]

    def _has_scrap(self, phrase: str) -> bool:
        return phrase not in self._cues and any(
            _CODE.search(word)
            or word in self._measures
            or (self._in_english and len(word) <= _SHORT and not _is_common(word))
            for word in phrase.split()
            if word not in self._cues
        )

    def is_foreign(self, columns: Ints, uses: Floats) -> bool:
        """Whether ads with these terms are in another language than an English shop's, or just codes."""
        words = (-uses * ~self._is_pair[columns]).argsort(kind="stable")[:_COMMONEST]
        names = [self._names[column] for column in columns[words]]
        if not self._in_english or not all(name.isascii() for name in names[:1]):
            return False
        familiar = [name in self._cues or (len(name) > _SHORT and _is_common(name)) for name in names]
        return bool(uses[words] @ familiar < _ENGLISH * uses[words].sum())


def usual_name(phrase: str) -> str:
    """One word for a kind of goods, whether it is written "televisions" or "tv"."""
    return vocabulary().synonyms.get(phrase, [vocabulary().forms.get(phrase, phrase)])[0]


def broader(label: str) -> str:
    """The usual name of what it is a kind of, or "". A "led tv" is a tv."""
    *first, last = label.split()
    return usual_name(last) if first and not is_combined(label) else ""


def is_combined(phrase: str) -> bool:
    """Whether it is two goods of one aisle in one, such as a "washer dryer"."""
    first, _, last = phrase.partition(" ")
    return bool(last and phrase in vocabulary().forms and _cue(first).keys() & _cue(last).keys())


def names_goods(phrase: str) -> bool:
    """Whether the vocabulary is sure of it. A hint, such as "amd", may be a brand or a feature."""
    return 1 in _cue(phrase).values() or phrase in vocabulary().synonyms


def shows_department(phrase: str, department: int) -> bool:
    """Whether it is a cue of the department or of one of its aisles."""
    return any(vocabulary().departments[each] == department for each in _cue(phrase))


def _measures(features: AdFeatures) -> set[str]:
    """Words that mostly follow a number, as in "13 place dishwasher"."""
    counted = Counter(_COUNTED.findall("\n".join(ad.title for ad in features.ads).lower()))
    uses = row_counts(features.headings)
    words = (
        (features.names[column], uses[column])
        for column in ((uses >= FEWEST) & ~features.is_pair).nonzero()[0]
    )
    return {word for word, times in words if counted[word] >= _MEASURE * times}


@cache
def _cue(phrase: str) -> dict[int, float]:
    """How strongly it, or else its last word, shows each subject. "short" passes for "shorts"."""
    last = phrase.split()[-1]
    cue = cue_of(phrase) or cue_of(last) or cue_of(f"{last}s")
    return vocabulary().cues[cue] if cue else {}


@cache
def _is_common(word: str) -> bool:
    return not word.isascii() or bool(are_common([word])[0])
