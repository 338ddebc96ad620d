"""Names the pages, and gives each the first reason that speaks against publishing it."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from bayleaf.engine.kernels import Flags
from bayleaf.engine.pages.addresses import split_host
from bayleaf.engine.pages.locating import without_ending
from bayleaf.engine.pages.naming import one_spelling, settle_host
from bayleaf.engine.pages.parameters import parameters_of, without
from bayleaf.engine.pages.publishing import evidence as shown
from bayleaf.engine.pages.publishing import hints, non_pages
from bayleaf.engine.pages.publishing.answers import gone
from bayleaf.engine.pages.publishing.evidence import Evidence
from bayleaf.engine.pages.publishing.parameters import WORD, idle_parameters
from bayleaf.engine.pages.publishing.private import closed_pages, private_links
from bayleaf.engine.pages.rule import PageRule
from bayleaf.engine.pages.secrets import has_token, masked

# Why a page is withheld, in the words that `inspect` prints.
PROBE = "probes"
CALL = "background calls"
SEARCH = "searches and blank forms"
ACTION = "action links"
CONFIRMATION = "confirmation pages"
ACCOUNT = "account and admin pages"
REFUSED = "pages closed to strangers"
LOGGED_IN = "logged-in pages"
PRIVATE_LINK = "private links"
PRIVATE = (ACCOUNT, REFUSED, LOGGED_IN, PRIVATE_LINK)

_BELOW_TOP = re.compile(r"(?<=[^/#])/.+")
_PASSES = 3  # over the parameters
_LEAST_SOURCES = 5  # pages that lead to one, for `linked_from`


class Verdict(NamedTuple):
    evidence: Evidence  # under the final names, with the views in their places
    rule: PageRule  # with the site's own host, and the parameters that proved idle
    withheld: dict[str, Flags]  # reason: its pages
    gone: Flags
    indexed: Flags  # public however few people saw them, since several search engines were served them
    warnings: list[str]

    @property
    def published(self) -> Flags:
        return np.asarray(~np.any(list(self.withheld.values()), 0))

    def examples(self, reason: str) -> list[str]:
        """The most viewed first. Of a private page, they show no more than the first part of its path."""
        views = self.evidence.views_per_page * self.withheld[reason]
        top = np.argsort(-views, kind="stable")[: min(np.count_nonzero(views), 20)].tolist()
        paths = (split_host(self.evidence.pages[page])[1] for page in top)
        cut = (_BELOW_TOP.sub("/...", path, count=1) if reason in PRIVATE else path for path in paths)
        return list(dict.fromkeys(map(masked, cut)))

    def linked_from(self) -> dict[str, float]:
        """The share of the pages that led to each page, where referrers show a tenth or more."""
        evidence, published = self.evidence, np.append(self.published, False)
        if not evidence.has_referrers:
            return {}
        sources, pages = evidence.sources, evidence.views.pages
        followed = published[sources] & published[pages] & (sources != pages)
        links = np.sort((sources.astype(np.int64) << 32 | pages)[followed])
        links = links[np.diff(links, prepend=-1) != 0]
        counts, leading = (
            evidence.per_page(links & 0xFFFFFFFF),
            np.count_nonzero(evidence.per_page(links >> 32)),
        )
        common = np.flatnonzero(counts >= max(_LEAST_SOURCES, leading / 10)).tolist()
        return {evidence.pages[page]: round(counts.item(page) / int(leading), 3) for page in common}


def judge(
    evidence: Evidence, rule: PageRule, known: Sequence[str] = (), named: Iterable[str] = ()
) -> Verdict:
    """`named` are addresses that the site's content vouches for. `known` names, if any, are followed."""
    names, rule, warnings = settle_host(evidence.pages, evidence.views_per_page, rule)
    evidence = evidence.renamed(names)
    vouched = {*known, *filter(None, map(rule.normalise, named))}
    if not known:
        owned = (page for page in evidence.pages if rule.public and rule.is_public(split_host(page)[1]))
        needed = {key for page in (*vouched, *owned) for key in parameters_of(page)}
        evidence, rule = _without_idle_parameters(evidence, rule, needed)

    # A spelling that redirects is gone, and the page lives on if another is served.
    is_gone = gone(evidence)
    live = np.isfinite(evidence.latest(evidence.answers.where(evidence.answers.having(shown.SERVED))))
    live = (live | (evidence.views_per_page > 0)) & ~is_gone
    names = one_spelling(evidence.pages, (evidence.views_per_page + 1) * live, set(known))
    withdrawn = set(compress(names, is_gone)).difference(compress(names, live))
    evidence = evidence.renamed(names)

    forced = _flags(evidence, lambda page: rule.is_public(split_host(page)[1])) if rule.public else False
    is_gone = _flags(evidence, withdrawn.__contains__) & ~np.asarray(forced)
    spared = evidence.home | forced | _flags(evidence, lambda page: page[0] != "/")
    if stems := set(map(without_ending, vouched)):
        spared |= _flags(evidence, lambda page: without_ending(page) in stems)
    withheld = {}
    for reason, flags in _objections(evidence, is_gone).items():
        withheld[reason], spared = flags & ~spared, spared | flags
    verdict = Verdict(evidence, rule, withheld, is_gone, is_gone, warnings)
    return verdict._replace(indexed=_indexed(evidence) & verdict.published & ~is_gone)


