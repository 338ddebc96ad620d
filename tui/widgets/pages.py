"""How a page is written in a row."""

from typing import TYPE_CHECKING

from textual.content import Content

from bayleaf.tui.widgets.text import MUTED, line

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping


def page_label(page: str, titles: "Mapping[str, str]", style: str = "") -> "Callable[[int], Content]":
    """The path and then the title. A path too long for its column keeps its end, which tells most."""

    def fitted(width: int) -> Content:
        return line(keeping_end(page, width, style), (f"  {titles.get(page, '')}".rstrip(), MUTED))

    return fitted


def keeping_end(text: str, width: int, style: str = "") -> Content:
    content = line((text[-4 * width :], style))
    if content.cell_length <= width:
        return content
    while content.cell_length >= width > 0:
        content = content[max((content.cell_length - width) // 2, 1) :]
    return line(("…", MUTED), content)
