"""Proposals and subcategories, cut out of the default tree of the same ads."""

from collections.abc import Iterator, Sequence

import numpy as np

from bayleaf.engine.kernels import Flags, Floats, Ints
from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.build.group import Group
from bayleaf.engine.taxonomy.build.limits import BRANCHES, FEWEST
from bayleaf.engine.taxonomy.category import BINS, Category

LARGE = 40  # ads, from which a category gets subcategories
_LEVELS = 2  # of subcategories
_SMALLEST = 0.03  # the share of a category that a subcategory needs, with at least
_FEWEST = 5  # this many ads
_NEARLY_ALL = 0.9
_WEAK = 0.15  # the vote under which an ad fits nothing
_UNTAUGHT, _SEVERAL = 0.25, 4  # how far that rises once a group lacks this many examples
_MOSTLY, _AGREED = 0.8, 0.6


class DefaultTree:
    def __init__(self, root: Group, ads: Sequence[Ad]) -> None:
        self._root, self._ads = root, ads
        self.order = np.array(root.all_members())  # in which like ads stand close
        routes = list(_routes(root, ()))
        # For each ad, which child to take at each level.
        self._routes = np.full((len(ads), 1 + max(len(route) for route, _ in routes)), -1)
        for route, members in routes:
            self._routes[members, : len(route)] = route

    def misfits(
        self, fit: Floats, owners: Ints, taught: Flags, waiting: Flags, foreign: Flags
    ) -> Iterator[Ints]:
        """The largest groups of `waiting` ads that mostly fit no category, or are `foreign` to their best.

        A group needs a stronger vote if it has no examples, although one of its size would have several.
        """
        share, fit = taught.mean(), fit * ~foreign

        def search(group: Group, is_settled: bool) -> Iterator[Ints]:
            for child in group.children:
                rows = np.array(child.all_members(), int)
                expected = share * len(rows)
                bar = _WEAK + _UNTAUGHT * min(expected / _SEVERAL, 1) ** 2
                weak = foreign[rows] if is_settled else fit[rows] < bar
                left = rows[waiting[rows] & (fit[rows] < bar + _WEAK)]
                if child.label not in BINS and weak.mean() >= _MOSTLY and taught[rows].sum() <= expected / 4:
                    yield from [left] if len(left) >= FEWEST else []
                elif weak.any():
                    # Where most of a group fits one category, so does the rest unless it is foreign.
                    agreed = np.bincount(owners[rows[~weak]], minlength=1).max() >= _AGREED * len(rows)
                    yield from search(child, is_settled or bool(agreed))

        return search(self._root, is_settled=False)

    def divide(self, category: Category, rows: Ints, levels: int = _LEVELS) -> None:
        """Put these ads in the category or, if they are many and fall into groups, in subcategories of it."""
        levels = min(levels, _LEVELS)
        parts = self._parts(rows) if levels > 0 and len(rows) >= LARGE else []
        for part in parts:
            category.children.append(Category())
            self.divide(category.children[-1], part, levels - 1)
        category.ads += [self._ads[row] for row in np.setdiff1d(rows, np.concatenate([rows[:0], *parts]))]

    def _parts(self, rows: Ints) -> list[Ints]:
        """Their groups in the default tree. One that holds most of them gives way to its own parts."""
        least = max(_FEWEST, _SMALLEST * len(rows))

        def split(members: Ints, level: int) -> list[Ints]:
            steps = self._routes[members, level]
            parts: list[Ints] = []
            for step in np.flatnonzero(np.bincount(steps + 1)[1:] >= least):
                part = members[steps == step]
                smaller = split(part, level + 1) if len(part) > len(rows) / 2 else []
                parts += smaller if sum(map(len, smaller)) > len(part) / 2 else [part]
            return parts

        parts = sorted(split(rows, 0), key=len, reverse=True)[: BRANCHES - 1]
        return parts if len(parts) > 1 and len(parts[0]) < _NEARLY_ALL * len(rows) else []


def _routes(group: Group, route: tuple[int, ...]) -> Iterator[tuple[tuple[int, ...], list[int]]]:
    yield (() if group.label in BINS else route), group.members
    for step, child in enumerate(group.children):
        yield from _routes(child, (*route, step))
