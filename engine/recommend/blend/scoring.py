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
    count, features = rows.shape
    scores, units = np.zeros(count, np.float32), np.empty((count, UNITS), np.float32)
    for row in range(count):
        for unit in range(UNITS):
            units[row, unit] = layer[features, unit]
    for four in range(features // 4):  # many times as fast as one by one; every count is a multiple of 4
        i, j, k, m = (
            np.uint64(4 * four),
            np.uint64(4 * four + 1),
            np.uint64(4 * four + 2),
            np.uint64(4 * four + 3),
        )
        for row in range(count):
            a, b, c, d = rows[row, i], rows[row, j], rows[row, k], rows[row, m]
            for unit in range(UNITS):
                units[row, unit] += (a * layer[i, unit] + b * layer[j, unit]) + (
                    c * layer[k, unit] + d * layer[m, unit]
                )
    for row in range(count):
        total = np.float32(0)
        for unit in range(UNITS):
            total += max(units[row, unit], np.float32(0)) * layer[features + 1, unit]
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
