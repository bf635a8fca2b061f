"""The shape of a designer's game, read from its rows alone: sides, co-operation, own measures."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from simlab.engine.measure_names import RESERVED
from simlab.experiment.plan import Arm
from simlab.stats.batches import Batch, NoSuchColumn, batches
from simlab.stats.profile import profile_of
from simlab.stats.scope import Scope
from simlab.store.run import Run


@dataclass(frozen=True)
class Shape:
    #: Those that meet in some game.
    sides: tuple[str, ...] = ()
    can_be_lost: bool = False
    is_cooperative: bool = False
    #: Each seat always has the same side and wins with it, so a seat has no edge of its own.
    seats_follow_sides: bool = False


@dataclass
class Tally:
    """Of one arm."""

    lost: int = 0
    #: Games that some seats won and others did not, and games in which that befell one side.
    divided: int = 0
    divided_sides: int = 0
    has_rival_sides: bool = False
    seats_and_sides: set[tuple[int, str]] = field(default_factory=set)
    #: By side, in games with a winner: its seats, and their win shares.
    seats: Counter[str] = field(default_factory=Counter)
    win_shares: dict[str, float] = field(default_factory=dict)
    #: By side: the games with a winner in which it met others, and its equal shares of them.
    contests: Counter[str] = field(default_factory=Counter)
    equal_shares: dict[str, float] = field(default_factory=dict)


class Sides:
    """The games of a batch. Each array has a row per game."""

    def __init__(self, batch: Batch) -> None:
        rows, players = batch["players"], batch.arm.setup.players
        column = rows["side"]
        self.places = rows.place[::players]
        self.shares = rows["win_share"].reshape(-1, players)
        #: By side: which seats it has.
        self.seats: dict[str, Any] = {
            side: np.asarray(column == side).reshape(-1, players)
            for side in sorted(column.unique())
        }
        self.has_won = {
            side: (own & (self.shares > 0)).any(axis=1) for side, own in self.seats.items()
        }
        self.count: Any = sum(own.any(axis=1) for own in self.seats.values())
        self.winning: Any = sum(self.has_won.values())

    def contested_by(self, side: str) -> Any:
        """The games with a winner in which that side met another."""
        return self.seats[side].any(axis=1) & (self.count > 1) & (self.winning > 0)


_tallies: WeakKeyDictionary[Run, dict[tuple[str, int], Tally]] = WeakKeyDictionary()


def shape_of(scope: Scope, arm: Arm) -> Shape:
    """All the scope's arms of one player count are given the same, so that they compare."""
    if not profile_of(scope.study.game).is_inferred:
        return Shape()
    arms = [scope.arm(cell) for cell in scope.cells]
    can_be_lost = any(tally_of(scope.run, other).lost for other in arms)
    alike = [tally_of(scope.run, a) for a in arms if a.setup.players == arm.setup.players]
    seated = set().union(*(tally.seats_and_sides for tally in alike))
    sides = tuple(sorted({side for _, side in seated}))
    has_rival_sides = any(tally.has_rival_sides for tally in alike)
    is_one_team = arm.setup.players > 1 and not any(tally.divided for tally in alike)
    # Without a defeat or a common side, games that all seats win may be mere draws.
    if is_one_team and (can_be_lost or (sides and not has_rival_sides)):
        return Shape(can_be_lost=can_be_lost, is_cooperative=True)
    if not has_rival_sides:
        return Shape(can_be_lost=can_be_lost)
    are_fixed = len(seated) == arm.setup.players
    are_united = not any(tally.divided_sides for tally in alike)
    return Shape(sides, can_be_lost, seats_follow_sides=are_fixed and are_united)


def tally_of(run: Run, arm: Arm) -> Tally:
    known, key = _tallies.setdefault(run, {}), (arm.setup.game, arm.index)
    if key not in known:
        known[key] = tally = Tally()
        for batch in batches(run, arm):
            _count(batch, tally)
    return known[key]


def _count(batch: Batch, tally: Tally) -> None:
    won = batch["players"]["win_share"].reshape(-1, batch.arm.setup.players) > 0
    tally.lost += int(np.sum(batch["games"]["outcome"] == "lost"))
    tally.divided += int(np.sum(won.any(axis=1) & ~won.all(axis=1)))
    try:
        sides = Sides(batch)
    except NoSuchColumn:
        return
    tally.has_rival_sides |= bool((sides.count > 1).any())
    for side, own in sides.seats.items():
        tally.seats_and_sides |= {(seat, side) for seat in np.flatnonzero(own.any(axis=0)).tolist()}
        tally.divided_sides += int(np.sum(sides.has_won[side] & (own & ~won).any(axis=1)))
        tally.seats[side] += int(own[sides.winning > 0].sum())
        tally.win_shares[side] = tally.win_shares.get(side, 0) + float(sides.shares[own].sum())
        contested = sides.contested_by(side)
        tally.contests[side] += int(contested.sum())
        equal_share = float(np.sum(1 / sides.count[contested]))
        tally.equal_shares[side] = tally.equal_shares.get(side, 0) + equal_share


def own_columns(scope: Scope) -> Iterator[tuple[str, Any]]:
    """The names of the game's own measures, each with its values in the study's first games."""
    if not profile_of(scope.study.game).is_inferred:
        return
    arms = (scope.arm(cell) for cell in (*scope.study.cells, *scope.cells))
    batch = next((batch for arm in arms for batch in batches(scope.run, arm)), None)
    if batch:
        seats = batch["players"]
        yield from ((name, seats[name]) for name in seats.names if name not in RESERVED)
