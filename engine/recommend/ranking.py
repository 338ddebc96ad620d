"""What every way of recommending has in common, and the paper's way: the highest posteriors."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from bayleaf.engine.kernels import Flags, Floats, Ints, kernel
from bayleaf.engine.network.network import Network
from bayleaf.engine.recommend.arrays import Arrays
from bayleaf.engine.recommend.text.index import Neighbours
from bayleaf.engine.recommend.text.words import PageWords

NO_PAGE = -1
FILLER, BY_VISITS, BY_CONTENT = range(3)
NO_PAGES = np.empty(0, np.int32)
LEAST_LIFT = 1.2  # at which a network vouches for a page
MOST_STRANGERS = 8  # of the pages in a query that the model lacks, the latest are read


class Query(NamedTuple):
    evidence: Ints  # int32 page numbers, at least one: distinct, or for `next` the clicks in order
    n: int
    next: bool
    barred: Flags  # per page: never to be recommended
    pinned: Ints = NO_PAGES  # to lead the list; they are also barred, and not evidence
    strangers: Neighbours | None = None  # of evidence that the model lacks, numbered on from its last page


# A page, its probability and its basis; the evidence page that most drove it, the visits that viewed both,
# and their cosine; and up to two pages that lie between them. What it lacks is NO_PAGE or 0.
Ranked = tuple[int, float, int, int, int, float, int, int]


NetworkLearner = Callable[..., Network]  # `learn_network`, with the user's options


class Ranker(Protocol):
    """What a learner makes of the visits."""

    knows_order: ClassVar[bool]

    @property
    def network(self) -> Network: ...

    @property
    def notes(self) -> Sequence[str]:
        """What a user should know, beside the network's own notes."""

    @property
    def words(self) -> PageWords | None:
        """None if it does not read."""

    def vouches_for(self, ranked: Ranked) -> bool:
        """Whether the visits tie a page to its evidence firmly enough to show it."""

    def hubs(self) -> Ints:
        """The pages that visitors reach from all over the site."""

    def top(self, query: Query) -> Ints:
        """The best pages, best first."""

    def explained(self, query: Query) -> list[Ranked]:
        """The same pages, with probabilities and reasons."""

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        """All that it needs beside the network."""

    @classmethod
    def from_arrays(cls, arrays: Arrays, network: Network, ordered: bool, notes: Sequence[str]) -> Self:
        """Raises ValueError or KeyError for anything but a whole ranker."""


@dataclass(frozen=True, eq=False)
class PosteriorRanker:
    network: Network
    notes: Sequence[str] = ()
    knows_order: ClassVar[bool] = False
    words: PageWords | None = None

    def vouches_for(self, ranked: Ranked) -> bool:
        page, probability, basis, because, *_ = ranked
        lifted = basis == BY_VISITS and probability >= LEAST_LIFT * self.network.priors[page]
        return bool(lifted and self._groups[page] == self._groups[because])

    @cached_property
    def _groups(self) -> Ints:
        """Of pages joined by arcs that attract. Two arcs that repel raise a page too, but relate nothing."""
        from scipy.sparse import coo_array, csgraph

        arcs, size = self.network.attracting_arcs, self.network.size
        graph = coo_array((np.ones(len(arcs)), (arcs[:, 0], arcs[:, 1])), (size, size))
        return np.asarray(csgraph.connected_components(graph, directed=False)[1])

    def hubs(self) -> Ints:
        return NO_PAGES

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return {}

    @classmethod
    def from_arrays(cls, arrays: Arrays, network: Network, ordered: bool, notes: Sequence[str]) -> Self:
        return cls(network)

    def top(self, query: Query) -> Ints:
        return best_pages(self.network.posteriors(as_set(query.evidence)), query)

    def explained(self, query: Query) -> list[Ranked]:
        evidence = as_set(query.evidence)
        posteriors = self.network.posteriors(evidence)
        pages = best_pages(posteriors, query)
        probabilities = posteriors[pages]
        because = _drivers(evidence, probabilities, lambda rest: self.network.posteriors(rest)[pages])
        because[probabilities <= self.network.priors[pages]] = NO_PAGE
        return [
            (page, probability, FILLER if driver == NO_PAGE else BY_VISITS, driver, 0, 0.0, NO_PAGE, NO_PAGE)
            for page, probability, driver in zip(
                pages.tolist(), probabilities.tolist(), because.tolist(), strict=True
            )
        ]


def filler(page: int, probability: float) -> Ranked:
    return page, probability, FILLER, NO_PAGE, 0, 0.0, NO_PAGE, NO_PAGE


def as_set(pages: Ints) -> Ints:
    return np.array(sorted(set(pages.tolist())), np.int32)


def _drivers(evidence: Ints, scores: Floats, rescore: Callable[[Ints], Floats]) -> Ints:
    """For each score, the evidence page whose removal lowers it most."""
    without = np.array([rescore(evidence[evidence != page]) for page in evidence])
    raised = without.min(axis=0) < scores * (1 - 1e-9)
    return np.where(raised, evidence[without.argmin(axis=0)], NO_PAGE)


def best_pages(scores: Floats, query: Query) -> Ints:
    """The pinned pages, then the highest scores among pages that are neither evidence nor barred."""
    count = min(query.n, len(scores)) - len(query.pinned)
    best = highest(scores, query.evidence, query.barred, max(count, 0))
    return np.concatenate((query.pinned[: query.n], best)) if len(query.pinned) else best


@kernel
def highest(scores: Floats, evidence: Ints, barred: Flags, count: int) -> Ints:
    """Up to `count` pages by falling score. Ties go to the lower number, which is the more viewed page."""
    skipped = barred.copy()
    for page in evidence:
        skipped[page] = True
    best = np.empty(count + 1, np.int32)
    found, bar = 0, -np.inf
    for page in range(len(scores) if count else 0):
        if scores[page] > bar and not skipped[page]:
            place = found
            while place and scores[best[place - 1]] < scores[page]:
                best[place] = best[place - 1]
                place -= 1
            best[place] = page
            found = min(found + 1, count)
            if found == count:
                bar = scores[best[count - 1]]
    return best[:found]
