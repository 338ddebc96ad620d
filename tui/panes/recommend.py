"""Recommend: mark pages as viewed, and see the top 8 and the ads that suit the visit."""

from typing import TYPE_CHECKING, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Input

from bayleaf.engine.recommend.defaults import LEARNERS
from bayleaf.tui.actions import preparing, ruling
from bayleaf.tui.actions.exporting import EXPORT, export_box
from bayleaf.tui.actions.saving import save_model
from bayleaf.tui.dialogs.prompts import Pick
from bayleaf.tui.jobs import RULE_WAIT_SECONDS, JobKey
from bayleaf.tui.panes.base import Pane
from bayleaf.tui.search import tally
from bayleaf.tui.widgets.fields import SearchField
from bayleaf.tui.widgets.pages import page_label
from bayleaf.tui.widgets.panel import Panel
from bayleaf.tui.widgets.ranking import Ranking
from bayleaf.tui.widgets.rows import Cell, ListColumn, RowList
from bayleaf.tui.widgets.suited import SuitedAds
from bayleaf.tui.widgets.text import MARKED, MUTED, line
from bayleaf.tui.widgets.trail import Trail
from bayleaf.tui.wording import ABOUT, for_app
from bayleaf.tui.workspace import MODEL_FILE, Workspace

if TYPE_CHECKING:
    from bayleaf.datasets.settings_edits import LinkRule
    from bayleaf.engine.recommend.model import Answer

_VISITS = 2  # a column


