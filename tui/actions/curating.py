"""Rebuilding and editing the taxonomy. Each works on a copy, so the screen reads a whole tree meanwhile."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from textual.screen import Screen

from bayleaf.engine.progress import Progress
from bayleaf.engine.taxonomy.defaults import DEFAULT_THRESHOLD, METHODS
from bayleaf.engine.text import counted
from bayleaf.tui.actions import preparing
from bayleaf.tui.actions.saving import unless_lost
from bayleaf.tui.base import BaseApp
from bayleaf.tui.command_line import command
from bayleaf.tui.dialogs.prompts import Pick, Prompt, share, some_text
from bayleaf.tui.jobs import Job, JobKey
from bayleaf.tui.search import Index
from bayleaf.tui.widgets.rows import ListColumn
from bayleaf.tui.wording import ABOUT
from bayleaf.tui.workspace import OpenTaxonomy

if TYPE_CHECKING:
    from bayleaf.engine import Taxonomy
    from bayleaf.engine.taxonomy.category import Category

THRESHOLD_STEP = 0.05

_Answer = TypeVar("_Answer")


class _Step(NamedTuple):
    change: Callable[["Taxonomy"], str]
    command: str  # that does the same
    ads: Sequence[str]  # that it places
    labels: Mapping[str, str]  # what the categories that it changes are shown as meanwhile


class Curator:
    def __init__(self, app: BaseApp, on_change: Callable[[], object]) -> None:
        """`on_change` is called when an edit is asked for, and when one fails."""
        self._app, self._on_change = app, on_change
        self._asked_threshold: float | None = None  # of the rebuild under way
        self._editing: Job | None = None
        self._steps: list[_Step] = []  # that job's, and then those that wait for it

    @property
    def placing(self) -> set[str]:
        """The ads of the edits that are under way."""
        return {ad for step in self._steps for ad in step.ads} if self._is_editing else set()

    def label_of(self, category: "Category") -> str:
        """With the edits that are under way, which take a second on a large tree."""
        labels = (step.labels.get(category.id) for step in reversed(self._steps) if self._is_editing)
        return next(filter(None, labels), category.label)

    @property
    def _is_editing(self) -> bool:
        return self._editing is not None and self._editing is self._app.jobs.running.get(JobKey.TAXONOMY)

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

    def add(self, parent: str) -> None:
        def named(label: str) -> None:
            self._edit(lambda tree: tree.add(label, parent), "add", label, parent)

        self._ask(Prompt(f"New category in {self._label(parent)}", "Label:", some_text), named)

    def rename(self, category: str) -> None:
        def named(label: str) -> None:
            self._edit(
                lambda tree: tree.rename(category, label), "rename", category, label, shown={category: label}
            )

        self._ask(
            Prompt("Rename", "New label:", some_text, self._opened.tree.category(category).label), named
        )

    def move(self, category: str, ads: Sequence[str], then: Callable[[], object] = lambda: None) -> None:
        """Move the ads or, without any, the category."""
        items = [f"ad:{id}" for id in ads] or [f"category:{category}"]
        what = counted(len(ads), "ad") if ads else self._label(category)
        if len(ads) == 1:
            what = f"'{self._opened.tree.ads[ads[0]].title}'"

        def picked(to: str) -> None:
            shown = {} if ads else self._bound_for(category, to)
            self._edit(lambda tree: tree.move(items, to), "move", *items, to, ads=ads, shown=shown)
            then()

        self._pick_category(f"Move {what} into…", list(self._opened.destinations), category, picked)

    def accept(self, ad: str) -> None:
        """An ad that a person puts where it already is, is in doubt no longer."""
        item, home = f"ad:{ad}", self._opened.tree.category_of(ad)

        def change(tree: "Taxonomy") -> str:
            tree.move(item, home.id)
            return ""

        self._edit(change, "move", item, home.id, ads=[ad])

    def merge(self, category: str) -> None:
        def picked(into: str) -> None:
            shown = self._bound_for(category, into)
            self._edit(lambda tree: tree.merge(category, into), "merge", category, into, shown=shown)

        self._pick_category(f"Merge {self._label(category)} into…", self._opened.categories, category, picked)

    def split(self, category: str, ads: Sequence[str]) -> None:
        def named(label: str) -> None:
            chosen = label or None
            self._edit(lambda tree: tree.split(category, ads, chosen), "split", category, *ads, label=chosen)

        if ads:
            title = f"Split off {counted(len(ads), 'ad')}"
            self._ask(Prompt(title, "Label (empty, to have one chosen):", str), named)
        else:
            named("")

    def undo(self) -> None:
        self._edit(lambda tree: tree.undo(), "undo")

    def _ask(self, dialog: Screen[_Answer], then: Callable[[_Answer], object]) -> None:
        """The answer counts only for the tree that the question was about."""
        asked = self._opened

        def answered(answer: _Answer) -> None:
            if (now := self._app.workspace.taxonomy) and now.build is asked.build:
                then(answer)
            else:
                self._app.notify("The tree was replaced meanwhile, so nothing was done.", severity="warning")

        self._app.ask(dialog, answered)

    def _label(self, category: str) -> str:
        return f"'{self._opened.tree.category(category).label}'"

    def _bound_for(self, category: str, destination: str) -> dict[str, str]:
        *_, end = self._opened.destinations[destination] or ("the top level",)
        return {category: f"{self._opened.tree.category(category).label} → {end}"}

    def _pick_category(
        self, title: str, names: Sequence[str], start: str, then: Callable[[str], None]
    ) -> None:
        """The list opens at `start`, among its neighbours."""
        paths = self._opened.destinations

        def describe(name: str) -> tuple[str, str]:
            *above, label = paths[name] or ("(the top level)",)
            return label, " › ".join(above)

        index = Index(describe(name)[0] for name in names)
        columns = ListColumn(), ListColumn()
        self._ask(Pick(title, names, describe, index=index, columns=columns, cursor=names.index(start)), then)

    def _edit(
        self,
        change: Callable[["Taxonomy"], str],
        *words: str,
        label: str | None = None,
        ads: Sequence[str] = (),
        shown: Mapping[str, str] | None = None,
    ) -> None:
        """Edits wait their turn, so that the keys that place ads never wait for a large tree."""
        step = _Step(
            change, command("ads", "edit", self._opened.target, *words, label=label), ads, shown or {}
        )
        if self._is_editing:
            self._steps.append(step)
        elif not self._app.busy_with(JobKey.OPEN, JobKey.TAXONOMY):
            self._apply([step], wait=0 if ads else None)
        self._on_change()

    def _apply(self, steps: list[_Step], wait: float | None) -> None:
        opened, step, self._steps = self._opened, steps[0], steps

        def work(_: Progress) -> tuple[str, OpenTaxonomy]:
            tree = opened.tree.copy()
            done, edited = step.change(tree), opened
            if any(edit.replaced for edit in opened.tree.history[len(tree.history) :]):  # an update is undone
                edited = preparing.with_its_ads(opened, tree)
            unsaved, script = tree.edited or opened.file is not None, opened.script_with(step.command)
            return done, preparing.with_tree(edited, tree, unsaved=unsaved, script=script)

        def go_on() -> None:
            if steps[1:]:
                self._apply(steps[1:], wait=0)

        def finish(outcome: tuple[str, OpenTaxonomy]) -> None:
            self._app.change(taxonomy=outcome[1])
            if outcome[0]:
                self._app.notify(outcome[0])
            go_on()

        def fail(error: Exception) -> None:
            self._app.jobs.complain(error)
            go_on()
            self._on_change()

        self._app.jobs.start(JobKey.TAXONOMY, work, finish, label="Editing the tree", failed=fail, wait=wait)
        self._editing = self._app.jobs.running[JobKey.TAXONOMY]

    def _rebuild(self, threshold: float | None) -> None:
        def work(opened: OpenTaxonomy, progress: Progress) -> OpenTaxonomy:
            if threshold is None:
                tree = opened.tree.rebuilt(progress=progress)
            else:
                tree = opened.tree.rebuilt("greedy", threshold, progress)
            source = opened.source
            if not tree.given:
                source = replace(source, options={**source.options, "categories": None, "examples": None})
            fresh: dict[str, Any] = {"build": object(), "file": None, "unsaved": False, "script": ()}
            return preparing.with_tree(opened, tree, source=source, threshold=threshold, **fresh)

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
