"""Finds the fields of each line of a text log.

This is written by hand because it is most of the work on the commonest input. Arrow's regular expressions
take eleven times as long, and its CSV reader knows neither brackets nor lines that end early.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from bayleaf.datasets.clicks.columns import Cells, Rows
from bayleaf.datasets.clicks.reasons import BLANK, BROKEN
from bayleaf.engine.kernels import Ints, kernel

IS_BLANK, IS_RECORD, IS_BROKEN = range(3)
FEED, RETURN, SPACE, QUOTE, HASH, COMMA, BACKSLASH = b'\n\r "#,\\'

# The interpreter scans this much in less time than Numba takes to load, so small logs never wait for it.
INTERPRETED_BYTES = 3 << 20
_scanned = 0
_compiled = cache(kernel)


def scan(data: bytes, slots: Mapping[str, int], *layout: Any) -> Rows:
    """`slots` gives each role's. Slot 0 takes the fields that nobody needs."""
    global _scanned
    _scanned += len(data)
    lines = np.count_nonzero(np.frombuffer(data, np.uint8) == FEED)
    spans = np.zeros((max(slots.values(), default=0) + 1, lines, 2), np.int32)
    states = np.zeros(lines, np.uint8)
    records = (_scan if _scanned <= INTERPRETED_BYTES else _compiled(_scan))(data, spans, states, *layout)
    return Rows(
        {role: Cells(data, spans[slot, :records]) for role, slot in slots.items()},
        np.flatnonzero(states == IS_RECORD),
        {BLANK: np.flatnonzero(states == IS_BLANK), BROKEN: np.flatnonzero(states == IS_BROKEN)},
    )


def _scan(
    data: bytes, spans: Ints, states: Ints, marks: bytes, steps: Ints, slots: Ints, required: int
) -> int:
    """Field `i` runs up to `marks[steps[i]:steps[i + 1]]`. A line may end after `required` fields.

    Fills `spans[slot, record]` with two offsets, and `states` with what each line was.
    Neighbours in one slot are the parts of one value, such as a date and its clock.
    """
    at = record = 0
    for line in range(len(states)):
        while data[at] <= SPACE and data[at] != FEED:
            at += 1
        if data[at] != FEED and data[at] != HASH:
            whole = True
            for step in range(len(slots)):
                mark, length = int(steps[step]), int(steps[step + 1] - steps[step])
                goes_on = step > 0 and slots[step] > 0 and slots[step] == slots[step - 1]
                while goes_on and data[at] == SPACE:  # as before a day of one digit
                    at += 1
                stop, start, matched = marks[mark], at, 0
                while True:
                    byte = data[at]
                    while byte != stop and byte != FEED:
                        at += 1
                        byte = data[at]
                    if byte == FEED:
                        break
                    before = at
                    while stop == QUOTE and before > start and data[before - 1] == BACKSLASH:
                        before -= 1
                    in_list = stop == SPACE and at > start and data[at - 1] == COMMA
                    if (at - before) % 2 == 0 and not in_list:
                        matched = 1
                        while matched < length and data[at + matched] == marks[mark + matched] != FEED:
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
                for slot in range(len(spans)):
                    spans[slot, record, 0] = spans[slot, record, 1] = 0
        while data[at] != FEED:
            at += 1
        at += 1
    return record
