"""The one error type for mistakes a user can mend, and help in wording it."""

import re
import sys
from collections.abc import Iterable
from difflib import get_close_matches

from simlab.shell import command_line

_MOST_NAMES_LISTED = 12
_MOST_PROBLEMS_LISTED = 30
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class SimlabError(Exception):
    """Something the user can put right. The message names the cause."""


def printable(text: object) -> str:
    """Control characters in a user's names must not reach a terminal or a page."""
    return _UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), str(text))


def suggestion(name: str, valid: Iterable[str]) -> str:
    """The nearest valid name, and all of them if there are few."""
    names = list(dict.fromkeys(valid))
    same_ending = [known for known in names if known.endswith(f".{name.casefold()}")]
    lowered = {known.casefold(): known for known in names}
    close = get_close_matches(name.casefold()[:100], lowered, n=1, cutoff=0.5)
    nearest = same_ending or [lowered[known] for known in close]
    hint = [f"Did you mean '{nearest[0]}'?"] if nearest else []
    if 0 < len(names) <= _MOST_NAMES_LISTED:
        hint.append(f"Choose from: {', '.join(names)}.")
    return " ".join(hint)


def unknown(what: str, name: str, valid: Iterable[str], advice: str = "") -> SimlabError:
    parts = [f"Unknown {what} '{name}'.", suggestion(name, valid), advice]
    return SimlabError(" ".join(part for part in parts if part))


def missing_extra(need: str, extra: str) -> SimlabError:
    # This very Python already has simlab, so pip fetches only what the extra adds.
    command = command_line([sys.executable, "-m", "pip", "install", f"simlab[{extra}]"])
    return SimlabError(f"{need} is not installed. Run: {command}")


class Problems:
    """Collects everything wrong with an input, so that the user can mend it in one go."""

    def __init__(self) -> None:
        self.found: list[str] = []

    def add(self, where: str, what: str) -> None:
        if (problem := f"{where}: {what}") not in self.found[-_MOST_PROBLEMS_LISTED:]:
            self.found.append(problem)

    def raise_if_any(self) -> None:
        if len(self.found) == 1:
            raise SimlabError(self.found[0])
        if self.found:
            lines = [f"- {problem}" for problem in self.found[:_MOST_PROBLEMS_LISTED]]
            if len(self.found) > len(lines):
                lines.append(f"- and {len(self.found) - len(lines)} more")
            raise SimlabError("\n".join([f"{len(self.found)} problems:", *lines]))
