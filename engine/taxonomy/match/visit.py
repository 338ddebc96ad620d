"""The ads that suit a visit: the pages viewed so far, and those that the model expects."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import TypeVar

from bayleaf.engine.pages.content import PageContent
from bayleaf.engine.recommend.model import Model
from bayleaf.engine.taxonomy.match.matcher import AdMatch, CategoryMatch, Match, Matcher, withheld
from bayleaf.engine.taxonomy.match.rules import AdRules

_VIEWED_PAGES = 4
_FADING = 0.7  # a viewed page's weight against that of the one after it
_PREDICTED_PAGES = 3
_PREDICTED_WEIGHT = 0.5  # of all the predicted pages together
_NOT_WORDS = re.compile(r"^(https?:)?//[^/]*|\.[a-z]{3,4}$|[\W_]+")

_Scored = TypeVar("_Scored", AdMatch, CategoryMatch)


def ads_for_visit(
    matcher: Matcher,
    model: Model,
    viewed: Sequence[str],
    n: int = 5,
    saved_pages: Mapping[str, PageContent] | None = None,
    rules: AdRules | None = None,
) -> Match:
    """`viewed` is in click order. The ads are shown on its last page, so that one decides what may be."""
    names = [_name(model, address) for address in viewed]
    here = (names[-1] or viewed[-1]) if viewed else ""
    current = content_of(here, model, saved_pages)
    placement = matcher.placement(current, rules, here)
    if isinstance(reason := matcher.recall(current, placement.policy, 2 * n), str):
        return withheld(reason)

    def matched(weights: dict[str, float]) -> list[tuple[Match, float]]:
        read = (
            matcher.recall(content_of(page, model, saved_pages), placement.policy, 2 * n) for page in weights
        )
        found = (matcher.fill(placement, reading, 2 * n) for reading in read)
        return [(match, weight) for match, weight in zip(found, weights.values(), strict=True) if match.ads]

    interests = _interests(model, names)
    matches = matched({page: _FADING**age for age, page in enumerate(interests[:_VIEWED_PAGES])})
    # A guess at the next page must not bring ads to a page that is known to suit none.
    if matches or not current.text:
        matches += matched(_expected(model, interests))
    if not matches:
        return withheld()
    total = sum(weight for _, weight in matches)
    ads = _pooled((each.ad.id, each, weight / total) for match, weight in matches for each in match.ads)
    categories = _pooled((each.id, each, w / total) for match, w in matches for each in match.categories)
    distinct = islice(placement.distinct(enumerate(each.ad for each in ads)), n)
    return Match(categories[:3], [ads[place] for place in distinct])


def content_of(page: str, model: Model, saved_pages: Mapping[str, PageContent] | None = None) -> PageContent:
    """The saved page, or else its title, the words of its path and the opening that the model keeps."""
    if saved_pages and page in saved_pages:
        return saved_pages[page]
    title = f"{model.titles.get(page, '')} {_NOT_WORDS.sub(' ', page)}".strip()
    return PageContent(title, text=model.openings.get(page, ""))


def _name(model: Model, address: str) -> str | None:
    number = model.number(address)
    return model.page_rule.normalise(address) if number is None else model.pages[number]


def _interests(model: Model, names: Sequence[str | None]) -> list[str]:
    """The latest page first. Those that the rules block, such as the cart, say nothing of interests."""
    latest = [name for name in dict.fromkeys(reversed(names)) if name]
    blocked = model.rules.blocked(latest, model.page_rule.host)
    return [page for page, out in zip(latest, blocked, strict=True) if not out]


def _expected(model: Model, interests: Sequence[str]) -> dict[str, float]:
    """The pages that are likeliest to come next, and their weights."""
    expected = [each for each in model.recommend(interests[::-1]) if each.because and not each.pinned]
    likeliest = {each.page: each.probability for each in expected[:_PREDICTED_PAGES]}
    mass = sum(likeliest.values())
    return {page: _PREDICTED_WEIGHT * chance / mass for page, chance in likeliest.items() if chance}


def _pooled(found: Iterable[tuple[str, _Scored, float]]) -> list[_Scored]:
    """Each id once, with the weighted sum of its scores, the best first."""
    firsts: dict[str, _Scored] = {}
    scores: dict[str, float] = {}
    for id, each, weight in found:
        firsts.setdefault(id, each)
        scores[id] = scores.get(id, 0) + weight * each.score
    return [replace(firsts[id], score=scores[id]) for id in sorted(scores, key=lambda id: -scores[id])]
