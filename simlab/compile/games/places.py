"""Says where in a game's files something is."""

import linecache
from pathlib import Path

from simlab.engine.setup import Source


def line_in_words(filename: str, line: int, code: Source) -> str:
    """`filename` is as Python has it, which for the game's own file holds its digest."""
    name = code.name if code.digest in filename else Path(filename).name
    return f"{name}, line {line} (`{linecache.getline(filename, line).strip()[:100]}`)"
