"""Compare: run learners against each other on the open visits, and take the best as the model."""

import re
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical

from bayleaf.engine.errors import BayleafError, UsageError
from bayleaf.engine.progress import Progress
from bayleaf.engine.recommend.defaults import COMPARED_PAGES, LEARNERS, PROTOCOLS
from bayleaf.engine.text import counted
from bayleaf.tui.actions import preparing
from bayleaf.tui.actions.saving import save_model
from bayleaf.tui.dialogs.prompts import Pick, Prompt, page_count, share
from bayleaf.tui.jobs import Job, JobKey, explain
from bayleaf.tui.panes.base import Pane
from bayleaf.tui.widgets.accuracy import AccuracyChart
from bayleaf.tui.widgets.bars import Line, gauge
from bayleaf.tui.widgets.panel import Panel, Prose
from bayleaf.tui.widgets.rows import Cell, ListColumn, RowList
from bayleaf.tui.widgets.text import BAD, GOOD, MARKED, MUTED, Part, key_hint, line, lines
from bayleaf.tui.wording import ABOUT, for_app, result_cells
from bayleaf.tui.workspace import OpenModel, OpenVisits, Workspace

if TYPE_CHECKING:
    from bayleaf.engine.recommend.evaluation.comparison import Comparison, Result

# Each protocol, by what it asks.
_QUESTIONS = {
    "paper": "also viewed",
    "next-page": "next page",
    "all-but-one": "one left out",
    "box": "the box",
}
_ANY_QUESTION = "auto", "'Also viewed' or, with few or short visits, 'the box'"
_BASELINES = {
    "popularity": "The most viewed pages, whatever the visit",
    "co-visit": "The pages most often viewed with these",
}
_COLUMNS = (
    ListColumn(width=3),
    ListColumn("Model", 12),
    ListColumn("Accuracy"),
    ListColumn("Learning", 8, right=True, needs=56),
    ListColumn("Answer", 7, right=True, needs=56),
    ListColumn("Pages shown", 11, right=True, needs=68),
)


@dataclass(frozen=True)
class Plan:
    learners: tuple[str, ...] = LEARNERS
    protocol: str | None = None  # `compare` chooses it, and the pages, to suit the site
    pages: int | None = None
    epsilon: float = 0.0


