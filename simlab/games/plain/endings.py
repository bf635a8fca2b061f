"""What is stored of a designer's game once it has ended."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from simlab.engine.loop import Result
from simlab.engine.setup import Setup
from simlab.engine.tables import OUTCOMES, Named, Optional, Rows, result_rows
from simlab.games.plain.members import Members
from simlab.games.plain.protocol import RULES, Table


@dataclass
class Ending:
    #: The loop's `Result`.
    result: Any
    is_lost: bool
    scores: list[float] | None
    sides: list[str]
    #: By seat, in the order of `Members.measure_names`.
    measures: list[list[float | None]]
    #: A `RaceResult`, if the scores were followed.
    race: Any
    picks: Sequence[tuple[str, int | None, str]]


def ending_of(table: Table, result: Any) -> Ending:
    members, game, scores, race = table.members, table.game, final_scores(table), None
    sides = [members.side(game, seat) for seat in table.seats] if members.has_sides else []
    if table.race and scores:
        race = table.race.result(result.rounds, scores, sides or table.seats, table.winners)
    measures = [members.measures(game, seat) for seat in table.seats if members.measure_names]
    return Ending(result, table.is_lost, scores, sides, measures, race, members.picks(game))


def final_scores(table: Table) -> list[float] | None:
    if table.plays_for_score:
        return [RULES.score(table, seat) for seat in table.seats]
    return table.scores_if_any()


def ending_rows(
    setup: Setup, members: Members, deals: range, endings: Sequence[Ending]
) -> dict[str, Rows]:
    tables = result_rows(setup, deals, _records([ending.result for ending in endings], setup))
    games, seats = tables["games"], tables["players"]
    games["outcome"].codes[[ending.is_lost for ending in endings]] = OUTCOMES.index("lost")
    seats["won"] = seats["win_share"] > 0
    if members.has_scores:
        unknown = [None] * setup.players
        seats["score"] = _optional([ending.scores or unknown for ending in endings])
    if members.has_race:
        from simlab.games.plain.race import race_rows  # late, as it loads Numba

        games |= race_rows([ending.race for ending in endings])
    if members.has_sides:
        sides = [side for ending in endings for side in ending.sides]
        codes = {side: code for code, side in enumerate(dict.fromkeys(sides))}
        seats["side"] = Named(np.array([codes[side] for side in sides]), list(codes))
    for place, name in enumerate(members.measure_names):
        seats[name] = _optional([own[place] for ending in endings for own in ending.measures])
    return tables


def _records(results: Sequence[Any], setup: Setup) -> Any:
    records = Result.zeros(len(results))
    records["rounds"] = [result.rounds for result in results]
    records["subject"] = [result.subject for result in results]
    for seat in range(setup.players):
        records["slots"][:, seat] = [result.slots[seat] for result in results]
        records["shares"][:, seat] = [result.shares[seat] for result in results]
    return records


def _optional(values: Any) -> Optional:
    numbers = np.array(values, float).ravel()
    return Optional(numbers, ~np.isnan(numbers))
