"""What a builder returns: categories that have no names yet."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.category import UNRELATED, Category


@dataclass(eq=False)
class Group:
    children: list[Group] = field(default_factory=list)
    members: list[int] = field(default_factory=list)
    label: str = ""

    def leaves(self) -> list[Group]:
        return [leaf for child in self.children for leaf in child.leaves()] or [self]

    def all_members(self) -> list[int]:
        return self.members + [member for child in self.children for member in child.all_members()]

    def renumber(self, replacements: Sequence[Sequence[int]]) -> None:
        """Replace each member by those that it stands for."""
        self.members = [new for member in self.members for new in replacements[member]]
        for child in self.children:
            child.renumber(replacements)

    def set_aside(self, children: Sequence[Group] = (), members: Sequence[int] = ()) -> None:
        """Add to the child that holds what fits nowhere else."""
        if children or members:
            if not any(child.label == UNRELATED for child in self.children):
                self.children.append(Group(label=UNRELATED))
            aside = next(child for child in self.children if child.label == UNRELATED)
            aside.children += children
            aside.members += members

    def category(self, ads: Sequence[Ad]) -> Category:
        children = [child.category(ads) for child in self.children]
        return Category(label=self.label, children=children, ads=[ads[member] for member in self.members])
