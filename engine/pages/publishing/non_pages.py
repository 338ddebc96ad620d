"""Finds the addresses that answer like pages, but that nobody reads as one."""

from itertools import compress

import numpy as np

from bayleaf.engine.kernels import Flags
from bayleaf.engine.pages.publishing import evidence as shown
from bayleaf.engine.pages.publishing.evidence import MANY, SEVERAL, Evidence, is_as_long

_CHANCE = 0.001  # that a real page shows the same
_UNSEEN = 0.6  # the share of readers who load no asset, above which a log does not show browsers
_SCRAP_BYTES = 1000
_BURST_SECONDS = 1
_LEAST_ALBUM = 5  # pages
_LEAST_PAUSES = 5  # between two views, to show that the log's times can tell a reader from a script


def background_calls(evidence: Evidence) -> Flags:
    """What pages fetch by themselves: it follows a page at once or repeats itself, and leads nowhere."""
    views, counts, people = evidence.views, evidence.views_per_page, evidence.visitors_per_page
    automatic, least = views.having(shown.AT_ONCE), 0.8
    if not evidence.from_server:
        return np.zeros(len(counts), bool)
    calls = (evidence.people(shown.FROM_SEARCH) * 10 <= people) & (people > 0)
    calls &= (evidence.search_engines < 2) | (people >= 2 * MANY)
    repeats = views.having(shown.STEP) & (views.pages == np.roll(views.pages, 1))
    if evidence.has_referrers:
        elsewhere = (views.links >= 0) & (views.links != views.pages)
        calls &= evidence.per_page(views.links.compress(elsewhere)) * 100 <= counts
        # When a script has changed the page, the first of its calls follows no view.
        in_burst = np.roll(automatic & (views.links == np.roll(views.links, 1)), -1)
        automatic, least = automatic | (repeats | in_burst) & elsewhere, 0.6
    else:
        automatic |= _in_runs(evidence, calls, repeats)
    unasked, scraps = evidence.per_page(views.pages.compress(automatic)), _scraps(evidence, calls)
    if not (calls & (unasked >= least * counts)).any():
        return scraps
    if not evidence.has_referrers:  # people leaf through an album as quickly
        leaves = calls & (unasked >= least * counts) & (people >= SEVERAL)
        leaves[leaves] = [page.endswith((".html", ".htm")) for page in compress(evidence.pages, leaves)]
        calls &= evidence.in_family(leaves) < _LEAST_ALBUM
    # /stock?id=7 has few views of its own, but is like all the others.
    alike = evidence.in_family(unasked * calls) >= 0.9 * evidence.in_family(counts)
    calls &= (unasked >= least * counts) | (alike & (unasked > 0))

    # How often a step to a real page looks the same. It is high where a log's times are in whole minutes.
    steps, quick = evidence.views_with(shown.STEP)[~calls].sum(), unasked[~calls].sum()
    if steps - quick < _LEAST_PAUSES and not views.having(shown.LOADS_ASSETS).any():
        return scraps
    chance = (quick + 1) / (steps + 5)
    calls &= (unasked >= (1 + chance) / 2 * counts) | alike
    witnesses = np.minimum(unasked, 2 * people) * calls
    witnesses = np.where(alike, evidence.in_family(witnesses), witnesses)
    return np.asarray(calls & (chance**witnesses < _CHANCE) | scraps)


def _in_runs(evidence: Evidence, among: Flags, repeats: Flags) -> Flags:
    """Views in a run, the first too: one address again and again, or a map's numbered tiles in one second.

    That holds only for pages where nobody begins a visit, and that no search engine fetched.
    """
    views, people = evidence.views, evidence.visitors_per_page
    among = among & (evidence.entrances * 10 <= people) & (evidence.search_engines == 0)
    runs = (
        repeats & (among & (people >= SEVERAL) & (evidence.views_per_page >= SEVERAL * people))[views.pages]
    )
    quick = np.flatnonzero(among[views.pages] & views.having(shown.AT_ONCE) & ~repeats)
    if len(quick := quick[views.times[quick] - views.times[quick - 1] <= _BURST_SECONDS]):
        shapes = evidence.series_numbers
        runs[quick] = shapes[views.pages[quick]] == shapes[views.pages[quick - 1]]
    return np.asarray(runs | np.roll(runs, -1) & among[views.pages])


