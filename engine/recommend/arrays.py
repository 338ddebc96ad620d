"""The named arrays of a model file: their folders, and a check that several parts need."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bayleaf.engine.kernels import Ints

Arrays = Mapping[str, NDArray[Any]]


def into(folder: str, arrays: Arrays) -> dict[str, NDArray[Any]]:
    return {f"{folder}/{name}": array for name, array in arrays.items()}


def out_of(folder: str, arrays: Arrays) -> dict[str, NDArray[Any]]:
    prefix = f"{folder}/"
    return {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}


def are_rows(starts: Ints, rows: int, columns: Ints, values: NDArray[Any], width: int) -> bool:
    """Whether these make a sparse table of `rows` by `width`."""
    return bool(
        starts.shape == (rows + 1,)
        and starts[0] == 0
        and columns.shape == values.shape == (starts[-1],)
        and np.all(starts[1:] >= starts[:-1])
        and 0 <= columns.min(initial=0) <= columns.max(initial=0) < width
    )
