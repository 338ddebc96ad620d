"""From votes to one category for each ad."""

from collections.abc import Sequence

import numpy as np

from bayleaf.engine.kernels import Flags, Floats, Ints
from bayleaf.engine.language.sparse import Matrix, largest, tally
from bayleaf.engine.taxonomy.category import Category

ROOT = 0
_GUESS = 0.2  # a vote that is too weak to leave a broad category for


class Outline:
    """The categories of a tree by number, with the root first."""

    def __init__(self, root: Category) -> None:
        self.categories = list(root.walk())
        self.numbers = {category: number for number, category in enumerate(self.categories)}
        self.lineages: list[list[int]] = [[] for _ in self.categories]  # from the top level down to each
        for number, category in enumerate(self.categories):
            for child in map(self.numbers.__getitem__, category.children):
                self.lineages[child] = [*self.lineages[number], child]
        self.size = len(self.categories)
        self.parents = np.array([[ROOT, ROOT, *lineage][-2] for lineage in self.lineages])
        # Subcategories that bayleaf made count for the nearest category that the user did.
        self.owners = np.array([self._owner(lineage) for lineage in self.lineages])
        pairs = [(number, step) for number, lineage in enumerate(self.lineages) for step in lineage]
        rows, columns = np.array(pairs, int).reshape(-1, 2).T
        self._rising = tally(rows, columns, (self.size, self.size))

    def _owner(self, lineage: Sequence[int]) -> int:
        owners = [step for step in lineage if self.categories[step].given or self.categories[step].proposed]
        return owners[-1] if owners else lineage[0] if lineage else ROOT

    def path(self, number: int) -> tuple[str, ...]:
        return tuple(self.categories[step].label for step in self.lineages[number])

    def totals(self, votes: Matrix) -> Matrix:
        """For each category, the votes for it and for all below it."""
        return votes @ self._rising

    def choose(self, votes: Matrix, broad: Flags) -> Ints:
        """Walk down from the root to the child with the most votes, until the category itself has more.

        The walk also ends in a `broad` category if the way on is a guess.
        """
        totals = self.totals(votes).tocoo()
        chosen = np.full(votes.shape[0], ROOT)
        while True:
            near = self.parents[totals.col] == chosen[totals.row]
            children = tally(totals.row[near], totals.col[near], votes.shape, totals.data[near])
            best = largest(children, 1).tocoo()
            onward = best.data > votes_for(votes, best.row, chosen[best.row])
            onward &= ~broad[chosen[best.row]] | (best.data >= _GUESS)
            if not onward.any():
                return chosen
            chosen[best.row[onward]] = best.col[onward]


def votes_for(votes: Matrix, rows: Ints, categories: Ints) -> Floats:
    return np.asarray(votes[rows, categories]) if len(rows) else np.empty(0)
