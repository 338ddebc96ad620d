"""The network's posteriors for a few pages, at a cost that does not grow with the site.

In a tree, evidence says less with every arc that it crosses. So it is passed towards the root only until it
has faded, and each page looks towards the root only as far as anything there could matter to it.
"""

from typing import NamedTuple, Self

import numpy as np

from bayleaf.engine.kernels import Floats, Ints, subkernel
from bayleaf.engine.network.network import Network

TOLERANCE = 1e-5  # the relative change that counts as none
SUREST_RATIO = 1e150

# Columns of `PageTree.chances`: that the page is viewed if its parent is not, if it is, and overall.
WITHOUT_PARENT, WITH_PARENT, PRIOR = range(3)

# Columns of the `beliefs` that a query borrows. They are 0 until it knows them, and again when it is done.
RATIO = 0  # how much likelier the evidence below a page is if the page was viewed
KNOWN = 1  # the page's posterior
BELIEFS = 2


class PageTree(NamedTuple):
    parents: Ints  # a root is its own
    chances: Floats

    @classmethod
    def of(cls, network: Network) -> Self:
        """Raises ValueError if a page has several parents."""
        parents, tables = network.as_tree()
        return cls(parents.astype(np.int32), np.column_stack((tables, network.priors)))


@subkernel
def posteriors_of(tree: PageTree, beliefs: Floats, clicks: Ints, pages: Ints) -> Floats:
    """Of `pages`, given that the `clicks` were viewed. Clicks on pages that the tree lacks say nothing."""
    parents, chances = tree
    for click in clicks:
        if click < len(parents) and beliefs[click, KNOWN] == 0:
            _observe(parents, chances, beliefs, click)
    found = np.empty(len(pages))
    for place in range(len(pages)):
        found[place] = beliefs[pages[place], KNOWN] = _posterior(parents, chances, beliefs, pages[place])
    for page in pages:
        beliefs[page, KNOWN] = 0
    for click in clicks:
        if click < len(parents):
            _forget(parents, beliefs, click)
    return found


@subkernel
def _observe(parents: Ints, chances: Floats, beliefs: Floats, page: int) -> None:
    """Add one viewed page to the ratios above it. Nothing passes through another viewed page."""
    before, after = _ratio(beliefs[page, RATIO]), SUREST_RATIO
    beliefs[page, RATIO], beliefs[page, KNOWN] = after, 1
    while beliefs[parents[page], KNOWN] == 0:
        unviewed, viewed = chances[page, WITHOUT_PARENT], chances[page, WITH_PARENT]
        change = (viewed * after + 1 - viewed) * (unviewed * before + 1 - unviewed)
        change /= (unviewed * after + 1 - unviewed) * (viewed * before + 1 - viewed)
        if abs(change - 1) < TOLERANCE:  # as it is at a root
            break
        page = parents[page]
        before = _ratio(beliefs[page, RATIO])
        beliefs[page, RATIO] = after = min(max(before * change, 1 / SUREST_RATIO), SUREST_RATIO)


@subkernel
def _ratio(stored: float) -> float:
    return stored if stored > 0 else 1.0


@subkernel
def _posterior(parents: Ints, chances: Floats, beliefs: Floats, page: int) -> float:
    """It is `low + slope * ` the posterior of `page`, which climbs."""
    low, slope, least = 0.0, 1.0, TOLERANCE * chances[page, PRIOR]
    while abs(slope) > least:
        if beliefs[page, KNOWN] > 0:
            return float(low + slope * beliefs[page, KNOWN])
        unviewed, viewed = chances[page, WITHOUT_PARENT], chances[page, WITH_PARENT]
        ratio = beliefs[page, RATIO]
        if ratio > 0:
            unviewed *= ratio / (unviewed * ratio + 1 - unviewed)
            viewed *= ratio / (viewed * ratio + 1 - viewed)
        low, slope, page = low + slope * unviewed, slope * (viewed - unviewed), parents[page]
    return float(low + slope * chances[page, PRIOR])


@subkernel
def _forget(parents: Ints, beliefs: Floats, page: int) -> None:
    while beliefs[page, RATIO] > 0:
        beliefs[page, RATIO] = beliefs[page, KNOWN] = 0
        page = parents[page]
