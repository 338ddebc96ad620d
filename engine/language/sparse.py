"""Small steps of sparse algebra."""

from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from scipy.sparse import csr_array, csr_matrix, eye_array

from bayleaf.engine.kernels import Floats, Ints

Matrix: TypeAlias = "csr_array[Any, tuple[int, int]]"

TINY = 1e-9


def tally(rows: Ints, columns: Ints, shape: tuple[int, int], weights: Floats | None = None) -> Matrix:
    """How often each (row, column) occurs."""
    values = np.ones(len(rows), np.float32) if weights is None else weights.astype(np.float32)
    return csr_array((values, (rows.astype(np.int32), columns.astype(np.int32))), shape=shape)


def sums(groups: Ints, values: Floats, count: int = 0) -> Floats:
    """The total of each of at least `count` groups."""
    return np.asarray(np.bincount(groups, values, count), float)


def membership(groups: Ints) -> Matrix:
    """A row for each group with ones at its members, so that multiplying by it sums rows by group."""
    return tally(groups, np.arange(len(groups)), (int(groups.max(initial=-1)) + 1, len(groups)))


def with_values(matrix: Matrix, values: Floats) -> Matrix:
    return csr_array((values.astype(np.float32), matrix.indices, matrix.indptr), shape=matrix.shape)


def scale_rows(matrix: Matrix, factors: Floats) -> Matrix:
    return with_values(matrix, matrix.data * np.repeat(factors, np.diff(matrix.indptr)))


def scale_columns(matrix: Matrix, factors: Floats) -> Matrix:
    return with_values(matrix, matrix.data * factors[matrix.indices])


def lengths(matrix: Matrix) -> Floats:
    return np.asarray(np.sqrt(with_values(matrix, matrix.data**2).sum(axis=1)))


def unit_rows(matrix: Matrix) -> Matrix:
    return scale_rows(matrix, 1 / np.maximum(lengths(matrix), TINY))


def mean_rows(matrix: Matrix) -> Matrix:
    """Rows that sum to one, so that multiplying by them takes weighted means."""
    return scale_rows(matrix, 1 / np.maximum(matrix.sum(axis=1), TINY))


def row_counts(matrix: Matrix) -> Ints:
    """For each column, how many rows have it."""
    return np.bincount(matrix.indices, minlength=matrix.shape[1])


def nearest(queries: Matrix, targets: Matrix, count: int) -> Matrix:
    """Each query's largest dot products with the targets, the largest first. The rest are never stored."""
    from sparse_dot_topn import sp_matmul_topn

    if not (queries.nnz and targets.nnz):
        return tally(np.empty(0, int), np.empty(0, int), (queries.shape[0], targets.shape[0]))
    left, right = (csr_matrix(side, dtype=np.float32) for side in (queries, targets.T))
    found: Matrix = csr_array(sp_matmul_topn(left, right, count, threshold=0.0, sort=True))
    return found


def largest(matrix: Matrix, count: int) -> Matrix:
    """Each row's largest entries, the largest first."""
    return nearest(matrix, eye_array(matrix.shape[1], format="csr"), count)


def entries(matrix: Matrix, rows: Ints) -> tuple[Ints, Ints, Floats]:
    """The entries of some rows: which of `rows`, the column and the value. Far quicker than indexing."""
    ends = matrix.indptr[rows + 1]
    sizes = ends - matrix.indptr[rows]
    places = np.repeat(ends - np.cumsum(sizes), sizes)
    places += np.arange(len(places))
    return np.repeat(np.arange(len(rows)), sizes), matrix.indices[places], matrix.data[places]


def ones(matrix: Matrix) -> Matrix:
    return with_values(matrix, np.ones(matrix.nnz))


def split_by(groups: Ints) -> list[list[int]]:
    """The members of each group."""
    members = membership(groups)
    return [members.indices[start:end].tolist() for start, end in pairwise(members.indptr.tolist())]
