"""A model's top 8, with how each page's rank has changed."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from textual.content import Content

from bayleaf.engine.recommend.defaults import LIST_LENGTH
from bayleaf.tui.widgets.pages import keeping_end, page_label
from bayleaf.tui.widgets.panel import Panel
from bayleaf.tui.widgets.rows import Cell, ListColumn, RowList
from bayleaf.tui.widgets.text import BAD, GOOD, MARKED, MUTED, bar, line, percent

if TYPE_CHECKING:
    from bayleaf.engine.recommend.model import Answer, Recommendation

_COLUMNS = (
    ListColumn("", 1),
    ListColumn("", 3),
    ListColumn("Page", share=5),
    ListColumn("", share=1, needs=30),
    ListColumn("Chance", 6, right=True),
    ListColumn("Lift", 6, right=True, needs=70),
    ListColumn(" Because of", share=3, needs=64),
)
_LIFT, _BECAUSE = 5, 6


class Ranking(Panel):
    def __init__(self, id: str) -> None:
        self.rows: RowList[Recommendation] = RowList(_COLUMNS, self._cells, detail=self._detail)
        super().__init__("", self.rows, id=id)
        self.answer: Answer | None = None
        self._titles: Mapping[str, str] = {}
        self._ranks: dict[str, int] = {}
        self._earlier: dict[str, int] = {}

    def show(self, title: str, answer: "Answer", against: "Answer | None", titles: Mapping[str, str]) -> None:
        """Rank changes are counted from `against`."""
        self.answer, self._titles = answer, titles
        self._ranks, self._earlier = _ranks(answer), _ranks(against or answer)
        self.label(f"Top {LIST_LENGTH}: {title}")
        self.rows.empty = "No page is left to recommend."
        self.rows.show(answer.recommendations)
        self.on_resize()

    def on_resize(self) -> None:
        """A column that repeats one value gives up its room."""
        rows = self.rows.items
        values: dict[int, set[object]] = {
            _LIFT: {round(each.lift, 1) for each in rows},
            _BECAUSE: {
                (self._because(each, 200).plain, self.rows.shows_detail and facts_of(each)) for each in rows
            },
        }
        self.rows.hidden = {place for place, seen in values.items() if len(seen) == 1 and len(rows) > 1}

    def _cells(self, each: "Recommendation") -> list[Cell]:
        longest = max(other.probability for other in self.rows.items) or 1
        titled = each.title and self.rows.shows_detail
        return [
            (str(self._ranks[each.page]), MUTED),
            self._change(each.page),
            (each.title or "") if titled else page_label(each.page, self._titles),
            lambda width: bar(each.probability / longest, width),
            percent(each.probability),
            (f"{each.lift:.{1 if each.lift < 100 else 0}f}×" if each.lift < 1e4 else ">9999×", MUTED),
            lambda width: line(" ", self._because(each, width - 1)),
        ]

    def _because(self, each: "Recommendation", width: int) -> Content:
        """With one page of evidence and one line to a row, the facts say more than that page's name."""
        alone = self.answer and len(self.answer.evidence) == 1 and not self.rows.shows_detail
        if alone and (facts := facts_of(each)):
            return line((facts, MUTED)).truncate(width, ellipsis=True)
        if title := self._titles.get(each.because or ""):
            return line((title, MUTED))
        return keeping_end(each.because or each.reason, width, MUTED)

    def _detail(self, each: "Recommendation") -> list[Cell]:
        about = " · ".join(filter(None, (each.title and each.page, each.date, each.image)))
        facts = facts_of(each)
        return ["", "", (about, MUTED), "", "", "", (f" {each.basis}: {facts}" if facts else "", MUTED)]

    def _change(self, page: str) -> tuple[str, str]:
        if page not in self._earlier:
            return "new", MARKED
        rise = self._earlier[page] - self._ranks[page]
        return (f"▲{rise}", GOOD) if rise > 0 else (f"▼{-rise}", BAD) if rise else ("", "")


def facts_of(each: "Recommendation") -> str:
    return each.reason.removeprefix(each.because).strip(" ()") if each.because and not each.pinned else ""


def _ranks(answer: "Answer") -> dict[str, int]:
    return {each.page: rank for rank, each in enumerate(answer.recommendations, 1)}
