"""A Bayesian network in which each page is viewed or not."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from bayleaf.engine.kernels import Flags, Floats, Ints
from bayleaf.engine.network.graph import MAX_PARENTS, Graph
from bayleaf.engine.network.inference.choice import Inference, inference_for

if TYPE_CHECKING:
    from scipy import sparse

SUREST = 1e-12  # how near to 0 or 1 a table's probability may come


class Arc(NamedTuple):
    strength: float  # the two pages' mutual information, in nats
    attracts: bool  # whether they are viewed together more often than by chance


class Network:
    """Never changes, so threads may share it. `facts` is what the learner found, as JSON."""

    def __init__(
        self, graph: Graph, tables: Floats, strengths: Floats, attracts: Flags, facts: Mapping[str, Any]
    ) -> None:
        self.size = graph.size
        self.facts = dict(facts)
        self._graph = graph
        self._tables = tables
        self._strengths = strengths
        self._attracts = attracts

    def __repr__(self) -> str:
        return f"<Network: {self.size:,} pages, {len(self._strengths):,} arcs>"

    def parents(self, page: int) -> list[int]:
        return list(self._graph.parents[page])

    def children(self, page: int) -> list[int]:
        return list(self._graph.children[page])

    @property
    def roots(self) -> list[int]:
        return list(self._graph.roots)

    @property
    def arcs(self) -> Ints:
        """Rows of parent, child."""
        return np.column_stack((self._graph.arc_parents, self._graph.arc_children))

    @property
    def attracting_arcs(self) -> Ints:
        return self.arcs[np.flatnonzero(self._attracts)]

    def arc(self, parent: int, child: int) -> Arc:
        number = self._graph.arc_starts[child] + self._graph.parents[child].index(parent)
        return Arc(float(self._strengths[number]), bool(self._attracts[number]))

    def table(self, page: int) -> Floats:
        """P(viewed) for each state of the parents, whose bit `i` is set if `parents(page)[i]` was viewed."""
        starts = self._graph.table_starts
        return self._tables[starts[page] : starts[page + 1]].copy()

    def posteriors(self, evidence: Ints) -> Floats:
        """P(viewed) of every page, given that the pages in `evidence` were viewed."""
        return self._inference.posteriors(np.ascontiguousarray(evidence, np.int32))

    @cached_property
    def priors(self) -> Floats:
        if not self._is_tree:
            return self.posteriors(np.zeros(0, np.int32))
        # Each prior is `low + slope * ` that of a page above it, and each round doubles the distance.
        above, tables = self.as_tree()
        low, slope = tables[:, 0], tables[:, 1] - tables[:, 0]
        while slope.any():
            low, slope, above = low + slope * low[above], slope * slope[above], above[above]
        return low

    def as_tree(self) -> tuple[Ints, Floats]:
        """Each page's parent, or itself for a root, and its table for both states of that parent."""
        if not self._is_tree:
            raise ValueError("the network is no tree")
        parents, starts = np.arange(self.size), self._graph.table_starts
        parents[self._graph.arc_children] = self._graph.arc_parents
        return parents, self._tables[np.column_stack((starts[:-1], starts[1:] - 1))]

    @cached_property
    def _is_tree(self) -> bool:
        return bool(self._graph.parent_counts.max() <= 1)

    @property
    def exact(self) -> bool:
        """Whether `posteriors` is exact."""
        return self._is_tree or self._inference.exact

    @property
    def notes(self) -> list[str]:
        """What a user should know about this network."""
        approximate = "The network is too dense for exact inference, so its probabilities are approximate."
        return [*self.facts.get("notes", ()), *([] if self.exact else [approximate])]

    @cached_property
    def _inference(self) -> Inference:
        return inference_for(self._graph, self._tables)

    def log_likelihood(self, matrix: "sparse.csr_array[Any]") -> float:
        """The mean over the visits in `matrix`, in nats, with every page observed as viewed or not."""
        from bayleaf.engine.network.counts import Counts, families_of

        counts, total = Counts(matrix), 0.0
        for families in families_of(self._graph):
            unviewed, viewed = np.hsplit(counts.states(families), 2)
            cells = self._graph.table_starts[families[:, -1:]] + np.arange(viewed.shape[1])
            total += np.sum(viewed * np.log(self._tables[cells]) + unviewed * np.log1p(-self._tables[cells]))
        return float(total / counts.visits)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return {
            "parent_counts": self._graph.parent_counts.astype(np.int32),
            "parents": self._graph.arc_parents.astype(np.int32),
            "tables": self._tables,
            "strengths": self._strengths,
            "attracts": self._attracts,
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]], facts: Mapping[str, Any]) -> Self:
        """Raises ValueError for anything but a whole network, since the kernels check no bounds."""

        def require(sound: Any, name: str) -> None:
            if not sound:
                raise ValueError(f"the network's {name} are damaged")

        def read(name: str, kind: str, low: float, high: float, length: int | None = None) -> NDArray[Any]:
            values = arrays.get(name, np.array(None))
            require(values.ndim == 1 and values.dtype.kind == kind and length in (None, len(values)), name)
            require(np.all((values >= np.float64(low)) & (values <= np.float64(high))), name)
            return values

        parent_counts = read("parent_counts", "i", 0, MAX_PARENTS)
        arcs = int(parent_counts.sum())
        graph = Graph(parent_counts, read("parents", "i", 0, len(parent_counts) - 1, arcs))
        distinct = np.diff(np.sort(graph.arc_children * graph.size + graph.arc_parents)).all()
        require(distinct and 0 < graph.size == len(graph.order), "parents")
        tables = read("tables", "f", SUREST, 1 - SUREST, graph.table_starts[-1]).astype(np.float64)
        notes = facts.get("notes", []) if isinstance(facts, Mapping) else None
        require(isinstance(notes, list) and all(isinstance(note, str) for note in notes), "notes")
        return cls(
            graph, tables, read("strengths", "f", 0, 1, arcs), read("attracts", "b", 0, 1, arcs), facts
        )
