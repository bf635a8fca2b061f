"""The promises that a game makes with `redraw`, `open_information` and `scores`."""

import random
from typing import Any

from simlab.adapters.plain.contents import contents
from simlab.adapters.plain.imagined_chance import ImaginedChance
from simlab.adapters.plain.leaks import play_pick, secret_of_play, secret_of_the_set_up
from simlab.adapters.plain.protocol import RULES, Table, deal_with, redrawn
from simlab.engine.turn_game import Chance
from simlab.engine.turns import OVER
from simlab.errors import SimlabError

_DEALS = 4
#: The first few decisions of a game are all tried, and then one in this many.
_TRIED_ONE_IN = 7
_MOST_MOVES = 300
_MOVES_IMAGINED = 30


def check_redraws(blank: Table) -> list[str]:
    """Raises `SimlabError` at a broken promise, and gives warnings of what is merely doubtful."""
    warnings = []
    for deal in range(_DEALS):
        table, picks = deal_with(blank, Chance(0, deal)), random.Random(deal)
        while (seat := RULES.to_move(table)) != OVER and table.moves < _MOST_MOVES:
            if table.moves < _TRIED_ONE_IN or table.moves % _TRIED_ONE_IN == deal:
                warnings += _check_decision(table, seat, picks)
            play_pick(table, picks.getrandbits(30))
    at_the_start, in_play = leaks_in(blank)
    if at_the_start and blank.members.redraw:
        raise SimlabError(at_the_start)
    return list(dict.fromkeys(filter(None, [*warnings, at_the_start or in_play])))


def leaks_in(blank: Table) -> tuple[str, str]:
    """What players that try moves would know of the deal, and of play since. Empty for nothing."""
    if secret := secret_of_the_set_up(blank):
        return _leak(blank, *secret, "is dealt at the start"), ""
    if secret := secret_of_play(blank):
        return "", _leak(blank, *secret, "changes in play")
    return "", ""


def _leak(blank: Table, name: str, seat: int, origin: str) -> str:
    if not blank.members.redraw:
        return (
            f"`open_information` is set, but `{name}` {origin} and is not in the view of seat "
            f"{seat}, so players that try moves would know it. If it is secret, write "
            "`redraw(self, seat, random)` instead. If all may know it, put it in the view."
        )
    return (
        f"`redraw({seat}, random)` keeps something of `{name}`, which {origin} and is not in that "
        "seat's view, so players that try moves would know it. Deal it afresh together with all "
        "else that is hidden or, if the seat may know it, put it in the view."
    )


def _check_decision(table: Table, seat: int, picks: random.Random) -> list[str]:
    before, key = _real_state(table), picks.getrandbits(60)
    copy = redrawn(table, seat, key)
    for question, arguments in (("view", [seat]), ("seat_to_move", []), ("options", [])):
        real, imagined = (contents(getattr(t.game, question)(*arguments)) for t in (table, copy))
        is_same = real == imagined
        if question == "options":  # those that come from a set may change places
            real_ones, ones = (sorted(map(contents, t.game.options())) for t in (table, copy))
            is_same = real_ones == ones
        if not is_same:
            raise SimlabError(
                f"after {table.moves} moves, a redraw for seat {seat} changes `{question}` from "
                f"{real[:100]} to {imagined[:100]}. It must leave alone all that the seat knows."
            )
    if contents(copy.game) != contents(redrawn(table, seat, key).game):
        raise SimlabError(
            "`redraw` gave two different games for the same `random`. Take all its chance from "
            "that argument."
        )
    warnings = _other_chance(copy.chance)
    play_pick(copy, key)
    while copy.moves < table.moves + _MOVES_IMAGINED and RULES.to_move(copy) != OVER:
        RULES.score(copy, seat)
        play_pick(copy, picks.getrandbits(30))
    if _real_state(table) != before:
        raise SimlabError(
            "redrawing a copy and playing on it changes the real game. Keep all that changes in "
            "the game's own attributes, not in the class or in global variables."
        )
    return warnings


def _real_state(table: Table) -> Any:
    streams = {name: stream.getstate() for name, stream in table.chance._streams.items()}
    return contents(table.game), RULES.situation(table, table.seat), streams


def _other_chance(chance: Chance) -> list[str]:
    assert isinstance(chance, ImaginedChance)
    return [
        f"`redraw` draws on the stream '{name}'. It should use only the `random` that it is given."
        for name in chance.streams_drawn_on()
    ]
