"""The learners and their inference, beside DeeProb-kit and pyAgrum.

python -m benchmarks.network [trees] [memory] [search] [sizes] [approximation] [density] [--small]
"""

import math
import sys
import tempfile
import time
from functools import cache, partial
from pathlib import Path

import numpy as np

from bayleaf.datasets import read_visits
from bayleaf.engine import Visits, learn
from bayleaf.engine.network.counts import Counts
from bayleaf.engine.network.export import bif_names, to_bif
from bayleaf.engine.network.graph import Graph
from bayleaf.engine.network.inference.junction_tree import JunctionInference
from bayleaf.engine.network.inference.sampling import SampledInference
from bayleaf.engine.network.learn.learners import STRUCTURES, learn_network
from bayleaf.engine.network.learn.mwst import spanning_tree
from bayleaf.engine.network.learn.parameters import fit
from bayleaf.engine.network.learn.scores import PENALTIES
from bayleaf.engine.progress import Progress
from benchmarks.harness import BAYLEAF, DATA, goal, run_parts, seconds, whole_process

SMALL = "--small" in sys.argv  # a quick trial: the goals are not meant for these sizes
TREE_PAGES, SEARCH_PAGES = (300, 15) if SMALL else (6042, 100)
KOSARAK, MSWEB = "kosarak.spmf", "msweb.data"
SITES = (MSWEB, KOSARAK, "bms-webview-1.txt", "nasa-july.txt", "fifa.txt", "wikispeedia.txt")


@cache
def visits_of(name):
    return read_visits(DATA / "clicks" / name)


def queries(matrix, sizes):
    """For each size, up to so many pages of a visit that viewed five or more."""
    rng, long = np.random.default_rng(0), np.flatnonzero(np.diff(matrix.indptr) >= 5)
    return [rng.permutation(matrix[[rng.choice(long)]].indices)[:size] for size in sizes]


def each_seconds(answer, asked):
    return seconds(lambda: [answer(query) is None for query in asked]) / len(asked)


def trees():
    import pyagrum
    from deeprob.spn.structure.cltree import BinaryCLT

    visits = visits_of(KOSARAK)
    matrix = visits.most_viewed(TREE_PAGES).matrix
    ours = seconds(lambda: learn(visits, "mwst", pages=TREE_PAGES, min_visitors=1))
    dense, peer = matrix.toarray().astype(np.float32), BinaryCLT(list(range(TREE_PAGES)), root=0)
    theirs = seconds(partial(peer.fit, dense, [[0, 1]] * TREE_PAGES, alpha=0.01), repeats=1)
    del dense, peer
    measured = f"{ours:.3f} s against {theirs:.1f} s, {theirs / ours:.0f}x"
    goal(f"MWST at {TREE_PAGES:,} pages, 100x DeeProb-kit", measured, theirs >= 100 * ours)

    model, asked = (
        learn(visits, "mwst", pages=TREE_PAGES, min_visitors=1),
        queries(matrix, [1, 2, 3, 4] * 250),
    )
    ours = each_seconds(model.probabilities, [[model.pages[page] for page in query] for query in asked])
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "tree.bif").write_text(to_bif(model.network, model.pages))
        loaded, names = pyagrum.loadBN(f"{folder}/tree.bif"), bif_names(model.pages)
    engine, times, gap = pyagrum.LazyPropagation(loaded), [], 0.0
    for query in asked[:4]:
        start = time.perf_counter()
        engine.setEvidence({names[page]: 1 for page in query})
        engine.makeInference()
        found = [engine.posterior(name)[1] for name in names]
        times.append(time.perf_counter() - start)
        gap = max(gap, abs(model.network.posteriors(query) - found).max())
    theirs = min(times)
    measured = f"{ours * 1e6:.1f} us against {theirs:.2f} s, {theirs / ours:,.0f}x; they differ by {gap:.0e}"
    goal(f"All posteriors at {TREE_PAGES:,} pages, 10,000x pyAgrum", measured, theirs >= 10_000 * ours)

    for epsilon in (0.0, 0.0001, 0.001):
        taken = seconds(partial(spanning_tree, Counts(matrix), epsilon, Progress()))
        print(
            f"epsilon {epsilon}: spanning alone {taken:.3f} s.",
            *learn_network(matrix, "mwst", epsilon=epsilon).notes,
        )


def memory():
    with tempfile.TemporaryDirectory() as folder:
        options = ("--learner", "mwst", "--min-visitors", 1, "-o", f"{folder}/all.bayleaf")
        wall, megabytes = whole_process(BAYLEAF, "train", DATA / "clicks" / KOSARAK, *options)
    goal("All 21,144 kosarak pages in under 500 MB", f"{megabytes:.0f} MB, {wall:.1f} s", megabytes < 500)


