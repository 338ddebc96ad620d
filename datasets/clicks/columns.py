"""Columns of text, held so that each distinct value is looked at once."""

from collections.abc import Callable
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any, Generic, TypeVar

import numpy as np
import pyarrow as pa
from numpy.typing import DTypeLike, NDArray

from bayleaf.engine.kernels import Flags, Ints

Value = TypeVar("Value")
Result = TypeVar("Result")
Hashes = NDArray[np.uint64]
BLANKS = (b"", b"-")


@dataclass(frozen=True)
class Column(Generic[Value]):
    """Row `i` holds `values[codes[i]]`."""

    values: list[Value]
    codes: Ints

    def map(self, change: Callable[[Value], Result]) -> "Column[Result]":
        return Column(list(map(change, self.values)), self.codes)

    def array(self, measure: Callable[[Value], object], dtype: DTypeLike = bool) -> NDArray[Any]:
        """`measure` of each row."""
        return np.fromiter(map(measure, self.values), dtype, len(self.values))[self.codes]

    def beside(self, other: "Column[Result]") -> "Column[tuple[Value, Result]]":
        """Both columns' values, as pairs."""
        if len(other.values) == 1:
            return Column([(value, other.values[0]) for value in self.values], self.codes)
        pairs, codes = numbered(self.codes.astype(np.int64) * len(other.values) + other.codes)
        ours, theirs = np.divmod(pairs, max(len(other.values), 1))
        values = zip(ours.tolist(), theirs.tolist(), strict=True)
        return Column([(self.values[one], other.values[two]) for one, two in values], codes)

    def __getitem__(self, row: int) -> Value:
        return self.values[self.codes[row]]


@dataclass
class Rows:
    """The records in a block of lines, by role. A role that the format lacks reads as blank."""

    cells: dict[str, pa.Array]
    lines: Ints  # each record's line in the block, from 0
    left_out: dict[str, Ints] = field(default_factory=dict)  # reason: lines that hold no record
    unescape: tuple[bytes, Callable[[bytes], bytes]] | None = (
        None  # what begins an escape, and what undoes it
    )

    def __len__(self) -> int:
        return len(self.lines)

    def column(self, role: str, rows: Ints | None = None) -> Column[bytes]:
        if role not in self.cells:
            return Column([b""], np.zeros(len(self if rows is None else rows), np.int32))
        column = distinct(self.cells[role] if rows is None else self.cells[role].take(_arrow(rows)))
        if self.unescape and self.unescape[0] in b"".join(column.values):
            mark, undo = self.unescape
            return column.map(lambda value: undo(value) if mark in value else value)
        return column

    def filled(self, role: str) -> Flags:
        """Which rows hold more than a dash."""
        if role not in self.cells:
            return np.zeros(len(self), bool)
        return np.diff(np.frombuffer(self.cells[role].buffers()[1], np.int32, len(self) + 1)) > 1


# Arrays cross between Arrow and NumPy as buffers: Arrow's own conversions import pandas where it is installed.


def cut(data: bytes, spans: Ints) -> pa.Array:
    """The text between each row's two offsets."""
    offsets = spans.ravel() if len(spans) else np.zeros(1, np.int32)
    with_gaps = pa.Array.from_buffers(
        pa.binary(), len(offsets) - 1, [None, *map(pa.py_buffer, (offsets, data))]
    )
    return with_gaps.take(_arrow(np.arange(0, len(offsets) - 1, 2)))


def distinct(cells: pa.Array) -> Column[bytes]:
    encoded = cells.dictionary_encode()
    return Column(encoded.dictionary.to_pylist(), _numpy(encoded.indices, np.int32))


def numbered(numbers: NDArray[Any]) -> tuple[NDArray[Any], Ints]:
    """The distinct numbers in order of appearance, and the place of each number among them."""
    encoded = _arrow(numbers).dictionary_encode()
    return _numpy(encoded.dictionary, numbers.dtype), _numpy(encoded.indices, np.int32)


def fingerprint(text: bytes) -> int:
    """64 bits that are the same in every process."""
    return int.from_bytes(blake2b(text, digest_size=8).digest())


def _arrow(numbers: NDArray[Any]) -> pa.Array:
    buffer = pa.py_buffer(np.ascontiguousarray(numbers))
    return pa.Array.from_buffers(pa.from_numpy_dtype(numbers.dtype), len(numbers), [None, buffer])


def _numpy(numbers: pa.Array, dtype: DTypeLike) -> NDArray[Any]:
    return np.frombuffer(numbers.buffers()[1] or b"", dtype, len(numbers))
