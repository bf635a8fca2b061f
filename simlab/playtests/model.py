"""Games that people played. What was not written down is None, or absent, and never 0."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

MAX_GAMES = 2_000


@dataclass(frozen=True)
class Flag:
    """Something that can be read, but cannot be right as it stands."""

    where: str
    what: str


@dataclass
class Sitting(ABC):
    """One game. A subclass holds what its records say."""

    label: str
    where: str
    players: int | None = None

    @property
    def variant(self) -> str | None:
        """Where a game has variants, people are set only beside bots that played the same."""
        return None

    @abstractmethod
    def details(self) -> dict[str, Any]:
        """For `--json`."""

    @abstractmethod
    def in_words(self) -> str:
        """To follow "game 1: 3 players, "."""


S = TypeVar("S", bound=Sitting)


@dataclass
class Playtests(Generic[S]):
    file: str
    game: str
    sittings: list[S] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
    #: How the file was understood, where that is not plain.
    notes: list[str] = field(default_factory=list)
    #: The file says that no people played these games.
    simulated: bool = False
    #: It is a log by `simlab play`, whose game may be a designer's own.
    against_bots: bool = False

    def flag(self, where: str, what: str) -> None:
        if (flag := Flag(where, what)) not in self.flags[-1:]:  # a play's cell serves each player
            self.flags.append(flag)


def shown(value: object) -> str:
    if value is None:
        return "?"
    return f"{value:g}" if isinstance(value, float) else str(value)
