"""Turns the tree's arcs so that a page can have several parents, after Rebane and Pearl.

Neighbours of a page are its parents together if they depend on each other more once the page is known than
they did before. That excess, less the MDL cost of the larger table, is the worth of a set of parents. The
arcs are turned to give the greatest total worth, which also settles the arcs that follow from those of the
colliders.
"""

from collections import defaultdict
from itertools import combinations

import numpy as np

from bayleaf.engine.kernels import Floats, Ints
from bayleaf.engine.network.counts import Counts, log_likelihoods
from bayleaf.engine.network.graph import Graph
from bayleaf.engine.network.learn.scores import PENALTIES
from bayleaf.engine.progress import Progress

NEIGHBOURS = 32  # of a hub, only the strongest neighbours may be parents together
SETS = 8  # of each size, a page's best sets of parents that are kept and grown
FAMILIES_AT_ONCE = 20_000  # families counted between reports

Parents = tuple[int, ...]


def orient(counts: Counts, tree: Graph, max_parents: int, progress: Progress) -> Graph:
    worths = _colliders(counts, tree, max_parents, progress)

    # From the leaves up: the best that a page and all below it can do if the arc from above points
    # down to it (kept) or up from it (turned), and the parents that it then has.
    kept: dict[int, tuple[float, Parents]] = {}
    turned: dict[int, tuple[float, Parents]] = {}
    for page in reversed(tree.order):
        above = tuple(tree.parents[page])
        turning = {child: turned[child][0] - kept[child][0] for child in tree.children[page]}
        below = sum(kept[child][0] for child in turning)
        options = {(): 0.0, above: 0.0} | {(child,): 0.0 for child in turning} | worths.get(page, {})
        for parents, worth in options.items():
            best = kept if above and above[0] in parents else turned
            total = below + worth + sum(turning.get(parent, 0.0) for parent in parents)
            if page not in best or total > best[page][0] + 1e-6:
                best[page] = (total, parents)

    chosen: list[Parents] = [()] * tree.size
    for page in tree.order:
        points_down = any(page not in chosen[parent] for parent in tree.parents[page])
        chosen[page] = (kept if points_down else turned)[page][1]
    return Graph.of(chosen)


def _colliders(
    counts: Counts, tree: Graph, max_parents: int, progress: Progress
) -> dict[int, dict[Parents, float]]:
    """For each page, the sets of two or more neighbours that are worth having as parents."""

    def likelihoods(families: Ints) -> Floats:
        found = []
        for start in range(0, len(families), FAMILIES_AT_ONCE):
            progress.step("Turning the arcs", start, len(families))
            found.append(log_likelihoods(counts.states(families[start : start + FAMILIES_AT_ONCE])))
        return np.concatenate([np.zeros(0), *found])

    alone = likelihoods(np.arange(tree.size)[:, None])
    arcs = np.column_stack((tree.arc_parents, tree.arc_children))
    links: dict[int, dict[int, float]] = defaultdict(dict)
    for (one, other), link in zip(
        arcs.tolist(), (likelihoods(arcs) - alone[arcs[:, 1]]).tolist(), strict=True
    ):
        links[one][other] = links[other][one] = link
    strongest = {page: sorted(near, key=near.__getitem__)[-NEIGHBOURS:] for page, near in links.items()}

    penalty = PENALTIES["mdl"](counts.visits)
    worths: dict[int, dict[Parents, float]] = defaultdict(dict)
    families: list[tuple[int, ...]] = [
        (*pair, page) for page, near in strongest.items() for pair in combinations(sorted(near), 2)
    ]
    for size in range(2, max_parents + 1):
        cost = penalty * ((1 << size) - size - 1)
        found: dict[int, list[tuple[float, Parents]]] = defaultdict(list)
        for family, likelihood in zip(families, likelihoods(np.array(families)).tolist(), strict=True):
            parents, page = family[:-1], family[-1]
            worth = likelihood - alone[page] - sum(links[page][parent] for parent in parents) - cost
            if worth > 0:
                found[page].append((worth, parents))
        grown = set()
        for page, sets in found.items():
            for worth, parents in sorted(sets, reverse=True)[:SETS]:
                worths[page][parents] = worth
                grown |= {
                    (*sorted((*parents, more)), page) for more in strongest[page] if more not in parents
                }
        families = sorted(grown)
    return worths
