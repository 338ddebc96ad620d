"""Reads `themes.toml`, and finds listed words on a page."""

import tomllib
from functools import cache, cached_property
from itertools import compress, count
from pathlib import Path
from typing import TypeVar

from bayleaf.engine.taxonomy.build.vocabulary.subjects import plural

_Meaning = TypeVar("_Meaning")


class Spellings(dict[str, _Meaning]):
    """What each of some words, or phrases of two words, stands for."""

    def among(self, words: list[str]) -> list[str]:
        """Those that a page uses. A phrase replaces the words that it is made of."""
        found = list(words)
        for place in compress(count(), map(self._first_words.__contains__, words[:-1])):
            if (phrase := f"{words[place]} {words[place + 1]}") in self:
                found[place : place + 2] = "", phrase
        return list(filter(self.__contains__, found))

    @cached_property
    def _first_words(self) -> frozenset[str]:
        return frozenset(phrase.split()[0] for phrase in self if " " in phrase)


@cache
def themes(table: str) -> dict[str, list[str]]:
    listed = tomllib.loads(Path(__file__).with_name("themes.toml").read_text("utf-8"))[table]
    return {name: [word.replace("-", " ") for word in words.split()] for name, words in listed.items()}


def with_plurals(words: list[str]) -> list[str]:
    return [*words, *map(plural, words)]