def _scraps(evidence: Evidence, among: Flags) -> Flags:
    """Answers far too short for a page of this site, with which nobody began a visit, such as polls."""
    sizes, counts = evidence.sizes, evidence.views_per_page
    if not (short := among & (sizes < _SCRAP_BYTES) & (evidence.search_engines == 0)).any():
        return np.asarray(short)
    entrances = evidence.entrances * ~np.isnan(sizes)
    usual = np.median(np.repeat(sizes, entrances)) if entrances.any() else 0
    return np.asarray(short & (sizes * 10 < usual) & (entrances * 10 <= counts))


def search_results(evidence: Evidence) -> Flags:
    """What is left of a search or a blank form without its parameters, if people hardly open it bare."""
    people, searching = evidence.visitors_per_page, evidence.views_with(shown.HAD_SEARCH)
    bare = evidence.views_per_page - searching
    hardly_bare = (bare < SEVERAL) & (searching > 2 * bare)
    return np.asarray(hardly_bare & (people > 1) & (searching.sum() < bare.sum()))


def confirmations(evidence: Evidence) -> Flags:
    """Pages to which people are sent after a form, and to which nothing else leads."""
    counts, sent = evidence.views_per_page, evidence.views_with(shown.AFTER_FORM)
    people = evidence.people(shown.AFTER_FORM)
    found = (people >= 0.9 * evidence.visitors_per_page) & (sent * 2 > counts) & (people > 1)
    found &= ~evidence.answered(shown.CHALLENGED)  # the form stood in the way of a page that people asked for
    # On some sites a script reports each click, which looks like a form before every page.
    chance = (sent[~found].sum() + 1) / (evidence.views_with(shown.STEP)[~found].sum() + 2)
    return np.asarray(found & (chance**people < _CHANCE) & (counts[found].sum() * 4 < counts.sum()))


def probes(evidence: Evidence, weak_spots: Flags) -> Flags:
    """What only programs asked for, on a server that answers any address with its home page or the like."""
    people, browsers = evidence.visitors_per_page, evidence.people(shown.LOADS_ASSETS)
    like_home = np.zeros(len(people), bool)
    if evidence.home.any():
        like_home = is_as_long(evidence.sizes, evidence.sizes[np.argmax((people + 1) * evidence.home)])
    if evidence.has_referrers:
        unread = evidence.people(shown.REACHED) == 0
    else:
        views = evidence.views
        clicked = views.marks & (shown.STEP | shown.AT_ONCE) == shown.STEP
        clicked &= ~(like_home[views.pages] & like_home[evidence.sources])
        unread = evidence.per_page(views.pages[clicked]) == 0
    unread &= browsers == 0
    sizes, alike = np.unique(evidence.sizes[unread & (people > 0)], return_counts=True, equal_nan=False)
    if alike.max(initial=0) >= SEVERAL:  # the one answer to every unknown address
        like_home |= evidence.sizes == sizes[alike.argmax()]
    chance = 1 - browsers.sum() / max(people.sum(), 1)
    unseen = (chance**people < _CHANCE) & (chance < _UNSEEN) & (evidence.search_engines < 2)
    # Where it is no rare thing for a real page to be as long as the home page, the size says nothing.
    like_home &= like_home[~unread].sum() <= 1 + 0.05 * (~unread).sum()
    like_home &= people + evidence.search_engines > 1
    followed = (evidence.people(shown.LINKED) >= SEVERAL) & evidence.has_referrers
    read = followed & ((browsers > 0) | (chance >= _UNSEEN))
    return np.asarray(unread & (unseen | like_home) | weak_spots & ~read)
