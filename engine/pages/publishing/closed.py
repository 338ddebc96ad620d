"""Finds the pages of an otherwise open site that only its staff or its logged-in users may see."""

import re
from itertools import compress

import numpy as np

from bayleaf.engine.kernels import Flags, Floats, Ints
from bayleaf.engine.pages.publishing import evidence as shown
from bayleaf.engine.pages.publishing.answers import last_open, refusals
from bayleaf.engine.pages.publishing.evidence import MANY, SEVERAL, Evidence, Requests
from bayleaf.engine.pages.publishing.hints import is_gate, is_log_in, is_log_in_form

_PARENT_END = re.compile(r"(?<=[^/])[/?.]")  # /staff is above /staff/plans, /staff?tab=2 and /staff.php
_LEAST_OPEN = 5  # pages that guests read, which make a site an open one
_IN_SECTION = re.compile(r"[^/]{4}/[^?]|\?")  # not /inbox or /en/inbox, which have no pages like them
_INDEX = re.compile(r"(/index\.\w+|/)$")


def closed_pages(evidence: Evidence, gone: Flags, admin: Flags, landings: Flags) -> tuple[Flags, Flags]:
    """The pages that only logged-in users saw, and those that strangers are refused."""
    people, readers = evidence.visitors_per_page, evidence.readers
    named = (readers.marks & shown.LOGGED_IN) != 0  # for each row of `readers`: the log has a user name
    signed_in = (readers.marks & shown.SIGNED_IN) != 0
    log_ins = np.zeros(len(people), bool)
    if not evidence.from_server:  # a table of views shows the form, but not that it was sent
        log_ins[:] = list(map(is_log_in_form, evidence.pages))
        signed_in |= evidence.readers_of(log_ins)[readers.people]
        named &= ~named.all()  # its column "user" holds guests too
    if not (
        (named | signed_in).any() or (admin | landings).any() or evidence.answers.having(shown.REFUSED).any()
    ):
        return np.zeros(len(people), bool), np.zeros(len(people), bool)
    open_until = last_open(evidence)
    is_open = np.isfinite(open_until)
    asked, turned = refusals(evidence, open_until)
    forms, gates = _log_in_forms(evidence, asked), _gates(evidence)
    if gates.any():
        asked, turned = (each.where(~np.append(gates, False)[each.links]) for each in (asked, turned))
        signed_in &= ~evidence.readers_of(gates)[readers.people]

    asks = evidence.per_page(asked.pages)
    after_log_in = _favoured_by(evidence, signed_in, ~is_open & ~evidence.home & ~log_ins)
    after_log_in |= landings & ~is_open
    guarded = (evidence.per_page(readers.pages[named]) == people) | after_log_in
    guarded |= asks + evidence.per_page(turned.pages) > 0
    if _is_for_members(evidence, guarded & ~is_open, is_open, asks):
        asked, turned = Requests.none(), turned.where(turned.having(shown.LOGGED_IN))
        named[:], after_log_in[:] = False, False

    refused = _refused(evidence, asked, turned, open_until, gone)
    # Those who saw a closed page are insiders, and the other pages that only they saw are closed too.
    insiders = evidence.readers_of(refused | admin | after_log_in)[readers.people]
    may_be_closed = ~is_open & ~_listed_for_guests(evidence, insiders, is_open)
    only_insiders, beyond_chance = _only_seen_by(evidence, insiders)
    refused |= beyond_chance & may_be_closed & (people > 1)
    members_only, unlikely = _only_seen_by(evidence, named)
    if members_only.any():
        members_only &= unlikely | (evidence.in_family((people > 0) & ~members_only) == 0)
    members_only = members_only & ~is_open | after_log_in & may_be_closed
    for below in _below(evidence, members_only | refused).values():
        members_only[below] |= only_insiders[below] & may_be_closed[below]
    return members_only | forms | _behind(evidence, members_only | refused, is_open), refused


def _refused(evidence: Evidence, asked: Requests, turned: Requests, open_until: Floats, gone: Flags) -> Flags:
    """The pages where many are asked to log in or are turned away, and the pages below those."""
    people, is_open = evidence.visitors_per_page, np.isfinite(open_until)
    asks, turns = (_telling(evidence, each, open_until) for each in (asked, turned))
    refusing = (asks >= np.maximum(2, people / 20)) | (asks + turns >= np.maximum(2, people / 2))
    refusing &= (~is_open | (asks + turns >= 5)) & ~evidence.home & ~(gone & (is_open | (people > MANY)))
    refused = refusing.copy()
    for page, below in _below(evidence, refusing).items():
        if asks[page] >= 2:
            refused[below] |= ~is_open[below]
        elif people[page] or not is_open[below].any():  # a folder may only lack an index
            refused[below] |= ~is_open[below] & (people[below] <= 2 * max(people[page], turns[page]))
    return np.asarray(refused)


