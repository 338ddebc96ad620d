import math
from graphlib import CycleError, TopologicalSorter
from itertools import count, permutations

import numpy as np
import pytest
from scipy import sparse

from bayleaf.engine.errors import BayleafError
from bayleaf.engine.network.learn import search
from bayleaf.engine.network.learn.learners import learn_network
from bayleaf.engine.progress import Progress
from tests.engine.network.oracles import as_matrix, penalised, random_network, sample


def rows_of(size, visits, seed):
    rng = np.random.default_rng(seed)
    return sample(random_network(size, rng), visits, rng)


def one_move_away(parents, limit):
    for parent, child in permutations(range(len(parents)), 2):
        moved = [set(each) for each in parents]
        moved[child] ^= {parent}
        moved[parent] -= {child}
        try:
            TopologicalSorter(dict(enumerate(moved))).prepare()
        except CycleError:
            continue
        if len(moved[child]) <= limit:
            yield moved


@pytest.mark.parametrize(("learner", "penalty"), [("aic", 1), ("mdl", math.log(600) / 2)])
@pytest.mark.parametrize("limit", [1, 2, 4])
def test_the_score_is_right_and_no_move_improves_it(learner, penalty, limit):
    for seed in range(3):
        rows = rows_of(8, 600, seed)
        network = learn_network(as_matrix(rows), learner, max_parents=limit)
        parents = [network.parents(page) for page in range(8)]
        score = penalised(rows, parents, penalty)
        assert max(map(len, parents)) <= limit
        assert network.facts["score"] == pytest.approx(score)
        assert max(penalised(rows, moved, penalty) for moved in one_move_away(parents, limit)) < score + 1e-5
        assert not network.facts["cut_short"]


@pytest.mark.parametrize(("learner", "penalty"), [("aic", 1), ("mdl", math.log(2000) / 2)])
def test_the_score_is_at_least_pyagrums(learner, penalty, tmp_path):
    gum = pytest.importorskip("pyagrum")
    for seed in range(3):
        rows = rows_of(14, 2000, seed)
        header = ",".join(f"p{page}" for page in range(14))
        np.savetxt(tmp_path / "rows.csv", rows, "%d", ",", header=header, comments="")
        peer = gum.BNLearner(str(tmp_path / "rows.csv"))
        peer.useGreedyHillClimbing().useNoPrior().setMaxIndegree(4)
        found = (peer.useScoreAIC() if learner == "aic" else peer.useScoreBIC()).learnDAG()
        theirs = penalised(rows, [found.parents(page) for page in range(14)], penalty)
        assert learn_network(as_matrix(rows), learner).facts["score"] >= theirs - 1e-6


def test_more_time_never_gives_a_worse_network(monkeypatch):
    matrix, scores = as_matrix(rows_of(30, 1000, 0)), []
    for ticks in (1, 20, 100, 200, 300):
        monkeypatch.setattr(search, "monotonic", count().__next__)
        network = learn_network(matrix, "aic", seconds=ticks)
        assert network.facts["cut_short"]
        assert f"used up its {ticks} s" in network.notes[0]
        scores.append(network.facts["score"])
    assert scores == sorted(scores)
    assert scores[0] < scores[-1]


def test_a_cancelled_search_keeps_its_best_network(monkeypatch):
    monkeypatch.setattr(search, "monotonic", count().__next__)
    progress = Progress(lambda stage, done, total: done > 40 and progress.cancel())
    network = learn_network(as_matrix(rows_of(30, 1000, 0)), "mdl", seconds=1e6, progress=progress)
    assert "cancelled" in network.notes[0]
    assert len(network.arcs) > 10


def test_too_many_pages_are_refused_with_advice():
    with pytest.raises(BayleafError, match="`pages=`"):
        learn_network(sparse.eye_array(25_001, format="csr", dtype=bool), "aic")
