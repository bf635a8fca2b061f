"""Lists typed as A,B, whose names and paths may hold commas themselves."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from simlab.inputs.text import fold

#: An entry is in quotes, in brackets, or else ends at the next comma.
_ENTRY = re.compile(r',(\s*"[^"]+"\s*(?=,|$)|\s*\[.*?\]\s*(?=,|$)|[^,]*)')
_MOST_COMMAS_IN_A_NAME = 8


def split_list(text: str, folder: Path = Path()) -> list[str]:
    """The path of a file that exists, seen from `folder`, stays whole."""

    def path(pieces: Sequence[str]) -> str | None:
        joined = ",".join(pieces).strip()
        return joined if os.path.exists(folder / joined) else None  # false if it is no path at all

    pieces = _ENTRY.findall(f",{text}")
    return [re.sub(r'^"([^"]+)"$', r"\1", entry.strip()) for entry in _joined(pieces, path)]


def rejoined(pieces: Sequence[str], known: Iterable[str]) -> list[str]:
    """Puts together again those of the known names that a split has cut up."""
    names = {_likeness(name): name for name in known}
    return list(_joined(pieces, lambda run: names.get(_likeness(",".join(run)))))


def _likeness(name: str) -> str:
    return re.sub("_?,_?", ",", fold(name))


def _joined(pieces: Sequence[str], whole: Callable[[Sequence[str]], str | None]) -> Iterator[str]:
    """The longest run of pieces that makes a whole is taken."""
    start = 0
    while start < len(pieces):
        ends = range(min(len(pieces), start + 1 + _MOST_COMMAS_IN_A_NAME), start + 1, -1)
        runs = ((found, end) for end in ends if (found := whole(pieces[start:end])))
        entry, start = next(runs, (pieces[start], start + 1))
        yield entry
