"""Brings the blend of a format 1 file up to date."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bayleaf.engine.recommend.arrays import Arrays
from bayleaf.engine.recommend.blend.features import WALKED
from bayleaf.engine.recommend.blend.links import Links
from bayleaf.engine.recommend.blend.scoring import COUNTING


def from_format_1(stored: Arrays) -> dict[str, NDArray[Any]]:
    """What format 2 added is empty or has no weight, so that the blend answers as it did."""
    arrays = {name.replace("third", "triple"): array for name, array in stored.items()}
    for name in [name for name in arrays if name.endswith("_layer")]:
        arrays[name] = np.insert(arrays[name], [-2] * WALKED, 0, axis=0)
        arrays[name.replace("_layer", "_counting")] = np.zeros(COUNTING, np.float32)
    return arrays | Links.none(len(arrays["facts"]))._asdict()
