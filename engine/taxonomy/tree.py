"""A tree of categories in which every ad stands once, with the record of its edits."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Self

from bayleaf.engine.errors import BayleafError, UsageError
from bayleaf.engine.files import FileVersion
from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.category import PATH_SEPARATOR, Category, CategoryPath, label_key
from bayleaf.engine.taxonomy.defaults import DOUBTFUL, MAX_DEPTH
from bayleaf.engine.taxonomy.history import Edit, Snapshot

ROOT_ID, ROOT_LABEL = "root", "all ads"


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
    # The user's categories, used or not, each with its standard id or "".
    given: dict[CategoryPath, str] = field(default_factory=dict)
    # Of filed ads. Examples have 1. An ad that a person moves has none, until an update has learned from it.
    confidences: dict[str, float] = field(default_factory=dict)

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
        return bool(self.hand_edits or self.placed)

    @property
    def hand_edits(self) -> list[Edit]:
        """The history without its updates."""
        return [edit for edit in self.history if not edit.replaced]

    @property
    def protected(self) -> set[str]:
        """The ids of the categories that an edit by hand concerns."""
        return {id for edit in self.hand_edits for id in edit.mentions()}

    def category(self, name: Category | str, sought: str = "category") -> Category:
        """The category with this id or, if there is only one, with this label or end of a path."""
        name = name.id if isinstance(name, Category) else name
        if found := self.find(name):
            return found
        raise BayleafError(f"There is no {sought} {name!r}.")

    def find(self, name: str) -> Category | None:
        if name in self.categories:
            return self.categories[name]
        ending = PATH_SEPARATOR + label_key(name.strip())
        paths = {category: self.path_text(category) or category.label for category in self.root.walk()}
        found = [c for c, path in paths.items() if (PATH_SEPARATOR + label_key(path)).endswith(ending)]
        found = [c for c in found if PATH_SEPARATOR + label_key(paths[c]) == ending and c.given] or found
        if len(found) > 1:
            choices = ", ".join(f"{category.id} ({paths[category]})" for category in found[:5])
            raise BayleafError(f"Several categories are called {name!r}. Give an id: {choices}.")
        return found[0] if found else None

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

    def given_path(self, category: Category | str) -> CategoryPath:
        """The path that this category, or the nearest above it, was given by."""
        return next((step.given for step in reversed(self.lineage(category)) if step.given), ())

    def standard(self, category: Category | str) -> tuple[str, CategoryPath]:
        """The id and path in the published standard of this category, or of the nearest above it."""
        paths = [step.given for step in reversed(self.lineage(category))]
        return next(((self.given[path], path) for path in paths if self.given.get(path)), ("", ()))

    def is_proposal(self, category: Category | str) -> bool:
        return any(step.proposed for step in self.lineage(category))

    def confidence(self, ad_id: str) -> float | None:
        """From 0 to 1, how sure the ad's given category is. None if no categories were given."""
        self.category_of(ad_id)
        return self.confidences.get(ad_id, 1.0) if self.given else None

    def doubtful(self, below: float = DOUBTFUL) -> list[Ad]:
        """The filed ads that are worth a look, the least sure first."""
        if not self.given:
            raise UsageError(
                "Only a taxonomy that was built with `categories=` or `examples=` has doubtful ads."
            )
        ads = [ad for ad in self.ads.values() if self.confidences.get(ad.id, 1) < below]
        return sorted(ads, key=lambda ad: self.confidences[ad.id])

    def snapshot(self) -> Snapshot:
        return Snapshot.of(self.root, self.placed, self.confidences)

    def copy(self) -> Self:
        """One that can be edited while this one is read."""
        root, history = self.snapshot().tree(self.root, self.ads), list(self.history)
        return replace(
            self, root=root, placed=set(self.placed), history=history, confidences=dict(self.confidences)
        )

    def undo(self) -> str:
        """Take back the latest edit or update."""
        if not self.history:
            raise BayleafError("There is no edit to undo.")
        edit = self.history[-1]
        with self._changing() as before:
            earlier = before.reverted(edit)
            ads = self.ads | (edit.replaced.ads if edit.replaced else {})
            self.ads = {id: ads[id] for id in earlier.ads}
            self._adopt(earlier)
        if was := edit.replaced:
            kept = {id: words for id, words in self.landing_keywords.items() if id not in was.ads}
            self.landing_keywords = {
                id: words for id, words in (kept | was.landing_keywords).items() if id in self.ads
            }
            self.languages, self.given = was.languages, self.given if was.given is None else was.given
        return f"Undid: {self.history.pop().description}"

    def _edit(self, change: Callable[[], str]) -> str:
        with self._changing() as before:
            description = change()
        self.history.append(before.edit_to(self.snapshot(), description))
        return description

    @contextmanager
    def _changing(self) -> Iterator[Snapshot]:
        """Gives the snapshot before a change, and returns to it if the change fails."""
        before, ads = self.snapshot(), self.ads
        try:
            yield before
            expected = len(self.ads)
            self._index()
            if len(self.ads) != expected:
                raise BayleafError("The record of edits does not fit the tree, and would lose ads.")
        except BaseException:
            self.ads = ads
            self._adopt(before)
            self._index()
            raise

    def _adopt(self, snapshot: Snapshot) -> None:
        self.root = snapshot.tree(self.root, self.ads)
        self.placed = {id for id, state in snapshot.ads.items() if state.placed}
        self.confidences = {
            id: state.confidence for id, state in snapshot.ads.items() if state.confidence is not None
        }