def _objections(evidence: Evidence, is_gone: Flags) -> dict[str, Flags]:
    searched = evidence.people(shown.FROM_SEARCH)
    sought = searched >= np.maximum(2, evidence.visitors_per_page / 4)  # whatever its name suggests
    suggested = np.array([hints.hint(page) or "" for page in evidence.pages], str)
    suggested[sought] = ""
    logged_in, refused = closed_pages(evidence, is_gone, suggested == hints.ADMIN)
    return {
        PROBE: (suggested == hints.PROBE) | non_pages.probes(evidence),
        ACCOUNT: np.isin(suggested, (hints.ACCOUNT, hints.ADMIN)),
        REFUSED: refused,
        LOGGED_IN: logged_in,
        CALL: non_pages.background_calls(evidence),
        SEARCH: (suggested == hints.SEARCH) | non_pages.search_results(evidence) & ~sought,
        ACTION: suggested == hints.ACTION,
        CONFIRMATION: (suggested == hints.CONFIRMATION) | non_pages.confirmations(evidence),
        PRIVATE_LINK: private_links(evidence),
    }


def _without_idle_parameters(
    evidence: Evidence, rule: PageRule, needed: set[str]
) -> tuple[Evidence, PageRule]:
    """The rule learns the keys, but not one person's invention, which may be any text."""
    people = Counter[str]()
    # Without one parameter, a page may turn out to be the bare page of another.
    for _ in range(_PASSES):
        if not (idle := idle_parameters(evidence, lambda key: key in needed or rule.keeps(key))):
            break
        marks = np.zeros(len(evidence.pages), np.int32)
        for number, page in enumerate(evidence.pages):
            for key in parameters_of(page).keys() & idle.keys() if "?" in page else ():
                marks[number] |= idle[key]
                people[key] += evidence.visitors_per_page.item(number)
        views, answers = (
            each._replace(marks=each.marks | marks[each.pages]) for each in (evidence.views, evidence.answers)
        )
        names = [without(idle, page) for page in evidence.pages]
        evidence = replace(evidence, views=views, answers=answers).renamed(names)
    shared = (key for key in sorted(people) if people[key] > 1 and WORD.fullmatch(key) and not has_token(key))
    return evidence, replace(rule, drop_parameters=(*rule.drop_parameters, *shared))


def _indexed(evidence: Evidence) -> Flags:
    """Crawlers try every sort order and filter, so an address with parameters needs a reader too."""
    indexed = evidence.search_engines >= 2
    unread = np.flatnonzero(indexed & (evidence.people(shown.REACHED) == 0))
    indexed[unread] = ["?" not in evidence.pages[page] for page in unread.tolist()]
    return indexed


def _flags(evidence: Evidence, test: Callable[[str], bool]) -> Flags:
    return np.fromiter(map(test, evidence.pages), bool, len(evidence.pages))
