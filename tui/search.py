"""Finding pages and ads as the user types."""

import re
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice

MAX_FOUND = 1000
_WORD = re.compile(r"\w+")


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


class Index:
    """Finds the texts that hold every word of a query, whatever the letter case or character width."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._texts = [_folded(text) for text in texts]
        # The texts that hold each whole word. Arrays spare the garbage collector a walk over them all.
        self._holders: dict[str, array[int]] = defaultdict(lambda: array("i"))
        for position, text in enumerate(self._texts):
            for word in set(_WORD.findall(text)):
                self._holders[word].append(position)
        self._last: tuple[str, Sequence[int]] = "", range(len(self._texts))  # a query and all its matches

    def find(self, query: str) -> Sequence[int]:
        """The positions of up to `MAX_FOUND` matches, or of all texts for an empty query.

        For "dog", those with the whole word come first, then "dogs", and then "bulldogs".
        """
        query = _folded(query)
        if not (words := query.split()):
            return range(len(self._texts))
        whole = self._matching(words, self._with_whole_words(query))
        whole.sort(key=lambda at: self._texts[at] != query)
        if len(whole) == MAX_FOUND:
            return whole
        candidates = self._last[1] if query.startswith(self._last[0]) else range(len(self._texts))
        hits = self._matching(words, candidates)
        if len(hits) < MAX_FOUND:  # one more letter can only narrow these
            self._last = query, hits
        starts = [re.compile(rf"(?<!\w){re.escape(word)}").search for word in words]
        hits = sorted(hits, key=lambda at: not all(start(self._texts[at]) for start in starts))
        return list(dict.fromkeys([*whole, *hits]))[:MAX_FOUND]

    def _with_whole_words(self, query: str) -> Sequence[int]:
        holders: list[Sequence[int]] = [self._holders.get(word, ()) for word in _WORD.findall(query)]
        fewest, *others = sorted(holders, key=len) or [()]
        return sorted(set(fewest).intersection(*others)) if fewest and others else fewest

    def _matching(self, words: Sequence[str], candidates: Iterable[int]) -> list[int]:
        longest, texts = max(words, key=len), self._texts
        found = (at for at in candidates if longest in texts[at] and all(word in texts[at] for word in words))
        return list(islice(found, MAX_FOUND))


def tally(hits: Sequence[object], total: int) -> str:
    """'312' while all is shown, '14 of 312' during a search."""
    if len(hits) == total:
        return f"{total:,}"
    return f"{len(hits):,}{'+' if len(hits) == MAX_FOUND else ''} of {total:,}"
