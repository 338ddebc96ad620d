"""Rebuilding and editing the taxonomy. Each works on a copy, so the screen reads a whole tree meanwhile."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from textual.screen import Screen

from bayleaf.engine.progress import Progress
from bayleaf.engine.taxonomy.defaults import DEFAULT_THRESHOLD, METHODS
from bayleaf.engine.text import counted
from bayleaf.tui.actions import preparing
from bayleaf.tui.dialogs.prompts import Pick, Prompt, share, some_text
from bayleaf.tui.widgets.rows import Column
from bayleaf.tui.wording import ABOUT
from bayleaf.tui.workspace import Catalogue

if TYPE_CHECKING:
    from bayleaf.engine import Taxonomy
    from bayleaf.tui.app import BayleafApp

THRESHOLD_STEP = 0.05

Answer = TypeVar("Answer")


class Curator:
    def __init__(self, app: "BayleafApp") -> None:
        self._app = app
        self._asked_threshold: float | None = None  # of the rebuild under way

    @property
    def _catalogue(self) -> Catalogue:
        assert self._app.workspace.catalogue
        return self._app.workspace.catalogue

    def choose_method(self) -> None:
        def chosen(method: str) -> None:
            if method != "greedy":
                return self._rebuild(None)
            question = "Join ads more alike than this, from 0 to 1. Later, + and - change it."
            value = f"{self._catalogue.threshold or DEFAULT_THRESHOLD:g}"
            return self._ask(Prompt("Threshold", question, share, value), self._rebuild)

        cursor = METHODS.index("greedy") if self._catalogue.threshold is not None else 0
        self._ask(Pick("Rebuild the tree", METHODS, lambda name: (name, ABOUT[name]), cursor=cursor), chosen)

    def nudge_threshold(self, steps: int) -> None:
        current = (
            self._asked_threshold if "catalogue" in self._app.jobs.running else self._catalogue.threshold
        )
        wanted = DEFAULT_THRESHOLD if current is None else round(current + steps * THRESHOLD_STEP, 4)
        self._rebuild(min(max(wanted, THRESHOLD_STEP), 1 - THRESHOLD_STEP))

    def rename(self, category: str) -> None:
        prompt = Prompt("Rename", "New label:", some_text, self._catalogue.taxonomy.category(category).label)
        self._ask(prompt, lambda label: self._edit(lambda tree: tree.rename(category, label)))

    def move(self, category: str, ads: Sequence[str]) -> None:
        """Move the ads or, without any, the category."""
        items = [f"ad:{id}" for id in ads] or [f"category:{category}"]
        what = counted(len(ads), "ad") if ads else self._label(category)
        self._pick_category(f"Move {what} into…", lambda to: self._edit(lambda tree: tree.move(items, to)))

    def merge(self, category: str) -> None:
        title = f"Merge {self._label(category)} into…"
        self._pick_category(title, lambda into: self._edit(lambda tree: tree.merge(category, into)))

    def split(self, category: str, ads: Sequence[str]) -> None:
        if not ads:
            return self._edit(lambda tree: tree.split(category))
        prompt = Prompt(f"Split off {counted(len(ads), 'ad')}", "Label (empty, to have one chosen):", str)
        return self._ask(
            prompt, lambda label: self._edit(lambda tree: tree.split(category, ads, label or None))
        )

    def undo(self) -> None:
        self._edit(lambda tree: tree.undo())

    def _ask(self, dialog: Screen[Answer], then: Callable[[Answer], object]) -> None:
        """The answer counts only for the tree that the question was about."""
        asked = self._catalogue

        def answered(answer: Answer) -> None:
            if (now := self._app.workspace.catalogue) and now.taxonomy is asked.taxonomy:
                then(answer)
            else:
                self._app.notify("The tree was replaced meanwhile, so nothing was done.", severity="warning")

        self._app.ask(dialog, answered)

    def _label(self, category: str) -> str:
        return f"'{self._catalogue.taxonomy.category(category).label}'"

    def _pick_category(self, title: str, then: Callable[[str], None]) -> None:
        catalogue = self._catalogue

        def describe(id: str) -> tuple[str, str]:
            *above, label = catalogue.taxonomy.path(id) or ("(the top level)",)
            return label, " › ".join(above)

        columns = Column(), Column()
        self._ask(
            Pick(title, catalogue.categories, describe, index=catalogue.category_index, columns=columns), then
        )

    def _edit(self, change: Callable[["Taxonomy"], str]) -> None:
        if self._app.busy_with("open", "catalogue"):
            return
        catalogue = self._catalogue

        def work(_: Progress) -> tuple[str, Catalogue]:
            tree = catalogue.taxonomy.copy()
            done = change(tree)
            return done, preparing.with_taxonomy(
                catalogue, tree, unsaved=tree.edited or catalogue.file is not None
            )

        def finish(outcome: tuple[str, Catalogue]) -> None:
            self._app.change(catalogue=outcome[1])
            self._app.notify(outcome[0])

        self._app.jobs.start("catalogue", work, finish, label="Editing the tree")

    def _rebuild(self, threshold: float | None) -> None:
        def work(catalogue: Catalogue, progress: Progress) -> Catalogue:
            tree = preparing.build(catalogue.ads, threshold, catalogue.taxonomy.synthetic, progress)
            return preparing.with_taxonomy(
                catalogue, tree, build=object(), threshold=threshold, file=None, unsaved=False
            )

        def adopt(catalogue: Catalogue) -> None:
            self._app.change(catalogue=catalogue)
            root = catalogue.taxonomy.root
            largest = max((child.size for child in root.children), default=root.size) / root.size
            tops = counted(len(root.children), "top category", "top categories")
            self._app.notify(f"{tops}; the largest holds {largest:.0%} of the ads.")

        def start() -> None:
            self._asked_threshold = threshold
            label = "Rebuilding" if threshold is None else f"Rebuilding at {threshold:g}"
            self._app.jobs.start("catalogue", partial(work, self._catalogue), adopt, label=label)

        self._app.unless_lost(self._app.workspace.unsaved({"catalogue"}), start)
