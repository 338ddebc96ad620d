"""Visits in, model out."""

from collections.abc import Callable, Mapping
from functools import partial

from bayleaf.engine.content import with_content
from bayleaf.engine.errors import BayleafError, UsageError, check_choice
from bayleaf.engine.network.defaults import DEFAULT_PARENTS, SEARCH_SECONDS
from bayleaf.engine.network.learn.learners import STRUCTURES, learn_network
from bayleaf.engine.pages.content import PageContent
from bayleaf.engine.progress import Progress
from bayleaf.engine.recommend.blend.train.learner import fit_blend
from bayleaf.engine.recommend.defaults import DEFAULT_LEARNER, MIN_VISITORS
from bayleaf.engine.recommend.model import Model
from bayleaf.engine.recommend.ranking import NetworkLearner, PosteriorRanker, Ranker
from bayleaf.engine.visits import Visits

KEPT_TEXT = 500  # characters of each page, by which ads are matched to it


def _fit_posteriors(structure: str, visits: Visits, network_of: NetworkLearner, progress: Progress) -> Ranker:
    if not len(visits):
        raise BayleafError(f"The {structure} learner needs visits. Only the blend learns from content alone.")
    return PosteriorRanker(network_of(visits.matrix, structure, progress=progress))


_FITTERS: dict[str, Callable[[Visits, NetworkLearner, Progress], Ranker]] = {
    **{structure: partial(_fit_posteriors, structure) for structure in STRUCTURES},
    "blend": fit_blend,
}


def learn(
    visits: Visits | None = None,
    learner: str = DEFAULT_LEARNER,
    *,
    content: Mapping[str, PageContent] | None = None,
    pages: int | None = None,
    min_visitors: int = MIN_VISITORS,
    epsilon: float = 0.0,
    max_parents: int = DEFAULT_PARENTS,
    seconds: float = SEARCH_SECONDS,
    progress: Progress | None = None,
) -> Model:
    """Learn from the `pages` most viewed pages (by default all) that `min_visitors` or more visitors saw.

    The pages of `content` are modelled with or without visits, and the blend can learn from them alone.
    """
    check_choice("learner", learner, _FITTERS)
    if content is not None:
        visits = with_content(visits, content)
    if visits is None:
        raise UsageError("Give visits, `content=` or both to learn from.")
    visits = visits.most_viewed(pages, min_visitors)
    return learn_as_numbered(visits, learner, epsilon, max_parents, seconds, progress or Progress())


def learn_as_numbered(
    visits: Visits, learner: str, epsilon: float, max_parents: int, seconds: float, progress: Progress
) -> Model:
    """Learn from all of `visits.pages`, and keep their numbers."""
    network_of = partial(learn_network, epsilon=epsilon, max_parents=max_parents, seconds=seconds)
    content = {page: visits.content[page] for page in visits.pages if page in visits.content}
    starts, linked_from = visits.starts, visits.linked_from
    return Model(
        learner=learner,
        pages=list(visits.pages),
        ranker=_FITTERS[learner](visits, network_of, progress),
        visit_count=len(visits),
        visits_per_page=visits.visits_per_page,
        titles={page: visits.titles[page] for page in visits.pages if visits.titles.get(page)},
        gone=visits.gone.intersection(visits.pages),
        page_rule=visits.rule,
        ordered=visits.ordered,
        synthetic=visits.synthetic,
        images={page: each.image for page, each in content.items() if each.image},
        dates={page: each.date for page, each in content.items() if each.date},
        openings={page: each.text[:KEPT_TEXT] for page, each in content.items() if each.text},
        linked_from={page: linked_from[page] for page in visits.pages if page in linked_from},
        period=(int(starts.min()), int(starts.max())) if starts is not None and len(starts) else None,
    )
