"""Runs a designer's code in its own folder, and stops a call that never returns.

A thread looks at the stack now and then, so that playing pays nothing for the watch.
"""

import ctypes
import gc
import inspect
import linecache
import os
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import cache
from types import FrameType
from typing import Any

from simlab.adapters.plain.game_folder import GameFolder
from simlab.engine import policy_file
from simlab.engine.turn_game import TurnGame
from simlab.errors import SimlabError
from simlab.notices import notice

#: The attribute by which a loaded game's class knows its `GameFolder`.
FOLDER = "__simlab_folder__"
#: A file as it is loaded, or a policy, may well work out a large table once.
SECONDS_FOR_A_RULE, SECONDS_FOR_OTHER_CODE = 10, 120
_SECONDS_BETWEEN_LOOKS, _SECONDS_TO_A_NOTICE = 0.25, 3


class EndlessLoop(SimlabError):
    pass


class _TimeIsUp(BaseException):
    """No `Exception`, which a game or a trial of it might pass over."""


@dataclass
class _Watch:
    folder: GameFolder | None
    #: Of a game that was not loaded from a folder.
    files: set[str]
    #: The designer's frames that called simlab, as in a script or a test.
    callers: list[FrameType] = field(default_factory=list)
    call: FrameType | None = None
    seconds: float = 0
    place: str = ""

    def own_frames(self, top: FrameType) -> list[FrameType]:
        """The innermost first."""
        frames = (frame for frame, _ in traceback.walk_stack(top))
        return [f for f in frames if self._is_own(f.f_code.co_filename) and f not in self.callers]

    def _is_own(self, file: str) -> bool:
        is_loaded = file.startswith(policy_file.FILE_PREFIX) or file in self.files
        return is_loaded or (self.folder is not None and self.folder.holds(file))


_watches: dict[int, _Watch] = {}


@contextmanager
def running(rules: type[TurnGame] | GameFolder) -> Iterator[None]:
    """Around all that calls a game's code. It costs little within itself."""
    folder = rules if isinstance(rules, GameFolder) else getattr(rules, FOLDER, None)
    thread = threading.get_ident()
    outer = _watches.get(thread)
    if outer and outer.folder is folder:
        yield
        return
    watch = _Watch(folder, set() if isinstance(rules, GameFolder) or folder else _files_of(rules))
    watch.callers = watch.own_frames(sys._getframe())
    _start_looking(os.getpid())
    _watches[thread] = watch
    try:
        with folder.entered() if folder else nullcontext():
            yield
    except _TimeIsUp:
        raise EndlessLoop(
            f"The game seems to be in an endless loop: after {watch.seconds:.0f} seconds it is "
            f"still in {watch.place}. Work that is merely slow belongs at the top of the file."
        ) from None
    except KeyboardInterrupt:
        if watch.seconds:
            notice(f"Stopped in {watch.place}.")
        raise
    finally:
        del _watches[thread]
        if outer:
            _watches[thread] = outer


@cache
def _files_of(rules: type) -> set[str]:
    bases = getattr(rules, "table_game", rules).__mro__
    members = (member for base in bases for member in vars(base).values())
    functions = filter(inspect.isfunction, members)
    return {f.__code__.co_filename for f in functions if not f.__module__.startswith("simlab.")}


@cache
def _start_looking(_process: int) -> None:
    def look_for_ever() -> None:
        while True:
            time.sleep(_SECONDS_BETWEEN_LOOKS)
            for thread, watch in _watches.copy().items():
                _look(thread, watch)

    threading.Thread(target=look_for_ever, daemon=True).start()


def _look(thread: int, watch: _Watch) -> None:
    """Time is counted in looks, so that a laptop that slept has not been in a loop."""
    top = sys._current_frames().get(thread)
    frames = watch.own_frames(top) if top else []
    call, earlier = frames[-1] if frames else None, watch.call
    watch.call = call
    if top is None or call is None or call is not earlier or "bdb" in _modules_in(top):
        watch.seconds = 0
        return
    watch.seconds += _SECONDS_BETWEEN_LOOKS
    code = frames[0].f_code
    line = line_of(code.co_filename, frames[0].f_lineno or code.co_firstlineno)
    watch.place = line + _deal_in(top)
    is_a_rule = not call.f_back or call.f_back.f_globals is not vars(policy_file)
    if watch.seconds == _SECONDS_TO_A_NOTICE:
        notice(f"Still in {watch.place}, after {_SECONDS_TO_A_NOTICE} seconds.")
    if watch.seconds >= (SECONDS_FOR_A_RULE if is_a_rule else SECONDS_FOR_OTHER_CODE):
        stop = ctypes.pythonapi.PyThreadState_SetAsyncExc
        stop(ctypes.c_ulong(thread), ctypes.py_object(_TimeIsUp))


def _modules_in(top: FrameType) -> set[str | None]:
    """`bdb` among them is a debugger, waiting for its user."""
    return {frame.f_globals.get("__name__") for frame, _ in traceback.walk_stack(top)}


def line_of(file: str, line: int) -> str:
    text = linecache.getline(file, line).strip()[:100]
    return f"{policy_file.name_of_file(file)}, line {line} (`{text}`)"


def _deal_in(top: FrameType) -> str:
    for frame, _ in traceback.walk_stack(top):
        if frame.f_globals.get("__name__", "").startswith("simlab."):
            names = frame.f_locals
            chance = names.get("chance") or getattr(names.get("table"), "chance", None)
            if isinstance(deal := names.get("deal", getattr(chance, "deal", None)), int):
                return f", in deal {deal}"
    return ""


def lines_run(work: Callable[[], object]) -> int:
    """A measure of time that is the same on every machine."""
    lines = 0

    def count(_frame: Any, _event: str, _argument: Any) -> Any:
        nonlocal lines
        lines += 1
        return count

    tracer, collects = sys.gettrace(), gc.isenabled()
    gc.disable()  # other objects' finalisers would be counted
    sys.settrace(count)
    try:
        work()
    finally:
        sys.settrace(tracer)
        if collects:
            gc.enable()
    return lines
