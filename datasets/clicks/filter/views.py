"""Sorts the rows of one block into people's page views and all else. Blocks do not depend on each other."""

import re
from collections.abc import Callable
from dataclasses import replace
from operator import attrgetter

import numpy as np

from bayleaf.datasets.clicks import reasons
from bayleaf.datasets.clicks.columns import BLANKS, Rows
from bayleaf.datasets.clicks.filter import targets
from bayleaf.datasets.clicks.filter.changes import in_other_format
from bayleaf.datasets.clicks.filter.lookalikes import pages_among
from bayleaf.datasets.clicks.filter.numbers import statuses_of
from bayleaf.datasets.clicks.filter.profile import IS_VIEW, Profile, profile_of
from bayleaf.datasets.clicks.filter.recording import ReadRows, record
from bayleaf.datasets.clicks.filter.senders import Senders
from bayleaf.datasets.clicks.filter.targets import TargetKind
from bayleaf.datasets.clicks.hits import EXAMPLES, Hits, Labels, Tally
from bayleaf.datasets.clicks.options import ReadOptions
from bayleaf.engine.kernels import Flags, Ints
from bayleaf.engine.pages.addresses import site_of, split_host
from bayleaf.engine.pages.publishing.evidence import BY_BOX, IS_BOT
from bayleaf.engine.pages.secrets import masked

_MOST_FORMATS = 4  # in one block
_PROFILED = 2000  # rows of another format
_PREFETCH = re.compile(rb"prefetch|prerender|preview", re.IGNORECASE)


