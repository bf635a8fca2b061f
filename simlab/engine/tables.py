"""The tables a game logs: declared once, for Arrow schemas and for the manual."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from simlab.engine.setup import Setup

#: `text` is one of a few names; `free_text` is an array of ASCII strings of one length.
Kind = Literal["int", "float", "bool", "text", "free_text"]


class Column(NamedTuple):
    name: str
    kind: Kind
    meaning: str


class Named(NamedTuple):
    """A text column as indexes into its names. A negative index is a missing value."""

    codes: Any
    names: Sequence[str]


class Optional(NamedTuple):
    """A number column that has a value only where `present` is true."""

    values: Any
    present: Any


#: Arrays by column name. `deal` tells each row's game; the runner turns it into `game_id`.
Rows = dict[str, Any]


@dataclass(frozen=True)
class Table:
    row: str
    columns: tuple[Column, ...]
    only_in_detail: bool = False

    def extended(self, *columns: Column) -> "Table":
        return Table(self.row, self.columns + columns)


def table(row: str, *columns: Column, only_in_detail: bool = False) -> Table:
    game_id = Column("game_id", "int", "The game; unique within the game's folder.")
    return Table(row, (game_id, *columns), only_in_detail)


OUTCOMES = ("won", "shared", "capped", "lost")
SEAT = Column("seat", "int", "From 1, in play order.")
GAMES = table(
    "a game",
    Column("arm", "text", "The set-up, as named in the manifest."),
    Column("deal", "int", "Games of different arms with the same deal share their luck."),
    Column("players", "int", "The player count."),
    Column("outcome", "text", "`won`, `shared`, or `capped` if the round cap ended it."),
    Column("rounds", "int", "Rounds begun."),
)
PLAYERS = table(
    "a seat in a game",
    SEAT,
    Column("policy", "text", "The policy's name."),
    Column("win_share", "float", "Sums to 1 over a game; all 0 if it was capped."),
)
LEAD_COLUMNS = (
    Column("lead_changes", "int", "Times the sole leader after a round was a new one."),
    Column(
        "settled_round", "int", "Round from which the winner led alone; empty if no sole winner."
    ),
    Column("comeback", "bool", "The sole winner was alone in last place at half time."),
)
SUBJECT = Column("subject", "bool", "The seat that a card study gives its card or blank.")


def seat_rows(setup: Setup, deals: Any, slots: Any, subjects: Any) -> Rows:
    """The columns of `players` that follow from who sat where; `slots` is deals by seats."""
    seats = np.arange(setup.players)
    return {
        "deal": np.repeat(deals, setup.players),
        "seat": np.tile(seats + 1, len(deals)),
        "policy": Named(slots.ravel(), [policy.name for policy in setup.lineup]),
        "subject": (subjects[:, None] == seats).ravel(),
    }


def result_rows(setup: Setup, deals: range, results: Any) -> dict[str, Rows]:
    """The columns that every turn game has, from an array of the loop's `Result`."""
    numbers = np.arange(deals.start, deals.stop)
    slots, shares = results["slots"][:, : setup.players], results["shares"][:, : setup.players]
    winners = np.count_nonzero(shares, axis=1)
    won, shared, capped = map(OUTCOMES.index, ("won", "shared", "capped"))
    games = {
        "deal": numbers,
        "outcome": Named(np.select([winners == 1, winners > 1], [won, shared], capped), OUTCOMES),
        "rounds": results["rounds"],
        "decisions": results["decisions"],
    }
    seats = seat_rows(setup, numbers, slots, results["subject"])
    return {"games": games, "players": {**seats, "win_share": shares.ravel()}}
