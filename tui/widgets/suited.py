"""The ads that suit the visit so far, and the pages that the model expects."""

from typing import TYPE_CHECKING

from bayleaf.engine.recommend.defaults import LIST_LENGTH
from bayleaf.tui.jobs import JobKey, Jobs
from bayleaf.tui.widgets.ads import ad_label, why_withheld
from bayleaf.tui.widgets.panel import Panel
from bayleaf.tui.widgets.rows import Cell, ListColumn, RowList
from bayleaf.tui.widgets.text import MUTED
from bayleaf.tui.workspace import Workspace

if TYPE_CHECKING:
    from bayleaf.engine.taxonomy.match.matcher import AdMatch, Match


class SuitedAds(Panel):
    def __init__(self, key: JobKey, title: str, in_box: bool = False) -> None:
        self._key, self._in_box = key, in_box
        self.rows: RowList[AdMatch] = RowList(
            (ListColumn(share=3), ListColumn(needs=70)), self._cells, detail=self._detail
        )
        super().__init__(title, self.rows, id="ads")

    def show(self, jobs: Jobs, now: Workspace) -> None:
        self.set_class(not now.taxonomy, "-unused")
        if not (now.taxonomy and now.model and now.viewed):
            jobs.cancel(self._key)
            missing = "Press o and open ads or a taxonomy to see the ads that suit a visit."
            self.rows.empty = "Mark a page to see the ads that suit it." if now.taxonomy else missing
            self.label(note="")
            self.rows.show([])
            return
        taxonomy, model = now.taxonomy.tree, now.model.learned

        def match(_: object) -> "Match":
            from bayleaf.engine.site.display import ADS_SHOWN

            count = ADS_SHOWN if self._in_box else LIST_LENGTH
            return taxonomy.match_visit(model, now.viewed, count, now.page_texts, rules=now.ad_rules)

        if not self.rows.items:  # the first match builds an index
            self.rows.empty = "Matching…"
            self.rows.refresh()
        jobs.start(self._key, match, self._take)

    def _take(self, match: "Match") -> None:
        self.rows.empty = why_withheld(match)
        self.rows.hidden = (
            () if self.rows.shows_detail or len({each.path for each in match.ads}) > 1 else (1,)
        )
        self.rows.show(match.ads)
        self.label(note="".join(match.categories[0].path[-1:]) if match.categories else "")

    def _cells(self, match: "AdMatch") -> list[Cell]:
        label = match.ad.title if self.rows.shows_detail else ad_label(match.ad)
        return [label, (f" in {match.path[-1]}" if match.path else "", MUTED)]

    def _detail(self, match: "AdMatch") -> list[Cell]:
        return [(match.ad.text, MUTED), (f" matches {', '.join(match.words)}", MUTED)]
