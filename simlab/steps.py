"""A game as steps to show: what was said, what was weighed, and what lay on the table.

Games fill these in. The text replay, the replay page and `simlab play` only lay them out.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

SET_UP, ENDING = "Set-up", "The end"


class TextOnly(str):
    """A line of the text replay that stands for a heading or a picture, or is blank."""


class PageOnly(str):
    """A caption for a step that is mostly a picture. The text replay leaves it out."""


class Choice(NamedTuple):
    """A decision among several options."""

    #: As the text replay has it, with the values.
    line: str
    #: Who chose what, and nothing of the other options.
    deed: str
    options: Sequence[str]
    #: Not a number for a forbidden option.
    values: Sequence[float]
    chosen: int
    #: Whether the dial `mistakes` made it choose at random.
    slipped: bool


Told = str | Choice


class Token(NamedTuple):
    """A card, or the piece of a seat."""

    text: str
    seat: int | None = None
    #: It matters more than those beside it, as a needed ingredient does.
    is_marked: bool = False


class Row(NamedTuple):
    label: str
    text: str = ""
    tokens: Sequence[Token] = ()


class Shape(NamedTuple):
    """An SVG element. A user's words belong in `text` and `tip`, never in the attributes."""

    element: str
    attributes: dict[str, str | float]
    text: str = ""
    tip: str = ""


class Panel(NamedTuple):
    """A part of the table, such as a square, a seat or a score sheet."""

    title: str
    rows: Sequence[Row] = ()
    #: Its first row holds the headings.
    table: Sequence[Sequence[str]] = ()
    #: Drawn in a square from 0 to `DRAWING_SIZE`.
    shapes: Sequence[Shape] = ()
    seat: int | None = None


DRAWING_SIZE = 100


class Area(NamedTuple):
    """Panels that lie side by side."""

    title: str
    panels: Sequence[Panel]
    #: Whether they are the squares of a track, and so small.
    is_track: bool = False
    key: str = ""


class Step(NamedTuple):
    #: Steps that follow each other under one name are a turn.
    turn: str
    told: Sequence[Told]
    #: The table after it.
    areas: Sequence[Area] = ()

    @property
    def lines(self) -> Iterator[str]:
        for told in self.told:
            if not isinstance(told, PageOnly):
                yield told.line if isinstance(told, Choice) else told

    @property
    def narration(self) -> list[Told]:
        """For a reader who is shown the turn's name and the table."""
        return [told for told in self.told if not isinstance(told, TextOnly)]


BLANK = TextOnly()
