"""The ways in which this package compiles a function."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba

from ensinfer.sources import PACKAGE, source_digest


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile an entry point: cached on disk, and free of the GIL so that plain threads run it in parallel."""
    # Numba notices a change to a function's own file only. A folder named after all kernels covers callees.
    chosen = numba.config.CACHE_DIR
    folder = Path(chosen) if chosen else PACKAGE / "kernels" / "__pycache__"
    numba.config.CACHE_DIR = str(folder / source_digest("kernels/*.py"))
    try:
        return numba.njit(cache=True, nogil=True, error_model="numpy")(function)
    finally:
        numba.config.CACHE_DIR = chosen


def inner(function: Callable[..., Any], **options: Any) -> Callable[..., Any]:
    """Compile a step of a kernel. It allocates nothing, so threads need not count references to shared arrays."""
    return numba.njit(_nrt=False, error_model="numpy", no_cpython_wrapper=True, forceinline=True, **options)(function)


def summing(function: Callable[..., Any]) -> Callable[..., Any]:
    """An inner step that may add in any order, which lets its sums vectorise."""
    return inner(function, fastmath={"reassoc", "contract", "nsz"})
