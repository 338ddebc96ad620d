"""Network: the model as a tree of pages, and one page's arcs and probability table."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Input

from bayleaf.engine.text import counted
from bayleaf.tui.actions.saving import save_model
from bayleaf.tui.jobs import JobKey
from bayleaf.tui.panes.base import Pane
from bayleaf.tui.search import MAX_FOUND
from bayleaf.tui.widgets.fields import SearchField
from bayleaf.tui.widgets.outline import OutlineView
from bayleaf.tui.widgets.pages import page_label
from bayleaf.tui.widgets.panel import Panel
from bayleaf.tui.widgets.rows import Cell, ListColumn, RowList
from bayleaf.tui.widgets.text import BAD, GOOD, MARKED, MUTED, Part, bar, line, percent
from bayleaf.tui.widgets.trail import Trail
from bayleaf.tui.workspace import Workspace

if TYPE_CHECKING:
    from bayleaf.engine.kernels import Floats

ARC = ListColumn("Arc", 7, right=True)


class NetworkPane(Pane):
    HELP = (
        "Pages that are viewed together, the most strongly tied first. Each stands under the page that most "
        "draws visitors to it. The figure is the arc's strength, as mutual information in nats.\n\n"
        "An arc marked − repels: visits to one page rarely include the other. Such arcs are listed only "
        "among a page's relatives.\n\n"
        "◆ marks a page with several parents. It unfolds under the strongest, and is a link (↗) under the "
        "rest. Chance is the share of visits that view a page or, once pages are marked, its posterior."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "unfold", "Open/close", tooltip="Open or close a branch, or go to a linked page"),
        Binding("space", "toggle_page", "Evidence", tooltip="Mark or unmark the page as viewed"),
        Binding("slash", "search", "Search", tooltip="Jump to a page; ↑ and ↓ go through the matches"),
        Binding("r", "restart", "Reset", tooltip="Unmark all pages"),
        Binding("s", "save", "Save", tooltip="Save the model"),
    ]
    DEFAULT_CSS = """
    NetworkPane {
        & > .body { layout: horizontal; }
        Trail { dock: bottom; }
        #tree { width: 5fr; }
        #side { width: 3fr; }
        #table { height: auto; max-height: 50%; }
        #table RowList { height: auto; max-height: 7; }
        &.-tall #table RowList { max-height: 17; }
    }
    """

    def __init__(self) -> None:
        super().__init__()
        self._posteriors: Floats | None = None
        self._hits: Sequence[int] = ()
        self._hit = 0
        self._page = 0  # in the side panels
        self._parents: list[int] = []
        columns = ListColumn("Page"), ARC, ListColumn(width=12, needs=80), ListColumn("Chance", 7, right=True)
        self.home = self.outline = OutlineView(columns, self._pages_below, self._tree_cells, id="outline")
        self._search = SearchField(self.outline, "/ to find a page", self._step_through_hits)
        self._tree_panel = Panel("Network", self._search, self.outline, id="tree")
        self.relatives = RowList((ListColumn(width=2), ListColumn("Relatives"), ARC), self._relative_cells)
        self.relatives.empty = "No arcs: this page says nothing about the others."
        self._relative_panel = Panel("", self.relatives)
        self.table = RowList(
            (ListColumn("Parents viewed"), ListColumn("Chance", 6, right=True)), self._table_cells
        )
        self._trail = Trail("the chances follow")

    def body(self) -> ComposeResult:
        yield self._tree_panel
        yield Vertical(self._relative_panel, Panel("Probability table", self.table, id="table"), id="side")
        yield self._trail

    def lacks(self, workspace: Workspace) -> str | None:
        if workspace.model and workspace.model.learned.visit_count:
            return None
        return "No network yet\nOpen access logs or page views to see which pages are viewed together."

    def show(self, before: Workspace) -> None:
        model, viewed = self.open_model.learned, self.workspace.viewed
        other_model = not before.model or before.model.learned is not model
        if (
            other_model
            and before.model
            and (before.model.learned.pages, before.model.arcs) == (model.pages, self.open_model.arcs)
        ):
            self._label_tree()  # the blend has taken over from its own tree: keep the user's place
        elif other_model:
            self._posteriors, self._hits = None, ()
            self._search.value = ""
            self.outline.plant(self.open_model.arcs.roots, lines=self.app.size.height)
            self._describe_page()
            self._label_tree()
        if other_model or viewed != before.viewed:
            self._trail.show(viewed, model.titles)
            self.app.jobs.start(
                JobKey.POSTERIORS, lambda _: model.probabilities(viewed), self._show_posteriors
            )

    def commands(self) -> list[str]:
        selected = [self.open_model.learned.pages[self._page]] if self._parents else []
        return self.open_model.commands("show", *selected)

    def offers(self, action: str) -> bool:
        return action != "restart" or bool(self.workspace.viewed)

    def action_search(self) -> None:
        self.screen.set_focus(self._search)

    def action_unfold(self) -> None:
        if self.relatives.has_focus and self.relatives.current is not None:
            self._go_to(self.relatives.current)
        elif self.outline.current and self._is_link(self._page, self.outline.current[1].parent):
            self._go_to(self._page)
        else:
            self.outline.toggle()

    def action_toggle_page(self) -> None:
        page = self.relatives.current if self.relatives.has_focus else self._page
        if page is not None:
            self.app.change(viewed=self.workspace.toggled(self.open_model.learned.pages[page]))

    def action_restart(self) -> None:
        self.app.change(viewed=())

    def action_save(self) -> None:
        save_model(self.app)

    @on(Input.Changed)
    def _find(self) -> None:
        self._hits, self._hit = (
            self.open_model.find(self._search.value) if self._search.value.strip() else (),
            0,
        )
        self._step_through_hits(0)

    @on(Input.Submitted)
    def _leave_search(self) -> None:
        self._search.action_leave()

    def _step_through_hits(self, step: int) -> None:
        if self._hits:
            self._hit = (self._hit + step) % len(self._hits)
            self._go_to(self._hits[self._hit])
        self._label_tree()

    def _go_to(self, page: int) -> None:
        self.outline.reveal(self.open_model.arcs.path_to(page))

    def _label_tree(self) -> None:
        model = self.open_model.learned
        note = f"{counted(len(model.pages), 'page')}, {counted(self.open_model.arc_count, 'arc')}"
        if self._search.value.strip():
            more = "+" if len(self._hits) == MAX_FOUND else ""
            note = f"match {self._hit + 1} of {len(self._hits):,}{more}" if self._hits else "no page matches"
        self._tree_panel.label(
            f"Network: {model.learner}{'' if model.network.exact else ', approximate'}", note
        )

    def _show_posteriors(self, posteriors: "Floats") -> None:
        self._posteriors = posteriors
        self.outline.refresh()

    @on(RowList.Highlighted, "#outline")
    def _describe_page(self) -> None:
        model = self.open_model.learned
        self._page = self.outline.key or 0
        self._parents = model.network.parents(self._page)
        name = model.pages[self._page]
        arcs, visits = self.open_model.arcs, counted(model.visits_per_page[self._page], "visit")
        repels = self._page in arcs.repelled or any(
            not model.network.arc(parent, self._page).attracts for parent in self._parents
        )
        self._relative_panel.label(model.titles.get(name, name), "− rarely together" if repels else visits)
        children = *arcs.attracted.get(self._page, ()), *arcs.repelled.get(self._page, ())
        self.relatives.show([*self._parents, *children])
        self.table.show(list(enumerate(model.network.table(self._page).tolist())))

    def _is_link(self, page: int, parent: int | None) -> bool:
        return self.open_model.arcs.homes.get(page) != parent

    def _pages_below(self, page: int, parent: int | None) -> Sequence[int]:
        return () if self._is_link(page, parent) else self.open_model.arcs.attracted.get(page, ())

    def _tree_cells(self, page: int, parent: int | None) -> tuple[Cell, ...]:
        model = self.open_model.learned
        name, prior = model.pages[page], model.network.priors[page]
        viewed, link = name in self.workspace.viewed, self._is_link(page, parent)
        shared = "↗ " if link else "◆ " if len(model.network.parents(page)) > 1 else ""
        marks = line(("● " * viewed, MARKED), (shared, MUTED))
        label = page_label(name, model.titles, f"bold {MARKED}" if viewed else MUTED if link else "")
        chance = prior if self._posteriors is None else self._posteriors[page]
        trend: Part = ("▲", GOOD) if chance > 1.2 * prior else ("▼", BAD) if chance < prior / 1.2 else " "
        return (
            lambda width: marks + label(width - marks.cell_length),
            "" if parent is None else self._arc(parent, page),
            lambda width: line(" ", bar(chance, width - 1)),
            ("viewed", MARKED) if viewed else line(trend, f"{percent(chance):>6}"),
        )

    def _relative_cells(self, other: int) -> list[Cell]:
        model, is_parent = self.open_model.learned, other in self._parents
        ends = (other, self._page) if is_parent else (self._page, other)
        label = page_label(
            model.pages[other], model.titles, "" if model.network.arc(*ends).attracts else MUTED
        )
        mark = (f"↑{self._parents.index(other) + 1}", MARKED) if is_parent else ("↓", MUTED)
        return [mark, label, self._arc(*ends)]

    def _table_cells(self, row: tuple[int, float]) -> list[Cell]:
        state, chance = row
        viewed = [place for place in range(len(self._parents)) if state >> place & 1]

        def parents(width: int) -> Part:
            if not viewed:
                return "none" if self._parents else "it has none"
            model = self.open_model.learned
            names = [model.titles.get(model.pages[parent]) or model.pages[parent] for parent in self._parents]
            if line(" + ".join(names)).cell_length <= width:
                return " + ".join(names[place] for place in viewed)
            return " ".join(f"↑{place + 1}" for place in viewed), MARKED

        return [parents, percent(chance)]

    def _arc(self, parent: int, child: int) -> Content:
        strength, attracts = self.open_model.learned.network.arc(parent, child)
        figure = f"{strength:.4f}" if strength >= 1e-4 else f"{strength:.0e}"
        return line(("+", GOOD) if attracts else ("−", BAD), (figure, MUTED))
