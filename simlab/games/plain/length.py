"""How long a game is, by a count that is the same on every machine."""

from simlab.games.plain.protocol import Table, random_game

#: Random play can drag on where good play would not, so a game counts only up to this many moves.
_GAMES, _MOST_MOVES = 4, 400


def usual_moves(blank: Table) -> float:
    return sum(1 for deal in range(_GAMES) for _ in random_game(blank, deal, _MOST_MOVES)) / _GAMES
