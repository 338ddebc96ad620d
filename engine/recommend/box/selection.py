"""Chooses what the box shows. A short box beats a wrong one."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from statistics import median
from typing import NamedTuple

import numpy as np

from bayleaf.engine.errors import UsageError
from bayleaf.engine.frames import ResultList
from bayleaf.engine.kernels import Flags
from bayleaf.engine.recommend.box.structure import is_ancestor, is_home, is_listing, original, section_of
from bayleaf.engine.recommend.defaults import LIST_LENGTH
from bayleaf.engine.recommend.model import Answer, Model, Recommendation
from bayleaf.engine.recommend.public import PublicModel
from bayleaf.engine.recommend.rules import BoxRule

CANDIDATES = 40
EVIDENCE_PAGES = 3  # the latest of a visit; the earlier ones are only left out
LEAST_SUPPORT = 2
LEAST_LIFT = 1.2
LEAST_LIKENESS = 0.2  # below it, the shared word is mostly the name of a folder
NEAR_DUPLICATE = 0.9
# Only some pages lead anybody to a menu page, though all link to it: at least this share and this many.
MENU_SHARE, MENU_PAGES = 0.15, 20

# Why a candidate is left out.
SEEN, HOME, MENU, ANCESTOR = "seen", "home page", "linked from everywhere", "ancestor"
VARIANT, DUPLICATE, FILLER, WEAK = "variant", "near-duplicate", "filler", "too little evidence"


class Selection(NamedTuple):
    answer: Answer
    left_out: dict[str, str]  # the candidates that were passed over, the best first, and why


class Box:
    """`Box(model).recommend(viewed)` takes pages in click order: the last is the one that shows the box."""

    def __init__(self, model: Model) -> None:
        self.model = PublicModel.of(model)
        pages = frozenset(model.pages)
        self._original = lru_cache(len(pages) + 1000)(lambda page: original(page, pages))
        self._everywhere = lru_cache(len(pages) + 1000)(self._navigation)
        self._barred = lru_cache(256)(self._barred_by)

    def recommend(self, viewed: Iterable[str], n: int = LIST_LENGTH) -> ResultList[Recommendation]:
        return ResultList(self.answer(viewed, n).recommendations, Recommendation._fields)

    def answer(self, viewed: Iterable[str], n: int = LIST_LENGTH) -> Answer:
        return self.select(viewed, n).answer

    def select(self, viewed: Iterable[str], n: int = LIST_LENGTH) -> Selection:
        if n < 1:
            raise UsageError("Ask for at least one recommendation.")
        model = self.model
        addresses = [viewed] if isinstance(viewed, str) else list(map(str, viewed))
        names = list(map(model.name, addresses))
        page = names[-1] if names else ""
        rule = model.rules.box_rule(page, model.page_rule.host)
        earlier = [
            each for each, name in zip(addresses[:-1], names, strict=False) if not self._everywhere(name)
        ]
        evidence = [*earlier, *addresses[-1:]][-EVIDENCE_PAGES:]
        barred = self._barred(rule, section_of(page) if rule.same_section else None)
        answer = model.answer(evidence, max(CANDIDATES, 2 * n), without=barred)

        seen = set(map(self._original, names))
        causes = {each.page: self._fault(each, page, seen, rule) for each in answer.recommendations}
        pins = self._pins(rule, answer.recommendations, set(names))
        taken = {pin.page for pin in pins}
        fit = [
            each
            for each in answer.recommendations
            if not (each.pinned or each.page in taken or causes[each.page])
        ]
        shown, repeats = self._distinct(page, pins[:n], fit, n)
        causes |= dict.fromkeys(repeats, DUPLICATE)
        left_out = {name: cause for name, cause in causes.items() if cause and name not in taken}
        return Selection(answer._replace(recommendations=shown, popular=False), left_out)

    def popular(self, n: int = LIST_LENGTH) -> list[Recommendation]:
        """The most viewed pages beside those of the menu: what a site could show without a model."""
        ranked = self.model.recommend([], n + CANDIDATES)
        return [each for each in ranked if not self._everywhere(each.page)][:n]

    def _fault(self, candidate: Recommendation, page: str, seen: set[str], rule: BoxRule) -> str | None:
        stem, here = self._original(candidate.page), self._original(page)
        if stem in seen:
            return VARIANT if stem == here else SEEN
        cause = self._everywhere(candidate.page) or (ANCESTOR if is_ancestor(stem, here) else None)
        if cause and not rule.allows(candidate.page, self.model.page_rule.host):
            return cause
        if candidate.basis == "popular":
            return FILLER
        return None if self._is_backed(candidate) else WEAK

    def _is_backed(self, candidate: Recommendation) -> bool:
        if candidate.words and candidate.likeness >= LEAST_LIKENESS and not is_listing(candidate.page):
            return True
        if self.model.learner != "blend":  # the others keep no counts
            group, because = self._attracting_groups, candidate.because or ""
            return candidate.lift >= LEAST_LIFT and group[candidate.page] == group.get(because)
        return candidate.basis == "visits" and (candidate.support or 0) >= LEAST_SUPPORT

    @cached_property
    def _attracting_groups(self) -> dict[str, int]:
        """Pages joined by arcs that attract. Two arcs that repel raise a page too, but relate nothing."""
        from scipy.sparse import coo_array, csgraph

        pages, network = self.model.pages, self.model.network
        arcs = network.arcs[np.array([network.arc(*arc).attracts for arc in network.arcs.tolist()], bool)]
        graph = coo_array((np.ones(len(arcs)), (arcs[:, 0], arcs[:, 1])), (len(pages), len(pages)))
        return dict(zip(pages, csgraph.connected_components(graph, directed=False)[1].tolist(), strict=True))

    def _navigation(self, page: str) -> str | None:
        return HOME if is_home(self._original(page) or page[:1]) else MENU if page in self._menu else None

    @cached_property
    def _menu(self) -> frozenset[str]:
        """By referrers where the logs have them, and by where visits go."""
        shares = self.model.linked_from
        usual = median(shares.get(page, 0.0) for page in self.model.pages)
        least = max(3 * usual, min(max(MENU_SHARE, MENU_PAGES / len(self.model.pages)), 0.5))
        return self.model.hubs.union(page for page, share in shares.items() if share >= least)

    def _barred_by(self, rule: BoxRule, section: str | None) -> Flags:
        pages = self.model.pages
        barred = rule.barred(pages, self.model.page_rule.host)
        return (
            barred if section is None else barred | np.array([section_of(page) != section for page in pages])
        )

    def _pins(
        self, rule: BoxRule, ranked: Sequence[Recommendation], viewed: set[str]
    ) -> list[Recommendation]:
        """The page's own, and then those of every list, unless the page's rule blocks them."""
        model, found = self.model, {each.page: each for each in ranked}
        general = [
            each.page for each in ranked if each.pinned and not rule.blocks(each.page, model.page_rule.host)
        ]
        names = dict.fromkeys([*map(model.name, rule.pin), *general])
        pins = (found.get(name) or model.suggestion(name) for name in names if name not in viewed)
        return [pin._replace(pinned=True, basis="pinned") for pin in pins if pin.page not in model.gone]

    def _distinct(
        self, page: str, pins: list[Recommendation], fit: list[Recommendation], n: int
    ) -> tuple[list[Recommendation], list[str]]:
        """The first `n` that repeat neither the page nor one another, and the names of those that do."""
        entries = [self.model.suggestion(page), *pins, *fit]
        alike = (self.model.likenesses([each.page for each in entries]) >= NEAR_DUPLICATE).tolist()
        kept, repeats = list(range(1 + len(pins))), []
        for place in range(len(kept), len(entries)):
            if len(kept) > n:
                break
            if any(self._repeats(entries[place], entries[other], alike[place][other]) for other in kept):
                repeats.append(entries[place].page)
            else:
                kept.append(place)
        return [entries[place] for place in kept[1:]], repeats

    def _repeats(self, one: Recommendation, other: Recommendation, alike: bool) -> bool:
        if self._original(one.page) == self._original(other.page):
            return True
        if one.title and one.title == other.title and one.title not in self._stock_titles:
            return True
        return alike and _serial(one) == _serial(other)

    @cached_property
    def _stock_titles(self) -> set[str]:
        """Such as the site's name, on every page that has no title of its own."""
        titles = self.model.titles
        return {
            title for title, count in Counter(titles.values()).items() if count > max(3, len(titles) / 10)
        }


def _serial(entry: Recommendation) -> list[str]:
    """The numbers that tell the parts of a series apart, as their words do not. 50g is a size."""
    return re.findall(r"\b\d+\b(?! ?(?:k?g|m?l|[cm]m|oz|lb|pack|pcs)\b)", entry.title or entry.page)
