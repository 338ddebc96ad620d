"""Turns features into scores with a small neural network, and scores into probabilities."""

from math import exp
from typing import NamedTuple

import numpy as np

from bayleaf.engine.kernels import Floats, kernel, subkernel
from bayleaf.engine.recommend.blend.features import COUNT, ITS_REACH, ITS_VISITS

UNITS = 32
CONTEXT = (
    COUNT,
    ITS_REACH,
    ITS_VISITS,
)  # the same for all pages of a query, so calibration keeps their order


class Weights(NamedTuple):
    layer: Floats  # a row per feature, then the units' biases, then their weights in the score
    calibration: Floats  # log odds per unit of: 1, the score, and each of CONTEXT

    def check(self, features: int) -> None:
        shapes = self.layer.shape == (features + 2, UNITS) and self.calibration.shape == (2 + len(CONTEXT),)
        if not (shapes and all(np.isfinite(part).all() for part in self)):
            raise ValueError("the blend's weights are damaged")


@kernel
def score(layer: Floats, rows: Floats) -> Floats:
    scores, units = np.empty(len(rows), np.float32), np.empty(UNITS, np.float32)
    features = rows.shape[1]
    for row in range(len(rows)):
        for unit in range(UNITS):
            units[unit] = layer[features, unit]
        for at in range(0, features, 4):  # four at a time is twice as fast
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
def probability(calibration: Floats, page_score: float, row: Floats) -> float:
    odds = calibration[0] + calibration[1] * page_score
    for place, feature in enumerate(CONTEXT):
        odds += calibration[2 + place] * row[feature]
    return 1 / (1 + exp(-min(max(odds, -30.0), 30.0)))
