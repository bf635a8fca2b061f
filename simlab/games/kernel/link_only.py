"""A Numba pipeline for functions that only other compiled functions call.

Numba optimises each function, with all that it calls, and turns it into machine code, and then
does both again inside every caller. Doing so only once, in the entry point, halves the first
compilation. This leans on Numba's internals, so it steps aside if they are not as expected.
"""

from typing import Any

from numba.core import codegen, compiler

_LIBRARY: Any = getattr(codegen, "JITCodeLibrary", object)
_HOOKS = ("_optimize_final_module", "_finalize_final_module")


class _LinkOnlyLibrary(_LIBRARY):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _LinkOnlyCompiler(compiler.Compiler):
    def compile_extra(self, function: Any) -> Any:
        target = self.state.targetctx = self.state.targetctx.subtarget()
        self.state.library = _LinkOnlyLibrary(target.codegen(), function.__qualname__)
        # Numba needs only a unique built-in function as a key, since Python never calls the result.
        target.get_executable = lambda *_: [].copy
        return super().compile_extra(function)


LINK_ONLY: dict[str, Any] = (
    {"pipeline_class": _LinkOnlyCompiler} if all(hasattr(_LIBRARY, hook) for hook in _HOOKS) else {}
)
