"""Loops that find the fields of each line.

Each takes a block that ends with a line feed, fills `spans[slot, record]` with a field's two offsets,
and notes in `states` what each line was. Slot 0 takes the fields that nobody needs.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np

from bayleaf.datasets.clicks.columns import Cells, Rows
from bayleaf.datasets.clicks.reasons import BLANK, BROKEN
from bayleaf.engine.kernels import Ints, kernel

IS_BLANK, IS_RECORD, IS_BROKEN = range(3)
FEED, RETURN, SPACE, QUOTE, HASH, COMMA, COLON, BACKSLASH = b'\n\r "#,:\\'
OPEN_OBJECT, CLOSE_OBJECT, OPEN_LIST, CLOSE_LIST, NULL, UNICODE, LETTER_T, TAB = b"{}[]nut\t"
MAX_DEPTH = 32
MAX_CELL_LINES = 20
HASH_FACTOR, HASH_MASK = 1_000_003, (1 << 42) - 1
NAME, HELD = -1, -2  # slots for {"key": "a", "value": 1}, whose value goes to the slot of key.a

# The interpreter scans this much in less time than Numba takes to load, so small logs never wait for it.
INTERPRETED_BYTES = 3 << 20
_scanned = 0
_compiled = cache(kernel)


def run(loop: Callable[..., int], data: bytes, *arguments: Any) -> int:
    global _scanned
    _scanned += len(data)
    return (loop if _scanned <= INTERPRETED_BYTES else _compiled(loop))(data, *arguments)


def scan(loop: Callable[..., int], data: bytes, slots: Mapping[str, int], *layout: Any) -> Rows:
    """Run one of the scanning loops. `slots` gives each role's."""
    lines = np.count_nonzero(np.frombuffer(data, np.uint8) == FEED)
    spans = np.zeros((max(slots.values(), default=0) + 1, lines, 2), np.int32)
    states = np.zeros(lines, np.uint8)
    records = run(loop, data, spans, states, *layout)
    return Rows(
        {role: Cells(data, spans[slot, :records]) for role, slot in slots.items()},
        np.flatnonzero(states == IS_RECORD),
        {BLANK: np.flatnonzero(states == IS_BLANK), BROKEN: np.flatnonzero(states == IS_BROKEN)},
    )


def slots_for(roles: Mapping[str, int], fields: int) -> tuple[dict[str, int], Ints]:
    """The slot of each role and of each field, from each role's field."""
    needed = sorted(set(roles.values()))
    slots = np.zeros(fields, np.int64)
    slots[needed] = range(1, len(needed) + 1)
    return {role: int(slots[field]) for role, field in roles.items()}, slots


def scan_template(
    data: bytes, spans: Ints, states: Ints, marks: bytes, steps: Ints, slots: Ints, required: int
) -> int:
    """Field `i` runs up to `marks[steps[i]:steps[i + 1]]`. A line may end after `required` fields."""
    at = record = 0
    for line in range(len(states)):
        while data[at] <= SPACE and data[at] != FEED:
            at += 1
        if data[at] != FEED and data[at] != HASH:
            whole = True
            for step in range(len(slots)):
                mark, length = int(steps[step]), int(steps[step + 1] - steps[step])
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


def scan_separated(data: bytes, spans: Ints, states: Ints, separator: int, slots: Ints) -> int:
    """Cell `i` goes to `slots[i]`. A quote that nothing closes is text, so it swallows no lines."""
    at = record = line = 0
    while line < len(states):
        state, cell, first = IS_BLANK, 0, line
        comment = data[at] == HASH and (data[at + 1] <= SPACE or data[at + 1] >= 65)
        while True:
            while data[at] == SPACE != separator:
                at += 1
            start, end = at, -1
            if data[at] == QUOTE and not comment:
                ahead, feeds = at + 1, 0
                while ahead + 1 < len(data) and feeds < MAX_CELL_LINES:
                    if data[ahead] == QUOTE:
                        after = data[ahead + 1]
                        if after == separator or after == FEED or after == RETURN:  # noqa: SIM109
                            start, end, at, line = at + 1, ahead, ahead + 1, line + feeds
                        if after != QUOTE:
                            break
                        ahead += 1
                    feeds += data[ahead] == FEED
                    ahead += 1
            byte = data[at]
            while byte != separator and byte != FEED:
                at += 1
                byte = data[at]
            if end < 0:
                end = at
                while end > start and data[end - 1] <= SPACE:
                    end -= 1
            if end > start and not comment:
                state = IS_RECORD if cell < len(slots) else IS_BROKEN
                slot = slots[cell] if cell < len(slots) else 0
                spans[slot, record, 0], spans[slot, record, 1] = start, end
            at, cell = at + 1, cell + 1
            if byte == FEED:
                break
        states[first] = state
        line += 1
        if state == IS_RECORD:
            record += 1
        elif state == IS_BROKEN:
            for slot in range(len(spans)):
                spans[slot, record, 0] = spans[slot, record, 1] = 0
    return record


