"""Where each role's value stands in a record, however deep: the same for CSV, JSON, Parquet and workbooks."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.compute as pc

from bayleaf.datasets.clicks.formats.base import Cut, spread
from bayleaf.datasets.clicks.formats.choice import choose_columns
from bayleaf.datasets.clicks.options import ReadOptions
from bayleaf.datasets.io.tables import MAX_COLUMNS, fold
from bayleaf.engine.arrow import as_text, from_bytes, from_numbers
from bayleaf.engine.kernels import Ints

Keys = tuple[str, ...]
Record = dict[str, Any]

_MAX_DEPTH = 30
# Headers that are logged only where a request has them, so that a sample may show none.
_RARE_HEADERS = {
    "purpose": ("Sec-Purpose", "Purpose", "X-Sec-Purpose", "X-Purpose", "X-Moz"),
    "forwarded": ("X-Forwarded-For",),
    "referrer": ("Referer",),
}
_ACTION_COLUMN = re.compile(r"actionDetails_(\d+)_(.+)|(.+) \(actionDetails (\d+)\)")  # Matomo's wide tables
_VIEW_CODES = {
    ("eventtype", "urlpath"): "1",
    ("actiondetailstype", "actiondetailsurl"): "action",
}  # Umami, Matomo


class Fields:
    def __init__(self, paths: dict[str, list[Keys]]) -> None:
        self.paths = paths  # a role has the first of its values that is filled
        self._actions: str | None = None  # the key of a list that holds a visit's views
        self._view_code: str | None = None

    @classmethod
    def seen_in(cls, records: Sequence[Record], options: ReadOptions, header: Sequence[str] = ()) -> "Fields":
        sample = [_with_actions(record) for record in spread(records)]
        paths = _chosen(sample, options, header)
        key = paths.get("target", [("",)])[0][0]
        if listed := any(
            isinstance(items := record.get(key), list) and not _are_pairs(items) for record in sample
        ):
            paths = _chosen(
                spread([each for record in sample for each in _actions(record, key)]), options, ()
            )
        fields = cls(paths)
        fields._actions = key if listed else None
        if "event" in paths and "target" in paths:
            event, target = (fold("".join(paths[role][0])) for role in ("event", "target"))
            fields._view_code = _VIEW_CODES.get((event, target))
        return fields

    def keys(self) -> list[str] | None:
        """The outermost keys that are needed, or None for all."""
        return None if self._actions else sorted({path[0] for paths in self.paths.values() for path in paths})

    def of_records(self, records: Iterable[Record], lines: Sequence[int] | Ints) -> Cut:
        if self._actions:
            visits = [_actions(_with_actions(record), self._actions) for record in records]
            records, lines = (
                [each for visit in visits for each in visit],
                np.repeat(lines, [*map(len, visits)]),
            )
        rows = [[_cell(record, paths) for paths in self.paths.values()] for record in records]
        columns = zip(*rows, strict=True) if rows else [()] * len(self.paths)
        return self._cut(map(from_bytes, columns), np.array(lines, np.intp))

    def of_table(self, table: pa.Table) -> Cut:
        """Arrow takes out all that it can. JSON in strings and lists of actions take Python."""
        lines = np.arange(table.num_rows)
        with suppress(TypeError):
            if not self._actions:
                choices = (
                    [_column(table[path[0]].combine_chunks(), path[1:]) for path in paths]
                    for paths in self.paths.values()
                )
                return self._cut((pc.coalesce(*each) if each[1:] else each[0] for each in choices), lines)
        return self.of_records(records_of(table), lines)

    def _cut(self, columns: Iterable[pa.Array], lines: Ints) -> Cut:
        cells = dict(zip(self.paths, columns, strict=True))
        if self._view_code:
            cells["event"] = pc.replace_substring_regex(cells["event"], f"^{self._view_code}$", "pageview")
        return cells, lines


def records_of(table: pa.Table) -> list[Record]:
    whole = (column.combine_chunks() for column in table.columns)
    columns = [column if pa.types.is_nested(column.type) else as_text(column) for column in whole]
    values = (column.to_pylist(maps_as_pydicts="lossy") for column in columns)
    return [dict(zip(table.schema.names, row, strict=True)) for row in zip(*values, strict=True)]


def arrow_type(values: Sequence[Any], paths: Sequence[Keys]) -> pa.DataType:
    """The type of these values, with nothing but what `paths` lead to."""
    value = next((value for value in values if value not in (None, [])), "")
    if isinstance(value, list):
        items = [item for each in values if isinstance(each, list) for item in each]
        inner = [("key",), *(("value", *path[1:]) for path in paths)] if _are_pairs(value) else paths
        return pa.list_(arrow_type(items, inner))
    if isinstance(value, dict):
        objects = [each for each in values if isinstance(each, dict)]
        below = {path[0]: [other[1:] for other in paths if other[:1] == path[:1]] for path in paths if path}
        return pa.struct({key: arrow_type([each.get(key) for each in objects], below[key]) for key in below})
    if any(isinstance(each, float) for each in values):
        return pa.float64()
    return pa.int64() if isinstance(value, int) else pa.string()


def _chosen(sample: Sequence[Record], options: ReadOptions, header: Sequence[str]) -> dict[str, list[Keys]]:
    rows = [dict(_leaves(record, ())) for record in sample]
    keys = list(dict.fromkeys([*((name,) for name in header), *(path for row in rows for path in row)]))[
        :MAX_COLUMNS
    ]
    names = [re.sub(r"^ \(\d+\)$", "", ".".join(path)) for path in keys]  # a column may have no name
    columns = [(name, [row.get(path, "") for row in rows]) for name, path in zip(names, keys, strict=True)]
    paths = {role: [keys[place]] for role, place in choose_columns(columns, options).items()}
    *parents, agent = paths.get("agent", [("",)])[0]
    for role, headers in _RARE_HEADERS.items():
        spelled: Callable[[str], str] = str.lower if agent.islower() else str
        found = re.fullmatch(r"(?i)(.*)user([-_])agent", agent)
        rare = [(*parents, found[1] + spelled(name).replace("-", found[2])) for name in headers if found]
        if rare := [path for path in rare if path in keys or ((parents or "-" in agent) and not header)]:
            paths[role] = list(dict.fromkeys([*paths.get(role, []), *rare]))
    if paths.get("target") == [("proxy", "path")]:  # Vercel repeats a request in each message about it
        paths["request_id"] = [("requestId",)]
    return paths


def _leaves(value: Any, keys: Keys) -> Iterator[tuple[Keys, str]]:
    if isinstance(inside := _opened(value), dict) and len(keys) < _MAX_DEPTH:
        for key, item in inside.items():
            yield from _leaves(item, (*keys, str(key)))
    else:
        yield keys, _text(inside).decode(errors="replace")


def _opened(value: Any) -> Any:
    """A list stands for its first item, unless it holds keys and values. A string may hold JSON."""
    if isinstance(value, list):
        pairs = _are_pairs(value)
        return (
            {item.get("key"): item.get("value") for item in value if isinstance(item, dict)}
            if pairs
            else _opened(next(iter(value), None))
        )
    return _parsed(value) if isinstance(value, str | bytes) and value[:2] in ('{"', b'{"') else value


@lru_cache(16)
def _parsed(text: str | bytes) -> Any:
    try:
        return orjson.loads(text)
    except ValueError:
        return None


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
    if isinstance(value, bytes) or value is None or isinstance(value, dict):
        return value if isinstance(value, bytes) else b""
    text = str(int(value) if isinstance(value, float) and value.is_integer() else value)
    try:
        return text.encode(errors="surrogateescape")
    except UnicodeError:  # JSON can spell half a character
        return text.encode(errors="replace")


def _column(column: pa.Array, keys: Keys) -> pa.Array:
    """As `_cell`, for all rows at once. Raises TypeError where Arrow cannot."""
    if isinstance(column, pa.ListArray | pa.LargeListArray) and not isinstance(column, pa.MapArray):
        items, owners = pc.list_flatten(column), pc.list_parent_indices(column)
        if keys and isinstance(items, pa.StructArray) and sorted(items.type.names) == ["key", "value"]:
            wanted = pc.equal(as_text(items.field("key")), from_bytes([keys[0].encode()])[0])
            items, owners, keys = items.field("value").filter(wanted), owners.filter(wanted), keys[1:]
        return _column(items.take(pc.index_in(from_numbers(np.arange(len(column))), owners)), keys)
    if keys and isinstance(column, pa.StructArray) and keys[0] in column.type.names:
        return _column(pc.struct_field(column, [column.type.names.index(keys[0])]), keys[1:])
    if isinstance(column, pa.StructArray):
        return pa.nulls(len(column), pa.binary())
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
    return (
        [{**visit, key: item} for item in items]
        if isinstance(items := visit.get(key), list) and items
        else [visit]
    )
