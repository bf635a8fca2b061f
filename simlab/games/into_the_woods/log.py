"""What is noted of a real game as it goes, and measured at its end. Imagined games note nothing."""

from typing import Annotated

from simlab.adapters.compiled.leads import (
    MAX_ROUNDS,
    Leads,
    LeadSummary,
    end_round,
    start_leads,
    summarise_leads,
)
from simlab.compile.jit import inlined, rule
from simlab.engine.records import Record
from simlab.games.into_the_woods.limits import MAX_PLAYERS
from simlab.games.into_the_woods.state import MAX_EVENTS, NOBODY, Event, Game, Tally, Turn
from simlab.games.into_the_woods.view import NO_CARD, missing

_ROOM = 4096


class Log(Record):
    race: Leads
    last_places: Annotated[list[int], MAX_ROUNDS]
    event_count: int
    turn_count: int
    events: Annotated[list[Event], _ROOM]
    turns: Annotated[list[Turn], _ROOM]


class SeatRow(Record):
    character: int
    level: int
    tally: Tally


class GameRow(Record):
    winner: int
    margin: int
    stopped_rule: int
    race: LeadSummary
    seats: Annotated[list[SeatRow], MAX_PLAYERS]


@inlined
def watch(game: Game, choice: int, log: Log) -> bool:
    is_full = game.keeps_events and _keep_events(game, log)
    if game.ended_turn.number:
        game.ended_turn.number = 0
        if game.over or game.table.mover == 0:
            _end_round(game, log)
    return is_full


@rule
def _keep_events(game: Game, log: Log) -> bool:
    """True if the log might not hold another decision."""
    for index in range(game.event_count):
        log.events[log.event_count + index] = game.events[index]
    log.event_count += game.event_count
    game.event_count = 0
    if game.ended_turn.number:
        log.turns[log.turn_count] = game.ended_turn
        log.turn_count += 1
    return log.event_count + MAX_EVENTS > _ROOM or log.turn_count == _ROOM


@inlined
def _end_round(game: Game, log: Log) -> None:
    if log.race.rounds == 0:
        start_leads(log.race)
    for index in range(game.table.players):
        log.race.standing[index] = -steps_from_winning(game, index)
    end_round(log.race, game.table.players, log.last_places)


@inlined
def steps_from_winning(game: Game, index: int) -> int:
    """The game keeps no score. This stands in for one: the way home, half a lap per card short."""
    if game.home >> index & 1:
        return 0 if game.winners >> index & 1 else 1  # it lost only the tie-break
    rules, seat = game.table.rules, game.table.seats[index]
    return seat.to_go + rules.board_length * missing(rules, seat, NO_CARD)


@rule
def measures(game: Game, log: Log, row: GameRow) -> None:
    row.winner, row.stopped_rule = game.winner, game.effects.stopped
    summarise_leads(log.race, game.winner != NOBODY, log.last_places, row.race)
    for index in range(game.table.players):
        seat, behind = row.seats[index], -log.race.standing[index]
        seat.character, seat.level = game.characters[index], game.table.seats[index].level
        seat.tally = game.tallies[index]
        if index != game.winner and (row.margin == 0 or behind < row.margin):
            row.margin = behind
    log.race.rounds = 0
