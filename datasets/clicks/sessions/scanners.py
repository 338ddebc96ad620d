"""Finds the programs that only show beside other visitors: scanners, and one agent from many addresses."""

from dataclasses import replace

import numpy as np

from bayleaf.datasets.clicks.columns import numbered
from bayleaf.datasets.clicks.hits import TRUSTED
from bayleaf.datasets.clicks.sessions.joining import Traffic
from bayleaf.engine.kernels import Flags, Ints
from bayleaf.engine.pages.publishing import evidence as shown
from bayleaf.engine.pages.publishing.evidence import Evidence
from bayleaf.engine.pages.publishing.hints import PROBE, hint

SCANNER_SIGNS = ("scan for pages that nobody reads", "share an agent that loads no assets")
LEAST_UNREAD = 3  # pages
LEAST_NETWORKS = 8  # of one agent
_USUAL = 0.3  # of the visitors load assets, where a log shows that they do


def without_scanners(traffic: Traffic) -> tuple[Traffic, list[int]]:
    """Returns the views of each of `SCANNER_SIGNS` too."""
    evidence, views = traffic.evidence, traffic.evidence.views
    firsts = np.flatnonzero(np.diff(views.visitors, prepend=-1))
    if not len(firsts):
        return traffic, [0] * len(SCANNER_SIGNS)
    lengths, marks = np.diff(firsts, append=len(views.pages)), np.bitwise_or.reduceat(views.marks, firsts)
    loads, doubted = marks & shown.LOADS_ASSETS != 0, marks & TRUSTED == 0
    scans = _scanning(evidence, firsts, lengths, marks) & doubted
    crowds = _in_botnet(traffic.agents[firsts], views.people[firsts], loads) & doubted & ~scans
    if (programs := scans | crowds).any():
        answers = evidence.answers
        flagged = np.isin(answers.visitors, views.visitors[firsts[programs]]) * np.int32(shown.IS_CRAWLER)
        evidence = replace(evidence, answers=answers._replace(marks=answers.marks | flagged))
        traffic = traffic._replace(evidence=evidence).keeping(np.repeat(~programs, lengths))
    return traffic, [int(lengths[scans].sum()), int(lengths[crowds].sum())]


def _scanning(evidence: Evidence, firsts: Ints, lengths: Ints, marks: Ints) -> Flags:
    """Visitors who show no sign of a browser, and ask for a known weak spot or race through unread pages."""
    views, browses = evidence.views, marks & shown.LOADS_ASSETS != 0
    if browses.mean() < _USUAL:
        browses |= marks & (shown.FROM_SEARCH | shown.FROM_OUTSIDE) != 0
    clicked = views.marks & (shown.STEP | shown.AT_ONCE) == shown.STEP
    browses |= np.logical_or.reduceat(views.links >= 0 if evidence.has_referrers else clicked, firsts)
    if browses.all() or not browses.any():
        return np.zeros(len(firsts), bool)
    unread = evidence.per_page(views.pages[np.repeat(browses, lengths)]) == 0
    weak_spots = unread.copy()
    weak_spots[unread] = [hint(evidence.pages[page]) == PROBE for page in np.flatnonzero(unread).tolist()]

    def views_of_each(flags: Flags) -> Ints:
        return np.add.reduceat(flags, firsts, dtype=np.int32)

    odd = views_of_each(unread[views.pages] & (views.pages != np.roll(views.pages, 1)))
    hurried = views_of_each(views.having(shown.AT_ONCE))
    races = (odd >= LEAST_UNREAD) & (odd * 2 >= lengths) & (hurried * 2 >= lengths)
    return np.asarray(races | (views_of_each(weak_spots[views.pages]) > 0))


def _in_botnet(agents: Ints, people: Ints, loads: Flags) -> Flags:
    """Per visitor: whether its agent comes from many networks and hardly loads an asset, where others do."""
    _, codes = numbered(agents)
    pairs = np.sort(codes.astype(np.int64) << 32 | people)
    networks = np.bincount(pairs[np.diff(pairs, prepend=-1) != 0] >> 32)
    visitors, loading = np.bincount(codes), np.bincount(codes, loads)
    doubtful = (networks >= LEAST_NETWORKS) & (loading <= 0.1 * visitors)
    others = loading[~doubtful].sum()
    usual = others / max(visitors[~doubtful].sum(), 1)
    if usual < _USUAL or others < max(LEAST_NETWORKS, len(agents) / 10):
        return np.zeros(len(agents), bool)
    unlikely = (loading <= usual / 5 * visitors) & ((1 - usual) ** (networks - 3 * loading).clip(0) < 1e-3)
    return np.asarray((doubtful & unlikely)[codes] & ~loads)
