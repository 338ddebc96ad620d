"""Lays out the tree: departments and aisles where the vocabulary knows the ads, their own topics below."""

import numpy as np

from bayleaf.engine.kernels import Floats, Ints
from bayleaf.engine.taxonomy.build.graph.adoption import adopt
from bayleaf.engine.taxonomy.build.graph.cells import AdCells
from bayleaf.engine.taxonomy.build.graph.cut import absorb_strays, catch_alls, cut_tree
from bayleaf.engine.taxonomy.build.graph.linkage import average_linkage
from bayleaf.engine.taxonomy.build.graph.section import Section
from bayleaf.engine.taxonomy.build.group import Group
from bayleaf.engine.taxonomy.build.limits import (
    BRANCHES,
    FEW,
    FEWEST,
    ONE_AISLE,
    SUBSTANTIAL,
    TRADE,
    fewest_on_top,
)
from bayleaf.engine.taxonomy.build.vocabulary.subjects import UNKNOWN, vocabulary

_WHOLE_SHOP = 0.75  # a subject with this share of the ads says nothing as a category
_SPECIALIST = 0.5  # a shop with this share in one aisle is laid out by its own words
_FEWEST_IN_TRADE = 12  # ads
_SECOND_TRADE = 0.25  # with this share of the ads in another department, the shop has no one trade
_NO_AISLE = 0.25  # a trade stays one category if this share of its ads is in none of its aisles
_BROAD = 0.3  # a department with this share of the ads has aisles, however small the shop
_SHORT = 10  # categories in a top level that is read at a glance
_MAIN = 1 / 3  # the share of the ads from which departments are joined only for want of room
_COMMON = 0.8  # how much of what all the ads of a category share is left out when they are compared,
_ALIKE = 0.15  # if their mean similarity is this or more
_STRAYS = 0.1  # under this share, the ads without a department are strays, and no trade of their own
_ONE_TOPIC = 0.05  # ads that are all this alike form one category beside those that resemble no others


def outline(cells: AdCells, ads: int, levels: int, branches: int) -> Group:
    """A tree whose members are cells. One of the `branches` is kept for what fits nowhere.

    Cells that a department adopts are given its subject.
    """
    planner = Planner(cells, ads)
    top, aside = planner.top_level(levels, branches - 1)
    root = Group([planner.grown(section, levels - 1) for section in top])
    root.set_aside(*planner.leftovers(aside, levels - 1))
    return root


