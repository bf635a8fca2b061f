"""A person in a seat of a turn game. To the loop and the chooser, that is one more thinker."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from simlab.engine.seatings import Seating
from simlab.engine.setup import Policy, Setup
from simlab.engine.tables import Rows
from simlab.steps import Area, Step


@dataclass
class Person:
    """Without an answer it fails, which stops the loop at that decision until it is run again."""

    seat: int
    #: The index of the option to take.
    answer: int | None = None
    is_asked: bool = False

    def think(self, mind: Any) -> float:
        self.is_asked = self.answer is None
        if self.is_asked:
            return math.nan
        mind.values[self.answer], self.answer = 1.0, None
        return 0.0


class Question(NamedTuple):
    """A person's decision, with only what that seat may know."""

    turn: str
    options: Sequence[str]
    areas: Sequence[Area]
    #: What a policy would think each option worth, in that seat. Asking changes nothing.
    values_to: Callable[[Policy], Sequence[float]]


class Finished(NamedTuple):
    #: The rows that a run would store of the game.
    tables: dict[str, Rows]


Hosted = Step | Question | Finished


class FixedSeats(Setup):
    """A set-up whose line-up sits down in its order, whatever the deal."""

    @property
    def seatings(self) -> Sequence[Seating]:
        return [tuple(seat % len(self.lineup) for seat in range(self.players))]

    @property
    def has_balanced_seatings(self) -> bool:
        return False
