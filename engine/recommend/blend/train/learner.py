"""Learns a blend: its counts from all visits, and its weights from visits held out of other counts."""

from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import partial
from itertools import cycle
from math import ceil

import numpy as np
from threadpoolctl import threadpool_limits

from bayleaf.engine.kernels import Ints
from bayleaf.engine.network.network import Network
from bayleaf.engine.progress import Progress
from bayleaf.engine.recommend.blend.links import Links
from bayleaf.engine.recommend.blend.pairs import ORDER_MEASURES, SET_MEASURES, Pairs
from bayleaf.engine.recommend.blend.ranker import Blend
from bayleaf.engine.recommend.blend.scoring import Weights
from bayleaf.engine.recommend.blend.train.calibration import calibrated
from bayleaf.engine.recommend.blend.train.counting import count_pairs
from bayleaf.engine.recommend.blend.train.examples import TrainingData, prepare
from bayleaf.engine.recommend.blend.train.linking import link, trend_boosts
from bayleaf.engine.recommend.blend.train.optimiser import fit_layer, fixed_layer
from bayleaf.engine.recommend.blend.train.queries import LONG_VISIT, prefixes, sets_to_calibrate, sets_to_rank
from bayleaf.engine.recommend.ranking import NetworkLearner
from bayleaf.engine.recommend.text.index import Neighbours, no_neighbours
from bayleaf.engine.recommend.text.words import PageWords
from bayleaf.engine.visits import Visits

CRAWL = 1_000  # pages; a longer visit is left out of the pairs
FOLDS = 8
ENOUGH_VISITS = 5_000  # to hold out: of two or more pages and, while recounting is cheap, long ones
RECOUNTED_VIEWS = 800_000  # over all folds
MOST_HELD_OUT = 30_000  # visits in a fold
SET_QUERIES, ORDER_QUERIES = 16_000, 32_000  # with click order there are more weights to fit
CALIBRATION_QUERIES = 3_000
FEWEST_TO_FIT = 50  # visits of two or more pages
LEAST_HIDDEN, MOST_HIDDEN = 0.03, 0.2  # the share of the pages that a fold treats as new

TreeLearner = Callable[[Visits, Progress], Network]


def fit_blend(visits: Visits, network_of: NetworkLearner, progress: Progress) -> Blend:
    def learn_tree(visits: Visits, progress: Progress) -> Network:
        return network_of(visits.matrix, "mwst", progress=progress)

    crawls = np.diff(visits.matrix.indptr) > CRAWL
    usable = (visits.take(np.flatnonzero(~crawls)) if crawls.any() else visits).shuffled()
    words = PageWords.of(visits, progress)
    neighbours = words.neighbours(progress) if words else no_neighbours(len(visits.pages))
    # On matrices this small, BLAS threads only get in the way, and could change the last bits.
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(2) as pool:
        examples, held_out = _examples(usable, neighbours, learn_tree, pool, progress)
        network = pool.submit(learn_tree, visits, progress.quiet())
        counted = pool.submit(_counted, usable, neighbours, progress.quiet())
        fit = partial(_weights, usable, held_out)
        job = pool.submit(fit, examples[2:], True, progress.quiet()) if visits.ordered else None
        weights = [fit(examples[:2], False, progress), *([job.result()] if job else [])]
    return Blend(network.result(), *counted.result(), weights, words, _notes(len(visits), held_out))


def _counted(visits: Visits, neighbours: Neighbours, progress: Progress) -> tuple[Pairs, Links]:
    pairs = count_pairs(visits, progress)
    return pairs, link(pairs, neighbours, trend_boosts(visits))


def _notes(visits: int, held_out: int) -> list[str]:
    if not visits:
        return ["With no visits, the blend ranks by words alone, and its probabilities are guesses."]
    fixed = f"With under {FEWEST_TO_FIT} visits of two or more pages, the blend uses fixed weights."
    return [fixed] if held_out < FEWEST_TO_FIT else []


def _examples(
    visits: Visits, neighbours: Neighbours, learn_tree: TreeLearner, pool: Executor, progress: Progress
) -> tuple[list[TrainingData], int]:
    """For each kind of query, examples to rank by and to calibrate by; and how many visits they are from."""
    lengths = np.diff(visits.matrix.indptr)
    folds = _folds(lengths)
    draws = [
        (sets_to_rank, ORDER_QUERIES if visits.ordered else SET_QUERIES),
        (sets_to_calibrate, CALIBRATION_QUERIES),
    ]
    if visits.ordered:
        draws += [(prefixes, SET_QUERIES), (prefixes, CALIBRATION_QUERIES)]
    parts: list[list[TrainingData]] = [[] for _ in draws]
    random, held_out = np.random.default_rng(0), 0
    unviewed = np.mean(visits.visits_per_page == 0)
    hidden_share = np.clip(unviewed, LEAST_HIDDEN, MOST_HIDDEN) if neighbours.cosines.any() else 0
    for fold in range(folds):
        rows = np.arange(fold, len(visits), FOLDS)[:MOST_HELD_OUT]
        held, rest = visits.take(rows), visits.take(np.delete(np.arange(len(visits)), rows))
        # Some pages lose their visits, to teach the weights what words are worth for a new page.
        hidden = random.random(len(visits.pages)) < hidden_share
        rest = rest.keeping(~hidden[rest.views])
        tree = pool.submit(learn_tree, rest, progress.quiet())
        pairs = count_pairs(rest, progress)
        links, network = link(pairs, neighbours), tree.result()
        # Probabilities are for the site as it is, so there the hidden pages take no part.
        cases = cycle([(held, np.zeros_like(hidden)), (held.keeping(~hidden[held.views]), hidden)])
        for part, (draw, count), (asked, barred) in zip(parts, draws, cases, strict=False):
            queries = draw(asked, count // folds, random)
            part.append(prepare(queries, network, pairs, links, barred, pool, progress))
        held_out += int(np.sum(lengths[rows] > 1))
    return [TrainingData.joined(parts.pop(0)) for _ in draws], held_out


def _folds(lengths: Ints) -> int:
    """How many folds to hold out in turn. Each costs a recount, and a large site needs only one."""
    for_any = FOLDS * ENOUGH_VISITS / max(int(np.sum(lengths > 1)), 1)
    for_long = FOLDS * ENOUGH_VISITS / max(int(np.sum(lengths >= LONG_VISIT)), 1)
    affordable = RECOUNTED_VIEWS // max(int(lengths.sum()), 1)
    return min(ceil(max(for_any, min(for_long, affordable))), FOLDS)


def _weights(
    visits: Visits, held_out: int, examples: list[TrainingData], next: bool, progress: Progress
) -> Weights:
    to_rank, to_calibrate = examples
    measures = ORDER_MEASURES if visits.ordered else SET_MEASURES
    layer = fixed_layer(to_rank.rows.shape[2], measures, next, held_out)
    if held_out >= FEWEST_TO_FIT:
        layer = fit_layer(to_rank, layer[:-2, -2], held_out, progress)
    return calibrated(layer, to_calibrate, len(visits))
