"""Columns of text, held so that each distinct value is looked at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from hashlib import blake2b
from typing import Any, Generic, NamedTuple, Self, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import DTypeLike, NDArray

from bayleaf.engine.arrow import from_bytes, from_numbers, to_numbers
from bayleaf.engine.kernels import Flags, Ints

_Value = TypeVar("_Value")
_Result = TypeVar("_Result")
Hashes = NDArray[np.uint64]
BLANKS = (b"", b"-")
_PLACEHOLDERS = r"""- null none nil nan NaN na n/a \N " "" anonymous guest undefined unknown redacted
    [redacted] [filtered] <redacted> (none) (null) hidden deleted *** 00000000-0000-0000-0000-000000000000"""
_NO_ID = {case(word).encode() for word in _PLACEHOLDERS.split() for case in (str, str.upper, str.title)}
_NO_ID |= {b"", b"(not set)"}
JOINT = b"\n"  # between the cells of a row that are read together


@dataclass(frozen=True)
class Column(Generic[_Value]):
    """Row `i` holds `values[codes[i]]`."""

    values: list[_Value]
    codes: Ints

    def map(self, change: Callable[[_Value], _Result]) -> "Column[_Result]":
        return Column(list(map(change, self.values)), self.codes)

    def array(self, measure: Callable[[_Value], object], dtype: DTypeLike = bool) -> NDArray[Any]:
        """`measure` of each row."""
        return np.fromiter(map(measure, self.values), dtype, len(self.values)).take(self.codes)

    def __getitem__(self, row: int) -> _Value:
        return self.values[int(self.codes[row])]


class Cells(NamedTuple):
    """Row `i` holds `data[spans[i, 0]:spans[i, 1]]`. Rows come in the order of their text."""

    data: Any
    spans: Ints

    @classmethod
    def of(cls, cells: pa.Array) -> Self:
        """From Arrow's binary type, with nulls as empty."""
        _, offsets, data = cells.buffers()
        edges = np.frombuffer(offsets or bytes(4), np.int32, len(cells) + 1, 4 * cells.offset)
        return cls(data or b"", np.stack([edges[:-1], edges[1:]], 1))

    def at(self, rows: Ints | None) -> Self:
        return self if rows is None else self._replace(spans=self.spans.take(rows, 0))

    def arrow(self) -> pa.Array:
        """The cells in place, with a null for the text between each two."""
        offsets = np.maximum.accumulate(np.append(self.spans, np.int32(0)))  # a missing cell is (0, 0)
        valid = bytes([0b01010101]) * (len(offsets) // 8 + 1)
        buffers = [pa.py_buffer(each) for each in (valid, offsets, self.data)]
        return pa.Array.from_buffers(pa.binary(), len(offsets) - 1, buffers)


@dataclass
class Rows:
    """The records in a block of lines, by role."""

    cells: dict[str, Cells]
    lines: Ints  # each record's line in the block, from 0
    left_out: dict[str, Ints] = field(default_factory=dict)  # reason: lines that hold no record
    unescape: tuple[bytes, Callable[[bytes], bytes]] | None = None  # what begins an escape, what undoes it
    blank: bytes = b""  # stands for a header that was not sent
    text: bytes = b""  # the lines themselves, where another format might read some of them

    def __len__(self) -> int:
        return len(self.lines)

    def where(self, kept: Flags, reason: str) -> Self:
        """The other rows are left out for that reason."""
        cells = {role: Cells(data, spans[kept]) for role, (data, spans) in self.cells.items()}
        lines = np.append(self.left_out.get(reason, self.lines[:0]), self.lines[~kept])
        return replace(self, cells=cells, lines=self.lines[kept], left_out={**self.left_out, reason: lines})

    def among(self, *roles: str) -> tuple[str, ...]:
        return tuple(role for role in roles if role in self.cells)

    def column(self, *roles: str, rows: Ints | None = None) -> Column[bytes]:
        """The cells of those roles that the format has, joined; blank if it has none."""
        cells = [self.cells[role] for role in self.among(*roles)]
        if not cells:
            return Column([b""], np.zeros(len(self if rows is None else rows), np.int32))
        column = distinct(*(each.at(rows) for each in cells))
        if self.unescape and self.unescape[0] in b"".join(column.values):
            mark, undo = self.unescape
            return column.map(lambda value: undo(value) if mark in value else value)
        return column

    def texts(self, *roles: str) -> pa.Array:
        """The same as an Arrow array, for values that are too varied to look at one by one."""
        cells = [self.cells[role] for role in self.among(*roles)]
        if len(cells) == 1 and len(self):  # a log's times have one length, and are gathered faster so
            data, (starts, ends) = cells[0].data, cells[0].spans.T
            if (length := int(ends[0] - starts[0])) and (ends - starts == length).all():
                windows = np.ndarray(len(data) - length + 1, (np.void, length), data, strides=(1,))
                text = pa.py_buffer(windows[starts].view(np.uint8))
                return pa.Array.from_buffers(pa.binary(length), len(self), [None, text]).cast(pa.binary())
        return _joined(cells).drop_null() if cells else from_bytes([b""] * len(self))

    def fill(self, role: str, value: bytes) -> None:
        self.cells[role] = Cells.of(pa.repeat(from_bytes([value])[0], len(self)))

    def filled(self, role: str) -> Flags:
        """Which rows hold more than a dash."""
        spans = self.cells[role].spans if role in self.cells else np.zeros((len(self), 2), np.int32)
        return spans[:, 1] - spans[:, 0] > 1


class Memo(dict[bytes, _Result]):
    """Keeps a function's answers, and forgets them all when full. `lru_cache` takes 40% longer on a hit."""

    def __init__(self, function: Callable[[bytes], _Result], size: int) -> None:
        self._function, self._size = function, size

    def __missing__(self, key: bytes) -> _Result:
        if len(self) >= self._size:
            self.clear()
        result = self[key] = self._function(key)
        return result


def distinct(*cells: Cells) -> Column[bytes]:
    """Each row's cells, joined."""
    encoded = _joined(cells).dictionary_encode()
    return Column(encoded.dictionary.to_pylist(), to_numbers(encoded.indices, np.int32)[::2].astype(np.intp))


def _joined(cells: Sequence[Cells]) -> pa.Array:
    arrays = [each.arrow() for each in cells]
    return pc.binary_join_element_wise(*arrays, from_bytes([JOINT])[0]) if arrays[1:] else arrays[0]


def numbered(numbers: NDArray[Any]) -> tuple[NDArray[Any], Ints]:
    """The distinct numbers in order of appearance, and the place of each number among them.

    It takes up to 250 bytes for each distinct number, so a whole log's visitors are sorted instead.
    """
    encoded = from_numbers(numbers).dictionary_encode()
    return to_numbers(encoded.dictionary, numbers.dtype), to_numbers(encoded.indices, np.int32)


def fingerprint(text: bytes) -> int:
    """64 bits that are the same in every process."""
    return int.from_bytes(blake2b(text, digest_size=8).digest())


def fingerprints(column: Column[bytes]) -> Hashes:
    """Such a number for each row, and 0 for an empty one. Far faster than `fingerprint` on short texts."""
    values = column.values
    if (longest := max(map(len, values), default=0)) > 64:
        values, longest = [blake2b(value).digest() if len(value) > 64 else value for value in values], 64
    width = longest // 8 + 1
    words = np.array(values, f"S{8 * width}").view("<u8").reshape(len(values), width)
    by_place = _mixed(np.arange(1, width + 1, dtype=np.uint64)) | np.uint64(1)
    numbers: Hashes = _mixed(_mixed(words) * by_place).sum(1, np.uint64)
    return numbers.take(column.codes)


def id_numbers(ids: Column[bytes]) -> Hashes:
    """`fingerprints`, with 0 for a placeholder."""
    return np.where(ids.array(_NO_ID.__contains__), np.uint64(0), fingerprints(ids))


def _mixed(words: Hashes) -> Hashes:
    """SplitMix64's finaliser. It keeps 0, so padding adds nothing."""
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        words = (words ^ words >> np.uint64(shift)) * np.uint64(factor)
    return words
