"""Tables that can only be read whole: workbooks, and JSON that is not a record to a line."""

import json
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from bayleaf.datasets.clicks.columns import Cells, Rows
from bayleaf.datasets.clicks.formats.base import SAMPLE_ROWS, Held
from bayleaf.datasets.clicks.formats.records import Records, chosen_keys, sample_values
from bayleaf.datasets.clicks.formats.tables import choose_columns, is_header
from bayleaf.datasets.clicks.options import ReadOptions
from bayleaf.datasets.clicks.reasons import BRING, EMPTY, Unusable
from bayleaf.datasets.clicks.sources import Source
from bayleaf.datasets.io.packing import read_bytes
from bayleaf.datasets.io.tables import json_records, parse_table
from bayleaf.engine.errors import BayleafError


def read_workbook(source: Source, options: ReadOptions) -> Held:
    with _as_unusable(source):
        data = read_bytes(source.path) if source.path and source.size else source.whole()
        table = parse_table(data, source.name, is_header(options), options.encoding)
    sample = [(name, [row.cells.get(name, "") for row in table.rows[:SAMPLE_ROWS]]) for name in table.columns]
    cells = {}
    for role, place in choose_columns(sample, options).items():
        texts = [row.cells.get(table.columns[place], "").encode(errors="replace") for row in table.rows]
        cells[role] = Cells.between(b"".join(texts), np.cumsum([0, *map(len, texts)]))
    return Held("table of events", Rows(cells, np.array([row.line - 1 for row in table.rows], np.int64)))


def read_document(source: Source, options: ReadOptions) -> Held:
    with _as_unusable(source):
        lines = [
            json.dumps(record)
            for _, record in json_records(source.whole().decode(errors="replace"), source.name, None)
        ]
    if not (values := sample_values(lines[:SAMPLE_ROWS])):
        raise Unusable(EMPTY, BRING)
    return Held(
        "JSON table of events", Records(chosen_keys(values, options)).parse("\n".join([*lines, ""]).encode())
    )


@contextmanager
def _as_unusable(source: Source) -> Iterator[None]:
    """In a folder, such a file is a stray and does not stop the reading."""
    try:
        yield
    except BayleafError as error:
        if source.named:
            raise
        raise Unusable("it is no table that can be read", str(error)) from None
