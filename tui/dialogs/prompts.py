"""Small questions: yes or no, a line of text, one of a list."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import ClassVar, Generic, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input, Static

from bayleaf.engine.errors import BayleafError
from bayleaf.tui.dialogs.base import Dialog
from bayleaf.tui.jobs import explain
from bayleaf.tui.search import Index, tally
from bayleaf.tui.widgets.fields import Field, ListField
from bayleaf.tui.widgets.rows import ListColumn, RowList
from bayleaf.tui.widgets.text import BAD, MUTED, line
from bayleaf.tui.workspace import OpenModel

Value = TypeVar("Value")


class Confirm(Dialog[bool]):
    """Only `y` agrees, so that a stray Enter loses nothing."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("n", "dismiss", "No, go back")]

    def __init__(self, title: str, question: str, yes: str) -> None:
        super().__init__(title, classes="-warning")
        self._question = question
        self._bindings.bind("y", "dismiss(True)", yes)

    def body(self) -> ComposeResult:
        yield Static(line(self._question))


class Prompt(Dialog[Value]):
    """Asks for text until `parse` takes it. The message of its `BayleafError` is shown in place."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "submit", "OK", priority=True)]

    def __init__(self, title: str, question: str, parse: Callable[[str], Value], value: str = "") -> None:
        super().__init__(title)
        self._question = Static(line(question))
        self._field = Field(value)
        self._problem = Static()
        self._problem.display = False
        self._parse = parse

    def body(self) -> ComposeResult:
        yield from (self._question, self._field, self._problem)

    def action_submit(self) -> None:
        try:
            value = self._parse(self._field.value.strip())
        except BayleafError as error:
            self._problem.update(line((explain(error), BAD)))
            self._problem.display = True
        else:
            self.dismiss(value)


class Pick(Dialog[Value], Generic[Value]):
    """One of several values, each shown as a name and a remark. With an `index`, typing narrows the list."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "choose", "Choose", priority=True)]

    def __init__(
        self,
        title: str,
        values: Sequence[Value],
        describe: Callable[[Value], tuple[str, str]],
        *,
        index: Index | None = None,
        columns: Sequence[ListColumn] = (ListColumn(width=14), ListColumn()),
        cursor: int = 0,
        keys: Sequence[str] = (),  # one for each value
    ) -> None:
        super().__init__(title, classes="-large" if index else "")

        def cells(position: int) -> tuple[str, tuple[str, str]]:
            name, remark = describe(values[position])
            return name, (remark, MUTED)

        for position, key in enumerate(keys):
            self._bindings.bind(key, f"take({position})", show=False)
        self._values = values
        self._index = index
        self._cursor = cursor
        self._rows = RowList(columns, cells, empty="Nothing matches.", click_picks=True)
        self._rows.styles.height = "1fr" if index else len(values)
        self._rows.can_focus = not index

    def body(self) -> ComposeResult:
        if self._index:
            yield ListField(self._rows, "Type to search")
        yield self._rows

    def on_mount(self) -> None:
        self._rows.show(range(len(self._values)), self._cursor)

    def on_input_changed(self, event: Input.Changed) -> None:
        if self._index:
            self._rows.show(self._index.find(event.value))
            self.box.label(note=tally(self._rows.items, len(self._values)))

    def action_choose(self) -> None:
        if self._rows.current is not None:
            self.action_take(self._rows.current)

    def action_take(self, position: int) -> None:
        self.dismiss(self._values[position])


def pick_page(title: str, opened: OpenModel) -> Pick[str]:
    titles = opened.learned.titles
    return Pick(
        title,
        opened.learned.pages,
        lambda page: (titles[page], page) if page in titles else (page, ""),
        index=opened.index,
        columns=(ListColumn(share=1 if titles else 9), ListColumn()),
    )


def some_text(text: str) -> str:
    if not text:
        raise BayleafError("Type something, or press Esc.")
    return text


def share(text: str) -> float:
    """A number from 0 to 1, with a point or a comma."""
    with suppress(ValueError):
        if 0 <= (number := float(text.replace(",", "."))) <= 1:
            return number
    raise BayleafError("Type a number from 0 to 1, such as 0.05.")


def page_count(total: int, text: str) -> int:
    with suppress(ValueError):
        if (number := total if text.lower() == "all" else int(text.replace(",", ""))) >= 2:
            return number
    raise BayleafError("Type a whole number from 2 up, or all.")
