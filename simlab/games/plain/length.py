"""How long a game is, by a count that is the same on every machine."""

import random
from contextlib import suppress

from simlab.engine.turn_game import Chance
from simlab.engine.turns import OVER
from simlab.games.plain.answers import GAME_ERRORS
from simlab.games.plain.protocol import RULES, Table, deal_with

#: Random play can drag on where good play would not, so a game counts only up to this many moves.
_GAMES, _MOST_MOVES = 4, 400


def usual_moves(blank: Table) -> float:
    moves = 0
    with suppress(*GAME_ERRORS):  # playing the game will say what is wrong with it
        for deal in range(_GAMES):
            table, picks = deal_with(blank, Chance(0, deal)), random.Random(deal)
            while table.moves < _MOST_MOVES and RULES.to_move(table) != OVER:
                RULES.play(table, picks.choice(table.options))
            moves += table.moves
    return moves / _GAMES
