"""Follows the scores of a designer's game from round to round."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import Any

import numpy as np

from simlab.adapters.compiled.leads import (
    MAX_ROUNDS,
    Leads,
    LeadSummary,
    end_round,
    lead_columns,
    start_leads,
    summarise_leads,
)
from simlab.engine.tables import Optional, Rows


class ScoreHistory:
    """Between the seats or, in a game with sides, between the sides by their mean scores."""

    def __init__(self) -> None:
        #: The scores after each round but the last.
        self._rounds: list[list[float]] = []

    def reach(self, round_begun: int, scores: Sequence[float]) -> None:
        while self.is_behind(round_begun):
            self._rounds.append(list(scores))

    def is_behind(self, round_begun: int) -> bool:
        return len(self._rounds) + 1 < min(round_begun, MAX_ROUNDS)

    def with_last(self, rounds: int, scores: Sequence[float]) -> list[Sequence[float]]:
        self.reach(rounds, scores)
        return [*self._rounds[: max(0, rounds - 1)], scores]

    def result(
        self, rounds: int, scores: Sequence[float], rivals: Sequence[Any], winners: Sequence[int]
    ) -> Any:
        """`rivals` says whom each seat plays for."""
        teams = [
            [seat for seat, own in enumerate(rivals) if own == rival]
            for rival in dict.fromkeys(rivals)
        ]
        standings = [
            [fmean(after_round[seat] for seat in team) for team in teams]
            for after_round in self.with_last(rounds, scores)
        ]
        winning = [place for place, team in enumerate(teams) if set(team) & set(winners)]
        has_sole_winner = len(winning) == 1 and len(teams) > 1
        if has_sole_winner:  # whatever the scores say
            standings[-1][winning[0]] = math.inf
        leads, result, last_places = (
            Leads.in_python(),
            LeadSummary.in_python(),
            [0] * len(standings),
        )
        start_leads(leads)
        for standing in standings:
            leads.standing = standing
            end_round(leads, len(teams), last_places)
        summarise_leads(leads, has_sole_winner, last_places, result)
        return result


def lead_rows(results: Sequence[Any]) -> Rows:
    """A result is None where there was no lead to follow."""
    records = LeadSummary.zeros(len(results))
    for record, result in zip(records, results, strict=True):
        for name, value in vars(result).items() if result else ():
            record[name] = value
    was_followed = np.array([result is not None for result in results], bool)
    rows = lead_columns(records)
    return {**rows, "lead_changes": Optional(rows["lead_changes"], was_followed)}
