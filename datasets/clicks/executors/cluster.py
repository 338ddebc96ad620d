"""The two stages of reading logs, on Dask workers. Tasks only read, so a lost one is simply run again."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import pairwise
from operator import getitem
from typing import Any

from bayleaf.datasets.clicks.executors.local import Execution, filter_block, partition_count
from bayleaf.datasets.clicks.hits import Hits, Labels, Tally
from bayleaf.datasets.clicks.memory import keep_freed_memory
from bayleaf.datasets.clicks.options import ReadOptions
from bayleaf.datasets.clicks.planning import Log
from bayleaf.datasets.clicks.sessions.partitions import SessionOptions, build_partition
from bayleaf.engine.errors import BayleafError, UsageError
from bayleaf.engine.progress import Progress

PART_BYTES = 128 << 20
CONNECT_SECONDS = 10
WORKER_SECONDS = 60  # to wait while there is no worker at all
_POLL_SECONDS = 0.2


def run_on_cluster(
    address: str, logs: Sequence[Log], options: ReadOptions, method: SessionOptions, progress: Progress
) -> Execution:
    if any(log.source.size is None for log in logs):
        raise UsageError("`cluster=` reads files that the workers can open, not standard input or pipes.")
    with _connected(address) as client:
        count = max(partition_count(logs) // 4, sum(client.nthreads().values()))
        parts = [(number, start, stop) for number, log in enumerate(logs) for start, stop in _ranges(log)]
        # Never cached between runs: a log changes under its name.
        filtered = [
            client.submit(filter_part, logs[number], number, *span, options, count, pure=False)
            for number, *span in parts
        ]
        accounts = [client.submit(getitem, part, -1) for part in filtered]
        partitions = [
            client.submit(
                build_partition, method, *(client.submit(getitem, part, partition) for part in filtered)
            )
            for partition in range(count)
        ]
        del filtered
        tallies, labels = [Tally() for _ in logs], Labels()
        for (number, _, _), (tally, more) in zip(
            parts, _results(client, accounts, "Reading", progress), strict=True
        ):
            tallies[number].add(tally)
            labels.add(more)
        return Execution(list(_results(client, partitions, "Building visits", progress)), tallies, labels)


def filter_part(
    log: Log, number: int, start: int, stop: int | None, options: ReadOptions, partitions: int
) -> list[Any]:
    """Each partition's hits, and last the account of the lines."""
    keep_freed_memory()
    source = replace(log.source, name=f"{log.source.name} (on a worker)")
    if source.path and source.path.exists() and source.path.stat().st_size < (source.size or 0):
        raise BayleafError(
            f"{source.name} is shorter than it was here. All must see the same file at that path."
        )
    blocks, tally, labels = [], Tally(), Labels()
    for block in log.format.blocks(source, start, stop):
        filtered = filter_block(block, log, number, options, partitions, labels)
        blocks.append(filtered.partitions)
        tally.add(filtered.tally)
        labels.add(filtered.labels)
    return [
        *(Hits.joined([block[partition] for block in blocks]) for partition in range(partitions)),
        (tally, labels),
    ]


def _ranges(log: Log) -> Sequence[tuple[int, int | None]]:
    source = log.source
    if source.packed or source.encoding or not log.format.divisible or not source.size:
        return [(0, None)]
    return list(pairwise([*range(0, source.size, PART_BYTES), source.size]))


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError:
        raise BayleafError("`cluster=` needs the extra: install bayleaf[cluster].") from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise BayleafError(f"Cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        yield client


def _results(client: Any, futures: Sequence[Any], stage: str, progress: Progress) -> Iterator[Any]:
    for done, future in enumerate(futures):
        alone = 0.0
        while True:
            progress.step(stage, done, len(futures))
            try:
                result = future.result(_POLL_SECONDS)
                break
            except TimeoutError:
                alone = 0 if client.status == "running" and client.nthreads() else alone + _POLL_SECONDS
            except BayleafError:
                raise
            except Exception as error:  # whatever went wrong on another machine, or on the way
                raise BayleafError(
                    f"The cluster failed: {type(error).__name__}: {error}\n"
                    "Each worker needs this version of bayleaf, and the files at the same paths."
                ) from error
            if alone > WORKER_SECONDS:
                raise BayleafError(f"The cluster has had no worker for {WORKER_SECONDS} seconds.")
        yield result
