"""A node of the taxonomy."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.text import printable, xml_text

WORDLESS = "(no usable words)"
UNRELATED = "(other)"  # ads that resemble no others
BINS = (WORDLESS, UNRELATED)
PATH_SEPARATOR = " > "

CategoryPath = tuple[str, ...]  # a path, from the top level down


@dataclass(eq=False, slots=True)
class Category:
    id: str = ""
    label: str = ""
    words: tuple[str, ...] = ()  # those that set it apart, the most telling first
    children: list[Category] = field(default_factory=list, repr=False)
    ads: list[Ad] = field(default_factory=list, repr=False)  # its own, not its subcategories'
    given: CategoryPath = ()  # for a category of the user's own, the path that it was given by
    proposed: bool = False  # it holds ads that fit no given category

    @property
    def size(self) -> int:
        """How many ads stand in it or below it."""
        size = len(self.ads)
        for child in self.children:  # quicker than `sum`, and naming asks very often
            size += child.size
        return size

    @property
    def is_bin(self) -> bool:
        """Whether it holds ads that fit nowhere else, and so have nothing in common."""
        return self.label in BINS

    def bin(self, label: str) -> Category:
        """The bin with this label among its children, which is made if there is none."""
        if not any(child.label == label for child in self.children):
            self.children.append(Category(label=label))
        return next(child for child in self.children if child.label == label)

    def prune(self, protected: Collection[str] = ()) -> None:
        """Close the categories below it that are empty, or that bayleaf made and hold just one other."""
        for child in self.children:
            child.prune(protected)
        self.children = [c for c in self.children if c.ads or c.children or c.id in protected]
        for child in [
            c
            for c in self.children
            if len(c.children) == 1 and not (c.ads or c.given or c.proposed or c.is_bin)
        ]:
            only, others = child.children[0], [other for other in self.children if other is not child]
            if not (
                child.id in protected or only.id in protected or any(only.label == o.label for o in others)
            ):
                self.children = [*others, only]

    def walk(self) -> Iterator[Category]:
        """Itself and every category below it, parents first."""
        yield self
        for child in self.children:
            yield from child.walk()

    def all_ads(self) -> list[Ad]:
        return [ad for category in self.walk() for ad in category.ads]


def split_path(path: str | Sequence[str]) -> CategoryPath:
    """The labels in "Tea > Green tea", or in a list of them, tidied as they are stored."""
    levels = re.split("[>＞›]", path) if isinstance(path, str) else path
    return tuple(filter(None, map(tidy_label, levels)))


def label_key(label: str) -> str:
    """Equal for two ways to type a label, such as in capitals or in full-width letters."""
    return unicodedata.normalize("NFKC", label).casefold()


def tidy_label(label: str) -> str:
    return xml_text(printable(" ".join(label.split())))
