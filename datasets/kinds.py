"""Tells what a file holds from its start, so that one command can open any of them."""

import re
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import Literal

from bayleaf.datasets.containers import read_bytes
from bayleaf.engine.errors import BayleafError
from bayleaf.engine.files import StrPath, file_errors

Kind = Literal["clicks", "model", "ads", "taxonomy"]


def kind_of(path: StrPath) -> Kind:
    """What is none of the others counts as clicks, whose reader can best say what is wrong with it."""
    if str(path) == "-":
        return "clicks"
    with file_errors(path):
        Path(path).stat()
    if not Path(path).is_file():
        return "clicks"
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        if "model.json" in archive.namelist():
            return "model"
    start = read_bytes(path, 1 << 16, start_only=True)
    if re.search(rb"<taxonomy[\s>]", start[:2000]):
        return "taxonomy"
    with suppress(BayleafError):
        if re.search(rb"<(rss|feed)\b|(?i:headline|title)", start[:2000]) and b"visitor" not in start[:200]:
            return "ads"
    return "clicks"
