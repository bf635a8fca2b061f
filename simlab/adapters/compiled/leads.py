"""Follows who leads from round to round, for lead changes and comebacks."""

from typing import Annotated, Any

from simlab.compile.jit import rule
from simlab.engine.records import Record
from simlab.engine.tables import Optional, Rows
from simlab.engine.turns import MAX_SEATS

MAX_ROUNDS = 10_000
NOBODY = -1


class Leads(Record):
    #: How well each seat stands, higher being better. The game sets it before `end_round`.
    standing: Annotated[list[int], MAX_SEATS]
    rounds: int
    last_leader: int
    leader: int
    leading_since: int
    lead_changes: int


class LeadSummary(Record):
    lead_changes: int
    #: 0 without a sole winner.
    settled_round: int
    comeback: bool


@rule
def start_leads(race: Leads) -> None:
    race.rounds = race.lead_changes = race.leading_since = 0
    race.leader = race.last_leader = NOBODY


@rule
def _alone_at_the_end(race: Leads, players: int, direction: int) -> int:
    best, alone = 0, True
    for seat in range(1, players):
        gap = direction * (race.standing[seat] - race.standing[best])
        if gap > 0:
            best, alone = seat, True
        elif gap == 0:
            alone = False
    return best if alone else NOBODY


@rule
def end_round(race: Leads, players: int, last_places: list[int]) -> None:
    """`last_places` has room for a seat per round."""
    last_places[race.rounds] = _alone_at_the_end(race, players, -1)
    race.rounds += 1
    leader = _alone_at_the_end(race, players, 1)
    if leader != race.leader:
        race.leader, race.leading_since = leader, race.rounds
    if leader != NOBODY:
        if race.last_leader != NOBODY and race.last_leader != leader:
            race.lead_changes += 1
        race.last_leader = leader


@rule
def summarise_leads(
    race: Leads, has_sole_winner: bool, last_places: list[int], out: LeadSummary
) -> None:
    """A sole winner must lead the last round's standing."""
    out.lead_changes = race.lead_changes
    out.settled_round = race.leading_since if has_sole_winner else 0
    half_time = race.rounds // 2
    out.comeback = has_sole_winner and half_time > 0 and last_places[half_time - 1] == race.leader


def lead_columns(results: Any) -> Rows:
    return {
        "lead_changes": results["lead_changes"],
        "settled_round": Optional(results["settled_round"], results["settled_round"] > 0),
        "comeback": results["comeback"],
    }