def _gates(evidence: Evidence) -> Flags:
    """Forms that anybody may pass, such as an age check: people who search for many pages get through."""
    answers = evidence.answers
    sent = answers.where(answers.having(shown.REDIRECTED) & (answers.links >= 0))
    searched = sent.where(sent.having(shown.FROM_SEARCH))
    passed = searched.where(searched.having(shown.CHALLENGED))
    gates = evidence.per_page(passed.last_of_each(passed.links).links) >= _LEAST_OPEN
    gates &= evidence.per_page(passed.links) * 2 >= evidence.per_page(searched.links)
    for form in np.unique(sent.links).tolist():
        gates[form] = (gates[form] or is_gate(evidence.pages[form])) and not is_log_in(evidence.pages[form])
    return np.asarray(gates)


def _listed_for_guests(evidence: Evidence, insiders: Flags, is_open: Flags) -> Flags:
    """The pages of a section that guests read, to which a page that guests read leads.

    On a site with an optional log-in, members read deeper than guests do. This holds only in a section
    that search engines hardly show: elsewhere they would have found the page, were it public.
    """
    readers, sources = evidence.readers, evidence.sources
    for_guests = evidence.per_page(readers.pages[~insiders]) >= SEVERAL
    listed = evidence.per_page(evidence.views.pages[np.append(for_guests, False)[sources]]) > 0
    listed &= evidence.in_family(for_guests) >= np.maximum(_LEAST_OPEN, 2 * evidence.in_family(is_open))
    listed &= evidence.in_family(evidence.answered(shown.CHALLENGED)) == 0
    listed[listed] = [bool(_IN_SECTION.search(page)) for page in compress(evidence.pages, listed)]
    return np.asarray(listed)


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
    if stray.sum() < SEVERAL:
        return since
    chance = every[stray].sum() / (every + people)[stray].sum()
    return np.asarray(since * ((since >= np.maximum(5, people)) & (chance**since < _by_chance(evidence))))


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


def _favoured_by(evidence: Evidence, insiders: Flags, among: Flags) -> Flags:
    """The pages where most readers are these, far beyond chance. Others logged in before the log began."""
    people, inside = evidence.visitors_per_page, evidence.per_page(evidence.readers.pages[insiders])
    favoured = among & (inside * 2 >= people) & (inside >= SEVERAL)
    chance = (inside[~favoured].sum() + 1) / (people[~favoured].sum() + 2)
    share = np.clip(inside / np.maximum(people, 1), 1e-9, 1 - 1e-9)
    surprise = share * np.log(share / chance) + (1 - share) * np.log((1 - share) / (1 - chance))
    return np.asarray(favoured & (chance < 0.25) & (np.exp(-people * surprise) < _by_chance(evidence)))


def _by_chance(evidence: Evidence) -> float:
    """How unlikely a page's readers must be. Among many pages, some have unlikely ones."""
    return min(0.005, 0.02 / max(int((evidence.visitors_per_page >= SEVERAL).sum()), 1))


def _only_seen_by(evidence: Evidence, insiders: Flags) -> tuple[Flags, Flags]:
    """The pages that have none but these readers, and those of them where that is hardly by chance."""
    people, inside = evidence.visitors_per_page, evidence.per_page(evidence.readers.pages[insiders])
    only = (inside == people) & (people > 0)
    chance = (inside[~only].sum() + 1) / (people[~only].sum() + 2)
    return only, only & (chance**people < _by_chance(evidence))


def _below(evidence: Evidence, tops: Flags) -> dict[int, list[int]]:
    """The pages under each of `tops`."""
    stems = {_INDEX.sub("", evidence.pages[top]): top for top in np.flatnonzero(tops).tolist()}
    below: dict[int, list[int]] = {}
    starts = tuple(stems) if len(stems) < 50 else ""
    for number, page in enumerate(evidence.pages):
        for end in _PARENT_END.finditer(f"{page}?") if page.startswith(starts) else ():
            if (top := stems.get(page[: end.start()], number)) != number:
                below.setdefault(top, []).append(number)
    return below
