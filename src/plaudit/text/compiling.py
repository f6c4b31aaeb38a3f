"""How kernels are compiled."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.extending import is_jitted

Function = TypeVar("Function", bound=Callable[..., Any])

# A kernel that makes no array needs no reference counts, and keeping them costs more than the
# work itself in a loop over bytes. They also make it slower to compile.
_SETTINGS: dict[str, Any] = {
    "_nrt": False,
    "error_model": "numpy",
    "fastmath": {"contract"},
    "no_cfunc_wrapper": True,
}


@cache
def _last_edited(function: Callable[..., Any]) -> float:
    """The newest time among the files of a function and of all the compiled ones that it calls."""
    named: list[Any] = [function.__globals__.get(name) for name in function.__code__.co_names]
    called = [value.py_func for value in named if is_jitted(value)]
    own = Path(function.__code__.co_filename).stat().st_mtime
    return max([own, *(_last_edited(other) for other in called if other is not function)])


@cache
def _announce_compiling() -> None:
    logging.getLogger(__name__).info("Compiling for this computer. Later runs skip this.")


class _KernelCache(FunctionCache):
    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Load machine code without first setting up the compiler, which takes half a second."""
        with self._guard_against_spurious_io_errors():
            compiled = self._load_overload(sig, target_context)
            if compiled is None:
                _announce_compiling()
            return compiled

    def _index_key(self, sig: Any, codegen: Any) -> Any:
        """Numba by itself would miss a change to a function that is called from another file."""
        return super()._index_key(sig, codegen), _last_edited(self._py_func)


def kernel(function: Function) -> Function:
    """Compile on first call, release the GIL while running, and keep the result on disk.

    A kernel cannot make or return an array: its caller passes in the room that it needs.
    """
    compiled = numba.njit(nogil=True, **_SETTINGS)(function)
    with suppress(RuntimeError):  # Neither the package's folder nor the user's cache is writable.
        compiled._cache = _KernelCache(function)
    return cast(Function, compiled)


def inlined(function: Function) -> Function:
    """Compile into each kernel that calls it, so that a hot loop pays for no call."""
    settings: dict[str, Any] = _SETTINGS | {"forceinline": True, "no_cpython_wrapper": True}
    return cast(Function, numba.njit(**settings)(function))


def summing(function: Function) -> Function:
    """For a loop that may add floats in any order, which lets it add several at a time."""
    reordering = {"fastmath": {"contract", "reassoc", "nnan", "nsz"}, "no_cpython_wrapper": True}
    return cast(Function, numba.njit(**_SETTINGS | reordering)(function))
