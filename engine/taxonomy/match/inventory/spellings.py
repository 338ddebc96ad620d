"""Reads the word lists of this folder, and finds their words on a page or in ads."""

import tomllib
from array import array
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import compress, count, repeat
from pathlib import Path
from typing import Any

import numpy as np

from bayleaf.engine.kernels import Floats
from bayleaf.engine.language.lexicon import GAP_NUMBER, Lexicon, Tokens
from bayleaf.engine.language.sparse import Matrix, ones, tally
from bayleaf.engine.taxonomy.build.vocabulary.subjects import forms_of

_FIRST_WORDS, _FIRST = 8, 0.75  # what a word gains by standing in a page's title or first words


class Spellings:
    """Words, and phrases of two words, that show themes. Plurals are understood."""

    def __init__(self, themes: Sequence[Mapping[str, float]]) -> None:
        """Each theme has its words, and how strongly each shows it."""
        self.size = len(themes)
        shown: dict[str, dict[int, float]] = defaultdict(dict)
        for theme, words in enumerate(themes):
            for spelling, word in forms_of(words).items():
                shown[spelling][theme] = words[word]
        self._shown = dict(shown)
        self._first_words = frozenset(phrase.split()[0] for phrase in shown if " " in phrase)

    def said(self, words: list[str]) -> Floats:
        """How much a page says of each theme. Different words count for more than one that is repeated."""
        found, said = self._with_phrases(words), array("f", bytes(4 * self.size))
        first = set(found[:_FIRST_WORDS])
        for word, uses in Counter(filter(self._shown.__contains__, found)).items():
            weight = 1.5 - 0.5 / uses + _FIRST * (word in first)
            for theme, strength in self._shown[word].items():
                said[theme] += strength * weight
        return np.asarray(said)

    def in_texts(self, lexicon: Lexicon, tokens: Tokens, texts: int) -> Matrix:
        """For each text, how many different words it has of each theme."""
        starts = np.flatnonzero(np.diff(tokens.rows)) + 1  # no phrase runs on into the next text
        rows, words = (np.insert(each, starts, GAP_NUMBER) for each in tokens)
        found = self._with_phrases(np.array(lexicon.spellings, object)[words].tolist())
        numbers = dict(zip(self._shown, count()))
        columns = np.fromiter(map(numbers.get, found, repeat(-1)), np.int32, len(found))
        uses = tally(rows[columns >= 0], columns[columns >= 0], (texts, len(numbers)))
        links = np.array([(numbers[word], theme) for word, shown in self._shown.items() for theme in shown])
        return ones(uses) @ tally(links[:, 0], links[:, 1], (len(numbers), self.size))

    def _with_phrases(self, words: list[str]) -> list[str]:
        """A phrase replaces its words. Of two that overlap, the later wins, since it has the main noun."""
        found = list(words)
        for place in compress(count(), map(self._first_words.__contains__, words[:-1])):
            if (phrase := f"{words[place]} {words[place + 1]}") in self._shown:
                found[place : place + 2] = "", phrase
        return found


@cache
def word_lists(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text("utf-8"))
