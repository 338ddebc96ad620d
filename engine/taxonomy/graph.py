"""The default builder."""

import numpy as np
from scipy.sparse import csr_array

from bayleaf.engine.kernels import Floats, Ints
from bayleaf.engine.progress import Progress
from bayleaf.engine.taxonomy.linkage import average_linkage, coarsen
from bayleaf.engine.taxonomy.shaping import BRANCHES, LEVELS, Group, shape
from bayleaf.engine.taxonomy.sparse import *
from bayleaf.engine.taxonomy.vectors import Vectors

NEIGHBOURS = 30
SCALES = (10, 30, 100)
GROUPS = 1500
BROAD = 0.1
ROUNDS = 2
IP1, IP2 = 1.0, 0.0
TA = 5
TEXT1 = 1.0
KF = 0.7
HUB = 0.0
TOP = 1.0


def unit(F):
    return F / np.maximum(np.linalg.norm(F, axis=1, keepdims=True), TINY)


def neighbours(X):
    A = nearest(X, X, min(NEIGHBOURS, int(KF * X.shape[0] ** 0.5)) + 1)
    return A + A.T.tocsr()


def embed(X, A):
    s = np.maximum(A.sum(axis=1), TINY) ** -0.5
    P = mean_rows(scale_columns(A, s))
    d = min(SCALES[-1] + 10, *X.shape)
    Y = P @ (P @ (X @ np.random.default_rng(0).standard_normal((X.shape[1], SCALES[-1] + 10), np.float32)))
    w = 1 / np.maximum(np.linalg.norm(Y, axis=1, keepdims=True), TINY)
    def axes(Y):
        values, vectors = np.linalg.eigh((Y.T @ Y).astype(float))
        keep = values > values[-1] * 1e-6
        return values[keep][::-1], vectors[:, keep][:, ::-1]
    for _ in range(2):
        Y = Y * w
        Y -= Y.mean(axis=0)
        values, vectors = axes(Y)
        Q = Y @ (vectors / np.sqrt(values)).astype(np.float32)
        B = X.T @ (P.T @ (P.T @ (Q * w)))
        values, vectors = axes(B)
        Y = P @ (P @ (X @ (B @ (vectors / np.sqrt(values)).astype(np.float32))))
    Y = Y * w
    Y -= Y.mean(axis=0)
    parts = [unit(Y[:, :m]) for m in SCALES]
    return unit(np.hstack([unit(F - F.mean(axis=0)) for F in parts]))


def topical(X, E):
    B = with_values(X, np.ones(X.nnz))
    df = row_counts(B)
    s = ((B.T @ E) ** 2).sum(axis=1)
    return np.sqrt(np.maximum((s - df + TA * 0.2) / (df * (df - 1) + TA), 1e-3)) ** TOP


def graph_groups(vectors: Vectors, progress, levels=LEVELS, branches=BRANCHES):
    shared = vectors.frequencies > 1
    X0 = vectors.weighted(shared * vectors.idf**IP1, TEXT1)
    X0.eliminate_zeros()
    cols = np.flatnonzero(shared)
    X0 = X = X0[:, cols]
    X1 = vectors.weighted(shared * vectors.idf**IP1)[:, cols]
    E = embed(X, neighbours(X))
    for _ in range(ROUNDS):
        X = unit_rows(scale_columns(X1, topical(X0, E)))
        if _ < ROUNDS - 1 or ROUNDS == 1: E = embed(X, neighbours(X))
    X2 = unit_rows(scale_columns(X, vectors.idf[cols] ** (IP2 - IP1)))
    A = neighbours(X2)
    if ROUNDS > 1: E = embed(X, A)
    groups = coarsen(A, GROUPS)
    H = membership(groups)
    M = mean_rows(H)
    C, D = M @ X2, M @ E
    R = (C @ C.T).toarray()
    sizes = np.bincount(groups)
    mu = R @ sizes / sizes.sum()
    R -= HUB * (mu + mu[:, None] - mu @ sizes / sizes.sum()).astype(np.float32)
    tree = average_linkage(R + BROAD * D @ D.T, sizes)
    members = [m.tolist() for m in np.split(H.indices, H.indptr[1:-1])]
    return shape(tree, members, levels, branches), X2, cols
