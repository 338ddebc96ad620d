"""Well-known recommenders, each at several settings, behind the interface that an evaluator asks."""

from functools import partial

import numpy as np
from scipy import linalg, sparse
from threadpoolctl import threadpool_limits

from bayleaf.engine.recommend.evaluation.baselines import markov, ranked_by

CHOLESKY = partial(linalg.inv, overwrite_a=True, assume_a="pos")


def contenders(visits, next):
    """(peer, setting, top) for every setting. For the next page, the last click alone is one."""
    for peer, setting, weights in item_models(visits):
        yield peer, setting, ranked_by(lambda clicks, w=weights: w[np.unique(clicks)].sum(axis=0))
        if next:
            yield peer, f"{setting}, last click", ranked_by(lambda clicks, w=weights: w[clicks[-1]])
    for factors, confidence in ((16, 5), (64, 1), (64, 10)):
        model = als(visits, factors, confidence)
        yield (
            "ALS",
            f"{factors} factors, alpha {confidence}",
            lambda query, m=model: als_top(m, query.evidence, query.n),
        )
    if next:
        yield "Markov", "", ranked_by(markov(visits))


def item_models(visits):
    viewed, counts = (
        visits.matrix.astype(np.float32),
        np.maximum(visits.visits_per_page, 1).astype(np.float32),
    )
    lengths = np.maximum(np.diff(viewed.indptr), 1).astype(np.float32)
    for power in (0, 0.5, 1, 1.5):
        together = (viewed.T @ (sparse.diags_array(lengths**-power) @ viewed)).toarray(order="C")
        peer = "weighted co-visit" if power else "co-visit"
        yield peer, f"length^-{power}", together / np.maximum(together.diagonal(), 1e-9)[:, None]
        if power in (0.5, 1):
            for beta in (0.15, 0.3, 0.5):
                yield (
                    "RP3beta",
                    f"alpha {power}, beta {beta}",
                    together / np.outer(counts**power, counts**beta),
                )
    for penalty in (100, 1000, 5000):
        yield "EASE", f"lambda {penalty}", ease(visits, penalty)


def ease(visits, penalty, invert=CHOLESKY):
    viewed = visits.matrix.astype(np.float32)
    gram = (viewed.T @ viewed).toarray()
    gram[np.diag_indices_from(gram)] += penalty
    inverse = invert(gram)
    return np.ascontiguousarray(-inverse / inverse.diagonal())


def als(visits, factors=64, confidence=1):
    from implicit.cpu.als import AlternatingLeastSquares

    with threadpool_limits(1, "blas"):  # as implicit advises; its own loops use every core
        model = AlternatingLeastSquares(factors, alpha=confidence, iterations=15, random_state=0)
        model.fit(sparse.csr_matrix(visits.matrix, dtype=np.float32), show_progress=False)
    return model


def als_top(model, clicks, n=8):
    pages = sorted(set(clicks))
    row = sparse.csr_matrix(
        (np.ones(len(pages), np.float32), pages, [0, len(pages)]), (1, len(model.item_factors))
    )
    return model.recommend(0, row, n, recalculate_user=True)[0]
