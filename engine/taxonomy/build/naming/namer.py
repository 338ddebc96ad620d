"""Names categories: broad ones from the vocabulary, and narrow ones by their ads' own words."""

import re
from collections.abc import Sequence
from itertools import chain, count

import numpy as np

from bayleaf.engine.kernels import Floats, Ints
from bayleaf.engine.language.japanese import JAPANESE
from bayleaf.engine.progress import Progress
from bayleaf.engine.taxonomy.build.features import AdFeatures
from bayleaf.engine.taxonomy.build.limits import (
    BRANCHES,
    FEWEST,
    NARROW,
    ONE_AISLE,
    TRADE,
    fewest_on_top,
)
from bayleaf.engine.taxonomy.build.naming.labels import Label, Labeller
from bayleaf.engine.taxonomy.build.naming.others import flatten, gathered, merge, needless, sorted_by_kind
from bayleaf.engine.taxonomy.build.vocabulary.subjects import UNKNOWN, vocabulary
from bayleaf.engine.taxonomy.category import UNRELATED, Category, label_key
from bayleaf.engine.taxonomy.defaults import LEVELS

_FITS = 0.7  # a subject names a category if each has this share of the other's ads
_DESCRIBED = 0.35  # the share of a category's ads that its own words must describe,
_DESCRIBED_ON_TOP = 0.2  # and of a top category's, whose words are more varied, or a subcategory's
_DESCRIBED_BY_KIND = 0.5  # inside a department; a brand or a feature needs `_EXACT`
_LEADING = 0.6  # the share of a few products that must use a label's first phrase,
_FEW_TO_MANY = (12, 60)  # which falls to nothing between these numbers of them,
_LEADING_BESIDE_DEPARTMENTS = 0.3  # or to this at the top level
_DOMINANT = 0.85  # a subcategory with this share of its parent's ads is a needless level
_EXACT = 0.8  # one phrase that describes this share of a few ads is better than a general name
_LONGEST = 30  # characters of a label that "other" is put before
_SEVERAL_KINDS = re.compile("[,&・]")


