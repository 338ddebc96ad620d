"""Parquet tables, a batch of rows at a time."""

import io
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bayleaf.datasets.clicks.columns import Cells, Rows
from bayleaf.datasets.clicks.formats.base import SAMPLE_ROWS, Block, Format
from bayleaf.datasets.clicks.formats.tables import choose_columns
from bayleaf.datasets.clicks.options import ReadOptions
from bayleaf.datasets.clicks.reasons import BRING, EMPTY, Unusable
from bayleaf.datasets.clicks.sources import Source
from bayleaf.datasets.io.packing import unpacking

_BATCH_ROWS = 200_000


class Parquet(Format):
    name = "Parquet table of events"

    def __init__(self, source: Source, options: ReadOptions) -> None:
        self._source = source
        self._content = source.whole() if source.packed or source.size is None else None
        with unpacking(source.name), self._file() as file:
            first = next(file.iter_batches(SAMPLE_ROWS), None)
            plain = _flattened(first.schema.names, first.columns) if first else ()
            columns = {name: _text(column) for name, column in plain}
        if not first:
            raise Unusable(EMPTY, BRING)
        names = list(columns)
        sample = [
            (name, [cell.decode(errors="replace") for cell in columns[name].to_pylist()]) for name in names
        ]
        self._roles = {role: names[place] for role, place in choose_columns(sample, options).items()}
        self._fields = [
            field
            for field in first.schema.names
            if any(f"{name}.".startswith(f"{field}.") for name in self._roles.values())
        ]
        self._sample = self._rows(first)

    def blocks(self, source: Source, start: int = 0, stop: int | None = None) -> Iterator[Block]:
        with unpacking(source.name), self._file() as file:
            for number, batch in enumerate(file.iter_batches(_BATCH_ROWS, columns=self._fields)):
                source.done = (source.size or 0) * number * _BATCH_ROWS // max(file.metadata.num_rows, 1)
                yield partial(self._rows, batch)

    def sample(self, head: bytes) -> Rows:
        return self._sample

    def _rows(self, batch: pa.RecordBatch) -> Rows:
        with unpacking(self._source.name):
            columns = dict(_flattened(batch.schema.names, batch.columns))
            cells = {role: Cells.of(_text(columns[name])) for role, name in self._roles.items()}
        return Rows(cells, np.arange(batch.num_rows))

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
