"""People beside Into the Woods bots: how long games last, and who wins them."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from simlab.games.into_the_woods.components import stored_recipes
from simlab.games.into_the_woods.limits import LEVELS
from simlab.games.into_the_woods.playtests.model import LoggedGame
from simlab.inputs.text import fold
from simlab.playtests.beside_bots.bots import Bots, read_rows
from simlab.playtests.beside_bots.by_length import ROUNDS, ByLength
from simlab.playtests.beside_bots.figures import Figure, Side, recorded
from simlab.store.run import Run

#: People stop a game for the clock, and bots at a round limit.
_UNFINISHED = Figure("unfinished", "Games stopped with no winner", is_rate=True, is_tested=False)


class IntoTheWoodsYardstick(ByLength[LoggedGame]):
    def sides(
        self, sittings: Sequence[LoggedGame], players: int, run: Run, bots: Bots | None
    ) -> tuple[Side, dict[str, Side]]:
        ours, theirs = _characters(sittings, bots)
        return _people_side(sittings, players, ours), _bot_sides(run, bots, theirs) if bots else {}


def _side(games: pd.DataFrame, seats: pd.DataFrame, players: int, names: Sequence[str]) -> Side:
    def rate(measure: str, label: str, column: str, value: Any) -> tuple[Figure, pd.Series]:
        return Figure(measure, label, is_rate=True), games[column].dropna() == value

    def figures() -> Iterator[tuple[Figure, pd.Series]]:
        yield ROUNDS, games["rounds"][games["finished"]]
        yield _UNFINISHED, ~games["finished"]
        for seat in range(1, players + 1):
            yield rate("seat", f"Won by seat {seat} (par {1 / players:.0%})", "seat", seat)
        for level in range(1, LEVELS + 1):
            yield rate("winner_level", f"Won at level {level}", "level", level)
        for name in names:
            own = seats[seats["character"] == name]
            yield rate("winner_character", f"Won by {name}, in play or not", "character", name)
            figure = Figure("character", f"Won by {name} when in play", is_rate=True)
            yield figure, own["won"].astype(float).groupby(own["game"]).mean()
        levels = seats["level"].astype(float).groupby(seats["game"]).mean()
        yield Figure("final_level", "Players' level at the end", "count"), levels

    return Side(recorded(figures()))


def _characters(sittings: Sequence[LoggedGame], bots: Bots | None) -> tuple[list[str], list[str]]:
    """Those to count for people, and for bots.

    All the run's are counted, not only those that were seen to win. If people had others, the
    two casts cannot be compared.
    """
    named = {s.winner_character for s in sittings}
    ours = set(filter(None, named | {p.character for s in sittings for p in s.people}))
    recipes = stored_recipes(bots.arms[0].setup.components["recipes"]) if bots else []
    theirs = {fold(recipe.character) for recipe in recipes}
    return (sorted(theirs), sorted(theirs)) if ours and ours <= theirs else (sorted(ours), [])


def _people_side(sittings: Sequence[LoggedGame], players: int, names: Sequence[str]) -> Side:
    games = pd.DataFrame(
        [
            (s.rounds, s.finished, s.winner_seat, s.winner_level, s.winner_character)
            for s in sittings
        ],
        columns=["rounds", "finished", "seat", "level", "character"],
    )
    seats = pd.DataFrame(
        [(n, p.character, p.won, p.level) for n, s in enumerate(sittings) for p in s.people],
        columns=["game", "character", "won", "level"],
    )
    if seats["character"].notna().any():  # then the fairer rate, when in play, can be had
        games["character"] = None
    side = _side(games, seats, players, names)
    if timed := [s.minutes for s in sittings if s.minutes and s.finished]:
        side.figures[Figure("minutes", "Minutes of finished games", "minutes")] = np.array(timed)
    if paces := [60 * s.minutes / s.rounds / players for s in sittings if s.minutes and s.rounds]:
        side.figures[Figure("seconds_per_turn", "Seconds a turn", "seconds")] = np.array(paces)
    return side


def _bot_sides(run: Run, bots: Bots, names: Sequence[str]) -> dict[str, Side]:
    """By line-up, since a game's length and its winner belong to the whole table."""
    sides = {}
    for arm in bots.arms:
        games = read_rows(run, arm, "games", ("rounds", "outcome")).set_index("game")
        seats = read_rows(run, arm, "players", ("seat", "character", "win_share", "final_level"))
        seats["character"] = seats["character"].map({n: fold(n) for n in set(seats["character"])})
        seats = seats.rename(columns={"final_level": "level", "win_share": "won"})
        winners = seats[seats["won"] > 0].set_index("game")[["seat", "level", "character"]]
        games = games.assign(finished=games["outcome"] != "capped").join(winners)
        seats["won"] = seats["won"].where(seats["game"].isin(winners.index))
        label = " + ".join(dict.fromkeys(policy.name for policy in arm.setup.lineup))
        sides[label] = _side(games, seats, arm.setup.players, names)
    return sides


YARDSTICK = IntoTheWoodsYardstick()
