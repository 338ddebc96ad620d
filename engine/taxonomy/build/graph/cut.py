"""Chooses the nodes of a dendrogram that make the best tree of a size that people can read."""

import numpy as np

from bayleaf.engine.kernels import Flags, Floats, Ints
from bayleaf.engine.taxonomy.build.graph.linkage import Dendrogram
from bayleaf.engine.taxonomy.build.group import Group
from bayleaf.engine.taxonomy.build.limits import BRANCHES, FEWEST, most_in_leaf

_NOISE = 0.02  # differences between similarities matter less below this
_COST = 0.15  # the distinctness at which a large group pays its way
_OVERHEAD = 1.0  # what any category costs, however distinct
_LEAF = 0.22  # the distinctness of the dendrogram's leaves, which is not measured
_STRAYS = 0.2  # a sibling that is smaller than this share is strays, not a second topic,
_UNRELATED = 0.002  # unless it is no more alike than this
_CLOSE = 0.1  # the similarity at which a stray joins a sibling
_CROWDING = 0.2
_LARGE = 0.25  # a catch-all has over this share of the ads,
_LOOSE, _LIFT = 0.03, 2  # and their mean cosine is under this, and under this many times that of all ads


def cut_tree(tree: Dendrogram, vague: Flags, levels: int, branches: int, ads: int, split: bool) -> Group:
    """A tree whose members are the dendrogram's leaves. `vague` nodes do not become categories.

    `ads` counts those of the whole taxonomy. Unless the root must be `split`, it may have no children.

    `best[node, levels, slots]` is the most that a subtree can earn as at most `slots` siblings with `levels`
    levels. It either stands as one group, or leaves the slots to its two halves, which earns `opened`.
    """
    leaves, worth = len(tree.pairs) + 1, np.where(vague, -np.array(tree.sizes), _worth(tree))
    best = np.full((len(worth), levels + 1, BRANCHES + 1), -np.inf)
    opened = best.copy()
    undivided = -_crowding(tree, ads)
    best[:leaves, 1:, 1:] = worth[:leaves, None, None]
    rest = np.maximum(np.subtract.outer(np.arange(BRANCHES + 1), np.arange(BRANCHES + 1)), 0)
    for node, (left, right) in enumerate(tree.pairs, leaves):
        opened[node] = (best[left][:, None] + best[right][:, rest]).max(axis=2)
        whole = worth[node] + np.maximum(opened[node, :-1, -1], undivided[node])
        best[node, 1:, 1:] = np.maximum(opened[node, 1:, 1:], whole[:, None])

    def halves(node: int, levels: int, slots: int) -> list[Group]:
        left, right = tree.pairs[node - leaves]
        share = int((best[left, levels] + best[right, levels, rest[slots]]).argmax())
        return siblings(left, levels, share) + siblings(right, levels, slots - share)

    def siblings(node: int, levels: int, slots: int) -> list[Group]:
        if opened[node, levels, slots] >= best[node, levels, slots]:
            return halves(node, levels, slots)
        if opened[node, levels - 1, -1] > undivided[node]:
            return [Group(halves(node, levels - 1, BRANCHES))]
        below = [node]
        for inner in below:
            below += tree.pairs[inner - leaves] if inner >= leaves else ()
        return [Group(members=[leaf for leaf in below if leaf < leaves])]

    if opened[-1, levels, branches] > (-np.inf if split else undivided[-1]):
        return Group(halves(len(worth) - 1, levels, branches))
    everything = Group(members=list(range(leaves)))
    return Group([everything]) if split else everything


def _worth(tree: Dendrogram) -> Floats:
    """What each node earns as a category: its size times how much closer its ads are than its parent's."""
    leaves, sizes = len(tree.pairs) + 1, np.array(tree.sizes)
    heights = np.log(np.maximum([0.0] * leaves + tree.similarities, 0) + _NOISE)
    distinctness = np.zeros(len(sizes))
    for node, pair in enumerate(tree.pairs, leaves):
        for child, sibling in (pair, pair[::-1]):
            distinctness[child] += heights[child] - heights[node] if child >= leaves else _LEAF
            # A node that only takes in a few strays is still the same topic, so it inherits the credit.
            inherited = distinctness[child] * max(0, 1 - sizes[sibling] / sizes[child] / _STRAYS)
            inherited *= tree.similarities[node - leaves] > _UNRELATED
            distinctness[child] -= inherited
            distinctness[node] += inherited
    return np.asarray(sizes * (distinctness - _COST) - _OVERHEAD)


def _crowding(tree: Dendrogram, ads: int) -> Floats:
    """What each node costs if it has no subcategories: nothing, unless it has very many ads that differ."""
    sizes = np.array(tree.sizes)
    variety = 1 - np.minimum([1.0] * (len(tree.pairs) + 1) + tree.similarities, 1)
    excess = np.log(np.maximum(sizes / most_in_leaf(ads), 1))
    return np.asarray(_CROWDING * sizes * excess * variety)


def catch_alls(tree: Dendrogram, similarity: Floats) -> Flags:
    """The large nodes whose ads are hardly more alike than any two. They are only what was left over."""
    leaves, sizes = len(similarity), np.array(tree.sizes)
    between = similarity * sizes[:leaves] * sizes[:leaves, None]  # summed over the pairs of ads
    towards, inside, members = (
        dict(enumerate(between)),
        between.diagonal().tolist(),
        [[i] for i in range(leaves)],
    )
    for node, (left, right) in enumerate(tree.pairs, leaves):
        inside.append(inside[left] + inside[right] + 2 * towards[left][members[right]].sum())
        towards[node] = towards.pop(left) + towards.pop(right)
        members.append(members[left] + members[right])
    cohesion = np.array(inside) / sizes**2
    return np.asarray((sizes > _LARGE * sizes[-1]) & (cohesion < min(_LIFT * cohesion[-1], _LOOSE)))


def absorb_strays(group: Group, similarity: Floats, sizes: Ints) -> None:
    """Dissolve subcategories that are too small to be worth a name into the closest leaves beside them.

    Members that are like no leaf stand in the parent.
    """
    strays = [child for child in group.children if sizes[child.all_members()].sum() < FEWEST]
    members = [member for stray in strays for member in stray.all_members()]
    group.children = [child for child in group.children if child not in strays]
    for member in members:
        closeness = similarity[member] * sizes
        likeness = {
            leaf: closeness[leaf.members].sum() / max(sizes[leaf.members].sum(), 1) for leaf in group.leaves()
        }
        home = max(likeness, key=likeness.__getitem__)
        (home if likeness[home] >= _CLOSE else group).members.append(member)
    for child in group.children:
        absorb_strays(child, similarity, sizes)
    if len(group.children) == 1 and not group.members:
        group.children, group.members = group.children[0].children, group.children[0].members
