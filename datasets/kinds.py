"""Tells what a file holds from its start, so that one command can open any of them."""

import re
import zipfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from stat import S_ISREG
from typing import Literal

from bayleaf.datasets.ads.columns import Columns
from bayleaf.datasets.clicks.formats.roles import CLIENTS, IDENTITIES, role_of
from bayleaf.datasets.io.packing import is_workbook, read_bytes
from bayleaf.datasets.io.tables import parse_table
from bayleaf.engine.errors import BayleafError
from bayleaf.engine.files import StrPath, file_errors

Kind = Literal["clicks", "model", "ads", "taxonomy", "pages", "titles", "settings"]

_SAMPLE_BYTES = 1 << 16
_BY_SUFFIX: dict[str, Kind] = {".bayleaf": "model", ".toml": "settings", ".html": "pages", ".htm": "pages"}
_BY_ROOT: dict[bytes, Kind] = {b"taxonomy": "taxonomy", b"html": "pages"}
_XML_ROOT = re.compile(rb"<([A-Za-z][\w:.-]*)")


def kind_of(
    path: StrPath, columns: Mapping[str, str | Sequence[str]] | None = None, encoding: str | None = None
) -> Kind:
    """What is none of the others counts as clicks, whose reader can best say what is wrong with it."""
    if str(path) == "-":
        return "clicks"
    with file_errors(path):
        if Path(path).is_dir():
            suffixes = {file.suffix.lower() for file in islice(Path(path).rglob("*"), 2_000)}
            return "pages" if suffixes & {".html", ".htm"} and not suffixes & {".log", ".gz"} else "clicks"
        if not S_ISREG(Path(path).stat().st_mode):  # a pipe can be read only once
            return "clicks"
        with suppress(zipfile.BadZipFile, ValueError, NotImplementedError), zipfile.ZipFile(path) as archive:
            if "model.json" in archive.namelist():
                return "model"
    if kind := _BY_SUFFIX.get(Path(path).suffix.lower()):
        return kind
    names = Columns(columns or {})
    with suppress(BayleafError):
        start = read_bytes(path, _SAMPLE_BYTES, start_only=True)
        plain = start[:2_000].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
        if plain.startswith(b"<") and (root := _XML_ROOT.search(plain)):
            return _BY_ROOT.get(root[1].lower(), "ads")
        return _kind_of_table(path, start, names, encoding)
    return "clicks"


def _kind_of_table(path: StrPath, start: bytes, columns: Columns, encoding: str | None) -> Kind:
    if is_workbook(start):
        start = read_bytes(path)
    elif len(start) > _SAMPLE_BYTES:  # end at a whole line, in UTF-16 too
        start = start[: start.rfind(b"\n") + 1 + start.startswith(b"\xff\xfe")]
    header = parse_table(start, path, columns.known, encoding, most=1).columns
    fields = columns.assign(header)
    roles = [found[0] for column in header if (found := role_of(column))]
    if len(header) == 2 and roles == ["target", "title"]:
        return "titles"
    views = (
        "target" in roles and set(roles) & {*IDENTITIES, *CLIENTS} and not fields.keys() & {"group", "text"}
    )
    return "ads" if fields.keys() & {"title", "text"} and not views else "clicks"
