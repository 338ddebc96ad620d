"""Fits rising curves from a score to a probability, on the pages that visitors would be shown."""

import numpy as np

from bayleaf.engine.kernels import Flags, Floats
from bayleaf.engine.recommend.blend.scoring import CONTEXT, COUNTS, PIECES, Weights, score
from bayleaf.engine.recommend.blend.train.examples import STEP, Examples
from bayleaf.engine.recommend.defaults import LIST_LENGTH

PULL = 10.0  # of a prior on each coefficient
LEAST_SLOPE = 0.05  # so that a higher score is always a higher probability


def calibrated(layer: Floats, examples: Examples) -> Weights:
    scores = score(layer, examples.rows.reshape(-1, examples.rows.shape[2]) * STEP).reshape(
        examples.listed.shape
    )
    cut = np.sort(np.where(examples.listed, scores, -np.inf), axis=1)[:, -LIST_LENGTH:][:, :1]
    shown = examples.listed & (scores >= cut)
    knots = np.quantile(scores[shown] if shown.any() else [0.0], np.linspace(0, 1, PIECES + 1))
    knots[[0, -1]] = -1000, 1000
    pieces = np.clip(scores[shown][:, None], knots[:-1], knots[1:])
    inputs = np.column_stack((pieces, examples.rows[:, :, CONTEXT][shown] * STEP))
    centre = inputs.sum(axis=0) / max(len(inputs), 1)
    inputs, hits = np.column_stack((inputs - centre, np.ones(len(inputs)))), examples.hits[shown]

    # Each evidence count starts from the curve of them all, and leaves it as far as its own queries say.
    shared = _logistic(inputs, hits, np.array([1.0] * PIECES + [0] * len(CONTEXT) + [-1]))
    groups = np.minimum(examples.viewed, COUNTS)[np.nonzero(shown)[0]] - 1
    curves = np.array(
        [_logistic(inputs[groups == each], hits[groups == each], shared) for each in range(COUNTS)]
    )
    curves[:, -1] -= curves[:, :-1] @ centre
    return Weights(layer, knots.astype(np.float32), curves.astype(np.float32))


def _logistic(inputs: Floats, hits: Flags, prior: Floats) -> Floats:
    """Newton's method. A slope that falls too low is held at the least one."""
    fitted, free = np.zeros(len(prior)), np.ones(len(prior), bool)
    for turn in range(10):
        chances = 1 / (1 + np.exp(-np.clip(inputs @ fitted, -30, 30)))
        slope = (chances - hits) @ inputs + PULL * (fitted - prior)
        curvature = (inputs.T * (chances * (1 - chances))) @ inputs + PULL * np.eye(len(prior))
        step = np.linalg.solve(curvature[free][:, free], slope[free])
        fitted[free] -= step / max(np.abs(step).max(), 1)  # a long step can overshoot for good
        if turn >= 4:
            free[:PIECES] = fitted[:PIECES] > LEAST_SLOPE
            fitted[~free] = LEAST_SLOPE
    return fitted
