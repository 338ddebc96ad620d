"""Chooses the nodes of a dendrogram that make the best tree of a size that people can read."""

from dataclasses import dataclass, field

import numpy as np

from bayleaf.engine.kernels import Floats
from bayleaf.engine.taxonomy.linkage import Dendrogram

LEVELS = 6
BRANCHES = 15
NOISE = 0.02
COST = 0.15
SMALL = 3.0
FAIR = 0.2
CAP = 9.0


@dataclass
class Group:
    """A category that has no name yet: either subgroups or the numbers of its members."""

    children: list["Group"] = field(default_factory=list)
    members: list[int] = field(default_factory=list)


def shape(tree: Dendrogram, members: list[list[int]], levels: int, branches: int) -> list[Group]:
    """The top-level groups. `members` are those of the dendrogram's leaves.

    `best[node, levels, slots]` is the most that a subtree can earn as at most `slots` siblings with `levels`
    levels. It either stands as one group, or leaves the slots to its two halves, which earns `opened`.
    """
    leaves, worth = len(members), _worth(tree)
    best = np.full((len(worth), levels + 1, BRANCHES + 1), -np.inf)
    opened = best.copy()
    best[:leaves, 1:, 1:] = worth[:leaves, None, None]
    rest = np.maximum(np.subtract.outer(np.arange(BRANCHES + 1), np.arange(BRANCHES + 1)), 0)
    for node, (left, right) in enumerate(tree.pairs, leaves):
        opened[node] = (best[left][:, None] + best[right][:, rest]).max(axis=2)
        whole = worth[node] + np.maximum(opened[node, :-1, -1], 0)
        best[node, 1:, 1:] = np.maximum(opened[node, 1:, 1:], whole[:, None])

    def halves(node: int, levels: int, slots: int) -> list[Group]:
        left, right = tree.pairs[node - leaves]
        share = int((best[left, levels] + best[right, levels, rest[slots]]).argmax())
        return siblings(left, levels, share) + siblings(right, levels, slots - share)

    def siblings(node: int, levels: int, slots: int) -> list[Group]:
        if opened[node, levels, slots] >= best[node, levels, slots]:
            return halves(node, levels, slots)
        if opened[node, levels - 1, -1] > 0:
            return [Group(halves(node, levels - 1, BRANCHES))]
        below = [node]
        for inner in below:
            below += tree.pairs[inner - leaves] if inner >= leaves else ()
        return [Group(members=[member for leaf in below if leaf < leaves for member in members[leaf]])]

    return halves(len(worth) - 1, levels, branches) if tree.pairs else [Group(members=members[0])]


def _worth(tree: Dendrogram) -> Floats:
    """What each node earns as a category: its size times how much closer its ads are than its parent's."""
    leaves, sizes = len(tree.pairs) + 1, np.array(tree.sizes)
    heights = np.log(np.maximum([0.0] * leaves + tree.similarities, 0) + NOISE)
    distinctness = np.zeros(len(sizes))
    for node, pair in enumerate(tree.pairs, leaves):
        for child, sibling in (pair, pair[::-1]):
            distinctness[child] += heights[child] - heights[node] if child >= leaves else COST * 1.5
            # A node that only takes in a few strays is still the same topic, so it inherits the credit.
            inherited = distinctness[child] * max(0, 1 - sizes[sibling] / sizes[child] / FAIR)
            distinctness[child] -= inherited
            distinctness[node] += inherited
    return sizes * (np.minimum(distinctness, CAP) - COST) - SMALL * COST
