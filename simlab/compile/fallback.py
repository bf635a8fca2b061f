"""Python has the last word on a user's code: compiled code leaves it the calls that it fails at."""

import ctypes
import math
import threading
from collections.abc import Callable
from functools import cache
from typing import Any

from simlab.compile.callbacks import call_at
from simlab.compile.jit import inlined
from simlab.compile.user_files import C_FUNCTION
from simlab.engine.records import Record
from simlab.notices import notice

#: After so many, the compiled code is skipped: each time it raises, it leaks what it allocated.
_MOST_HAND_OVERS = 10_000
#: Takes the addresses of three records.
Call = Callable[[int, int, int], float]


class Python(Record):
    """The interpreted form of a compiled function."""

    function: int
    takes_all: bool


@inlined
def ask_python(python: Python, first: Any, second: Any) -> float:
    return call_at(python.function, first, second, 0)


class Fallback:
    """Makes Python functions callable by compiled code. It must outlive every game that uses them.

    No error may leave such a function. So each thread's first is kept, and until that is taken
    they give not a number.
    """

    def __init__(self) -> None:
        self._failed = threading.local()
        self._functions: list[Any] = []

    def address(self, call: Call) -> int:
        def guarded(first: int, second: int, third: int) -> float:
            if hasattr(self._failed, "error"):
                return math.nan
            try:
                return call(first, second, third)
            except BaseException as error:
                self._failed.error = error
                return math.nan

        self._functions.append(C_FUNCTION(guarded))
        return ctypes.cast(self._functions[-1], ctypes.c_void_p).value or 0

    def stand_by(self, python: Any, call: Call, name: str) -> None:
        """Fills in a `Python`, for the calls that the compiled code of that file fails at."""
        hand_overs = 0

        def counted(first: int, second: int, third: int) -> float:
            nonlocal hand_overs
            hand_overs += 1
            if hand_overs == _MOST_HAND_OVERS:
                python["takes_all"] = True
                own_up_to_slowness(name)
            return call(first, second, third)

        python["function"] = self.address(counted)

    def take_failure(self) -> BaseException | None:
        return vars(self._failed).pop("error", None)


@cache
def own_up_to_slowness(name: str) -> None:
    notice(
        f"{name} often does what only Python can, such as printing, a negative power of a whole "
        "number (2.0 ** -n compiles) or a number beyond 63 bits. That runs interpreted: the same "
        "results, but tens to hundreds of times slower."
    )