class ViewFilter:
    """Drops rows, each for the first reason that applies to it."""

    def __init__(self, rows: Rows, profile: Profile, options: ReadOptions) -> None:
        self._rows, self._profile, self._options = rows, profile, options
        self.tally = Tally(len(rows) + sum(map(len, rows.left_out.values())))
        self._kept = np.ones(len(rows), bool)

        if profile.host and "host" not in rows.cells:
            rows.fill("host", profile.host.encode())
        roles = rows.among(*targets.ROLES)
        reader = targets.target_reader(options.rule, profile.requests, roles)
        self._targets = rows.column(*roles).map(reader.__getitem__)
        self._asked = targets.unpacked(self._targets.map(attrgetter("record")), targets.TARGET_RECORD)
        if "content_type" in rows.cells:
            by_content = rows.column("content_type").array(_content_kind, np.uint8)
            self._asked["page"][
                (by_content != TargetKind.PAGE) & (self._asked["kind"] == TargetKind.PAGE)
            ] = 0
            self._asked["kind"] = np.where(self._asked["kind"], self._asked["kind"], by_content)
        self._times = profile.times(rows)
        self._statuses: Ints = np.full(len(rows), 200, np.int16)
        if profile.requests and "status" in rows.cells:
            self._statuses = statuses_of(rows)

    def run(self, known: Labels, formats: int = _MOST_FORMATS) -> tuple[Hits, Tally, Labels]:
        """Returns only the labels that are not yet `known`."""
        other = self._hand_over() if formats > 1 and self._profile.requests else None
        self._drop_unreadable()
        self._drop_unwanted()
        rows, times, profile, options = self._rows, self._times.utc, self._profile, self._options
        senders = Senders.of(rows, self._kept, times, profile, options)
        self._drop(reasons.EXCLUDED_VISITOR, senders.excluded)
        requests = self._kept.copy()
        self._drop(reasons.BOT, senders.marks & IS_BOT != 0, lambda row: senders.agents[row].bot)
        block = ReadRows(rows, self._targets, self._asked, self._statuses, times, senders)
        self._settle_lookalikes(block)
        self._drop_all_but_views()
        self._drop(reasons.NO_VISITOR, senders.visitors == 0)
        hits, labels = record(block, requests, self._kept, profile, options, known)
        if other:
            more_hits, tally, more_labels = other.run(known, formats - 1)
            hits, broken = Hits.joined([hits, more_hits]), sorted(self.tally.broken + tally.broken)
            labels.add(more_labels)
            self.tally.add(replace(tally, lines=0))
            self.tally.broken = broken[:EXAMPLES]
        return hits, self.tally, labels

    def _hand_over(self) -> "ViewFilter | None":
        """Leaves the lines that are in another format to a filter of their own."""
        rows, own, kinds = self._rows, self._profile, self._asked["kind"]
        misread = np.isnan(self._times.utc) | (self._statuses < 0) | (kinds == TargetKind.ABSENT)
        if not (found := in_other_format(rows, misread, self._options)):
            return None
        lines, others = found
        profile = profile_of(others.where(np.arange(len(others)) < _PROFILED, reasons.BLANK))
        if not (profile.requests and profile.timed):
            return None
        self._kept &= ~np.isin(rows.lines, lines)
        rows.left_out = {reason: np.setdiff1d(each, lines) for reason, each in rows.left_out.items()}
        host = own.referring_host or profile.referring_host
        profile = replace(profile, date_order=own.date_order, host=own.host, referring_host=host)
        return ViewFilter(others, profile, self._options)

    def _drop(self, reason: str, flags: Flags, example: Callable[[int], str] | None = None) -> Ints:
        rows = np.flatnonzero(flags & self._kept)
        self._kept[rows] = False
        self.tally.dropped[reason] += len(rows)
        for row in rows[:20] if example else ():
            examples = self.tally.examples.get(reason, [])
            if len(examples) < EXAMPLES and example and (text := example(row)) and text not in examples:
                self.tally.examples[reason] = [*examples, text]
        return rows

    def _drop_unreadable(self) -> None:
        rows, profile = self._rows, self._profile
        self.tally.dropped.update({reason: len(lines) for reason, lines in rows.left_out.items()})
        if profile.events and "event" in rows.cells:
            events = rows.column("event")
            is_view = events.array(IS_VIEW.fullmatch)
            self._drop(
                reasons.OTHER_EVENT, ~is_view, lambda row: masked(events[row].decode(errors="replace"))
            )
        is_request = (self._statuses >= 0) & profile.requests
        self._drop(reasons.OTHER_EVENT, (self._asked["kind"] == TargetKind.ABSENT) & ~is_request)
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

    def _settle_lookalikes(self, block: ReadRows) -> None:
        """What is named like a file or an API call has a page's number if it may be one."""
        asked, numbered = self._asked, (self._asked["kind"] != TargetKind.PAGE) & (self._asked["page"] != 0)
        if len(doubtful := np.flatnonzero(numbered & (asked["marks"] & BY_BOX == 0))):
            are_pages = pages_among(doubtful, block, self._profile, self._options.rule)
            self._asked["kind"][doubtful[are_pages]] = TargetKind.PAGE
            asked["page"][doubtful[~are_pages]] = 0

    def _drop_all_but_views(self) -> None:
        kinds, statuses = self._asked["kind"], self._statuses

        def path(row: int) -> str:
            return masked(split_host(self._targets[row].page)[1])

        def answer(row: int) -> str:
            return f"{statuses[row]} {path(row)}".strip()

        def asked(row: int) -> str:
            return f"{self._targets[row].other_method[:8].decode('latin-1')} {path(row)}"

        for reason, (first, last) in targets.NOT_PAGES.items():
            self._drop(reason, (kinds >= first) & (kinds <= last), path)
        unreadable = (kinds == TargetKind.UNREADABLE) | (kinds == TargetKind.ABSENT)
        self._drop(reasons.ERROR, (statuses >= 400) | unreadable, answer)
        self._drop(reasons.OTHER_METHOD, ~self._asked["get"], asked)
        self._drop(reasons.REDIRECT, (statuses >= 300) & (statuses != 304), answer)
        self._drop(reasons.OTHER_STATUS, (statuses != 200) & (statuses != 304), answer)
        self._drop(reasons.PREFETCH, self._rows.column("purpose").array(_PREFETCH.search), path)
        self._drop(reasons.EXCLUDED, kinds == TargetKind.EXCLUDED, path)


def _content_kind(content_type: bytes) -> int:
    if content_type in BLANKS or b"html" in content_type.lower():
        return TargetKind.PAGE
    return (
        TargetKind.API
        if b"json" in content_type
        else TargetKind.FEED
        if b"xml" in content_type
        else TargetKind.ASSET
    )
