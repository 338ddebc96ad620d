"""Tells what a file holds from its start, so that one command can open any of them."""

import re
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import Literal

from bayleaf.datasets.ads.columns import Columns
from bayleaf.datasets.containers import is_workbook, read_bytes
from bayleaf.datasets.tables import fold, parse_table
from bayleaf.engine.errors import BayleafError
from bayleaf.engine.files import StrPath, file_errors

Kind = Literal["clicks", "model", "ads", "taxonomy"]

_SAMPLE_BYTES = 1 << 16
_XML_ROOT = re.compile(rb"<([A-Za-z][\w:.-]*)")
_VISITOR_COLUMN = re.compile("visitor|session|user|client(id|ip)$|remote|cookie|訪問者|ユーザー|セッション")


def kind_of(path: StrPath) -> Kind:
    """What is none of the others counts as clicks, whose reader can best say what is wrong with it."""
    if str(path) == "-":
        return "clicks"
    with file_errors(path):
        if not Path(path).resolve(strict=True).is_file():
            return "clicks"
        with suppress(zipfile.BadZipFile, ValueError, NotImplementedError), zipfile.ZipFile(path) as archive:
            if "model.json" in archive.namelist():
                return "model"
    if Path(path).suffix == ".bayleaf":  # a damaged one
        return "model"
    with suppress(BayleafError):
        start = read_bytes(path, _SAMPLE_BYTES, start_only=True)
        plain = start[:2_000].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
        if plain.startswith(b"<") and (root := _XML_ROOT.search(plain)):
            return "taxonomy" if root[1] == b"taxonomy" else "ads"
        if _holds_ads(path, start):
            return "ads"
    return "clicks"


def _holds_ads(path: StrPath, start: bytes) -> bool:
    columns = Columns({})
    if is_workbook(start):
        start = read_bytes(path)
    elif len(start) > _SAMPLE_BYTES:  # end at a whole line, in UTF-16 too
        start = start[: start.rfind(b"\n") + 1 + start.startswith(b"\xff\xfe")]
    header = parse_table(start, path, columns.known, most=1).columns
    fields = columns.assign(header)
    visitors = any(_VISITOR_COLUMN.match(fold(column)) for column in header)
    return bool(fields.keys() & {"title", "text"}) and ("group" in fields or not visitors)
