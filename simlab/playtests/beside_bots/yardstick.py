"""What a game offers, as its extra `yardstick`, so that people can be set beside its bots."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Protocol, TypeVar, runtime_checkable

import pandas as pd

from simlab.engine.setup import Setup
from simlab.playtests.beside_bots.bots import Bots, OwnStudies
from simlab.playtests.beside_bots.figures import Side
from simlab.playtests.model import Playtests, S
from simlab.report.document import Block
from simlab.stats.estimates import Estimate
from simlab.stats.scope import estimate_columns
from simlab.store.run import Run

Row = dict[str, Any]
OwnSide = TypeVar("OwnSide", bound=Side)


@dataclass
class Comparison:
    """Of the games at one player count."""

    players: int
    games: int
    #: The bot that lies nearest, and those that the games do not rule out.
    nearest: str | None = None
    not_ruled_out: list[str] = field(default_factory=list)
    verdicts: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)


@dataclass(frozen=True)
class Likeness:
    """How far people lie from one bot."""

    gap: Estimate
    unit: str
    #: Between one game of the bot and the next.
    spread: float
    bot_games: int


class Yardstick(ABC, Generic[S, OwnSide]):
    #: What likeness is judged by, and its unit, in words.
    likeness_by: str
    likeness_unit: str
    #: For the command that makes a run to compare with.
    suggested_policies: Sequence[str] = ()
    #: The game's own kinds of study, each with a test for the cells that it leaves unchanged.
    own_studies: OwnStudies = {}

    def variant_of(self, setup: Setup) -> str | None:
        """To match `Sitting.variant`."""
        return None

    def comparable(self, tests: Playtests[S]) -> list[S]:
        return tests.sittings

    def warnings(self, sittings: Sequence[S]) -> Iterable[str]:
        return ()

    @abstractmethod
    def sides(
        self, sittings: Sequence[S], players: int, run: Run, bots: Bots | None
    ) -> tuple[OwnSide, dict[str, OwnSide]]:
        """The people, and each bot by name."""

    @abstractmethod
    def likeness(self, people: OwnSide, bot: OwnSide) -> Likeness | None:
        """None if they have nothing in common."""

    def own_tables(
        self, people: OwnSide, bots: Mapping[str, OwnSide], result: Comparison
    ) -> dict[str, list[Row]]:
        """Further findings, by name. Their verdicts are added to `result`."""
        return {}

    def own_blocks(self, result: Comparison) -> Iterable[Block]:
        """Shows the `own_tables`."""
        return ()


@runtime_checkable
class HasYardstick(Protocol):
    def yardstick(self) -> Yardstick: ...


def columns_of(estimate: Estimate, unit: str) -> Row:
    columns = estimate_columns(estimate, unit)
    return {"games": columns.pop("deals"), **columns}
