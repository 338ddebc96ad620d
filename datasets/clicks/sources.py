"""Finds click files, and hands out their bytes in blocks of whole lines."""

import codecs
import io
import os
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from bayleaf.datasets.io.encoding import decode
from bayleaf.datasets.io.packing import MAX_BYTES, opened, too_large, unpacking
from bayleaf.engine.errors import BayleafError
from bayleaf.engine.files import StrPath, file_errors
from bayleaf.engine.progress import Progress

BLOCK_BYTES = 16 << 20
HEAD_BYTES = 128 << 10
PEEK_BYTES = 4 << 20  # sampled of a file that can be read only from its start; more if its head is monotonous
MAX_LINE_BYTES = 16 << 20
MAX_HOLE_BYTES = 1 << 30
MAX_PACKING = 500  # unpacked bytes for each packed one; logs have 10 to 50
ANY_PACKING_BYTES = 256 << 20  # up to which that is not asked

_LATER_SAMPLES = 4
_CHANGING = re.compile(  # in the names of one log's files
    r"(?i)\.(gz|bz2|xz|zst)$|(?<=\dZ)_.*|[\da-f]{8}(-[\da-f]{4}){3}|[\da-f]{8,}|[\d\W_]"
)
_COLOUR = re.compile(rb"\x1b\[[\d;]*[mK]")


