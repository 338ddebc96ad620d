"""Ads: browse, search, rebuild and edit the taxonomy, and match pages to it."""

from typing import TYPE_CHECKING, ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input

from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.category import Category
from bayleaf.engine.text import counted
from bayleaf.tui.actions.curating import Curator
from bayleaf.tui.actions.exporting import export_categories
from bayleaf.tui.actions.filing import ask_to_file, update_ads
from bayleaf.tui.actions.matching import Subject, ask_for_page, ask_for_text
from bayleaf.tui.actions.saving import save_taxonomy
from bayleaf.tui.dialogs.prompts import Pick
from bayleaf.tui.jobs import JobKey
from bayleaf.tui.panes.base import Pane
from bayleaf.tui.search import tally
from bayleaf.tui.widgets.ad_list import AdList
from bayleaf.tui.widgets.outline import OutlineView
from bayleaf.tui.widgets.panel import Panel
from bayleaf.tui.widgets.rows import Cell, ListColumn, RowList
from bayleaf.tui.widgets.text import MUTED, line
from bayleaf.tui.workspace import OpenTaxonomy, Workspace

if TYPE_CHECKING:
    from bayleaf.engine import Taxonomy
    from bayleaf.engine.taxonomy.match.matcher import Match

MATCHED_ADS = 20
EDITS = [
    Binding("n", "add", "New", show=False, tooltip="Add a category inside this one"),
    Binding("r", "rename", "Rename", show=False, tooltip="Rename the category"),
    Binding("m", "move", "Move", show=False, tooltip="Move the category, or the marked or chosen ads"),
    Binding("f", "merge", "Merge", show=False, tooltip="Merge the category into another"),
    Binding("i", "split", "Split", show=False, tooltip="Split the category, or split the marked ads off"),
    Binding("u", "undo", "Undo", tooltip="Undo the last edit or update"),
    Binding(
        "C",
        "file_by('categories')",
        "Categories",
        show=False,
        tooltip="File the ads into your own categories",
    ),
    Binding(
        "X",
        "file_by('examples')",
        "Examples",
        show=False,
        tooltip="Learn from ads that you have filed already",
    ),
    Binding(
        "U", "update", "Update", show=False, tooltip="Update from a new export of ads, keeping your edits"
    ),
    Binding("E", "export", "Export", show=False, tooltip="Export each ad's category as CSV"),
]


