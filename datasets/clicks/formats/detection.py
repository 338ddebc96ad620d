"""Tells a file's format from a sample of its lines, or says why it cannot be used."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import numpy as np

from bayleaf.datasets.clicks.columns import Rows
from bayleaf.datasets.clicks.formats.base import Format, LineFormat, VisitList, spread
from bayleaf.datasets.clicks.formats.fields import RolePaths
from bayleaf.datasets.clicks.formats.guessing import guess_template, haproxy_templates
from bayleaf.datasets.clicks.formats.plain import table_or_list
from bayleaf.datasets.clicks.formats.records import JsonLines, Wrapped, record_in, unwrap
from bayleaf.datasets.clicks.formats.roles import TIMES
from bayleaf.datasets.clicks.formats.separated import W3C
from bayleaf.datasets.clicks.formats.templates import KNOWN_TEMPLATES, Template
from bayleaf.datasets.clicks.formats.whole import Document, Parquet
from bayleaf.datasets.clicks.options import ReadOptions
from bayleaf.datasets.clicks.reasons import BRING, EMPTY, ERROR_LOG, Unusable
from bayleaf.datasets.clicks.sources import Source, plain_text, whole_lines
from bayleaf.datasets.io.encoding import decode
from bayleaf.datasets.io.packing import is_workbook
from bayleaf.datasets.io.tables import JSON_START
from bayleaf.engine.errors import BayleafError, UsageError
from bayleaf.engine.times import read_times

_WRAPPING_KEYS = ("log", "message", "MESSAGE", "msg", "textPayload", "line")
_HAS_ADDRESS = re.compile(rb'[ "]/|://')
_TABLE_HEADER = re.compile(rb"[\w$.]+(\t[\w$.]+)+\s*")  # its last column may hold JSON
_ERROR_LINE = re.compile(
    r"\d{4}/\d\d/\d\d [\d:]{8} \[\w+\] "  # nginx
    r"|\[\w{3} \w{3} [ \d]\d [\d:.]+ \d{4}\] \["  # Apache
    r"|\[[\w :/-]+\] (PHP|NOTICE|WARNING|ERROR)"
)


def detect(source: Source, head: bytes, options: ReadOptions) -> tuple[Format | VisitList, bytes]:
    """The format and a sample of the lines. Raises `Unusable`."""
    if head.startswith(b"PAR1"):
        return Parquet(source, options), head
    if head.startswith(b"PK") and b"model.json" in head[:100]:
        raise Unusable("it is a bayleaf model", BRING)
    if is_workbook(head):
        return Document(source, options), head
    head = _as_text(source, head, options)
    sample = source.sample(head)
    if not re.match(rb"(?:\s|(?:```|//).*)*+\[\{", head) and (format := _log(sample, options)):
        return format, sample
    if JSON_START.match(head.decode(errors="replace")):
        return Document(source, options), head
    # Only tables and lists are recoded: in a log, odd bytes are what some client sent.
    source.undecided = not source.encoding
    with _as_unusable():
        sample = source.sample(whole_lines(source.head()))
    return table_or_list(source, sample, options), sample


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


def _lines(sample: bytes) -> list[bytes]:
    return [line for line in plain_text(sample).split(b"\n") if line.strip()]


def _log(sample: bytes, options: ReadOptions) -> Format | None:
    if b"#Fields:" in sample and sample.lstrip().startswith(b"#"):
        return W3C(sample, options)
    if format := line_log(sample, options):
        return format
    lines = spread(_lines(sample))
    if sum(bool(_ERROR_LINE.match(line.decode("latin-1"))) for line in lines) * 3 > len(lines):
        raise Unusable(ERROR_LOG, "Bring the access log, such as access.log.")
    if options.log_format:
        raise Unusable("its lines do not fit `log_format=`", "Check that this is the format that wrote it.")
    return None


def line_log(sample: bytes, options: ReadOptions) -> LineFormat | None:
    every = _lines(sample)
    lines = spread([*filter(_HAS_ADDRESS.search, every)] or every)
    records = [*filter(None, map(record_in, lines))]
    if any(map(_TABLE_HEADER.fullmatch, every[:1])) or len(records) * 3 <= len(lines):
        return _text_log(lines, options)
    with suppress(Unusable):  # a record of a request may also hold a message, which is then no log
        own = [{key: record[key] for key in record if key not in _WRAPPING_KEYS} for record in records]
        if not options.log_format and "status" in (fields := RolePaths.seen_in(own, options)).paths:
            return JsonLines(fields, records)
    for key in _WRAPPING_KEYS:
        if any(key in record for record in records) and (inner := line_log(unwrap(sample, key)[1], options)):
            return Wrapped(key, inner)
    if options.log_format:
        return _text_log(lines, options)
    return JsonLines(RolePaths.seen_in(records, options), records)


def _text_log(lines: list[bytes], options: ReadOptions) -> Template | None:
    if options.log_format:
        sample = b"\n".join([*lines, b""])
        pasted = Template.pasted(options.log_format, options, sample)
        return pasted if _requests(pasted.parse(sample)) else None
    lines = [*filter(_HAS_ADDRESS.search, lines)]
    texts = [line.decode(errors="replace") for line in spread(lines, 200) if len(line.split()) > 3]
    sample = "\n".join([*spread(texts, 20), ""]).encode()
    known = KNOWN_TEMPLATES | haproxy_templates(texts) | guess_template(texts) if texts else {}
    fits = {
        name: _requests(Template(name, text, ReadOptions()).parse(sample)) for name, text in known.items()
    }
    best = max(fits, key=fits.__getitem__, default="")
    return Template(best, known[best], options) if fits.get(best) else None


def _requests(rows: Rows) -> int:
    """How many rows look right."""
    if not len(rows):
        return 0
    texts = rows.texts(*TIMES)
    right = np.isfinite(np.fmax(read_times(texts).utc, read_times(texts, "mdy").utc))
    for role, shape in {"status": rb"(\d{3})?$", "size": rb"[+\d-]*$", "request": rb"[A-Z]+ |$"}.items():
        right &= rows.column(role).array(re.compile(shape).match)
    return int(right.sum())
