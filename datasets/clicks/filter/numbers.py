"""Statuses and sizes, read digit by digit. Arrow's cast would refuse a whole column for one dash."""

import numpy as np

from bayleaf.datasets.clicks.columns import Rows
from bayleaf.engine.kernels import Ints

_MOST_DIGITS = 9


def whole_numbers(rows: Rows, role: str, chosen: Ints | None = None) -> Ints:
    """-1 where a cell is no such number."""
    data, spans = rows.cells[role].at(chosen)
    text, (starts, ends) = np.frombuffer(data, np.uint8), spans.T
    lengths = ends - starts
    numbers, valid = np.zeros(len(starts), np.int32), (lengths > 0) & (lengths <= _MOST_DIGITS)
    for place in range(min(int(lengths.max(initial=0)), _MOST_DIGITS)):
        digits = (text.take(ends - 1 - place, mode="clip") - np.uint8(ord("0"))) * (lengths > place)
        numbers += digits * np.int32(10**place)
        valid &= digits < 10
    return np.where(valid, numbers, -1)


def statuses_of(rows: Rows) -> Ints:
    """-1 where it is no status; 0 where the client left before the answer."""
    statuses = whole_numbers(rows, "status")
    if len(odd := np.flatnonzero((statuses < 0) | (statuses > 999))):
        statuses[odd] = rows.column("status", rows=odd).array(_odd_status, np.int32)
    return statuses.astype(np.int16)


def _odd_status(text: bytes) -> int:
    text = text.removesuffix(b".0")
    return int(text) if text.isdigit() and len(text) <= 3 else 0 if text in (b"-", b"-1") else -1
