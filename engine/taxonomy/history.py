"""Undo. An edit is stored as the earlier state of what it changed, so one mechanism reverts every kind."""

from dataclasses import dataclass
from typing import NamedTuple, Self

from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.category import Category


class CategoryState(NamedTuple):
    parent: str
    label: str
    words: tuple[str, ...]


class AdState(NamedTuple):
    category: str
    placed: bool


@dataclass(frozen=True)
class Edit:
    description: str
    categories: dict[str, CategoryState | None]  # None for a category that the edit made
    ads: dict[str, AdState]

    def mentions(self) -> set[str]:
        """The categories that undoing this edit needs."""
        parents = {state.parent for state in self.categories.values() if state}
        return {*self.categories, *parents, *(state.category for state in self.ads.values())}


@dataclass
class Snapshot:
    """A tree as two flat tables, which are easy to compare and to patch."""

    categories: dict[str, CategoryState]
    ads: dict[str, AdState]

    @classmethod
    def of(cls, root: Category, placed: set[str]) -> Self:
        nodes = list(root.walk())
        return cls(
            {c.id: CategoryState(node.id, c.label, c.words) for node in nodes for c in node.children},
            {ad.id: AdState(node.id, ad.id in placed) for node in nodes for ad in node.ads},
        )

    def edit_to(self, after: Self, description: str) -> Edit:
        ids = self.categories | after.categories
        return Edit(
            description,
            {
                id: self.categories.get(id)
                for id in ids
                if self.categories.get(id) != after.categories.get(id)
            },
            {id: state for id, state in self.ads.items() if state != after.ads[id]},
        )

    def reverted(self, edit: Edit) -> "Snapshot":
        """The snapshot before an edit. What updates added to a category that goes moves to its parent."""
        categories = {id: state for id, state in (self.categories | edit.categories).items() if state}

        def surviving(id: str) -> str:
            while id not in categories and id in self.categories:
                id = self.categories[id].parent
            return id

        ads = {id: edit.ads.get(id, state) for id, state in self.ads.items()}
        return Snapshot(
            {id: state._replace(parent=surviving(state.parent)) for id, state in categories.items()},
            {id: AdState(surviving(state.category), state.placed) for id, state in ads.items()},
        )

    def tree(self, root: Category, ads: dict[str, Ad]) -> Category:
        """A new tree under a copy of `root`. Whatever names an unknown category is left out."""
        nodes = {id: Category(id, state.label, state.words) for id, state in self.categories.items()}
        nodes[root.id] = Category(root.id, root.label, root.words)
        for id, state in self.categories.items():
            if state.parent in nodes and id != root.id:
                nodes[state.parent].children.append(nodes[id])
        for id, (category, _) in self.ads.items():
            if category in nodes:
                nodes[category].ads.append(ads[id])
        return nodes[root.id]
