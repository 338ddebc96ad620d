"""Tells the allocators when to keep freed memory, and when to return it to the system."""

import ctypes
import platform
from functools import cache

import pyarrow as pa

RETURNED_TOGETHER = 16  # partitions; their memory lies interleaved, so that of one frees few whole pages


def return_freed_memory() -> None:
    """What a thread has freed is otherwise kept for that thread alone, and the next stage needs its own."""
    pa.default_memory_pool().release_unused()
    if libc := _glibc():
        libc.malloc_trim(0)


def keep_freed_memory() -> None:
    """Dask has glibc return each freed array to the system, which makes filtering half as slow again.

    These are the thresholds that glibc reaches when it is left alone.
    """
    if libc := _glibc():
        trim_threshold, mmap_threshold = -1, -3
        libc.mallopt(trim_threshold, 64 << 20)
        libc.mallopt(mmap_threshold, 32 << 20)


@cache
def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
