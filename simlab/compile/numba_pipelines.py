"""Two Numba pipelines, which change how fast code compiles and runs, and never what it does.

They lean on Numba's internals, so they step aside if those are not as expected.
"""

from typing import Any

from llvmlite import binding as llvm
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


class _ShortLoopsLibrary(_LIBRARY):
    def _optimize_final_module(self) -> None:
        try:
            tuning = llvm.create_pipeline_tuning_options(speed_level=3)
            tuning.loop_unrolling, tuning.loop_vectorization = False, True
            builder = llvm.create_pass_builder(self.codegen._tm, tuning)
        except (AttributeError, TypeError):
            super()._optimize_final_module()
        else:
            builder.getModulePassManager().run(self._final_module, builder)


class _ShortLoopsCompiler(compiler.Compiler):
    def compile_extra(self, function: Any) -> Any:
        target = self.state.targetctx
        self.state.library = _ShortLoopsLibrary(target.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


def _options(pipeline: type) -> dict[str, Any]:
    return {"pipeline_class": pipeline} if all(hasattr(_LIBRARY, hook) for hook in _HOOKS) else {}


#: For functions that only compiled code calls. Numba optimises each, with all that it calls, and
#: then again inside every caller. Without this, Into the Woods and its planner take 97 s of CPU to
#: compile instead of 33 s, and then play 10% slower.
LINK_ONLY = _options(_LinkOnlyCompiler)
#: For entry points. A game's loops go round three or four times, so unrolling them slows them:
#: without this, Into the Woods plays 4% (`adaptive`) to 9% (`random`) slower.
SHORT_LOOPS = _options(_ShortLoopsCompiler)
