"""How kernels are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first call, release the GIL while running, and keep the result on disk."""
    compile_with = {"nogil": True, "error_model": "numpy"}
    try:
        return cast(Function, numba.njit(cache=True, **compile_with)(function))
    except RuntimeError:  # Neither the package's folder nor the user's cache is writable.
        return cast(Function, numba.njit(**compile_with)(function))


def inlined(function: Function) -> Function:
    """Compile into each kernel that calls it, so that a hot loop pays for no call."""
    return cast(Function, numba.njit(forceinline=True, error_model="numpy")(function))
