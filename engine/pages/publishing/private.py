"""Finds the pages that are for some people only."""

import re

import numpy as np

from bayleaf.engine.kernels import Flags, Ints
from bayleaf.engine.pages.publishing import evidence as shown
from bayleaf.engine.pages.publishing.answers import refusals, strangers_served
from bayleaf.engine.pages.publishing.evidence import MANY, SEVERAL, Evidence
from bayleaf.engine.pages.publishing.hints import is_log_in
from bayleaf.engine.pages.secrets import has_token

_PARENT_END = re.compile(r"(?<=[^/])[/?.]")  # /staff is above /staff/plans, /staff?tab=2 and /staff.php
_INDEX = re.compile(r"(/index\.\w+|/)$")


def private_links(evidence: Evidence) -> Flags:
    """Addresses that were handed to their readers, who did not find them by links or from search."""
    people, reached = evidence.visitors_per_page, evidence.people(shown.REACHED)
    signed = evidence.people(shown.HAD_SECRET)
    # Without its token, /invoice?token=… would look like one page that many people read.
    needs_secret = (signed >= np.maximum(2, 0.8 * people)) & (evidence.search_engines < 2)
    needs_secret &= evidence.views_with(shown.HAD_SECRET) * 2 >= evidence.views_per_page
    needs_secret &= signed.sum() * 2 < people.sum()

    earned = (reached >= SEVERAL) | (people >= MANY)
    earned |= (people >= 2 * SEVERAL) & ((reached > 1) | (not evidence.has_referrers))
    doubtful = np.flatnonzero(~earned & ((people > 0) | (evidence.search_engines > 1)))
    random = np.zeros(len(people), bool)
    random[doubtful] = [has_token(evidence.pages[page]) for page in doubtful.tolist()]
    if random.any():  # some sites give all their pages such names
        usual = evidence.in_family(people * earned) * 2 >= evidence.in_family(
            people * (earned | (people >= 2))
        )
        usual &= evidence.in_family(earned) > 0
        if evidence.has_referrers:
            usual &= (reached > 0) | (evidence.in_family(earned) >= 5)
        random &= ~usual & (evidence.in_family(people) * 2 < people[~evidence.home].sum())

    unlinked = (reached == 0) & (people > 1) & (people < MANY) & (evidence.search_engines == 0)
    unlinked &= evidence.has_referrers and reached.sum() * 2 > people.sum()
    if unlinked.any():
        unlinked &= evidence.in_family(reached) * 5 < evidence.in_family(people)
    return np.asarray(needs_secret | random | unlinked)


def closed_pages(evidence: Evidence, gone: Flags, admin: Flags) -> tuple[Flags, Flags]:
    """On an otherwise open site: pages that only logged-in users saw, and those refused to strangers."""
    people, readers = evidence.visitors_per_page, evidence.readers
    logged_in = (readers.marks & shown.LOGGED_IN) != 0
    if not (logged_in.any() or admin.any() or evidence.answers.having(shown.REFUSED).any()):
        return np.zeros(len(people), bool), np.zeros(len(people), bool)
    last_open = evidence.latest(*strangers_served(evidence))
    is_open = np.isfinite(last_open)
    asked, turned = (each.where(each.times > last_open[each.pages]) for each in refusals(evidence))

    guarded = (evidence.per_page(readers.pages[logged_in]) == people) & ~is_open
    guarded |= (evidence.per_page(np.append(asked.pages, turned.pages)) > 0) & ~is_open
    if _is_for_members(evidence, guarded, evidence.per_page(asked.pages)):
        asked, turned = asked.where(asked.pages < 0), turned.where(turned.having(shown.LOGGED_IN))
        logged_in[:] = False

    asks, turns = evidence.per_page(asked.pages), evidence.per_page(turned.pages)
    doors = (asks >= np.maximum(2, people / 20)) | (asks + turns >= np.maximum(2, people / 2))
    doors &= ~is_open | (asks + turns >= 5)
    doors &= ~evidence.home & ~(gone & (is_open | (people > MANY)))
    refused = doors.copy()
    for door, rooms in _below(evidence, doors).items():
        # A folder that is never served may only lack an index, so its refusal says less about its pages.
        listing = not people[door] and asks[door] < 2
        if not listing or (not is_open[rooms].any() and turns[door] * 2 >= people[rooms].max()):
            refused[rooms] |= ~is_open[rooms]

    # Those who passed a door are staff, and so are the other pages that only they saw.
    staff = np.isin(readers.people, readers.people[(refused | admin)[readers.pages]])
    refused |= _only_seen_by(evidence, staff)[1] & ~is_open & (people > 1)
    members_only, unlikely = _only_seen_by(evidence, logged_in)
    if members_only.any():
        members_only &= unlikely | (evidence.in_family((people > 0) & ~members_only) == 0)
    return members_only & ~is_open, refused


def _is_for_members(evidence: Evidence, guarded: Flags, asks: Ints) -> bool:
    """Whether the pages behind the log-in are the site, and not just the workplace of its few staff."""
    views, readers = evidence.views_per_page, evidence.readers
    if (guarded & evidence.home & (asks >= 2)).any():
        return True
    inner = ~evidence.home
    busiest = np.argsort(-views, kind="stable")[:20].tolist()
    inner[busiest] &= np.array([not is_log_in(evidence.pages[page]) for page in busiest])
    members, everybody = (
        len(np.unique(readers.people[pages[readers.pages]])) for pages in (guarded & inner, inner)
    )
    return bool(
        views[guarded & inner].sum() * 2 >= views[inner].sum() and members >= min(MANY, everybody / 3)
    )


def _only_seen_by(evidence: Evidence, insiders: Flags) -> tuple[Flags, Flags]:
    """The pages that have none but these readers, and those of them where that is hardly by chance."""
    people, inside = evidence.visitors_per_page, evidence.per_page(evidence.readers.pages[insiders])
    only = (inside == people) & (people > 0)
    chance = (inside[~only].sum() + 1) / (people[~only].sum() + 2)
    return only, only & (chance**people < min(0.01, 0.1 / max((people >= SEVERAL).sum(), 1)))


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
