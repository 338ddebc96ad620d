"""Slow, plain answers to check the engine against."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.special import logsumexp, xlogy

from bayleaf.engine.network.network import Network


def as_matrix(rows):
    return sparse.csr_array(np.asarray(rows, bool))


def network_of(parents, tables):
    arcs = sum(map(len, parents))
    arrays = {
        "parent_counts": np.array([len(each) for each in parents]),
        "parents": np.array([parent for each in parents for parent in each], int),
        "tables": np.concatenate(tables),
        "strengths": np.zeros(arcs),
        "attracts": np.ones(arcs, bool),
    }
    return Network.from_arrays(arrays, {})


def with_random_tables(parents, rng):
    return network_of(parents, [rng.beta(0.7, 0.7, 1 << len(each)).clip(1e-3, 0.999) for each in parents])


def random_polytree(size, rng):
    parents, names = [[] for _ in range(size)], rng.permutation(size).tolist()
    for page in range(1, size):
        if rng.random() < 0.9:
            one, other = rng.permutation([names[page], names[rng.integers(page)]]).tolist()
            parents[one].append(other)
    return with_random_tables(parents, rng)


def random_network(size, rng, most=4):
    parents, names = [None] * size, rng.permutation(size)
    for place, page in enumerate(names):
        parents[page] = rng.permutation(names[:place])[: rng.integers(most // 2, most + 1)].tolist()
    return with_random_tables(parents, rng)


def chances(network, page, rows):
    parents = network.parents(page)
    return network.table(page)[rows[:, parents] @ (1 << np.arange(len(parents)))]


def log_joint(network, rows):
    each = np.column_stack([chances(network, page, rows) for page in range(network.size)])
    return np.log(np.where(rows, each, 1 - each)).sum(axis=1)


def enumerated(network, evidence):
    rows = np.arange(1 << network.size)[:, None] >> np.arange(network.size) & 1
    rows = rows[rows[:, evidence].all(axis=1)]
    logs = log_joint(network, rows)
    return np.exp(logs - logsumexp(logs)) @ rows


def sample(network, visits, rng):
    rows, left = np.zeros((visits, network.size), int), set(range(network.size))
    while left:
        page = min(page for page in left if left.isdisjoint(network.parents(page)))
        rows[:, page] = rng.random(visits) < chances(network, page, rows)
        left.remove(page)
    return rows


def dense_information(rows):
    sides = (1.0 - rows, 1.0 * rows)
    total = 0
    for one in sides:
        for other in sides:
            joint = one.T @ other / len(rows)
            total += xlogy(joint, joint) - xlogy(joint, np.outer(one.mean(axis=0), other.mean(axis=0)))
    return total


def spanned(weights):
    """The weight of a maximum spanning tree."""
    return len(weights) - 1 - minimum_spanning_tree(np.triu(1 - weights, 1)).sum()


def penalised(rows, parents, penalty):
    total = 0
    for page, given in enumerate(parents):
        counts = np.zeros((1 << len(given), 2))
        np.add.at(counts, (rows[:, sorted(given)] @ (1 << np.arange(len(given))), rows[:, page]), 1)
        total += xlogy(counts, counts / counts.sum(axis=1, keepdims=True).clip(1)).sum() - penalty * len(
            counts
        )
    return total
