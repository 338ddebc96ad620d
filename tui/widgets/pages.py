"""How a page is written in a row."""

from collections.abc import Callable, Mapping

from textual.content import Content

from bayleaf.tui.widgets.text import MUTED, line


def page_label(page: str, titles: Mapping[str, str], style: str = "") -> Callable[[int], Content]:
    """The path and then the title. A path too long for its column keeps its end, which tells most."""

    def fitted(width: int) -> Content:
        path = keeping_end(page, width, style)
        has_room = page in titles and width - path.cell_length >= 7
        return line(path, (f"  {titles[page]}", MUTED)) if has_room else path

    return fitted


def keeping_end(text: str, width: int, style: str = "") -> Content:
    content = line((text[-4 * width :], style))
    if content.cell_length <= width:
        return content
    while content.cell_length >= width > 0:
        content = content[max((content.cell_length - width) // 2, 1) :]
    return line(("…", MUTED), content)
