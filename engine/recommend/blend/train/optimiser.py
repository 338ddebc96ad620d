"""Fits the layer that scores pages, by gradient descent from fixed weights."""

from math import ceil

import numpy as np

from bayleaf.engine.kernels import Floats, Ints
from bayleaf.engine.progress import Progress
from bayleaf.engine.recommend.blend.features import (
    FADED_MEAN,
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
from bayleaf.engine.recommend.blend.train.examples import FEATURE_STEP, UNLISTED, Examples
from bayleaf.engine.recommend.defaults import LIST_LENGTH

EPOCHS, BATCH_QUERIES, RATE = 3, 64, 0.02
AVERAGED = 0.3  # the last share of the steps, whose mean is the result
LEAST_VARIANCE = 0.2  # added to that of each axis, so that the faintest are not blown up
FREE_UNITS = UNITS - 2  # the last two make a linear path, as relu(x) - relu(-x)
LEVEL_WEIGHT = 0.01  # of the loss that holds scores to a common scale, beside the loss that ranks them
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


def fit_layer(examples: Examples, start: Floats, visits: int, progress: Progress) -> Floats:
    """Adam on a softmax over each shortlist. It starts as the fixed score, and decays towards it."""
    random, features = np.random.default_rng(0), len(start)
    base = np.concatenate([part @ (start * FEATURE_STEP) for part in np.array_split(examples.rows, 64)])
    base += examples.stands_for
    targets = np.exp(base - base.max(axis=1, keepdims=True))
    targets *= ANCHORING_VISITS / visits / targets.sum(axis=1, keepdims=True)
    targets += examples.hits * np.exp(examples.stands_for) / examples.wanted[:, None]

    # Many features say nearly the same. Along their principal axes, the fit takes half the queries.
    axes, spreads = _principal_axes(examples)
    layer = np.zeros((features + 2, FREE_UNITS + 1), np.float32)  # the last unit stands for the linear path
    layer[:features, :-1] = random.normal(0, features**-0.5, (features, FREE_UNITS))
    layer *= spreads[:, None]
    layer[-1, -1] = 1
    decays = DECAY / visits / spreads[:, None] ** 2
    speed, size, summed = np.zeros((3, *layer.shape), np.float32)
    order = np.concatenate([random.permutation(len(base)) for _ in range(EPOCHS)])
    batches = np.array_split(order, len(order) // BATCH_QUERIES + 1)
    averaged = ceil(AVERAGED * len(batches))
    for done, batch in enumerate(batches):
        progress.step("Fitting the blend", done, len(batches))
        gradient = axes.T @ _gradient(axes @ layer, examples.rows[batch], base[batch], targets[batch])
        gradient += layer * decays
        gradient[-1, -1] = 0
        speed += 0.1 * (gradient - speed)
        size += 0.01 * (gradient * gradient - size)
        rate = RATE * (1 - done / len(batches)) * (1 - 0.99 ** (done + 1)) ** 0.5 / (1 - 0.9 ** (done + 1))
        layer -= rate * speed / (np.sqrt(size) + 1e-8)
        if done >= len(batches) - averaged:
            summed += layer

    layer[:] = axes @ summed / averaged
    layer[:features] /= FEATURE_STEP
    layer[:features, -1] += start
    return np.column_stack((layer, -layer[:, -1]))


def _principal_axes(examples: Examples) -> tuple[Floats, Floats]:
    """A matrix from a layer for uncorrelated inputs to one for `examples.rows`, and each input's spread."""
    some = slice(None, None, len(examples.rows) // 400 + 1)
    sample = examples.rows[some][examples.stands_for[some] > UNLISTED].astype(np.float32)
    centre, scale = sample.mean(axis=0), 1 / (sample.std(axis=0) + 0.1 / FEATURE_STEP)
    sample -= centre
    sample *= scale
    variances, directions = np.linalg.eigh(sample.T @ sample / len(sample))
    spreads, axes = np.append(np.sqrt(variances + LEAST_VARIANCE), [1, 1]), np.eye(len(centre) + 2)
    axes[:-2, :-2] = scale[:, None] * directions / spreads[:-2]
    axes[-2] -= centre @ axes[:-2]
    return axes.astype(np.float32), spreads.astype(np.float32)


def _gradient(layer: Floats, rows: Ints, base: Floats, targets: Floats) -> Floats:
    inputs = rows.reshape(-1, rows.shape[2]).astype(np.float32)
    units = layer[:-2].T @ inputs.T
    units += layer[-2, :, None]
    active = (units > 0).astype(np.float32)
    active[-1] = 1
    units *= active
    chances = np.exp((base + (layer[-1] @ units).reshape(base.shape)).clip(-60, 20))
    shares = chances / chances.sum(axis=1, keepdims=True)
    pulls = targets / (1 + LIST_LENGTH * shares)  # a page that is safely on the list gains little by rising
    errors = shares * pulls.sum(axis=1, keepdims=True) - pulls + LEVEL_WEIGHT * (chances - targets)
    errors = errors.ravel() / len(rows)
    gradient = np.empty_like(layer)
    gradient[-2], gradient[-1] = active @ errors, units @ errors
    active *= errors
    gradient[:-2] = (active @ inputs).T
    gradient[:-1] *= layer[-1]
    return gradient
