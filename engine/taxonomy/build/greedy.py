"""The builder of Sakuraba, Narita, Chun and Tokuyama: join all similar pairs, halve the threshold, repeat."""

import numpy as np
from scipy.sparse.csgraph import connected_components

from bayleaf.engine.kernels import Ints
from bayleaf.engine.language.sparse import Matrix, membership, scale_columns, split_by, tally, unit_rows
from bayleaf.engine.language.vectors import Vectors
from bayleaf.engine.progress import Progress
from bayleaf.engine.taxonomy.build.group import Group
from bayleaf.engine.taxonomy.category import WORDLESS

_PAIRS_AT_ONCE = 4_000_000
_ROUNDING = 1 - 1e-6  # so that a cosine exactly at the threshold counts


def group_greedily(vectors: Vectors, threshold: float, progress: Progress) -> Group:
    """A category's vector is the sum of its ads'. Once no pair is similar, the rest go under the root."""
    sums = unit_rows(scale_columns(vectors.counts, vectors.idf * ~vectors.is_pair))
    usable = np.diff(sums.indptr) > 0
    sums = sums[np.flatnonzero(usable)]
    top: list[Group | int] = list(np.flatnonzero(usable).tolist())
    while len(top) > 1:
        joined, closest = _components(unit_rows(sums), threshold, progress)
        if closest <= 0:
            break
        top = [
            top[members[0]] if len(members) == 1 else _union([top[m] for m in members])
            for members in split_by(joined)
        ]
        sums = membership(joined) @ sums
        threshold /= 2
    root = top[0] if len(top) == 1 and isinstance(top[0], Group) and top[0].children else _union(top)
    if not usable.all():
        root.children.append(Group(members=np.flatnonzero(~usable).tolist(), label=WORDLESS))
    return root


def _union(parts: list[Group | int]) -> Group:
    return Group(
        [part for part in parts if isinstance(part, Group)], [part for part in parts if isinstance(part, int)]
    )


def _components(units: Matrix, threshold: float, progress: Progress) -> tuple[Ints, float]:
    """The unions of all pairs at or over the threshold, and the cosine of the closest pair."""
    count = units.shape[0]
    components: Ints = np.arange(count)
    closest = 0.0
    transposed, block = units.T.tocsr(), _PAIRS_AT_ONCE // count + 1
    for start in range(0, count, block):
        progress.step(f"Joining pairs at {threshold:.3g}", start, count)
        cosines = (units[start : start + block] @ transposed).tocoo()
        cosines.data[cosines.row + start == cosines.col] = 0
        closest = max(closest, float(cosines.data.max(initial=0)))
        close = cosines.data >= threshold * _ROUNDING
        links = tally(components[cosines.row[close] + start], components[cosines.col[close]], (count, count))
        components = connected_components(links, directed=False)[1][components]
    return np.unique(components, return_inverse=True)[1], closest
