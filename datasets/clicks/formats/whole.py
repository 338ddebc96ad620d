"""Tables that cannot be cut into lines: Parquet, workbooks, and JSON that is not a record to a line."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from bayleaf.datasets.clicks.columns import Rows
from bayleaf.datasets.clicks.formats.base import Block, Format, rows_of, spread
from bayleaf.datasets.clicks.formats.choice import is_header
from bayleaf.datasets.clicks.formats.fields import RolePaths, records_of
from bayleaf.datasets.clicks.formats.records import without_repeats
from bayleaf.datasets.clicks.options import ReadOptions
from bayleaf.datasets.clicks.reasons import BRING, EMPTY, Unusable
from bayleaf.datasets.clicks.sources import Source
from bayleaf.datasets.io.packing import is_workbook, unpacking
from bayleaf.datasets.io.tables import json_records, parse_table
from bayleaf.engine.arrow import from_numbers
from bayleaf.engine.errors import BayleafError

_SAMPLE_ROWS = 20_000
_BATCH_ROWS = 200_000


class Parquet(Format):
    name = "Parquet table of events"

    def __init__(self, source: Source, options: ReadOptions) -> None:
        self._source = source
        self._content = source.whole() if source.packed or source.size is None else None
        with self._opened(source) as file:
            first = next(file.iter_batches(_SAMPLE_ROWS), None)
        if not first:
            raise Unusable(EMPTY, BRING)
        some = first.take(from_numbers(np.array(spread(range(len(first)), 1000))))
        with unpacking(source.name):
            records = records_of(some)
        self._fields = RolePaths.seen_in(records, options, some.schema.names)
        self._sample = self._rows(some)

    def blocks(self, source: Source, start: int = 0, stop: int | None = None) -> Iterator[Block]:
        with self._opened(source) as file:
            for number, batch in enumerate(file.iter_batches(_BATCH_ROWS, columns=self._fields.keys())):
                source.done = (source.size or 0) * number * _BATCH_ROWS // max(file.metadata.num_rows, 1)
                yield partial(self._rows, batch)

    def sample(self, lines: bytes) -> Rows:
        return self._sample

    def _rows(self, batch: pa.RecordBatch) -> Rows:
        with unpacking(self._source.name):
            return rows_of(self._fields.of_table(batch))

    @contextmanager
    def _opened(self, source: Source) -> Iterator[Any]:
        from pyarrow.parquet import ParquetFile

        with io.BytesIO(self._content) if self._content else source.on_disk() as file, unpacking(source.name):
            yield ParquetFile(file)


class Document(Format):
    """A workbook or a JSON document, which is read whole."""

    joins = False

    def __init__(self, source: Source, options: ReadOptions) -> None:
        try:
            if is_workbook(data := source.whole()):
                self.name, table = "table of events", parse_table(data, source.name, is_header(options))
                header, records = table.columns, {row.line - 1: row.cells for row in table.rows}
            else:
                found = json_records(data.decode(errors="replace"), source.name, is_header(options))
                self.name, header, records = (
                    "JSON table of events",
                    [],
                    dict(enumerate(each for _, each in found)),
                )
        except BayleafError as error:  # in a folder, such a file is a stray
            raise (
                error if source.named else Unusable("it is no table that can be read", str(error))
            ) from None
        if not records:
            raise Unusable(EMPTY, BRING)
        fields = RolePaths.seen_in([*records.values()], options, header)
        self._rows = without_repeats(rows_of(fields.of_records(records)))

    def blocks(self, source: Source, start: int = 0, stop: int | None = None) -> Iterator[Block]:
        yield lambda: self._rows

    def sample(self, lines: bytes) -> Rows:
        return self._rows.where(np.arange(len(self._rows)) < _SAMPLE_ROWS, "")
