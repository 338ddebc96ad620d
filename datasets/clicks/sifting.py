"""Sorts the rows of one block into people's page views and all else. Blocks do not depend on each other."""

import re
from collections.abc import Callable
from operator import attrgetter

import numpy as np

from bayleaf.datasets.clicks import reasons
from bayleaf.datasets.clicks.bots import NO_AGENT, bot_name
from bayleaf.datasets.clicks.columns import BLANKS, Column, Rows, fingerprint, numbered
from bayleaf.datasets.clicks.habits import VIEW_EVENT, Habits, time_column
from bayleaf.datasets.clicks.hits import (
    BOT,
    BROWSES,
    EXAMPLES,
    MISSING,
    MOVED,
    READS_ROBOTS,
    SERVED,
    VIEW,
    Hits,
    Labels,
    Tally,
)
from bayleaf.datasets.clicks.options import ReadOptions
from bayleaf.datasets.clicks.targets import Target, target_reader
from bayleaf.datasets.clicks.times import Times, read_times
from bayleaf.datasets.clicks.visitors import identify
from bayleaf.engine.kernels import Flags, Ints
from bayleaf.engine.pages import site_of

_PREFETCH = re.compile(rb"prefetch|prerender|preview", re.IGNORECASE)
_NOT_PAGES = ("", reasons.ASSET, reasons.FEED, reasons.API, reasons.ERROR, reasons.EXCLUDED)
_ASSET, _FEED, _API, _UNREADABLE, _EXCLUDED = range(1, 6)
_SECRET = re.compile(r"[^/]*@[^/]*|[^/]*\d{1,3}(\.\d{1,3}){3}[^/]*|(?=[\w=-]*\d)[\w=]{16,}|[\da-f-]{30,}|;.*")


class Sieve:
    """Drops rows, each for the first reason that applies to it."""

    def __init__(self, rows: Rows) -> None:
        self.kept = np.ones(len(rows), bool)
        self.tally = Tally(len(rows) + sum(map(len, rows.left_out.values())))
        self.tally.dropped.update(
            {reason: len(lines) for reason, lines in rows.left_out.items() if len(lines)}
        )

    def drop(self, reason: str, flags: Flags, example: Callable[[int], str] | None = None) -> Ints:
        rows = np.flatnonzero(flags & self.kept)
        if len(rows):
            self.kept[rows] = False
            self.tally.dropped[reason] += len(rows)
            if example and (examples := list(filter(None, dict.fromkeys(map(example, rows[:20]))))):
                self.tally.examples.setdefault(reason, examples[:EXAMPLES])
        return rows


def sift(rows: Rows, habits: Habits, options: ReadOptions) -> tuple[Hits, Tally, Labels]:
    sieve = Sieve(rows)
    addresses = _addresses(rows)
    hosts = rows.column("host").map(lambda host: host or habits.host.encode())
    targets = addresses.beside(hosts).map(
        target_reader(options.page_rule, habits.requests, "request" in rows.cells)
    )
    times = (
        read_times(time_column(rows), habits.convention) if habits.timed else Times(*np.zeros((2, len(rows))))
    )
    statuses = np.full(len(rows), 200)
    if habits.requests and "status" in rows.cells:
        statuses = rows.column("status").array(_status, np.int16)
    agents = rows.column("agent")
    bots = agents.map(lambda agent: _bot(agent, habits, options))
    is_bot = bots.array(bool)

    # Is it a request to this site in this period?
    if habits.events:
        events = rows.column("event")
        sieve.drop(
            reasons.OTHER_EVENT,
            ~events.array(VIEW_EVENT.fullmatch),
            lambda row: _shown(events[row].decode(errors="replace")),
        )
    sieve.drop(reasons.OTHER_EVENT, addresses.array(b"".__eq__) & ((statuses < 0) | (not habits.requests)))
    untimed = sieve.drop(reasons.BROKEN, np.isnan(times.utc))
    unanswered = sieve.drop(reasons.BROKEN, statuses < 0)
    broken = np.concatenate(
        [rows.left_out.get(reasons.BROKEN, untimed[:0]), rows.lines[untimed], rows.lines[unanswered]]
    )
    sieve.tally.broken, sieve.tally.untimed = (np.sort(broken)[:EXAMPLES] + 1).tolist(), len(untimed)
    since, until = options.period
    if since:
        sieve.drop(reasons.OUTSIDE_PERIOD, ~since.passed(times))
    if until:
        sieve.drop(reasons.OUTSIDE_PERIOD, until.passed(times))
    if options.site:
        ours = ("", site_of(options.site))
        sieve.drop(
            reasons.OTHER_HOST,
            targets.array(lambda target: target.host not in ours),
            lambda row: targets[row].host,
        )
    counted = sieve.kept.copy()

    # Is it a person's view of a page?
    def path(row: int) -> str:
        return _shown(targets[row].page)

    def answer(row: int) -> str:
        return f"{statuses[row]} {path(row)}".strip()

    kinds = _kinds(rows, targets)
    methods = targets.map(attrgetter("method")) if "request" in rows.cells else rows.column("method")
    is_get = methods.array(lambda method: method.upper() in (b"GET", b"") or not habits.requests)
    sieve.drop(reasons.BOT, is_bot, bots.__getitem__)
    for kind in (_ASSET, _FEED, _API):
        sieve.drop(_NOT_PAGES[kind], kinds == kind, path)
    sieve.drop(reasons.ERROR, (statuses >= 400) | (kinds == _UNREADABLE), answer)
    sieve.drop(reasons.OTHER_METHOD, ~is_get, lambda row: f"{methods[row][:8].decode('latin-1')} {path(row)}")
    is_served = (statuses == 200) | (statuses == 304)
    sieve.drop(reasons.REDIRECT, (statuses >= 300) & ~is_served, answer)
    sieve.drop(reasons.OTHER_STATUS, ~is_served, answer)
    sieve.drop(reasons.PREFETCH, rows.column("purpose").array(_PREFETCH.search), path)
    sieve.drop(reasons.EXCLUDED, kinds == _EXCLUDED, path)

    # What else does it show about its page or its visitor?
    pages = targets.array(attrgetter("number"), np.uint64)
    of_page, of_person = counted & is_get & (pages != 0), counted & ~is_bot
    shows = np.zeros(len(rows), np.uint8)
    for bit, flags in {
        VIEW: sieve.kept,
        SERVED: of_page & is_served,
        MISSING: of_page & ((statuses == 404) | (statuses == 410)),
        MOVED: of_page & ((statuses == 301) | (statuses == 308)),
        BOT: is_bot,
        READS_ROBOTS: of_person & targets.array(lambda target: target.page == "/robots.txt"),
        BROWSES: of_person & (rows.filled("referrer") | (kinds == _ASSET)),
    }.items():
        shows |= flags * np.uint8(bit)
    visitors = bots.array(lambda name: (name and fingerprint(name.encode())) or 0, np.uint64)
    people = np.flatnonzero(of_person)
    visitors[people] = identify(rows, people, agents, habits.proxies)
    shows[sieve.drop(reasons.NO_VISITOR, visitors == 0)] = 0
    hits = Hits(visitors, times.utc, pages, shows)
    return hits.where(_telling(hits)), sieve.tally, _labels(rows, targets, np.flatnonzero(sieve.kept))


