"""Knows the files that were read before, under any name, so that only what is new in them is read.

This only saves time. A line that is read again all the same is found out in `merging`.
"""

from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from hashlib import blake2b
from typing import NamedTuple

from bayleaf.datasets.clicks.columns import Rows
from bayleaf.datasets.clicks.formats.base import Block, Format
from bayleaf.datasets.clicks.planning import Log
from bayleaf.datasets.clicks.sources import Source
from bayleaf.engine.files import stamp

MAX_FILES = 200_000  # that are remembered
_END_BYTES = 4096  # at each end of a file, by which it is known
_OVERLAP_BYTES = 64 << 10  # are read again, since the last line may have been half written


class Extent(NamedTuple):
    """How much of a file was read."""

    size: int
    end: str  # a digest of the bytes before `size`


class KnownFiles:
    def __init__(self, extents: dict[str, Extent], sources: Sequence[Source]) -> None:
        """`extents` has each earlier file under a digest of its start."""
        self._extents = extents
        self._now: dict[Source, tuple[str, Extent]] = {}
        self._done: dict[Source, int] = {}  # bytes
        for source in sources:
            if source.size and source.start:
                self._look_at(source, source.size)

    def worth_planning(self, sources: Sequence[Source]) -> list[Source]:
        """The files with new lines, and one more of each family, since all together show the hosts."""
        new = [source for source in sources if self._is_new(source)]
        others = {source.family(): source for source in sources if not self._is_new(source)}
        return [*new, *others.values()] if new else []

    def new_parts(self, logs: Sequence[Log]) -> list[Log]:
        return [self._new_part(log) for log in logs if self._is_new(log.source)]

    def extents(self, skipped: Container[str]) -> dict[str, Extent]:
        """Those to remember, once all but the skipped files have been read."""
        read = (each for source, each in self._now.items() if source.name not in skipped)
        now = dict(sorted(read, key=lambda each: each[1].size))
        earlier = [each for each in self._extents.items() if each[0] not in now]
        return dict([*earlier, *now.items()][-MAX_FILES:])

    def _look_at(self, source: Source, size: int) -> None:
        # A line or two could be guessed from their digest, address and all, so the file's time goes into it.
        pepper = repr((stamp(source.path or "") or ())[:3]).encode() if size < _END_BYTES else b""
        with source.on_disk() as file:

            def digest(end: int) -> str:
                start = file.seek(max(end - _END_BYTES, 0))
                return blake2b(file.read(end - start) + pepper, digest_size=8).hexdigest()

            start = digest(min(size, _END_BYTES))
            self._now[source] = start, Extent(size, digest(size))
            if (known := self._extents.get(start)) and known.size <= size and digest(known.size) == known.end:
                self._done[source] = known.size

    def _is_new(self, source: Source) -> bool:
        return self._done.get(source, 0) != source.size

    def _new_part(self, log: Log) -> Log:
        source, start = log.source, self._done.get(log.source, 0) - _OVERLAP_BYTES
        if start <= 0 or source.packed or source.encoding or source.undecided or not log.format.divisible:
            return log
        return Log(
            replace(source, name=f"{source.name} (new part)"), _Resumed(log.format, start), log.profile
        )


class _Resumed(Format):
    def __init__(self, format: Format, start: int) -> None:
        self.name, self._format, self._start = format.name, format, start

    def blocks(self, source: Source, start: int = 0, stop: int | None = None) -> Iterator[Block]:
        return self._format.blocks(source, max(start, self._start), stop)

    def sample(self, lines: bytes) -> Rows:
        return self._format.sample(lines)
