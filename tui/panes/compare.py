"""Compare: run learners against each other on the open visits, and take the best as the model."""

from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal

from bayleaf.engine.progress import Progress
from bayleaf.engine.recommend.defaults import COMPARED_PAGES, LEARNERS, PROTOCOLS
from bayleaf.engine.text import counted
from bayleaf.tui.actions import preparing
from bayleaf.tui.actions.saving import save_model
from bayleaf.tui.dialogs.prompts import Pick, Prompt, page_count, share
from bayleaf.tui.jobs import Job, JobKey, explain
from bayleaf.tui.panes.base import Pane
from bayleaf.tui.widgets.accuracy import AccuracyChart, figures
from bayleaf.tui.widgets.bars import Line, gauge
from bayleaf.tui.widgets.panel import Panel, Prose
from bayleaf.tui.widgets.rows import Cell, ListColumn, RowList
from bayleaf.tui.widgets.text import BAD, GOOD, MARKED, MUTED, Part, key_hint, line, lines
from bayleaf.tui.wording import ABOUT, for_app
from bayleaf.tui.workspace import OpenModel, OpenVisits, Workspace

if TYPE_CHECKING:
    from bayleaf.engine.recommend.evaluation.comparison import Comparison, Result


@dataclass(frozen=True)
class Plan:
    learners: tuple[str, ...] = LEARNERS
    protocol: str | None = None  # `compare` chooses it, and the pages, to suit the site
    pages: int | None = None
    epsilon: float = 0.0


