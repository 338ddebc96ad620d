"""Reads logs on local threads: filters each block, then follows the visitors of each partition."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import NamedTuple, TypeVar

from bayleaf.datasets.clicks.filter.views import ViewFilter
from bayleaf.datasets.clicks.formats.base import Block
from bayleaf.datasets.clicks.hits import Labels, PackedHits, Tally
from bayleaf.datasets.clicks.memory import RETURNED_TOGETHER, return_freed_memory
from bayleaf.datasets.clicks.options import ReadOptions
from bayleaf.datasets.clicks.planning import Log
from bayleaf.datasets.clicks.sessions.partitions import Partition, SessionOptions, build_partition
from bayleaf.engine.cores import usable_cores
from bayleaf.engine.progress import Progress

_Result = TypeVar("_Result")

_MOST_THREADS = 6  # beyond them, the interpreter's part of the work leaves nothing to gain
_BYTES_PER_PARTITION = 32 << 20
_MOST_PARTITIONS = 64


class FilteredBlock(NamedTuple):
    partitions: list[PackedHits]
    tally: Tally
    labels: Labels


class Execution(NamedTuple):
    partitions: list[Partition]
    tallies: list[Tally]  # per log
    labels: Labels


def filter_block(
    block: Block, log: Log, number: int, options: ReadOptions, partitions: int, known: Labels
) -> FilteredBlock:
    """`number` is the log's place among the logs."""
    hits, tally, labels = ViewFilter(block(), log.profile, options).run(known)
    hits["file"][:] = number
    return FilteredBlock(hits.split(partitions), tally, labels)


def partition_count(logs: Sequence[Log]) -> int:
    """Enough that one partition's sorting needs little memory."""
    if any(log.source.size is None for log in logs):
        return _MOST_PARTITIONS // 4
    size = sum((log.source.size or 0) * (10 if log.source.packed else 1) for log in logs)
    return min(size // _BYTES_PER_PARTITION + 1, _MOST_PARTITIONS)


def run_locally(
    logs: Sequence[Log], options: ReadOptions, method: SessionOptions, progress: Progress
) -> Execution:
    parts, tallies, labels = filter_logs(logs, options, partition_count(logs), progress)
    return Execution(build_partitions(parts, method, progress), tallies, labels)


def filter_logs(
    logs: Sequence[Log], options: ReadOptions, count: int, progress: Progress
) -> tuple[list[list[PackedHits]], list[Tally], Labels]:
    """The hits come in `count` partitions, each with a part for every block."""
    parts: list[list[PackedHits]] = [[] for _ in range(count)]
    tallies, labels = [Tally() for _ in logs], Labels()
    total = sum(log.source.size or 0 for log in logs) if all(log.source.size for log in logs) else None
    owners: deque[Tally] = deque()

    def filtering() -> Iterator[Callable[[], FilteredBlock]]:
        done = 0
        for number, log in enumerate(logs):
            for block in log.format.blocks(log.source):
                progress.step("Reading", done + log.source.done, total)
                owners.append(tallies[number])
                yield partial(filter_block, block, log, number, options, count, labels)
            done += log.source.size or 0

    for filtered in _in_order(filtering()):
        owners.popleft().add(filtered.tally)
        labels.add(filtered.labels)
        for part, hits in zip(parts, filtered.partitions, strict=True):
            part.append(hits)
    return parts, tallies, labels


def build_partitions(
    parts: list[list[PackedHits]], method: SessionOptions, progress: Progress
) -> list[Partition]:
    """Empties the list as it goes, to free its memory."""

    def building(count: int) -> Iterator[Callable[[], Partition]]:
        while parts:
            progress.step("Building visits", done := count - len(parts), count)
            if done % RETURNED_TOGETHER == 0:
                return_freed_memory()
            yield partial(build_partition, method, *parts.pop(0))

    return list(_in_order(building(len(parts))))


def _in_order(jobs: Iterable[Callable[[], _Result]]) -> Iterator[_Result]:
    """Runs jobs on threads, taking only a few ahead, so that memory stays bounded and Ctrl-C is prompt."""
    threads = min(usable_cores(), _MOST_THREADS)
    waiting: deque[Future[_Result]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for job in jobs:
            waiting.append(pool.submit(job))
            if len(waiting) > threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
