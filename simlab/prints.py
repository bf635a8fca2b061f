"""What a designer's code prints. Over thousands of games it would bury the answer."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout

from simlab.notices import notice

_MOST_KEPT = 4000
_HIDDEN = (
    "The game or a policy prints, which a run does not show. `simlab check` and `simlab replay` do."
)


class Printed(io.TextIOBase):
    """Stands in for stdout, and keeps only the beginning."""

    def __init__(self, gives_notice: bool = False) -> None:
        self.text, self._gives_notice = "", gives_notice

    def write(self, text: str) -> int:
        if text and self._gives_notice:
            self._gives_notice = False
            notice(_HIDDEN)
        if len(self.text) < _MOST_KEPT:
            self.text += text
        return len(text)

    def reconfigure(self, **_: object) -> None:
        """Scripts call this on stdout, to set its encoding."""


@contextmanager
def muted(gives_notice: bool = False) -> Iterator[Printed]:
    printed = Printed(gives_notice)
    with redirect_stdout(printed):
        yield printed
