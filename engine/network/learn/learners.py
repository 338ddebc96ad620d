"""The four ways to learn a network, behind one function."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

from bayleaf.engine.errors import BayleafError, UsageError, check_choice
from bayleaf.engine.network.counts import Counts
from bayleaf.engine.network.defaults import DEFAULT_PARENTS, SEARCH_SECONDS
from bayleaf.engine.network.graph import MAX_PARENTS
from bayleaf.engine.network.learn.mwst import SpanningTree, spanning_tree
from bayleaf.engine.network.learn.parameters import fit
from bayleaf.engine.network.learn.polytree import orient
from bayleaf.engine.network.learn.scores import PENALTIES, Scorer
from bayleaf.engine.network.learn.search import search
from bayleaf.engine.network.network import Network
from bayleaf.engine.progress import Progress
from bayleaf.engine.text import counted

ALWAYS_COUNTED = 1_000  # pages
PAIRS_IN_LONG_VISITS = 500_000_000
SEARCHED_PAGES = 25_000  # the search holds a bit for each pair of pages


@dataclass
class Learning:
    """What a learner is given, and what it has to tell."""

    counts: Counts
    epsilon: float
    max_parents: int
    seconds: float
    progress: Progress
    facts: dict[str, Any]

    def tell(self, note: str, **facts: Any) -> None:
        self.facts.update(facts, notes=[*self.facts.get("notes", ()), note])


def learn_network(
    matrix: "sparse.csr_array[Any]",
    learner: str,
    *,
    epsilon: float = 0.0,
    max_parents: int = DEFAULT_PARENTS,
    seconds: float = SEARCH_SECONDS,
    progress: Progress | None = None,
) -> Network:
    """`matrix` has a row per visit and an entry for each page that it viewed."""
    check_choice("learner", learner, STRUCTURES)
    if not 0 <= epsilon < 1:
        raise UsageError("`epsilon=` is a share of the visits: at least 0 and below 1.")
    if not 1 <= max_parents <= MAX_PARENTS:
        raise UsageError(f"`max_parents=` must be from 1 to {MAX_PARENTS}.")
    if not seconds > 0:
        raise UsageError("`seconds=` must be above 0.")
    lengths = np.diff(matrix.indptr)
    longest = _longest_affordable(lengths)
    crawls = int(np.count_nonzero(lengths > longest))
    counts = Counts(matrix[lengths <= longest] if crawls else matrix)
    learning = Learning(counts, epsilon, max_parents, seconds, progress or Progress(), {})
    if crawls:
        learning.tell(
            f"The network leaves out {counted(crawls, 'visit')} of more than {longest:,} pages, "
            "as the work of crawlers.",
            visits_left_out=crawls,
        )
    return STRUCTURES[learner](learning)


def _longest_affordable(lengths: Any) -> int:
    """Long visits are kept, the shortest first, while their pairs of pages stay within the budget."""
    long, repeats = np.unique(lengths[lengths > ALWAYS_COUNTED].astype(float), return_counts=True)
    affordable = np.cumsum(repeats * long * (long - 1) / 2) <= PAIRS_IN_LONG_VISITS
    return int(long[affordable].max(initial=ALWAYS_COUNTED))


def _skeleton(learning: Learning) -> SpanningTree:
    exact = spanning_tree(learning.counts, 0.0, learning.progress)
    if not learning.epsilon:
        return exact
    tree = spanning_tree(learning.counts, learning.epsilon, learning.progress)
    whole, kept = (fit(each.graph, each.states, {}).facts["mutual_information"] for each in (exact, tree))
    lost = max(whole - kept, 0.0)
    learning.tell(
        f"Epsilon saved {exact.pairs - tree.pairs:,} of {counted(exact.pairs, 'pair')}, and gave up "
        f"{lost:.4g} of {whole:.4g} nats of mutual information.",
        epsilon=learning.epsilon,
        pairs=exact.pairs,
        pairs_saved=exact.pairs - tree.pairs,
        information_given_up=lost,
    )
    return tree


def _mwst(learning: Learning) -> Network:
    tree = _skeleton(learning)
    return fit(tree.graph, tree.states, learning.facts)


def _polytree(learning: Learning) -> Network:
    graph = orient(learning.counts, _skeleton(learning).graph, learning.max_parents, learning.progress)
    return fit(graph, learning.counts.states, learning.facts)


def _searched(score: str, learning: Learning) -> Network:
    if learning.counts.size > SEARCHED_PAGES:
        raise BayleafError(
            f"The {score} learner takes at most {SEARCHED_PAGES:,} pages, not {learning.counts.size:,}. "
            "Keep the most viewed ones with `pages=`, or use another learner."
        )
    if learning.epsilon:
        learning.tell(f"Epsilon is for the tree learners; {score} does not use it.")
    penalty = PENALTIES[score](learning.counts.visits)
    graph, finished = search(
        Scorer(learning.counts, penalty, learning.max_parents), learning.seconds, learning.progress
    )
    if not finished:
        cause = "was cancelled" if learning.progress.cancelled else f"used up its {learning.seconds:g} s"
        learning.tell(f"The search {cause}, so it was cut short. This is the best network that it had found.")
    network = fit(graph, learning.counts.states, {**learning.facts, "cut_short": not finished})
    network.facts["score"] = network.facts["log_likelihood"] - penalty * network.facts["parameters"]
    return network


STRUCTURES: dict[str, Callable[[Learning], Network]] = {
    "mwst": _mwst,
    "polytree": _polytree,
    **{score: partial(_searched, score) for score in PENALTIES},
}
