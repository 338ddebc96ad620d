"""Tells English from other languages, since static vectors read nothing else."""

from collections.abc import Sequence
from functools import cache

from bayleaf.engine.language.words import stop_words
from bayleaf.engine.taxonomy.match.safety.vocabulary import words_of

_OTHERS = ("de", "es", "fr", "id", "it", "nl", "pl", "pt", "sv", "tr")
_SAMPLE = 500  # characters


def is_english(text: str) -> bool | None:
    """None if the text does not show it, as a product's name often does not."""
    words = words_of(text[:_SAMPLE])
    english = sum(map(stop_words("en").__contains__, words))
    if 4 * english > len(words) > 4:
        return True
    foreign = sum(word in foreign_words() or not word.isascii() for word in words)
    if foreign > max(2 * english + 1, len(words) / 4) or not any(map(str.isascii, words)):
        return False
    return True if english > max(foreign, 1) else None


def mostly_english(texts: Sequence[str]) -> bool:
    verdicts = list(map(is_english, texts))
    return verdicts.count(True) > verdicts.count(False)


@cache
def foreign_words() -> frozenset[str]:
    """Other languages' short stop words. Among the longer ones are many English words."""
    words = frozenset[str]().union(*map(stop_words, _OTHERS)) - stop_words("en")
    return frozenset(word for word in words if 1 < len(word) <= 4)
