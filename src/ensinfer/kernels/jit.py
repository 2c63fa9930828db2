"""The ways in which this package compiles a function."""

from collections.abc import Callable
from typing import Any

import numba
from numba.core.caching import FunctionCache

from ensinfer.sources import PACKAGE, digest

KERNELS = digest(PACKAGE.glob("kernels/*.py"))


class _KernelCache(FunctionCache):
    """Numba notices a change to a function's own file only. This also notices one to the kernels that it calls."""

    def _index_key(self, signature: Any, codegen: Any) -> tuple:
        return (*super()._index_key(signature, codegen), KERNELS)


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile an entry point: cached on disk, and free of the GIL so that plain threads run it in parallel."""
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    compiled._cache = _KernelCache(function)
    return compiled


def inner(function: Callable[..., Any], **options: Any) -> Callable[..., Any]:
    """Compile a step of a kernel. It allocates nothing, so threads need not count references to shared arrays."""
    return numba.njit(_nrt=False, error_model="numpy", no_cpython_wrapper=True, forceinline=True, **options)(function)


def summing(function: Callable[..., Any]) -> Callable[..., Any]:
    """An inner step that may add in any order, which lets its sums vectorise."""
    return inner(function, fastmath={"reassoc", "contract", "nsz"})
