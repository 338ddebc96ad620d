"""Finds listed words and phrases in English and Japanese text.

The vocabulary files part their phrases with semicolons or line ends. Braces hold alternatives, as in
`murder{,s,ed}`, `$name` stands for any word of a list, and `$number` for one below 1,000.
Case counts for nothing, and neither does punctuation within a sentence.
"""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import compress, count, product, repeat
from operator import contains, or_
from pathlib import Path
from typing import Any, NamedTuple

from bayleaf.engine.language.japanese import JAPANESE
from bayleaf.engine.language.words import fold

PLAIN = 3  # the points of a phrase that needs no company
FULL_STOP = "\0"  # stands for the end of a sentence, and counts as a word
_POINTS = {"hints": 1, "strong": 2, "plain": PLAIN}
_SHORT = 80  # words; a longer text needs more points to be about a subject
_UNSPACED = "\u3005\u3041-\u30fa\u30fc\u3400-\u9fff"
_WORD = re.compile(f"[{_UNSPACED}]|[^\\W_{_UNSPACED}]+|[、。{FULL_STOP}]")
_ASCII_SPACES = bytes(code if chr(code).isalnum() or chr(code) == FULL_STOP else 32 for code in range(256))
_SENTENCE_END = re.compile(r"[.!?]\s")
_NUMBERS = " ".join(map(str, range(1000)))
_END = ""  # the key of a phrase's sign in the trie


class Sign(NamedTuple):
    """What a phrase points to, and how strongly."""

    subject: str = ""
    points: int = 0


class Use(NamedTuple):
    start: int  # the places of its words
    end: int
    phrase: str
    sign: Sign


def words_of(text: str) -> list[str]:
    """Each Japanese character counts as a word."""
    return _words_and_stops(text.replace(FULL_STOP, " "))


def running_words(*texts: str) -> list[str]:
    """With a full stop after each sentence, so that "He was dead. Last week..." does not hold "dead last"."""
    stop = f" {FULL_STOP} "
    marked = (_SENTENCE_END.sub(stop, text.replace(FULL_STOP, " ")) + stop for text in texts if text)
    return _words_and_stops("".join(marked))


def _words_and_stops(text: str) -> list[str]:
    if text.isascii():
        return text.encode().lower().translate(_ASCII_SPACES).decode().split()
    return _WORD.findall(fold(text))


def points_needed(words: Sequence[str]) -> float:
    """To show that a text is about a subject, and does not merely mention it."""
    characters = len("".join(words))
    length = len(words) if characters > 2 * len(words) else len(words) / 2  # a Japanese word has about two
    return float(PLAIN * max(1, length / _SHORT) ** 0.5)


class Phrases:
    def __init__(self, signs: Mapping[str, Sign], lists: Mapping[str, str] | None = None) -> None:
        self._keys: dict[str, list[str]] = {}  # for the words of lists: the word, and its lists' names
        for name, members in (lists or {}).items():
            for word in members.split():
                self._keys.setdefault(word, [word]).append(f"${name}")
        self._trie: dict[str, Any] = {}
        for phrase, sign in signs.items():
            node = self._trie
            for part in phrase.split():
                for key in [part] if lists and part.startswith("$") else words_of(part):
                    node = node.setdefault(key, {})
            node[_END] = sign
        # Most words that start a phrase go no further, so the next word is checked first, for all at once.
        self._next: dict[str, frozenset[str]] = {}
        self._alone: set[str] = set()  # words that are phrases by themselves
        words = {f"${name}": listed.split() for name, listed in (lists or {}).items()}
        spelled = cache(lambda keys: frozenset(word for key in keys for word in words.get(key, [key])))
        for word in self._trie.keys() | self._keys.keys():
            keys = frozenset().union(*(self._trie.get(key, ()) for key in self._keys.get(word, [word])))
            if _END in keys:
                self._alone.add(word)
            if keys:
                self._next[word] = spelled(keys)

    def find(self, words: Sequence[str]) -> list[Use]:
        """Where phrases overlap, the first to start wins, and then the longest."""
        uses: list[Use] = []
        if self._next.keys().isdisjoint(words):
            return uses
        paired = map(contains, map(self._next.get, words, repeat(())), (*words[1:], _END))
        for start in compress(count(), map(or_, paired, map(self._alone.__contains__, words))):
            if (not uses or start >= uses[-1].end) and (use := self._longest(words, start)):
                uses.append(use)
        return uses

    def _longest(self, words: Sequence[str], start: int) -> Use | None:
        nodes, end, found = [self._trie], start, None
        while nodes and end < len(words):
            keys = self._keys.get(words[end]) or (words[end],)
            nodes = [node[key] for node in nodes for key in keys if key in node]
            end += 1
            for node in nodes:
                if _END in node:
                    found = end, node[_END]
                    break
        if found is None:
            return None
        phrase = " ".join(words[start : found[0]])
        return Use(start, found[0], phrase.replace(" ", "") if JAPANESE.search(phrase) else phrase, found[1])


def without(words: Sequence[str], uses: Iterable[Use]) -> str:
    """The text of the words, less those of some phrases."""
    kept = list(words)
    for use in reversed(list(uses)):
        del kept[use.start : use.end]
    return " ".join(kept).replace(f" {FULL_STOP}", "")


def read_vocabulary(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(name).read_text("utf-8"))


def phrases_in(listed: str) -> Iterator[str]:
    for entry in re.split("[;\n]", listed):
        parts = re.split("{(.*?)}", entry)
        choices = [part.split(",") if place % 2 else [part] for place, part in enumerate(parts)]
        yield from filter(None, ("".join(chosen).strip() for chosen in product(*choices)))


def signs_in(
    vocabulary: Mapping[str, Any], subjects: Iterable[str], others: Mapping[str, Sign] | None = None
) -> Phrases:
    """The phrases of some subjects, the harmless ones, which have no points, and any `others`."""
    signs = dict.fromkeys(phrases_in(vocabulary["harmless"]), Sign()) | dict(others or {})
    for (strength, points), subject in product(_POINTS.items(), subjects):
        signs |= dict.fromkeys(phrases_in(vocabulary[subject][strength]), Sign(subject, points))
    return Phrases(signs, vocabulary.get("lists", {}) | {"number": _NUMBERS})


def listed_words(phrases: Iterable[str]) -> Phrases:
    """A user's own words and phrases, with their English plurals."""
    endings = ("", "s", "es")
    return Phrases({phrase + ending: Sign() for phrase in phrases if words_of(phrase) for ending in endings})
