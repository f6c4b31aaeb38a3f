"""Numba's compiler, less the work that changes no kernel: a fifth or more of the compiling.

This leans on Numba's internals, so it is used only with the releases that it has been tested on.
"""

from typing import Any

import numba
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, DefaultPassBuilder

NEWEST_TESTED = (0, 68)

# Numba's passes for what no kernel has: closures, `with`, array expressions and the like.
_IDLE_PASSES = (
    "with_lifting",
    "inline_closure_likes",
    "rewrite_semantic_constants",
    "dead_branch_prune",
    "inline_inlinables",
    "inline_overloads",
    "nopython_rewrites",
)


class _KernelCode(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        """Numba's first round of passes only serves to prune reference counts."""
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


class _HelperCode(JITCodeLibrary):
    """Only ever linked into kernels, so it needs no optimising or machine code of its own."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _LeanCompiler(Compiler):
    def define_pipelines(self) -> list[Any]:
        state = self.state
        state.flags.no_compile = is_helper = state.flags.no_cpython_wrapper
        code = _HelperCode if is_helper else _KernelCode
        state.library = code(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        pipeline = DefaultPassBuilder.define_nopython_pipeline(state)
        pipeline.passes = [step for step in pipeline.passes if step[0].name() not in _IDLE_PASSES]
        pipeline.finalize()
        return [pipeline]

    def compile_extra(self, func: Any) -> Any:
        compiled = super().compile_extra(func)
        if compiled.entry_point is None:
            # Numba knows compiled code by its entry point. Any distinct built-in function will do.
            compiled = compiled._replace(entry_point=[].copy)
            compiled.target_context.insert_user_function(
                compiled.entry_point, compiled.fndesc, [compiled.library]
            )
        return compiled


COMPILER = _LeanCompiler if numba.version_info.short <= NEWEST_TESTED else Compiler
