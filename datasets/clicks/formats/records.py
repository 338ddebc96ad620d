"""A JSON object to a line: nginx, Caddy, Traefik, GA4 and the like, and other logs wrapped in Docker's."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow.json import ParseOptions, ReadOptions, read_json

from bayleaf.datasets.clicks.columns import Cells, Rows
from bayleaf.datasets.clicks.formats.base import Cut, LibraryFormat, LineFormat, only_batch
from bayleaf.datasets.clicks.formats.fields import Record, RolePaths, arrow_type
from bayleaf.datasets.clicks.formats.roles import IDENTITIES
from bayleaf.datasets.clicks.reasons import BROKEN, OTHER_EVENT
from bayleaf.engine.arrow import from_bytes

_PREFIX = re.compile(rb"\n[^{\n]+(?=\{)")  # as syslog and Kubernetes write one
_RECORD = re.compile(rb'{"|":| HTTP/[\d.]+" \d')  # a piece of one, or one in another format
_ESCAPE = re.compile(rb"\\(?:x([0-9a-fA-F]{2})|\\)")  # nginx writes \xhh unless it is told escape=json
# A format that was written by hand may lack a comma or have one too many, and leave `-` or nothing unquoted.
_LOOSE = re.compile(r'("(?:[^"\\]|\\.)*+"?)(\s*(?="))?|:(?!\s*(?:["{\[]|null))([^"}]*)((?="))?|,(?=\s*})')


class JsonLines(LibraryFormat):
    name = "JSON lines"

    def __init__(self, fields: RolePaths, sample: Sequence[Record]) -> None:
        self._fields = fields
        self._schema = pa.schema(arrow_type(sample, [*chain(*fields.paths.values())]))
        ids = chain(*(fields.paths.get(role, ()) for role in IDENTITIES))
        self._float_ids = [path[-1] for path in ids if "double" in str(arrow_type(sample, [path]))]

    def at_once(self, data: bytes) -> Cut:
        data = data if data.startswith(b"{") else _PREFIX.sub(b"\n", b"\n" + data)
        reading = ReadOptions(use_threads=False, block_size=len(data) + 1)
        parsing = ParseOptions(explicit_schema=self._schema, unexpected_field_behavior="ignore")
        return self._fields.of_table(only_batch(read_json(pa.BufferReader(data), reading, parsing)))

    def by_line(self, data: bytes) -> tuple[Cut, dict[int, str]]:
        lines = data.split(b"\n")
        records = {at: record for at, line in enumerate(lines) if (record := record_in(line)) is not None}
        # A short line is a bracket around all the records, and any other text is some message.
        odd = {at: line for at, line in enumerate(lines) if at not in records and len(line.strip()) > 2}
        reasons = {at: BROKEN if _RECORD.search(line) else OTHER_EVENT for at, line in odd.items()}
        return self._fields.of_records(records), reasons

    def parse(self, data: bytes) -> Rows:
        for key in self._float_ids:  # as a number, an id such as 1234567890.1742256000 would be rounded
            data = re.sub(rb'("%s": ?)([\d.]+)(?=\s*[,}])' % re.escape(key.encode()), rb'\1"\2"', data)
        return without_repeats(super().parse(data))


class Wrapped(LineFormat):
    """Each object holds a line of another log, among the program's other messages."""

    def __init__(self, key: str, inner: LineFormat) -> None:
        self.name, self.date_order = f"{inner.name} inside JSON lines", inner.date_order
        self._key, self._inner = key, inner

    def parse(self, data: bytes) -> Rows:
        outer, lines = unwrap(data, self._key)
        rows = self._inner.parse(lines)
        others = np.append(
            outer.left_out[OTHER_EVENT], outer.lines[np.concatenate([*rows.left_out.values()])]
        )
        rows.lines, rows.left_out = outer.lines[rows.lines], {**outer.left_out, OTHER_EVENT: others}
        return rows


def unwrap(data: bytes, key: str) -> tuple[Rows, bytes]:
    """The objects, and the line that each holds under `key`."""
    outer = JsonLines(RolePaths({"line": [(key,)]}), [{}]).parse(data)
    text, spans = outer.cells["line"]
    if not np.array_equal(np.flatnonzero(np.frombuffer(text, np.uint8) == ord("\n")) + 1, spans[:, 1]):
        lines = pc.replace_substring(outer.texts("line"), "\n", "")  # Docker's end with a line feed already
        text, spans = Cells.of(pc.binary_join_element_wise(lines, *from_bytes([b"", b"\n"])))
    return outer, bytes(memoryview(text)[: spans[-1, 1] if len(spans) else 0])


def record_in(line: bytes) -> Record | None:
    """The object that ends the line."""
    text = line[line.find(b"{") :].rstrip(b",]\r \t")
    if not text.endswith(b"}") or not text.startswith(b"{"):
        return None
    with suppress(ValueError):
        return dict(orjson.loads(text))
    with suppress(ValueError, RecursionError):
        mended = _LOOSE.sub(_mended, _ESCAPE.sub(_as_json, text).decode(errors="surrogateescape"))
        return dict(json.loads(mended, strict=False))
    return None


def without_repeats(rows: Rows) -> Rows:
    """Only the first record of each request, where records name theirs."""
    if "request_id" not in rows.cells:
        return rows
    kept = ~rows.filled("request_id")
    kept[np.unique(rows.column("request_id", "target").codes, return_index=True)[1]] = True
    return rows.where(kept, OTHER_EVENT)


def _as_json(escape: re.Match[bytes]) -> bytes:
    code = int(escape[1] or b"5c", 16)
    return bytes([code]) if code >= 0x80 else b"\\u%04x" % code


def _mended(found: re.Match[str]) -> str:
    text, key_after_text, bare, key_after_bare = found.groups()
    if bare is not None:
        text = ":" + json.dumps(bare.strip().removesuffix(","))
    return (text or "") + "," * ((key_after_text, key_after_bare) != (None, None))
