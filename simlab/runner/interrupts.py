"""Makes Ctrl-C stop a run promptly, wherever it lands."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def _handled_by(handler: Any) -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = {number: signal.signal(number, handler) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, previous in before.items():
            signal.signal(number, signal.SIG_DFL if previous is None else previous)


@contextmanager
def interruptions() -> Iterator[Callable[[], None]]:
    """Gives a check that raises once Ctrl-C has been pressed.

    Python swallows a KeyboardInterrupt that lands in a callback from compiled code. That chunk
    has then had a wrong value, and must not be written.
    """
    pressed = False

    def handle(_number: int, _frame: Any) -> None:
        nonlocal pressed
        pressed = True
        raise KeyboardInterrupt

    def check() -> None:
        if pressed:
            raise KeyboardInterrupt

    with _handled_by(handle):
        yield check


@contextmanager
def ending_at_once() -> Iterator[None]:
    """Lets Ctrl-C end the process outright, for a command that has written nothing yet.

    Python would hear of it only once LLVM returns, which can take many seconds.
    """
    with _handled_by(signal.SIG_DFL):
        yield
