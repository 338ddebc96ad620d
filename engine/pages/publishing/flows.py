"""Finds the pages that people reach only through a form: the steps of a checkout, and a members' area."""

from typing import NamedTuple, Self

import numpy as np

from bayleaf.engine.kernels import Flags, Ints
from bayleaf.engine.pages.publishing import evidence as shown
from bayleaf.engine.pages.publishing.evidence import SEVERAL, Evidence
from bayleaf.engine.pages.publishing.hints import is_form, is_log_in_form

_MOST_STEPS = 5
_CHANCE = 0.001  # that nobody would begin a visit on a real page


class Ways(NamedTuple):
    """How visitors first came to the pages that no search leads to. A row is a pair of pages."""

    sources: Ints  # -1 for those who began their visit there
    pages: Ints
    taken: Ints  # by so many visitors, as are the next two
    by_form: Ints  # which they sent
    by_log_in: Ints
    # By their names. Like all that is per page here, these end with an entry for the source -1.
    forms: Flags  # carts too
    log_ins: Flags

    @classmethod
    def of(cls, evidence: Evidence) -> Self:
        views = evidence.views
        unsought = evidence.people(shown.FROM_SEARCH) + evidence.search_engines == 0
        unsought &= (evidence.visitors_per_page > 1) & ~evidence.home
        rows = np.flatnonzero(unsought[views.pages])
        rows = rows[np.unique(views.visitors[rows].astype(np.int64) << 32 | views.pages[rows], True)[1]]
        marks, sources = views.marks[rows], evidence.sources[rows]
        # A payment service, or another site's log-in, is the referrer of the step that follows it.
        sources = np.where((sources < 0) & (marks & shown.STEP != 0), views.pages[rows - 1], sources)
        pairs, codes, taken = np.unique(
            sources.astype(np.int64) << 32 | views.pages[rows], return_inverse=True, return_counts=True
        )
        sent = marks & shown.AFTER_FORM != 0
        logged_in = marks & ~views.marks[rows - 1] & shown.SIGNED_IN != 0
        by_form, by_log_in = (np.bincount(codes[each], minlength=len(pairs)) for each in (sent, logged_in))
        sources, pages = pairs >> 32, pairs & 0xFFFFFFFF
        forms, log_ins = np.zeros((2, len(evidence.pages) + 1), bool)
        used = (sources >= 0) & (taken + by_log_in > 1)  # the names on other ways change nothing
        for page in np.union1d(sources[used], pages[used]).tolist():
            forms[page], log_ins[page] = is_form(evidence.pages[page]), is_log_in_form(evidence.pages[page])
        return cls(sources, pages, taken, by_form, by_log_in, forms, log_ins)

    def into(self, counts: Ints | Flags) -> Ints:
        """For each page, the sum over the ways that lead to it."""
        return np.bincount(self.pages, counts, len(self.forms)).astype(np.intp)

    def out_of(self, counts: Ints | Flags) -> Ints:
        return np.bincount(self.sources % len(self.forms), counts, len(self.forms)).astype(np.intp)

    def main(self, share: float) -> Flags:
        """The ways from a page by which that share of the visitors came."""
        return np.asarray((self.sources >= 0) & (self.taken >= share * self.into(self.taken)[self.pages]))


def with_steps(evidence: Evidence, ways: Ways, confirmations: Flags) -> Flags:
    """Adds the steps of a checkout or a sign-up: after a cart or a form, and before a confirmation."""
    people = np.append(evidence.visitors_per_page, 0)
    arrivals = ways.into(ways.taken * ~ways.log_ins[ways.sources])  # some must log in on the way
    entrances = ways.into(ways.taken * (ways.sources < 0))
    busiest = np.full(len(people), 2)
    np.maximum.at(busiest, ways.sources, ways.taken)
    onward = ways.taken >= np.maximum(busiest, people / 3)[ways.sources]  # not aside, as to the terms of sale
    only_way = ways.into(ways.main(0.7)) > 0
    unentered = np.append(evidence.chance_of_no_entry < _CHANCE, False)
    found = np.append(confirmations, False) | _nameless_carts(evidence, ways, unentered) & ~ways.forms
    for _ in range(_MOST_STEPS):
        leads_there = found[ways.pages] & ways.main(0.5)
        leads_there &= ways.taken >= np.maximum(SEVERAL, people[ways.sources] / 3)
        is_sent = ways.out_of(leads_there & (ways.by_form * 2 >= ways.taken)) > 0
        earlier = (is_sent | (ways.out_of(leads_there) > 0) & unentered) & only_way
        from_flow = (found | ways.forms)[ways.sources]
        later = ways.into(ways.taken * from_flow) >= 0.8 * arrivals
        later &= (ways.into(from_flow & onward) > 0) & (entrances * 10 <= arrivals)
        if not (steps := (earlier | later) & ~found & ~ways.forms & ~ways.log_ins).any():
            break
        found |= steps
    return np.asarray(found[:-1])


def _nameless_carts(evidence: Evidence, ways: Ways, unentered: Flags) -> Flags:
    """Many pages lead to a cart, and it leads to a section whose pages people see in one order."""
    people = np.append(evidence.visitors_per_page, 0)
    in_order = ways.main(0.8) & (ways.taken >= np.maximum(SEVERAL, people[ways.sources] / 3))
    in_order &= unentered[ways.sources] & unentered[ways.pages]
    carts = np.zeros(len(people), bool)
    if in_order.any():
        first = in_order & (ways.out_of(in_order)[ways.pages] > 0)
        first &= (ways.into(ways.sources >= 0) >= SEVERAL)[ways.sources]
        first &= evidence.in_family(evidence.visitors_per_page > 0)[ways.pages] <= _MOST_STEPS
        for cart, step in zip(ways.sources[first].tolist(), ways.pages[first].tolist(), strict=True):
            # The chapters of a tutorial lie in the folder of its first page.
            carts[cart] = evidence.pages[cart].split("/")[:2] != evidence.pages[step].split("/")[:2]
    return carts


def landings(evidence: Evidence, ways: Ways, steps: Flags) -> Flags:
    """Where a log-in leads most who pass it. Its other readers had logged in before the log began.

    A form under any name counts as a log-in if the page that it leads to is the way to further pages.
    """
    people = np.append(evidence.visitors_per_page, 0)
    opens_more = ways.out_of(ways.main(0.5) & (ways.taken > 1) & ~steps[ways.pages]) > 0
    is_door = opens_more[ways.pages] & ~ways.forms[ways.pages] & (ways.by_form > 1)
    is_door &= ways.by_form.sum() * 4 < people.sum()  # on some sites, every link sends a form
    signs = ways.taken * ways.log_ins[ways.sources] + ways.by_log_in + ways.by_form * is_door
    passed = np.minimum(signs, ways.taken)
    if not (found := (signs > 1) & (passed * 4 >= people[ways.pages])).any():
        return np.zeros(len(evidence.pages), bool)
    sources = evidence.sources
    onward = np.append(evidence.per_page(sources[(sources >= 0) & (sources != evidence.views.pages)]), 0)
    found &= passed * 2 > onward[ways.sources]
    landed = (ways.into(found) > 0) & ~ways.log_ins & ~ways.forms & (people * 4 <= people.sum())
    return np.asarray(landed[:-1] & (evidence.people(shown.FROM_OUTSIDE) * 2 < people[:-1]))
