"""How a page is written in a row."""

from collections.abc import Callable, Mapping

from textual.content import Content

from bayleaf.tui.widgets.text import MUTED, line


def page_label(page: str, titles: Mapping[str, str], style: str = "") -> Callable[[int], Content]:
    """The title, and then as many whole parts of the path's end as there is room for."""

    def fitted(width: int) -> Content:
        if not titles.get(page):
            return keeping_end(page, width, style)
        title = line((titles[page], style))
        path = keeping_end(page, max(width - title.cell_length - 2, 1), MUTED)
        if path.plain.startswith("…"):
            start = path.plain.rstrip("/").find("/")
            path = line(("…", MUTED), path[start:]) if start > 0 else line()
        return line(title, "  ", path) if path else title

    return fitted


def keeping_end(text: str, width: int, style: str = "") -> Content:
    content = line((text[-4 * width :], style))
    if content.cell_length <= width:
        return content
    while content.cell_length >= width > 0:
        content = content[max((content.cell_length - width) // 2, 1) :]
    return line(("…", MUTED), content)
