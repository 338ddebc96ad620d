"""The slow work behind the Review pane. Runs on job threads."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from bayleaf.engine.errors import BayleafError
from bayleaf.engine.progress import Progress
from bayleaf.engine.recommend.defaults import LIST_LENGTH
from bayleaf.tui.actions.opening import on_disk
from bayleaf.tui.workspace import OpenModel, Origin

if TYPE_CHECKING:
    from bayleaf.engine import Model, Rules
    from bayleaf.engine.recommend.box.review import PageReview
    from bayleaf.engine.site.report import BoxReport


class SiteReview(NamedTuple):
    model: "Model"  # that all pages were last reviewed with
    pages: dict[str, "PageReview"]  # in the order of the list
    shares: tuple[float, float]  # of the pages that have a good box, and of the traffic
    all_full: bool


def review_site(
    opened: OpenModel,
    earlier: SiteReview | None,
    in_sight: Iterable[str],
    meanwhile: Callable[[SiteReview], object],
    progress: Progress,
) -> SiteReview:
    """After a change of rules the pages keep their order, so that the owner can work down the list.

    A rule for all pages takes seconds on a large site, so `meanwhile` first gets the pages in sight.
    """
    from bayleaf.engine.recommend.box.review import good_shares, review, review_page

    def renewed(pages: dict[str, "PageReview"], stale: Iterable[str]) -> dict[str, "PageReview"]:
        return pages | {page: review_page(opened.box, page) for page in stale if page in pages}

    model = opened.learned
    if not earlier:
        pages = {each.page: each for each in review(model, progress=progress)}
    elif (stale := _stale_pages(earlier, model.rules)) is not None:
        pages = renewed(earlier.pages, stale)
    else:
        public = {page: each for page, each in earlier.pages.items() if page not in opened.box.model.blocked}
        meanwhile(earlier._replace(pages=renewed(public, in_sight)))
        pages = public | {each.page: each for each in review(model, progress=progress)}
    all_full = all(each.good and len(each.recommendations) == LIST_LENGTH for each in pages.values())
    return SiteReview(model, pages, good_shares(pages.values()), all_full)


def _stale_pages(earlier: SiteReview, rules: "Rules") -> list[str] | None:
    """The pages whose own rules have changed, or None if the rules for all pages have."""
    from bayleaf.engine.pages.patterns import any_page

    before = earlier.model.rules
    if replace(before, box=()) != replace(rules, box=()):
        return None
    patterns = tuple(pattern for rule in {*before.box} ^ {*rules.box} for pattern in rule.pages)
    return list(filter(any_page(patterns, earlier.model.page_rule.host).match, earlier.pages))


def box_report(source: Origin, progress: Progress) -> "BoxReport | BayleafError":
    """Most logs have no events, which is no failure: the error says so, if the user asks."""
    from bayleaf.datasets.box_events import read_box_events
    from bayleaf.engine.site.report import report_box

    try:
        with on_disk(source) as readable:
            return report_box(read_box_events(readable.paths, progress, **source.event_options))
    except BayleafError as error:
        return error