class Namer:
    def __init__(self, features: AdFeatures, topicality: Floats, subjects: Ints, progress: Progress) -> None:
        """`subjects` has the number of each ad's."""
        self._labeller, self._subjects, self._progress = Labeller(features, topicality), subjects, progress
        self._language, self._has_departments = features.language, np.mean(subjects != UNKNOWN) > 0.5
        numbered, divisions = vocabulary().subjects, vocabulary().divisions
        aisles = [aisle for subject in numbered for aisle in subject.parts]
        # The narrowest of the names that fit equally well comes first, and wins.
        self._candidates = [*aisles, *(each for each in numbered if each not in aisles), *divisions]
        self._depths = np.repeat([2, 1, 0], [len(aisles), len(numbered) - len(aisles), len(divisions)])
        held = [set(candidate.walk()) for candidate in self._candidates]
        self._holds = np.array([[subject in each for subject in numbered] for each in held], float)
        common = self._holds @ self._holds.T
        self._can_hold = (common == common.diagonal()) | (common == 0)  # its own parts, and guests
        self._general = {
            name: number
            for number, each in enumerate(self._candidates)
            for name in (each.english, each.japanese)
        }
        self._others: dict[Category, Category] = {}  # by parent
        self._divisions = {name for each in divisions for name in (each.english, each.japanese)}

    def name_below(self, parent: Category, path: Sequence[str] = (), tidy: bool = False) -> None:
        """Name the categories that have no words yet, at every depth. `path` is that of `parent`.

        With `tidy`, a new category that no name fits gives way to its subcategories, or joins "other".
        """
        if waiting := [child for child in parent.children if not child.words and not child.is_bin]:
            self._progress.step("Naming categories")
            self._name(waiting, parent, path, tidy)
        if tidy and path and len(parent.children) == 1 and not (parent.ads or parent.is_bin or parent.given):
            parent.children, parent.ads = parent.children[0].children, parent.children[0].ads
            self.name_below(parent, path, tidy)
            return
        for child in parent.children:
            self.name_below(child, (*path, child.label), tidy)
        if tidy and (other := self._others.get(parent)) in self._others:
            flatten(other, self._others[other], parent, _taken(parent, path))

    def _name(self, waiting: list[Category], parent: Category, path: Sequence[str], tidy: bool) -> None:
        family, shares = self._labeller.usage(parent), self._shares(parent)
        has_aisles = parent.label in self._general and self._in_no_aisle(parent) <= 0.5
        # A label of several kinds, such as "Fridges & freezers", leaves each to a subcategory.
        said = [label for label in path if not _SEVERAL_KINDS.search(label)] + list(parent.given[-1:])
        department = (
            self._department(parent) if tidy and not self._general.keys().isdisjoint(path) else UNKNOWN
        )
        strict = department != UNKNOWN
        named, nameless, kinds, features = (list[Category]() for _ in range(4))
        while waiting:
            waiting.remove(child := max(waiting, key=lambda child: child.size))
            taken = _taken(parent, path)
            twins = {label_key(each.label): each for each in kinds + features}
            child.words, own = self._labeller.label(child, family, said, taken - twins.keys(), department)
            if child.label:
                continue
            general = self._general_name(child, parent, shares, own, path)
            if (
                general
                and label_key(general) not in taken
                and not (parent.given and self._labeller.overlap(general, parent.label))
            ):
                child.label = general
            elif has_aisles and self._in_no_aisle(child) > _FITS:
                self._as_other(child, parent, path, tidy)
                continue
            elif not tidy or (
                _suits(own, child, parent, path, strict) and not self._is_mixed(own, parent, path)
            ):
                if strict:
                    waiting += self._lift_misfits(child, own, parent)
                if twin := twins.get(label_key(own.text)):
                    parent.children.remove(child)
                    merge(child, twin)
                    continue
                child.label = own.text
                if strict:
                    (kinds if own.is_kind else features).append(child)
            elif child.children and (path or _opens_on_top(child, parent)):
                parent.children = [each for each in parent.children if each is not child] + child.children
                parent.ads += child.ads
                waiting += [each for each in child.children if not each.words]
                continue
            elif path:
                nameless.append(child)
                continue
            elif len(parent.children) > 1 and (remainder := self._remainder(child, shares)):
                if twin := next((each for each in parent.children if each.label == remainder), None):
                    parent.children.remove(child)
                    merge(child, twin)
                    continue
                child.label = remainder
            elif self._is_mixed(own, parent, path) and len(parent.children) > 1:
                _set_aside(child, parent)
                continue
            else:
                child.label = own.text
            named.append(child)
        if tidy and path:
            if strict and not has_aisles:
                for child in sorted_by_kind(
                    parent, kinds, nameless, lambda ad: self._labeller.kind_of(ad, said)
                ):
                    child.words = self._labeller.label(child, family, said, set())[0]
                    kinds.append(child)
                    named.append(child)
            nameless += needless(kinds, features, sum(child.size for child in nameless) / parent.size)
            named = [child for child in named if child not in nameless]
            if other := gathered(parent, named, nameless, LEVELS - len(path) - 1):
                other.words = self._labeller.label(other, family, said, set())[0]
                self._as_other(other, parent, path, tidy)

    def _lift_misfits(self, category: Category, label: Label, parent: Category) -> list[Category]:
        """Subcategories that the label does not describe become its siblings: bookcases are no "bed"."""
        misfits = [
            each
            for each in category.children
            if np.isin(self._labeller.rows(each), label.users).mean() < _DESCRIBED_ON_TOP
        ]
        category.children = [each for each in category.children if each not in misfits]
        parent.children += misfits
        return misfits

    def _as_other(self, category: Category, parent: Category, path: Sequence[str], tidy: bool) -> None:
        """Make it the parent's "other", or add it to that."""
        if tidy and (other := self._others.get(parent)) and not category.children:
            parent.children.remove(category)
            merge(category, other)
        else:
            category.label = self._other(category, parent, path)
            self._others[parent] = category

    def _is_mixed(self, label: Label, parent: Category, path: Sequence[str]) -> bool:
        """Whether it strings together the words of unrelated ads, as in "mirror, mini, heart"."""
        least = _LEADING_BESIDE_DEPARTMENTS if self._has_departments and not path else 0
        needed = np.interp(label.products, _FEW_TO_MANY, [_LEADING, least]) * label.products
        # Inside a department, titles say what the ads are, and other words that a few share are chance.
        return bool((label.titled if parent.label in self._general else label.leading) < needed)

    def _general_name(
        self, category: Category, parent: Category, family: Floats, own: Label, path: Sequence[str]
    ) -> str | None:
        """The name of the subject that most of its ads have, and few of its siblings' ads."""
        shares, size = self._shares(category), category.size
        held = shares * size / np.maximum(family * parent.size, 1)
        fit = shares * held * (np.minimum(shares, held) >= _FITS)
        # A subject that is nearly all there is does not tell a category from its siblings.
        fit *= (family < ONE_AISLE) | ((self._depths == 1) & (parent.label in self._divisions))
        if above := [self._general[label] for label in path if label in self._general]:
            fit *= self._can_hold[above[-1]]
        # A narrower name need not fit a few strays, unless a subcategory is there to take it.
        if all(child.size < ONE_AISLE * size for child in category.children):
            fit *= np.where(shares >= ONE_AISLE, ONE_AISLE ** (-2 * self._depths), 1)
        exact = own.described >= _EXACT and "," not in own.text and not own.is_echo
        narrow = FEWEST <= size < NARROW and parent.label not in self._general
        if not fit.any() or (exact and narrow):
            return None
        subject = self._candidates[int(fit.argmax())]
        return subject.japanese if self._in_japanese(category) else subject.english

    def _other(self, category: Category, parent: Category, path: Sequence[str]) -> str:
        """Such as "Other clothing" under "Clothing", and "other shirts" under "shirts"."""
        above, taken = path[-1], _taken(parent, path)
        word, joined = _other_than(above, self._in_japanese(category))
        is_list = "," in above and above not in self._general
        plain = len(above) <= _LONGEST and not (is_list or parent.is_bin or above.startswith(word))
        labels = chain([joined] * plain, [word], (f"{word} {number}" for number in count(2)))
        return next(label for label in labels if label_key(label) not in taken)

    def _remainder(self, category: Category, shop: Floats) -> str | None:
        """Such as "Other cycling", for a top category that holds the odds and ends of a shop's trade."""
        fitting = np.flatnonzero((shop >= TRADE) & (self._shares(category) >= 0.5))
        if not len(fitting):
            return None
        subject, japanese = self._candidates[fitting[0]], self._in_japanese(category)
        return _other_than(subject.japanese if japanese else subject.english, japanese)[1]

    def _shares(self, category: Category) -> Floats:
        """The share of its ads that each candidate describes."""
        subjects = self._subjects[self._labeller.rows(category)]
        counts = np.bincount(subjects[subjects != UNKNOWN], minlength=self._holds.shape[1])
        return np.asarray(self._holds @ counts / max(len(subjects), 1))

    def _department(self, category: Category) -> int:
        """That of most of its ads."""
        subjects = self._subjects[self._labeller.rows(category)]
        departments = vocabulary().departments[subjects[subjects != UNKNOWN]]
        return int(np.bincount(departments).argmax()) if len(departments) else UNKNOWN

    def _in_no_aisle(self, category: Category) -> float:
        """The share of its ads that have a department and no aisle."""
        subjects = self._subjects[self._labeller.rows(category)]
        return np.count_nonzero(vocabulary().departments[subjects] == subjects) / max(len(subjects), 1)

    def _in_japanese(self, category: Category) -> bool:
        ads = category.all_ads()[:: category.size // 20 + 1]
        return self._language == "ja" or 2 * sum(bool(JAPANESE.search(ad.title)) for ad in ads) > len(ads)


def _other_than(label: str, japanese: bool) -> tuple[str, str]:
    """The word "other", alone and before the label."""
    if japanese:
        return "その他", f"その他の{label}"
    word = "Other" if label[0].isupper() else "other"
    lowered = label[0].lower() + label[1:] if label[1:2].islower() else label  # "TVs" keeps its capitals
    return word, f"{word} {lowered}"


def _taken(parent: Category, path: Sequence[str]) -> set[str]:
    return {label_key(label) for label in (*path, *(child.label for child in parent.children))}


def _suits(label: Label, category: Category, parent: Category, path: Sequence[str], strict: bool) -> bool:
    """Whether the label describes the category, and says more than the path above it."""
    if not label.is_legible:
        return False
    if not path:
        return label.described >= _DESCRIBED_ON_TOP
    is_all = category.children and category.size > _DOMINANT * parent.size
    least = _DESCRIBED if not strict else _DESCRIBED_BY_KIND if label.is_kind else _EXACT
    return label.described >= least and not label.is_echo and not is_all


def _opens_on_top(category: Category, root: Category) -> bool:
    """Whether its subcategories can be top categories in its place."""
    room = len(root.children) + len(category.children) <= BRANCHES
    return room and min(child.size for child in category.children) >= fewest_on_top(root.size)


def _set_aside(category: Category, root: Category) -> None:
    root.children.remove(category)
    aside = root.bin(UNRELATED)
    aside.children += category.children
    aside.ads += category.ads
