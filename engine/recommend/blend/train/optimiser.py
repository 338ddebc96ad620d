"""Fits the layer that scores pages, by gradient descent from fixed weights."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from bayleaf.engine.kernels import Floats, Ints
from bayleaf.engine.progress import Progress
from bayleaf.engine.recommend.blend.features import (
    FADED_MEAN,
    FEATURE_STEP,
    FIRST,
    GENERAL,
    GEOMETRIC_MEAN,
    MEAN,
    OWN_SHARE,
    POSTERIOR,
    ROUGH,
    SUMMARIES,
)
from bayleaf.engine.recommend.blend.pairs import NEXT, SHORT, SOON_AFTER, TOGETHER
from bayleaf.engine.recommend.blend.scoring import UNITS
from bayleaf.engine.recommend.blend.train.folds import Rounds, TrainingData

EPOCHS, BATCH_QUERIES, RATE = 3, 64, 0.02
AVERAGED = 0.3  # the last share of the steps, whose mean is the result: each round pulls its own way
FREE_UNITS = UNITS - 2  # the last two make a linear path, as relu(x) - relu(-x)
LEVEL_WEIGHT = 0.03  # of the loss that holds scores to a common scale, beside the loss that ranks them
DECAY = 1.5  # over the number of held-out visits
ANCHORING_VISITS = 20  # that follow the fixed score, so that its order stays where real ones say nothing


def fixed_layer(features: int, measures: int, next: bool, visits: int) -> Floats:
    """A log-linear score that needs no fitting. It is the rough sum, leaning a little to popular pages.

    As a site's held-out `visits` grow, up to half of it moves to single measures of the pairs.
    """
    also = {(SHORT, MEAN): 0.5, (TOGETHER, MEAN): 0.3, (SHORT, GEOMETRIC_MEAN): 0.15}
    onward = {
        (NEXT, FIRST): 0.3,
        (NEXT, FADED_MEAN): 0.15,
        (SOON_AFTER, FADED_MEAN): 0.25,
        (SHORT, FADED_MEAN): 0.25,
    }
    weights, moved = np.zeros(features, np.float32), min(visits / 10_000, 0.5)
    for (measure, summary), weight in (onward if next else also).items():
        weights[GENERAL + SUMMARIES * measure + summary] = moved * weight
    weights[POSTERIOR] = moved * 0.05
    weights[GENERAL + SUMMARIES * measures + ROUGH], weights[OWN_SHARE] = 1 - moved, (1 - moved) * 0.2
    layer = np.zeros((features + 2, UNITS), np.float32)
    layer[:, -2] = *weights, 0, 1
    layer[:, -1] = -layer[:, -2]
    return layer


def fit_layer(rounds: Rounds, start: Floats, visits: int, progress: Progress) -> Floats:
    """Adam on a softmax over each shortlist. It starts as the fixed score, and decays towards it."""
    random, features = np.random.default_rng(0), len(start)
    layer = np.zeros((features + 2, FREE_UNITS + 1), np.float32)
    layer[:features, :-1] = random.normal(0, features**-0.5, (features, FREE_UNITS))
    layer[-1, -1] = 1
    # One unit stands for the linear path.
    floors = np.append(np.zeros(FREE_UNITS), -np.inf).astype(np.float32)
    speed, size = np.zeros_like(layer), np.zeros_like(layer)
    summed, steps = np.zeros_like(layer), 0
    done, total = 0, EPOCHS * rounds.queries
    for step, (data, batch) in enumerate(_batches(rounds, random), 1):
        progress.step("Fitting the blend", done, total)
        if step == 1:
            sample = data.rows[::4][data.listed[::4]] * FEATURE_STEP
            centre, scale = sample.mean(axis=0), 1 / (sample.std(axis=0) + np.float32(0.1))
        inputs = data.rows[batch] * FEATURE_STEP
        base = inputs @ start + np.where(data.listed[batch], np.float32(0), np.float32(-50))
        inputs -= centre
        inputs *= scale
        targets = np.exp(base - base.max(axis=1, keepdims=True))
        targets *= ANCHORING_VISITS / visits / targets.sum(axis=1, keepdims=True)
        targets += data.hits[batch] / data.wanted[batch, None].astype(np.float32)
        gradient = _gradient(layer, floors, inputs, base, targets)
        gradient += layer * (DECAY / visits)
        gradient[-1, -1] = 0
        speed += 0.1 * (gradient - speed)
        size += 0.01 * (gradient * gradient - size)
        rate = RATE * (1 - done / total) * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        layer -= rate * speed / (np.sqrt(size) + 1e-8)
        done += len(batch)
        if done >= (1 - AVERAGED) * total:
            summed += layer
            steps += 1

    layer[:] = summed / steps
    layer[:features] *= scale[:, None]
    layer[features] -= (centre[:, None] * layer[:features]).sum(axis=0)
    layer[:features, -1] += start
    return np.column_stack((layer, -layer[:, -1]))


def _batches(rounds: Rounds, random: Generator) -> Iterator[tuple[TrainingData, Ints]]:
    for data in rounds:
        order = np.concatenate([random.permutation(len(data.rows)) for _ in range(EPOCHS)])
        for batch in np.array_split(order, len(order) // BATCH_QUERIES + 1):
            yield data, batch


def _gradient(layer: Floats, floors: Floats, rows: Floats, base: Floats, targets: Floats) -> Floats:
    units = rows @ layer[:-2]
    units += layer[-2]
    active = units > floors
    np.maximum(units, floors, out=units)
    chances = np.exp(np.clip(units @ layer[-1] + base, -60, 20))
    expected = targets.sum(axis=1, keepdims=True) / chances.sum(axis=1, keepdims=True)
    errors = (chances * (expected * (1 - LEVEL_WEIGHT) + LEVEL_WEIGHT) - targets) / len(rows)
    gradient = np.empty_like(layer)
    gradient[-1] = (errors[:, None] @ units).sum(axis=0)
    np.multiply(active, errors[:, :, None], out=units)
    gradient[:-2] = (rows.transpose(0, 2, 1) @ units).sum(axis=0) * layer[-1]
    gradient[-2] = np.einsum("qpu->u", units) * layer[-1]
    return gradient
