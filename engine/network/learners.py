"""The four ways to learn a network, behind one function."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

from bayleaf.engine.errors import BayleafError, UsageError
from bayleaf.engine.network.counts import Counts
from bayleaf.engine.network.graph import MAX_PARENTS
from bayleaf.engine.network.mwst import Tree, spanning_tree
from bayleaf.engine.network.network import Network
from bayleaf.engine.network.parameters import fit
from bayleaf.engine.network.polytree import orient
from bayleaf.engine.network.scores import PENALTIES, Scorer
from bayleaf.engine.network.search import search
from bayleaf.engine.progress import Progress
from bayleaf.engine.text import counted

LONG_VISIT = 1_000  # pages
PAIRS_IN_LONG_VISITS = 500_000_000
SEARCHED_PAGES = 25_000  # the search holds a bit for each pair of pages


@dataclass
class Job:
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
    max_parents: int = 4,
    seconds: float = 60.0,
    progress: Progress | None = None,
) -> Network:
    """`matrix` has a row per visit and an entry for each page that it viewed."""
    if learner not in LEARNERS:
        raise UsageError(f"There is no learner {learner!r}. Choose from {', '.join(LEARNERS)}.")
    if not 0 <= epsilon < 1:
        raise UsageError("--epsilon is a share of the visits: at least 0 and below 1.")
    if not 1 <= max_parents <= MAX_PARENTS:
        raise UsageError(f"--max-parents must be from 1 to {MAX_PARENTS}.")
    if not seconds > 0:
        raise UsageError("--seconds must be above 0.")
    lengths = np.diff(matrix.indptr)
    longest = _longest_affordable(lengths)
    crawls = int(np.count_nonzero(lengths > longest))
    counts = Counts(matrix[lengths <= longest] if crawls else matrix)
    job = Job(counts, epsilon, max_parents, seconds, progress or Progress(), {})
    if crawls:
        job.tell(
            f"The network leaves out {counted(crawls, 'visit')} of more than {longest:,} pages, "
            "as the work of crawlers.",
            visits_left_out=crawls,
        )
    return LEARNERS[learner](job)


def _longest_affordable(lengths: Any) -> int:
    """Long visits are kept, the shortest first, while their pairs of pages stay within the budget."""
    long, repeats = np.unique(lengths[lengths > LONG_VISIT].astype(float), return_counts=True)
    affordable = np.cumsum(repeats * long * (long - 1) / 2) <= PAIRS_IN_LONG_VISITS
    return int(long[affordable].max(initial=LONG_VISIT))


def _skeleton(job: Job) -> Tree:
    exact = spanning_tree(job.counts, 0.0, job.progress)
    if not job.epsilon:
        return exact
    tree = spanning_tree(job.counts, job.epsilon, job.progress)
    whole, kept = (fit(each.graph, each.states, {}).facts["mutual_information"] for each in (exact, tree))
    lost = max(whole - kept, 0.0)
    job.tell(
        f"Epsilon saved {exact.pairs - tree.pairs:,} of {counted(exact.pairs, 'pair')}, and gave up "
        f"{lost:.4g} of {whole:.4g} nats of mutual information.",
        epsilon=job.epsilon,
        pairs=exact.pairs,
        pairs_saved=exact.pairs - tree.pairs,
        information_given_up=lost,
    )
    return tree


def _mwst(job: Job) -> Network:
    tree = _skeleton(job)
    return fit(tree.graph, tree.states, job.facts)


def _polytree(job: Job) -> Network:
    graph = orient(job.counts, _skeleton(job).graph, job.max_parents, job.progress)
    return fit(graph, job.counts.states, job.facts)


def _searched(score: str, job: Job) -> Network:
    if job.counts.size > SEARCHED_PAGES:
        raise BayleafError(
            f"The {score} learner takes at most {SEARCHED_PAGES:,} pages, and there are {job.counts.size:,}. "
            "Keep the most viewed ones with --pages, or use another learner."
        )
    if job.epsilon:
        job.tell(f"Epsilon is for the tree learners; {score} does not use it.")
    penalty = PENALTIES[score](job.counts.visits)
    graph, finished = search(Scorer(job.counts, penalty, job.max_parents), job.seconds, job.progress)
    if not finished:
        cause = "was cancelled" if job.progress.cancelled else f"used up its {job.seconds:g} s"
        job.tell(f"The search {cause}, so it was cut short. This is the best network that it had found.")
    network = fit(graph, job.counts.states, {**job.facts, "cut_short": not finished})
    network.facts["score"] = network.facts["log_likelihood"] - penalty * network.facts["parameters"]
    return network


LEARNERS: dict[str, Callable[[Job], Network]] = {
    "mwst": _mwst,
    "polytree": _polytree,
    **{score: partial(_searched, score) for score in PENALTIES},
}
