"""A category while the tree is being planned."""

from __future__ import annotations

from dataclasses import dataclass, field

from bayleaf.engine.taxonomy.build.vocabulary.subjects import AdSubject


@dataclass(eq=False)
class Section:
    """Its parts, and the cells that are in none of them."""

    subject: AdSubject | None
    cells: list[int] = field(default_factory=list)
    parts: list[Section] = field(default_factory=list)

    def all_cells(self) -> list[int]:
        return self.cells + [cell for part in self.parts for cell in part.all_cells()]

    def keeping(self, cells: set[int]) -> Section:
        parts = [part.keeping(cells) for part in self.parts]
        own = [cell for cell in self.cells if cell in cells]
        return Section(self.subject, own, [part for part in parts if part.all_cells()])
