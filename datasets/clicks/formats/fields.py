"""Where each role's value stands in a record, however deep: the same for CSV, JSON, Parquet and workbooks."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import Any, Self

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.compute as pc

from bayleaf.datasets.clicks.formats.base import Cut, spread
from bayleaf.datasets.clicks.formats.choice import choose_columns
from bayleaf.datasets.clicks.options import ReadOptions
from bayleaf.datasets.io.tables import MAX_COLUMNS, fold
from bayleaf.engine.arrow import as_text, from_bytes

Keys = tuple[str, ...]
Record = dict[str, Any]

_MAX_DEPTH = 30
# Headers that are logged only where a request has them, so that a sample may show none.
_RARE_HEADERS = [
    ("purpose", name) for name in ("Sec-Purpose", "Purpose", "X-Sec-Purpose", "X-Purpose", "X-Moz")
]
_RARE_HEADERS += [("forwarded", "X-Forwarded-For"), ("referrer", "Referer")]
_ACTION_COLUMN = re.compile(r"actionDetails_(\d+)_(.+)|(.+) \(actionDetails (\d+)\)")  # Matomo's wide tables
# What Umami and Matomo call a page view, by the names of the event's column and the page's.
_VIEW_CODES = {"eventtypeurlpath": r"1(\.0*)?(e\+?0+)?", "actiondetailstypeactiondetailsurl": "action"}


@dataclass(frozen=True)
class RolePaths:
    paths: dict[str, list[Keys]]  # a role has the first of its values that is filled
    actions: str | None = None  # the key of a list that holds a visit's views

    @classmethod
    def seen_in(cls, records: Sequence[Record], options: ReadOptions, header: Sequence[str] = ()) -> Self:
        sample = [_with_actions(record) for record in spread(records)]
        paths = _chosen(sample, options, header)
        key = paths.get("target", [("",)])[0][0]
        if not any(isinstance(items := record.get(key), list) and not _are_pairs(items) for record in sample):
            return cls(paths)
        return cls(_chosen(spread([each for visit in sample for each in _actions(visit, key)]), options), key)

    def keys(self) -> list[str] | None:
        """The outermost keys that are needed, or None for all."""
        return None if self.actions else sorted({path[0] for paths in self.paths.values() for path in paths})

    def of_records(self, records: dict[int, Record]) -> Cut:
        """From the record on each line."""
        rows = list(records.items())
        if key := self.actions:
            rows = [(line, each) for line, visit in rows for each in _actions(_with_actions(visit), key)]
        cells = [[_cell(record, paths) for paths in self.paths.values()] for _, record in rows]
        columns = (from_bytes([row[at] for row in cells]) for at in range(len(self.paths)))
        return self._named(columns), np.array([line for line, _ in rows], np.intp)

    def of_table(self, table: pa.RecordBatch) -> Cut:
        """Arrow takes out all that it can. JSON in strings and lists of actions take Python."""
        with suppress(TypeError):
            if not self.actions:
                each = ([_column(table[key], keys) for key, *keys in paths] for paths in self.paths.values())
                columns = (pc.coalesce(*choices) if choices[1:] else choices[0] for choices in each)
                return self._named(columns), np.arange(len(table))
        return self.of_records(dict(enumerate(records_of(table))))

    def _named(self, columns: Iterable[pa.Array]) -> dict[str, pa.Array]:
        cells = dict(zip(self.paths, columns, strict=True))
        names = "".join(key for role in ("event", "target") for key in self.paths.get(role, [()])[0])
        if code := _VIEW_CODES.get(fold(names)):
            cells["event"] = pc.replace_substring_regex(cells["event"], f"(?i)^ *{code} *$", "pageview")
        return cells


def records_of(table: pa.RecordBatch) -> list[Record]:
    columns = [column if pa.types.is_nested(column.type) else as_text(column) for column in table.columns]
    return list(pa.record_batch(columns, table.schema.names).to_pylist(maps_as_pydicts="lossy"))


def arrow_type(values: Sequence[Any], paths: Sequence[Keys]) -> pa.DataType:
    """The type of these values, with nothing but what `paths` lead to."""
    value = next((value for value in values if value not in (None, [])), "")
    if isinstance(value, list):
        items = [item for each in values if type(each) is list for item in each if type(item) is not list]
        inner = [("key",), *(("value", *path[1:]) for path in paths)] if _are_pairs(value) else paths
        return pa.list_(arrow_type(items, inner))
    if isinstance(value, dict):
        objects = [each for each in values if isinstance(each, dict)]
        below = {path[0]: [other[1:] for other in paths if other[:1] == path[:1]] for path in paths if path}
        return pa.struct({key: arrow_type([each.get(key) for each in objects], below[key]) for key in below})
    kinds = set(map(type, values))
    return pa.float64() if float in kinds else pa.int64() if isinstance(value, int) else pa.string()


def _chosen(sample: list[Record], options: ReadOptions, header: Sequence[str] = ()) -> dict[str, list[Keys]]:
    rows = [dict(_leaves(record, ())) for record in sample]
    keys = [*dict.fromkeys(chain(zip(header), *rows))][:MAX_COLUMNS]
    names = [re.sub(r"^ \(\d+\)$", "", ".".join(path)) for path in keys]  # a column may have no name
    roles = choose_columns(names, [[row.get(path, "") for row in rows] for path in keys], options)
    paths = {role: [keys[place]] for role, place in roles.items()}
    *parents, agent = paths.get("agent", [("",)])[0]
    if like := re.fullmatch(r"(?i)(.*)user([-_])agent", agent):
        for role, name in _RARE_HEADERS:
            path = *parents, like[1] + (name.lower() if agent.islower() else name).replace("-", like[2])
            if path not in paths.get(role, []) and (path in keys or (like[2] == "-" and not header)):
                paths.setdefault(role, []).append(path)
    if paths.get("target") == [("proxy", "path")] and ("requestId",) in keys:
        paths["request_id"] = [("requestId",)]  # Vercel repeats a request in each message about it
    return paths


def _leaves(value: Any, keys: Keys) -> Iterator[tuple[Keys, str]]:
    if isinstance(inside := _opened(value), dict) and len(keys) < _MAX_DEPTH:
        for key, item in inside.items():
            yield from _leaves(item, (*keys, _text(key).decode(errors="replace")))
    else:
        yield keys, _text(inside).decode(errors="replace")


def _opened(value: Any) -> Any:
    """A list stands for its last item, unless it holds keys and values. A string may hold JSON."""
    if isinstance(value, list) and _are_pairs(value):
        return {str(item.get("key")): item.get("value") for item in value if isinstance(item, dict)}
    if isinstance(value, list):
        return value[-1] if value else None
    return _parsed(value) if isinstance(value, str | bytes) and value[:2] in ('{"', b'{"') else value


@lru_cache(16)
def _parsed(text: str | bytes) -> Any:
    with suppress(ValueError):
        return orjson.loads(text)


def _are_pairs(items: list[Any]) -> bool:
    return bool(items) and isinstance(items[0], dict) and items[0].keys() == {"key", "value"}


def _cell(record: Record, paths: Sequence[Keys]) -> bytes:
    for path in paths:
        value: Any = record
        for key in path:
            value = value if type(value) is dict else _opened(value)
            value = value.get(key) if type(value) is dict else None
        if value is not None and value != "":
            return _text(_opened(value) if type(value) is list else value)
    return b""


def _text(value: Any) -> bytes:
    if value is None or isinstance(value, bytes | dict | list):
        return value if isinstance(value, bytes) else b""
    text = str(int(value) if isinstance(value, float) and value.is_integer() else value)
    try:
        return text.encode(errors="surrogateescape")
    except UnicodeError:  # JSON can spell half a character
        return text.encode(errors="replace")


def _column(column: pa.Array, keys: Sequence[str]) -> pa.Array:
    """As `_cell`, for all rows at once. Raises TypeError where Arrow cannot."""
    if isinstance(column, pa.ListArray | pa.LargeListArray) and not isinstance(column, pa.MapArray):
        items, owners = pc.list_flatten(column), pc.list_parent_indices(column)
        if keys and isinstance(items, pa.StructArray) and sorted(items.type.names) == ["key", "value"]:
            wanted = pc.equal(as_text(items.field("key")), from_bytes([keys[0].encode()])[0])
            items, owners, keys = items.field("value").filter(wanted), owners.filter(wanted), keys[1:]
        return _column(items.take(pc.inverse_permutation(owners, len(column) - 1)), keys)
    if isinstance(column, pa.StructArray) and keys and keys[0] in column.type.names:
        return _column(pc.struct_field(column, [column.type.names.index(keys[0])]), keys[1:])
    if keys or pa.types.is_nested(column.type):
        raise TypeError
    return as_text(column)


def _with_actions(record: Record) -> Record:
    """Numbered columns of actions become a list."""
    actions: dict[int, Record] = {}
    others = {}
    for name, value in record.items():
        if not (found := _ACTION_COLUMN.fullmatch(name)):
            others[name] = value
        elif value:
            actions.setdefault(int(found[1] or found[4]), {})[found[2] or found[3]] = value
    return {**others, "actionDetails": [actions[at] for at in sorted(actions)]} if actions else others


def _actions(visit: Record, key: str) -> list[Record]:
    """A record for each action."""
    items = visit.get(key)
    return [{**visit, key: item} for item in items] if isinstance(items, list) and items else [visit]
