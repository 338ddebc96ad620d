"""Arrays cross to and from Arrow as buffers, since its own conversions import pandas if that is installed."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import DTypeLike, NDArray


def from_numbers(numbers: NDArray[Any]) -> pa.Array:
    buffers = [None, pa.py_buffer(np.ascontiguousarray(numbers))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(numbers.dtype), len(numbers), buffers)


def from_bytes(texts: Sequence[bytes]) -> pa.Array:
    buffers = [
        None,
        pa.py_buffer(np.cumsum([0, *map(len, texts)], dtype=np.int32)),
        pa.py_buffer(b"".join(texts)),
    ]
    return pa.Array.from_buffers(pa.binary(), len(texts), buffers)


def to_numbers(numbers: pa.Array, dtype: DTypeLike) -> NDArray[Any]:
    return np.frombuffer(numbers.buffers()[1] or b"", dtype, numbers.offset + len(numbers))[numbers.offset :]


def as_text(column: Any) -> pa.Array:
    """Plain values of any type as bytes. A time becomes a number, which needs no table of time zones."""
    column = column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    if isinstance(column, pa.ExtensionArray):
        column = column.storage
    if pa.types.is_timestamp(column.type):
        column = column.cast(pa.timestamp("us", column.type.tz), safe=False).cast(pa.int64())
    return (column if "binary" in str(column.type) else column.cast(pa.string())).cast(pa.binary())
