"""A table with a cursor that draws only its visible lines, so that its length costs nothing."""

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from rich.segment import Segment
from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.style import Style

from bayleaf.tui.widgets.text import GOOD, MUTED, Part, line

TALL_LINES = 40  # a terminal with room for details

Item = TypeVar("Item")
Cell = Part | Callable[[int], Part]  # a callable is given the column's width


@dataclass(frozen=True)
class ListColumn:
    title: str = ""
    width: int = 0  # in cells; columns without one divide the rest by `share`
    share: int = 1
    right: bool = False
    needs: int = 0  # hidden where the table is narrower than this


class RowList(ScrollView, Generic[Item], can_focus=True):
    """Shows each item as the `cells` made of it, with a line of `detail` below where there is room."""

    ALLOW_SELECT = False
    DEFAULT_CSS = """
    RowList {
        width: 100%;
        overflow-x: hidden;
        & > .rows--cursor { background: $block-cursor-background; }
    }
    """
    COMPONENT_CLASSES: ClassVar[set[str]] = {"rows--cursor"}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,k", "move(-1)", show=False),
        Binding("down,j", "move(1)", show=False),
        Binding("pageup", "turn(-1)", show=False),
        Binding("pagedown", "turn(1)", show=False),
        Binding("home", "jump(0)", show=False),
        Binding("end", "jump(-1)", show=False),
    ]

    @dataclass
    class Highlighted(Message):
        rows: "RowList[Any]"

        @property
        def control(self) -> "RowList[Any]":
            return self.rows

    def __init__(
        self,
        columns: Sequence[ListColumn],
        cells: Callable[[Item], Sequence[Cell]],
        *,
        detail: Callable[[Item], Sequence[Cell]] | None = None,
        empty: Part = "",
        click_picks: bool = False,
        id: str | None = None,
    ) -> None:
        super().__init__(id=id)
        self.columns = columns
        self.hidden: Container[int] = ()  # the places of columns that have nothing to tell
        self.empty = empty
        self.items: Sequence[Item] = ()
        self.cursor = 0
        self._cells = cells
        self._detail = detail
        self._click_picks = click_picks

    @property
    def current(self) -> Item | None:
        return self.items[self.cursor] if self.items else None

    @property
    def shows_detail(self) -> bool:
        return self._detail is not None and self.app.size.height >= TALL_LINES

    def show(self, items: Sequence[Item], cursor: int | None = 0) -> None:
        """Replace the items. With `cursor=None` the cursor stays on its line."""
        self.items = items
        self._measure()
        self.move_to(self.cursor if cursor is None else cursor)

    def move_to(self, index: int) -> None:
        self.cursor = max(min(index, len(self.items) - 1), 0)
        self._reveal_cursor()
        self.refresh()
        self.post_message(self.Highlighted(self))

    def action_move(self, step: int) -> None:
        self.move_to(self.cursor + step)

    def action_turn(self, pages: int) -> None:
        self.action_move(pages * max(self.size.height // self._row_height - 1, 1))

    def action_jump(self, index: int) -> None:
        self.move_to(index % max(len(self.items), 1))

    def on_resize(self) -> None:
        self._measure()
        self._reveal_cursor()

    def on_click(self, event: events.Click) -> None:
        """A click moves the cursor; a double click, or any click with `click_picks`, then presses Enter."""
        offset = event.get_content_offset(self)
        if offset is None or offset.y < self._header_height:
            return
        index = (offset.y - self._header_height + self.scroll_offset.y) // self._row_height
        if index < len(self.items):
            self.move_to(index)
            if event.chain == (1 if self._click_picks else 2):
                self.app.simulate_key("enter")

    def render_line(self, y: int) -> Strip:
        style, width = self.visual_style, self.size.width
        index, part = divmod(y - self._header_height + self.scroll_offset.y, self._row_height)
        if not self.items:
            wrapped = line(self.empty).stylize_before(MUTED).wrap(max(width - 2, 1))
            content = line(" ", wrapped[y] if y < len(wrapped) else "")
        elif y < self._header_height:
            content = line(" ", self._laid_out([(column.title, MUTED) for column in self.columns]))
        elif index < len(self.items):
            cells = self._detail if part and self._detail else self._cells
            marked = index == self.cursor and (self.has_focus or self.has_class("-steered"))
            content = line(("▌", GOOD) if marked else " ", self._laid_out(cells(self.items[index])))
            if marked:
                style = self.get_visual_style("rows--cursor")
        else:
            return Strip.blank(width, style.rich_style)
        pieces = content.truncate(width, pad=True).render(
            style, end="", parse_style=lambda name: Style.parse(str(name))
        )
        return Strip([Segment(text, piece_style.rich_style) for text, piece_style in pieces], width)

    @property
    def _header_height(self) -> int:
        return int(any(column.title for column in self.columns))

    @property
    def _row_height(self) -> int:
        return 2 if self.shows_detail else 1

    def _measure(self) -> None:
        self.virtual_size = Size(0, len(self.items) * self._row_height + self._header_height)

    def _reveal_cursor(self) -> None:
        if self.size.height:
            row = Region(0, self.cursor * self._row_height, 1, self._row_height + self._header_height)
            self.scroll_to_region(row, animate=False, force=True, immediate=True, x_axis=False)

    def _laid_out(self, cells: Sequence[Cell]) -> Content:
        room = self.scrollable_content_region.width - 2
        shown = [
            (column, cell)
            for place, (column, cell) in enumerate(zip(self.columns, cells, strict=True))
            if room >= column.needs and place not in self.hidden
        ]
        spare = room - sum(column.width + 1 for column, _ in shown) + 1
        shares = sum(column.share for column, _ in shown if not column.width)
        fitted = []
        for column, cell in shown:
            width = column.width
            if not width:
                width = max(spare * column.share // shares, 1)
                spare, shares = spare - width, shares - column.share
            content = line(cell(width) if callable(cell) else cell).truncate(width, ellipsis=True)
            padding = width - content.cell_length
            fitted.append(content.pad_left(padding) if column.right else content.pad_right(padding))
        return Content(" ").join(fitted)
