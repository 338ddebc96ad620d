"""Fits rising curves from a score to a probability, on the pages that visitors would be shown."""

import numpy as np

from bayleaf.engine.kernels import Flags, Floats, Ints
from bayleaf.engine.recommend.blend.scoring import CONTEXT, COUNTS, PIECES, Weights, score
from bayleaf.engine.recommend.blend.train.examples import FEATURE_STEP, UNLISTED, Examples
from bayleaf.engine.recommend.defaults import LIST_LENGTH
from bayleaf.engine.visits import Visits

PULL, LEVEL_PULL = 10.0, 0.5  # of a prior on each coefficient, and on the level that all curves share
COUNTED_PAIRS = 3  # say as much about a probability as the curve does
# In visits of two or more pages. On a larger site the curve is good, and counts would order a list worse.
SMALL_SITE = 10_000
LEAST_SLOPE = 0.05  # so that a higher score is always a higher probability


def calibrated(layer: Floats, examples: Examples, visits: Visits) -> Weights:
    scores, contexts, hits, viewed = _shown(layer, examples)
    knots = np.quantile(scores if len(scores) else [0.0], np.linspace(0, 1, PIECES + 1))
    knots[[0, -1]] = -1000, 1000
    inputs = np.column_stack((np.clip(scores[:, None], knots[:-1], knots[1:]), contexts))
    centre = inputs.sum(axis=0) / max(len(inputs), 1)
    inputs = np.column_stack((inputs - centre, np.ones(len(inputs))))

    # Each evidence count starts from the curve of them all, and leaves it as far as its own queries say.
    # Before any query, a score is taken for the log of a probability, a little low.
    level = centre[:PIECES].sum() - knots[1:-1].sum() + 1
    shared = _logistic(inputs, hits, np.array([1.0] * PIECES + [0] * len(CONTEXT) + [level]), LEVEL_PULL)
    groups = np.minimum(viewed, COUNTS) - 1
    curves = np.array(
        [_logistic(inputs[groups == each], hits[groups == each], shared, PULL) for each in range(COUNTS)]
    )
    curves[:, -1] -= curves[:, :-1] @ centre
    is_small = np.count_nonzero(np.diff(visits.matrix.indptr) > 1) < SMALL_SITE
    counting = np.array([is_small / COUNTED_PAIRS, 1 / max(len(visits), 1)], np.float32)
    return Weights(layer, knots.astype(np.float32), curves.astype(np.float32), counting)


def _shown(layer: Floats, examples: Examples) -> tuple[Floats, Floats, Flags, Ints]:
    """For each page in a top 8: its score, its CONTEXT, whether it was viewed, and its evidence count."""
    rows, listed = examples.rows, examples.stands_for > UNLISTED
    parts = np.array_split(rows.reshape(-1, rows.shape[2]), 32)  # as floats they are twice the size
    scores = np.concatenate([score(layer, part * FEATURE_STEP) for part in parts]).reshape(listed.shape)
    cut = np.sort(np.where(listed, scores, -np.inf), axis=1)[:, -LIST_LENGTH, None]
    shown = listed & (scores >= cut)
    queries = np.nonzero(shown)[0]
    contexts = rows[:, 0, CONTEXT][queries] * FEATURE_STEP
    return scores[shown], contexts, examples.hits[shown], examples.viewed[queries]


def _logistic(inputs: Floats, hits: Flags, prior: Floats, level_pull: float) -> Floats:
    """Newton's method. A slope that falls too low is held at the least one."""
    fitted, free = np.append(np.zeros(len(prior) - 1), max(prior[-1], -3)), np.ones(len(prior), bool)
    pulls = np.append(np.full(len(prior) - 1, PULL), level_pull)
    for turn in range(12):
        chances = 1 / (1 + np.exp(-np.clip(inputs @ fitted, -30, 30)))
        slope = (chances - hits) @ inputs + pulls * (fitted - prior)
        curvature = (inputs.T * (chances * (1 - chances))) @ inputs + np.diag(pulls)
        step = np.linalg.solve(curvature[free][:, free], slope[free])
        fitted[free] -= step / max(np.abs(step).max(), 1)  # a long step can overshoot for good
        if turn >= 5:
            free[:PIECES] = fitted[:PIECES] > LEAST_SLOPE
            fitted[~free] = LEAST_SLOPE
    return fitted