class ComparePane(Pane):
    HELP = (
        "Which learner suits your site? Each learns from most of the visits and is tested on the rest, "
        "beside simple baselines. Accuracy is how much of what visitors went on to view was in its list, and "
        "± is the 95% interval. The chart shows it by the number of pages known.\n\n"
        "In the paper's terms and the commands', the question is the protocol: 'also viewed' is paper, 'next "
        "page' is next-page, 'one left out' is all-but-one, and 'the box' is box. Known pages are the "
        "evidence, and the shortcut is ε. mwst is the maximum weight spanning tree, and aic and mdl search "
        "by those scores.\n\nEnter learns the chosen model from all visits, for the other panes."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("r", "run", "Run", tooltip="Run the comparison"),
        Binding("space", "tick", "Include", tooltip="Include the learner in the next run, or leave it out"),
        Binding("enter", "use", "Use as model", tooltip="Make this learner's model the active one"),
        Binding("s", "save", "Save", tooltip="Save the active model"),
        Binding("p", "protocol", show=False, tooltip="Choose the question (the protocol)"),
        Binding("n", "pages", show=False, tooltip="Set the number of pages"),
        Binding("e", "epsilon", show=False, tooltip="Set the shortcut (ε of the paper's fast variant)"),
    ]
    DEFAULT_CSS = """
    ComparePane {
        #models, #models RowList { height: auto; }
        #side { width: 38; }
        &.-wide #side { width: 60; }
        &.-wide.-tall #side { width: 74; }
    }
    """

    def __init__(self) -> None:
        super().__init__()
        self.plan = Plan()
        self._ran = self.plan  # that of the results
        self.results: dict[str, Result] = {}
        self._outcome: Part = ""
        self._settings = Line()
        self.home = self.models = RowList(_COLUMNS, self._model_cells)
        self._model_panel = Panel("Learners", self.models, id="models")
        self._chart = AccuracyChart()
        self._chart_panel = Panel("Accuracy", self._chart, id="chart")
        self._verdict = Prose()

    def body(self) -> ComposeResult:
        yield self._settings
        with Horizontal():
            yield Vertical(self._model_panel, Panel("Verdict", self._verdict, id="verdict"), id="side")
            yield self._chart_panel

    def on_mount(self) -> None:
        self.set_interval(1 / 8, lambda: self.models.refresh() if self._running_job else None)

    def lacks(self, workspace: Workspace) -> str | None:
        if workspace.visits and len(workspace.visits.kept):
            return None
        return "No visits to test on\nOpen access logs or a table of page views to compare the learners."

    def show(self, before: Workspace) -> None:
        if before.visits is not self.workspace.visits:
            self.results, self._outcome = {}, ""
        self._draw()

    def commands(self) -> list[str]:
        plan = self._ran if self.results else self.plan
        options = asdict(plan) | {"learners": ",".join(plan.learners), "epsilon": plan.epsilon or None}
        return self._visits.source.commands("compare", **options, **self._floor)

    def action_tick(self) -> None:
        ticked = {*self.plan.learners} ^ {self.models.current}
        self._replan("learners", tuple(name for name in LEARNERS if name in ticked))

    def action_protocol(self) -> None:
        """Visits without a click order have no next page."""
        names = ["", *(name for name in PROTOCOLS if name != "next-page" or self._visits.kept.ordered)]
        pick = Pick(
            "What should the learners be asked?",
            names,
            lambda name: (_QUESTIONS[name], ABOUT[name]) if name else _ANY_QUESTION,
            columns=(ListColumn(width=12), ListColumn()),
            cursor=names.index(self.plan.protocol) if self.plan.protocol in names else 0,
        )
        self.app.ask(pick, lambda name: self._replan("protocol", name or None))

    def action_pages(self) -> None:
        total = len(self._visits.kept.pages)
        question = f"How many of the {total:,} pages, the most viewed first? Type a number, or all."
        prompt = Prompt("Pages", question, partial(page_count, total), str(self.plan.pages or COMPARED_PAGES))
        self.app.ask(prompt, partial(self._replan, "pages"))

    def action_epsilon(self) -> None:
        question = "To learn faster, skip pages and pairs seen in at most this share of visits. 0 skips none."
        self.app.ask(
            Prompt("Shortcut (ε)", question, share, f"{self.plan.epsilon:g}"),
            partial(self._replan, "epsilon"),
        )

    def action_run(self) -> None:
        plan, visits, floor, jobs = self.plan, self._visits.kept, self._floor, self.app.jobs

        def work(progress: Progress) -> "Comparison":
            from bayleaf.engine import compare

            def report(result: "Result") -> None:
                jobs.relay(progress, partial(self._take_result, result))

            options: dict[str, Any] = asdict(plan) | {"pages": plan.pages or "auto"}
            return compare(visits, **options, **floor, progress=progress, on_result=report)

        def finish(comparison: "Comparison") -> None:
            self.results = {result.model: result for result in comparison.results}
            sizes = f"{counted(comparison.users, 'test visit')}, {counted(comparison.pages, 'page')}"
            self._chart_panel.label(f"Accuracy: {_QUESTIONS[comparison.protocol]}", sizes)
            self._outcome = lines(comparison.verdict, (f"Accuracy is {comparison.measure}.", MUTED))

        def fail(error: Exception) -> None:
            self._outcome = (_without_flags(explain(error)), BAD)
            if plan.protocol and isinstance(error, BayleafError) and not isinstance(error, UsageError):
                self.app.notify(
                    f"The visits are too few for '{_QUESTIONS[plan.protocol]}'. Trying what they allow."
                )
                self._replan("protocol", None)
                self.action_run()

        self._chart_panel.label("Accuracy", "")
        self._ran, self.results = plan, {}
        self._outcome = ("The run was stopped.", MUTED)
        jobs.start(JobKey.COMPARE, work, finish, label="Comparing", failed=fail)

    def action_use(self) -> None:
        learner, visits, now = self.models.current, self._visits, self.workspace
        if learner not in LEARNERS:
            self.app.notify("A baseline is only there to compare with. Choose a learner.")
            return
        if self.app.busy_with(JobKey.OPEN):
            return
        plan = self._ran if learner in self.results else self.plan
        chosen = {"learner": learner, "pages": plan.pages, "epsilon": plan.epsilon}
        options = {name: value for name, value in chosen.items() if value}
        work = partial(preparing.learned_model, visits, options | self._floor, now.settings)

        def adopt(opened: OpenModel) -> None:
            self.app.change(model=replace(opened, unsaved=not visits.source.demo))
            self.app.notify(
                f"The model is now {learner}, on {counted(len(opened.learned.pages), 'page')}. s saves it."
            )

        self.app.jobs.start(JobKey.MODEL, work, adopt, label=f"Learning {learner}")

    def action_save(self) -> None:
        save_model(self.app)

    @property
    def _visits(self) -> OpenVisits:
        assert self.workspace.visits
        return self.workspace.visits

    @property
    def _floor(self) -> dict[str, Any]:
        return {name: value for name, value in self.app.options.learning.items() if name == "min_visitors"}

    @property
    def _running_job(self) -> Job | None:
        return self.app.jobs.running.get(JobKey.COMPARE)

    def _replan(self, setting: str, value: Any) -> None:
        self.plan = replace(self.plan, **{setting: value})
        self._draw()

    def _take_result(self, result: "Result") -> None:
        self.results[result.model] = result
        self._draw()

    def _draw(self) -> None:
        plan = self.plan
        settings = {
            "p": f"Question: {_QUESTIONS.get(plan.protocol or '', _ANY_QUESTION[0])}",
            "n": f"Pages: {plan.pages:,}" if plan.pages else "Pages: auto",
            "e": f"Shortcut: {plan.epsilon:g}" if plan.epsilon else "Shortcut: none",
        }
        self._settings.show(line("    ").join(map(key_hint, settings, settings.values())))
        stale = self.results and self._ran != plan
        self._model_panel.label(note=("r runs with the changes", MARKED) if stale else "")
        self.models.show([*LEARNERS, *(name for name in self.results if name not in LEARNERS)], None)

    @on(RowList.Highlighted)
    def _explain(self) -> None:
        name = self.models.current or ""
        self._chart.show(list(self.results.values()), name)
        chosen = self.results.get(name)
        notes = [(_without_flags(for_app(note)), MUTED) for note in chosen.notes] if chosen else []
        waiting = key_hint("r", "finds out which of the ticked learners suits your site.")
        verdict = ("Waiting for all the learners…", MUTED) if self._running_job else self._outcome or waiting
        about = line((f"{name}: ", "bold"), f"{ABOUT[name] or _BASELINES.get(name, 'A simple baseline')}.")
        if chosen:
            _, _, arcs, learning, answer, shown = result_cells(chosen)
            cost = f" Learns {f'{arcs} arcs ' * bool(arcs)}in {learning}, answers in {answer}"
            about += line((f"{cost}, and shows {shown} of the pages.", MUTED))
            by_count = (f"{share:.3f} with {count}" for count, share in chosen.accuracy.items())
            notes.insert(0, (f"By the pages known: {', '.join(by_count)}.", MUTED))
        self._verdict.update(lines(verdict, "", about, *notes) if self.results else line(verdict))

    def _model_cells(self, name: str) -> list[Cell]:
        opened, result = self.workspace.model, self.results.get(name)
        tick = ("[x]", GOOD) if name in self.plan.learners else ("[ ]" if name in LEARNERS else "", MUTED)
        active = opened and opened.learned.learner == name and opened.source is self._visits.source
        style = self._chart.colour(name) if name in LEARNERS else MUTED
        costs = result_cells(result)[3:] if result else [""] * 3
        label = line((name, style), (" ●" if active else "", MARKED))
        return [tick, label, self._state(name), *((cost, MUTED) for cost in costs)]

    def _state(self, name: str) -> Part:
        if result := self.results.get(name):
            best = result.mean == max(other.mean for other in self.results.values())
            low, high = result.mean_interval
            style = f"bold {GOOD}" if best else MUTED if result.baseline else ""
            return line((f"{result.mean:.3f}", style), (f" ±{(high - low) / 2:.3f}", MUTED))
        if (job := self._running_job) and name in self._ran.learners:
            model, _, stage = job.stage.partition(": ")
            return gauge(job.fraction, 10) or f"{stage}…" if model == name else ("waiting", MUTED)
        return ""


def _without_flags(message: str) -> str:
    """Drops the sentences that advise an option which only a command takes."""
    return " ".join(each for each in re.split(r"(?<=\.) (?=[A-Z])", message) if "`bayleaf " not in each)
