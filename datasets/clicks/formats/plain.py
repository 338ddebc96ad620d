"""Tells tables from lists of visits, and both from text that is neither."""

import re
from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import Any

from bayleaf.datasets.clicks.formats.base import ARROWS, MSWEB, PER_LINE, SPACES, SPMF, VisitList, spread
from bayleaf.datasets.clicks.formats.choice import is_header
from bayleaf.datasets.clicks.formats.fields import RolePaths
from bayleaf.datasets.clicks.formats.separated import Separated
from bayleaf.datasets.clicks.options import ReadOptions
from bayleaf.datasets.clicks.reasons import BRING, Unusable
from bayleaf.datasets.clicks.sources import Source, plain_text
from bayleaf.datasets.io.tables import Layout, find_layout, numbered_names, split_rows

# Snowplow's enriched events have no header. Their seventh column is a UUID.
_SNOWPLOW = {
    3: "collector_tstamp", 5: "event", 12: "user_id", 13: "user_ipaddress", 15: "domain_userid",
    29: "page_url", 30: "page_title", 31: "page_referrer", 77: "useragent", 124: "derived_tstamp",
}  # fmt: skip
_UUID = re.compile(r"^[\da-f]{8}(-[\da-f]{4}){3}-")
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


def table_or_list(source: Source, sample: bytes, options: ReadOptions) -> Separated | VisitList:
    text = plain_text(sample).decode(errors="replace")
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
    layout = find_layout(text[:200_000], is_header(options))
    if table := _table(sample, layout, options):
        return table
    separators = _separators(lines, layout.separator)
    words = [re.findall(rf'[^{separators.decode()}"]+', line) for line in lines]
    visits = [[page for word in line if (page := word.strip()) and page not in ARROWS] for line in words]
    labels = _labels(visits)
    if len(set(labels)) > 2 and separators == SPACES and _most(visits, lambda line: len(line) == 2):
        fields = RolePaths({"visitor": [("visitor",)], "target": [("page",)]})
        return Separated(" ", ["visitor", "page"], fields, sample, skip=not _PATH.match(visits[0][-1]))
    return VisitList(source, PER_LINE, separators, labelled=len(set(labels)) * 2 > len(labels))


def _labels(visits: list[list[str]]) -> list[str]:
    """In a list of addresses, the other words, if all stand before the addresses as ids and headings do."""
    others = [word for line in visits for word in line if not _PATH.match(word)]
    leading = [word for line in visits for word in takewhile(lambda word: not _PATH.match(word), line)]
    return others if others == leading and _most(visits, lambda line: line and _PATH.match(line[-1])) else []


def _table(sample: bytes, layout: Layout, options: ReadOptions) -> Separated | None:
    """Text is a table if it has a known header, or if its rows are of one width and hold more than pages."""
    width, understood = len(layout.columns), len(set(filter(is_header(options), layout.columns)))
    lines = sample.decode(errors="replace").replace("\r", "").split("\n")[layout.skip :]
    rows = [row.cells for row in split_rows("\n".join(spread(lines, 600)), layout.separator, width)]
    header, named = layout.columns, understood >= 2 or not any(map(_DATA.match, layout.columns))
    if layout.separator == "\t" and width > 100 and _most(rows, lambda row: _UUID.match("".join(row[6:7]))):
        header, named, understood = [_SNOWPLOW.get(at, str(at)) for at in range(width)], False, 2
    elif not named:
        header = [""] * width
    regular = sum(sum(map(bool, row)) == sum(map(bool, layout.columns)) for row in rows) >= 0.8 * len(rows)
    after_ids = [cell for row in rows for cell in row[width > 2 and not understood :] if cell]
    only_pages = _most(after_ids, _PATH.match)
    spaced = not understood and any(" /" in cell or cell.count(" ") > 5 for cell in layout.columns)
    if sum(map(bool, layout.columns)) < 2 or spaced or (understood < 2 and (only_pages or not regular)):
        return None
    names = numbered_names(header)
    records = [dict(zip(names, row, strict=False)) for row in rows[named:] if row != header]
    fields = RolePaths.seen_in(records, options, names)
    return Separated(layout.separator, names, fields, sample, layout.skip + named)


def _separators(lines: Sequence[str], mark: str) -> bytes:
    """What stands between the pages of a list: the mark that would part a table's cells, or spaces."""
    if sum(bool(_LOG_WORD.search(line)) for line in lines) * 4 > len(lines):
        raise Unusable("its lines are in no known log format", "For an access log, give its `log_format=`.")
    text = "\n".join(lines)
    spaces = len(re.findall(r"[^\s,;|] +/" if text.startswith("/") else r"[^\s,;|] +[^\s,;|]", text))
    # The same marks stand inside addresses.
    between = rf'[{mark}] ?"?(?:/|http)|[{mark}]$' if text.startswith(("/", "http")) else f"[{mark}]"
    if len(re.findall(between, text, re.MULTILINE)) > spaces:
        return mark.encode()
    words = [word for word in text.split() if word not in ARROWS]
    if not words or sum(bool(_PROSE_WORD.fullmatch(word)) for word in words) > max(1, len(words) / 8):
        raise Unusable("it holds text, but no visits", BRING)
    return SPACES


def _most(items: Sequence[Any], fits: Callable[[Any], object]) -> bool:
    return sum(bool(fits(item)) for item in items) > 0.8 * len(items)
