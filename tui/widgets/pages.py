"""How a page is written in a row."""

from collections.abc import Callable, Mapping

from textual.content import Content

from bayleaf.tui.widgets.text import MUTED, line


def page_label(page: str, titles: Mapping[str, str], style: str = "") -> Callable[[int], Content]:
    """The title and then, if there is room, the path or its end."""

    def fitted(width: int) -> Content:
        if not titles.get(page):
            return _last_parts(page, width, style) or _last_part_cut(page, width, style)
        title = line((titles[page], style))
        path = _last_parts(page, width - title.cell_length - 2, MUTED)
        return line(title, "  ", path) if path else title

    return fitted


def _last_parts(path: str, width: int, style: str) -> Content:
    """As many whole parts as fit, which may be none."""
    end = keeping_end(path, max(width, 1), style)
    if width > 0 and not end.plain.startswith("…"):
        return end
    start = end.plain.rstrip("/").find("/")
    return line(("…", MUTED), end[start:]) if start > 0 else line()


def _last_part_cut(path: str, width: int, style: str) -> Content:
    """Words tell most at their start, but numbers and queries at their end."""
    name = path.rstrip("/").rpartition("/")[2]
    if "?" in path or name[-1:].isdigit() or name == path:
        return keeping_end(path, width, style)
    return line(("…/", MUTED), (name, style)).truncate(width, ellipsis=True)


def keeping_end(text: str, width: int, style: str = "") -> Content:
    content = line((text[-4 * width :], style))
    if content.cell_length <= width:
        return content
    while content.cell_length >= width > 0:
        content = content[max((content.cell_length - width) // 2, 1) :]
    return line(("…", MUTED), content)
