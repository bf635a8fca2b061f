"""What a game offers, as its extra `fitter`, so that dials can be fitted to its records."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol, runtime_checkable

from simlab.adapters.registry import find_game
from simlab.engine.setup import Setup
from simlab.errors import SimlabError
from simlab.playtests.model import Playtests, S

#: A value for each of `Fitter.unknowns`, by its key.
Values = Mapping[str, float]


@dataclass(frozen=True)
class Unknown:
    """A number to fit. Beforehand, every doubling within its range is as likely as any other."""

    key: str
    low: float
    high: float
    #: If it describes the people, and is no dial of a policy: what it means.
    meaning: str = ""


@dataclass(frozen=True)
class Statistic:
    """A mean over all games, which the bots must match."""

    label: str
    unit: str
    #: So small a miss says nothing, since the emulator is no more exact.
    tolerance: float


class Fitter(ABC, Generic[S]):
    """A game's record is a row of boxes, each of which counts towards one statistic."""

    unknowns: Sequence[Unknown]

    @abstractmethod
    def context_of(self, sitting: S) -> dict[str, Any] | None:
        """The player count and the variant. None if the record does not say."""

    @abstractmethod
    def people_of(self, sitting: S) -> frozenset[str]:
        """Games with the same people are no independent evidence."""

    @abstractmethod
    def boxes(self, setup: Setup) -> list[Statistic]: ...

    @abstractmethod
    def recorded(self, sitting: S, setup: Setup) -> tuple[Any, Any]:
        """Each box's value, NaN if it is empty, and how much of it is filled in, from 0 to 1."""

    @abstractmethod
    def play(self, setup: Setup, tables: Sequence[Values], seed: int, deals: range) -> Any:
        """The boxes, by deal. The tables take turns: deal d goes to `tables[d % len(tables)]`."""

    @abstractmethod
    def dials(self, setup: Setup, values: Values) -> dict[str, float]:
        """What the set-up's first policy must change to play like the middle person."""

    def advice(self, tests: Playtests[S]) -> list[str]:
        """What else would be worth writing down."""
        return []


@runtime_checkable
class HasFitter(Protocol):
    def fitter(self) -> Fitter: ...


def fitter_of(game: str) -> Fitter:
    found = find_game(game)
    if isinstance(found, HasFitter):
        return found.fitter()
    raise SimlabError(
        f"The players of {found.title} have no dials of human skill, so there is nothing to fit. "
        "To see which bot people resemble, use --against RUN in place of --fit."
    )
