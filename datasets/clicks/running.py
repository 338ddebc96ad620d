"""The two stages of reading logs, on local threads: sift blocks, then build visits share by share."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import NamedTuple, TypeVar

from bayleaf.datasets.clicks.building.shares import Method, Share, build_share
from bayleaf.datasets.clicks.formats.base import Block
from bayleaf.datasets.clicks.hits import Hits, Labels, Tally
from bayleaf.datasets.clicks.options import ReadOptions
from bayleaf.datasets.clicks.planning import Log
from bayleaf.datasets.clicks.sifting.sieve import Sieve
from bayleaf.engine.progress import Progress

Result = TypeVar("Result")

_MOST_THREADS = 6  # beyond them, the interpreter's part of the work leaves nothing to gain
_BYTES_PER_SHARE = 32 << 20
_MOST_SHARES = 64


class Sifted(NamedTuple):
    shares: list[Hits]
    tally: Tally
    labels: Labels


class Outcome(NamedTuple):
    shares: list[Share]
    tallies: list[Tally]  # per log
    labels: Labels


def sift_block(block: Block, log: Log, options: ReadOptions, shares: int) -> Sifted:
    hits, tally, labels = Sieve(block(), log.habits, options).sift()
    return Sifted(hits.split(shares), tally, labels)


def share_count(logs: Sequence[Log]) -> int:
    """Enough that one share's sorting needs little memory."""
    if any(log.source.size is None for log in logs):
        return _MOST_SHARES // 4
    size = sum((log.source.size or 0) * (10 if log.source.packed else 1) for log in logs)
    return min(size // _BYTES_PER_SHARE + 1, _MOST_SHARES)


def run_here(logs: Sequence[Log], options: ReadOptions, method: Method, progress: Progress) -> Outcome:
    count = share_count(logs)
    parts: list[list[Hits]] = [[] for _ in range(count)]
    tallies, labels = [Tally() for _ in logs], Labels()
    total = sum(log.source.size or 0 for log in logs) if all(log.source.size for log in logs) else None
    owners: deque[Tally] = deque()

    def sifting() -> Iterator[Callable[[], Sifted]]:
        done = 0
        for log, tally in zip(logs, tallies, strict=True):
            for block in log.format.blocks(log.source):
                progress.step("Reading", done + log.source.done, total)
                owners.append(tally)
                yield partial(sift_block, block, log, options, count)
            done += log.source.size or 0

    def building() -> Iterator[Callable[[], Share]]:
        while parts:
            progress.step("Building visits", count - len(parts), count)
            yield partial(build_share, method, *parts.pop(0))

    for sifted in _in_order(sifting()):
        owners.popleft().add(sifted.tally)
        labels.add(sifted.labels)
        for part, hits in zip(parts, sifted.shares, strict=True):
            part.append(hits)
    return Outcome(list(_in_order(building())), tallies, labels)


def _in_order(jobs: Iterable[Callable[[], Result]]) -> Iterator[Result]:
    """Runs jobs on threads, taking only a few ahead, so that memory stays bounded and Ctrl-C is prompt."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    threads = min(cores, _MOST_THREADS)
    waiting: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for job in jobs:
            waiting.append(pool.submit(job))
            if len(waiting) > threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
