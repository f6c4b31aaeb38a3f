"""How kernels are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

# A kernel that makes no array needs no reference counts, and keeping them costs more than the
# work itself in a loop over bytes. They also make it slower to compile.
_SETTINGS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile on first call, release the GIL while running, and keep the result on disk.

    A kernel cannot make or return an array: its caller passes in the room that it needs.
    """
    try:
        return cast(Function, numba.njit(cache=True, nogil=True, **_SETTINGS)(function))
    except RuntimeError:  # Neither the package's folder nor the user's cache is writable.
        return cast(Function, numba.njit(nogil=True, **_SETTINGS)(function))


def inlined(function: Function) -> Function:
    """Compile into each kernel that calls it, so that a hot loop pays for no call."""
    compile_inline = numba.njit(forceinline=True, no_cpython_wrapper=True, **_SETTINGS)
    return cast(Function, compile_inline(function))
