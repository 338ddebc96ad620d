"""Turns features into scores with a small neural network, and scores into probabilities."""

from math import exp
from typing import NamedTuple

import numpy as np

from bayleaf.engine.kernels import Floats, kernel, subkernel
from bayleaf.engine.recommend.blend.features import COUNT, ITS_REACH, ITS_VISITS

UNITS = 32
# The same for all pages of a query, so calibration keeps their order.
CONTEXT = (COUNT, ITS_REACH, ITS_VISITS)
PIECES = 4
COUNTS = 3  # one page of evidence, two, and more are calibrated apart

# Entries of `Weights.counting`.
TRUST = 0  # what a counted pair weighs against the curve's probability, which counts as one
CHANCE = 1  # one over the site's visits: times the visits of two pages, how many view both by chance
COUNTING = 2


class Weights(NamedTuple):
    layer: Floats  # a row per feature, then the units' biases, then their weights in the score
    knots: Floats  # the scores at which each piece of a calibration curve begins and ends
    curves: Floats  # by evidence count, log odds per unit of: the score within each piece, CONTEXT, and 1
    counting: Floats

    def check(self, features: int) -> None:
        shapes = (features + 2, UNITS), (PIECES + 1,), (COUNTS, PIECES + len(CONTEXT) + 1), (COUNTING,)
        if not all(
            part.shape == shape and np.isfinite(part).all() for part, shape in zip(self, shapes, strict=True)
        ):
            raise ValueError("the blend's weights are damaged")


@kernel
def score(layer: Floats, rows: Floats) -> Floats:
    scores, units = np.empty(len(rows), np.float32), np.empty(UNITS, np.float32)
    features = rows.shape[1]
    for row in range(len(rows)):
        for unit in range(UNITS):
            units[unit] = layer[features, unit]
        for at in range(0, features, 4):  # twice as fast as one by one; every count is a multiple of 4
            a, b, c, d = rows[row, at], rows[row, at + 1], rows[row, at + 2], rows[row, at + 3]
            for unit in range(UNITS):
                units[unit] += (a * layer[at, unit] + b * layer[at + 1, unit]) + (
                    c * layer[at + 2, unit] + d * layer[at + 3, unit]
                )
        total = np.float32(0)
        for unit in range(UNITS):
            total += max(units[unit], np.float32(0)) * layer[features + 1, unit]
        scores[row] = total
    return scores


@subkernel
def probability(knots: Floats, curve: Floats, page_score: float, row: Floats) -> float:
    odds = curve[-1]
    for piece in range(PIECES):
        odds += curve[piece] * min(max(page_score, knots[piece]), knots[piece + 1])
    for place, feature in enumerate(CONTEXT):
        odds += curve[PIECES + place] * row[feature]
    return 1 / (1 + exp(-min(max(odds, -30.0), 30.0)))


@subkernel
def with_counts(guess: float, both: float, visits: float, trust: float) -> float:
    """The share of a page's `visits` that viewed `both` pages, drawn towards the guess while they are few."""
    return (trust * both + 1) / (trust * visits + 1 / guess)