def scan_json(data: bytes, spans: Ints, states: Ints, paths: Ints, slots: Ints) -> int:
    """The first value at `paths[i]`, a `path_hash`, goes to `slots[i]`. Text before the object is ignored."""
    at = record = 0
    parents = [0] * MAX_DEPTH  # the path of each open bracket
    for line in range(len(states)):
        while data[at] <= SPACE and data[at] != FEED:
            at += 1
        first, closed = at, False
        depth = path = named_depth = named_slot = held_start = held_end = 0
        while data[at] != OPEN_OBJECT and data[at] != FEED:
            at += 1
        while data[at] != FEED and not closed and depth < MAX_DEPTH - 1:
            byte = data[at]
            start = end = at
            at += 1
            if byte == QUOTE:
                start, byte = at, data[at]
                while byte != QUOTE and byte != FEED:
                    at += 2 if byte == BACKSLASH and data[at + 1] != FEED else 1
                    byte = data[at]
                end = at
                at += byte == QUOTE
                while data[at] == SPACE:
                    at += 1
            elif byte == OPEN_OBJECT or byte == OPEN_LIST:  # noqa: SIM109
                depth += 1
                parents[depth] = path
            elif byte == CLOSE_OBJECT or byte == CLOSE_LIST:  # noqa: SIM109
                if depth == named_depth:
                    spans[named_slot, record, 0], spans[named_slot, record, 1] = held_start, held_end
                    named_depth = named_slot = held_start = held_end = 0
                path, depth = parents[depth], depth - 1
                closed = depth == 0
            elif byte > COMMA:
                while data[at] > COMMA and data[at] != CLOSE_OBJECT and data[at] != CLOSE_LIST:
                    at += 1
                end = start if byte == NULL else at
            is_key, slot = data[at] == COLON, 0
            for wanted in range(0 if is_key or end == start else len(paths)):
                if paths[wanted] == path:
                    slot = slots[wanted]
            if is_key or slot == NAME:
                path = ((parents[depth] if is_key else path) * HASH_FACTOR + 1) & HASH_MASK
                for place in range(start, end):
                    path = (path * HASH_FACTOR + data[place]) & HASH_MASK
                at += is_key
            if slot == NAME:
                named_depth = depth
                for wanted in range(len(paths)):
                    if paths[wanted] == path:
                        named_slot = max(slots[wanted], 0)
            elif slot == HELD:
                held_start, held_end = start, end
            elif slot and not spans[slot, record, 1]:
                spans[slot, record, 0], spans[slot, record, 1] = start, end
        while data[at] != FEED:
            at += 1
        if closed:
            states[line] = IS_RECORD
            record += 1
        elif at - first > 2:  # less is a bracket around all the records
            states[line] = IS_BROKEN
            for slot in range(len(spans)):
                spans[slot, record, 0] = spans[slot, record, 1] = 0
        at += 1
    return record


def copy_lines(data: bytes, spans: Ints, out: Ints) -> int:
    """Write the JSON strings at `spans` to `out`, unescaped, one to a line. Returns the length written."""
    written = 0
    for row in range(len(spans)):
        at, end = int(spans[row, 0]), int(spans[row, 1])
        while at < end:
            code = int(data[at])
            at += 1
            if code == BACKSLASH and at < end:
                code = int(data[at])
                at += 1
                if code == UNICODE and at + 4 <= end:
                    code = 0
                    for place in range(at, at + 4):
                        code = code * 16 + ((data[place] & 15) + 9 * (data[place] >> 6) & 15)
                    at += 4
                    for shift, lead in ((12, 0xE0), (6, 0x80 if code >= 0x800 else 0xC0)):
                        if code >= (0x800 if shift == 12 else 0x80):
                            out[written] = lead | (code >> shift & 0x3F)
                            written += 1
                    code = code if code < 0x80 else 0x80 | code & 0x3F
                elif code > BACKSLASH:  # a control character, such as the line's own ending
                    code = TAB if code == LETTER_T else FEED
            if code != FEED:
                out[written] = code
                written += 1
        out[written] = FEED
        written += 1
    return written


def path_hash(keys: Sequence[bytes]) -> int:
    path = 0
    for byte in b"".join(b"\1" + key for key in keys):
        path = (path * HASH_FACTOR + byte) & HASH_MASK
    return path
