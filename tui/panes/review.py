"""Review: every page's box, the weakest first, to correct and then to export."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Input

from bayleaf.engine.errors import BayleafError
from bayleaf.engine.progress import Progress
from bayleaf.engine.recommend.defaults import LIST_LENGTH
from bayleaf.engine.text import counted
from bayleaf.tui.actions import ruling
from bayleaf.tui.actions.exporting import EXPORT, export_box
from bayleaf.tui.actions.reviewing import SiteReview, box_report, review_site
from bayleaf.tui.actions.saving import save_model
from bayleaf.tui.command_line import command
from bayleaf.tui.dialogs.prompts import pick_page
from bayleaf.tui.dialogs.report import ReportView
from bayleaf.tui.jobs import RULE_WAIT_SECONDS, JobKey, explain
from bayleaf.tui.panes.base import Pane
from bayleaf.tui.search import tally
from bayleaf.tui.widgets.bars import Line
from bayleaf.tui.widgets.box import BoxView
from bayleaf.tui.widgets.fields import SearchField
from bayleaf.tui.widgets.pages import page_label
from bayleaf.tui.widgets.panel import Panel, Prose
from bayleaf.tui.widgets.rows import Cell, ListColumn, RowList
from bayleaf.tui.widgets.suited import SuitedAds
from bayleaf.tui.widgets.text import GOOD, MARKED, MUTED, key_hint, line
from bayleaf.tui.workspace import Workspace

if TYPE_CHECKING:
    from bayleaf.datasets.settings_edits import LinkRule
    from bayleaf.engine.recommend.box.review import PageReview
    from bayleaf.engine.site.report import BoxReport

_ENOUGH_GOOD = 0.9  # of the pages; with fewer, the headline points to the advice
_MARK, _VISITS, _LINKS = 0, 2, 3  # columns that may have nothing to tell


class ReviewPane(Pane):
    HELP = (
        "Every page with the box of links that visitors will see on it, the weakest first. A good box has at "
        "least three links, besides any that are pinned on all pages; ! marks the others. Below a box's "
        "links stand those that were left out, and why."
        "\n\nEnter goes into the box. There, b and p block and pin a link on this page, and B and P on all "
        "pages. Rules are saved in the settings file at once. When the boxes are right, e exports them."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,right", "enter_box", "Edit box", tooltip="Go to the links of the page's box"),
        Binding("escape,left", "back", "Pages", tooltip="Go back to the pages, or end the search"),
        *ruling.LINK_KEYS,
        Binding("plus,equals_sign", "add", "Add", tooltip="Find a page, and pin it in this page's box"),
        EXPORT,
        Binding("slash", "search", "Search", tooltip="Search paths and titles"),
        *ruling.SITE_KEYS,
        Binding("r", "report", "Report", tooltip="Report how often the box was seen and clicked"),
        Binding("s", "save", "Save", tooltip="Save the model"),
    ]
    DEFAULT_CSS = """
    ReviewPane {
        #pages { width: 2fr; }
        #side { width: 3fr; }
        #about { height: 2; }
        #ads { height: 5; }
        #ads.-unused { display: none; }
        &.-tall #ads { height: 8; }
    }
    """

    def __init__(self) -> None:
        super().__init__()
        self.site: SiteReview | None = None  # as listed
        self._whole: SiteReview | None = None  # the latest that has every page under the same rules
        self.report: BoxReport | BayleafError | None = None
        self._asked: str | None = None  # the page whose box is shown, or on its way
        self._headline = Line()
        columns = (
            ListColumn(width=1),
            ListColumn("Page"),
            ListColumn("Visits", 7, right=True, needs=36),
            ListColumn("Links", 5, right=True),
        )
        self.home = self.pages = RowList(columns, self._page_cells, empty="No page matches.", id="list")
        self.pages.add_class("-steered", "-held")
        self._search = SearchField(self.pages, "/ to search")
        self._page_panel = Panel("Pages", self._search, self.pages, id="pages")
        self.box = BoxView()
        self._about = Prose(id="about")
        self._ads = SuitedAds(JobKey.BOX_ADS, "Its ads", in_box=True)

    def body(self) -> ComposeResult:
        yield self._headline
        with Horizontal():
            yield self._page_panel
            yield Vertical(self.box, self._ads, id="side")
        yield self._about

    def lacks(self, workspace: Workspace) -> str | None:
        if workspace.model:
            return None
        return "No boxes yet\nOpen access logs, your site's content or a saved model to see every page's box."

    def show(self, before: Workspace) -> None:
        now, opened, jobs = self.workspace, self.open_model, self.app.jobs
        if not before.model or before.model.learned is not opened.learned:
            if not (before.model and before.model.index is opened.index):  # not only the rules are new
                self._whole = None
                self._take(None)
            self._review()
        if now is not before:
            self._ads.set_class(not now.taxonomy, "-unused")
            self._ask_for_box(RULE_WAIT_SECONDS if now.rule_edits != before.rule_edits else None)
        if now.visits is not before.visits:
            self.report = None
            jobs.cancel(JobKey.REPORT)
            if now.visits and now.visits.facts["period"]:
                work = partial(box_report, now.visits.source)
                jobs.start(JobKey.REPORT, work, self._take_report, label="Looking for the box's events")
        self._show_headline()

    def commands(self) -> list[str]:
        now = self.workspace
        commands = self.open_model.commands("review", settings=now.settings_file) + now.export_commands()
        if now.visits and self.report and not isinstance(self.report, BayleafError):
            commands.append(command("report", *now.visits.source.paths, **now.visits.source.event_options))
        return commands

    def offers(self, action: str) -> bool:
        in_box = self.box.has_focus_within
        return {
            "enter_box": not in_box,
            "back": in_box or bool(self._search.value),
            "rule": not self._ads.has_focus_within,
            "undo_rule": bool(self.workspace.rule_edits),
        }.get(action, True)

    def action_enter_box(self) -> None:
        self.screen.set_focus(self.box.rows)

    def action_back(self) -> None:
        if self.box.has_focus_within:
            self.screen.set_focus(self.pages)
        else:
            page = self.pages.current
            with self._search.prevent(Input.Changed):
                self._search.value = ""
            self._list_pages()
            self._go_to(page, otherwise=0)
            self.refresh_bindings()

    def action_search(self) -> None:
        self.screen.set_focus(self._search)

    def action_rule(self, rule: "LinkRule", here: bool) -> None:
        link, in_box = self.box.rows.current, self.box.has_focus_within
        if in_box and link:
            ruling.toggle_link(self.app, rule, link.page, self.box.page if here else None)
        elif not (here or in_box) and self.pages.current:
            ruling.toggle_link(self.app, rule, self.pages.current, None)
        elif link:
            self.action_enter_box()
            self.app.notify(f"Choose the link to {rule}, and press {rule[0]} again.")
        else:
            self.app.notify("This box has no link yet. Press + to add one.")

    def action_add(self) -> None:
        def add(page: str, link: str) -> None:
            model = self.open_model.learned
            if link == page:
                self.app.notify("A box never links to its own page.")
            elif link in model.rules.box_rule(page, model.page_rule.host).pin:
                self.app.notify(f"{link} is pinned here already.")
            else:
                ruling.toggle_link(self.app, "pin", link, page)

        if page := self.pages.current:
            self.app.ask(pick_page("Pin which page in this box?", self.open_model), partial(add, page))

    def action_undo_rule(self) -> None:
        ruling.undo_rule(self.app)

    def action_export(self) -> None:
        export_box(self.app)

    def action_save(self) -> None:
        save_model(self.app)

    def action_report(self) -> None:
        if isinstance(self.report, BayleafError):
            self.app.notify(f"{explain(self.report)} If the box is not on your site yet, e exports it.")
        elif self.report:
            self.app.push_screen(ReportView(self.report, self.open_model.learned.titles))
        elif JobKey.REPORT in self.app.jobs.running:
            self.app.notify("Still looking for the box's events in the logs.")
        else:
            self.app.notify("Once the box is on your site, open its access logs to see how the box does.")

    @on(Input.Changed)
    def _list_pages(self) -> None:
        """Until all boxes are known, the most viewed pages come first."""
        names, query = self.open_model.learned.pages, self._search.value
        listed = self.site.pages if self.site else names
        if query.strip():
            found = [names[hit] for hit in self.open_model.find(query)]
            self.pages.show([page for page in found if page in listed] if self.site else found)
        else:
            self.pages.show(list(listed))
        order = "Weakest first" if self.site else "Pages"
        self._page_panel.label("Found" if query.strip() else order, tally(self.pages.items, len(listed)))

    @on(Input.Submitted)
    def _leave_search(self) -> None:
        self._search.action_leave()

    def _review(self) -> None:
        opened, earlier, jobs, top = self.open_model, self._whole, self.app.jobs, self.pages.scroll_offset.y
        in_sight = self.pages.items[top : top + self.pages.size.height + 1]

        def work(progress: Progress) -> SiteReview:
            def meanwhile(part: SiteReview) -> None:
                jobs.relay(progress, partial(self._take, part))

            return review_site(opened, earlier, in_sight, meanwhile, progress)

        def done(site: SiteReview) -> None:
            self._whole = site
            self._take(site)

        jobs.start(JobKey.REVIEW, work, done, label="Reviewing")

    def _take(self, site: SiteReview | None) -> None:
        """Once the user has moved or made a rule, the cursor stays on its page, also under a new model."""
        page, place = self.pages.current, self.pages.cursor
        stays = place or self.box.has_focus_within or (self.site and site)
        self.site = site
        self.pages.hidden = {
            *((_MARK, _LINKS) if site and site.all_full else ()),
            *(() if self.open_model.learned.visit_count else (_VISITS,)),
        }
        self._list_pages()
        if stays:
            self._go_to(page, otherwise=place)
        self._show_headline()

    def _go_to(self, page: str | None, otherwise: int) -> None:
        self.pages.move_to(self.pages.items.index(page) if page in self.pages.items else otherwise)

    def _take_report(self, report: "BoxReport | BayleafError") -> None:
        self.report = report
        self._show_headline()

    def _show_headline(self) -> None:
        site, opened, dot = self.site, self.open_model, (" · ", MUTED)
        if not site:
            busy = JobKey.REVIEW in self.app.jobs.running
            self._headline.show(line(("Working out every box…" if busy else "", MUTED)))
            return
        pages, traffic = ((f"{int(share * 100)}%", f"bold {GOOD}") for share in site.shares)
        good = line("A good box on ", pages, " of pages")
        if opened.learned.visit_count:
            good += line(", ", traffic, " of traffic")
        if site.model is not opened.learned:
            good += line(dot, ("before the last change", MARKED))
        elif opened.stands_in:
            good += line(dot, ("a draft", MARKED))
        elif self.report and not isinstance(self.report, BayleafError):
            good += line(dot, f"{self.report.total.rate:.1%} clicked  ", key_hint("r", "Report"))
        elif site.shares[0] < _ENOUGH_GOOD:
            good += line(dot, "press ", key_hint("1", "for what would help"))
        self._headline.show(good)

    @on(RowList.Highlighted, "#list")
    def _follow_cursor(self) -> None:
        if self.pages.current != self._asked:
            self._ask_for_box()

    def _ask_for_box(self, wait: float | None = None) -> None:
        opened, page = self.open_model, self.pages.current
        self._asked = page
        if page is None:
            self._ads.show(self.app.jobs, replace(self.workspace, viewed=()))
            self.app.jobs.cancel(JobKey.BOX)
            self.box.clear()
            self._about.update(line())
            return

        def work(_: object) -> "PageReview":
            from bayleaf.engine.recommend.box.review import review_page

            return review_page(opened.box, page)

        def show(review: "PageReview") -> None:
            self.box.show(review, opened.learned)
            self._ads.show(self.app.jobs, replace(self.workspace, viewed=(page,)))  # slower, so second
            visits = (f", {counted(review.visits, 'visit')}. " if opened.learned.visit_count else "  ", MUTED)
            self._about.update(line(page, visits, (review.cause, MUTED if review.good else MARKED)))

        self.app.jobs.start(JobKey.BOX, work, show, wait=wait)

    def _page_cells(self, page: str) -> list[Cell]:
        label = page_label(page, self.open_model.learned.titles)
        if not (review := self.site.pages.get(page) if self.site else None):
            return ["", label, "", ""]
        links = len(review.recommendations)
        style = MARKED if not review.good else MUTED if links == LIST_LENGTH else ""
        return [
            ("" if review.good else "!", MARKED),
            label,
            (f"{review.visits:,}", MUTED),
            (str(links), style),
        ]
