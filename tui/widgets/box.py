"""One page's box as visitors will see it, above the links that were left out of it."""

from typing import TYPE_CHECKING, NamedTuple

from bayleaf.tui.widgets.pages import page_label
from bayleaf.tui.widgets.panel import Panel
from bayleaf.tui.widgets.ranking import facts_of
from bayleaf.tui.widgets.rows import Cell, ListColumn, RowList
from bayleaf.tui.widgets.text import BAD, GOOD, MARKED, MUTED

if TYPE_CHECKING:
    from bayleaf.engine import Model
    from bayleaf.engine.recommend.box.review import PageReview

PINNED, BLOCKED = "pinned", "blocked here"


class BoxLink(NamedTuple):
    page: str
    title: str | None
    place: int  # from 1; 0 for a link that is not shown
    why: str


class BoxView(Panel):
    def __init__(self) -> None:
        columns = ListColumn(width=1), ListColumn(share=6), ListColumn(share=5)
        self.rows: RowList[BoxLink] = RowList(columns, self._cells, detail=self._detail, id="links")
        super().__init__("", self.rows, id="box-view")
        self.page: str | None = None

    def show(self, review: "PageReview", model: "Model") -> None:
        """On the same page the cursor follows its link, so that the next key can take a rule back."""
        blocked = model.rules.box_rule(review.page, model.page_rule.host).block
        passed = {name: BLOCKED for name in blocked if model.number(name) is not None}
        passed |= {name: f"left out: {why}" for name, why in review.left_out.items()}
        links = [
            BoxLink(each.page, each.title, place, PINNED if each.pinned else facts_of(each) or "same visits")
            for place, each in enumerate(review.recommendations, 1)
        ]
        links += [BoxLink(name, model.titles.get(name), 0, why) for name, why in passed.items()]
        cursor, chosen = (self.rows.cursor, self.rows.current) if review.page == self.page else (0, None)
        if chosen:
            cursor = next(
                (at for at, each in enumerate(links) if each.place and each.page == chosen.page), cursor
            )
        self.page = review.page
        self.rows.empty = "Visitors see no box on this page. Press + to add a link."
        self.rows.show(links, cursor)
        hidden = f", {len(passed)} left out" if passed else ""
        self.label(
            f"The box on {review.title or review.page}", f"{len(review.recommendations)} shown{hidden}"
        )

    def clear(self) -> None:
        self.page, self.rows.empty = None, ""
        self.rows.show([])
        self.label("", "")

    def _cells(self, link: BoxLink) -> list[Cell]:
        style = "" if link.place else MUTED
        mark = (str(link.place), GOOD) if link.place else ("✕", BAD) if link.why == BLOCKED else ("·", MUTED)
        titles = {link.page: link.title} if link.title else {}
        label = (link.title, style) if link.title and self.rows.shows_detail else None
        why = (link.why, MARKED if link.why in (PINNED, BLOCKED) else MUTED)
        return [mark, label or page_label(link.page, titles, style), why]

    def _detail(self, link: BoxLink) -> list[Cell]:
        return ["", page_label(link.page, {}, MUTED) if link.title else "", ""]
