"""Remarks to the user while work is under way. They go to stderr, never into results."""

import logging

log = logging.getLogger("simlab")


def notice(message: str) -> None:
    # Warning level, so that a notebook or script shows it without setting up logging.
    log.warning(message)
