"""Documents as points: sparse word vectors, and sentence embeddings beside them if there are any."""

from typing import NamedTuple

import numpy as np

from bayleaf.engine.kernels import Floats, Ints
from bayleaf.engine.language.sparse import (
    Matrix,
    mean_rows,
    membership,
    nearest,
    scale_columns,
    tally,
    unit_rows,
)

_BLOCK = 1_000


class Points(NamedTuple):
    """The similarity of two points is the sum of the two dot products."""

    words: Matrix
    meanings: Floats  # has no columns without embeddings
    sizes: Ints  # how many documents each point stands for

    @property
    def size(self) -> int:
        return len(self.meanings)

    def take(self, rows: Ints) -> "Points":
        return Points(self.words[rows], self.meanings[rows], self.sizes[rows])

    def reweighted(self, weights: Floats) -> "Points":
        return self._replace(words=unit_rows(scale_columns(self.words, weights)))

    def means(self, groups: Ints) -> "Points":
        averaging = mean_rows(membership(groups))
        return Points(
            averaging @ self.words, averaging @ self.meanings, np.bincount(groups, self.sizes).astype(int)
        )

    def nearest(self, targets: "Points", count: int) -> Matrix:
        """For each point, the similarities of the closest targets."""
        if not self.meanings.shape[1]:
            return nearest(self.words, targets.words, count)
        blocks, transposed, count = [], targets.words.T.tocsr(), min(count, targets.size)
        for start in range(0, self.size, _BLOCK):
            block = slice(start, start + _BLOCK)
            scores = (self.words[block] @ transposed).toarray() + self.meanings[block] @ targets.meanings.T
            # A view would keep the whole block in memory.
            top = np.argpartition(scores, -count, axis=1)[:, -count:].copy()
            blocks.append((top, np.take_along_axis(scores, top, axis=1)))
        columns, values = (np.concatenate(part).ravel() for part in zip(*blocks, strict=True))
        rows, close = np.arange(len(columns)) // count, values > 0
        return tally(rows[close], columns[close], (self.size, targets.size), values[close])
