"""A searchable list of ads and categories, above the chosen one in full."""

from collections.abc import Callable, Container, Sequence
from typing import TYPE_CHECKING

from textual.containers import Vertical
from textual.content import Content

from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.category import Category
from bayleaf.engine.text import counted
from bayleaf.tui.widgets.ads import about_ad, about_category, ad_label, why_withheld
from bayleaf.tui.widgets.fields import SearchField
from bayleaf.tui.widgets.panel import Panel, Prose
from bayleaf.tui.widgets.rows import Cell, ListColumn, RowList
from bayleaf.tui.widgets.text import GOOD, MARKED, MUTED, line
from bayleaf.tui.workspace import OpenTaxonomy

if TYPE_CHECKING:
    from bayleaf.engine import Taxonomy
    from bayleaf.engine.taxonomy.match.matcher import AdMatch, Match


class AdList(Vertical):
    def __init__(self, placing: Callable[[], Container[str]]) -> None:
        self._placing = placing
        self.rows: RowList[Ad | Category] = RowList((ListColumn(),), self._cells, empty="No ads.", id="found")
        self.search = SearchField(self.rows, "/ to search")
        self.about = Prose()
        self._list_panel = Panel("", self.search, self.rows)
        self._about_panel = Panel("", self.about, id="about")
        super().__init__(self._list_panel, self._about_panel)
        self.marked: dict[str, None] = {}  # ad ids
        self._matches: dict[str, AdMatch] = {}
        self.doubts: Taxonomy | None = None  # while the rows are doubtful ads, the tree as it now is

    def show(
        self, items: Sequence[Ad | Category], title: str, note: str, match: "Match | None" = None
    ) -> None:
        self._matches = {each.ad.id: each for each in match.ads} if match else {}
        self.rows.empty = why_withheld(match) if match else "No ads."
        self.doubts = None
        self._list_panel.label(title, note)
        self.rows.show(items)

    def show_doubts(self, opened: OpenTaxonomy) -> None:
        """The ads that are settled stay in the list, with a tick, so that the cursor keeps its place."""
        if self.doubts is None:
            self.show(opened.doubtful, "Doubtful: y accepts, m moves", "")
        self.doubts = opened.tree
        self._list_panel.label(note=f"{len(opened.doubtful):,} to go" if opened.doubtful else "all settled")
        self.rows.move_to(self.rows.cursor)

    def mark(self) -> None:
        if isinstance(ad := self.rows.current, Ad):
            if self.marked.pop(ad.id, True):
                self.marked[ad.id] = None
            self.rows.action_move(1)

    def describe(self, taxonomy: "Taxonomy", item: Ad | Category) -> None:
        if isinstance(item, Ad):
            match = self._matches.get(item.id)
            self.about.update(about_ad(taxonomy, item, match.words if match else ()))
        else:
            self.about.update(about_category(taxonomy, item))
        marked = f"{counted(len(self.marked), 'ad')} marked" if self.marked else ""
        self._about_panel.label(f"{type(item).__name__} {item.id}", marked)

    def _cells(self, item: Ad | Category) -> list[Cell]:
        if isinstance(item, Category):
            return [line((f"▸ {item.label}", GOOD), (f"  {counted(item.size, 'ad')}", MUTED))]
        if self.doubts:
            settled = item.id in self.doubts.placed or item.id in self._placing()
            home = self.doubts.category_of(item.id).label
            state = ("  ✓ ", GOOD) if settled else (f"{self.doubts.confidence(item.id):3.0%} ", MARKED)
            marked = ("● " if item.id in self.marked else "", MARKED)
            return [lambda width: _filed(line(state, marked, item.title or item.text), home, width)]
        score = f"{self._matches[item.id].score:.2f} " if item.id in self._matches else ""
        mark = "→ " if item.id in self._placing() else "✓ " if item.id in self.marked else ""
        return [line((mark, MARKED), (score, GOOD), ad_label(item))]


def _filed(ad: Content, category: str, width: int) -> Content:
    home = line((f" › {category}", MUTED)).truncate(
        max(width * 2 // 5, width - ad.cell_length), ellipsis=True
    )
    return ad.truncate(width - home.cell_length, ellipsis=True) + home