class ComparePane(Pane):
    HELP = (
        "Each learner is trained on most of the visits and tested on the rest, beside simple baselines. "
        "The chart shows accuracy against the number of pages known, with each model as its letter.\n\n"
        "Enter learns the chosen model from all visits, with the pages and ε of its row, for the other panes."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("r", "run", "Run", tooltip="Run the comparison"),
        Binding("space", "tick", "Include", tooltip="Include the learner in the next run, or leave it out"),
        Binding("enter", "use", "Use as model", tooltip="Make this learner's model the active one"),
        Binding("s", "save", "Save", tooltip="Save the active model"),
        Binding("p", "protocol", show=False, tooltip="Choose the protocol"),
        Binding("n", "pages", show=False, tooltip="Set the number of pages"),
        Binding("e", "epsilon", show=False, tooltip="Set ε, for the paper's fast variant"),
    ]
    DEFAULT_CSS = """
    ComparePane {
        #models, #models RowList { height: auto; }
        #chart { width: 3fr; }
        #verdict { width: 2fr; }
        &.-wide #chart { width: 5fr; }
    }
    """

    def __init__(self) -> None:
        super().__init__()
        self.plan = Plan()
        self._ran = self.plan  # that of the results
        self._ran_pages = COMPARED_PAGES
        self.results: dict[str, Result] = {}
        self._outcome: Part = ""
        self._settings = Line()
        columns = ListColumn(width=3), ListColumn("Model", 12), ListColumn(width=1), ListColumn("Accuracy")
        self.home = self.models = RowList(columns, self._model_cells)
        self._model_panel = Panel("Learners", self.models, id="models")
        self._chart = AccuracyChart()
        self._verdict = Prose()

    def body(self) -> ComposeResult:
        yield from (self._settings, self._model_panel)
        with Horizontal():
            yield Panel("Accuracy by pages of evidence", self._chart, id="chart")
            yield Panel("Verdict", self._verdict, id="verdict")

    def on_mount(self) -> None:
        self.set_interval(1 / 8, lambda: self.models.refresh() if self._running_job else None)

    def fit(self) -> None:
        super().fit()
        if self.results:
            self._draw()

    def lacks(self, workspace: Workspace) -> str | None:
        if workspace.visits:
            return None
        return (
            "No visits to test on\nOpen access logs or a table of page views; a saved model holds no visits."
        )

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
        cursor = PROTOCOLS.index(self.plan.protocol or PROTOCOLS[0])
        pick = Pick("Protocol", PROTOCOLS, lambda name: (name, ABOUT[name]), cursor=cursor)
        self.app.ask(pick, partial(self._replan, "protocol"))

    def action_pages(self) -> None:
        total = len(self._visits.kept.pages)
        question = f"How many of the {total:,} pages, the most viewed first? Type a number, or all."
        prompt = Prompt("Pages", question, partial(page_count, total), str(self.plan.pages or COMPARED_PAGES))
        self.app.ask(prompt, partial(self._replan, "pages"))

    def action_epsilon(self) -> None:
        question = "Span only pages and pairs seen in more than this share of visits. 0 is exact."
        self.app.ask(Prompt("ε", question, share, f"{self.plan.epsilon:g}"), partial(self._replan, "epsilon"))

    def action_run(self) -> None:
        plan, visits, floor, jobs = self.plan, self._visits.kept, self._floor, self.app.jobs

        def work(progress: Progress) -> "Comparison":
            from bayleaf.engine import compare

            def report(result: "Result") -> None:
                jobs.relay(progress, partial(self._take_result, result))

            options: dict[str, Any] = asdict(plan) | {"pages": plan.pages or "auto"}
            return compare(visits, **options, **floor, progress=progress, on_result=report)

        def finish(comparison: "Comparison") -> None:
            self._ran_pages = comparison.pages
            sizes = f"{counted(comparison.users, 'test visit')}, {counted(comparison.pages, 'page')}"
            self._outcome = lines(
                comparison.verdict,
                "",
                (f"{comparison.protocol}: {sizes}. Accuracy is {comparison.measure}.", MUTED),
            )

        def fail(error: Exception) -> None:
            self._outcome = (explain(error), BAD)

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
        options = {
            "learner": learner,
            "pages": plan.pages or (self._ran_pages if learner in self.results else COMPARED_PAGES),
            **({"epsilon": plan.epsilon} if plan.epsilon else {}),
        }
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
            "p": f"Protocol: {plan.protocol or 'auto'}",
            "n": f"Pages: {plan.pages:,}" if plan.pages else "Pages: auto",
            "e": f"ε: {plan.epsilon:g}",
        }
        self._settings.show(line("    ").join(map(key_hint, settings, settings.values())))
        stale = self.results and self._ran != plan
        self._model_panel.label(note=("Settings changed: r runs again", MARKED) if stale else "")
        self.models.columns = [
            *self.models.columns[:3],
            ListColumn(self._figures(None) if self.results else "About"),
        ]
        self.models.show([*LEARNERS, *(name for name in self.results if name not in LEARNERS)], None)

    @on(RowList.Highlighted)
    def _explain(self) -> None:
        self._chart.show(list(self.results.values()), self.models.current or "")
        chosen = self.results.get(self.models.current or "")
        notes = [(for_app(note), MUTED) for note in chosen.notes] if chosen else []
        about = ABOUT[self.plan.protocol or ""] or "The protocol is the paper's, or box on a small site."
        waiting = line(key_hint("r", "runs the ticked learners."), (f" {about}", MUTED))
        verdict = ("Waiting for all the learners…", MUTED) if self._running_job else self._outcome or waiting
        self._verdict.update(lines(verdict, *notes))

    def _model_cells(self, name: str) -> list[Cell]:
        opened = self.workspace.model
        tick = ("[x]", GOOD) if name in self.plan.learners else ("[ ]" if name in LEARNERS else "", MUTED)
        active = opened and opened.learned.learner == name and opened.source is self._visits.source
        label = line((name, "" if name in LEARNERS else MUTED), (" ●" if active else "", MARKED))
        return [tick, label, (self._chart.letters.get(name, ""), GOOD), self._state(name)]

    def _state(self, name: str) -> Part:
        if result := self.results.get(name):
            best = result.mean == max(other.mean for other in self.results.values())
            return self._figures(result), f"bold {GOOD}" if best else MUTED if result.baseline else ""
        if (job := self._running_job) and name in self._ran.learners:
            model, _, stage = job.stage.partition(": ")
            return line(gauge(job.fraction, 16), f" {stage}…") if model == name else ("waiting", MUTED)
        return ABOUT[name], MUTED

    def _figures(self, result: "Result | None") -> str:
        """Wide terminals get the chart's figures too."""
        counts = list(next(iter(self.results.values())).accuracy) if self.has_class("-wide") else []
        return figures(result, counts)
