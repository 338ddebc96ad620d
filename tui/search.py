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

    def find(self, query: str) -> Sequence[int]:
        """The positions of the first `MAX_HITS` matches, or of all texts for an empty query."""
        words = sorted(_folded(query).split(), key=len)
        if not words:
            return range(len(self._texts))
        longest = words.pop()
        hits = (
            position
            for position, text in enumerate(self._texts)
            if longest in text and all(word in text for word in words)
        )
        return list(islice(hits, MAX_HITS))


def tally(hits: Sequence[object], total: int) -> str:
    """'312' while all is shown, '14 of 312' during a search."""
    if len(hits) == total:
        return f"{total:,}"
    return f"{len(hits):,}{'+' if len(hits) == MAX_HITS else ''} of {total:,}"
