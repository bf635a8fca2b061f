"""Logs that count seats or levels from 0. Dropping only the zeros would shift all the others."""

import re
from collections.abc import Sequence
from dataclasses import replace

from simlab.games.into_the_woods.limits import LEVELS
from simlab.inputs.sheets import Cell
from simlab.inputs.tables import Row, as_whole
from simlab.playtests.model import Playtests

Games = list[list[Row]]


def counted_from_one(games: Games, seat_column: str, tests: Playtests) -> Games:
    """`seat_column` has the winner's seat. What cannot be mended for sure is left out."""
    games = [_without(rows, ["seat"]) if _is_unseated(rows) else rows for rows in games]
    seated = [seats for rows in games if len(seats := _numbers(rows, ["seat"])) > 1]
    if seated and all(sorted(seats) == list(range(len(seats))) for seats in seated):
        tests.notes.append("The seats count from 0, so each is read as one more.")
        names_a_seat = all(len(set(_numbers(rows, ["winner"]))) <= 1 for rows in games)
        names_a_seat &= all(len(_numbers(rows, ["winner"])) in (0, len(rows)) for rows in games)
        columns = ["seat", "winner_seat", *["winner"] * names_a_seat]
        games = [[_one_more(row, columns) for row in rows] for rows in games]
    players = [max(_numbers(rows, ["players"]), default=len(rows)) for rows in games]
    for what, columns, highest in (
        ("seats", ["seat", seat_column], players),
        ("levels", ["level", "winner_level"], [LEVELS] * len(games)),
    ):
        zeros = [row[c] for rows in games for row in rows for c in columns if _number(row[c]) == 0]
        reach_the_top = (top in _numbers(g, columns) for g, top in zip(games, highest, strict=True))
        if zeros and not any(reach_the_top):
            tests.flag(
                zeros[0].where,
                f"The {what} seem to count from 0: there is a 0, and none is as high as it could "
                f"be. No {what} are used. Add 1 to each or, if 0 means none, empty those cells.",
            )
            games = [_without(rows, columns) for rows in games]
    return games


def _number(cell: Cell) -> int | None:
    return as_whole(replace(cell, text=re.sub(r"(?i)^(seat|p|level) ?", "", cell.text)))


def _numbers(rows: Sequence[Row], columns: Sequence[str]) -> list[int]:
    return [n for row in rows for column in columns if (n := _number(row[column])) is not None]


def _is_unseated(rows: Sequence[Row]) -> bool:
    """Apps give every player the position 0 if none was entered."""
    return len(rows) > 1 and _numbers(rows, ["seat"]) == [0] * len(rows)


def _without(rows: Sequence[Row], columns: Sequence[str]) -> list[Row]:
    """Words such as `unfinished` stay."""
    return [
        row | {c: replace(row[c], text="") for c in columns if _number(row[c]) is not None}
        for row in rows
    ]


def _one_more(row: Row, columns: Sequence[str]) -> Row:
    numbers = {column: _number(row[column]) for column in columns}
    return row | {c: replace(row[c], text=str(n + 1)) for c, n in numbers.items() if n is not None}
