"""What a game offers, as its extra `playtest_reader`, so that its records can be read."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import ClassVar, Generic, Protocol, runtime_checkable

from simlab.engine.setup import Setup
from simlab.errors import Problems
from simlab.inputs.sheets import Sheet
from simlab.playtests.model import Playtests, S


class Evidence(IntEnum):
    """What was seen of a layout. Where several games claim a sheet, the most evidence wins."""

    ONE_LABEL = 1
    SOME_HEADINGS = 2
    WHOLE_HEADER = 3


@dataclass(frozen=True)
class Layout(Generic[S]):
    """A way to read one sheet."""

    evidence: Evidence
    read: Callable[[Playtests[S], Problems], list[S]]


class Reader(ABC, Generic[S]):
    #: A sentence on the layouts, for a file that has none of them.
    forms: ClassVar[str]
    #: How words begin that give a record away though its header is incomplete.
    telltales: ClassVar[tuple[str, ...]]

    @abstractmethod
    def __init__(self, setups: Sequence[Setup], given: Mapping[str, str]) -> None:
        """Records are judged by the `setups` that bots played, and else by the `given` settings."""

    @abstractmethod
    def layout_of(self, sheet: Sheet) -> Layout[S] | None:
        """None if the sheet is no record of this game."""

    @abstractmethod
    def audit(self, tests: Playtests[S]) -> None:
        """Flags what cannot be right, and leaves it out."""


@runtime_checkable
class HasReader(Protocol):
    def playtest_reader(self) -> type[Reader]: ...
