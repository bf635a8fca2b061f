"""Commands that are printed for the user to paste, quoted for this platform's shell."""

import re
import shlex
import sys
from collections.abc import Iterable

_PLAIN_ON_WINDOWS = re.compile(r"[\w=./:\\+%-]+")
_BACKSLASHES_BEFORE_A_QUOTE = re.compile(r'(\\+)(?="|\Z)')
IS_WINDOWS = sys.platform == "win32"


def command_line(words: Iterable[str]) -> str:
    return " ".join(map(_quoted_for_windows if IS_WINDOWS else shlex.quote, words))


def _quoted_for_windows(word: str) -> str:
    """`subprocess.list2cmdline` would leave bare the & < > | and commas that a shell acts on."""
    if _PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    escaped = _BACKSLASHES_BEFORE_A_QUOTE.sub(r"\1\1", word).replace('"', '""')
    return f'"{escaped}"'
