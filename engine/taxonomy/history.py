"""Undo. An edit is stored as the earlier state of what it changed, so one mechanism reverts every kind."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self, TypeVar

from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.category import Category, CategoryPath

State = TypeVar("State")


class CategoryState(NamedTuple):
    parent: str
    label: str
    words: tuple[str, ...]
    given: CategoryPath = ()
    proposed: bool = False


class AdState(NamedTuple):
    category: str
    placed: bool
    confidence: float | None = None


@dataclass(frozen=True)
class Replaced:
    """What an update overwrote, beside the places of ads and categories."""

    ads: dict[str, Ad]  # those that it removed or changed,
    landing_keywords: dict[str, tuple[str, ...]]  # and their landing keywords
    languages: tuple[str, ...]
    given: dict[CategoryPath, str] | None  # None if they stayed the same


@dataclass(frozen=True)
class Edit:
    description: str
    categories: dict[str, CategoryState | None]  # None for a category that the edit made
    ads: dict[str, AdState | None]  # None for an ad that an update added
    replaced: Replaced | None = None  # None for an edit by hand

    def mentions(self) -> set[str]:
        """The categories that undoing this edit needs."""
        parents = {state.parent for state in self.categories.values() if state}
        return {*self.categories, *parents, *(state.category for state in self.ads.values() if state)}


@dataclass
class Snapshot:
    """A tree as two flat tables, which are easy to compare and to patch."""

    categories: dict[str, CategoryState]
    ads: dict[str, AdState]

    @classmethod
    def of(cls, root: Category, placed: set[str], confidences: Mapping[str, float]) -> Self:
        nodes = list(root.walk())
        return cls(
            {
                c.id: CategoryState(node.id, c.label, c.words, c.given, c.proposed)
                for node in nodes
                for c in node.children
            },
            {
                ad.id: AdState(node.id, ad.id in placed, confidences.get(ad.id))
                for node in nodes
                for ad in node.ads
            },
        )

    def edit_to(self, after: Self, description: str, replaced: Replaced | None = None) -> Edit:
        return Edit(
            description, _earlier(self.categories, after.categories), _earlier(self.ads, after.ads), replaced
        )

    def reverted(self, edit: Edit) -> "Snapshot":
        """The snapshot before an edit. What updates added to a category that goes moves to its parent."""
        categories = {id: state for id, state in (self.categories | edit.categories).items() if state}

        def surviving(id: str) -> str:
            while id not in categories and id in self.categories:
                id = self.categories[id].parent
            return id

        returning = edit.replaced.ads if edit.replaced else {}
        ads = self.ads | {id: state for id, state in edit.ads.items() if id in self.ads or id in returning}
        return Snapshot(
            {id: state._replace(parent=surviving(state.parent)) for id, state in categories.items()},
            {id: state._replace(category=surviving(state.category)) for id, state in ads.items() if state},
        )

    def tree(self, root: Category, ads: dict[str, Ad]) -> Category:
        """A new tree under a copy of `root`. Whatever names an unknown category is left out."""
        nodes = {
            id: Category(id, state.label, state.words, given=state.given, proposed=state.proposed)
            for id, state in self.categories.items()
        }
        nodes[root.id] = Category(root.id, root.label, root.words)
        for id, state in self.categories.items():
            if state.parent in nodes and id != root.id:
                nodes[state.parent].children.append(nodes[id])
        for id, (category, _, _) in self.ads.items():
            if category in nodes:
                nodes[category].ads.append(ads[id])
        return nodes[root.id]


def _earlier(before: dict[str, State], after: dict[str, State]) -> dict[str, State | None]:
    return {id: before.get(id) for id in before | after if before.get(id) != after.get(id)}
