"""Tells what a file holds from its start, so that one command can open any of them."""

import os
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
from bayleaf.datasets.io.xml import root_name
from bayleaf.engine.errors import BayleafError
from bayleaf.engine.files import StrPath, file_errors

Kind = Literal["clicks", "model", "ads", "taxonomy", "pages", "titles", "content", "settings", "categories"]

_SAMPLE_BYTES = 1 << 16
_BY_SUFFIX: dict[str, Kind] = {".bayleaf": "model", ".toml": "settings", ".html": "pages", ".htm": "pages"}
_BY_ROOT: dict[str, Kind] = {
    "taxonomy": "taxonomy",
    "html": "pages",
    "urlset": "content",
    "sitemapindex": "content",
}


def kind_of(
    path: StrPath, columns: Mapping[str, str | Sequence[str]] | None = None, encoding: str | None = None
) -> Kind:
    """What is none of the others counts as clicks, whose reader can best say what is wrong with it."""
    if str(path) == "-":
        return "clicks"
    with file_errors(path):
        if Path(path).is_dir():
            return _kind_of_folder(Path(path))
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
        if root := root_name(start):
            is_news = root in ("rss", "feed", "rdf") and b"base.google.com" not in start.replace(b"\0", b"")
            return _BY_ROOT.get(root, "content" if is_news else "ads")
        if _lists_categories(start):
            return "categories"
        return _kind_of_table(path, start, names, encoding)
    return "clicks"


def _lists_categories(start: bytes) -> bool:
    """Most lines are a path such as "Tea > Green tea": no addresses, and no cells under a header."""
    first, *lines = start.replace(b"\0", b"").splitlines()[:200] or [b""]
    heads_columns = any(separator in first for separator in b",;\t") and b"#" not in first[:4]
    paths = sum(b" > " in line and b"> /" not in line and b"://" not in line for line in (first, *lines))
    return not heads_columns and 2 * paths > len(lines)


def _kind_of_folder(folder: Path) -> Kind:
    files = [Path(name) for _, _, names in islice(os.walk(folder), 2_000) for name in names]
    suffixes = {file.suffix.lower() for file in files if file.stem.lower() != "readme"}
    if ".log" in suffixes or any(file.suffix == ".gz" and "log" in file.name.lower() for file in files):
        return "clicks"
    return (
        "content"
        if suffixes & {".md", ".markdown", ".mdx"}
        else "pages"
        if suffixes & {".html", ".htm"}
        else "clicks"
    )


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
    if "target" in roles and not views and "url" not in fields and fields.keys() & {"title", "text"}:
        return "content"  # its rows are pages, where ads would link to them
    return "ads" if fields.keys() & {"title", "text"} and not views else "clicks"
