"""Visits in, model out."""

from bayleaf.engine.errors import UsageError
from bayleaf.engine.network.learners import learn_network
from bayleaf.engine.network.network import Network
from bayleaf.engine.progress import Progress
from bayleaf.engine.recommend.blend.fitting import fit_blend
from bayleaf.engine.recommend.model import Model
from bayleaf.engine.recommend.names import (
    DEFAULT_LEARNER,
    LEARNERS,
    MAX_PARENTS,
    MIN_VISITORS,
    SEARCH_SECONDS,
)
from bayleaf.engine.visits import Visits


def learn(
    visits: Visits,
    learner: str = DEFAULT_LEARNER,
    *,
    pages: int | None = None,
    min_visitors: int = MIN_VISITORS,
    epsilon: float = 0.0,
    max_parents: int = MAX_PARENTS,
    seconds: float = SEARCH_SECONDS,
    progress: Progress | None = None,
) -> Model:
    """Learn from the `pages` most viewed pages (by default all) that `min_visitors` or more visitors saw."""
    check_learner(learner)
    visits = visits.most_viewed(pages, min_visitors)
    return learn_as_numbered(visits, learner, epsilon, max_parents, seconds, progress or Progress())


def learn_as_numbered(
    visits: Visits, learner: str, epsilon: float, max_parents: int, seconds: float, progress: Progress
) -> Model:
    """Learn from all of `visits.pages`, and keep their numbers."""

    def network_of(visits: Visits, progress: Progress) -> Network:
        structure = "mwst" if learner == "blend" else learner
        return learn_network(
            visits.matrix,
            structure,
            epsilon=epsilon,
            max_parents=max_parents,
            seconds=seconds,
            progress=progress,
        )

    blend = fit_blend(visits, network_of, progress) if learner == "blend" else None
    network = blend.network if blend else network_of(visits, progress)
    return Model(
        learner=learner,
        pages=list(visits.pages),
        network=network,
        visit_count=len(visits),
        visits_per_page=visits.visits_per_page,
        blend=blend,
        titles={page: visits.titles[page] for page in visits.pages if visits.titles.get(page)},
        gone=visits.gone.intersection(visits.pages),
        page_rule=visits.rule,
        ordered=visits.ordered,
        synthetic=visits.synthetic,
    )


def check_learner(learner: str) -> None:
    if learner not in LEARNERS:
        raise UsageError(f"There is no learner {learner!r}. Choose from {', '.join(LEARNERS)}.")
