"""The history's one file: a zip of history.json and hits.parquet, which is replaced whole."""

import json
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from secrets import token_bytes

import numpy as np
import pyarrow as pa

from bayleaf.datasets.clicks.history.files import Extent
from bayleaf.datasets.clicks.hits import Hits
from bayleaf.datasets.clicks.sessions.partitions import SessionOptions
from bayleaf.engine.arrow import from_numbers, to_numbers
from bayleaf.engine.errors import BayleafError, UsageError
from bayleaf.engine.files import file_errors, locked, remove_drafts, replacing

ARCHIVE = "history.zip"
_FORMAT = 1  # it covers the meaning of the hits' marks, and how pages and agents become numbers
_HEADER, _HITS = "history.json", "hits.parquet"
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, pa.ArrowException, EOFError, RuntimeError),
    *(LookupError, ValueError, TypeError, AttributeError),
)


@dataclass
class Stored:
    hits: Hits = field(default_factory=lambda: Hits.of(0))  # by time
    pages: dict[int, str] = field(default_factory=dict)
    titles: dict[int, str] = field(default_factory=dict)  # only those of public pages
    decoys: set[str] = field(default_factory=set)
    files: dict[str, Extent] = field(default_factory=dict)
    method: SessionOptions | None = None
    rewrite: list[tuple[str, str]] = field(default_factory=list)  # the settings' steps at the last run
    outdated: set[int] = field(default_factory=set)  # the pages that were named under other steps
    options: str = ""  # a digest of those under which `files` were read
    salt: bytes = field(default_factory=lambda: token_bytes(16))
    header: bytes = b""  # as it was loaded


@contextmanager
def claimed(folder: Path, create: bool) -> Iterator[Stored]:
    """What the folder holds. Any other run waits until this one lets go."""
    path = folder / ARCHIVE
    with file_errors(folder, "write"):
        if folder.exists() and not folder.is_dir():
            raise UsageError(f"{folder} is a file. Name a folder for the history.")
        if not (create or path.exists()):
            raise UsageError(f"There is no history in {folder} yet. Name the logs to begin it with.")
        folder.mkdir(0o700, parents=True, exist_ok=True)
    with locked(path):
        yield _load(path) if os.path.lexists(path) else Stored()


def save(stored: Stored, folder: Path, has_new_hits: bool) -> None:
    """Leaves the file alone if nothing has changed."""
    fields = {
        "format": _FORMAT,
        "pages": stored.pages,
        "titles": stored.titles,
        "decoys": sorted(stored.decoys),
        "files": stored.files,
        "method": stored.method and asdict(stored.method),
        "rewrite": stored.rewrite,
        "outdated": sorted(stored.outdated),
        "options": stored.options,
        "salt": stored.salt.hex(),
    }
    if (header := json.dumps(fields).encode()) == stored.header and not has_new_hits:
        return
    import pyarrow.parquet as pq  # here and in `_load`, so that a run without a history does not wait for it

    columns = stored.hits.records.dtype.names or ()
    table = pa.table({name: from_numbers(np.ascontiguousarray(stored.hits[name])) for name in columns})
    packed = pa.BufferOutputStream()
    pq.write_table(table, packed, compression="zstd")
    remove_drafts(folder)
    with replacing(folder / ARCHIVE) as file, zipfile.ZipFile(file, "w") as archive:
        if not (folder / ARCHIVE).exists():
            Path(file.name).chmod(0o600)
        archive.writestr(_HEADER, header, zipfile.ZIP_DEFLATED, 1)
        archive.writestr(_HITS, memoryview(packed.getvalue()).cast("B"))


def _load(path: Path) -> Stored:
    import pyarrow.parquet as pq

    try:
        with file_errors(path), zipfile.ZipFile(path) as archive:
            header = json.loads(text := archive.read(_HEADER))
            if header["format"] > _FORMAT:
                raise BayleafError(f"{path} was written by a newer bayleaf. Upgrade to read it.")
            table = pq.ParquetFile(pa.BufferReader(archive.read(_HITS))).read()
        hits = Hits.of(len(table))
        for name in hits.records.dtype.names or ():
            hits[name][:] = to_numbers(table[name].combine_chunks(), hits[name].dtype)
        return Stored(
            hits,
            {int(number): name for number, name in header["pages"].items()},
            {int(number): title for number, title in header["titles"].items()},
            set(header["decoys"]),
            {start: Extent(*extent) for start, extent in header["files"].items()},
            SessionOptions(**header["method"]),
            [(pattern, to) for pattern, to in header["rewrite"]],
            set(header["outdated"]),
            header["options"],
            bytes.fromhex(header["salt"]),
            text,
        )
    except _DAMAGE as error:
        raise BayleafError(
            f"{path} is damaged, or is no history. Restore a backup, or delete it to begin again."
        ) from error
