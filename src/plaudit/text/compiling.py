"""How kernels are compiled."""

import gc
import logging
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.caching import FunctionCache, NullCache
from numba.core.types import unliteral
from numba.extending import is_jitted

from plaudit.text.lean_compiler import COMPILER

Function = TypeVar("Function", bound=Callable[..., Any])

# A kernel that makes no array needs no reference counts, and keeping them costs more than the
# work itself in a loop over bytes. They also make it slower to compile.
_SETTINGS: dict[str, Any] = {
    "_nrt": False,
    "error_model": "numpy",
    "fastmath": {"contract"},
    "no_cfunc_wrapper": True,
    "pipeline_class": COMPILER,
}
_COMPILING = "Compiling this step for this computer. That happens once."
_ALWAYS_COMPILING = (
    "There is no folder to keep compiled code in, so every run compiles. "
    "Set NUMBA_CACHE_DIR to a writable one."
)


@cache
def _last_edited(function: Callable[..., Any]) -> float:
    """The newest time among the files of a function and of all the compiled ones that it calls."""
    named: list[Any] = [function.__globals__.get(name) for name in function.__code__.co_names]
    called = [value.py_func for value in named if is_jitted(value)]
    own = Path(function.__code__.co_filename).stat().st_mtime
    return max([own, *(_last_edited(other) for other in called if other is not function)])


@cache
def _say_once(message: str) -> None:
    logging.getLogger(__name__).info(message)


class _KernelCache(FunctionCache):
    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Load machine code without first setting up the compiler, which takes half a second."""
        with self._guard_against_spurious_io_errors():
            compiled = self._load_overload(sig, target_context)
            if compiled is None:
                _say_once(_COMPILING)
            return compiled

    def _index_key(self, sig: Any, codegen: Any) -> Any:
        """Numba by itself would miss a change to a function that is called from another file."""
        return super()._index_key(sig, codegen), _last_edited(self._py_func)


class _NoCache(NullCache):
    def load_overload(self, sig: Any, target_context: Any) -> None:
        _say_once(_ALWAYS_COMPILING)


class _PausedCollection(event.Listener):
    """Compiling makes millions of objects and frees few, so looking for garbage is wasted time."""

    depth, was_collecting = 0, True

    def on_start(self, event: Any) -> None:
        if not self.depth:  # Numba compiles in one thread at a time.
            self.was_collecting = gc.isenabled()
            gc.disable()
        self.depth += 1

    def on_end(self, event: Any) -> None:
        self.depth -= 1
        if not self.depth and self.was_collecting:
            gc.enable()


event.register("numba:compile", _PausedCollection())


def kernel(function: Function) -> Function:
    """Compile on first call, release the GIL while running, and keep the result on disk.

    A kernel cannot make or return an array: its caller passes in the room that it needs.
    """
    # Left unset, `forceinline` is inherited from whichever function calls the kernel first.
    compiled = numba.njit(nogil=True, forceinline=False, **_SETTINGS)(function)
    try:
        compiled._cache = _KernelCache(function)
    except RuntimeError:  # Neither the package's folder nor the user's cache is writable.
        compiled._cache = _NoCache()
    return cast(Function, compiled)


def inlined(function: Function) -> Function:
    """Compile into each kernel that calls it, so that a hot loop pays for no call."""
    return _called_by_kernels(function, forceinline=True)


def summing(function: Function) -> Function:
    """For a loop that may add floats in any order, which lets it add several at a time."""
    return _called_by_kernels(function, fastmath={"contract", "reassoc", "nnan", "nsz"})


def _called_by_kernels(function: Function, **settings: Any) -> Function:
    settings["no_cpython_wrapper"] = True
    compiled: Any = numba.njit(**_SETTINGS | settings)(function)
    # Numba would compile it again for each constant that it is called with.
    resolve = compiled.get_call_template
    compiled.get_call_template = lambda types, named: resolve([*map(unliteral, types)], named)
    return cast(Function, compiled)
