"""What is stored of a real game: its ending, who led, and which tags were offered."""

import math
from typing import Annotated, Any

from simlab.adapters.compiled.leads import (
    MAX_ROUNDS,
    Leads,
    LeadSummary,
    end_round,
    start_leads,
    summarise_leads,
)
from simlab.adapters.translated import results
from simlab.adapters.translated.requests import BYTES_PER_OPTION, ask, number_at
from simlab.compile.callbacks import floats_at
from simlab.compile.games.table import MAX_TAGS, Option, Request, Table, Token
from simlab.compile.jit import inlined, rule
from simlab.compile.record_copies import copy_first_bytes
from simlab.engine.records import Record
from simlab.engine.turns import MAX_SEATS

_MOST_USES = 1 << 14
_ALL_SEATS = -1
_ScoreRace: Any = Leads.with_fields(standing=Annotated[list[float], MAX_SEATS])


class Use(Record):
    deal: int
    seat: int
    tag: int
    is_taken: bool


class Round(Record):
    scores: Annotated[list[float], MAX_SEATS]


class Log(Record):
    #: The address of the batch's measures, by game, seat and name, or 0; and how many are there.
    measures_at: int
    measure_count: int
    use_count: int
    uses: Annotated[list[Use], _MOST_USES]
    follows_race: bool
    race: _ScoreRace
    #: The scores after each round but the last.
    round_count: int
    rounds: Annotated[list[Round], MAX_ROUNDS]
    last_places: Annotated[list[int], MAX_ROUNDS]


class GameRow(Record):
    is_lost: bool
    race: LeadSummary
    scores: Annotated[list[float], MAX_SEATS]
    sides: Annotated[list[int], MAX_SEATS]
    payoffs: Annotated[list[float], MAX_SEATS]


@rule
def note_offers(table: Table, chosen: Option) -> None:
    table.offer_count, table.offered_to, table.offered_among = 0, table.seat, table.option_count
    for index in range(table.option_count):
        _count_tags(table, table.options.of[index], index, False)
    _count_tags(table, chosen, -1, True)


@rule
def _count_tags(table: Table, option: Option, index: int, is_taken: bool) -> None:
    copy_first_bytes(table.argument, option, BYTES_PER_OPTION)
    answer = ask(table, Request.TAGS, table.seat)
    for place in range(answer.count):
        tag, found = answer.words[place], 0
        while found < table.offer_count and table.offers[found].tag != tag:
            found += 1
        if answer.tokens[place] != Token.TEXT or found == MAX_TAGS:
            continue
        offer = table.offers[found]
        if found == table.offer_count:
            offer.tag, offer.count, offer.last_option = tag, 0, -1
            table.offer_count += 1
        offer.is_taken = is_taken
        if index > offer.last_option:  # an option may name a tag twice
            offer.count, offer.last_option = offer.count + 1, index


@rule
def _log_uses(table: Table, log: Log) -> None:
    for index in range(table.offer_count):
        offer, use = table.offers[index], log.uses[log.use_count]
        if offer.count < table.offered_among:
            use.deal, use.seat = table.deal, table.offered_to
            use.tag, use.is_taken = offer.tag, offer.is_taken
            log.use_count += 1


@rule
def _reach_round(table: Table, log: Log) -> None:
    ended = min(results.rounds(table), MAX_ROUNDS) - 1
    results.read_scores(table)
    while log.round_count < ended:
        for seat in range(table.facts.players):
            log.rounds[log.round_count].scores[seat] = table.scores[seat]
        log.round_count += 1


@inlined
def watch(table: Table, choice: int, log: Log) -> bool:
    if log.follows_race and log.round_count + 1 < results.rounds(table):
        _reach_round(table, log)
    if table.notes_offers:
        _log_uses(table, log)
    return log.use_count + MAX_TAGS > _MOST_USES


@inlined
def _stand(table: Table, scores: list[float], race: Any, leader: int) -> int:
    """Sets each side's standing, that of `leader` above all. Gives the number of sides."""
    count = 0
    for seat in range(table.facts.players):
        if results.leads_its_side(table, seat, _ALL_SEATS):
            is_first = leader >= 0 and table.sides[seat] == table.sides[leader]
            race.standing[count] = (
                math.inf if is_first else results.mean_of_side(table, scores, seat)
            )
            count += 1
    return count


@rule
def _judge_race(table: Table, log: Log, result: LeadSummary) -> None:
    """A sole winner leads at the end, whatever the scores say."""
    _reach_round(table, log)
    winner, winning_sides, race = -1, 0, log.race
    for seat in range(table.facts.players):
        if results.leads_its_side(table, seat, table.winners):
            winner, winning_sides = seat, winning_sides + 1
    start_leads(race)
    for index in range(min(log.round_count, results.rounds(table) - 1)):
        end_round(race, _stand(table, log.rounds[index].scores, race, -1), log.last_places)
    sides = _stand(table, table.scores, race, winner if winning_sides == 1 else -1)
    end_round(race, sides, log.last_places)
    summarise_leads(race, winning_sides == 1 and sides > 1, log.last_places, result)
    log.round_count = 0


@rule
def measures(table: Table, log: Log, row: GameRow) -> None:
    facts, row.is_lost = table.facts, table.is_lost
    results.read_sides(table)
    if facts.has_scores:
        results.read_scores(table)
    if log.follows_race:
        _judge_race(table, log, row.race)
    for seat in range(facts.players):
        row.scores[seat], row.sides[seat] = table.scores[seat], table.sides[seat]
        row.payoffs[seat] = results.payoff(table, seat)
        if log.measures_at:
            answer = ask(table, Request.MEASURES, seat)
            for index in range(facts.measure_count):
                floats_at(log.measures_at)[log.measure_count] = number_at(answer, 2 * index + 2)
                log.measure_count += 1
