"""Lets a user's compiled function leave one call to Python, which has the last word on it."""

import ctypes
from collections.abc import Callable
from functools import cache
from typing import Any

from simlab.engine.callbacks import call_at
from simlab.engine.compiled_files import C_FUNCTION
from simlab.engine.compiling import inlined
from simlab.engine.records import Record
from simlab.engine.setup import Source
from simlab.notices import notice

#: After so many, the compiled code is skipped: each time it raises, it leaks what it allocated.
_MOST_HAND_OVERS = 10_000


class Python(Record):
    """The interpreted twin of a compiled function."""

    function: int
    takes_all: bool


@inlined
def ask_python(python: Python, first: Any, second: Any) -> float:
    return call_at(python.function, first, second, 0)


class HandOver:
    """Fills in `python`, and must outlive every game that uses it."""

    def __init__(self, source: Source, call: Callable[[int, int, int], float], python: Any) -> None:
        self._source, self._call, self._python = source, call, python
        self._count = 0
        self._function = C_FUNCTION(self._counted)
        python["function"] = ctypes.cast(self._function, ctypes.c_void_p).value

    def _counted(self, first: int, second: int, third: int) -> float:
        self._count += 1
        if self._count == _MOST_HAND_OVERS:
            self._python["takes_all"] = True
            _own_up_to_slowness(self._source)
        return self._call(first, second, third)


@cache
def _own_up_to_slowness(source: Source) -> None:
    notice(
        f"{source.name} often does what only Python can, such as printing, a negative power of a "
        "whole number (2.0 ** -n compiles) or a number beyond 63 bits. So it runs interpreted: "
        "the same results, but tens to hundreds of times slower."
    )
