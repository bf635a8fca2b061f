"""One game of a person against bots."""

from dataclasses import dataclass, field
from typing import Any

from simlab.playtests.model import Sitting, shown


@dataclass
class GameAgainstBots(Sitting):
    #: The person's.
    seat: int = 1
    bots: list[str] = field(default_factory=list)
    winners: list[int] = field(default_factory=list)
    #: False if the cap on its length ended it.
    finished: bool = True
    rounds: int | None = None
    hints: int | None = None
    #: The settings that were not at their defaults, as text.
    changes: str = ""

    @property
    def company(self) -> str:
        return f"with bots ({', '.join(sorted(self.bots))})" if self.bots else "alone"

    def details(self) -> dict[str, Any]:
        keys = ("seat", "bots", "winners", "finished", "rounds", "hints", "changes")
        return {key: getattr(self, key) for key in keys}

    def in_words(self) -> str:
        seats = " and ".join(f"seat {seat}" for seat in self.winners)
        ending = f"won by {seats}" if seats else "lost" if self.finished else "capped"
        return f"the person in seat {self.seat}, {shown(self.rounds)} rounds, {ending}"
