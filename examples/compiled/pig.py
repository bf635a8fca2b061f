"""Pig, compiled. Roll as often as you dare: holding banks the turn's total, and a 1 loses it.

simlab run examples/compiled/pig.py --policies hold_at_20,search
"""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Annotated, Any, ClassVar, NamedTuple

from simlab import Chance, CompiledGame, Setting

ROLL, HOLD = "roll", "hold"


class View(NamedTuple):
    mine: int
    theirs: int
    turn_total: int


def hold_at_20(view: View, option: str, enough: int = 20) -> float:
    return option == (HOLD if view.turn_total >= enough else ROLL)


class Pig(CompiledGame):
    name = "pig"
    open_information = True
    settings = (Setting("rules.goal", 100, "Points that win.", low=2, high=1000),)
    policies: ClassVar[Mapping[str, Callable[..., float]]] = {"hold_at_20": hold_at_20}

    goal: int
    dice: Annotated[list[Random], 2]
    banked: Annotated[list[int], 2]
    mover: int
    turn_total: int

    def __init__(self, players: int, settings: Mapping[str, Any], chance: Chance) -> None:
        self.goal = settings["rules.goal"]
        self.dice = [chance.stream(f"dice {seat}") for seat in range(players)]
        self.banked = [0] * players
        self.mover = self.turn_total = 0

    def seat_to_move(self) -> int:
        return self.mover

    def options(self) -> Sequence[str]:
        has_enough = self.banked[self.mover] + self.turn_total >= self.goal
        return [HOLD] if has_enough else [ROLL, HOLD]

    def view(self, seat: int) -> View:
        return View(self.banked[seat], self.banked[1 - seat], self.turn_total)

    def play(self, option: str) -> str:
        if option == HOLD:
            self.banked[self.mover] += self.turn_total
            told = f"The scores are {self.banked[0]} and {self.banked[1]}."
        elif (die := self.dice[self.mover].randint(1, 6)) == 1:
            told = "A 1: the turn is lost."
        else:
            self.turn_total += die
            return f"A {die} makes {self.turn_total}."
        self.mover, self.turn_total = 1 - self.mover, 0
        return told

    def winners(self) -> Sequence[int] | None:
        last_mover = 1 - self.mover
        return [last_mover] if self.banked[last_mover] >= self.goal else None