class RecommendPane(Pane):
    HELP = (
        "Play a visitor. Mark the pages viewed so far, and the top 8 follows at once.\n\n"
        "Chance is the probability that this visitor views the page, and lift is that chance over the page's "
        "usual one. ▲, ▼ and 'new' show how the last change moved each page; in a second model's list they "
        "show how it differs from the first.\n\n"
        "The box on the site leaves out what visitors can reach anyway; w shows it. Rules for this page are "
        "rules for the box on the last page viewed."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space,enter", "toggle_page", "Toggle", tooltip="Mark or unmark the page as viewed"),
        Binding(
            "enter,space",
            "follow",
            "Follow",
            key_display="enter",
            tooltip="In the top 8: view that page next",
        ),
        *ruling.LINK_KEYS,
        Binding("slash", "search", "Search", tooltip="Search paths and titles; Enter marks the page found"),
        Binding("escape", "all_pages", "All pages", tooltip="End the search"),
        Binding("backspace", "back", "Back", tooltip="Take back the last page viewed"),
        Binding("n", "switch_question", "Next/also", tooltip="Switch between 'also viewed' and 'next page'"),
        Binding("w", "switch_box", "Box", tooltip="Switch between the prediction and the box on the site"),
        Binding("v", "versus", "Versus", tooltip="Set a second model beside this one, or put it away"),
        Binding("r", "restart", "Restart", tooltip="Start a new visit, with no page viewed"),
        Binding("s", "save", "Save", tooltip="Save the model"),
        *ruling.SITE_KEYS,
        EXPORT,
    ]
    DEFAULT_CSS = """
    RecommendPane {
        & > .body { layout: horizontal; }
        #answers { dock: bottom; height: 12; }
        #pages { width: 3fr; }
        #ads { width: 2fr; }
        #ads.-unused { display: none; }
        &.-wide #ads.-unused { display: block; }
        &.-tall #answers { height: 20; }
        &.-wide > .body { layout: vertical; }
        &.-wide #pages { dock: left; width: 30%; }
        &.-wide #answers { dock: none; }
        &.-wide #ads { width: 1fr; }
    }
    """

    def __init__(self) -> None:
        super().__init__()
        self.next = self.boxed = False
        columns = ListColumn(width=1), ListColumn(), ListColumn(width=9, right=True, needs=50)
        self.home = self.pages = RowList(
            columns, self._page_cells, empty="No page matches.", click_picks=True
        )
        self._search = SearchField(self.pages, "/ to search")
        self._page_panel = Panel("Pages", self._search, self.pages, id="pages")
        self._trail = Trail("the top 8 follows")
        self.top, self.rival_top = Ranking("top"), Ranking("rival")
        self.ads = SuitedAds(JobKey.VISIT_ADS, "Ads for this visit")

    def body(self) -> ComposeResult:
        yield self._page_panel
        yield Vertical(self._trail, Horizontal(self.top, self.rival_top), id="answers")
        yield self.ads

    def lacks(self, workspace: Workspace) -> str | None:
        if workspace.model:
            return None
        return (
            "No model yet\nOpen access logs, a table of page views or a saved model to get recommendations."
        )

    def show(self, before: Workspace) -> None:
        now = self.workspace
        other_model = not before.model or before.model.learned is not self.open_model.learned
        if other_model:
            self.next = self.next and self.open_model.learned.ordered
            self.pages.hidden = () if self.open_model.learned.visit_count else (_VISITS,)
            if not before.model or before.model.learned.pages != self.open_model.learned.pages:
                self._list_pages()
        if now is not before:
            self.rival_top.display = now.rival is not None
            self._trail.show(now.viewed, self.open_model.learned.titles)
            self.pages.refresh()
            self.ads.show(self.app.jobs, now)
        if other_model or (now.viewed, now.rival) != (before.viewed, before.rival):
            afresh = not before.model or before.model.index is not self.open_model.index
            self._ask(afresh, RULE_WAIT_SECONDS if now.rule_edits != before.rule_edits else None)

    def commands(self) -> list[str]:
        now = self.workspace
        return [
            command
            for opened, draft in ((now.model, MODEL_FILE), (now.rival, "rival.bayleaf"))
            if opened
            for command in opened.commands(
                "recommend",
                *now.viewed,
                draft=draft,
                next=self.next and opened.learned.ordered,
                box=self.boxed and bool(now.viewed),
                settings=now.settings_file,
            )
        ] + now.export_commands()

    def offers(self, action: str) -> bool:
        following = self.top.has_focus_within or self.rival_top.has_focus_within
        return {
            "follow": following,
            "toggle_page": not following and not self.ads.has_focus_within,
            "all_pages": bool(self._search.value),
            "back": bool(self.workspace.viewed),
            "restart": bool(self.workspace.viewed),
            "rule": not self.ads.has_focus_within,
            "undo_rule": bool(self.workspace.rule_edits),
        }.get(action, True)

    @on(Input.Changed)
    def _list_pages(self) -> None:
        self.pages.show(self.open_model.find(self._search.value))
        self._page_panel.label(note=tally(self.pages.items, len(self.open_model.learned.pages)))
        self.refresh_bindings()

    @on(Input.Submitted)
    def _take_found_page(self) -> None:
        self.action_toggle_page()
        self._search.action_leave()

    def action_search(self) -> None:
        self.screen.set_focus(self._search)

    def action_all_pages(self) -> None:
        self._search.value = ""

    def action_toggle_page(self) -> None:
        if self.pages.current is not None:
            self.app.change(viewed=self.workspace.toggled(self.open_model.learned.pages[self.pages.current]))

    def action_follow(self) -> None:
        chosen = self._ranking.rows.current
        if chosen and chosen.page not in self.workspace.viewed:
            self.app.change(viewed=(*self.workspace.viewed, chosen.page))

    def action_back(self) -> None:
        self.app.change(viewed=self.workspace.viewed[:-1])

    def action_restart(self) -> None:
        self.app.change(viewed=())

    def action_switch_question(self) -> None:
        if self.open_model.learned.ordered:
            self.next, self.boxed = not self.next, False
            self._ask()
        else:
            self.app.notify("These visits have no click order, so the next page cannot be told.")

    def action_switch_box(self) -> None:
        self.next, self.boxed = False, not self.boxed
        self._ask()
        if self.boxed and not self.workspace.viewed:
            self.app.notify("Mark a page to see its box.")

    def action_rule(self, rule: "LinkRule", here: bool) -> None:
        link, viewed = self._ranking.rows.current, self.workspace.viewed
        if here and not viewed:
            self.app.notify(
                f"Mark the page that shows the box first, or press {rule[0].upper()} for all pages."
            )
        elif self._ranking.has_focus_within:
            if link and here:  # such a rule shows only in the box
                self.next, self.boxed = False, True
                self._ask()
            if link:
                ruling.toggle_link(self.app, rule, link.page, viewed[-1] if here else None)
        elif here:
            self.screen.set_focus(self.top.rows)
            self.app.notify(f"Choose the link to {rule}, and press {rule[0]} again.")
        elif self.pages.current is not None:
            ruling.toggle_link(self.app, rule, self.open_model.learned.pages[self.pages.current], None)

    def action_undo_rule(self) -> None:
        ruling.undo_rule(self.app)

    def action_export(self) -> None:
        export_box(self.app)

    @property
    def _ranking(self) -> Ranking:
        return self.rival_top if self.rival_top.has_focus_within else self.top

    def action_save(self) -> None:
        save_model(self.app)

    def action_versus(self) -> None:
        now = self.workspace
        if now.rival:
            self.app.change(rival=None)
        elif visits := now.visits:

            def learn(learner: str) -> None:
                options = {**self.open_model.options, "learner": learner}
                self.app.jobs.start(
                    JobKey.RIVAL,
                    lambda progress: preparing.learned_model(visits, options, now.settings, progress),
                    lambda rival: self.app.change(rival=rival),
                    label=f"Learning {learner}",
                )

            self.app.ask(
                Pick("Set which model beside this one?", LEARNERS, lambda name: (name, ABOUT[name])), learn
            )
        else:
            self.app.notify("Open visits to learn a second model from, or open two models together.")

    def _ask(self, afresh: bool = False, wait: float | None = None) -> None:
        now, asks_next = self.workspace, self.next
        both, boxed = [opened for opened in (now.model, now.rival) if opened], self.boxed and now.viewed
        models = [opened.learned for opened in both]

        def ask(_: object) -> list["Answer"]:
            if boxed:
                return [opened.box.answer(now.viewed) for opened in both]
            return [model.answer(now.viewed, next=asks_next and model.ordered) for model in models]

        def show(answers: list["Answer"]) -> None:
            earlier = [None if afresh else self.top.answer, answers[0]]
            for top, model, answer, against in zip(
                (self.top, self.rival_top), models, answers, earlier, strict=False
            ):
                question = "next page" if asks_next and model.ordered else "also viewed"
                unprompted = "most viewed" if model.visit_count else "any page, for want of visits"
                title = unprompted if answer.popular else "the box" if boxed else question
                top.show(title, answer, against, model.titles)
                unknown = [f"Unknown: {' '.join(answer.unknown)}"] if answer.unknown else []
                top.label(note=" · ".join([model.learner, *unknown, *map(for_app, answer.notes)]))

        self.app.jobs.start(JobKey.ANSWER, ask, show, wait=wait)

    def _page_cells(self, number: int) -> list[Cell]:
        model = self.open_model.learned
        page = model.pages[number]
        viewed = page in self.workspace.viewed
        mark = ("●", MARKED) if viewed else ("○", MUTED)
        label = page_label(page, model.titles, f"bold {MARKED}" if viewed else "")
        blocked = model.rules.blocked([page], model.page_rule.host)[0]
        rule = line(("pinned " if page in model.rules.pin else "blocked " if blocked else "", MARKED))
        visits = (f"{model.visits_per_page[number]:,}", MUTED)
        return [mark, lambda width: rule + label(width - rule.cell_length), visits]