class AdsPane(Pane):
    HELP = (
        "The ads, grouped into a tree of categories. Choose a category to see its words and ads, and press "
        "Tab to go through the ads.\n\nEdits can be undone, and are saved in the XML, where they outlast "
        "an update from a new export. A rebuild starts afresh.\n\nWith your own categories or examples, "
        "each ad is filed with a confidence. w lists the doubtful ones: y accepts an ad where it is, and m "
        "moves it."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "browse", "Back", tooltip="End the search, the match or the doubtful ads"),
        Binding("y", "accept", "Accept", tooltip="Accept the doubtful ad's category, and go to the next"),
        Binding("m", "refile", "Move"),
        Binding("w", "doubts", "Doubtful", tooltip="Step through the ads whose category is doubtful"),
        Binding("slash", "search", "Search", tooltip="Search ads and category labels"),
        Binding("e", "edit", "Edit", tooltip="List the edits"),
        Binding("s", "save", "Save", tooltip="Save the taxonomy as XML"),
        Binding("p", "match_text", "Paste", tooltip="Paste text, and see the ads that suit it"),
        Binding("g", "match_page", "Page", tooltip="Pick a page of the site, and see the ads that suit it"),
        Binding("b", "rebuild", "Rebuild", tooltip="Rebuild the tree, by either method"),
        *EDITS,
        Binding(
            "plus,equals_sign", "nudge(1)", show=False, tooltip="Rebuild greedily with a higher threshold"
        ),
        Binding("minus", "nudge(-1)", show=False, tooltip="Rebuild greedily with a lower threshold"),
        Binding("enter", "go", show=False, tooltip="Open or close a category, or show an ad in its own"),
        Binding("space", "mark", "Mark", tooltip="Mark or unmark an ad, to move or split off several"),
    ]
    DEFAULT_CSS = """
    AdsPane {
        & > .body { layout: horizontal; }
        #tree { width: 45%; }
        #about { height: 8; }
        &.-wide #tree { width: 30%; }
        &.-tall #about { height: 12; }
    }
    """

    def __init__(self) -> None:
        super().__init__()
        self._curator = Curator(self.app, self._redraw)
        self._question: Subject | None = None  # while the list holds a match
        self.home = self.outline = OutlineView((), self._subcategories, self._tree_cells, id="outline")
        self.outline.add_class("-steered")
        self._tree_panel = Panel("", self.outline, id="tree")
        self._list = AdList(lambda: self._curator.placing)
        self.found, self._search = self._list.rows, self._list.search

    def body(self) -> ComposeResult:
        yield self._tree_panel
        yield self._list

    def lacks(self, workspace: Workspace) -> str | None:
        if workspace.taxonomy:
            return None
        return "No ads yet\nOpen an ad export, a product feed, a table of ads or a saved taxonomy."

    def show(self, before: Workspace) -> None:
        tree, threshold = self.taxonomy, self.open_taxonomy.threshold
        if before.taxonomy and before.taxonomy.tree is tree:
            return
        edited = (
            before.taxonomy if before.taxonomy and before.taxonomy.build is self.open_taxonomy.build else None
        )
        if edited:  # the ids are the same, so keep the user's place, or go to a category just added
            new = tree.categories.keys() - edited.tree.categories.keys()
            lineage = [each.id for each in edited.tree.lineage(self._category_id)]
            places = [tree.root.id, *lineage, *(id for id in new if not tree.categories[id].size)]
            self._reveal(next(tree.categories[id] for id in reversed(places) if id in tree.categories))
        else:
            self.outline.plant([tree.root.id], lines=self.app.size.height // 2)
        self.outline.columns = ListColumn(), ListColumn(width=len(f"{len(tree.ads):,}"), right=True)
        self._list.marked.clear()
        method = tree.method if threshold is None else f"{tree.method} at {threshold:g}"
        note = "+ − threshold · " * (threshold is not None) + f"{len(tree.categories) - 1:,} in all"
        if doubtful := len(self.open_taxonomy.doubtful):
            note = f"w shows {doubtful:,} in doubt"
        self._tree_panel.label("Your categories" if tree.given else f"Categories: {method}", note)
        if edited and self._list.doubts:
            self._list.show_doubts(self.open_taxonomy)
            return
        place = self.found.cursor if edited and not self._seeking else 0
        self.action_browse()
        self.found.move_to(place)

    def commands(self) -> list[str]:
        if self._question:
            return self.open_taxonomy.commands(
                "match", self._question.text, n=MATCHED_ADS, settings=self.workspace.settings_file
            )
        return self.open_taxonomy.commands("show", doubtful=bool(self._list.doubts))

    def offers(self, action: str) -> bool:
        return {
            "browse": self._seeking,
            "doubts": bool(self.open_taxonomy.doubtful) and not self._list.doubts,
            "accept": bool(self._list.doubts),
            "refile": bool(self._list.doubts),
            "mark": self.found.has_focus,
            "undo": bool(self.taxonomy.history),
            "match_page": bool(self.workspace.model or self.workspace.saved_pages),
        }.get(action, True)

    @property
    def open_taxonomy(self) -> OpenTaxonomy:
        assert self.workspace.taxonomy
        return self.workspace.taxonomy

    @property
    def taxonomy(self) -> "Taxonomy":
        return self.open_taxonomy.tree

    @property
    def _category_id(self) -> str:
        return self.outline.key or self.taxonomy.root.id

    @property
    def _seeking(self) -> bool:
        """Whether the list holds hits, which the tree follows, and not the tree's category."""
        return bool(self._question or self._list.doubts or self._search.value.strip())

    def action_search(self) -> None:
        self.screen.set_focus(self._search)

    def action_browse(self) -> None:
        self.app.jobs.cancel(JobKey.MATCH)
        self._question = None
        with self._search.prevent(Input.Changed):
            self._search.value = ""
        category = self.taxonomy.category(self._category_id)
        self._list.show(category.all_ads(), category.label, counted(category.size, "ad"))

    def action_go(self) -> None:
        if self.outline.has_focus:
            self.outline.toggle()
        elif chosen := self.found.current:
            self._reveal(chosen)
            self.action_browse()
            if isinstance(chosen, Ad):
                self.found.move_to(self.found.items.index(chosen))
            self.screen.set_focus(self.found if isinstance(chosen, Ad) else self.outline)

    def action_mark(self) -> None:
        self._list.mark()

    def action_match_text(self) -> None:
        ask_for_text(self.app, self._match)

    def action_match_page(self) -> None:
        ask_for_page(self.app, self._match)

    def action_rebuild(self) -> None:
        self._curator.choose_method()

    def action_nudge(self, steps: int) -> None:
        self._curator.nudge_threshold(steps)

    def action_edit(self) -> None:
        keys = [edit.key for edit in EDITS]
        pick = Pick("Edit", EDITS, lambda edit: (f"{edit.key}  {edit.description}", edit.tooltip), keys=keys)
        self.app.ask(pick, lambda edit: self.call_later(self.run_action, edit.action))

    def action_doubts(self) -> None:
        self.action_browse()
        self._list.show_doubts(self.open_taxonomy)
        self.screen.set_focus(self.found)

    def action_accept(self) -> None:
        if isinstance(ad := self.found.current, Ad):
            if ad.id not in self.taxonomy.placed and ad.id not in self._curator.placing:
                self._curator.accept(ad.id)
            self.found.action_move(1)

    def action_refile(self) -> None:
        if isinstance(ad := self.found.current, Ad):
            ads = [*self._list.marked] or [ad.id]
            self._curator.move(self._category_id, ads, lambda: self.found.action_move(ads == [ad.id]))

    def action_file_by(self, option: str) -> None:
        ask_to_file(self.app, option)

    def action_update(self) -> None:
        update_ads(self.app)

    def action_export(self) -> None:
        export_categories(self.app)

    def action_add(self) -> None:
        self._curator.add(self._category_id)

    def action_rename(self) -> None:
        self._curator.rename(self._category_id)

    def action_move(self) -> None:
        chosen = self.found.current if self.found.has_focus else None
        self._curator.move(
            self._category_id, [*self._list.marked] or ([chosen.id] if isinstance(chosen, Ad) else [])
        )

    def action_merge(self) -> None:
        self._curator.merge(self._category_id)

    def action_split(self) -> None:
        self._curator.split(self._category_id, [*self._list.marked])

    def action_undo(self) -> None:
        self._curator.undo()

    def action_save(self) -> None:
        save_taxonomy(self.app)

    def on_paste(self, event: events.Paste) -> None:
        if not self.empty and (text := " ".join(event.text.split())):
            self._match(Subject.of_text(text))

    @on(Input.Changed)
    def _find(self) -> None:
        self.app.jobs.cancel(JobKey.MATCH)
        self._question = None
        opened, query = self.open_taxonomy, self._search.value
        if query.strip():
            categories, ads = opened.find(query)
            self._list.show([*categories, *ads], "Found", f"{tally(ads, len(opened.ads))} ads")
        else:
            self.action_browse()

    @on(Input.Submitted)
    def _leave_search(self) -> None:
        self._search.action_leave()

    @on(RowList.Highlighted, "#outline")
    def _follow_tree(self) -> None:
        if self.outline.has_focus:
            self.action_browse()

    @on(RowList.Highlighted, "#found")
    def _follow_list(self) -> None:
        if self._seeking and self.found.current and not self.outline.has_focus:
            self._reveal(self.found.current)
        self._describe()
        self.refresh_bindings()

    def on_descendant_focus(self) -> None:
        if not self.empty and not self._list.about.has_focus:
            self._describe()

    def _describe(self) -> None:
        chosen = None if self.outline.has_focus else self.found.current
        self._list.describe(self.taxonomy, chosen or self.taxonomy.category(self._category_id))

    def _match(self, question: Subject) -> None:
        taxonomy, rules = self.taxonomy, self.workspace.ad_rules

        def show(match: "Match") -> None:
            self.action_browse()
            self._question = question
            if self.display:
                self.screen.set_focus(self.found)
            best = " › ".join(match.categories[0].path) if match.categories else "no category suits it"
            note = "withheld" if match.withheld else best
            self._list.show([each.ad for each in match.ads], f"Ads for {question.name}", note, match)

        self.app.jobs.start(
            JobKey.MATCH,
            lambda _: taxonomy.match(question.summary, MATCHED_ADS, rules=rules, address=question.address),
            show,
            label="Matching",
        )

    def _redraw(self) -> None:
        self.outline.refresh()
        self.found.refresh()

    def _reveal(self, item: Ad | Category) -> None:
        lineage = self.taxonomy.lineage(self.taxonomy.category_of(item.id) if isinstance(item, Ad) else item)
        self.outline.reveal([self.taxonomy.root.id, *(step.id for step in lineage)])

    def _subcategories(self, id: str, _: str | None) -> list[str]:
        return [child.id for child in self.taxonomy.categories[id].children]

    def _tree_cells(self, id: str, _: str | None) -> list[Cell]:
        category = self.taxonomy.categories[id]
        label = line(
            self._curator.label_of(category), (" (proposal)" * self.taxonomy.is_proposal(category), MUTED)
        )
        return [label, (f"{category.size:,}", MUTED)]
