"""A node of the taxonomy."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from bayleaf.engine.taxonomy.ad import Ad

WORDLESS = "(no usable words)"
UNRELATED = "(other)"  # ads that resemble no others


@dataclass(eq=False, slots=True)
class Category:
    id: str = ""
    label: str = ""
    words: tuple[str, ...] = ()  # those that set it apart, the most telling first
    children: list[Category] = field(default_factory=list, repr=False)
    ads: list[Ad] = field(default_factory=list, repr=False)  # its own, not its subcategories'

    @property
    def size(self) -> int:
        """How many ads stand in it or below it."""
        return len(self.ads) + sum(child.size for child in self.children)

    @property
    def is_bin(self) -> bool:
        """Whether it holds ads that fit nowhere else, and so have nothing in common."""
        return self.label in (WORDLESS, UNRELATED)

    def walk(self) -> Iterator[Category]:
        """Itself and every category below it, parents first."""
        yield self
        for child in self.children:
            yield from child.walk()

    def all_ads(self) -> list[Ad]:
        return [ad for category in self.walk() for ad in category.ads]
