import subprocess
import sys

import numpy as np
import pytest

from bayleaf.engine.network.network import Network
from tests.engine.network.oracles import network_of, random_network, random_polytree


@pytest.fixture
def network():
    return network_of([[], [0], [0, 1]], [[0.5], [0.1, 0.2], [0.3, 0.4, 0.5, 0.6]])


def test_the_graph_can_be_walked(network):
    assert (network.roots, network.children(0), network.parents(2)) == ([0], [1, 2], [0, 1])
    assert network.arcs.tolist() == [[0, 1], [0, 2], [1, 2]]
    assert network.table(1).tolist() == [0.1, 0.2]


@pytest.mark.parametrize(
    "damage",
    [
        {"parents": [2, 0, 1]},
        {"parents": [1, 0, 1]},
        {"parents": [0, 0, 0]},
        {"parents": [0, 0, 3]},
        {"parents": [0, 0, -1]},
        {"parents": [0.0, 0.0, 1.0]},
        {"parent_counts": [0, 1, 1]},
        {"parent_counts": [[0, 1, 2]]},
        {"parent_counts": [0, 1, 60]},
        {"tables": [0.5] * 6},
        {"tables": [0.5] * 6 + [1.0]},
        {"tables": [0.5] * 6 + [np.nan]},
        {"tables": None},
        {"strengths": [0.1]},
        {"attracts": ["a", "b", "c"]},
    ],
)
def test_damaged_arrays_are_refused(network, damage):
    arrays = network.to_arrays() | {name: np.array(values) for name, values in damage.items()}
    with pytest.raises(ValueError, match="damaged"):
        Network.from_arrays(arrays, {})


@pytest.mark.parametrize("facts", [[], {"notes": "text"}, {"notes": [1]}])
def test_damaged_facts_are_refused(network, facts):
    with pytest.raises(ValueError, match="damaged"):
        Network.from_arrays(network.to_arrays(), facts)


def test_a_flipped_bit_is_refused_or_harmless():
    rng, refused = np.random.default_rng(0), 0
    for make in [random_polytree, random_network] * 200:
        arrays = make(7, rng).to_arrays()
        damaged = arrays[rng.choice(["parent_counts", "parents", "tables"])].view(np.uint8)
        damaged[rng.integers(len(damaged))] ^= 1 << int(rng.integers(8))
        try:
            found = Network.from_arrays(arrays, {}).posteriors([3])
        except ValueError:
            refused += 1
        else:
            assert ((found > 0) & (found <= 1)).all()
    assert 0 < refused < 400


def test_querying_imports_no_learner():
    code = "import sys, bayleaf.engine.network.network; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"scipy.sparse", "bayleaf.engine.network.counts"} & set(loaded)
