"""Finds the pages of an otherwise open site that only its staff or its logged-in users may see."""

import re
from itertools import compress

import numpy as np

from bayleaf.engine.kernels import Flags, Floats, Ints
from bayleaf.engine.pages.publishing import evidence as shown
from bayleaf.engine.pages.publishing.answers import last_open, refusals
from bayleaf.engine.pages.publishing.evidence import MANY, SEVERAL, Evidence, Requests
from bayleaf.engine.pages.publishing.hints import is_log_in

_PARENT_END = re.compile(r"(?<=[^/])[/?.]")  # /staff is above /staff/plans, /staff?tab=2 and /staff.php
_LEAST_OPEN = 5  # pages that guests read, which make a site an open one
_INDEX = re.compile(r"(/index\.\w+|/)$")


def closed_pages(evidence: Evidence, gone: Flags, admin: Flags) -> tuple[Flags, Flags]:
    """The pages that only logged-in users saw, and those that strangers are refused."""
    people, readers = evidence.visitors_per_page, evidence.readers
    logged_in = (readers.marks & shown.LOGGED_IN) != 0
    signed_in = (readers.marks & shown.SIGNED_IN) != 0
    if not ((logged_in | signed_in).any() or admin.any() or evidence.answers.having(shown.REFUSED).any()):
        return np.zeros(len(people), bool), np.zeros(len(people), bool)
    open_until = last_open(evidence)
    is_open = np.isfinite(open_until)
    asked, turned = refusals(evidence, open_until)

    asks = evidence.per_page(asked.pages)
    guarded = (evidence.per_page(readers.pages[logged_in]) == people) | (asks > 0)
    after_log_in = _mostly_seen_by(evidence, signed_in, ~is_open & ~evidence.home)
    guarded |= (evidence.per_page(turned.pages) > 0) | after_log_in
    forms = _log_in_forms(evidence, asked)
    if _is_for_members(evidence, guarded & ~is_open, is_open, asks):
        asked, turned = Requests.none(), turned.where(turned.having(shown.LOGGED_IN))
        logged_in[:], after_log_in[:] = False, False

    asks, turns = (_telling(evidence, each, open_until) for each in (asked, turned))
    doors = (asks >= np.maximum(2, people / 20)) | (asks + turns >= np.maximum(2, people / 2))
    doors &= (~is_open | (asks + turns >= 5)) & ~evidence.home & ~(gone & (is_open | (people > MANY)))
    refused = doors.copy()
    for door, rooms in _below(evidence, doors).items():
        if asks[door] >= 2:
            refused[rooms] |= ~is_open[rooms]
        elif people[door] or not is_open[rooms].any():  # a folder may only lack an index
            refused[rooms] |= ~is_open[rooms] & (people[rooms] <= 2 * max(people[door], turns[door]))

    # Those who passed a door are staff, and so are the other pages that only they saw.
    staff = evidence.readers_of(refused | admin | after_log_in)[readers.people]
    refused |= _only_seen_by(evidence, staff)[1] & ~is_open & (people > 1)
    members_only, unlikely = _only_seen_by(evidence, logged_in)
    if members_only.any():
        members_only &= unlikely | (evidence.in_family((people > 0) & ~members_only) == 0)
    members_only = (members_only | after_log_in) & ~is_open
    return members_only | forms | _behind(evidence, members_only | refused, is_open), refused


def _log_in_forms(evidence: Evidence, asked: Requests) -> Flags:
    """Where strangers are sent, if it has no name by which the rules would block it."""
    people, sent = evidence.visitors_per_page, evidence.per_page(asked.links[asked.links >= 0])
    forms = sent >= np.maximum(2, people / 10)
    forms &= (evidence.people(shown.FROM_SEARCH) * 10 < people) | (sent * 2 >= people)
    forms[forms] = [not is_log_in(page) for page in compress(evidence.pages, forms)]
    return np.asarray(forms)


