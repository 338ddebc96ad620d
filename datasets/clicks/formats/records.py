"""A JSON object to a line: nginx, Caddy, Traefik, GA4 and the like, and other logs wrapped in Docker's."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from bayleaf.datasets.clicks.columns import Rows
from bayleaf.datasets.clicks.formats.base import LineFormat
from bayleaf.datasets.clicks.formats.scanning import (
    HELD,
    MAX_DEPTH,
    NAME,
    copy_lines,
    path_hash,
    run,
    scan,
    scan_json,
)
from bayleaf.datasets.clicks.formats.tables import choose_columns
from bayleaf.datasets.clicks.options import ReadOptions
from bayleaf.datasets.clicks.reasons import BLANK, BROKEN, OTHER_EVENT

Keys = tuple[str, ...]

# Headers that are logged only where a request has them, so that the first lines may show none.
_RARE_HEADERS = {
    "Sec-Purpose": "purpose",
    "Purpose": "purpose",
    "X-Forwarded-For": "forwarded",
    "Referer": "referrer",
}


class Records(LineFormat):
    name = "JSON lines"

    def __init__(self, keys: dict[str, Keys]) -> None:
        wanted = list(keys.items())
        *parents, agent = keys.get("agent", ("",))
        if agent.lower().endswith("user-agent"):
            for header, role in _RARE_HEADERS.items():
                header = agent[: -len("user-agent")] + (header.lower() if agent.islower() else header)
                wanted.append((role, (*parents, header)))
        slot_of = {path: slot for slot, path in enumerate(dict.fromkeys(keys.values()), 1)}
        self._roles = {role: slot_of[path] for role, path in keys.items()}
        slots = {}
        for role, path in wanted:
            for ascii in (False, True):
                spelled = [json.dumps(key, ensure_ascii=ascii)[1:-1].encode(errors="replace") for key in path]
                if "key" in path[:-2]:
                    key = path.index("key")
                    slots[path_hash(spelled[: key + 1])] = NAME
                    slots[path_hash(spelled[:key] + spelled[key + 2 :])] = HELD
                    del spelled[key + 2 :]
                slots[path_hash(spelled)] = self._roles.setdefault(role, max(self._roles.values()) + 1)
        self._layout = np.array(list(slots), np.int64), np.array(list(slots.values()), np.int64)

    def parse(self, data: bytes) -> Rows:
        rows = scan(scan_json, data, self._roles, *self._layout)
        rows.unescape = b"\\", _unescaped
        return rows


class Wrapped(LineFormat):
    """Each object holds a line of another log, among the program's other messages."""

    def __init__(self, key: Keys, inner: LineFormat) -> None:
        self.name = f"{inner.name} inside JSON lines"
        self._key, self._inner = key, inner

    def parse(self, data: bytes) -> Rows:
        outer, lines = unwrap(data, self._key)
        rows = self._inner.parse(lines)
        others = np.concatenate([rows.left_out[BLANK], rows.left_out[BROKEN]])
        rows.lines, rows.left_out = (
            outer.lines[rows.lines],
            {**outer.left_out, OTHER_EVENT: outer.lines[others]},
        )
        return rows


def unwrap(data: bytes, key: Keys) -> tuple[Rows, bytes]:
    """The objects, and the line that each holds under `key`."""
    outer = Records({"line": key}).parse(data)
    lines = np.empty(len(data), np.uint8)
    return outer, lines[: run(copy_lines, data, outer.cells["line"].spans, lines)].tobytes()


def sample_values(lines: Sequence[str]) -> dict[Keys, list[str]] | None:
    """The values under each key, or None unless a good part of the lines are objects."""
    values: dict[Keys, list[str]] = {}
    objects = 0
    for line in lines:
        with suppress(ValueError, RecursionError):
            record, end = json.JSONDecoder(strict=False).raw_decode(line, line.index("{"))
            if record and len(line) - end < 3:
                objects += 1
                for keys, value in _leaves(record, ()):
                    values.setdefault(keys, []).append("" if value is None else str(value))
    return values if objects * 3 > len(lines) else None


def chosen_keys(values: dict[Keys, list[str]], options: ReadOptions) -> dict[str, Keys]:
    """The key of each role."""
    keys = list(values)
    places = choose_columns([(".".join(path), values[path]) for path in keys], options)
    return {role: keys[place] for role, place in places.items()}


def _leaves(value: Any, keys: Keys) -> Iterator[tuple[Keys, Any]]:
    if isinstance(value, list):
        for item in value:
            yield from _leaves(item, keys)
    elif not isinstance(value, dict):
        yield keys, value
    elif isinstance(value.get("key"), str) and "value" in value:
        yield from _leaves(value["value"], (*keys, "key", value["key"], "value"))
    elif len(keys) < MAX_DEPTH:
        for key, item in value.items():
            yield from _leaves(item, (*keys, key))


def _unescaped(value: bytes) -> bytes:
    try:
        text: str = json.loads(f'"{value.decode(errors="surrogateescape")}"', strict=False)
        return text.encode(errors="surrogateescape")
    except ValueError:
        return value