def search():
    for name, learner in ((MSWEB, "aic"), (MSWEB, "mdl"), (KOSARAK, "aic"), (KOSARAK, "mdl")):
        visits = visits_of(name)
        ours = seconds(partial(learn, visits, learner, pages=SEARCH_PAGES))
        matrix = visits.most_viewed(SEARCH_PAGES).matrix
        network, (theirs, graph) = learn_network(matrix, learner), pyagrum_search(matrix, learner)
        facts = fit(graph, Counts(matrix).states, {}).facts
        score = facts["log_likelihood"] - PENALTIES[learner](len(visits)) * facts["parameters"]
        title = f"{learner} on {name}, {SEARCH_PAGES} pages"
        goal(
            f"{title}, 50x pyAgrum",
            f"{ours:.3f} s against {theirs:.1f} s, {theirs / ours:.0f}x",
            theirs >= 50 * ours,
        )
        measured = (
            f"{network.facts['score']:,.0f} ({len(network.arcs)} arcs) "
            f"against {score:,.0f} ({len(graph.arc_parents)} arcs)"
        )
        goal(f"{title}, a score as good", measured, network.facts["score"] >= score - 1e-6)


def pyagrum_search(matrix, learner):
    """The seconds that its greedy search takes, reading the file aside, and the arcs that it finds."""
    import pyagrum

    pages = range(matrix.shape[1])
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        header = ",".join(f"p{page}" for page in pages)
        np.savetxt(file.name, matrix.toarray(), "%d", ",", header=header, comments="")
        peer = pyagrum.BNLearner(file.name)
    peer.useGreedyHillClimbing().useNoPrior().setMaxIndegree(4)
    (peer.useScoreAIC if learner == "aic" else peer.useScoreBIC)()
    start = time.perf_counter()
    found = peer.learnDAG()
    return time.perf_counter() - start, Graph.of([sorted(found.parents(page)) for page in pages])


def sizes():
    print("learner   pages  learning  all posteriors (kosarak)")
    for pages in (SEARCH_PAGES, TREE_PAGES) if SMALL else (100, 1000, 6042):
        matrix = visits_of(KOSARAK).most_viewed(pages).matrix
        for learner in STRUCTURES:
            start = time.perf_counter()
            network = learn_network(matrix, learner)
            taken = time.perf_counter() - start
            query = each_seconds(network.posteriors, queries(matrix, [1, 2, 3, 4] * 10))
            kind = "exact" if network.exact else "approximate"
            print(f"{learner:8} {pages:6,} {taken:7.3f} s {query * 1e6:8,.1f} us, {kind}")


def approximation():
    """On each site's largest AIC network, in steps of 10 pages, whose exact posteriors are still in reach."""
    print("site               pages  evidence  mean error  in the top 8  worst  top 8 shared  hits lost")
    for name in SITES:
        for pages in range(SEARCH_PAGES, 0, -10):
            matrix = visits_of(name).most_viewed(pages).matrix
            arrays = learn_network(matrix, "aic").to_arrays()
            parts = Graph(arrays["parent_counts"], arrays["parents"]), arrays["tables"]
            if exact := JunctionInference.within(1 << 22, *parts):
                break
        sampled = SampledInference(*parts)
        for label, asked in (("1 to 4", [1, 2, 3, 4] * 25), ("5 to 50", [50] * 40)):
            rows = []
            for query in queries(matrix, asked):
                right, found = (np.delete(engine.posteriors(query), query) for engine in (exact, sampled))
                best, chosen, error = np.argsort(-right)[:8], np.argsort(-found)[:8], abs(right - found)
                if len(best):
                    lost = 1 - right[chosen].sum() / right[best].sum()
                    rows.append(
                        (error.mean(), error[best].mean(), np.isin(chosen, best).mean(), lost, error.max())
                    )
            (mean, top, shared, lost, _), worst = np.mean(rows, axis=0), np.max(rows, axis=0)[-1]
            errors = f"{mean:11.4f} {top:13.4f} {worst:6.3f}"
            print(f"{name:18} {pages:5} {label:>9} {errors} {shared:13.1%} {lost:10.2%}")


def density():
    for name, published in (("nltcs", -6.759), ("msweb", -10.193), ("kosarek", -11.490)):
        train, test = (
            Visits.from_matrix(
                np.loadtxt(DATA / "density" / f"{name}.{part}.csv.gz", np.int8, delimiter=",")
            ).matrix
            for part in ("train", "test")
        )
        found = {learner: learn_network(train, learner).log_likelihood(test) for learner in STRUCTURES}
        measured = ", ".join(f"{learner} {value:.3f}" for learner, value in found.items())
        goal(
            f"Test log-likelihood of MWST on {name} near {published}",
            measured,
            math.isclose(found["mwst"], published, abs_tol=0.01),
        )


def main():
    for learner in STRUCTURES:  # compile before timing
        learn_network(visits_of(MSWEB).most_viewed(10).matrix, learner)
    run_parts(trees, memory, search, sizes, approximation, density)


if __name__ == "__main__":
    main()
