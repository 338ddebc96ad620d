"""Records what a block's requests show of pages and visitors, as hits."""

from collections.abc import Container
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bayleaf.datasets.clicks import hits
from bayleaf.datasets.clicks.columns import BLANKS, Column, Hashes, Rows, fingerprints, numbered
from bayleaf.datasets.clicks.filter import bots, targets
from bayleaf.datasets.clicks.filter.numbers import whole_numbers
from bayleaf.datasets.clicks.filter.profile import Profile
from bayleaf.datasets.clicks.filter.referrers import origins
from bayleaf.datasets.clicks.filter.senders import Senders
from bayleaf.datasets.clicks.filter.targets import TargetKind
from bayleaf.datasets.clicks.hits import ADDRESS_BITS, Hits, Labels
from bayleaf.datasets.clicks.options import ReadOptions
from bayleaf.engine.kernels import Flags, Floats, Ints
from bayleaf.engine.pages.publishing import evidence as shown

_BY_STATUS = np.zeros(1000, np.int32)
for _mark, _statuses in {
    shown.SERVED: [200, 304],
    shown.MISSING: [404, 410],
    shown.MOVED: [301, 308],
    shown.REDIRECTED: [302, 303, 307],
    shown.CHALLENGED: [401],
    shown.FORBIDDEN: [403],
}.items():
    _BY_STATUS[_statuses] = _mark


class ReadRows(NamedTuple):
    """A block's rows, with what has been read from each."""

    rows: Rows
    named: Column[targets.Target]
    asked: NDArray[np.void]  # the targets' records
    statuses: Ints
    times: Floats
    senders: Senders


def _marks(block: ReadRows) -> Ints:
    """What each request shows, whether or not it is a view."""
    rows, _, asked, statuses, _, senders = block
    answers = _BY_STATUS.take(statuses, mode="clip")
    of_person = senders.marks & shown.IS_BOT == 0
    marks = senders.marks | (asked["marks"] | answers) * (asked["get"] & (asked["kind"] == TargetKind.PAGE))
    referred, is_asset = rows.filled("referrer"), asked["kind"] == TargetKind.ASSET
    accepted = (answers == shown.REDIRECTED) | (
        (answers == shown.SERVED) & (asked["kind"] == TargetKind.PAGE)
    )
    # A log-in form that is shown again has failed.
    let_in = (answers == shown.REDIRECTED) | ((answers == shown.SERVED) & (asked["kind"] == TargetKind.API))
    for mark, flags in {
        hits.IS_ASSET | hits.BROWSES: is_asset,
        hits.BROWSES: referred | (asked["kind"] == TargetKind.FILE),
        shown.BY_BOX: asked["marks"] & shown.BY_BOX != 0,
        hits.READS_ROBOTS: asked["kind"] == TargetKind.ROBOTS,
        hits.SENT_FORM: (asked["marks"] & hits.SENT_FORM != 0) & accepted,
        hits.SENT_LOG_IN: (asked["marks"] & hits.SENT_LOG_IN != 0) & let_in,
    }.items():
        marks |= (flags & of_person) * np.int32(mark)
    # A search engine that renders a page also fetches what the page calls for.
    return np.asarray(marks & ~(referred * np.int32(shown.SEARCH_ENGINE)))


