"""Finds private links: addresses that were handed to their readers, who did not find them as readers do."""

from operator import ne

import numpy as np

from bayleaf.engine.kernels import Flags
from bayleaf.engine.pages.publishing import evidence as shown
from bayleaf.engine.pages.publishing.evidence import MANY, SEVERAL, Evidence, groups
from bayleaf.engine.pages.publishing.hints import series
from bayleaf.engine.pages.secrets import has_token, without_codes

_DEVICES = 5  # that may open one mailed link: a phone, a laptop, a mail scanner or two


def private_links(evidence: Evidence) -> Flags:
    found = _signed(evidence) | _random(evidence) | _handed_out(evidence)
    return found | _unlinked(evidence) | _one_each(evidence) if evidence.has_referrers else found


def _signed(evidence: Evidence) -> Flags:
    """Without its token, /invoice?token=… would look like one page that many people read."""
    people, signed = evidence.visitors_per_page, evidence.people(shown.HAD_SECRET)
    needs_secret = (signed >= np.maximum(2, 0.8 * people)) & (evidence.search_engines < 2)
    needs_secret &= evidence.views_with(shown.HAD_SECRET) * 2 >= evidence.views_per_page
    return np.asarray(needs_secret & (signed.sum() * 2 < people.sum()))


def _random(evidence: Evidence) -> Flags:
    """Names with a token, unless enough people read them, or the site gives its pages such names."""
    people, reached = evidence.visitors_per_page, evidence.people(shown.REACHED)
    earned = (reached >= _DEVICES) | (people >= MANY) | (evidence.people(shown.FROM_SEARCH) >= SEVERAL)
    earned |= (evidence.search_engines > 1) & (evidence.people(shown.FROM_SEARCH) > 0)
    earned |= (people > _DEVICES) & ((reached > 1) | (not evidence.has_referrers))
    random = ~earned & ((people > 0) | (evidence.search_engines > 1))
    random[random] = [has_token(evidence.pages[page]) for page in np.flatnonzero(random).tolist()]
    if not random.any():
        return random
    family = evidence.in_family
    usual = (family(earned) > 0) & (family(people * earned) * 2 >= family(people * (people > 1)))
    established = usual & (family(earned) >= _DEVICES)
    usual |= family(reached > 1) >= _DEVICES  # different people follow links to the same pages
    whole_site = family(people) * 2 >= people[~evidence.home].sum()
    if evidence.has_referrers:
        usual |= family(evidence.people(shown.FROM_SEARCH)) >= np.maximum(MANY, family(people) / 5)
        usual &= (reached > 0) | established
        whole_site &= family(reached) * 2 >= family(people)
    return np.asarray(random & ~usual & ~whole_site)


def _handed_out(evidence: Evidence) -> Flags:
    """Names that differ only in short codes, where no link led to any and none has many readers."""
    people, reached = evidence.visitors_per_page, evidence.people(shown.REACHED)
    unlinked = (reached == 0) & (people > 1) & (people <= _DEVICES)
    if unlinked.sum() < SEVERAL:
        return np.zeros(len(people), bool)
    shapes = list(map(without_codes, evidence.pages))
    group, coded = groups(map(series, shapes)), np.fromiter(map(ne, shapes, evidence.pages), bool)
    found = reached + evidence.search_engines + people * (people > _DEVICES)
    pages, readers, finders = (np.bincount(group, each)[group] for each in (unlinked & coded, people, found))
    # How often the site's other pages are read without a link.
    chance = 1 - (reached.sum() - finders).clip(0) / (people.sum() - readers + 1)
    unfound = (finders * 20 <= readers) & (chance**readers < 0.001)
    return np.asarray((pages >= SEVERAL) & unfound & (people <= _DEVICES))


def _unlinked(evidence: Evidence) -> Flags:
    """What a few people opened without a link, as they did all pages like it, where most use links."""
    people, reached = evidence.visitors_per_page, evidence.people(shown.REACHED)
    unlinked = (reached == 0) & (people > 1) & (people < MANY) & (evidence.search_engines == 0)
    if not unlinked.any() or reached.sum() * 2 <= people.sum():
        return np.zeros(len(people), bool)
    return np.asarray(unlinked & (evidence.in_family(reached) * 5 < evidence.in_family(people)))


def _one_each(evidence: Evidence) -> Flags:
    """Numbered pages that nearly all have one reader, as orders do, and that no search ever led to."""
    people, found = evidence.visitors_per_page, evidence.people(shown.FROM_SEARCH) + evidence.search_engines
    unfound = (people > 0) & (found == 0)
    if found.sum() * 10 < people.sum() or not (unfound & (people > 1) & (people <= _DEVICES)).any():
        return np.zeros(len(people), bool)
    group = evidence.series_numbers
    pages, single, strangers = (np.bincount(group, each)[group] for each in (people > 0, people == 1, found))
    return np.asarray((single >= np.maximum(MANY, 0.8 * pages)) & (strangers == 0) & (people <= _DEVICES))