@dataclass(eq=False)
class Source:
    """A file or a pipe, unpacked as it is read."""

    name: str
    path: Path | None  # None for standard input
    size: int | None  # on disk; None for a pipe, which can be read only once
    named: bool = True  # False if it was found in a folder
    start: bytes = b""  # as it was on disk when it was found
    packed: bool = False  # so that it can only be read from its start
    encoding: str | None = None  # set where the text is not UTF-8 with line feeds
    undecided: bool = False  # the encoding is to be told from the first text that is not ASCII
    done: int = 0  # bytes read, for progress
    _pipe: tuple[IO[bytes], bytes] | None = field(default=None, repr=False)  # with what was taken from it

    def files(self) -> list[str]:
        return [self.name]

    def family(self) -> str:
        """What its name shares with those of its earlier and later files: no dates, numbers or random ids."""
        return _CHANGING.sub("", self.files()[0])

    def locate(self, line: int) -> tuple[str, int]:
        """The file that holds this line, and its number there."""
        return self.name, line

    def head(self, size: int = 0) -> bytes:
        """The first bytes, from which the kind of file is told."""
        with self._opened() as (file, taken, _):
            start = taken or self._start(file)
            start += file.read(max(size - len(start), 0))
            if self.size is None:
                self._pipe = file, start
        return b"".join(self._recoded([whole_lines(start) if self.undecided else start]))

    def sample(self, head: bytes) -> bytes:
        """The first lines, and some from further on: a file may open with hours of health checks."""
        if len(head) < HEAD_BYTES // 4:
            return head
        from_start = self.packed or self.encoding or self.size is None
        peek = PEEK_BYTES * (16 if from_start and len(zlib.compress(head, 1)) * 30 < len(head) else 1)
        with io.BytesIO(self.head(peek)) if from_start else self.on_disk() as file:
            size, length, parts = file.seek(0, os.SEEK_END), HEAD_BYTES // _LATER_SAMPLES, []
            for end in range(size, len(head), -max(size // _LATER_SAMPLES, length))[::-1]:
                part = file.read(end - file.seek(max(end - length, len(head) - 1)))
                parts.append(part[part.find(b"\n") + 1 : part.rfind(b"\n") + 1])
        return head + b"".join(parts if from_start else self._recoded(parts))

    def on_disk(self) -> io.BufferedReader:
        """The file that was found, under whatever name the rotation of logs has given it since."""
        with file_errors(self.name):
            for path in self._names():
                # Opened by number, so that the content and not the name tells how it is packed.
                file = os.fdopen(os.open(path, os.O_RDONLY), "rb")
                if self.size is None or (self._is_whole(file) and file.peek().startswith(self.start)):
                    return file
                file.close()
        raise self._changed()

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
                raise too_large(self.name)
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
        unpacked = 0
        with self._opened() as (file, chunk, raw):
            if start:
                file.seek(start - 1)
                file.readline(MAX_LINE_BYTES)
            elif not chunk:
                chunk = self._start(file) if stop is None else file.read(3).removeprefix(codecs.BOM_UTF8)
            while chunk or stop is None or file.tell() < stop:
                wanted = BLOCK_BYTES if stop is None else min(max(stop - file.tell(), 0), BLOCK_BYTES)
                if self.size and not self.packed and (here := file.tell()) + wanted < self.size:
                    file.seek(here + wanted - 1)  # to the end of a line at once, which spares a copy
                    wanted += len(file.readline(MAX_LINE_BYTES)) - 1
                    file.seek(here)
                more = file.read(wanted)
                ending = b"" if (more or chunk).endswith(b"\n") else file.readline(MAX_LINE_BYTES + 1)
                if not (chunk := chunk + more + ending):
                    break
                unpacked += len(chunk)
                self.done = raw.tell() if self.size else unpacked
                if unpacked > max(ANY_PACKING_BYTES, MAX_PACKING * self.done):
                    raise BayleafError(
                        f"{self.name} unpacks to over {MAX_PACKING} times its size, which is past the limit. "
                        "If it is a real log, unpack it first."
                    )
                yield chunk
                chunk = b""
            if self.size and not self._is_whole(raw):
                raise self._changed()

    def _names(self) -> Iterator[Path]:
        if self.path:
            yield from filter(Path.exists, [self.path])
            yield from (
                path for path in self.path.parent.iterdir() if path.is_file() and os.access(path, os.R_OK)
            )

    def _is_whole(self, file: IO[bytes]) -> bool:
        return os.fstat(file.fileno()).st_size >= (self.size or 0)

    def _changed(self) -> BayleafError:
        return BayleafError(f"Cannot read {self.name}: it is gone, or was cut or replaced while it was read.")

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
        decoder = None
        for chunk in chunks:
            if self.undecided and not chunk.isascii():
                telling = b"\n".join(line for line in chunk.split(b"\n") if not line.isascii())
                _, encoding = decode(telling, name=self.name)
                self.undecided, self.encoding = False, None if encoding == "utf-8" else encoding
            if self.encoding and not decoder:
                decoder = io.IncrementalNewlineDecoder(
                    codecs.getincrementaldecoder(self.encoding)("replace"), True
                )
            try:
                text = decoder.decode(chunk).removeprefix("\ufeff") if decoder else None
            except UnicodeError as error:
                raise BayleafError(f"{self.name} is not {self.encoding} text: {error}.") from None
            yield chunk if text is None else text.encode(errors="replace")

    @contextmanager
    def _opened(self) -> Iterator[tuple[IO[bytes], bytes, IO[bytes]]]:
        """The unpacked file, what was already taken from it, and the file as it is on disk."""
        if self._pipe:
            with unpacking(self.name):
                yield *self._pipe, self._pipe[0]
            return
        raw = self.on_disk() if self.path or self.size else sys.stdin.buffer
        with unpacking(self.name), raw if self.size is not None else nullcontext():
            file = opened(raw)
            self.packed |= file is not raw
            yield file, b"", raw


def whole_lines(head: bytes) -> bytes:
    """The start of a file without the line that its end cuts, and with a line feed at the end."""
    end = head.rfind(b"\n") + 1
    return head[:end] if end and (len(head) > HEAD_BYTES // 4 or end == len(head)) else head + b"\n"


def plain_text(text: bytes) -> bytes:
    """Without a terminal's colours, a web page's no-break spaces, or a Japanese keyboard's wide ones."""
    text = _COLOUR.sub(b"", text) if b"\x1b" in text else text
    for space in map(str.encode, "\xa0\u3000"):
        if space[:1] in text:  # one byte is found much faster
            text = text.replace(space, b" ")
    return text


def find_sources(paths: Iterable[StrPath]) -> list[Source]:
    """The named files, and all but the hidden ones in the named folders, each once."""
    sources: list[Source] = []
    for path in map(Path, paths):
        with file_errors(path):
            if str(path) == "-":
                sources.append(Source("standard input", None, None))
            elif path.is_dir():
                if not (files := sorted(_files_in(path))):
                    raise BayleafError(f"There are no files in the folder {path}.")
                sources += [_found(file, named=False) for file in files]
            else:
                sources.append(_found(path, named=True))
    once = {source.path: source for source in sorted(sources, key=lambda source: source.named)}
    return [source for source in sources if once[source.path] is source]


def _found(path: Path, named: bool) -> Source:
    size, start = path.stat().st_size, b""
    if not path.is_file():
        return Source(str(path), path, None)
    with suppress(OSError), path.open("rb") as file:  # if it is needed, reading it will say what is wrong
        start = file.read(1024)
    return Source(str(path), path.resolve(), size, named, start)


def _files_in(folder: Path) -> Iterator[Path]:
    with file_errors(folder):
        entries = [entry for entry in folder.iterdir() if not entry.name.startswith(".")]
    for entry in entries:
        if entry.is_file():
            yield entry
        elif entry.is_dir() and not entry.is_symlink():
            yield from _files_in(entry)