class Planner:
    def __init__(self, cells: AdCells, ads: int) -> None:
        self._cells, self._ads = cells, ads
        self._fewest_on_top = fewest_on_top(ads)
        self._has_strays = SUBSTANTIAL <= self.size(Section(None, self._having(UNKNOWN))) < _STRAYS * ads
        self._unlinked = ~cells.linked

    def size(self, section: Section) -> int:
        return int(self._cells.sizes[section.all_cells()].sum())

    def top_level(self, levels: int, branches: int) -> tuple[list[Section], list[Section]]:
        """The top categories, and the sections that are too small to be one and belong in none."""
        sections, of_trade = self._departments(), list[int]()
        opened, aisles = self._trade(sections), list[Section]()
        while opened := opened or [each for each in sections if self.size(each) > _WHOLE_SHOP * self._ads]:
            sections = [each for each in sections if each not in opened]
            sections += [part for each in opened for part in each.parts]
            aisles += [part for each in opened for part in each.parts]
            of_trade += [cell for each in opened for cell in each.cells]
            opened = []
        rest = self._having(UNKNOWN) + of_trade
        # The ads that the vocabulary does not know get their share of the places, and any that are spare.
        sections = self._joined(sections, branches)
        share = round(branches * self.size(Section(None, rest)) / self._ads)
        places = min(max(2 * share + 2, branches - len(self._large(sections))), branches)
        topics = self._topics(rest, levels, places, beside=bool(sections))
        worthy = [each for each in self._large(topics) if not self._is_grab_bag(each)]
        sections = self._joined(sections, branches - len(worthy)) + topics
        # Where most ads have a department, or a topic of the trade, one or two others are no category.
        unplaced = [each for each in topics if self.size(each) < FEWEST or not of_trade]
        least = FEWEST if 2 * sum(map(self.size, unplaced)) < self._ads else 1
        worthy = [each for each in worthy if self.size(each) >= least]
        large = [each for each in self._large(sections) if each.subject or each in worthy]
        top = sorted(large, key=lambda each: -self.size(each))[:branches]
        if len(top) == branches and any(each not in top for each in aisles):
            top.pop()  # for the remainder
        spare = [each for each in sections if each in aisles and each not in top]
        aside = adopt(self._cells, [each for each in sections if each not in top + spare], top)
        # The small aisles and single ads of the shop's own trade are not unrelated to it.
        strays = [
            each for each in aside if self.size(each) < FEWEST and set(each.all_cells()) <= set(of_trade)
        ]
        remainder = Section(None, Section(None, parts=strays).all_cells(), spare)
        if len(top) < branches and self._count([remainder]):
            return [*top, remainder], [each for each in aside if each not in strays]
        return top, aside + adopt(self._cells, spare, top)

    def grown(self, section: Section, levels: int) -> Group:
        """With at most `levels` levels of subcategories."""
        if not (section.parts and levels and self.size(section) >= min(SUBSTANTIAL, self._ads * _BROAD)):
            group = self._cut(section.all_cells(), levels, BRANCHES)
            absorb_strays(group, self._cells.similarity, self._cells.sizes)
            return group
        children = [self.grown(part, levels - 1) for part in section.parts]
        if section.cells:
            children.append(self.grown(Section(None, section.cells), levels - 1))
        return Group(children)

    def leftovers(self, sections: list[Section], levels: int) -> tuple[list[Group], list[int]]:
        """Subcategories for small topics, and the cells that are not even that."""
        least = SUBSTANTIAL if self._has_strays else FEWEST
        topics = [each for each in sections if self.size(each) >= least and levels]
        room = (BRANCHES - 1) * levels  # naming nests those that one level cannot hold
        topics = sorted(topics, key=lambda each: -self.size(each))[:room]
        strays = [cell for each in sections if each not in topics for cell in each.all_cells()]
        return [self.grown(topic, levels - 1) for topic in topics], strays

    def _trade(self, departments: list[Section]) -> list[Section]:
        """The departments whose aisles, or else whose own topics, take their place at the top level."""
        main, *others = sorted(departments, key=self.size, reverse=True) or [Section(None)]
        size, second = self.size(main), max(map(self.size, others), default=0)
        if size < max(TRADE * self._ads, 2 * second, _FEWEST_IN_TRADE):
            return []
        if self._count(others + main.parts) > _SHORT:
            return []
        if main.parts:
            in_aisles = self.size(Section(None, main.cells)) < _NO_AISLE * size
            return [main] if in_aisles and second <= _SECOND_TRADE * self._ads else []
        if size < _SPECIALIST * self._ads:
            return []
        # A specialist's other goods serve its trade: a bicycle shop's tyres are not "Cars & vehicles".
        return [main, *(each for each in others if each.parts and not each.cells)]

    def _count(self, sections: list[Section]) -> int:
        """How many could be top categories, without those of one or two ads."""
        return sum(self.size(each) >= max(self._fewest_on_top, FEWEST) for each in sections)

    def _having(self, subject: int) -> list[int]:
        return np.flatnonzero(self._cells.subjects == subject).tolist()

    def _large(self, sections: list[Section]) -> list[Section]:
        return [each for each in sections if self.size(each) >= self._fewest_on_top]

    def _departments(self) -> list[Section]:
        subjects, departments = vocabulary().subjects, dict[int, Section]()
        for number in np.unique(self._cells.subjects[self._cells.subjects != UNKNOWN]).tolist():
            above = int(vocabulary().departments[number])
            department = departments.setdefault(above, Section(subjects[above]))
            section = Section(subjects[number], self._having(number))
            if number == above or self.size(section) < FEWEST:
                department.cells += section.cells
            else:
                department.parts.append(section)
        for department in departments.values():
            size, aisles = self.size(department), list(map(self.size, department.parts))
            if max(aisles, default=0) > ONE_AISLE * size or 2 * sum(aisles) < size:
                department.cells, department.parts = department.all_cells(), []
        return list(departments.values())

    def _joined(self, sections: list[Section], places: int) -> list[Section]:
        """Related departments share a division, the smallest first, until the top level is short."""
        divisions = [
            Section(division, parts=[each for each in sections if each.subject in division.parts])
            for division in vocabulary().divisions
        ]
        for division in sorted(divisions, key=self.size):
            sizes, count = list(map(self.size, division.parts)), len(self._large(sections))
            if len(sizes) < 2:
                continue
            needed = count > places and len(self._large(division.parts)) > 1
            # A few ads do not rename a large department, and a main one is joined only for want of room.
            balanced = max(sizes) <= ONE_AISLE * sum(sizes)
            handy = self._count(sections) > _SHORT and sum(sizes) < _MAIN * self._ads
            if needed or (balanced and (handy or min(sizes) < self._fewest_on_top)):
                sections = [each for each in sections if each not in division.parts] + [division]
        return sections

    def _topics(self, cells: list[int], levels: int, places: int, beside: bool) -> list[Section]:
        """Top categories for cells that have no department."""
        loose = [Section(None, [cell]) for cell in cells if self._unlinked[cell]]
        linked = [cell for cell in cells if not self._unlinked[cell]]
        if not linked:
            return loose
        if (beside or (loose and self._ads <= FEW)) and levels > 1 and self._one_topic(linked):
            return [Section(None, linked), *loose]
        groups = self._cut(linked, levels, places, split=True).children
        return [Section(None, group.all_members()) for group in groups] + loose

    def _is_grab_bag(self, section: Section) -> bool:
        """Where nearly all ads have a department, the rest are often heaped together for want of one."""
        return self._has_strays and not self._cells.hang_together(section.all_cells())

    def _one_topic(self, cells: list[int]) -> bool:
        tree = average_linkage(self._cells.in_words[np.ix_(cells, cells)], self._cells.sizes[cells])
        return min(tree.similarities, default=1) > _ONE_TOPIC

    def _cut(self, cells: list[int], levels: int, branches: int, split: bool = False) -> Group:
        """The cells' own topics. Unless they must be `split`, they may stay one category."""
        among = np.ix_(cells, cells)
        sizes = self._cells.sizes[cells]
        similarity = self._cells.similarity[among]
        if not split or (self._cells.subjects[cells] != UNKNOWN).any():
            similarity = _beyond_common(similarity, sizes)
        tree = average_linkage(similarity, sizes)
        group = cut_tree(
            tree, catch_alls(tree, self._cells.in_words[among]), levels, branches, self._ads, split
        )
        group.renumber([[cell] for cell in cells])
        return group


def _beyond_common(similarity: Floats, sizes: Ints) -> Floats:
    """The similarity that is left without what all the cells share, such as the word "dishwasher".

    With it, they all seem alike, and only odd ones would split off.
    """
    shares = sizes / sizes.sum()
    usual = similarity @ shares
    along = usual * np.sqrt(_COMMON / max(usual @ shares, _ALIKE))
    return np.asarray(similarity - np.outer(along, along), np.float32)
