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
    # The rest have an entry for each page, and a last one for the source -1.
    people: Ints
    forms: Flags  # named like a form or a cart
    log_ins: Flags  # named like a log-in form

    @classmethod
    def of(cls, evidence: Evidence) -> Self:
        views = evidence.views
        unsought = evidence.people(shown.FROM_SEARCH) + evidence.search_engines == 0
        unsought &= (evidence.visitors_per_page > 1) & ~evidence.home
        rows = np.flatnonzero(unsought[views.pages])
        _, first_views = np.unique(_paired(views.visitors[rows], views.pages[rows]), return_index=True)
        rows = rows[first_views]
        marks, sources = views.marks[rows], evidence.sources[rows]
        # A payment service, or another site's log-in, is the referrer of the step that follows it.
        sources = np.where((sources < 0) & (marks & shown.STEP != 0), views.pages[rows - 1], sources)
        steps = _paired(sources, views.pages[rows])
        pairs, taken = np.unique(steps, return_counts=True)
        sent = marks & shown.AFTER_FORM != 0
        logged_in = marks & ~views.marks[rows - 1] & shown.SIGNED_IN != 0
        by_form, by_log_in = (
            np.bincount(np.searchsorted(pairs, steps[each]), minlength=len(pairs))
            for each in (sent, logged_in)
        )
        sources, pages = pairs >> 32, pairs & 0xFFFFFFFF
        forms, log_ins = np.zeros((2, len(evidence.pages) + 1), bool)
        used = (sources >= 0) & (taken + by_log_in > 1)  # the names on other ways change nothing
        for page in np.union1d(sources[used], pages[used]).tolist():
            forms[page], log_ins[page] = is_form(evidence.pages[page]), is_log_in_form(evidence.pages[page])
        people = np.append(evidence.visitors_per_page, 0)
        return cls(sources, pages, taken, by_form, by_log_in, people, forms, log_ins)

    def into(self, counts: Ints | Flags) -> Ints:
        """For each page, the sum over the ways that lead to it."""
        return np.bincount(self.pages, counts, len(self.forms)).astype(np.intp)

    def out_of(self, counts: Ints | Flags) -> Ints:
        return np.bincount(self.sources % len(self.forms), counts, len(self.forms)).astype(np.intp)

    def main(self, share: float) -> Flags:
        """The ways from a page by which that share of the visitors came."""
        return np.asarray((self.sources >= 0) & (self.taken >= share * self.into(self.taken)[self.pages]))

    def well_used(self) -> Flags:
        """The ways that several people took, and a third of those who saw their source."""
        return np.asarray(self.taken >= np.maximum(SEVERAL, self.people[self.sources] / 3))


def _paired(first: Ints, second: Ints) -> Ints:
    """One number for each pair, with `first` in its upper 32 bits."""
    return np.asarray(first.astype(np.int64) << 32 | second)


def with_steps(evidence: Evidence, ways: Ways, confirmations: Flags) -> Flags:
    """Adds the steps of a checkout or a sign-up: after a cart or a form, and before a confirmation."""
    unentered = np.append(evidence.chance_of_no_entry < _CHANCE, False)
    found = np.append(confirmations, False) | _nameless_carts(evidence, ways, unentered) & ~ways.forms
    for _ in range(_MOST_STEPS):
        neighbours = _steps_before(found, ways, unentered) | _steps_after(found | ways.forms, ways)
        if not (steps := neighbours & ~found & ~ways.forms & ~ways.log_ins).any():
            break
        found |= steps
    return np.asarray(found[:-1])


def _steps_before(steps: Flags, ways: Ways, unentered: Flags) -> Flags:
    """The pages with one way in that lead on to a step, and either send a form or begin no visit."""
    leads_there = steps[ways.pages] & ways.main(0.5) & ways.well_used()
    sends_form = ways.out_of(leads_there & (ways.by_form * 2 >= ways.taken)) > 0
    has_one_way_in = ways.into(ways.main(0.7)) > 0
    return np.asarray((sends_form | (ways.out_of(leads_there) > 0) & unentered) & has_one_way_in)


def _steps_after(steps: Flags, ways: Ways) -> Flags:
    """The pages to which a step leads on, and which few reach in any other way."""
    arrivals = ways.into(ways.taken * ~ways.log_ins[ways.sources])  # some must log in on the way
    entrances = ways.into(ways.taken * (ways.sources < 0))
    busiest = np.full(len(ways.people), 2)
    np.maximum.at(busiest, ways.sources, ways.taken)
    # The way forward is a page's busiest. Others lead aside, as to the terms of sale.
    forward = ways.taken >= np.maximum(busiest, ways.people / 3)[ways.sources]
    from_step = steps[ways.sources]
    mostly_from_steps = ways.into(ways.taken * from_step) >= 0.8 * arrivals
    return np.asarray(mostly_from_steps & (ways.into(from_step & forward) > 0) & (entrances * 10 <= arrivals))


def _nameless_carts(evidence: Evidence, ways: Ways, unentered: Flags) -> Flags:
    """Many pages lead to a cart, and it leads to a section whose pages people see in one order."""
    in_order = ways.main(0.8) & ways.well_used() & unentered[ways.sources] & unentered[ways.pages]
    carts = np.zeros(len(ways.people), bool)
    first = in_order & (ways.out_of(in_order)[ways.pages] > 0)
    first &= (ways.into(ways.sources >= 0) >= SEVERAL)[ways.sources]
    if first.any():
        first &= evidence.in_family(evidence.visitors_per_page > 0)[ways.pages] <= _MOST_STEPS
        for cart, step in zip(ways.sources[first].tolist(), ways.pages[first].tolist(), strict=True):
            # The chapters of a tutorial lie in the folder of its first page.
            carts[cart] = evidence.pages[cart].split("/")[:2] != evidence.pages[step].split("/")[:2]
    return carts


def landings(evidence: Evidence, ways: Ways, steps: Flags) -> Flags:
    """Where a log-in leads most who pass it. Its other readers had logged in before the log began.

    A form under any name counts as a log-in if the page that it leads to is the way to further pages.
    """
    people = ways.people
    opens_more = ways.out_of(ways.main(0.5) & (ways.taken > 1) & ~steps[ways.pages]) > 0
    is_door = opens_more[ways.pages] & ~ways.forms[ways.pages] & (ways.by_form > 1)
    is_door &= ways.by_form.sum() * 4 < people.sum()  # on some sites, every link sends a form
    signs = ways.taken * ways.log_ins[ways.sources] + ways.by_log_in + ways.by_form * is_door
    passed = np.minimum(signs, ways.taken)
    if not (found := (signs > 1) & (passed * 4 >= people[ways.pages])).any():
        return np.zeros(len(evidence.pages), bool)
    sources = evidence.sources
    onward = np.append(evidence.per_page(sources[(sources >= 0) & (sources != evidence.views.pages)]), 0)
    found &= passed * 2 > onward[ways.sources]  # most who left the form came here
    landed = (ways.into(found) > 0) & ~ways.log_ins & ~ways.forms
    # A log-in may also lead back to a public page: one that much of the site sees, or that others link to.
    is_public = (people[:-1] * 4 > people.sum()) | (evidence.people(shown.FROM_OUTSIDE) * 2 >= people[:-1])
    return np.asarray(landed[:-1] & ~is_public)
