"""How a seat plays Into the Woods: its levels, its timing and its cards."""

from typing import Any

import numpy as np

from simlab.games.into_the_woods.limits import MAX_PLAYERS
from simlab.stats.batches import Rows
from simlab.stats.measures import Measure, where

_LEVELS = {1: "I", 2: "II", 3: "III", 4: "IV"}
_ROUNDS = 3
_DEEDS = {
    "advances": "advances by choice",
    "potions": "drinks a potion",
    "steals": "steals",
    "stores": "stores a card",
    "blocks": "blocks a rival",
    "meddles": "shifts a rival's level",
    "altar_cards": "takes a card at the altar",
}
_CARD_EVENTS = {"took": "takes", "stored": "stores", "stole": "steals", "moved_with": "moves with"}


def round_of(turns: Rows) -> Any:
    return (turns["turn"] - 1) // turns.batch.arm.setup.players + 1


def _level_held(level: int, stage: str) -> Measure:
    def value(turns: Rows) -> Any:
        rounds = round_of(turns)
        counted = rounds if stage == "first" else turns.of_game("rounds") - rounds + 1
        return where(counted <= _ROUNDS, turns["level"] == level)

    label = f"Turns at level {_LEVELS[level]} in the {stage} {_ROUNDS} rounds"
    return Measure(f"level_in_{stage}_rounds", label, "turns", value)


def _first_reached(level: int) -> Measure:
    def value(turns: Rows) -> Any:
        there = np.flatnonzero(turns["level"] >= level)
        seats = (turns.place * MAX_PLAYERS + turns["seat"])[there]
        is_first = np.zeros(len(turns.place), dtype=bool)
        is_first[there[np.unique(seats, return_index=True)[1]]] = True
        return where(is_first, round_of(turns))

    label = f"The round in which it reaches level {_LEVELS[level]}, if it does"
    return Measure("first_reached", label, "turns", value, unit="rounds")


def _card_use(event: str, verb: str) -> Measure:
    return Measure(
        f"cards_{event}",
        f"Times a game that it {verb}",
        "cards",
        lambda cards: where(cards["event"] == event, 1),
        ("card",),
        unit="count",
        per_game=True,
    )


HABITS = (
    *(_level_held(level, stage) for stage in ("first", "last") for level in _LEVELS),
    *map(_first_reached, (2, 3, 4)),
    *(
        Measure(column, f"Times a game that it {deed}", "players", unit="count")
        for column, deed in _DEEDS.items()
    ),
    *(_card_use(event, verb) for event, verb in _CARD_EVENTS.items()),
)
