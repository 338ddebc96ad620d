"""Finding pages and ads as the user types."""

import unicodedata
from collections.abc import Iterable, Sequence
from itertools import islice

MAX_HITS = 1000


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


class Index:
    """Finds the texts that hold every word of a query, whatever the letter case or character width."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._texts = [_folded(text) for text in texts]
        self._last: tuple[str, Sequence[int]] = "", range(len(self._texts))  # a query and all its matches

    def find(self, query: str) -> Sequence[int]:
        """The positions of the first `MAX_HITS` matches, or of all texts for an empty query."""
        query = _folded(query)
        words = sorted(query.split(), key=len)
        if not words:
            return range(len(self._texts))
        longest, texts = words.pop(), self._texts
        candidates = self._last[1] if query.startswith(self._last[0]) else range(len(texts))
        found = (at for at in candidates if longest in texts[at] and all(word in texts[at] for word in words))
        hits = list(islice(found, MAX_HITS))
        if len(hits) < MAX_HITS:  # one more letter can only narrow these
            self._last = query, hits
        return hits


def tally(hits: Sequence[object], total: int) -> str:
    """'312' while all is shown, '14 of 312' during a search."""
    if len(hits) == total:
        return f"{total:,}"
    return f"{len(hits):,}{'+' if len(hits) == MAX_HITS else ''} of {total:,}"
