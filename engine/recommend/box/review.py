"""Every page's box, the weakest first, with the cause."""

from collections import Counter
from collections.abc import Collection
from typing import Any, NamedTuple

from bayleaf.engine.frames import ResultList
from bayleaf.engine.progress import Progress
from bayleaf.engine.recommend.box.roles import HOME
from bayleaf.engine.recommend.box.selection import Box
from bayleaf.engine.recommend.defaults import LIST_LENGTH
from bayleaf.engine.recommend.model import Model, Recommendation

GOOD_LINKS = 3  # the fewest in a good box


class PageReview(NamedTuple):
    page: str
    title: str | None
    visits: int
    cause: str  # of a box that is short or rests on words alone; otherwise empty
    recommendations: list[Recommendation]
    left_out: dict[str, str]  # related pages that the box passes over, and why
    good: bool  # it has enough links of its own

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {"recommendations": [each.to_json() for each in self.recommendations]}


def review(model: Model, n: int = LIST_LENGTH, progress: Progress | None = None) -> ResultList[PageReview]:
    """The shortest boxes come first, then those with the least behind them, then the most viewed pages."""
    box, progress, reviews = Box(model), progress or Progress(), []
    for done, page in enumerate(pages := box.model.public_pages):
        if done % 200 == 0:
            progress.step("Reviewing", done, len(pages))
        reviews.append(review_page(box, page, n))
    return ResultList(sorted(reviews, key=_strength), PageReview._fields)


def review_page(box: Box, page: str, n: int = LIST_LENGTH) -> PageReview:
    model, (answer, left_out) = box.model, box.select([page], n)
    visits = 0 if (number := model.number(page)) is None else int(model.visits_per_page[number])
    related = {name: why for name, why in left_out.items() if why != HOME}
    cause = _cause(model, page, visits, answer.recommendations, related, n)
    good = _is_good(box, page, answer.recommendations)
    return PageReview(page, model.titles.get(page), visits, cause, answer.recommendations, related, good)


def good_shares(reviews: Collection[PageReview]) -> tuple[float, float]:
    """The share of the pages that have a good box, and the share of the traffic."""
    good = [each.visits for each in reviews if each.good]
    return len(good) / max(len(reviews), 1), sum(good) / max(sum(each.visits for each in reviews), 1)


def _is_good(box: Box, page: str, shown: list[Recommendation]) -> bool:
    """A pin for all pages says nothing about this one, so it counts only where it would be shown anyway."""
    if sum(link.page not in box.model.pins for link in shown) < GOOD_LINKS <= len(shown):
        shown = box.without_pins.recommend([page], GOOD_LINKS)
    return len(shown) >= GOOD_LINKS


def _strength(each: PageReview) -> tuple[int, int, int]:
    found = [link for link in each.recommendations if not link.pinned]
    return len(found), sum(link.basis == "visits" for link in found), -each.visits


def _cause(
    model: Model, page: str, visits: int, shown: list[Recommendation], left_out: dict[str, str], n: int
) -> str:
    if len(shown) == n:
        by_words = all(each.basis == "content" for each in shown)
        return "Words alone: too few visits go on from it." if by_words else ""
    further = "further" if shown else "other"
    sentence = f"No {further} page is often viewed with it" if visits else "Nobody has viewed it yet"
    if model.ranker.words:
        source = "words" if page in model.titles else "address's words"
        sentence += f", and no {further} page shares its {source}"
    rule = model.rules.box_rule(page, model.page_rule.host)
    sentence += ", among those that its rules allow" * bool(rule.within or rule.same_section or rule.block)
    counts = ", ".join(f"{why} ({count})" for why, count in Counter(left_out.values()).most_common())
    return f"{sentence}, apart from those left out: {counts}." if counts else f"{sentence}."
