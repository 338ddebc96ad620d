"""The recommender paper's two experiments, on public data.

python -m benchmarks.paper [learners] [epsilon] [whole_comparison]
"""

from bayleaf.datasets import read_visits
from bayleaf.engine import Progress, compare
from bayleaf.engine.network.counts import Counts
from bayleaf.engine.network.learn.mwst import spanning_tree
from bayleaf.engine.text import duration
from benchmarks.blend import PAGES
from benchmarks.harness import BAYLEAF, DATA, goal, run_parts, seconds, whole_process
from benchmarks.network import pyagrum_search

PAPER_LEARNERS = ("mwst", "polytree", "aic", "mdl")


def row(result):
    counts = " ".join(f"{accuracy:.3f}" for accuracy in result.accuracy.values())
    times = f"{duration(result.learn_seconds)}, {duration(result.query_seconds)} a query"
    return f"  {result.model:10} {result.mean:.3f}  by evidence {counts}  {result.arcs} arcs, {times}"


def learners():
    for name in PAGES:
        visits = read_visits(DATA / "clicks" / name)
        outcome = compare(visits, learners=PAPER_LEARNERS)
        print(f"{name}, {outcome.users} users", *map(row, outcome.results), f"  {outcome.verdict}", sep="\n")
        print("  With 20 users:", compare(visits, learners=PAPER_LEARNERS, users=20).verdict, flush=True)


def epsilon():
    visits = read_visits(DATA / "clicks" / "kosarak.spmf")
    counts = Counts(visits.most_viewed(6042).matrix)
    for share in (0, 0.0001, 0.001, 0.01):
        result = compare(visits, learners=["mwst"], pages=6042, epsilon=share).results[-1]
        spanning = seconds(lambda share=share: spanning_tree(counts, float(share), Progress()))
        print(f"epsilon {share}: spanning takes {duration(spanning)}.", *result.notes, "\n" + row(result))


def whole_comparison():
    msweb = DATA / "clicks" / "msweb.data"
    ours = min(whole_process(BAYLEAF, "compare", msweb)[0] for _ in range(2))
    theirs, _ = pyagrum_search(read_visits(msweb).most_viewed(100).matrix, "mdl")
    measured = f"{ours:.1f} s against {theirs:.1f} s"
    goal("`bayleaf compare` on msweb, within pyAgrum's time for one network", measured, ours <= theirs)


def main():
    run_parts(learners, epsilon, whole_comparison)


if __name__ == "__main__":
    main()
