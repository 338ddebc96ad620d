"""Times as seconds since 1970."""

from typing import Any

import numpy as np
import pyarrow as pa

from bayleaf.engine.errors import BayleafError
from bayleaf.engine.kernels import Floats


def epoch_seconds(numbers: Floats) -> Floats:
    """From seconds, milliseconds, microseconds or nanoseconds since 1970, told apart by their size."""
    return np.asarray(
        numbers / np.select([numbers > 1e17, numbers > 1e14, numbers > 1e11], [1e9, 1e6, 1e3], 1)
    )


def seconds_of(times: Any) -> Floats:
    """From an Arrow column of times, ISO text or numbers."""
    if pa.types.is_integer(times.type) or pa.types.is_floating(times.type):
        return epoch_seconds(np.asarray(times, float))
    for zone in ("UTC", None):
        try:
            moments = times.cast(pa.timestamp("us", zone), safe=False)
            return np.asarray(moments.cast(pa.int64()), np.float64) / 1e6
        except pa.ArrowException:
            continue
    raise BayleafError("The time column holds neither dates, ISO 8601 text nor times since 1970.")
