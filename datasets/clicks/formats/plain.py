"""Tells tables from lists of visits, and both from text that is neither."""

import csv
import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import takewhile
from typing import TypeVar

from bayleaf.datasets.clicks.formats.base import ARROWS, MSWEB, PER_LINE, SPACES, SPMF, VisitList
from bayleaf.datasets.clicks.formats.separated import Separated
from bayleaf.datasets.clicks.formats.tables import choose_columns, is_header
from bayleaf.datasets.clicks.options import ReadOptions
from bayleaf.datasets.clicks.reasons import BRING, Unusable
from bayleaf.datasets.clicks.sources import Source, plain_text
from bayleaf.datasets.io.tables import MAX_COLUMNS, find_layout

Item = TypeVar("Item")

_MSWEB_RECORD = re.compile(r'"?[ITNACV]"?[,;]"?\d')
_SPMF_LINE = re.compile(r"[\d\s<>-]*\s-[12]\b|.*\s-1\s+-2$")
_JSON_LIST = re.compile(r"""\s*(\[\s*)+(["']|\d+[,\]])""")
_PATH = re.compile(r"/|https?://")
_DATA = re.compile(r"/|.*(://|\d\d)|\d")
# A clock time, an IP address, a protocol, or a time since 1970 beside a path.
_LOG_WORD = re.compile(
    r'(^|[\s\[T,;"])\d?\d:\d\d:\d\d|(^|[\s",;|])\d{1,3}(\.\d{1,3}){3}\b|\bHTTP/\d|(^|\s)1\d{9,12}\b(?=.*\s/)'
)
_PROSE_WORD = re.compile(
    r"(?i:[^\W\d]+[.,:;!?]|the|this|that|and|of|not|is|are|was|for|with)|[={}]|.*[。、].*"
)


def table_or_list(source: Source, head: bytes, options: ReadOptions) -> Separated | VisitList:
    text = plain_text(head).decode(errors="replace")
    first_lines = (line.strip()[:10_000] for line in text.split("\n")[:1000])
    lines = [line for line in first_lines if line and not line.startswith(("#", "@", "% "))]
    if _most(lines, _MSWEB_RECORD.match) and re.search(r'^"?A"?[,;]', text, re.MULTILINE):
        return VisitList(source, MSWEB)
    if _most(lines, _SPMF_LINE.match) or text.startswith("@CONVERTED"):
        return VisitList(source, SPMF if " -2" in text or not lines else PER_LINE)
    if text.lstrip().startswith("<"):
        raise Unusable("it is XML or HTML", BRING)
    if _JSON_LIST.match(text):
        raise Unusable("it holds lists in brackets", BRING)
    if table := _table(head, text, options):
        return table
    separators = _separators(lines)
    words = [re.findall(rf'[^{separators.decode()}"]+', line) for line in lines]
    visits = [[page for word in line if (page := word.strip()) and page not in ARROWS] for line in words]
    labels = _labels(visits)
    if len(set(labels)) > 2 and separators == SPACES and _most(visits, lambda line: len(line) == 2):
        return Separated(" ", 0 if _PATH.match(visits[0][-1]) else 1, 2, {"visitor": 0, "target": 1}, head)
    return VisitList(source, PER_LINE, separators, labelled=len(set(labels)) * 2 > len(labels))


def _labels(visits: list[list[str]]) -> list[str]:
    """In a list of addresses, the other words, if all stand before the addresses as ids and headings do."""
    others = [word for line in visits for word in line if not _PATH.match(word)]
    leading = [word for line in visits for word in takewhile(lambda word: not _PATH.match(word), line)]
    return others if others == leading and _most(visits, lambda line: line and _PATH.match(line[-1])) else []


def _table(head: bytes, text: str, options: ReadOptions) -> Separated | None:
    """Text is a table if it has a known header, or if its rows are of one width and hold more than pages."""
    known = is_header(options)
    layout = find_layout(text, known)
    lines = [line.replace("\r", "")[:100_000] for line in text.split("\n")[layout.skip :][:1000]]
    split = partial(csv.reader, delimiter=layout.separator, skipinitialspace=True)
    records = (next(split([line]), []) for line in lines)
    rows = [cells for record in records if any(cells := [cell.strip() for cell in record])]
    width, understood = len(layout.columns), len(set(filter(known, layout.columns)))
    regular = sum(sum(map(bool, row)) == sum(map(bool, layout.columns)) for row in rows) >= 0.8 * len(rows)
    after_ids = [cell for row in rows for cell in row[width > 2 and not understood :] if cell]
    only_pages = _most(after_ids, _PATH.match)
    spaced = not understood and any(" /" in cell or cell.count(" ") > 5 for cell in layout.columns)
    if sum(map(bool, layout.columns)) < 2 or spaced or (understood < 2 and (only_pages or not regular)):
        return None
    has_header = understood >= 2 or not any(map(_DATA.match, layout.columns))
    names = layout.columns if has_header else [""] * width
    columns = [
        [row[at] for row in rows[has_header:] if at < len(row)] for at in range(min(width, MAX_COLUMNS))
    ]
    roles = choose_columns(list(zip(names, columns, strict=False)), options)
    return Separated(layout.separator, layout.skip + has_header, width, roles, head)


def _separators(lines: Sequence[str]) -> bytes:
    """What stands between the pages of a list."""
    if sum(bool(_LOG_WORD.search(line)) for line in lines) * 4 > len(lines):
        raise Unusable(
            "its lines are in no known log format", "If it is an access log, give its `log_format=`."
        )
    text = "\n".join(lines)
    spaces = len(re.findall(r"[^\s,;|] +/" if text.startswith("/") else r"[^\s,;|] +[^\s,;|]", text))
    marks = {mark: text.count(mark) for mark in "\t,;|"}
    if text.startswith(("/", "http")):  # the same marks stand inside addresses
        marks = {
            mark: len(re.findall(rf'[{mark}] ?"?(?:/|http)|[{mark}]$', text, re.MULTILINE)) for mark in marks
        }
    mark = max(marks, key=marks.__getitem__)
    if marks[mark] > spaces:
        return mark.encode()
    words = [word for word in text.split() if word not in ARROWS]
    if not words or sum(bool(_PROSE_WORD.fullmatch(word)) for word in words) > max(1, len(words) / 8):
        raise Unusable("it holds text, but no visits", BRING)
    return SPACES


def _most(items: Sequence[Item], fits: Callable[[Item], object]) -> bool:
    return sum(bool(fits(item)) for item in items) > 0.8 * len(items)
