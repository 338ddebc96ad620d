"""Finds click files, and hands out their bytes in blocks of whole lines."""

import codecs
import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from xopen import xopen

from bayleaf.datasets.containers import MAX_BYTES, unpacking
from bayleaf.engine.errors import BayleafError
from bayleaf.engine.files import StrPath, file_errors
from bayleaf.engine.progress import Progress

BLOCK_BYTES = 16 << 20
HEAD_BYTES = 128 << 10
MAX_LINE_BYTES = 16 << 20
MAX_HOLE_BYTES = 1 << 30


@dataclass(eq=False)
class Source:
    """A file or a pipe, unpacked as it is read."""

    name: str
    path: Path | None  # None for standard input
    size: int | None  # on disk; None for a pipe, which can be read only once
    named: bool = True  # False if it was found in a folder
    packed: bool = False  # so that it can only be read from its start
    encoding: str | None = None  # set where the text is not UTF-8 with line feeds
    done: int = 0  # bytes read, for progress
    _pipe: tuple[IO[bytes], bytes] | None = field(default=None, repr=False)  # with what was taken from it

    def head(self) -> bytes:
        """The first bytes, from which the format is told."""
        with self._opened() as (file, taken):
            start = taken or self._start(file)
            if self.size is None:
                self._pipe = file, start
        return b"".join(self._recoded([start]))

    def blocks(self, start: int = 0, stop: int | None = None) -> Iterator[bytes]:
        """The lines that begin from byte `start` to before `stop`. Each block ends with a line feed."""
        rest = b""
        for chunk in self._recoded(self._chunks(start, stop)):
            cut = chunk.rfind(b"\n") + 1
            if len(rest) + len(chunk) - chunk.rfind(b"\n", 0, -1) > MAX_LINE_BYTES:
                raise BayleafError(f"{self.name} has a line past the limit of {MAX_LINE_BYTES >> 20} MB.")
            if cut:
                yield rest + chunk[:cut]  # no copy, unless the text was recoded
            rest = chunk[cut:] if cut else rest + chunk
        if rest:
            yield rest + b"\n"

    def whole(self) -> bytes:
        """All of it, for formats that cannot be read line by line."""
        content = io.BytesIO()
        for chunk in self._recoded(self._chunks()):
            if content.write(chunk) and content.tell() > MAX_BYTES:
                raise BayleafError(f"{self.name} is past the limit of {MAX_BYTES >> 20:,} MB, unpacked.")
        return content.getvalue()

    def starts(self, other: "Source", progress: Progress) -> bool:
        """Whether `other` holds all of this file at its start, as a copy or a later state of it does."""
        theirs, held = other.blocks(), b""
        for block in self.blocks():
            progress.step(f"Comparing {self.name} with {other.name}", self.done, self.size)
            while len(held) < len(block) and (more := next(theirs, b"")):
                held += more
            if not held.startswith(block[:-1]):  # the last line may have been half written
                return False
            held = held[len(block) :]
        return True

    def _chunks(self, start: int = 0, stop: int | None = None) -> Iterator[bytes]:
        with self._opened() as (file, chunk):
            if start:
                file.seek(start - 1)
                file.readline(MAX_LINE_BYTES)
            elif not chunk:
                chunk = self._start(file) if stop is None else file.read(3).removeprefix(codecs.BOM_UTF8)
            while chunk or stop is None or file.tell() < stop:
                wanted = BLOCK_BYTES if stop is None else max(stop - file.tell(), 0)
                more = file.read(min(wanted, BLOCK_BYTES))
                ending = b"" if (more or chunk).endswith(b"\n") else file.readline(MAX_LINE_BYTES + 1)
                if not (chunk := b"".join((chunk, more, ending))):
                    return
                self.done = os.lseek(file.fileno(), 0, os.SEEK_CUR) if self.size else self.done + len(chunk)
                yield chunk
                chunk = b""

    def _start(self, file: IO[bytes]) -> bytes:
        """The first bytes, past the hole that is left when a log is cut to nothing under its writer."""
        start = file.read(HEAD_BYTES)
        if not start.startswith(bytes(4)):
            return start.removeprefix(codecs.BOM_UTF8) + file.read(4)
        self.packed = True
        for _ in range(MAX_HOLE_BYTES // HEAD_BYTES):
            if start != bytes(HEAD_BYTES):
                return start.lstrip(b"\0") + file.read(HEAD_BYTES)
            start = file.read(HEAD_BYTES)
        raise BayleafError(f"{self.name} holds nothing but zero bytes.")

    def _recoded(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        if not self.encoding:
            yield from chunks
            return
        decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(self.encoding)("replace"), True)
        try:
            for chunk in chunks:
                yield decoder.decode(chunk).removeprefix("\ufeff").encode(errors="replace")
        except UnicodeError as error:
            raise BayleafError(f"{self.name} is not {self.encoding} text: {error}.") from None

    @contextmanager
    def _opened(self) -> Iterator[tuple[IO[bytes], bytes]]:
        """The unpacked file, and what was already taken from it."""
        if self._pipe:
            with unpacking(self.name):
                yield self._pipe
            return
        with file_errors(self.name):
            # Opened by number, so that the content and not the name tells how it is packed.
            raw = os.fdopen(os.open(self.path, os.O_RDONLY), "rb") if self.path else sys.stdin.buffer
        with unpacking(self.name), ExitStack() as closing:
            if self.size is not None:
                closing.enter_context(raw)
            file = xopen(raw, "rb", threads=0)
            self.packed |= file is not raw
            yield file, b""


def find_sources(paths: Iterable[StrPath]) -> list[Source]:
    """The named files, and all but the hidden ones in the named folders."""
    sources: list[Source] = []
    for path in map(Path, paths):
        with file_errors(path):
            if str(path) == "-":
                if all(source.path for source in sources):
                    sources.append(Source("standard input", None, None))
            elif path.is_dir():
                if not (files := sorted(_files_in(path))):
                    raise BayleafError(f"There are no files in the folder {path}.")
                sources += [Source(str(file), file.resolve(), file.stat().st_size, False) for file in files]
            else:
                size = path.stat().st_size
                place = (path.resolve(), size) if path.is_file() else (path, None)
                sources.append(Source(str(path), *place))
    return sources


def _files_in(folder: Path) -> Iterator[Path]:
    with file_errors(folder):
        entries = [entry for entry in folder.iterdir() if not entry.name.startswith(".")]
    for entry in entries:
        if entry.is_file():
            yield entry
        elif entry.is_dir() and not entry.is_symlink():
            yield from _files_in(entry)
