"""The pages viewed so far, on one line."""

from collections.abc import Mapping, Sequence

from textual.content import Content

from bayleaf.tui.widgets.bars import Bar
from bayleaf.tui.widgets.pages import keeping_end
from bayleaf.tui.widgets.text import MARKED, MUTED, key_hint, line


class Trail(Bar):
    def __init__(self, effect: str) -> None:
        super().__init__()
        self.viewed: Sequence[str] = ()
        self._effect = effect

    def show(self, viewed: Sequence[str], titles: Mapping[str, str]) -> None:
        self.viewed = [titles.get(page) or page for page in viewed]
        self.refresh()

    def render(self) -> Content:
        if not self.viewed:
            return line(("No page viewed yet. ", MUTED), key_hint("space", f"marks one, and {self._effect}."))
        start = line(("Viewed: ", MUTED))
        return start + keeping_end(" › ".join(self.viewed), self.size.width - start.cell_length, MARKED)
