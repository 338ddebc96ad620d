"""Ads and the names of categories as points in one space of words and meanings."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from bayleaf.engine.kernels import Floats, Ints
from bayleaf.engine.language.embeddings import embed
from bayleaf.engine.language.neighbours import Points
from bayleaf.engine.language.sparse import Matrix, scale_columns, tally, unit_rows
from bayleaf.engine.language.static import static_vectors
from bayleaf.engine.language.topics import unit
from bayleaf.engine.language.words import FAMILY
from bayleaf.engine.progress import Progress
from bayleaf.engine.taxonomy.build.builder import Grouping
from bayleaf.engine.taxonomy.category import PATH_SEPARATOR, Labels

_ABOVE = 0.5  # how much a level of a path counts, against the level below it
_SAME_WORDS = 0.3  # how much it counts that an ad uses the very words of a name, against their meaning
_EMBEDDED = 0.5  # the share of sentence embeddings in a meaning
_NEUTRAL = 20  # made-up ads of no meaning, which keep the mean of a few ads from being one of them
_BATCH = 10_000


class Features:
    """A text's meaning is the weighted sum of the meanings of its words."""

    def __init__(self, grouping: Grouping, progress: Progress) -> None:
        self._vectors, self._model, self._progress = grouping.vectors, grouping.semantic, progress
        self.words = self._vectors.weighted(np.sqrt(self._vectors.idf) * grouping.topicality)
        self.meanings = self._meanings(
            self.words, self._vectors.names, self._plain_words(), grouping.embeddings
        )

    def _plain_words(self) -> Ints:
        """The columns that are not pairs or codes."""
        terms = self._vectors.lexicon.terms
        return np.array(
            [n for term, n in terms.items() if not (term.startswith(FAMILY) or _is_code(term))], int
        )

    def _meanings(
        self, words: Matrix, spellings: Sequence[str], columns: Ints, embeddings: Floats | None
    ) -> Floats:
        meanings = np.zeros((words.shape[0], static_vectors(["a"]).shape[1]), np.float32)
        for start in range(0, len(columns), 5 * _BATCH):
            self._progress.step("Finding meanings", start, len(columns))
            batch = columns[start : start + 5 * _BATCH]
            meanings += words[:, batch] @ static_vectors([spellings[column] for column in batch])
        if embeddings is None:
            return unit(meanings)
        return np.hstack([unit(meanings) * (1 - _EMBEDDED) ** 0.5, unit(embeddings) * _EMBEDDED**0.5])

    def ads(self, rows: Ints) -> Points:
        """To compare with names."""
        return Points(self.words[rows], self.meanings[rows], np.ones(len(rows), int))

    def contrasted(self, rows: Ints) -> Points:
        """To compare with each other: without the meaning that all share, and with a similarity of at most 1."""
        meanings = self.meanings[rows]
        meanings = unit((meanings - self._usual) * meanings.any(axis=1, keepdims=True))
        return Points(self.words[rows] * 0.5**0.5, meanings * 0.5**0.5, np.ones(len(rows), int))

    @cached_property
    def _usual(self) -> Floats:
        return np.asarray(self.meanings.sum(axis=0) / (len(self.meanings) + _NEUTRAL))

    def names(self, paths: Sequence[Labels]) -> Points:
        """A category is described by its label and, less and less, by those above it."""
        labels = {label: row for row, label in enumerate(dict.fromkeys(label for p in paths for label in p))}
        levels = [
            (row, labels[label], _ABOVE**height)
            for row, path in enumerate(paths)
            for height, label in enumerate(dict.fromkeys(reversed(path)))
        ]
        rows, columns, weights = map(np.array, zip(*levels, strict=True))
        summing = tally(rows, columns, (len(paths), len(labels)), weights)
        words, spellings = self._label_words(list(labels))
        meanings = unit(summing @ self._meanings(words, spellings, np.unique(words.indices), None))
        if self._model:
            texts = [path[-1] for path in paths] + [PATH_SEPARATOR.join(path) for path in paths]
            embeddings = (
                unit(embed(texts, self._model, self._progress)).reshape(2, len(paths), -1).sum(axis=0)
            )
            meanings = np.hstack([meanings * (1 - _EMBEDDED) ** 0.5, unit(embeddings) * _EMBEDDED**0.5])
        shared = unit_rows(summing @ words)[:, : self.words.shape[1]]
        return Points(shared * _SAME_WORDS, meanings, np.ones(len(paths), int))

    def _label_words(self, labels: Sequence[str]) -> tuple[Matrix, list[str]]:
        """The ads' columns, and then one for each word that no ad has; and the spelling of each."""
        vectors = self._vectors
        known, spellings = dict(vectors.lexicon.terms), list(vectors.names)
        uses = []
        for row, label in enumerate(labels):
            for term, spelling in (word for chunk in label.split() for word in vectors.analyse(chunk)):
                if term and not term.startswith(FAMILY):
                    if term not in known:
                        known[term] = len(spellings)
                        spellings.append(spelling)
                    uses.append((row, known[term]))
        rows, columns = np.array(uses, int).reshape(-1, 2).T
        weights = np.sqrt(vectors.idf) * (1 + vectors.headship)
        weights = np.append(
            weights, np.full(len(spellings) - len(weights), vectors.idf.max(initial=1) ** 0.5)
        )
        return unit_rows(
            scale_columns(tally(rows, columns, (len(labels), len(spellings))), weights)
        ), spellings


def _is_code(term: str) -> bool:
    return not term.isalpha() and any(map(str.isdigit, term))
