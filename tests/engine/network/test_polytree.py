import numpy as np

from bayleaf.engine.network.learn.learners import learn_network
from tests.engine.network.oracles import as_matrix, network_of, sample


def sampled(parents, visits=40_000):
    """Each viewed parent is one more chance for the page to be viewed."""
    tables = [
        [1 - 0.9 * 0.35 ** state.bit_count() for state in range(1 << len(each))] if each else [0.2]
        for each in parents
    ]
    return as_matrix(sample(network_of(parents, tables), visits, np.random.default_rng(0)))


def skeleton(network):
    return {frozenset(arc) for arc in network.arcs.tolist()}


def test_colliders_and_the_arcs_that_they_force_are_recovered():
    parents = [[4, 7], [0], [], [1, 2, 8], [], [3], [5], [], [], [1]]
    network = learn_network(sampled(parents), "polytree")
    assert [network.parents(page) for page in range(10)] == parents
    assert network.exact


def test_a_tree_gets_no_colliders():
    matrix = sampled([[], [0], [0], [0], [1], [1], [4], [6], [6]])
    network = learn_network(matrix, "polytree")
    assert np.array_equal(network.arcs, learn_network(matrix, "mwst").arcs)


def test_a_hub_keeps_its_parents_among_many_children():
    network = learn_network(sampled([[], [], [0, 1], *[[2]] * 25]), "polytree")
    assert (network.parents(2), len(network.children(2))) == ([0, 1], 25)


def test_a_hub_has_no_more_parents_than_allowed():
    matrix = sampled([*[[]] * 6, list(range(6))])
    for limit in (1, 3, 6):
        network = learn_network(matrix, "polytree", max_parents=limit)
        assert len(network.parents(6)) == limit
        assert skeleton(network) == skeleton(learn_network(matrix, "mwst"))