def _addresses(rows: Rows) -> Column[bytes]:
    if "request" in rows.cells:
        return rows.column("request")
    if "query" not in rows.cells:
        return rows.column("target")
    pairs = rows.column("target").beside(rows.column("query"))
    return pairs.map(
        lambda pair: (
            pair[0] if pair[1] in BLANKS or b"?" in pair[0] else pair[0] + b"?" + pair[1].lstrip(b"?")
        )
    )


def _status(text: bytes) -> int:
    """-1 if it is no status; 0 if the client left before the answer."""
    text = text.removesuffix(b".0")
    return int(text) if text.isdigit() and len(text) <= 3 else 0 if text in (b"-", b"-1") else -1


def _bot(agent: bytes, habits: Habits, options: ReadOptions) -> str:
    if options.keep_bots:
        return ""
    return NO_AGENT * (habits.agents and habits.requests) if agent in BLANKS else bot_name(agent)


def _kinds(rows: Rows, targets: Column[Target]) -> Ints:
    """Each row's place in `_NOT_PAGES`. Where the content type is logged, what is not HTML is no page."""
    kinds = targets.array(lambda target: _NOT_PAGES.index(target.reason), np.uint8)
    if "content_type" in rows.cells:
        return np.where(kinds, kinds, rows.column("content_type").array(_content_kind, np.uint8))
    return kinds


def _content_kind(content_type: bytes) -> int:
    if content_type in BLANKS or b"html" in content_type.lower():
        return 0
    return _API if b"json" in content_type else _FEED if b"xml" in content_type else _ASSET


def _telling(hits: Hits) -> Flags:
    """All views and failures; of the other hits, one for each page served and each visitor who browses."""
    needed = hits.having(VIEW | MISSING | MOVED | READS_ROBOTS)
    by_time = np.argsort(hits.times, kind="stable")
    for bit, keys in ((SERVED, hits.pages), (BROWSES, hits.visitors)):
        rows = by_time[(hits.having(bit) & ~needed)[by_time]]
        distinct, codes = numbered(keys[rows])
        latest = np.zeros(len(distinct), np.intp)
        np.maximum.at(latest, codes, np.arange(len(rows)))
        needed[rows[latest]] = True
    return needed


def _labels(rows: Rows, targets: Column[Target], views: Ints) -> Labels:
    viewed = Column(targets.values, targets.codes[views])
    seen = map(targets.values.__getitem__, np.flatnonzero(np.bincount(viewed.codes)).tolist())
    labels = Labels({target.number: target.page for target in seen})
    if "title" in rows.cells:
        pairs = viewed.beside(rows.column("title", views))
        for (target, title), count in zip(pairs.values, np.bincount(pairs.codes).tolist(), strict=False):
            if count and title not in (*BLANKS, b"(not set)"):
                labels.titles[target.page, title] += count
    return labels


def _shown(page: str) -> str:
    """For an example: no query, and nothing that looks like a token or an address."""
    return _SECRET.sub("...", page[:200].partition("?")[0].encode(errors="replace").decode())[:80]
