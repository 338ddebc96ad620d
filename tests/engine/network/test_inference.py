from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from bayleaf.engine.network.inference.junction_tree import JunctionInference
from bayleaf.engine.network.inference.sampling import SampledInference
from tests.engine.network.oracles import enumerated, network_of, random_network, random_polytree


def engines(network):
    """The two that serve networks with loops."""
    parts = network._graph, network._tables
    return JunctionInference.within(np.inf, *parts), SampledInference(*parts)


@pytest.mark.parametrize("make", [random_polytree, random_network])
def test_posteriors_equal_enumeration(make):
    rng = np.random.default_rng(0)
    for size in [*range(1, 12)] * 5:
        network = make(size, rng)
        assert network.exact
        for count in (0, 1, 2, 4, 12):
            evidence = rng.integers(size, size=count)  # with repeats
            assert network.posteriors(evidence) == pytest.approx(enumerated(network, evidence), abs=1e-10)


def test_the_densest_networks_of_25_pages_are_exact():
    rng = np.random.default_rng(1)
    network = random_network(25, rng, most=7)
    assert network.exact
    assert network.notes == []
    evidence = np.array([3, 20], np.int32)
    assert network.posteriors(evidence) == pytest.approx(engines(network)[1].posteriors(evidence), abs=0.05)


def test_the_approximation_is_near_the_exact_answer():
    rng, errors = np.random.default_rng(2), []
    for _ in range(10):
        exact, sampled = engines(random_network(30, rng))
        for count in (0, 1, 2, 4, 20):
            evidence = rng.permutation(30)[:count]
            errors.append(abs(exact.posteriors(evidence) - sampled.posteriors(evidence)))
    assert np.mean(errors) < 0.006
    assert np.max(errors) < 0.1


def test_the_approximation_resolves_pages_too_rare_to_be_drawn():
    network = network_of([[], [0], [1]], [[1e-5], [1e-7, 0.5], [1e-7, 0.5]])
    found = engines(network)[1].posteriors(np.zeros(0, int))
    assert found == pytest.approx(enumerated(network, []), rel=0.01)


def test_a_dense_network_says_that_it_is_approximate_and_always_answers_alike():
    network, again = (random_network(120, np.random.default_rng(3)) for _ in range(2))
    assert not network.exact
    assert "approximate" in network.notes[0]
    with ThreadPoolExecutor(4) as threads:
        answers = list(threads.map(network.posteriors, [[5, 70], [70, 5, 5]] * 10))
    assert all(np.array_equal(answer, again.posteriors([5, 70])) for answer in answers)


def test_a_chain_of_50_000_pages():
    size = 50_000
    network = network_of([[], *([page] for page in range(size - 1))], [[0.25], *[[0.1, 0.7]] * (size - 1)])
    found = network.posteriors([size - 1])
    assert found[::-1][:40] == pytest.approx(0.25 + 0.75 * 0.6 ** np.arange(40))
    assert found[0] == pytest.approx(0.25)


def test_thousands_of_observed_children_that_disagree_cancel_out():
    tables = [[0.3], *[[1e-6, 0.9]] * 1500, *[[0.9, 1e-6]] * 1500, [0.2, 0.6]]
    network = network_of([[], *[[0]] * 3001], tables)
    for engine in (network, *engines(network)):
        assert engine.posteriors(np.arange(1, 3001))[[0, -1]] == pytest.approx([0.3, 0.32], abs=2e-3)
        for evidence in (np.arange(1, 1501), np.arange(1501, 3001)):
            found = engine.posteriors(evidence)
            assert (found[evidence] == 1).all()
            assert 0 < np.delete(found, evidence).min() <= np.delete(found, evidence).max() < 1


def test_extreme_tables_and_much_evidence_give_probabilities():
    rng = np.random.default_rng(4)
    for make, size in [(random_polytree, 200), (random_network, 20), (random_network, 400)] * 5:
        shape = make(size, rng)
        parents = [shape.parents(page) for page in range(size)]
        network = network_of(parents, [rng.choice([1e-12, 1 - 1e-12], 1 << len(each)) for each in parents])
        for count in (0, 3, size // 2):
            evidence = rng.permutation(size)[:count]
            rest = np.delete(network.posteriors(evidence), evidence)
            assert ((rest > 0) & (rest < 1)).all()


@pytest.mark.parametrize(("make", "size"), [(random_polytree, 9), (random_network, 9), (random_network, 120)])
def test_evidence_outside_the_network_is_refused(make, size):
    with pytest.raises(IndexError):
        make(size, np.random.default_rng(5)).posteriors([size])
