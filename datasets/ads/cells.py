"""From what stands in an export's cells to the words that a reader of the ad would see."""

import re
from collections.abc import Iterable
from functools import lru_cache

from bayleaf.datasets.io.cells import has_tags, items, plain_text

_BRACES = re.compile(r"\{([^{}]{1,400})\}")
_MACRO = re.compile(
    r"\s*(?:=|(?:keyword|(?:ad)?customizer|location|(?:global_)?countdown|param\d|if)\b)"
    r"[^(:]*(?:\(.*\))?\s*(?::(.*))?",
    re.IGNORECASE,
)
_JAPANESE = re.compile("[\u3040-\u30ff\u4e00-\u9fff\uff66-\uff9f]")
_KEYWORD_BREAK = re.compile(r"[;,|\n、；，]")
_MATCH_MARKS = re.compile(r'^[\["]|[\]"]$|(?<!\S)\+')


def texts(cells: Iterable[str]) -> list[str]:
    """The headlines or descriptions in these cells, each once, with macros as their defaults."""
    found = {
        plain_text(_BRACES.sub(_default, item) if "{" in item else item): None
        for cell in cells
        for item in items(cell.removeprefix("< >"))  # with which Meta guards what looks like a formula
    }
    return [*filter(None, found)]


def joined(parts: list[str]) -> str:
    """Headlines and descriptions as running text."""
    is_japanese = not (text := "".join(parts)).isascii() and _JAPANESE.search(text)
    stop, gap = ("。", "") if is_japanese else (".", " ")
    ended = [part if part[-1] in ".!?…。！？｡,、:;" else part + stop for part in parts[:-1]]
    return gap.join(ended + parts[-1:])


@lru_cache(maxsize=1_024)  # the ads of a group have the same
def keywords(cells: tuple[str, ...]) -> tuple[str, ...]:
    """Keywords without the marks of their match type. One that starts with a minus is a negative."""
    found = (part.strip() for cell in cells for item in items(cell) for part in _KEYWORD_BREAK.split(item))
    plain = (" ".join(_MATCH_MARKS.sub("", word).split()) for word in found if not word.startswith("-"))
    return tuple(dict.fromkeys(filter(None, plain)))


@lru_cache(maxsize=1_024)
def levels(cells: tuple[str, ...]) -> tuple[str, ...]:
    """A true category's path, from one cell or from a cell for each level."""
    return tuple(filter(None, (level.strip() for cell in cells for level in re.split("[>＞]", cell))))


def id_of(cell: str) -> str:
    """A data frame with gaps writes the id 12 as 12.0."""
    return cell[:-2] if cell.endswith(".0") and cell[:-2].isdecimal() else cell


def landing_text(cell: str) -> str:
    if not has_tags(cell):
        return cell
    from bayleaf.datasets.io.html import summarise_html

    return summarise_html(cell).text


def _default(braces: re.Match[str]) -> str:
    macro = _MACRO.fullmatch(braces[1])
    return (macro[1] or "").strip() if macro else braces[0]
