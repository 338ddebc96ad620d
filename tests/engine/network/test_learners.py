"""What holds for every learner."""

import json

import numpy as np
import pytest
from scipy import sparse

from bayleaf.engine.errors import Cancelled, UsageError
from bayleaf.engine.network.learn.learners import STRUCTURES, learn_network
from bayleaf.engine.network.network import Network
from bayleaf.engine.progress import Progress
from tests.engine.network.oracles import as_matrix, log_joint, random_network, sample

every_learner = pytest.mark.parametrize("learner", STRUCTURES)


def same(one, other):
    ours, theirs = one.to_arrays(), other.to_arrays()
    return all(np.array_equal(ours[name], theirs[name]) for name in ours)


@every_learner
def test_the_order_of_visits_does_not_matter(learner):
    rng = np.random.default_rng(0)
    rows = np.tile(rng.random((40, 35)) < 0.15, (3, 2))  # full of ties
    assert same(*(learn_network(as_matrix(each), learner) for each in (rows, rng.permutation(rows))))


@every_learner
@pytest.mark.parametrize(
    "rows", [[[1]], [[0]], [[1, 1]], [[1, 0, 1], [1, 0, 0]], np.eye(4), np.zeros((0, 3))]
)
def test_tiny_inputs_give_probabilities_that_can_be_stored(learner, rows):
    network = learn_network(as_matrix(rows), learner)
    assert ((network.priors > 0) & (network.priors < 1)).all()
    facts = json.loads(json.dumps(network.facts, allow_nan=False))
    assert same(network, Network.from_arrays(network.to_arrays(), facts))


@every_learner
def test_tables_and_likelihood_follow_the_visits(learner):
    rng = np.random.default_rng(1)
    rows = sample(random_network(9, rng), 20_000, rng)
    network = learn_network(as_matrix(rows), learner)
    assert network.log_likelihood(as_matrix(rows)) == pytest.approx(log_joint(network, rows).mean())
    assert network.log_likelihood(as_matrix(rows)) == pytest.approx(
        network.facts["log_likelihood"] / 20_000, 1e-3
    )
    assert network.priors == pytest.approx(rows.mean(axis=0), abs=0.02)


def test_a_crawlers_visit_is_left_out():
    people = sparse.random_array((3000, 100_000), density=3e-5, rng=2, format="csr").astype(bool)
    network = learn_network(sparse.vstack([people, as_matrix(np.ones((1, 100_000)))], "csr"), "mwst")
    assert network.facts["visits_left_out"] == 1
    assert "1 visit of" in network.facts["notes"][0]
    assert same(network, learn_network(people, "mwst"))


def test_long_visits_count_while_they_are_affordable():
    rows = np.arange(3000) < np.array([[3000], [1500], [10]])
    assert "visits_left_out" not in learn_network(as_matrix(rows), "mwst").facts


@pytest.mark.parametrize("learner", ["mwst", "polytree"])
def test_a_tree_learner_can_be_cancelled(learner):
    progress = Progress()
    progress.cancel()
    with pytest.raises(Cancelled):
        learn_network(as_matrix(np.eye(3)), learner, progress=progress)


@pytest.mark.parametrize(
    "options",
    [
        {"learner": "x"},
        {"epsilon": 1},
        {"epsilon": np.nan},
        {"max_parents": 0},
        {"max_parents": 11},
        {"seconds": 0},
    ],
)
def test_bad_options_are_refused(options):
    with pytest.raises(UsageError):
        learn_network(as_matrix(np.eye(3)), **{"learner": "aic", **options})
