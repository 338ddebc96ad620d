"""A network as an outline, in which a page stands only under pages that attract it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, Self

if TYPE_CHECKING:
    from bayleaf.engine.network.network import Network


class ArcOutline(NamedTuple):
    """Every list has the strongest arc first, and the roots come by the strongest arc below them."""

    roots: Sequence[int]
    attracted: Mapping[int, Sequence[int]]  # each page's children
    repelled: Mapping[int, Sequence[int]]
    homes: Mapping[int, int]  # each page's strongest attracting parent

    @classmethod
    def of(cls, network: "Network", size: int) -> Self:
        arcs = {(parent, child): network.arc(parent, child) for parent, child in network.arcs.tolist()}
        attracted, repelled = defaultdict[int, list[int]](list), defaultdict[int, list[int]](list)
        homes: dict[int, int] = {}
        for parent, child in sorted(arcs, key=lambda ends: -arcs[ends].strength):
            (attracted if arcs[parent, child].attracts else repelled)[parent].append(child)
            if arcs[parent, child].attracts:
                homes.setdefault(child, parent)
        roots, climbed = [], set()
        for page in (*attracted, *range(size)):
            while page in homes and page not in climbed:
                climbed.add(page)
                page = homes[page]
            if page not in climbed:
                climbed.add(page)
                roots.append(page)
        return cls(roots, dict(attracted), dict(repelled), homes)

    def path_to(self, page: int) -> list[int]:
        path = [page]
        while path[-1] in self.homes:
            path.append(self.homes[path[-1]])
        return path[::-1]
