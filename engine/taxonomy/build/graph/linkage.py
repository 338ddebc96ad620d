"""Average linkage in two stages: along the edges of a sparse graph, and then among the groups that remain."""

from typing import NamedTuple

import numpy as np

from bayleaf.engine.kernels import Floats, Ints
from bayleaf.engine.language.sparse import Matrix, largest, membership, scale_columns, scale_rows

_MERGED_PER_ROUND = 0.3


class Dendrogram(NamedTuple):
    """Nodes are numbered leaves first, and then in the order of merging, so the last is the root."""

    pairs: list[tuple[int, int]]  # the two nodes of each merge
    similarities: list[float]  # of each merge
    sizes: list[float]  # of each node


def coarsen(graph: Matrix, most: int) -> Ints:
    """A group for each node of a symmetric graph. Close pairs join until `most` are left, or no edge."""
    groups = np.arange(graph.shape[0])
    while (count := graph.shape[0]) > most:
        shares = 1 / np.bincount(groups)
        edges = largest(scale_columns(scale_rows(graph, shares), shares), 5).tocoo()
        order = np.argsort(-edges.data, kind="stable")
        wanted = min(count - most, int(count * _MERGED_PER_ROUND))
        joins, taken = np.arange(count), set[int]()
        for first, second in zip(edges.row[order].tolist(), edges.col[order].tolist(), strict=True):
            if first != second and first not in taken and second not in taken:
                joins[second] = first
                taken.update((first, second))
                if len(taken) == 2 * wanted:
                    break
        if not taken:
            break
        joined = np.unique(joins, return_inverse=True)[1]
        groups, summing = joined[groups], membership(joined)
        graph = summing @ graph @ summing.T.tocsr()
    return groups


def average_linkage(similarity: Floats, sizes: Ints) -> Dendrogram:
    """Merge groups of the given sizes by following chains of nearest neighbours. `similarity` is used up."""
    tree = Dendrogram([], [], sizes.astype(float).tolist())
    nodes = list(range(len(sizes)))  # the node that each row now stands for
    gone = np.zeros(len(sizes), similarity.dtype)  # minus infinity once merged away
    np.fill_diagonal(similarity, -np.inf)
    chain: list[int] = []
    while len(tree.pairs) < len(sizes) - 1:
        chain = chain or [int(gone.argmax())]
        last, row = chain[-1], similarity[chain[-1]] + gone
        best = int(row.argmax())
        if len(chain) < 2 or (row[best] > row[chain[-2]] and best not in chain):
            chain.append(best)
            continue
        other, chain = chain[-2], chain[:-2]
        first, second = tree.sizes[nodes[last]], tree.sizes[nodes[other]]
        tree.pairs.append((nodes[last], nodes[other]))
        tree.similarities.append(float(row[other]))
        tree.sizes.append(first + second)
        merged = (first * similarity[last] + second * similarity[other]) / (first + second)
        similarity[last] = similarity[:, last] = merged
        nodes[last], gone[other] = len(tree.sizes) - 1, -np.inf
    return tree
