"""Compiles with Numba, into a cache folder named after all the sources involved.

Numba's own cache notices changes only in the file of the cached function, so it would keep
playing an old rule that lives in another file.
"""

import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import numba
from filelock import FileLock
from numba.extending import register_jitable

from simlab.compile.cache_loading import without_compiler
from simlab.compile.numba_pipelines import LINK_ONLY, SHORT_LOOPS
from simlab.engine.cache_root import cache_root
from simlab.notices import notice

F = TypeVar("F", bound=Callable[..., Any])
_ONE_AT_A_TIME = threading.RLock()


def rule(function: F) -> F:
    """Compiled where compiled code calls it, and plain Python otherwise.

    Rules allocate nothing, so they go without Numba's reference counting, which is slow.
    Unless told, Numba would inline every rule that an `inlined` one calls.
    """
    return register_jitable(_nrt=False, error_model="numpy", forceinline=False, **LINK_ONLY)(
        function
    )


def inlined(function: F) -> F:
    """A rule so small and so busy that a call would cost more than its work."""
    return register_jitable(_nrt=False, error_model="numpy", forceinline=True, **LINK_ONLY)(
        function
    )


def _holds_code(folder: Path) -> bool:
    return any(folder.glob("*/*.nbc"))


@contextmanager
def cache_folder(name: str, doing: str = "") -> Iterator[Path]:
    """Points Numba's cache at the named folder, which no other process touches meanwhile."""
    versions = f"numba{numba.__version__}-{sys.implementation.cache_tag}"
    folder = cache_root() / f"{name}-{versions}"
    folder.mkdir(exist_ok=True)
    if doing and not _holds_code(folder):
        notice(doing)  # before waiting for the lock, since another process may be at it
    with _ONE_AT_A_TIME, FileLock(folder / "lock"):
        before, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            yield folder
        finally:
            numba.config.CACHE_DIR = before


def compile_cached(compile_: Callable[[], Any], folder: Path, doing: str) -> Any:
    """Loads from the folder if it can. A damaged cache is thrown away and made again."""
    if _holds_code(folder):
        try:
            with without_compiler():
                return compile_()
        except Exception:
            for file in folder.glob("*/*.nb?"):
                file.unlink()
            notice(doing)
    return compile_()


def _cacheable(function: Callable[..., Any], count: int, name: str) -> Callable[..., Any]:
    """Numba cannot find a closure in its cache again, so one is called through a global."""
    if function.__closure__ is None:
        return function
    names = ", ".join(f"argument_{number}" for number in range(count))
    scope: dict[str, Any] = {"__name__": __name__, "function": function}
    exec(compile(f"def entry({names}): return function({names})", __file__, "exec"), scope)
    scope["entry"].__qualname__ = name.replace("-", "_")  # machine code is looked up by name
    return scope["entry"]


def _compiling(what: str) -> str:
    return f"Compiling {what}. This happens once and takes about half a minute."


class EntryPoint:
    """A rule that Python calls. It is compiled on first use, and runs without the GIL."""

    def __init__(self, function: Callable[..., Any], digest: str, what: str) -> None:
        self._function = function
        self._name = f"{function.__name__}-{digest}"
        self._doing = _compiling(what)
        self._compiled: Callable[..., Any] | None = None

    def __call__(self, *arguments: Any) -> Any:
        if self._compiled is None:
            signature = tuple(numba.typeof(argument) for argument in arguments)
            function = _cacheable(self._function, len(arguments), self._name)
            compiler = numba.njit(
                signature, cache=True, nogil=True, _nrt=False, no_cfunc_wrapper=True, **SHORT_LOOPS
            )
            with cache_folder(self._name, self._doing) as folder:
                self._compiled = self._compiled or compile_cached(
                    lambda: compiler(function), folder, self._doing
                )
        return self._compiled(*arguments)


def c_function(function: Callable[..., float], records: Sequence[Any], name: str, what: str) -> Any:
    """A rule that takes records of those dtypes, with an `address` that compiled code can call."""
    signature = numba.float64(*map(numba.from_dtype, records))
    compiler = numba.cfunc(signature, cache=True, _nrt=False, **SHORT_LOOPS)
    entry = _cacheable(function, len(records), name)
    with cache_folder(name, _compiling(what)) as folder:
        return compile_cached(lambda: compiler(entry), folder, _compiling(what))
