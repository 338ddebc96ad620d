"""Opens what a table may come in: a compressed file, a zip archive or a workbook."""

import io
import sys
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO

from xopen import xopen

from bayleaf.engine.errors import BayleafError
from bayleaf.engine.files import StrPath, file_errors

MAX_BYTES = 1 << 30  # unpacked
MAX_CELLS = 30_000_000
_ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}


def read_bytes(path: StrPath, limit: int = MAX_BYTES, *, start_only: bool = False) -> bytes:
    """A file's content, unpacked; `-` is standard input. Past `limit` it is refused, or else cut."""
    with file_errors(path):
        source = sys.stdin.buffer if str(path) == "-" else Path(path).open("rb")  # noqa: SIM115
    # Until it is known to be within the limit, much content waits on disk and not in memory.
    with source, unpacking(path), opened(source) as file, SpooledTemporaryFile(64 << 20) as data:
        while data.tell() <= limit and (piece := file.read(min(limit + 1, 1 << 20))):
            data.write(piece)
        if data.tell() > limit and not start_only:
            raise too_large(path, limit)
        data.seek(0)
        return data.read()


def is_workbook(data: bytes) -> bool:
    """Or an archive of several files, which `workbook_sheets` refuses."""
    return data.startswith((_ZIP, _OLD_EXCEL))


def workbook_sheets(data: bytes, name: object) -> list[list[list[str]]]:
    """The cells of each visible sheet, as text."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    if data.startswith(_ZIP):
        with unpacking(name), zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(file.file_size for file in archive.infolist()) > MAX_BYTES:
                raise too_large(name)
            if _WORKBOOK_PARTS.isdisjoint(archive.namelist()):
                raise BayleafError(f"{name} is an archive of several files, not a table. Unpack it first.")
    with unpacking(name), CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
        sheets, cells = [], 0
        for entry in book.sheets_metadata:
            if entry.typ == SheetTypeEnum.WorkSheet and entry.visible == SheetVisibleEnum.Visible:
                sheet = book.get_sheet_by_name(entry.name, load_merged_cells=False)
                cells += (sheet.total_height + 1) * (sheet.total_width + 1)
                if cells > MAX_CELLS:
                    raise BayleafError(f"{name} spans more than {MAX_CELLS:,} cells. Save it as CSV.")
                sheets.append([list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False)])
        return sheets


def _text(cell: object) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell).strip()


def opened(raw: IO[bytes]) -> IO[bytes]:
    """A stream of the content, unpacked. A zip archive stays as it is unless it holds just one file."""
    if isinstance(raw, io.BufferedReader) and raw.peek(4).startswith(_ZIP):
        whole = raw if raw.seekable() else io.BytesIO(raw.read(MAX_BYTES))  # its index is at the end
        archive = zipfile.ZipFile(whole)
        files = [name for name in archive.namelist() if name[-1:] != "/" and "__MACOSX/" not in name]
        whole.seek(0)
        return archive.open(files[0]) if len(files) == 1 else whole
    return xopen(raw, "rb", threads=0)


def too_large(name: object, limit: int = MAX_BYTES) -> BayleafError:
    return BayleafError(f"{name} is past the limit of {limit >> 20:,} MB, unpacked.")


@contextmanager
def unpacking(name: object) -> Iterator[None]:
    """Turn whatever a codec raises into a message that names the file."""
    try:
        yield
    except (BayleafError, MemoryError, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException as error:  # each codec has errors of its own, and a Rust panic is no Exception
        raise BayleafError(f"{name} is damaged, cut short or too large: {error}") from error
