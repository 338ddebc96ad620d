"""Compares the meanings of a page, the ads and their categories."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from bayleaf.engine.errors import BayleafError, warn
from bayleaf.engine.kernels import Floats, Ints
from bayleaf.engine.language.embeddings import Embedder
from bayleaf.engine.language.japanese import JAPANESE
from bayleaf.engine.language.sparse import Matrix
from bayleaf.engine.language.static import static_vectors
from bayleaf.engine.language.topics import unit
from bayleaf.engine.pages.content import PageContent
from bayleaf.engine.taxonomy.match.inventory.cache import IndexArrays

_TEXT = 2000  # characters read from each part of an ad or a page
_AD_BODY, _PAGE_TITLE = 1.1, 0.35  # their say, against an ad's title and a page's text
_ON_SUBJECT = 0.04  # the cosine from which ads are on a background subject
_BATCH = 2000
_KNOWN_WORDS = 20_000
_NEAR_WORDS, _NEAR = 3, 0.25  # the words that explain an ad, and the least cosine of all but the first


class Reader:
    """Turns text into unit vectors, less what all prose has in common. Text that it cannot read is zeros."""

    def __init__(self, model: str | None) -> None:
        """Static vectors serve if there is no embedding `model`, or if it is not on this machine."""
        self._embed: Callable[[Sequence[str]], Floats] = _english_vectors
        try:
            self._embed = _unit_vectors(Embedder(model)) if model else self._embed
        except BayleafError as error:
            warn([f"Matching goes without the embedding model that built the taxonomy. {error}"])
        self.is_static = self._embed is _english_vectors
        # Subjects that have nothing to do with shopping, such as privacy policies and politics.
        themes = self._embed(Path(__file__).with_name("background.txt").read_text().splitlines())
        self._centre = themes.mean(axis=0)
        self.background = unit(themes - self._centre)
        self.fingerprint = self.background.tobytes()  # tells one model from any other
        self._words: dict[str, Floats] = {}

    def __call__(self, texts: Sequence[str]) -> Floats:
        vectors = self._embed(texts)
        return unit(vectors - self._centre * vectors.any(axis=1, keepdims=True))

    def ads(self, headings: Sequence[str], bodies: Sequence[str]) -> IndexArrays:
        """Their vectors as bytes, and the factor that restores them."""
        vectors = np.empty((len(headings), len(self._centre)), np.float32)
        for start in range(0, len(headings), _BATCH):
            span = slice(start, start + _BATCH)
            first, second = (self([text[:_TEXT] for text in texts[span]]) for texts in (headings, bodies))
            vectors[span] = unit(first + _AD_BODY * second)
        step = np.float32(max(vectors.max(initial=1e-9), -vectors.min(initial=0)) / 127)
        vectors /= step
        return {"vectors": np.rint(vectors, out=vectors).astype(np.int8), "step": np.asarray(step)}

    def page(self, page: PageContent) -> Floats:
        title, text = self([" ".join((page.title, *page.headings))[:_TEXT], page.text[:_TEXT]])
        return unit((_PAGE_TITLE * title + text)[None]).ravel()

    def nearest_words(self, words: Sequence[str], page: Floats, ads: Floats) -> list[list[str]]:
        """For each ad, those of a page's words that are near both of them in meaning, the nearest first."""
        known = self._words = self._words if len(self._words) < _KNOWN_WORDS else {}
        if new := [word for word in words if word not in known]:
            known.update(zip(new, self(new), strict=True))
        vectors = np.array([known[word] for word in words]).reshape(-1, len(page))
        cosines = np.minimum(ads @ vectors.T, vectors @ page)
        nearest = (-cosines).argsort()[:, :_NEAR_WORDS].tolist()
        return [
            [words[at] for at in places if at == places[0] or row[at] >= _NEAR]
            for row, places in zip(cosines.tolist(), nearest, strict=True)
        ]


class Meanings:
    """The vectors of the ads and of their categories, and the reader that made them."""

    def __init__(self, reader: Reader, ads: IndexArrays, members: Matrix) -> None:
        """`members` has a row for each category, with ones at its own ads."""
        self.reader, self._vectors, self._step = reader, ads["vectors"], ads["step"]
        self._categories = unit(np.asarray(members @ self._vectors, np.float32))

    def of_ads(self, rows: Ints) -> Floats:
        return np.asarray(self._vectors.take(rows, axis=0) * self._step)

    def to_categories(self, page: Floats) -> Floats:
        return self._categories @ page

    def to_background(self, page: Floats, ads: Floats) -> float:
        """A page's cosine to the nearest background subject, less if these ads are on that subject too."""
        background, centre = self.reader.background, ads.sum(axis=0) / max(len(ads), 1)
        return float((background @ page - np.maximum(background @ centre - _ON_SUBJECT, 0)).max())


def _unit_vectors(embed: Embedder) -> Callable[[Sequence[str]], Floats]:
    return lambda texts: unit(embed(texts))


def _english_vectors(texts: Sequence[str]) -> Floats:
    return static_vectors([text if text.isascii() or not _is_japanese(text) else "" for text in texts])


def _is_japanese(text: str) -> bool:
    return len(JAPANESE.findall(text)) > len(text) / 10
