"""The chapter study's cells for one player count, sorted by what they are for."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from simlab.engine.setup import Setup
from simlab.experiment.plan import Cell
from simlab.games.woodlands.analysis.measures import CHAPTER_SHARE, chapters_of
from simlab.stats.estimates import Estimate
from simlab.stats.measures import measure
from simlab.stats.scope import Scope

Row = dict[str, Any]
Shares = dict[str, Estimate]


@dataclass(frozen=True)
class Samples:
    """Shares of the maximum, with a row for each generated set and a column for each chapter."""

    chapters: list[str]
    numbers: list[int]
    values: Any
    #: Over all sets, by chapter.
    deals: dict[str, int]

    def __bool__(self) -> bool:
        return bool(self.values.size)


@dataclass(frozen=True)
class ChapterCells:
    scope: Scope
    cells: Sequence[Cell]

    def with_role(self, *keys: str) -> list[Cell]:
        """Those that differ from the plain ones in just these ways."""
        return [cell for cell in self.cells if cell.role.keys() == {"skill", *keys}]

    @cached_property
    def skill(self) -> str:
        """Of the typical player, who plays all that is varied."""
        varied = [cell.role["skill"] for cell in self.cells if len(cell.role) > 1]
        skills = [cell.role["skill"] for cell in self.with_role()]
        return str(next(iter(varied), "family" if "family" in skills else skills[0]))

    @cached_property
    def typical(self) -> list[Cell]:
        return [cell for cell in self.with_role() if cell.role["skill"] == self.skill]

    @cached_property
    def setups(self) -> dict[str, Setup]:
        """The typical player's, by chapter."""
        setups = (self.scope.arm(cell).setup for cell in self.typical)
        return {chapter: setup for setup in setups for chapter in chapters_of(setup)}

    @cached_property
    def in_use(self) -> Shares:
        return self.shares(self.typical)

    def shares(self, cells: Sequence[Cell]) -> Shares:
        run, arms = self.scope.run, map(self.scope.arm, cells)
        found = (one for arm in arms for one in measure(run, [arm], [CHAPTER_SHARE]))
        return {one.group[0]: one.estimate for one in found}

    @cached_property
    def regenerated(self) -> list[str]:
        """The chapters that were played on other overlays too."""
        setups = [self.scope.arm(cell).setup for cell in self.cells]
        return [
            chapter
            for chapter in self.in_use
            if len({setup.components.get(f"overlays.{chapter}") for setup in setups} - {None}) > 1
        ]

    def samples(self, chapters: Sequence[str], kind: str, *keys: str) -> Samples:
        """Of the sets of that kind on which all those chapters were played."""
        cells = self.with_role(kind, *keys)
        sets = {
            number: self.shares([cell for cell in cells if cell.role[kind] == number])
            for number in sorted({cell.role[kind] for cell in cells})
        }
        sets = {number: shares for number, shares in sets.items() if shares.keys() >= {*chapters}}
        values = np.array([[shares[name].value for name in chapters] for shares in sets.values()])
        deals = {name: sum(shares[name].deals for shares in sets.values()) for name in chapters}
        return Samples(list(chapters), list(sets), values, deals)
