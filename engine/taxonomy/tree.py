"""The taxonomy: a tree of categories in which every ad stands once, and what people can do with it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from threading import Lock
from typing import TYPE_CHECKING

from bayleaf.engine.errors import BayleafError
from bayleaf.engine.files import StrPath
from bayleaf.engine.taxonomy import edits
from bayleaf.engine.taxonomy.category import Category
from bayleaf.engine.taxonomy.history import Edit, Layout
from bayleaf.engine.taxonomy.names import MAX_DEPTH
from bayleaf.engine.taxonomy.summary import PageSummary

if TYPE_CHECKING:
    from bayleaf.engine.taxonomy.matching import Match, Matcher
    from bayleaf.engine.taxonomy.vectors import Vectors

ROOT_ID, ROOT_LABEL = "root", "all ads"
PATH_SEPARATOR = " > "


@dataclass(eq=False, repr=False)
class Taxonomy:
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

    def __post_init__(self) -> None:
        self.root.id, self.root.label = ROOT_ID, ROOT_LABEL
        self._lock = Lock()
        self._vectors: Vectors | None = None  # the slow part of the matcher, which outlasts edits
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
        self._matcher: Matcher | None = None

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

    def save(self, path: StrPath) -> None:
        from bayleaf.engine.taxonomy.storage import save_taxonomy

        save_taxonomy(self, path)

    def copy(self) -> Taxonomy:
        """One that can be edited while this one is read."""
        root = Layout.of(self.root, self.placed).tree(self.root, self.ads)
        twin = replace(self, root=root, placed=set(self.placed), history=list(self.history))
        twin._vectors = self._vectors
        return twin

    @property
    def matcher(self) -> Matcher:
        """The index behind `match`, made on first use. A server reads this once before it takes requests."""
        with self._lock:
            if self._matcher is None:
                from bayleaf.engine.taxonomy.matching import Matcher

                self._matcher = Matcher(self, self._vectors)
                self._vectors = self._matcher.vectors
            return self._matcher

    def match(self, page: PageSummary | str, n: int = 5) -> Match:
        """A page's categories and the best active ads for it. An unrelated page gets none."""
        return self.matcher.match(page, n)

    # Each edit returns a sentence that says what it did. One that fails changes nothing.

    def rename(self, category: Category | str, label: str) -> str:
        return self._edit(lambda: edits.rename(self, self.category(category), label))

    def move(self, what: edits.Item | Iterable[edits.Item], to: Category | str) -> str:
        """Move ads and categories. If one of each has the same id, write `ad:ID` or `category:ID`."""
        items = [what] if isinstance(what, edits.Item) else what
        return self._edit(lambda: edits.move(self, items, self.category(to)))

    def merge(self, sources: Category | str | Iterable[Category | str], into: Category | str) -> str:
        """Pour categories into another, which keeps its id and label."""
        names = [sources] if isinstance(sources, Category | str) else sources
        return self._edit(lambda: edits.merge(self, list(map(self.category, names)), self.category(into)))

    def split(self, category: Category | str, ads: Iterable[str] = (), label: str | None = None) -> str:
        """Divide a category's ads among new subcategories or, if it has some, put those in its place.

        With `ads`, move only those, to a new category beside it.
        """
        return self._edit(lambda: edits.split(self, self.category(category), list(ads), label))

    def undo(self) -> str:
        if not self.history:
            raise BayleafError("There is no edit to undo.")
        with self._changing() as before:
            self._adopt(before.reverted(self.history[-1]))
        return f"Undid: {self.history.pop().description}"

    def _edit(self, change: Callable[[], str]) -> str:
        with self._changing() as before:
            description = change()
        self.history.append(before.edit_to(Layout.of(self.root, self.placed), description))
        return description

    @contextmanager
    def _changing(self) -> Iterator[Layout]:
        """Gives the layout before a change, and returns to it if the change fails."""
        before, ads = Layout.of(self.root, self.placed), self.ads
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

    def _adopt(self, layout: Layout) -> None:
        self.root = layout.tree(self.root, self.ads)
        self.placed = {id for id, state in layout.ads.items() if state.placed}
