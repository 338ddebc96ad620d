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
from bayleaf.tui.dialogs.prompts import Pick, Prompt, page_count, share
from bayleaf.tui.jobs import Job
from bayleaf.tui.panes.base import Pane
from bayleaf.tui.widgets.accuracy import AccuracyChart, figures
from bayleaf.tui.widgets.bars import Line, gauge
from bayleaf.tui.widgets.panel import Panel, Prose
from bayleaf.tui.widgets.rows import Cell, Column, Rows
from bayleaf.tui.widgets.text import BAD, GOOD, MARKED, MUTED, Part, key_hint, line, lines
from bayleaf.tui.wording import ABOUT
from bayleaf.tui.workspace import Site, Traffic, Workspace

if TYPE_CHECKING:
    from bayleaf.engine.recommend.evaluation.comparison import Comparison, Result


@dataclass(frozen=True)
class Plan:
    learners: tuple[str, ...] = LEARNERS
    protocol: str = PROTOCOLS[0]
    pages: int = COMPARED_PAGES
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
        #models, #models Rows { height: auto; }
        #chart { width: 3fr; }
        #verdict { width: 2fr; }
        &.-wide #chart { width: 5fr; }
    }
    """

    def __init__(self) -> None:
        super().__init__()
        self.plan = Plan()
        self._ran = self.plan  # that of the results
        self.results: dict[str, Result] = {}
        self._outcome: Part = ""
        self._settings = Line()
        columns = Column(width=3), Column("Model", 12), Column(width=1), Column("Accuracy")
        self.home = self.models = Rows(columns, self._model_cells)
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
        if workspace.traffic:
            return None
        return (
            "No visits to test on\nOpen access logs or a table of page views; a saved model holds no visits."
        )

    def show(self, before: Workspace) -> None:
        if before.traffic is not self.workspace.traffic:
            self.results, self._outcome = {}, ""
        self._draw()

    def commands(self) -> list[str]:
        plan = self._ran if self.results else self.plan
        options = asdict(plan) | {"learners": ",".join(plan.learners), "epsilon": plan.epsilon or None}
        return self._traffic.source.commands("compare", **options, **self._floor)

    def action_tick(self) -> None:
        ticked = {*self.plan.learners} ^ {self.models.current}
        self._replan("learners", tuple(name for name in LEARNERS if name in ticked))

    def action_protocol(self) -> None:
        cursor = PROTOCOLS.index(self.plan.protocol)
        pick = Pick("Protocol", PROTOCOLS, lambda name: (name, ABOUT[name]), cursor=cursor)
        self.app.ask(pick, partial(self._replan, "protocol"))

    def action_pages(self) -> None:
        total = len(self._traffic.visits.pages)
        question = f"How many of the {total:,} pages, the most viewed first? Type a number, or all."
        prompt = Prompt("Pages", question, partial(page_count, total), str(self.plan.pages))
        self.app.ask(prompt, partial(self._replan, "pages"))

    def action_epsilon(self) -> None:
        question = "Span only pages and pairs seen in more than this share of visits. 0 is exact."
        self.app.ask(Prompt("ε", question, share, f"{self.plan.epsilon:g}"), partial(self._replan, "epsilon"))

    def action_run(self) -> None:
        plan, visits, floor, jobs = self.plan, self._traffic.visits, self._floor, self.app.jobs

        def work(progress: Progress) -> "Comparison":
            from bayleaf.engine import compare

            def report(result: "Result") -> None:
                jobs.relay(progress, partial(self._take_result, result))

            return compare(visits, **asdict(plan), **floor, progress=progress, on_result=report)

        def finish(comparison: "Comparison") -> None:
            sizes = f"{counted(comparison.users, 'test visit')}, {counted(comparison.pages, 'page')}"
            self._outcome = lines(
                comparison.verdict, "", (f"{sizes}. Accuracy is {comparison.measure}.", MUTED)
            )

        def fail(message: str) -> None:
            self._outcome = (message, BAD)

        self._ran, self.results = plan, {}
        self._outcome = ("The run was stopped.", MUTED)
        jobs.start("traffic", work, finish, label="Comparing", failed=fail)

    def action_use(self) -> None:
        learner, traffic, now = self.models.current, self._traffic, self.workspace
        if learner not in LEARNERS:
            self.app.notify("A baseline is only there to compare with. Choose a learner.")
            return
        if self.app.busy_with("open"):
            return
        plan = self._ran if learner in self.results else self.plan
        options = {
            "learner": learner,
            "pages": plan.pages,
            **({"epsilon": plan.epsilon} if plan.epsilon else {}),
        }
        work = partial(preparing.learned_site, traffic, options | self._floor, now.settings)

        def adopt(site: Site) -> None:
            self.app.change(site=replace(site, unsaved=not traffic.source.demo))
            self.app.notify(
                f"The model is now {learner}, on {counted(len(site.model.pages), 'page')}. s saves it."
            )

        self.app.jobs.start("site", work, adopt, label=f"Learning {learner}")

    def action_save(self) -> None:
        self.app.files.save_model()

    @property
    def _traffic(self) -> Traffic:
        assert self.workspace.traffic
        return self.workspace.traffic

    @property
    def _floor(self) -> dict[str, Any]:
        return {name: value for name, value in self.app.options.learning.items() if name == "min_visitors"}

    @property
    def _running_job(self) -> Job | None:
        return self.app.jobs.running.get("traffic")

    def _replan(self, setting: str, value: Any) -> None:
        self.plan = replace(self.plan, **{setting: value})
        self._draw()

    def _take_result(self, result: "Result") -> None:
        self.results[result.model] = result
        self._draw()

    def _draw(self) -> None:
        plan = self.plan
        settings = {
            "p": f"Protocol: {plan.protocol}",
            "n": f"Pages: {plan.pages:,}",
            "e": f"ε: {plan.epsilon:g}",
        }
        self._settings.show(line("    ").join(map(key_hint, settings, settings.values())))
        stale = self.results and self._ran != plan
        self._model_panel.label(note=("Settings changed: r runs again", MARKED) if stale else "")
        self.models.columns = [
            *self.models.columns[:3],
            Column(self._figures(None) if self.results else "About"),
        ]
        self.models.show([*LEARNERS, *(name for name in self.results if name not in LEARNERS)], None)

    @on(Rows.Highlighted)
    def _explain(self) -> None:
        self._chart.show(list(self.results.values()), self.models.current or "")
        chosen = self.results.get(self.models.current or "")
        notes = [(note, MUTED) for note in chosen.notes] if chosen else []
        waiting = line(key_hint("r", "runs the ticked learners."), (f" {ABOUT[self.plan.protocol]}", MUTED))
        verdict = ("Waiting for all the learners…", MUTED) if self._running_job else self._outcome or waiting
        self._verdict.update(lines(verdict, *notes))

    def _model_cells(self, name: str) -> list[Cell]:
        site = self.workspace.site
        tick = ("[x]", GOOD) if name in self.plan.learners else ("[ ]" if name in LEARNERS else "", MUTED)
        active = site and site.model.learner == name and site.source is self._traffic.source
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
