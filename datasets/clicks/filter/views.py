"""Sorts the rows of one block into people's page views and all else. Blocks do not depend on each other."""

import re
from collections.abc import Callable
from itertools import compress
from operator import attrgetter

import numpy as np

from bayleaf.datasets.clicks import hits, reasons
from bayleaf.datasets.clicks.columns import BLANKS, Rows, fingerprint, numbered
from bayleaf.datasets.clicks.filter import targets
from bayleaf.datasets.clicks.filter.bots import bot_names
from bayleaf.datasets.clicks.filter.profile import VIEW_EVENT, Profile
from bayleaf.datasets.clicks.hits import EXAMPLES, Hits, Labels, Tally
from bayleaf.datasets.clicks.options import ReadOptions
from bayleaf.engine.kernels import Flags, Ints
from bayleaf.engine.pages.addresses import site_of, split_host

_PREFETCH = re.compile(rb"prefetch|prerender|preview", re.IGNORECASE)
_SECRET = re.compile(r"[^/]*(@|%40|\d(\.\d{1,3}){3})[^/]*|(?=[\w=-]*\d)[\w=]{16,}|[\da-f-]{30,}|(?<=[;?]).*")


class ViewFilter:
    """Drops rows, each for the first reason that applies to it."""

    def __init__(self, rows: Rows, profile: Profile, options: ReadOptions) -> None:
        self._rows, self._profile, self._options = rows, profile, options
        self.tally = Tally(len(rows) + sum(map(len, rows.left_out.values())))
        self.tally.dropped.update({reason: len(lines) for reason, lines in rows.left_out.items()})
        self._kept = np.ones(len(rows), bool)

        if profile.host and "host" not in rows.cells:
            rows.fill("host", profile.host.encode())
        roles = rows.among(*targets.ROLES)
        reader = targets.target_reader(options.rule, profile.requests, roles)
        self._targets = rows.column(*roles).map(reader.__getitem__)
        self._kinds = self._targets.array(attrgetter("kind"), np.uint8)
        if "content_type" in rows.cells:
            by_content = rows.column("content_type").array(_content_kind, np.uint8)
            self._kinds = np.where(self._kinds, self._kinds, by_content)
        self._is_get = ~self._targets.array(attrgetter("other_method"))
        self._times = profile.times(rows)
        self._statuses = np.full(len(rows), 200, np.int16)
        if profile.requests and "status" in rows.cells:
            self._statuses = rows.column("status").array(_status, np.int16)
        self._agents = rows.column("agent")
        self._bots = self._agents.map(self._bot)
        self._is_bot = self._bots.array(bool)

    def run(self) -> tuple[Hits, Tally, Labels]:
        self._drop_unreadable()
        self._drop_unwanted()
        requests = self._kept.copy()
        self._drop_all_but_views()
        return self._hits(requests).thinned(), self.tally, self._labels()

    def _drop(self, reason: str, flags: Flags, example: Callable[[int], str] | None = None) -> Ints:
        rows = np.flatnonzero(flags & self._kept)
        self._kept[rows] = False
        self.tally.dropped[reason] += len(rows)
        if example and (examples := list(filter(None, dict.fromkeys(map(example, rows[:20]))))):
            self.tally.examples.setdefault(reason, examples[:EXAMPLES])
        return rows

    def _drop_unreadable(self) -> None:
        rows, profile = self._rows, self._profile
        if profile.events and "event" in rows.cells:
            events = rows.column("event")
            is_view = events.array(VIEW_EVENT.fullmatch)
            self._drop(
                reasons.OTHER_EVENT, ~is_view, lambda row: _shown(events[row].decode(errors="replace"))
            )
        is_request = (self._statuses >= 0) & profile.requests
        self._drop(reasons.OTHER_EVENT, (self._kinds == targets.ABSENT) & ~is_request)
        untimed = rows.lines[self._drop(reasons.BROKEN, np.isnan(self._times.utc))]
        unanswered = rows.lines[self._drop(reasons.BROKEN, self._statuses < 0)]
        broken = np.concatenate([untimed, unanswered, rows.left_out.get(reasons.BROKEN, untimed[:0])])
        self.tally.broken, self.tally.untimed = (np.sort(broken)[:EXAMPLES] + 1).tolist(), len(untimed)

    def _drop_unwanted(self) -> None:
        since, until = self._options.period
        if since:
            self._drop(reasons.OUTSIDE_PERIOD, ~since.passed(self._times))
        if until:
            self._drop(reasons.OUTSIDE_PERIOD, until.passed(self._times))
        if self._options.site:
            ours = ("", site_of(self._options.site))
            hosts = self._targets.map(attrgetter("host"))
            self._drop(reasons.OTHER_HOST, ~hosts.array(ours.__contains__), hosts.__getitem__)

    def _drop_all_but_views(self) -> None:
        kinds, statuses = self._kinds, self._statuses

        def path(row: int) -> str:
            return _shown(split_host(self._targets[row].page)[1])

        def answer(row: int) -> str:
            return f"{statuses[row]} {path(row)}".strip()

        def asked(row: int) -> str:
            return f"{self._targets[row].other_method[:8].decode('latin-1')} {path(row)}"

        self._drop(reasons.BOT, self._is_bot, self._bots.__getitem__)
        for kind, reason in targets.NOT_PAGES.items():
            self._drop(reason, kinds == kind, path)
        unreadable = (kinds == targets.UNREADABLE) | (kinds == targets.ABSENT)
        self._drop(reasons.ERROR, (statuses >= 400) | unreadable, answer)
        self._drop(reasons.OTHER_METHOD, ~self._is_get, asked)
        self._drop(reasons.REDIRECT, (statuses >= 300) & (statuses != 304), answer)
        self._drop(reasons.OTHER_STATUS, ~self._answered(200, 304), answer)
        self._drop(reasons.PREFETCH, self._rows.column("purpose").array(_PREFETCH.search), path)
        self._drop(reasons.EXCLUDED, kinds == targets.EXCLUDED, path)

    def _hits(self, requests: Flags) -> Hits:
        """What each request shows about its page and its visitor."""
        of_page = requests & self._is_get & (self._kinds == targets.PAGE)
        of_person = requests & ~self._is_bot
        visitors = self._bots.array(lambda name: fingerprint(name.encode()) if name else 0, np.uint64)
        people = np.flatnonzero(of_person)
        visitors[people] = self._profile.identify(self._rows, people, self._agents).visitors
        self._drop(reasons.NO_VISITOR, visitors == 0)
        browses = self._rows.filled("referrer") | (self._kinds == targets.ASSET)
        shown = np.zeros(len(visitors), np.uint8)
        for bit, flags in {
            hits.VIEW: self._kept,
            hits.SERVED: of_page & self._answered(200, 304),
            hits.MISSING: of_page & self._answered(404, 410),
            hits.MOVED: of_page & self._answered(301, 308),
            hits.BOT: self._is_bot,
            hits.READS_ROBOTS: of_person & (self._kinds == targets.ROBOTS),
            hits.BROWSES: of_person & (browses | (not self._profile.requests)),
        }.items():
            shown |= flags * np.uint8(bit)
        return Hits(visitors, self._times.utc, self._targets.array(attrgetter("number"), np.uint64), shown)

    def _labels(self) -> Labels:
        views = np.flatnonzero(self._kept)
        values, codes = self._targets.values, self._targets.codes[views]
        viewed = compress(values, np.bincount(codes).tolist())
        labels = Labels({target.number: target.page for target in viewed})
        if "title" in self._rows.cells:
            titles = self._rows.column("title", rows=views)
            pairs, places = numbered(codes << 32 | titles.codes)
            for pair, count in zip(pairs.tolist(), np.bincount(places).tolist(), strict=True):
                if (title := titles.values[pair & 0xFFFFFFFF]) not in (*BLANKS, b"(not set)"):
                    labels.titles[values[pair >> 32].page, title] += count
        return labels

    def _answered(self, *statuses: int) -> Flags:
        return np.isin(self._statuses, statuses)

    def _bot(self, agent: bytes) -> str:
        if self._options.keep_bots:
            return ""
        if agent in (b"-", self._rows.blank):
            return "(no user agent)" * (self._profile.agents and self._profile.requests)
        return bot_names[agent]


def _status(text: bytes) -> int:
    """-1 if it is no status; 0 if the client left before the answer."""
    text = text.removesuffix(b".0")
    return int(text) if text.isdigit() and len(text) <= 3 else 0 if text in (b"-", b"-1") else -1


def _content_kind(content_type: bytes) -> int:
    if content_type in BLANKS or b"html" in content_type.lower():
        return targets.PAGE
    return (
        targets.API if b"json" in content_type else targets.FEED if b"xml" in content_type else targets.ASSET
    )


def _shown(page: str) -> str:
    """For an example: no query, and nothing that looks like a token or an address."""
    return _SECRET.sub("...", page[:200].encode(errors="replace").decode())[:80]
