"""Votes: a row for each ad, with a share of at most 1 in all for the categories that it may belong to."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import block_diag, csr_array, vstack

from bayleaf.engine.kernels import Flags, Floats, Ints
from bayleaf.engine.language.neighbours import Points
from bayleaf.engine.language.sparse import (
    TINY,
    Matrix,
    largest,
    mean_rows,
    membership,
    row_counts,
    scale_columns,
    scale_rows,
    sums,
    tally,
    with_values,
)
from bayleaf.engine.progress import Progress
from bayleaf.engine.taxonomy.filing.features import Features

_CANDIDATES = 12  # categories that an ad keeps votes for
_SHARPNESS = 20  # a name that is closer by 0.1 gets e^2 times the vote
_NO_NAME = 0.16  # the similarity of "none of these",
_CHANCE = 0.035  # and its rise as the names get e times as many
_FAINT, _FAIR = 0.6, 0.75  # a share of the similarity of a name's typical ad, and one that is never faint
_RIDGE = 0.25
_MOST_EXAMPLES = 4_000  # beyond this, like examples of one category are pooled
_MOST_FILED = 20_000  # ads that teach beside the examples
_MOST_WEIGHTS = 25_000_000  # words times categories
_NEIGHBOURS, _STEPS = 15, 4
_OWN_SAY = 1.2  # against a neighbour's, which is its similarity squared
_AGREEMENT = 0.3  # the share of their votes for one category that gives neighbours their full say
_BLOCK = 1_000


class Lessons(NamedTuple):
    """Ads whose category is known."""

    rows: Ints
    categories: Ints
    weights: Floats  # 1 for an example


def by_name(features: Features, names: Points, progress: Progress) -> Matrix:
    """Ads vote for the names that are closest to them. The less close any is, the less they vote at all."""
    blocks, words = [], names.words.T.tocsr()
    for rows in _blocks(features, progress):
        ads = features.ads(rows)
        scores = ads.meanings @ names.meanings.T
        shared = (ads.words @ words).tocoo()
        scores[shared.row, shared.col] += shared.data
        blocks.append(_above(scores, np.maximum(scores.max(axis=1) - 4 / _SHARPNESS, 0.05)))
    close = csr_array(vstack(blocks))
    odds = with_values(close, np.exp(_SHARPNESS * close.data))
    return scale_rows(odds, 1 / (np.exp(_SHARPNESS * _too_far(close, features.clear)) + odds.sum(axis=1)))


def _too_far(close: Matrix, clear: Flags) -> Floats:
    """For each ad, the similarity that "none of these" has.

    Among many names, one is close by chance. And a name that some ads fit very well is a poor home for
    those that fit it faintly, unless they are too unclear to fit any.
    """
    best, names = largest(close, 1).tocoo(), close.shape[1]
    typical = sums(best.col, best.data**3, names) / np.maximum(sums(best.col, best.data**2, names), TINY)
    bars = np.full(close.shape[0], _NO_NAME + _CHANCE * np.log(max(names / 30, 1)))
    faint = np.minimum(_FAINT * typical[best.col], _FAIR) * clear[best.row]
    bars[best.row] = np.maximum(bars[best.row], faint)
    return bars


def by_example(features: Features, lessons: Lessons, order: Ints, count: int, progress: Progress) -> Matrix:
    """Ridge regression on the lessons. With no intercept, an ad that is unlike them all casts no vote."""
    from sklearn.kernel_ridge import KernelRidge

    lessons = _thinned(lessons)
    categories, classes = np.unique(lessons.categories, return_inverse=True)
    pools = _pools(classes, np.argsort(order)[lessons.rows])
    examples = features.contrasted(lessons.rows).means(pools)
    answers = np.zeros((examples.size, len(categories)), np.float32)
    answers[pools, classes] = 1
    kernel = examples.meanings @ examples.meanings.T + (examples.words @ examples.words.T).toarray()
    ridge = KernelRidge(alpha=_RIDGE, kernel="precomputed")
    duals = ridge.fit(
        kernel, answers, np.bincount(pools, lessons.weights).astype(np.float32)
    ).dual_coef_.astype(np.float32)

    uses = (row_counts(examples.words) > 0) * row_counts(features.words)
    terms = np.argsort(-uses, kind="stable")[: min(np.count_nonzero(uses), _MOST_WEIGHTS // len(categories))]
    of_words, of_meanings = examples.words[:, terms].T @ duals, examples.meanings.T @ duals
    blocks = []
    for rows in _blocks(features, progress):
        ads = features.contrasted(rows)
        scores = ads.words[:, terms] @ of_words + ads.meanings @ of_meanings
        votes = _above(scores, np.maximum(scores.max(axis=1) / 5, 0.01))
        blocks.append(scale_rows(votes, 1 / np.maximum(votes.sum(axis=1), 1)))
    return csr_array(vstack(blocks) @ tally(np.arange(len(categories)), categories, (len(categories), count)))


def _thinned(lessons: Lessons) -> Lessons:
    """All examples and, of the ads that bayleaf filed, an even sample that has every category."""
    by_category = np.argsort(lessons.categories, kind="stable")
    kept = lessons.weights == 1
    kept[by_category[:: len(kept) // _MOST_FILED + 1]] = True
    kept[np.unique(lessons.categories, return_index=True)[1]] = True
    return Lessons(lessons.rows[kept], lessons.categories[kept], lessons.weights[kept])


def _pools(classes: Ints, places: Ints) -> Ints:
    """Numbers the examples so that those of one class that stand close in the default tree share a number."""
    while True:
        pools = np.unique(classes.astype(np.int64) << 32 | places, return_inverse=True)[1]
        if pools.max() < _MOST_EXAMPLES or not places.any():
            return pools
        places = places * 2 // 3


def neighbours(features: Features, order: Ints, progress: Progress) -> Matrix:
    """How much say ads have in each other's votes. They are sought nearby in the default tree's `order`."""
    blocks = []
    for rows in np.array_split(order, max(len(order) // _BLOCK, 1) if len(order) > 4 * _BLOCK else 1):
        progress.step("Finding like ads")
        ads = features.contrasted(rows)
        close = ads.nearest(ads, _NEIGHBOURS + 1)
        close.setdiag(0)
        blocks.append(close.maximum(close.T).power(2))
    places = np.argsort(order)
    return csr_array(block_diag(blocks, "csr"))[places][:, places]


def spread(votes: Matrix, graph: Matrix, lessons: Lessons) -> Matrix:
    """Each ad's votes, mixed with those of its neighbours. Lessons keep to their category."""
    free = np.ones(votes.shape[0])
    free[lessons.rows] -= lessons.weights
    known = tally(lessons.rows, lessons.categories, votes.shape, lessons.weights)
    # Neighbours that disagree share only something like a brand, and have little say.
    near = graph @ (known + scale_rows(votes, free))
    agreement = near.max(axis=1).toarray() / np.maximum(near.sum(axis=1), TINY)
    graph = scale_rows(graph, np.minimum(agreement / _AGREEMENT, 1) ** 3)
    shares = free / (_OWN_SAY + graph.sum(axis=1))
    own, graph = known + scale_rows(votes, _OWN_SAY * shares), scale_rows(graph, shares)
    votes = known + scale_rows(votes, free)
    for _ in range(_STEPS):
        votes = largest(own + graph @ votes, _CANDIDATES)
    return votes


def shared_by(groups: Ints, votes: Matrix, weights: Floats) -> Matrix:
    """The members of a group cast its mean vote."""
    return (mean_rows(scale_columns(membership(groups), weights)) @ votes)[groups]


def _blocks(features: Features, progress: Progress) -> Iterator[Ints]:
    count = len(features.meanings)
    for start in range(0, count, _BLOCK):
        progress.step("Filing ads", start, count)
        yield np.arange(start, min(start + _BLOCK, count))


def _above(scores: Floats, floors: Floats) -> Matrix:
    """The best scores of each row that are over its floor."""
    places = np.flatnonzero(scores > floors[:, None])
    rows, columns = np.divmod(places, scores.shape[1])
    return largest(tally(rows, columns, scores.shape, scores.ravel()[places]), _CANDIDATES)
