"""The Chow-Liu tree, by Prim's algorithm over sparse counts.

When a page joins the tree, its visits are read once to count what was viewed with it. Two pages that were
never viewed together carry information too, and the more the more viewed they are. So a page stops looking
at such pairs once its best link beats the one that it could have with the most viewed page still outside
the tree.
"""

from dataclasses import dataclass

import numpy as np

from bayleaf.engine.kernels import Floats, Ints, kernel
from bayleaf.engine.network.counts import Counts
from bayleaf.engine.network.graph import Graph
from bayleaf.engine.progress import Progress

WORK_BETWEEN_REPORTS = 30_000_000
JOINED = -1.0

# The rows of the kernel's workspace, which has a column per page.
PARENT = 0  # the tree's page that has the best link to this one
SHARED = 1  # the visits that viewed both
TOGETHER = 2  # the visits that viewed this page and the one that is joining
MET = 3  # a list: the pages for which that is not zero
LOOKING = 4  # a list: the pages that may yet link best to a page never viewed with them
RANKED = 5  # a list: all pages, most viewed first


@dataclass(frozen=True)
class Tree:
    """Strictly, a forest."""

    counts: Counts
    parents: Ints  # per page, or -1
    shared: Ints  # per page, the visits that viewed it and its parent
    pairs: int  # how many pairs of pages could have been linked

    @property
    def graph(self) -> Graph:
        return Graph((self.parents >= 0).astype(int), self.parents[self.parents >= 0])

    def states(self, families: Ints) -> Ints:
        """As `Counts.states`, for this tree's families, without reading the visits again."""
        visits, page = self.counts.visits, self.counts.views[families[:, -1]]
        if families.shape[1] == 1:
            return np.column_stack((visits - page, page))
        parent, both = self.counts.views[families[:, 0]], self.shared[families[:, 1]]
        return np.column_stack((visits - parent - page + both, parent - both, page - both, both))


def spanning_tree(counts: Counts, epsilon: float, progress: Progress) -> Tree:
    """With `epsilon` above zero, only pairs that more than that share of the visits viewed may be linked."""
    size, views = counts.size, counts.views
    fewest = int(np.searchsorted(np.arange(counts.visits + 1) / max(counts.visits, 1), epsilon, "right"))
    starts, pages = counts.visit_starts, counts.visit_pages.copy()
    if epsilon:
        frequent = (views >= fewest)[pages]
        starts, pages = np.concatenate(([0], np.cumsum(frequent)))[starts], pages[frequent]

    work = np.zeros((6, size), np.int32)
    work[PARENT], work[LOOKING], work[RANKED] = -1, np.arange(size), np.argsort(-views, kind="stable")
    # A tournament: the leaves hold each page's best link, and other cells the better of the two below.
    links = np.full(2 << (size - 1).bit_length(), JOINED)
    for level in range((size - 1).bit_length() + 1):
        first = len(links) >> level + 1
        links[first : first + ((size - 1) >> level) + 1] = 0
    table = counts.x_ln_x
    entropies = table[counts.visits] - table[views] - table[counts.visits - views]
    state = np.array([0, 0 if epsilon else size, 0, 0])
    rows, columns = (starts, starts[1:].copy(), pages), (counts.page_starts, counts.page_visits, views)
    while state[0] < size:
        progress.step("Spanning the pages", state[0], size)
        _grow(*rows, *columns, entropies, table, fewest, work, links, state, WORK_BETWEEN_REPORTS)
    pairs = int(state[3]) if epsilon else size * (size - 1) // 2
    return Tree(counts, work[PARENT].astype(np.int64), work[SHARED].astype(np.int64), pairs)


@kernel
def _grow(
    visit_starts: Ints,
    visit_ends: Ints,
    visit_pages: Ints,
    page_starts: Ints,
    page_visits: Ints,
    views: Ints,
    entropies: Floats,
    x_ln_x: Floats,
    fewest: int,
    work: Ints,
    links: Floats,
    state: Ints,
    effort: int,
) -> None:
    """Join pages to the tree for a while. Each is struck from its visits, which halves the reading."""
    joined, looking, rank, pairs = state[0], state[1], state[2], state[3]
    visits, leaves = len(visit_ends), len(links) // 2

    def joint_entropy(one: int, other: int, both: int) -> float:
        """Of two pages with these counts. Like all entropies here, it is summed over the visits."""
        cells = x_ln_x[both] + x_ln_x[one - both] + x_ln_x[other - both] + x_ln_x[visits - one - other + both]
        return x_ln_x[visits] - cells  # type: ignore[no-any-return]

    while joined < len(views) and effort > 0:
        cell = 1  # take the page with the best link; among equals, the first
        while cell < leaves:
            cell = 2 * cell + (links[2 * cell + 1] > links[2 * cell])
        page = cell - leaves
        links[cell] = JOINED
        while cell > 1:
            cell >>= 1
            links[cell] = links[2 * cell + (links[2 * cell + 1] > links[2 * cell])]
        joined += 1
        while rank < len(views) - 1 and links[leaves + work[RANKED, rank]] == JOINED:
            rank += 1

        met = 0  # count what was viewed with it
        for view in range(page_starts[page], page_starts[page + 1] if views[page] >= fewest else 0):
            visit = page_visits[view]
            start, end = visit_starts[visit], visit_ends[visit] - 1
            visit_ends[visit] = end
            effort -= end - start + 1
            for place in range(start, end):
                if visit_pages[place] == page:
                    visit_pages[place] = visit_pages[end]
                other = visit_pages[place]
                work[MET, met] = other
                met += work[TOGETHER, other] == 0
                work[TOGETHER, other] += 1

        still = 0  # add the pages that are looking, and keep those that must look on
        effort -= looking
        for place in range(looking):
            other = work[LOOKING, place]
            if links[leaves + other] == JOINED:
                continue
            if work[TOGETHER, other] == 0:
                work[MET, met] = other
                met += 1
            rival = views[work[RANKED, rank]]
            rival = rival if rival + views[other] <= visits else visits - views[other]
            rival_entropy = x_ln_x[visits] - x_ln_x[rival] - x_ln_x[visits - rival]
            bound = entropies[other] + rival_entropy - joint_entropy(rival, views[other], 0)
            if rival * views[other] > 0 and links[leaves + other] < bound:
                work[LOOKING, still] = other
                still += 1
        looking = still

        for place in range(met):  # offer each a link
            other = work[MET, place]
            both = work[TOGETHER, other]
            work[TOGETHER, other] = 0
            if fewest > 1 and both < fewest:
                continue
            pairs += 1
            link = entropies[page] + entropies[other] - joint_entropy(views[page], views[other], both)
            link = link if link > 1e-300 else 1e-300  # rounding must not hide a faint dependence
            if link > links[leaves + other] and both * visits != views[page] * views[other]:
                work[PARENT, other], work[SHARED, other] = page, both
                cell = leaves + other
                while cell > 0 and links[cell] < link:
                    links[cell] = link
                    cell >>= 1
    state[0], state[1], state[2], state[3] = joined, looking, rank, pairs
