"""What the blend keeps of the visits: for each page, its strongest partners and a few figures on each."""

from math import sqrt
from typing import NamedTuple, Self

import numpy as np

from bayleaf.engine.kernels import Floats, Ints, subkernel
from bayleaf.engine.recommend.arrays import Arrays, are_rows

PARTNERS = 96  # kept per page

# Columns of `Pairs.measures`. All but DIRECT estimate P(partner | page), each in its own way.
TOGETHER = 0  # every visit counts the same
SHORT = 1  # a visit is shared out over its pages, so short visits say more
SHORTER = 2  # the same, squared
DIRECT = 3  # the ridge regression weight, which discounts what other pages explain
NEXT, PREVIOUS, SOON_AFTER, SOON_BEFORE = range(4, 8)  # these four only where clicks have an order
SET_MEASURES, ORDER_MEASURES = 4, 8

# Columns of `Pairs.facts`.
VISITS = 0  # the log of the page's visits
SHARE = 1  # its share of all SHORT weight
REACH = 2  # the mean log length of its visits
FACTS = 3


class Pairs(NamedTuple):
    """Page `p` has the pairs `starts[p]:starts[p + 1]`, and `triple_starts` gives each pair its triples."""

    starts: Ints
    partners: Ints
    visits: Ints  # that viewed both pages
    measures: Floats
    triple_starts: Ints  # only pairs whose partner is the more viewed page have triples
    triples: Ints
    triple_chances: Floats  # P(third page | both pages), weighted as SHORT is
    facts: Floats

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        """Raises ValueError unless the arrays fit together, since kernels check no bounds."""
        kinds = np.int64, np.int32, np.int32, np.float32, np.int64, np.int32, np.float32, np.float32
        pairs = cls(
            *(
                arrays[name].astype(kind, "C", "same_kind", copy=False)
                for name, kind in zip(cls._fields, kinds, strict=True)
            )
        )
        size, count = len(pairs.facts), len(pairs.partners)
        if not (
            pairs.facts.shape == (size, FACTS)
            and pairs.measures.shape in ((count, SET_MEASURES), (count, ORDER_MEASURES))
            and are_rows(pairs.starts, size, pairs.partners, pairs.visits, size)
            and are_rows(pairs.triple_starts, count, pairs.triples, pairs.triple_chances, size)
            and all(
                0 <= part.min(initial=0) <= part.max(initial=0) < 1e6
                for part in (pairs.measures, pairs.triple_chances, pairs.facts)
            )
        ):
            raise ValueError("the blend's pairs are damaged")
        return pairs


@subkernel
def pull(measures: Floats, pair: int, next: bool) -> float:
    """How strongly a page draws visitors to its partner."""
    if measures.shape[1] < ORDER_MEASURES:
        return float(measures[pair, SHORT])
    onward = measures[pair, NEXT] + measures[pair, SOON_AFTER]
    if next:
        return float(onward + 0.3 * measures[pair, SHORT])
    return float(
        measures[pair, SHORT] + 0.15 * (onward + measures[pair, PREVIOUS] + measures[pair, SOON_BEFORE])
    )


@subkernel
def vote(measures: Floats, pair: int) -> float:
    """A root of the pull. The squared mean of such votes is highest where many pages agree."""
    return 2 * sqrt(pull(measures, pair, False) + 0.2 * pull(measures, pair, True))
