"""Learns a blend: its counts from all visits, and its weights from visits held out of other counts."""

from collections.abc import Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import cache, partial

import numpy as np
from threadpoolctl import threadpool_limits

from bayleaf.engine.network.network import Network
from bayleaf.engine.progress import Progress
from bayleaf.engine.recommend.blend.features import feature_count
from bayleaf.engine.recommend.blend.ranker import Blend
from bayleaf.engine.recommend.blend.scoring import Weights
from bayleaf.engine.recommend.blend.shortlist import SHORTLIST
from bayleaf.engine.recommend.blend.train.calibration import calibrated
from bayleaf.engine.recommend.blend.train.counting import count_pairs
from bayleaf.engine.recommend.blend.train.examples import start_examples
from bayleaf.engine.recommend.blend.train.folds import Fold, start_folds
from bayleaf.engine.recommend.blend.train.linking import link, trend_boosts
from bayleaf.engine.recommend.blend.train.optimiser import fit_layer, fixed_layer
from bayleaf.engine.recommend.blend.train.queries import prefixes, sets_to_calibrate, sets_to_rank
from bayleaf.engine.recommend.blend.train.views import grouped
from bayleaf.engine.recommend.blend.tree import PageTree
from bayleaf.engine.recommend.ranking import NetworkLearner
from bayleaf.engine.recommend.text.fields import only_numbered
from bayleaf.engine.recommend.text.index import no_neighbours
from bayleaf.engine.recommend.text.words import PageWords
from bayleaf.engine.visits import Visits

CRAWL = 1_000  # pages; a longer visit is left out of the pairs
SET_QUERIES, NEXT_QUERIES = 16_000, 12_000
SAMPLED = 20  # pages of each shortlist that the layer is fitted on
CALIBRATION_QUERIES = 3_000
FEW_PAGES = 1_000  # up to here the steps take turns, to save memory; beyond it they overlap, to save time
FEWEST_TO_FIT = 50  # visits of two or more pages


def fit_blend(visits: Visits, network_of: NetworkLearner, progress: Progress) -> Blend:
    def learn_tree(visits: Visits, progress: Progress) -> Network:
        return network_of(visits.matrix, "mwst", progress=progress)

    crawls = np.diff(visits.matrix.indptr) > CRAWL
    usable = (visits.take(np.flatnonzero(~crawls)) if crawls.any() else visits).shuffled()
    quiet, read_words = progress.quiet(), cache(partial(PageWords.of, visits, progress))
    if is_small := len(visits.pages) <= FEW_PAGES:
        read_words()
    # On matrices this small, BLAS threads only get in the way, and could change the last bits.
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(2) as pool, ThreadPoolExecutor(1) as beside:
        started = start_folds(usable, not only_numbered(visits), learn_tree, pool, quiet)
        pairs = pool.submit(lambda: count_pairs(grouped(usable, np.arange(len(usable))), quiet))
        network = pool.submit(learn_tree, visits, quiet)
        words = read_words()
        neighbours = words.neighbours(progress) if words else no_neighbours(len(visits.pages))
        folds: list[Fold] = []
        for job in started:
            progress.step("Counting pairs", len(folds), len(started))
            fold = job.result()
            folds.append(fold._replace(links=link(fold.pairs, neighbours)))
        held_out = sum(int(np.sum(np.diff(fold.held.matrix.indptr) > 1)) for fold in folds)
        fit = partial(_weights, folds, held_out, usable, pool)
        for_next = beside.submit(fit, quiet, next=True) if visits.ordered and not is_small else None
        weights = [fit(progress, next=False)]
        if visits.ordered:
            weights.append(for_next.result() if for_next else fit(progress, next=True))
    links, tree = link(pairs.result(), neighbours, trend_boosts(usable)), PageTree.of(network.result())
    return Blend(network.result(), tree, pairs.result(), links, weights, words, _notes(len(visits), held_out))


def _weights(
    folds: Sequence[Fold], held_out: int, visits: Visits, pool: Executor, progress: Progress, next: bool
) -> Weights:
    _, _, pairs, _, links = folds[0]
    layer = fixed_layer(feature_count(pairs, links), pairs.measures.shape[1], next, held_out)
    # Both are started now, so that the second is ready when the fit ends.
    start, fits = partial(start_examples, folds, pool=pool), held_out >= FEWEST_TO_FIT
    draw, count = (prefixes, NEXT_QUERIES) if next else (sets_to_rank, SET_QUERIES)
    to_fit = start(draw, count if fits else 0, SAMPLED, new_pages=True)
    draw = prefixes if next else sets_to_calibrate
    to_calibrate = start(draw, CALIBRATION_QUERIES, SHORTLIST, new_pages=False)
    if fits:
        layer = fit_layer(to_fit(progress), layer[:-2, -2], held_out, progress)
    return calibrated(layer, to_calibrate(progress), visits)


def _notes(visits: int, held_out: int) -> list[str]:
    if not visits:
        return ["With no visits, the blend ranks by words alone, and its probabilities are guesses."]
    fixed = f"With under {FEWEST_TO_FIT} visits of two or more pages, the blend uses fixed weights."
    return [fixed] if held_out < FEWEST_TO_FIT else []
