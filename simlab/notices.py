"""Remarks to the user while work is under way. They go to stderr, never into results."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

log = logging.getLogger("simlab")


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
