"""Many texts as arrays of numbered words. Each distinct chunk between spaces is analysed only once."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from bayleaf.engine.kernels import Ints
from bayleaf.engine.language.words import GAP, STOP, Analyser
from bayleaf.engine.progress import Progress

GAP_NUMBER, STOP_NUMBER = 0, 1
_BATCH = 2000


class Tokens(NamedTuple):
    """Words in reading order, each with the number of its text."""

    rows: Ints
    words: Ints

    def usable(self) -> "Tokens":
        kept = self.words > STOP_NUMBER
        return Tokens(self.rows[kept], self.words[kept])

    def pairs(self) -> tuple[Ints, Ints, Ints]:
        """The row, the first word and the second of each two different words that stand side by side."""
        usable = self.words > STOP_NUMBER
        adjacent = (np.diff(self.rows) == 0) & (np.diff(self.words) != 0)
        starts = np.flatnonzero(usable[:-1] & usable[1:] & adjacent)
        return self.rows[starts], self.words[starts], self.words[starts + 1]

    def heads(self) -> Ints:
        """The word that ends each text's first phrase: "shoes" in "Trail running shoes for women"."""
        usable = self.words > STOP_NUMBER
        rows, phrases = self.rows[usable], np.cumsum(self.words == STOP_NUMBER)[usable]
        in_first = phrases == phrases[np.searchsorted(rows, rows)]
        return np.asarray(self.words[usable][in_first][np.diff(rows[in_first], append=-1) != 0])


class Lexicon:
    """Reads several lists of texts, and numbers their words and terms."""

    def __init__(self, fields: Sequence[Sequence[str]], analyse: Analyser, progress: Progress) -> None:
        chunks: dict[str, int] = defaultdict(count().__next__)
        split = [_chunk_numbers(texts, chunks, progress) for texts in fields]
        words = defaultdict(count(2).__next__, {GAP: GAP_NUMBER, STOP: STOP_NUMBER})
        spelled: list[int] = []
        ends = [0]
        for number, chunk in enumerate(chunks):
            if number % _BATCH == 0:
                progress.step("Finding words", number, len(chunks))
            spelled += map(words.__getitem__, analyse(chunk))
            ends.append(len(spelled))
        self.tokens = [_expand(field, np.array(spelled, np.int32), np.array(ends)) for field in split]
        self.terms = {term: number for number, term in enumerate(dict.fromkeys(term for term, _ in words))}
        self.term_of = np.array([self.terms[term] for term, _ in words], np.int32)
        self.spellings = [spelling for _, spelling in words]

    def usual_spellings(self, words: Ints) -> list[str]:
        """For each term, its commonest spelling among `words`."""
        rising = np.argsort(np.bincount(words, minlength=len(self.spellings)), kind="stable")
        usual = dict(zip(self.term_of[rising].tolist(), rising.tolist(), strict=True))
        return [self.spellings[usual[term]] for term in range(len(self.terms))]


def _chunk_numbers(texts: Sequence[str], chunks: dict[str, int], progress: Progress) -> Tokens:
    numbers, sizes = [np.empty(0, np.int32)], list[int]()
    for start in range(0, len(texts), _BATCH):
        progress.step("Reading texts", start, len(texts))
        batch = [text.split() for text in texts[start : start + _BATCH]]
        numbers.append(np.fromiter(map(chunks.__getitem__, chain.from_iterable(batch)), np.int32))
        sizes += map(len, batch)
    return Tokens(
        np.repeat(np.arange(len(texts), dtype=np.int32), np.array(sizes, int)), np.concatenate(numbers)
    )


def _expand(chunks: Tokens, spelled: Ints, bounds: Ints) -> Tokens:
    """Replace chunk i by the words `spelled[bounds[i] : bounds[i + 1]]`."""
    sizes = np.diff(bounds)[chunks.words]
    places = np.repeat(bounds[1:][chunks.words] - np.cumsum(sizes), sizes)
    places += np.arange(len(places))
    return Tokens(np.repeat(chunks.rows, sizes), spelled[places])