def _behind(evidence: Evidence, closed: Flags, is_open: Flags) -> Flags:
    """The pages to which links lead from closed pages, and from no public one."""
    if not (closed.any() and evidence.has_referrers):
        return np.zeros(len(closed), bool)
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    linked = np.flatnonzero((evidence.sources >= 0) & (evidence.sources != evidence.views.pages))
    sources, pages = evidence.sources[linked], evidence.views.pages[linked]
    entered = is_open | evidence.home | (evidence.people(shown.FROM_OUTSIDE) > 0)
    entered |= evidence.per_page(pages) * 2 < evidence.views_per_page
    onward = ~closed[pages]
    links = csr_array((np.ones(onward.sum()), (sources[onward], pages[onward])), (len(closed), len(closed)))

    def reached(starts: Flags) -> Flags:
        return np.isfinite(dijkstra(links, indices=np.flatnonzero(starts), min_only=True))

    return reached(closed) & ~closed & ~reached(entered & ~closed)


def _telling(evidence: Evidence, refused: Requests, open_until: Floats) -> Ints:
    """The refusals of each page since it was last open.

    Where open pages get them too, as from a rate limit or a paywall, they count only if they are the rule.
    """
    people, every = evidence.visitors_per_page, evidence.per_page(refused.pages)
    since = evidence.per_page(refused.pages[refused.times > open_until[refused.pages]])
    stray = (every > since) | ((every > 0) & (people > np.maximum(MANY, 20 * every)))
    return since if stray.sum() < SEVERAL else since * (since >= np.maximum(5, people))


def _is_for_members(evidence: Evidence, guarded: Flags, is_open: Flags, asks: Ints) -> bool:
    """Whether the pages behind the log-in are the site, and not a part of an otherwise open one."""
    if (guarded & evidence.home & (asks >= 2)).any():
        return True
    views, inner = evidence.views_per_page, ~evidence.home
    busiest = np.argsort(-views, kind="stable")[:20].tolist()
    inner[busiest] &= np.array([not is_log_in(evidence.pages[page]) for page in busiest], bool)
    members, everybody = evidence.readers_of(guarded & inner), evidence.readers_of(inner).sum()
    most = views[guarded & inner].sum() * 2 >= views[inner].sum()
    # A product's users may well click more than the guests of its public site do.
    guests = evidence.per_page(evidence.readers.pages[~members[evidence.readers.people]])
    for_guests = inner & (guests >= SEVERAL) & (is_open | (members.sum() * 2 <= everybody))
    return bool(most and members.sum() >= min(MANY, everybody / 3) and for_guests.sum() < _LEAST_OPEN)


def _mostly_seen_by(evidence: Evidence, insiders: Flags, among: Flags) -> Flags:
    """The pages where most readers are these, far beyond chance. Others logged in before the log began."""
    people, inside = evidence.visitors_per_page, evidence.per_page(evidence.readers.pages[insiders])
    mostly = among & (inside * 2 >= people) & (inside >= SEVERAL)
    chance = (inside[~mostly].sum() + 1) / (people[~mostly].sum() + 2)
    share = np.clip(inside / np.maximum(people, 1), 1e-9, 1 - 1e-9)
    surprise = share * np.log(share / chance) + (1 - share) * np.log((1 - share) / (1 - chance))
    return np.asarray(mostly & (chance < 0.25) & (np.exp(-people * surprise) < _by_chance(evidence)))


def _by_chance(evidence: Evidence) -> float:
    """How unlikely a page's readers must be. Among many pages, some have unlikely ones."""
    return min(0.005, 0.02 / max(int((evidence.visitors_per_page >= SEVERAL).sum()), 1))


def _only_seen_by(evidence: Evidence, insiders: Flags) -> tuple[Flags, Flags]:
    """The pages that have none but these readers, and those of them where that is hardly by chance."""
    people, inside = evidence.visitors_per_page, evidence.per_page(evidence.readers.pages[insiders])
    only = (inside == people) & (people > 0)
    chance = (inside[~only].sum() + 1) / (people[~only].sum() + 2)
    return only, only & (chance**people < _by_chance(evidence))


def _below(evidence: Evidence, doors: Flags) -> dict[int, list[int]]:
    """The pages under each door."""
    stems = {_INDEX.sub("", evidence.pages[door]): door for door in np.flatnonzero(doors).tolist()}
    rooms: dict[int, list[int]] = {}
    starts = tuple(stems) if len(stems) < 50 else ""
    for number, page in enumerate(evidence.pages):
        for end in _PARENT_END.finditer(f"{page}?") if page.startswith(starts) else ():
            if (door := stems.get(page[: end.start()], number)) != number:
                rooms.setdefault(door, []).append(number)
    return rooms
