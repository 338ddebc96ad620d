"""Compiled inner loops, and the array types that they pass around."""

import zlib
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile with Numba: cached on disk, and without the GIL so that the app stays responsive."""
    import numba

    # Numba looks for changes in the kernel's own file only, and would miss those in the parts that it calls.
    function.__qualname__ += _stamp(Path(function.__code__.co_filename).parent)
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    try:
        compiled: Any = numba.njit(cache=True, **options)(function)
    except RuntimeError:  # neither the install folder nor the home folder can hold a cache
        return cast(Function, numba.njit(**options)(function))
    if compiled is not function:  # unless compiling is turned off
        compiled._cache.load_overload = partial(_load, compiled._cache)
    return cast(Function, compiled)


def subkernel(function: Function) -> Function:
    """A part of other kernels. It compiles faster than one of its own, and is cached with its callers."""
    from numba.extending import register_jitable

    return register_jitable(error_model="numpy", no_cfunc_wrapper=True)(function)


def _load(stored: Any, signature: Any, context: Any) -> Any:
    """Numba would first set up its whole compiler, a quarter of a short command. Stored code needs none."""
    from numba.core.runtime.nrt import rtsys

    rtsys.initialize(context)
    return stored._load_overload(signature, context)


@cache
def _stamp(folder: Path) -> str:
    """Kernels call parts from their own folder, or from the one above it."""
    sources = b"".join(
        path.read_bytes() for each in (folder, folder.parent) for path in sorted(each.glob("*.py"))
    )
    return f"_{zlib.crc32(sources):08x}"
