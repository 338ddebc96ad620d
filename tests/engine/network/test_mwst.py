import numpy as np
import pytest
from scipy import sparse

from bayleaf.engine.network.learn import mwst
from bayleaf.engine.network.learn.learners import learn_network
from tests.engine.network.oracles import as_matrix, dense_information, spanned


def random_rows(rng):
    """From nearly empty to nearly full, with constant, equal and opposite pages."""
    size = rng.integers(1, 40)
    rows = rng.random((rng.integers(1, 120), size)) < rng.random(size) ** rng.choice([0.3, 1, 4, 12])
    for page, other in rng.integers(size, size=(rng.integers(4), 2)):
        rows[:, page] = rows[:, other] ^ (rng.random() < 0.5)
    return rows


def test_total_information_is_that_of_a_dense_spanning_tree():
    rng = np.random.default_rng(0)
    for _ in range(300):
        rows = random_rows(rng)
        network, information = learn_network(as_matrix(rows), "mwst"), dense_information(rows)
        assert network.facts["mutual_information"] == pytest.approx(spanned(information), abs=1e-10)
        for parent, child in network.arcs:
            strength, attracts = network.arc(parent, child)
            assert strength == pytest.approx(information[parent, child], abs=1e-12)
            assert attracts == (np.cov(rows[:, parent], rows[:, child])[0, 1] > 0)


def test_epsilon_spans_only_frequent_pairs_and_reports_the_cost():
    rng = np.random.default_rng(1)
    for _ in range(100):
        rows, epsilon = random_rows(rng), rng.choice([1e-9, 0.05, 0.25, 0.5])
        frequent = (1.0 * rows.T @ rows) / len(rows) > epsilon
        network, information = (
            learn_network(as_matrix(rows), "mwst", epsilon=epsilon),
            dense_information(rows),
        )
        kept = spanned(information * frequent)
        assert all(frequent[parent, child] for parent, child in network.arcs)
        assert network.facts["mutual_information"] == pytest.approx(kept, abs=1e-10)
        assert network.facts["information_given_up"] == pytest.approx(spanned(information) - kept, abs=1e-10)
        assert network.facts["pairs_saved"] == np.triu(~frequent, 1).sum()


def test_only_exact_independence_makes_a_root():
    rows = np.array([[a, a, b, 1, 0] for a in (0, 1) for b in (0, 0, 1)] * 100_000)
    assert learn_network(as_matrix(rows), "mwst").roots == [0, 2, 3, 4]
    rows[0, 2] = 1
    assert learn_network(as_matrix(rows), "mwst").roots == [0, 3, 4]


def test_pausing_to_report_does_not_change_the_tree(monkeypatch):
    matrix = sparse.random_array((500, 60), density=0.05, rng=2, format="csr").astype(bool)
    whole = learn_network(matrix, "mwst").arcs
    monkeypatch.setattr(mwst, "WORK_BETWEEN_REPORTS", 1)
    assert np.array_equal(learn_network(matrix, "mwst").arcs, whole)


@pytest.mark.parametrize(
    ("name", "published", "within"),
    [("nltcs", -6.759, 0.001), ("msweb", -10.193, 0.01), ("kosarek", -11.490, 0.01)],
)
def test_log_likelihood_on_the_density_benchmark(public_data, name, published, within):
    train, test = (
        as_matrix(np.loadtxt(public_data / "density" / f"{name}.{part}.csv.gz", np.int8, delimiter=","))
        for part in ("train", "test")
    )
    assert learn_network(train, "mwst").log_likelihood(test) == pytest.approx(published, abs=within)
