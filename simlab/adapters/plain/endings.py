"""What is stored of a designer's game once it has ended."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from simlab.adapters.plain.members import Members
from simlab.adapters.plain.protocol import RULES, Table
from simlab.engine.loop import Result
from simlab.engine.setup import Setup
from simlab.engine.tables import OUTCOMES, Named, Optional, Rows, result_rows

_ROUNDS_IN_FULL = 50


@dataclass
class Ending:
    #: The loop's `Result`.
    result: Any
    is_lost: bool
    scores: list[float] | None
    sides: list[str]
    #: By seat, in the order of `Members.measure_names`.
    measures: list[list[float | None]]
    #: A `LeadSummary`, if the scores were followed.
    leads: Any
    #: The scores after each round, if they were followed.
    standings: Sequence[Sequence[float]]
    picks: Sequence[tuple[str, int | None, str]]


def ending_of(table: Table, result: Any) -> Ending:
    members, game, scores, leads = table.members, table.game, final_scores(table), None
    sides = [members.side(game, seat) for seat in table.seats] if members.has_sides else []
    if table.history and scores:
        leads = table.history.result(result.rounds, scores, sides or table.seats, table.winners)
    measures = [members.measures(game, seat) for seat in table.seats if members.measure_names]
    standings = table.history.with_last(result.rounds, scores) if table.history and scores else []
    picks = members.picks(game)
    return Ending(result, table.is_lost, scores, sides, measures, leads, standings, picks)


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
    if members.follows_scores:
        from simlab.adapters.plain.leads import lead_rows  # late, as it loads Numba

        games |= lead_rows([ending.leads for ending in endings])
    if members.has_sides:
        sides = [side for ending in endings for side in ending.sides]
        codes = {side: code for code, side in enumerate(dict.fromkeys(sides))}
        seats["side"] = Named(np.array([codes[side] for side in sides]), list(codes))
    for place, name in enumerate(members.measure_names):
        seats[name] = _optional([own[place] for ending in endings for own in ending.measures])
    return tables


def standing_rows(deals: range, endings: Sequence[Ending]) -> Rows:
    rows = [
        (deal, seat, number, score)
        for deal, ending in zip(deals, endings, strict=True)
        for number, scores in enumerate(ending.standings, start=1)
        if number <= _ROUNDS_IN_FULL or number % 10 ** (len(str(number)) - 1) == 0
        for seat, score in enumerate(scores, start=1)
    ]
    deal, seat, number = np.array([row[:3] for row in rows], np.int64).reshape(-1, 3).T
    return {"deal": deal, "seat": seat, "round": number, "score": np.array([r[3] for r in rows])}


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
