"""Puts ads into a tree of given categories, by the categories' names and by the ads that they hold."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from bayleaf.engine.kernels import Flags, Floats, Ints
from bayleaf.engine.language.sparse import Matrix, scale_rows, split_by, tally
from bayleaf.engine.progress import Progress
from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.build.builder import GroupedAds
from bayleaf.engine.taxonomy.build.vocabulary.subjects import UNKNOWN, vocabulary
from bayleaf.engine.taxonomy.category import UNRELATED, WORDLESS, Category
from bayleaf.engine.taxonomy.defaults import DOUBTFUL, LEVELS
from bayleaf.engine.taxonomy.filing import votes
from bayleaf.engine.taxonomy.filing.choice import ROOT, Outline, votes_for
from bayleaf.engine.taxonomy.filing.features import Features
from bayleaf.engine.taxonomy.filing.proposals import DefaultTree
from bayleaf.engine.taxonomy.filing.subjects import ruled_out
from bayleaf.engine.taxonomy.filing.votes import Lessons
from bayleaf.engine.taxonomy.given import all_levels
from bayleaf.engine.taxonomy.tree import Tree

_FILED = 0.3  # how much an ad teaches that bayleaf filed with full confidence, against an example
_FOLLOW = 0.5  # the vote that moves a filed ad after a lesson
_ALIKE = 0.2  # the similarity of an ad to a lesson that concerns it
_NO_FIT = 0.03  # the vote under which even a single ad is not filed
_SUREST = 0.99  # 1 marks examples


class Guide(NamedTuple):
    """An ad that teaches, and gets no place in the tree."""

    ad: Ad
    category: Category
    confidence: float


class Filer:
    """Ads are rows of the grouping, and categories are numbers of the outline."""

    def __init__(
        self, tree: Tree, grouping: GroupedAds, guides: Mapping[str, Guide], progress: Progress
    ) -> None:
        self._tree, self._grouping, self._ads, self._progress = tree, grouping, grouping.ads, progress
        self._outline = outline = Outline(tree.root)
        known = {
            ad.id: (category, tree.confidences.get(ad.id, 1))
            for category in outline.categories
            for ad in category.ads
            if ad.id in tree.placed or not category.is_bin
        } | {id: (guide.category, guide.confidence) for id, guide in guides.items()}
        places = [known.get(ad.id) for ad in self._ads]
        self._homes = np.array([outline.numbers[place[0]] if place else ROOT for place in places])
        self._confidences = np.array([place[1] if place else 0.0 for place in places])
        self._waiting = np.array([place is None for place in places])
        self._real = np.array([ad.id not in guides for ad in self._ads])
        self._taught = self._confidences == 1
        self._proposals: list[Ints] = []

        self._default = DefaultTree(grouping.group, grouping.ads)
        taught = np.where(self._taught, outline.owners[self._homes], UNKNOWN)
        labels = [category.label for category in outline.categories if category.given]
        self._features = Features(grouping, taught, labels, progress)
        self._graph = votes.neighbours(self._features, self._default.order, progress)
        # A level that was given only as part of longer paths takes no ads by name.
        levels = all_levels(tree.given) - tree.given.keys() | {()}
        self._named = np.array([category.given not in levels for category in outline.categories])
        self._by_name = self._name_votes()
        self._products = np.unique(
            [f"p{ad.product}" if ad.product else f"a{ad.id}" for ad in self._ads], return_inverse=True
        )[1]

    def _name_votes(self) -> Matrix:
        named = np.flatnonzero(self._named)
        names = self._features.names([self._outline.path(number) for number in named.tolist()])
        numbering = tally(np.arange(len(named)), named, (len(named), self._outline.size))
        return votes.by_name(self._features, names, self._progress) @ numbering

    def _votes(self, teachers: Flags) -> Matrix:
        rows = np.flatnonzero(teachers & (self._homes != ROOT))
        weights = np.where(self._taught[rows], 1, _FILED * np.maximum(self._confidences[rows], 0.5))
        lessons, cast = Lessons(rows, self._homes[rows], weights), self._by_name
        if len(rows):
            learned = votes.by_example(
                self._features, lessons, self._default.order, self._outline.size, self._progress
            )
            cast = learned + scale_rows(cast, np.maximum(1 - learned.sum(axis=1), 0))
        cast = votes.spread(cast, self._graph, lessons)
        # An example speaks for all variants of its product.
        return votes.shared_by(self._products, cast, np.where(self._taught, 1000, 1))

    def _decide(self, cast: Matrix) -> tuple[Ints, Floats, Floats]:
        """Each ad's category, the vote for its given category, and that for its top-level one."""
        outline, rows = self._outline, np.arange(len(self._ads))
        chosen, totals = outline.choose(cast, self._named), outline.totals(cast)
        return chosen, votes_for(totals, rows, outline.owners[chosen]), totals.max(axis=1).toarray()

    def follow(self, changed: Collection[Category]) -> None:
        """Move the filed ads that, by names and examples alone, now belong in a changed category."""
        outline, cast = self._outline, self._votes(self._taught)
        chosen, support, _ = self._decide(cast)
        is_changed = np.array([category in changed for category in outline.categories])
        goals = np.where(is_changed[chosen], chosen, outline.owners[chosen])
        backing = votes_for(outline.totals(cast), np.arange(len(goals)), goals)
        drawn = self._real & ~(self._taught | self._waiting) & is_changed[goals] & (backing >= _FOLLOW)
        for goal in np.unique(goals[drawn]):
            inside = np.array([goal in lineage for lineage in outline.lineages])[self._homes]
            rows = np.flatnonzero(drawn & (goals == goal) & ~inside)
            rows = rows[self._may_follow(rows, np.flatnonzero(self._taught & inside))]
            self._homes[rows], self._confidences[rows] = chosen[rows], np.minimum(support[rows], _SUREST)

    def _may_follow(self, rows: Ints, lessons: Ints) -> Flags:
        """One lesson may be an exception, so an ad that was filed with confidence must be like two."""
        if not (len(rows) and len(lessons)):
            return np.ones(len(rows), bool)
        close = self._features.contrasted(rows).nearest(self._features.contrasted(lessons), 2)
        return np.asarray(((close >= _ALIKE).sum(axis=1) == 2) | (self._confidences[rows] < DOUBTFUL))

    def file_the_rest(self) -> None:
        if not (waiting := self._waiting).any():
            return
        chosen, support, fit = self._decide(self._votes(~waiting))
        owners = self._outline.owners[chosen]
        foreign = self._foreign(owners)
        self._proposals = list(self._default.misfits(fit, owners, self._taught, waiting, foreign))
        filed = waiting & (fit >= _NO_FIT)
        for rows in self._proposals:
            filed[rows] = False
        proposed = np.array([category.proposed for category in self._outline.categories])[owners]
        self._homes[filed] = chosen[filed]
        self._confidences[filed] = np.minimum(support * ~(proposed | foreign), _SUREST)[filed]

    def _foreign(self, owners: Ints) -> Flags:
        """Which ads are ruled out by the name of their category, unless it has an example of their aisle."""
        outline, subjects = self._outline, self._grouping.subjects
        barred = np.zeros((outline.size, len(vocabulary().subjects)), bool)
        if given := [number for number in np.unique(owners).tolist() if outline.categories[number].given]:
            barred[given] = ruled_out(list(map(outline.path, given)), self._grouping.languages)
        shown = self._taught & (subjects != UNKNOWN)
        barred[outline.owners[self._homes[shown]], subjects[shown]] = False
        return np.asarray(barred[owners, subjects] & (subjects != UNKNOWN))

    def fill_tree(self) -> None:
        tree, outline = self._tree, self._outline
        protected, placed = tree.protected, np.array([ad.id in tree.placed for ad in self._ads])
        unfiled = self._real & (self._homes == ROOT) & ~placed
        parents = {
            outline.parents[step] for home in np.unique(self._homes) for step in outline.lineages[home]
        }
        for category in outline.categories:
            category.ads = []
        for number, members in enumerate(split_by(self._homes)):
            category, rows = outline.categories[number], np.array(members, int)
            rows = rows[self._real[rows] & ~unfiled[rows]]
            undivided = category.given and number not in parents
            loose = ~placed[rows] & bool(undivided and category.id not in protected)
            category.ads += [self._ads[row] for row in rows[~loose]]
            self._default.divide(category, rows[loose], LEVELS - len(outline.lineages[number]))
        for rows in self._proposals:
            tree.root.children.append(Category())
            self._default.divide(tree.root.children[-1], rows)
            unfiled[rows] = False
        for row in np.flatnonzero(unfiled).tolist():
            has_words = self._features.words.indptr[row] < self._features.words.indptr[row + 1]
            tree.root.bin(UNRELATED if has_words else WORDLESS).ads.append(self._ads[row])
        tree.confidences = {
            self._ads[row].id: round(float(self._confidences[row]), 2)
            for row in np.flatnonzero(self._real).tolist()
        }
