"""Finds the fields of each line of a text log.

This is written by hand because it is much of the work on the commonest input. Arrow's regular expressions
take over ten times as long. Its CSV reader knows neither brackets nor lines that end early, and takes three
times as long on a W3C log.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from bayleaf.datasets.clicks.columns import Cells, Rows
from bayleaf.datasets.clicks.reasons import BLANK, BROKEN
from bayleaf.engine.kernels import Ints, kernel

IS_BLANK, IS_RECORD, IS_BROKEN = range(3)
NEWLINE, RETURN, SPACE, QUOTE, HASH, COMMA, COLON, BACKSLASH = b'\n\r "#,:\\'

# The interpreter scans this much in less time than Numba takes to load, so small logs never wait for it.
INTERPRETED_BYTES = 4 << 20
_scanned = 0


def scan(data: bytes, slots: Mapping[str, int], *layout: Any) -> Rows:
    """`slots` gives each role's. Slot 0 takes the fields that nobody needs."""
    global _scanned
    _scanned += len(data)
    address = np.frombuffer(data, np.uint8).ctypes.data
    spans, states = (_scan if _scanned <= INTERPRETED_BYTES else _compiled())(data, address, *layout)
    blank, lines, broken = (np.flatnonzero(states == state) for state in (IS_BLANK, IS_RECORD, IS_BROKEN))
    cells = {role: Cells(data, spans[slot, : len(lines)]) for role, slot in slots.items()}
    return Rows(cells, lines, {BLANK: blank, BROKEN: broken})


def scan_cells(data: bytes, separator: bytes, places: Mapping[str, int]) -> Rows:
    """Cells without quoting, up to the last that `places` gives a role."""
    cells = np.arange(max(places.values(), default=0) + 1)
    slots = np.cumsum(used := np.isin(cells, [*places.values()])) * used
    layout = separator * len(cells), np.arange(len(cells) + 1), slots, len(cells), False
    return scan(data, {role: slots[at] for role, at in places.items()}, *layout)


def _find(data: bytes, address: int, byte: int, start: int, end: int) -> int:
    """Where the byte is next, or else `end`."""
    return found if (found := data.find(byte, start, end)) >= 0 else end


@cache
def _compiled() -> Any:
    """There, `_find` is the C library's memchr, which looks at many bytes at once."""
    from numba import extending, types

    memchr: Any = types.ExternalFunction("memchr", types.intp(types.intp, types.intc, types.intp))

    def find(data, address, byte, start, end):  # type: ignore[no-untyped-def]
        found = memchr(address + start, byte, max(end - start, 0))
        return found - address if found else end

    extending.overload(_find, strict=False)(lambda *_: find)
    return kernel(_scan)


def _scan(
    data: bytes, address: int, marks: bytes, steps: Ints, slots: Ints, required: int, lists: bool
) -> tuple[Ints, Ints]:
    """Field `i` runs up to `marks[steps[i]:steps[i + 1]]`. A line may end after `required` fields.

    Returns two offsets for each slot and record, and what each line was. `data` ends with a line feed.
    Neighbours in one slot are the parts of one value, such as a date and its clock.
    """
    ends, at, record = [], 0, 0
    while at < len(data):
        ends.append(_find(data, address, NEWLINE, at, len(data) - 1))
        at = ends[-1] + 1
    most = min(len(ends), len(data) // required + 1)  # records, however many blank lines there are
    # An array's own `max` would make Numba import SciPy's linear algebra whenever it loads this.
    spans, states = np.zeros((max(slots) + 1, most, 2), np.int32), np.zeros(len(ends), np.uint8)
    for line, end in enumerate(ends):
        at, whole = ends[line - 1] + 1 if line else 0, True
        while at < end and data[at] <= SPACE:
            at += 1
        if at == end or data[at] == HASH:
            continue
        for step in range(len(slots)):
            mark, length = int(steps[step]), int(steps[step + 1] - steps[step])
            goes_on = step > 0 and slots[step] > 0 and slots[step] == slots[step - 1]
            while goes_on and data[at] == SPACE:  # as before a day of one digit
                at += 1
            stop, start, matched = marks[mark], at, 0
            while True:
                at = _find(data, address, stop, at, end)
                if at == end:
                    break
                before = at
                while stop == QUOTE and before > start and data[before - 1] == BACKSLASH:
                    before -= 1
                # With `lists`: nginx joins the values of several upstream servers with ", " or " : ".
                in_list = stop == SPACE and at > start and data[at - 1] == COMMA
                for colon in (at - 1, at + 1):
                    if length == 1 and start < colon < end and data[colon] == COLON:
                        in_list |= data[colon - 1] == data[colon + 1] == stop == SPACE
                if (at - before) % 2 == 0 and not (lists and in_list):
                    matched = 1
                    while matched < length and data[at + matched] == marks[mark + matched] != NEWLINE:
                        matched += 1
                    if matched == length or step + 1 >= required:
                        break
                at, matched = at + 1, 0
            if not goes_on:
                spans[slots[step], record, 0] = start
            spans[slots[step], record, 1] = at - 1 if at > start and data[at - 1] == RETURN else at
            at += matched
            if matched < length:
                whole = step + 1 >= required and (matched > 0 or stop <= SPACE)
                break
        states[line] = IS_RECORD if whole else IS_BROKEN
        if whole:
            record += 1
        else:
            spans[:, record] = 0
    return spans, states