def record(
    block: ReadRows, requests: Flags, views: Flags, profile: Profile, options: ReadOptions, known: Labels
) -> tuple[Hits, Labels]:
    """The hits that matter among the flagged rows, and the labels that are not yet known."""
    rows, named, asked, statuses, times, senders = block
    marks = _marks(block) * requests | views * np.int32(hits.VIEW)
    if not profile.requests:
        marks |= views * np.int32(hits.BROWSES)
    kept = _needed(marks, senders, asked["page"], times)
    asked, marks = asked.take(kept), marks[kept]
    agents = Column(senders.agents.values, senders.agents.codes[kept])
    found = Hits.of(
        len(kept),
        visitor=senders.visitors[kept],
        page=asked["page"],
        time=times[kept],
        network=senders.networks[kept],
        agent=agents.array(attrgetter("number"), np.uint32),
        marks=marks,
    )
    of_page = np.flatnonzero((marks & (shown.SERVED | shown.FAILED) != 0) | _is_relayed_asset(marks))
    if "referrer" in rows.cells:
        referrers, sites = rows.column("referrer", rows=kept[of_page]), asked["site"][of_page]
        pages, origin = origins(referrers, sites, profile.referring_host, options.rule, profile.requests)
        found["referrer"][of_page] = pages
        found["marks"][of_page] |= origin
    if "size" in rows.cells and profile.requests:
        whole = np.flatnonzero((marks & shown.SERVED != 0) & (statuses[kept] == 200))
        found["size"][whole] = whole_numbers(rows, "size", kept[whole]).clip(0)

    labels = _labels(named, agents, kept, found, known)
    if "title" in rows.cells:
        titles = rows.column("title", rows=kept)
        numbers = fingerprints(Column(titles.values, np.arange(len(titles.values)))) >> ADDRESS_BITS
        numbers[[title in (*BLANKS, b"(not set)") for title in titles.values]] = 0
        found["title"][:] = numbers[titles.codes]
        labels.titles = dict(zip(numbers.tolist(), titles.values, strict=True))
    return found, labels


def _labels(
    named: Column[targets.Target], agents: Column[bots.Agent], rows: Ints, found: Hits, known: Labels
) -> Labels:
    """Of the pages that were viewed, refused, or served to a search engine, and of the viewers' agents."""

    def new(numbers: Ints, codes: Ints, told: Container[int]) -> list[tuple[int, int]]:
        by_code = np.zeros(codes.max(initial=0) + 1, numbers.dtype)
        by_code[codes] = numbers
        used = np.flatnonzero(by_code)
        pairs = zip(by_code[used].tolist(), used.tolist(), strict=True)
        return [(number, code) for number, code in pairs if number not in told]

    is_view, indexed = found.having(hits.VIEW), found.having(shown.SERVED) & found.having(shown.SEARCH_ENGINE)
    judged = np.flatnonzero(is_view | indexed | found.having(shown.REFUSED))
    pages = new(found["page"][judged], named.codes[rows[judged]], known.pages)
    viewers = new(found["agent"][is_view], agents.codes[is_view], known.agents)
    return Labels(
        pages={number: named.values[code].page for number, code in pages},
        agents={number: agents.values[code].text for number, code in viewers},
    )


def _needed(marks: Ints, senders: Senders, pages: Hashes, times: Floats) -> Ints:
    """All views and failures. Of the rest, the last for each page served and each visitor who browses."""
    needed = marks & (hits.VIEW | shown.FAILED | hits.READS_ROBOTS | hits.SENT_FORM | hits.SENT_LOG_IN) != 0
    needed |= _is_relayed_asset(marks) | (marks & shown.BY_BOX != 0)
    served = np.flatnonzero((marks & shown.SERVED != 0) & ~needed)
    served = served[np.argsort(times[served], kind="stable")]
    browsed = np.flatnonzero((marks & hits.BROWSES != 0) & ~needed)
    askers = np.where(marks[served] & shown.SEARCH_ENGINE, senders.visitors[served], 0)
    for rows, keys in (served, pages[served] + askers), (browsed, senders.visitors[browsed]):
        distinct, codes = numbered(keys + marks[rows].astype(np.uint64))
        last = np.zeros(len(distinct), np.intp)
        np.maximum.at(last, codes, np.arange(len(rows)))
        needed[rows[last]] = True
    return np.flatnonzero(needed)


def _is_relayed_asset(marks: Ints) -> Flags:
    """Behind a CDN, only its referrer tells whose an asset is."""
    return np.asarray(marks & (hits.RELAYED | hits.IS_ASSET) == hits.RELAYED | hits.IS_ASSET)
