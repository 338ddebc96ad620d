"""The Chow-Liu tree, by Prim's algorithm over sparse counts.

When a page joins the tree, its visits are read once to count what was viewed with it, and it offers each of
those pages a link. Two pages that were never viewed together carry information too, and the more the more
viewed they are. So a page needs such an offer only from a page more viewed than any that has made it one.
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
JOINTLY = 2  # the visits that viewed this page and the one that is joining
MET = 3  # a list: the pages for which that is not zero
OFFERED = 4  # the views of the most viewed page that has offered this one a link without meeting it
WAITING = 5  # a list: all pages, by falling OFFERED


@dataclass(frozen=True)
class SpanningTree:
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


def spanning_tree(counts: Counts, epsilon: float, progress: Progress) -> SpanningTree:
    """With `epsilon` above zero, only pairs that more than that share of the visits viewed may be linked."""
    size, views = counts.size, counts.views
    fewest = int(np.searchsorted(np.arange(counts.visits + 1) / max(counts.visits, 1), epsilon, "right"))
    starts, pages = counts.visit_starts, counts.visit_pages.copy()
    if epsilon:
        frequent = (views >= fewest)[pages]
        starts, pages = np.concatenate(([0], np.cumsum(frequent)))[starts], pages[frequent]

    work = np.zeros((6, size), np.int32)
    work[PARENT], work[OFFERED], work[WAITING] = -1, counts.visits if epsilon else 0, np.arange(size)
    # A tournament: the leaves hold each page's best link, and other cells the better of the two below.
    links = np.full(2 << (size - 1).bit_length(), JOINED)
    for level in range((size - 1).bit_length() + 1):
        first = len(links) >> level + 1
        links[first : first + ((size - 1) >> level) + 1] = 0
    table = counts.x_ln_x
    entropies = table[counts.visits] - table[views] - table[counts.visits - views]
    rows, columns = (starts, starts[1:].copy(), pages), (counts.page_starts, counts.page_visits, views)
    joined = pairs = 0
    while joined < size:
        progress.step("Spanning the pages", joined, size)
        more, weighed = _grow(*rows, *columns, entropies, table, fewest, work, links, WORK_BETWEEN_REPORTS)
        joined, pairs = joined + more, pairs + weighed
    pairs = pairs if epsilon else size * (size - 1) // 2
    return SpanningTree(counts, work[PARENT].astype(np.int64), work[SHARED].astype(np.int64), pairs)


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
    effort: int,
) -> tuple[int, int]:
    """Join pages to the tree until the effort is spent. Returns how many joined, and the pairs weighed."""
    size, visits, leaves = len(views), len(visit_ends), len(links) // 2
    joined = pairs = 0
    while links[1] != JOINED and effort > 0:
        cell = 1  # take the page with the best link; among equals, the first
        while cell < leaves:
            cell = 2 * cell + (links[2 * cell + 1] > links[2 * cell])
        page = cell - leaves
        links[cell] = JOINED
        while cell > 1:
            cell >>= 1
            links[cell] = links[2 * cell + (links[2 * cell + 1] > links[2 * cell])]
        joined += 1

        met = 0  # count what was viewed with it, and strike it from its visits, which halves the reading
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
                met += work[JOINTLY, other] == 0
                work[JOINTLY, other] += 1

        # Add the pages that need its offer. Those that it met move to the end of the list, in their order.
        place = last = size - 1
        while place >= 0 and work[OFFERED, work[WAITING, place]] < views[page]:
            other = work[WAITING, place]
            if work[JOINTLY, other]:
                work[WAITING, place], work[WAITING, last] = work[WAITING, last], other
                last -= 1
            else:
                work[OFFERED, other] = views[page]
                work[MET, met] = other
                met += links[leaves + other] != JOINED
            place -= 1

        for place in range(met):  # offer each a link
            other = work[MET, place]
            both = work[JOINTLY, other]
            work[JOINTLY, other] = 0
            if fewest > 1 and both < fewest:
                continue
            pairs += 1
            one, two = views[page] - both, views[other] - both
            cells = x_ln_x[both] + x_ln_x[one] + x_ln_x[two] + x_ln_x[visits - both - one - two]
            link = entropies[page] + entropies[other] - (x_ln_x[visits] - cells)
            link = link if link > 1e-300 else 1e-300  # rounding must not hide a faint dependence
            if link > links[leaves + other] and both * visits != views[page] * views[other]:
                work[PARENT, other], work[SHARED, other] = page, both
                cell = leaves + other
                while cell > 0 and links[cell] < link:
                    links[cell] = link
                    cell >>= 1
    return joined, pairs
