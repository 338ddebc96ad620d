"""Finds the addresses that answer like pages, but that nobody reads as one."""

import numpy as np

from bayleaf.engine.kernels import Flags
from bayleaf.engine.pages.publishing import evidence as shown
from bayleaf.engine.pages.publishing.evidence import SEVERAL, Evidence, is_as_long

_CHANCE = 0.01  # that a real page shows the same
_LEAST_PAUSES = 5  # between two views, to show that the log's times can tell a reader from a script


def background_calls(evidence: Evidence) -> Flags:
    """What pages fetch by themselves: it follows a page at once or repeats itself, and leads nowhere."""
    views, counts = evidence.views, evidence.views_per_page
    automatic, least = views.having(shown.AT_ONCE), 0.8
    if not evidence.from_server:
        return np.zeros(len(counts), bool)
    calls = (evidence.people(shown.FROM_SEARCH) * 10 <= evidence.visitors_per_page) & (
        evidence.search_engines < 2
    )
    if evidence.has_referrers:
        sources = evidence.sources
        calls &= evidence.per_page(sources[(sources >= 0) & (sources != views.pages)]) * 100 <= counts
        repeats = views.having(shown.STEP) & (views.pages == np.roll(views.pages, 1)) & (sources >= 0)
        automatic, least = automatic | repeats, 0.6
    unasked = evidence.per_page(views.pages[automatic])
    calls &= (unasked >= least * counts) & (evidence.visitors_per_page > 1)

    steps = evidence.views_with(shown.STEP)[~calls].sum()
    if steps - unasked[~calls].sum() < _LEAST_PAUSES and not views.having(shown.LOADS_ASSETS).any():
        return np.zeros(len(counts), bool)
    chance = (unasked[~calls].sum() + 1) / (steps + 5)
    unlikely = chance ** np.minimum(unasked, 2 * evidence.visitors_per_page) < _CHANCE / 10
    return np.asarray(calls & (unasked >= (1 + chance) / 2 * counts) & unlikely)


def search_results(evidence: Evidence) -> Flags:
    """What is left of a search or a blank form without its parameters, if people hardly open it bare."""
    people, searching = evidence.visitors_per_page, evidence.views_with(shown.HAD_SEARCH)
    bare = evidence.views_per_page - searching
    return np.asarray(
        (people > 1) & (bare < SEVERAL) & (searching > 2 * bare) & (searching.sum() < bare.sum())
    )


def confirmations(evidence: Evidence) -> Flags:
    """Pages to which people are sent after a form, and to which nothing else leads."""
    sent = evidence.views_with(shown.AFTER_FORM)
    people = evidence.people(shown.AFTER_FORM)
    return np.asarray(
        (people > 1) & (people >= 0.9 * evidence.visitors_per_page) & (sent * 2 > evidence.views_per_page)
    )


def probes(evidence: Evidence) -> Flags:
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
    chance = 1 - browsers.sum() / max(people.sum(), 1)
    unseen = (chance**people < _CHANCE / 10) & (chance < 0.6) & (evidence.search_engines < 2)
    # Where it is no rare thing for a real page to be as long as the home page, the size says nothing.
    like_home &= (like_home[~unread].sum() <= 1 + 0.05 * (~unread).sum()) & (people != 1)
    return np.asarray(unread & (unseen | like_home))
