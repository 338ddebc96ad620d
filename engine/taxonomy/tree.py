"""A tree of categories in which every ad stands once, with the record of its edits."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Self

from bayleaf.engine.errors import BayleafError
from bayleaf.engine.files import FileVersion
from bayleaf.engine.taxonomy.category import Category
from bayleaf.engine.taxonomy.defaults import MAX_DEPTH
from bayleaf.engine.taxonomy.history import Edit, Snapshot

ROOT_ID, ROOT_LABEL = "root", "all ads"
PATH_SEPARATOR = " > "


@dataclass(eq=False, repr=False)
class Tree:
    """Categories are named by id, by label or by path. An edit makes new `Category` objects, so keep ids."""

    root: Category
    languages: tuple[str, ...] = ("en",)  # ISO 639-1, the main one first
    method: str = "graph"
    semantic: str | None = None  # the embedding model that built it
    synthetic: bool = False
    landing_keywords: dict[str, tuple[str, ...]] = field(default_factory=dict)
    placed: set[str] = field(default_factory=set)  # the ads that a person placed
    history: list[Edit] = field(default_factory=list)
    last_number: int = 0  # of the newest category id; ids are never used again
    origin: FileVersion | None = None  # the file that it was last read from or written to

    def __post_init__(self) -> None:
        self.root.id, self.root.label = ROOT_ID, ROOT_LABEL
        self._index()

    def _index(self) -> None:
        """Number new categories, put the largest first, and refresh the look-up tables."""
        level = [self.root]
        for _ in range(MAX_DEPTH + 1):
            level = [child for parent in level for child in parent.children]
        if level:
            raise BayleafError(f"Categories cannot nest more than {MAX_DEPTH} deep.")
        self._parents: dict[Category, Category] = {}
        for parent in (queue := [self.root]):
            parent.children.sort(key=lambda child: (child.is_bin, -child.size, child.label))
            parent.ads.sort(key=lambda ad: (ad.title, ad.text, ad.id))
            self._parents |= dict.fromkeys(parent.children, parent)
            queue += parent.children
        for category in self._parents:
            category.id = category.id or self.new_id()
        self.categories = {category.id: category for category in self.root.walk()}
        self.ads = {ad.id: ad for ad in self.root.all_ads()}
        self._homes = {ad.id: category for category in self.categories.values() for ad in category.ads}

    def new_id(self) -> str:
        self.last_number += 1
        return f"c{self.last_number}"

    @property
    def edited(self) -> bool:
        return bool(self.history or self.placed)

    def category(self, name: Category | str, sought: str = "category") -> Category:
        """The category with this id or, if there is only one, with this label or end of a path."""
        name = name.id if isinstance(name, Category) else name
        if name in self.categories:
            return self.categories[name]
        ending = PATH_SEPARATOR + name.strip().casefold()
        paths = {category: self.path_text(category) or category.label for category in self.root.walk()}
        found = [c for c, path in paths.items() if (PATH_SEPARATOR + path.casefold()).endswith(ending)]
        if len(found) > 1:
            choices = ", ".join(f"{category.id} ({paths[category]})" for category in found[:5])
            raise BayleafError(f"Several categories are called {name!r}. Give an id: {choices}.")
        if not found:
            raise BayleafError(f"There is no {sought} {name!r}.")
        return found[0]

    def category_of(self, ad_id: str) -> Category:
        if ad_id not in self._homes:
            raise BayleafError(f"There is no ad {ad_id!r}.")
        return self._homes[ad_id]

    def parent(self, category: Category | str) -> Category | None:
        return self._parents.get(self.category(category))

    def lineage(self, category: Category | str) -> list[Category]:
        """The categories from the top level down to this one. The root's lineage is empty."""
        parent = self.parent(category)
        return [*self.lineage(parent), self.category(category)] if parent else []

    def path(self, category: Category | str) -> tuple[str, ...]:
        """The labels of the lineage."""
        return tuple(step.label for step in self.lineage(category))

    def path_text(self, category: Category | str) -> str:
        return PATH_SEPARATOR.join(self.path(category))

    def keywords(self, ad_id: str) -> tuple[str, ...]:
        """The words that the ad's landing page added to it, the most telling first."""
        return self.landing_keywords.get(ad_id, ())

    def copy(self) -> Self:
        """One that can be edited while this one is read."""
        root = Snapshot.of(self.root, self.placed).tree(self.root, self.ads)
        return replace(self, root=root, placed=set(self.placed), history=list(self.history))

    def undo(self) -> str:
        if not self.history:
            raise BayleafError("There is no edit to undo.")
        with self._changing() as before:
            self._adopt(before.reverted(self.history[-1]))
        return f"Undid: {self.history.pop().description}"

    def _edit(self, change: Callable[[], str]) -> str:
        with self._changing() as before:
            description = change()
        self.history.append(before.edit_to(Snapshot.of(self.root, self.placed), description))
        return description

    @contextmanager
    def _changing(self) -> Iterator[Snapshot]:
        """Gives the snapshot before a change, and returns to it if the change fails."""
        before, ads = Snapshot.of(self.root, self.placed), self.ads
        try:
            yield before
            self._index()
            if len(self.ads) != len(ads):
                raise BayleafError("The record of edits does not fit the tree, and would lose ads.")
        except BaseException:
            self.ads = ads
            self._adopt(before)
            self._index()
            raise

    def _adopt(self, snapshot: Snapshot) -> None:
        self.root = snapshot.tree(self.root, self.ads)
        self.placed = {id for id, state in snapshot.ads.items() if state.placed}
