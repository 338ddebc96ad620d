"""Tables that are not read by the line: Parquet files, workbooks and JSON documents."""

import io
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bayleaf.datasets.clicks.columns import Cells, Rows
from bayleaf.datasets.clicks.formats.base import Block, Format
from bayleaf.datasets.clicks.sources import Source
from bayleaf.datasets.containers import unpacking

_BATCH_ROWS = 200_000
_SAMPLE_ROWS = 1_000


class Sheet(Format):
    """A table that is already in memory."""

    name = "table of events"

    def __init__(self, columns: Mapping[str, Sequence[str]], lines: Sequence[int]) -> None:
        cells = {
            role: pa.array([cell.encode(errors="replace") for cell in column], pa.binary())
            for role, column in columns.items()
        }
        self._rows = Rows(
            {role: Cells.of(each) for role, each in cells.items()}, np.array(lines, np.int64) - 1
        )

    def blocks(self, source: Source, start: int = 0, stop: int | None = None) -> Iterator[Block]:
        yield lambda: self._rows

    def sample(self, head: bytes) -> Rows:
        return self._rows


class Parquet(Format):
    name = "Parquet table of events"

    def __init__(self, source: Source) -> None:
        self._content = source.whole() if source.packed or source.size is None else None
        self._source = source
        self._fields: list[str] | None = None
        self.roles: dict[str, str] = {}

    def sample_values(self) -> dict[str, list[str]]:
        """The first values under each name."""
        with unpacking(self._source.name):
            columns = {name: _text(column) for name, column in self._first()}
        return {
            name: [cell.decode(errors="replace") for cell in column.to_pylist()]
            for name, column in columns.items()
        }

    def choose(self, roles: dict[str, str]) -> None:
        self.roles = roles
        self._fields = list(
            {
                name if name in self._file().schema_arrow.names else name.partition(".")[0]
                for name in roles.values()
            }
        )

    def blocks(self, source: Source, start: int = 0, stop: int | None = None) -> Iterator[Block]:
        with unpacking(source.name), self._file() as file:
            for number, batch in enumerate(file.iter_batches(_BATCH_ROWS, columns=self._fields)):
                source.done = (source.size or 0) * number * _BATCH_ROWS // max(file.metadata.num_rows, 1)
                yield partial(self._rows, batch)

    def sample(self, head: bytes) -> Rows:
        return self._rows(self._first_batch())

    def _rows(self, batch: pa.RecordBatch) -> Rows:
        with unpacking(self._source.name):
            columns = dict(_flattened(batch.schema.names, batch.columns))
            cells = {
                role: Cells.of(_text(columns[name])) for role, name in self.roles.items() if name in columns
            }
        return Rows(cells, np.arange(batch.num_rows))

    def _first(self) -> Iterator[tuple[str, pa.Array]]:
        batch = self._first_batch()
        return _flattened(batch.schema.names, batch.columns)

    def _first_batch(self) -> pa.RecordBatch:
        with unpacking(self._source.name), self._file() as file:
            empty = pa.RecordBatch.from_pylist([], file.schema_arrow)
            return next(file.iter_batches(_SAMPLE_ROWS, columns=self._fields), empty)

    def _file(self) -> Any:
        from pyarrow.parquet import ParquetFile

        return ParquetFile(io.BytesIO(self._content) if self._content else self._source.path)


def _flattened(names: Sequence[str], columns: Sequence[pa.Array]) -> Iterator[tuple[str, pa.Array]]:
    """Plain columns, named as the same records would be in JSON."""
    for name, column in zip(names, columns, strict=True):
        kind = column.type
        if pa.types.is_struct(kind):
            yield from _flattened([f"{name}.{field.name}" for field in kind], column.flatten())
        elif not pa.types.is_nested(kind):
            yield name, column
        elif name == "event_params" and pa.types.is_list(kind):  # GA4's keys and values
            items, owners = column.flatten(), np.asarray(pc.list_parent_indices(column))
            for key in ("page_location", "page_title"):
                found = np.flatnonzero(pc.equal(items.field("key"), key).fill_null(False))
                places = np.full(len(column), -1)
                places[owners[found]] = found
                values = items.field("value").take(pa.array(places, mask=places < 0))
                yield from _flattened([f"{name}.key.{key}.value"], [values])


def _text(column: pa.Array) -> pa.Array:
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    if isinstance(column, pa.ExtensionArray):
        column = column.storage
    if pa.types.is_timestamp(column.type):  # as a number, which needs no table of time zones
        column = column.cast(pa.timestamp("us", column.type.tz), safe=False).cast(pa.int64())
    if "binary" not in str(column.type):
        column = column.cast(pa.string())
    return column.cast(pa.binary()).fill_null(b"")
