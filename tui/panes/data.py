"""Data: open files, see what was kept and removed, and overrule a filter."""

from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical

from bayleaf.engine.text import counted
from bayleaf.tui.actions import ruling
from bayleaf.tui.actions.files import Files
from bayleaf.tui.actions.overruling import Removal, overrule, removals
from bayleaf.tui.panes.base import Pane
from bayleaf.tui.widgets.account import WELCOME, account
from bayleaf.tui.widgets.columns import ColumnChart
from bayleaf.tui.widgets.pages import page_label
from bayleaf.tui.widgets.panel import Panel, Prose
from bayleaf.tui.widgets.rows import Cell, ListColumn, RowList
from bayleaf.tui.widgets.text import KEY, MUTED, bar, line, percent, short_path
from bayleaf.tui.workspace import Workspace

_Choice = str | list[str]  # the key of an action, or files opened before


class DataPane(Pane):
    HELP = (
        "Open access logs (plain, compressed or a whole folder), tables of page views, lists of visits, "
        "content, a model, ads, a taxonomy, titles, saved pages or settings. The kind is recognised.\n\n"
        "Visits are learned from at once, and ads are grouped at once, so the other panes are then ready."
        "\n\nRemoved counts the lines that each filter dropped, and the pages that are never recommended. If "
        "one is wrong about your site, overrule it: the settings keep that, and the logs are read again."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "choose", "Choose", tooltip="Open the chosen entry"),
        Binding("v,enter", "overrule", "Overrule", tooltip="Overrule a filter: keep some of what it removed"),
        ruling.UNDO,
        Binding("slash", "app.open", "Type a path", tooltip="Type the path of a file or folder"),
        Binding("d", "app.demo", "Demo"),
    ]
    DEFAULT_CSS = """
    DataPane {
        & > .body { layout: horizontal; }
        #left { width: 2fr; }
        #right { width: 3fr; }
        #open { height: 5; }
        #traffic { height: 6; }
        #lengths { height: 9; display: none; }
        #removed { height: auto; }
        #removed RowList { height: auto; max-height: 7; }
        &.-tall #open { height: 7; }
        &.-tall #traffic { height: 10; }
        &.-tall #lengths { display: block; }
        &.-tall #removed RowList { max-height: 18; }
        &.-no-pages #open { height: 1fr; }
        &.-no-pages #top-pages, &.-no-visits #lengths { display: none; }
    }
    """

    def __init__(self) -> None:
        super().__init__()
        self.home = self.choices = RowList(
            (ListColumn(width=1), ListColumn()), _choice_cells, click_picks=True
        )
        self._report = Prose()
        self._report_panel = Panel("", self._report)
        self._traffic = ColumnChart()
        self._traffic_panel = Panel("", self._traffic, id="traffic")
        self.removed = RowList((), _removal_cells)
        self._removed_panel = Panel("Removed", self.removed, id="removed")
        columns = (
            ListColumn("Pages", 5),
            ListColumn(),
            ListColumn("Visits", 9, right=True, needs=36),
            ListColumn("Share", 6, right=True),
        )
        self._lengths = RowList(columns, self._length_cells)
        self._lengths.can_focus = False
        self._top = RowList((), self._top_cells)

    def body(self) -> ComposeResult:
        with Vertical(id="left"):
            yield Panel("Open", self.choices, id="open")
            yield self._traffic_panel
            yield Panel("Top pages", self._top, id="top-pages")
        with Vertical(id="right"):
            yield from (self._report_panel, self._removed_panel)
            yield Panel("Visit lengths", self._lengths, id="lengths")

    def show(self, before: Workspace) -> None:
        now = self.workspace
        choices: list[_Choice] = ["o", "d", *self.app.memory.recent]
        if choices != self.choices.items:
            self.choices.show(choices)
        if now is before:
            return
        report = account(now)
        self._report.update(report or WELCOME)
        self._report_panel.label("What was read" if report else "Welcome")
        self.set_class(not (now.visits and len(now.visits.kept)), "-no-visits")
        self.set_class(not _has_views(now), "-no-pages")
        self._lengths.show(list(now.visits.facts["visit_lengths"].items()) if now.visits else [])
        self._show_traffic(now.visits.facts["traffic"] if now.visits else {})
        if (now.visits, now.settings) != (before.visits, before.settings) or not now.visits:
            self._show_removed(removals(now.visits, now) if now.visits else [])
        unit = "Visitors" if now.visits else "Visits"
        self._top.columns = ListColumn("Page", share=4), ListColumn(needs=44), ListColumn(unit, 8, right=True)
        if now.visits:
            self._top.show(list(now.visits.facts["pages"].items()))
        elif now.model:
            self._top.show(
                list(zip(now.model.learned.pages, now.model.learned.visits_per_page.tolist(), strict=True))
            )

    def commands(self) -> list[str]:
        now = self.workspace
        if now.visits:
            return now.visits.source.under(now.settings_file).commands("inspect")
        part = now.model or now.taxonomy
        return part.commands("show") if part else []

    def offers(self, action: str) -> bool:
        return {
            "choose": self.choices.has_focus,
            "overrule": bool(self.removed.items),
            "undo_rule": bool(self.workspace.rule_edits),
        }.get(action, True)

    def action_choose(self) -> None:
        if isinstance(choice := self.choices.current, list):
            Files(self.app).open([Path(short_path(path)) for path in choice])
        else:
            self.app.call_later(self.app.run_action, "open" if choice == "o" else "demo")

    def action_overrule(self) -> None:
        if self.removed.has_focus and self.removed.current:
            self._removed_panel.label(note="v overrules")
            overrule(self.app, self.removed.current)
        else:
            self.screen.set_focus(self.removed)
            self._removed_panel.label(note="choose one, and press v again")

    def action_undo_rule(self) -> None:
        ruling.undo_rule(self.app)

    def _show_traffic(self, traffic: dict[str, int]) -> None:
        self._traffic_panel.display = len(traffic) > 1
        self._traffic.show(list(traffic.values()))
        if traffic:
            first, last = min(traffic), max(traffic)
            unit = "an hour" if "T" in first else "a day"
            self._traffic_panel.label(
                f"Up to {counted(max(traffic.values()), 'visit')} {unit}", f"{first[:10]} to {last[:10]}"
            )

    def _show_removed(self, found: list[Removal]) -> None:
        if not found and self.removed.has_focus:
            self.screen.set_focus(self.home)
        self._removed_panel.display = bool(found)
        self._removed_panel.label(note="v overrules")
        self.removed.columns = (
            ListColumn(width=max((len(f"{each.amount:,}") for each in found), default=1), right=True),
            ListColumn(),
        )
        self.removed.show(found, None)

    def _length_cells(self, row: tuple[str, int]) -> list[Cell]:
        pages, visits = row
        counts = [count for _, count in self._lengths.items]
        share = percent(visits / max(sum(counts), 1))
        return [pages, lambda width: bar(visits / max(*counts, 1), width), f"{visits:,}", (share, MUTED)]

    def _top_cells(self, row: tuple[str, int]) -> list[Cell]:
        page, count = row
        now, most = self.workspace, max(self._top.items[0][1], 1)
        titles = now.visits.kept.titles if now.visits else self.open_model.learned.titles
        return [page_label(page, titles), lambda width: bar(count / most, width), f"{count:,}"]


def _has_views(now: Workspace) -> bool:
    return bool(len(now.visits.kept) if now.visits else now.model and now.model.learned.visit_count)


def _removal_cells(removal: Removal) -> list[Cell]:
    return [f"{removal.amount:,}", line(removal.reason, (f"  {', '.join(removal.examples[:5])}", MUTED))]


def _choice_cells(choice: _Choice) -> list[Cell]:
    if isinstance(choice, str):
        return [(choice, KEY), "Your files…" if choice == "o" else "The demo"]
    first = Path(choice[0])
    more = f" +{len(choice) - 1}" if choice[1:] else ""
    folder = "" if first.parent == Path.cwd() else f"  {short_path(first.parent)}"
    return [("↺", MUTED), line(first.name + more, (folder, MUTED))]
