"""Remarks to the user while work is under way. They go to stderr, never into results."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache

log = logging.getLogger("simlab")
_SECONDS_OF_SILENCE = 2


def notice(message: str) -> None:
    # Warning level, so that a notebook or script shows it without setting up logging.
    log.warning(message)


@lru_cache(maxsize=64)
def notice_once(message: str) -> None:
    """For a remark on a file, which one command may read several times."""
    notice(message)


@contextmanager
def silenced() -> Iterator[None]:
    before, log.disabled = log.disabled, True
    try:
        yield
    finally:
        log.disabled = before


@contextmanager
def slow_steps(first: str) -> Iterator[Callable[[str], None]]:
    """Gives a function to name each step as it begins. It is shown only if the work is slow."""
    steps, is_over = [first], threading.Event()

    def show() -> None:
        shown = ""
        while not is_over.wait(_SECONDS_OF_SILENCE):
            if steps[-1] != shown:
                notice(shown := steps[-1])

    threading.Thread(target=show, daemon=True).start()
    try:
        yield steps.append
    finally:
        is_over.set()
