"""Reads many small logs as one, since looking at a file costs as much as reading thousands of lines.

CloudFront, S3 and load balancers write a file every few minutes. Files are joined only if their names and
their first lines are alike, and if they share no lines, for views that two logs share must count once.
"""

import io
import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import IO, Self

from bayleaf.datasets.clicks.formats.records import record_in
from bayleaf.datasets.clicks.sources import BLOCK_BYTES, Source
from bayleaf.engine.errors import BayleafError
from bayleaf.engine.progress import Progress

SMALL_BYTES = 1 << 20  # unpacked
FEWEST_FILES = 10

_VALUE = re.compile(rb'"[^"]*"|[^\s",;|]+')


@dataclass(eq=False)
class Series(Source):
    members: Sequence[Source] = ()
    lines: Sequence[int] = ()  # of each member
    held: bytes = field(default=b"", repr=False)  # the content, until it has been looked at

    @classmethod
    def of(cls, texts: dict[Source, bytes]) -> Self:
        first, held = next(iter(texts)), b"".join(texts.values())
        name = f"{first.name} and {len(texts) - 1} like it"
        lines = [text.count(b"\n") for text in texts.values()]
        return cls(name, None, len(held), first.named, members=list(texts), lines=lines, held=held)

    def files(self) -> list[str]:
        return [member.name for member in self.members]

    def locate(self, line: int) -> tuple[str, int]:
        for member, lines in zip(self.members[:-1], self.lines, strict=False):
            if line <= lines:
                return member.name, line
            line -= lines
        return self.members[-1].name, line

    def on_disk(self) -> io.BufferedReader:
        content = self.held or b"".join(_ended(member.head(2 * SMALL_BYTES)) for member in self.members)
        return io.BufferedReader(io.BytesIO(content))

    def _is_whole(self, file: IO[bytes]) -> bool:
        return True  # each member sees to that


def in_series(sources: Sequence[Source], progress: Progress) -> Iterator[Source]:
    """The same files, with small ones that are alike joined into series of up to a block."""
    groups: dict[Hashable, dict[Source, bytes]] = {}
    held = 0
    for done, source in enumerate(sources):
        progress.step("Looking at the files", done, len(sources))
        if len(sources) < FEWEST_FILES or not (text := _small_text(source)):
            yield source
            continue
        groups.setdefault((source.named, source.family(), _shape(text)), {})[source] = text
        if (held := held + len(text)) > BLOCK_BYTES - SMALL_BYTES:
            yield from _joined(groups.values())
            groups, held = {}, 0
    yield from _joined(groups.values())


def _small_text(source: Source) -> bytes:
    """All of it, if it is small and needs no recoding. Any fault is told when the file is looked at alone."""
    with suppress(BayleafError, UnicodeError):
        if 0 < (source.size or 0) < SMALL_BYTES and len(text := source.head(SMALL_BYTES)) < SMALL_BYTES:
            is_plain = text.decode().strip() and b"\0" not in text and (b"\n" in text or b"\r" not in text)
            return _ended(text) if is_plain else b""
    return b""


def _ended(text: bytes) -> bytes:
    return text if text.endswith(b"\n") else text + b"\n"


def _is_record(line: bytes) -> bool:
    return b"/" in line and bool(re.search(rb"\d", line))


def _shape(text: bytes) -> Hashable:
    """Of the first line: a header as it is, the keys of JSON, or else the marks between the fields."""
    line = text[: text.find(b"\n")][:10_000]
    return frozenset(record_in(line) or ()) or (_VALUE.sub(b"x", line) if _is_record(line) else line)


def _joined(groups: Iterable[dict[Source, bytes]]) -> Iterator[Source]:
    for texts in (texts for group in groups for texts in _without_overlap(group)):
        yield from [Series.of(texts)] if len(texts) >= FEWEST_FILES else texts


def _without_overlap(group: dict[Source, bytes]) -> list[dict[Source, bytes]]:
    """Where two files overlap, the last line of one stands in the other."""
    parts: list[tuple[dict[Source, bytes], set[bytes], set[bytes]]] = []
    for source, text in group.items():
        lines = text.rstrip().split(b"\n")
        last = [line for line in lines[-2:] if _is_record(line)] or lines[-1:]  # one may be half written
        free = (part for part in parts[-4:] if part[1].isdisjoint(last) and part[2].isdisjoint(lines))
        if not (part := next(free, None)):
            parts.append(part := ({}, set(), set()))
        part[0][source] = text
        part[1].update(lines)
        part[2].update(last)
    return [texts for texts, _, _ in parts]
