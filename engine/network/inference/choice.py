"""Chooses the fastest exact way to a network's posteriors, or else the approximate one."""

import math
from typing import Protocol

from bayleaf.engine.kernels import Floats, Ints
from bayleaf.engine.network.graph import Graph
from bayleaf.engine.network.inference.polytree import PolytreeInference

ALWAYS_EXACT = 25  # pages
# Beyond that, the cells that an exact query may read. It then takes about as long as an approximate one.
CELLS = 50_000
CELLS_PER_PAGE = 500


class Inference(Protocol):
    exact: bool

    def posteriors(self, evidence: Ints) -> Floats: ...


def inference_for(graph: Graph, tables: Floats) -> Inference:
    if polytree := PolytreeInference.of(graph, tables):
        return polytree

    from bayleaf.engine.network.inference.junction_tree import JunctionInference
    from bayleaf.engine.network.inference.sampling import SampledInference

    cells = math.inf if graph.size <= ALWAYS_EXACT else CELLS + CELLS_PER_PAGE * graph.size
    return JunctionInference.within(cells, graph, tables) or SampledInference(graph, tables)
