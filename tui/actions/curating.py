"""Rebuilding and editing the taxonomy. Each works on a copy, so the screen reads a whole tree meanwhile."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from textual.screen import Screen

from bayleaf.engine.progress import Progress
from bayleaf.engine.taxonomy.defaults import DEFAULT_THRESHOLD, METHODS
from bayleaf.engine.text import counted
from bayleaf.tui.actions import preparing
from bayleaf.tui.actions.saving import unless_lost
from bayleaf.tui.base import BaseApp
from bayleaf.tui.dialogs.prompts import Pick, Prompt, share, some_text
from bayleaf.tui.jobs import JobKey
from bayleaf.tui.widgets.rows import ListColumn
from bayleaf.tui.wording import ABOUT
from bayleaf.tui.workspace import OpenTaxonomy

if TYPE_CHECKING:
    from bayleaf.engine import Taxonomy

THRESHOLD_STEP = 0.05

Answer = TypeVar("Answer")


class Curator:
    def __init__(self, app: BaseApp) -> None:
        self._app = app
        self._asked_threshold: float | None = None  # of the rebuild under way

    @property
    def _opened(self) -> OpenTaxonomy:
        assert self._app.workspace.taxonomy
        return self._app.workspace.taxonomy

    def choose_method(self) -> None:
        def chosen(method: str) -> None:
            if method != "greedy":
                return self._rebuild(None)
            question = "Join ads more alike than this, from 0 to 1. Later, + and - change it."
            value = f"{self._opened.threshold or DEFAULT_THRESHOLD:g}"
            return self._ask(Prompt("Threshold", question, share, value), self._rebuild)

        cursor = METHODS.index("greedy") if self._opened.threshold is not None else 0
        self._ask(Pick("Rebuild the tree", METHODS, lambda name: (name, ABOUT[name]), cursor=cursor), chosen)

    def nudge_threshold(self, steps: int) -> None:
        current = (
            self._asked_threshold if JobKey.TAXONOMY in self._app.jobs.running else self._opened.threshold
        )
        wanted = DEFAULT_THRESHOLD if current is None else round(current + steps * THRESHOLD_STEP, 4)
        self._rebuild(min(max(wanted, THRESHOLD_STEP), 1 - THRESHOLD_STEP))

    def rename(self, category: str) -> None:
        prompt = Prompt("Rename", "New label:", some_text, self._opened.tree.category(category).label)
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
        asked = self._opened

        def answered(answer: Answer) -> None:
            if (now := self._app.workspace.taxonomy) and now.tree is asked.tree:
                then(answer)
            else:
                self._app.notify("The tree was replaced meanwhile, so nothing was done.", severity="warning")

        self._app.ask(dialog, answered)

    def _label(self, category: str) -> str:
        return f"'{self._opened.tree.category(category).label}'"

    def _pick_category(self, title: str, then: Callable[[str], None]) -> None:
        opened = self._opened

        def describe(id: str) -> tuple[str, str]:
            *above, label = opened.tree.path(id) or ("(the top level)",)
            return label, " › ".join(above)

        columns = ListColumn(), ListColumn()
        self._ask(
            Pick(title, opened.categories, describe, index=opened.category_index, columns=columns), then
        )

    def _edit(self, change: Callable[["Taxonomy"], str]) -> None:
        if self._app.busy_with(JobKey.OPEN, JobKey.TAXONOMY):
            return
        opened = self._opened

        def work(_: Progress) -> tuple[str, OpenTaxonomy]:
            tree = opened.tree.copy()
            done = change(tree)
            return done, preparing.with_tree(opened, tree, unsaved=tree.edited or opened.file is not None)

        def finish(outcome: tuple[str, OpenTaxonomy]) -> None:
            self._app.change(taxonomy=outcome[1])
            self._app.notify(outcome[0])

        self._app.jobs.start(JobKey.TAXONOMY, work, finish, label="Editing the tree")

    def _rebuild(self, threshold: float | None) -> None:
        def work(opened: OpenTaxonomy, progress: Progress) -> OpenTaxonomy:
            if threshold is None:
                tree = opened.tree.rebuilt(progress=progress)
            else:
                tree = opened.tree.rebuilt("greedy", threshold, progress)
            return preparing.with_tree(
                opened, tree, build=object(), threshold=threshold, file=None, unsaved=False
            )

        def adopt(opened: OpenTaxonomy) -> None:
            self._app.change(taxonomy=opened)
            root = opened.tree.root
            largest = max((child.size for child in root.children), default=root.size) / root.size
            tops = counted(len(root.children), "top category", "top categories")
            self._app.notify(f"{tops}; the largest holds {largest:.0%} of the ads.")

        def start() -> None:
            self._asked_threshold = threshold
            label = "Rebuilding" if threshold is None else f"Rebuilding at {threshold:g}"
            self._app.jobs.start(JobKey.TAXONOMY, partial(work, self._opened), adopt, label=label)

        unless_lost(self._app, self._app.workspace.unsaved({"taxonomy"}), start)
