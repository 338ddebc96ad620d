"""Files that hold ready visits: one to a line, SPMF, and the msweb format."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bayleaf.datasets.clicks import reasons
from bayleaf.datasets.clicks.columns import Cells, Column, distinct
from bayleaf.datasets.clicks.filter.targets import PAGE, target_reader
from bayleaf.datasets.clicks.formats.base import ARROWS, MSWEB, SPACES, SPMF, VisitList
from bayleaf.datasets.clicks.report import Report
from bayleaf.datasets.clicks.sources import Source, plain_text
from bayleaf.datasets.io.tables import split_rows
from bayleaf.engine.errors import BayleafError
from bayleaf.engine.kernels import Ints
from bayleaf.engine.pages.addresses import site_of
from bayleaf.engine.pages.rule import PageRule
from bayleaf.engine.progress import Progress
from bayleaf.engine.visits import Visits

_ARROWS = set(map(str.encode, ARROWS))
_COMMENT = re.compile(rb"^(#|%[^0-9A-Fa-f]|@(ITEM|CONVERTED)).*", re.MULTILINE)
_SPMF_NAME = re.compile(rb"^@ITEM=(\d+)=(.*?)\r?$", re.MULTILINE)
_SPMF_MARK = re.compile(rb"-[12]|<\d+>")


class _ListBlock(NamedTuple):
    pages: Column[bytes]  # empty for what is no page
    rows: Ints  # each page's visit in the block
    lines: int
    blank: int
    ordered: bool = True


def read_lists(
    files: Sequence[VisitList],
    rule: PageRule,
    site: str | None,
    report: Report,
    progress: Progress,
) -> Visits:
    read = target_reader(rule, False, ("target",))
    ours = ("", site_of(site or ""))
    numbers: dict[str, int] = {}

    def number(address: bytes) -> int:
        target = read[address]
        wanted = target.kind == PAGE and (not site or target.host in ours)
        return numbers.setdefault(target.page, len(numbers)) if wanted else -1

    views, lengths = [np.zeros(0, np.int32)], [np.zeros(1, np.int64)]
    titles: dict[bytes, str] = {}
    ordered, done = True, 0
    total = sum(file.source.size or 0 for file in files) or None
    for file in files:
        for block in [_msweb(file.source, titles)] if file.name == MSWEB else _lines(file):
            pages = block.pages.array(number, np.int32)
            counts = np.bincount(block.rows[pages >= 0])
            views.append(pages[pages >= 0])
            lengths.append(counts[counts > 0])
            ordered &= block.ordered
            report.lines += block.lines
            report.dropped += Counter({reasons.BLANK: block.blank})
            progress.step("Reading", done + file.source.done, total)
        done += file.source.size or 0
    visits = Visits(
        list(numbers),
        np.cumsum(np.concatenate(lengths)),
        np.concatenate(views),
        titles={read[address].page: title for address, title in titles.items()},
    )
    return replace(visits, ordered=ordered and not in_one_order(visits))


def in_one_order(visits: Visits) -> bool:
    """Whether the pages were sorted, by name or by anything else. People go both ways, and go back."""
    views = visits.views[:200_000].astype(np.int64)
    within = ~np.isin(np.arange(1, len(views)), visits.offsets)
    before, after = views[:-1][within], views[1:][within]
    steps = np.unique(before << 32 | after)
    pages = np.unique(views)
    if all(visits.pages[page].isdecimal() and len(visits.pages[page]) < 15 for page in pages):
        values = np.zeros(len(visits.pages), np.int64)
        values[pages] = [int(visits.pages[page]) for page in pages]
        if len(steps) >= max(10, len(pages)) and (values[before] < values[after]).all():
            return True
    # Without many ways onward from each page, it may be a funnel that people do walk in one order.
    varied = len(steps) >= max(100, 2 * len(pages))
    both_ways = np.isin(after << 32 | before, steps)
    return varied and bool(both_ways.mean() < 0.001)


def _lines(file: VisitList) -> Iterator[_ListBlock]:
    in_page = np.ones(256, bool)
    in_page[list(file.separators + b"\r\n")] = False
    names: dict[bytes, bytes] = {}
    for data in file.source.blocks():
        data = plain_text(data) if file.separators == SPACES else data
        if b"@ITEM=" in data:
            names.update(_SPMF_NAME.findall(data))
        if data.startswith((b"#", b"%", b"@")) or re.search(rb"\n[#%@]", data):
            data = _COMMENT.sub(b"", data)
        text = np.frombuffer(data, np.uint8)  # Arrow's splitting takes about twice as long
        spans = np.flatnonzero(np.diff(in_page[text], prepend=False)).astype(np.int32).reshape(-1, 2)
        ends = np.searchsorted(spans[:, 0], np.flatnonzero(text == ord("\n")))
        counts = np.diff(ends, prepend=0)
        words = distinct(Cells(data, spans)).map(lambda word: word.strip().strip(b'"'))
        if file.labelled:
            words = words.map(lambda word: word if word.startswith((b"/", b"http")) else b"")
        ordered = True
        if file.name == SPMF:
            is_mark = words.array(_SPMF_MARK.fullmatch)
            together, visits = ~is_mark[1:] & ~is_mark[:-1], is_mark[1:] & is_mark[:-1]  # 1 2, and -1 -2
            ordered = bool(together.sum() * 2 <= visits.sum())
            words = words.map(lambda word: b"" if _SPMF_MARK.fullmatch(word) else word)
        pages = words.map(lambda word: b"" if word in _ARROWS else names.get(word, word))
        yield _ListBlock(
            pages, np.repeat(np.arange(len(counts)), counts), len(counts), int((counts == 0).sum()), ordered
        )


def _msweb(source: Source, titles: dict[bytes, str]) -> _ListBlock:
    """`A` declares a page, `C` starts a visitor, and `V` is a view. Views are not in click order."""
    text = source.whole().decode(errors="replace").strip()
    separator = ";" if re.match(r'\s*"?\w"?;', text.rpartition("\n")[2]) else ","
    addresses: dict[str, bytes] = {}
    views, rows, visitor, records = [], [], -1, 0
    for line, record, _ in split_rows(text, separator):
        match record:
            case ["V", page, *_] if visitor >= 0 and page in addresses:
                views.append(page)
                rows.append(visitor)
            case ["C", _, *_]:
                visitor += 1
            case ["A", page, _, title, address, *_]:
                addresses[page] = address.encode()
                titles[addresses[page]] = title
            case ["I" | "T" | "N" | "D", *_]:
                continue
            case _:
                raise BayleafError(
                    f"{source.name}, line {line}: this is no msweb record, or its page is not declared."
                )
        records += 1
    viewed, codes = np.unique(views, return_inverse=True)
    pages, lines = Column([addresses[page] for page in viewed], codes), text.count("\n") + 1
    return _ListBlock(pages, np.array(rows, np.int64), lines, lines - records, ordered=False)
