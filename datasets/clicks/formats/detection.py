"""Tells a file's format from its first lines, or says why it cannot be used."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from bayleaf.datasets.clicks.columns import Rows
from bayleaf.datasets.clicks.formats.base import Format, LineFormat, VisitList
from bayleaf.datasets.clicks.formats.guessing import guess_template
from bayleaf.datasets.clicks.formats.parquet import Parquet
from bayleaf.datasets.clicks.formats.plain import table_or_list
from bayleaf.datasets.clicks.formats.records import Records, Wrapped, chosen_keys, sample_values, unwrap
from bayleaf.datasets.clicks.formats.separated import W3C, W3C_FIELDS
from bayleaf.datasets.clicks.formats.templates import KNOWN_TEMPLATES, Template, pasted_template
from bayleaf.datasets.clicks.formats.whole import read_document, read_workbook
from bayleaf.datasets.clicks.options import ReadOptions
from bayleaf.datasets.clicks.reasons import BRING, EMPTY, ERROR_LOG, Unusable
from bayleaf.datasets.clicks.sources import Source, plain_text, whole_lines
from bayleaf.datasets.clicks.times import read_times
from bayleaf.datasets.io.encoding import decode
from bayleaf.datasets.io.packing import is_workbook
from bayleaf.engine.errors import BayleafError, UsageError

_SAMPLE_LINES = 200
_WRAPPING_KEYS = (("log",), ("message",), ("MESSAGE",), ("msg",), ("textPayload",), ("line",))
_ERROR_LINE = re.compile(
    r"\d{4}/\d\d/\d\d [\d:]{8} \[\w+\] "  # nginx
    r"|\[\w{3} \w{3} [ \d]\d [\d:.]+ \d{4}\] \["  # Apache
    r"|\[[\w :/-]+\] (PHP|NOTICE|WARNING|ERROR)"
)
_JSON_DOCUMENT = re.compile(rb'\s*(\[\s*)?\{\s*"')


def detect(source: Source, head: bytes, options: ReadOptions) -> tuple[Format | VisitList, bytes]:
    """The format and the first lines. Raises `Unusable`."""
    if head.startswith(b"PAR1"):
        return Parquet(source, options), head
    if head.startswith(b"PK") and b"model.json" in head[:100]:
        raise Unusable("it is a bayleaf model", BRING)
    if is_workbook(head):
        return read_workbook(source, options), head
    head = _as_text(source, head, options)
    if format := _log(head, options):
        return format, head
    if _JSON_DOCUMENT.match(head):
        return read_document(source, options), head
    # Only tables and lists are recoded: in a log, odd bytes are what some client sent.
    source.undecided = not source.encoding
    with _as_unusable():
        head = whole_lines(source.head())
    return table_or_list(source, head, options), head


def _as_text(source: Source, head: bytes, options: ReadOptions) -> bytes:
    if head[257:262] == b"ustar":
        raise Unusable("it is a tar archive", "Unpack it, and name the folder.")
    if options.encoding or head[:200].count(0) > len(head[:200]) // 8:
        with _as_unusable():
            start = bytes(4) if options.encoding else head[: len(head) // 4 * 4]
            source.encoding = decode(start, options.encoding)[1]
    elif b"\r" in head and b"\n" not in head:
        source.encoding = "utf-8"
    head = source.head() if source.encoding else head
    if not head.strip():
        raise Unusable(EMPTY, BRING)
    controls = len(re.findall(rb"[\0-\x08\x0e-\x1a]", head[:4000]))
    if controls * 50 > len(head[:4000]) and b" HTTP/" not in head:
        raise Unusable("it holds binary data, not text", BRING)
    return whole_lines(head)


@contextmanager
def _as_unusable() -> Iterator[None]:
    try:
        yield
    except UsageError:
        raise
    except BayleafError:
        raise Unusable("it is not text in a usual encoding", "If it is text, name its `encoding=`.") from None


def _lines(head: bytes) -> list[str]:
    lines = [line for line in plain_text(head).decode(errors="replace").split("\n") if line.strip()]
    return lines[:: len(lines) // _SAMPLE_LINES + 1]


def _log(head: bytes, options: ReadOptions) -> Format | None:
    if W3C_FIELDS.search(head) and head.lstrip().startswith(b"#"):
        return W3C(head, options)
    if format := _line_log(head, options):
        return format
    lines = _lines(head)
    if sum(bool(_ERROR_LINE.match(line)) for line in lines) * 3 > len(lines):
        raise Unusable(ERROR_LOG, "Bring the access log, such as access.log.")
    if options.log_format:
        raise Unusable("its lines do not fit `log_format=`", "Check that this is the format that wrote it.")
    return None


def _line_log(head: bytes, options: ReadOptions) -> LineFormat | None:
    lines = _lines(head)
    values = sample_values(lines)
    for key in filter((values or {}).__contains__, _WRAPPING_KEYS):
        if inner := _line_log(unwrap(head, key)[1], options):
            return Wrapped(key, inner)
    if options.log_format:
        templates, trials = {"log in the given format": pasted_template(options.log_format)}, options
    elif values:
        return Records(chosen_keys(values, options))
    elif any(" /" in line or "://" in line for line in lines):
        templates, trials = KNOWN_TEMPLATES | guess_template(lines), ReadOptions()
    else:
        return None
    sample = "".join(f"{line}\n" for line in lines).encode()
    fits = {name: _requests(Template(name, text, trials).parse(sample)) for name, text in templates.items()}
    best = max(fits, key=fits.__getitem__)
    return Template(best, templates[best], options) if fits[best] else None


def _requests(rows: Rows) -> int:
    """How many rows look right."""
    right = ~np.isnan(read_times(rows.column("date", "time")).utc)
    right &= rows.column("status").array(re.compile(rb"\d{3}|").fullmatch)
    return int(np.count_nonzero(right & rows.column("request").array(re.compile(rb"[A-Z]+ |$").match)))
