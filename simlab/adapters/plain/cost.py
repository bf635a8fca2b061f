"""What a game costs to play, by counts that are the same on every machine."""

from functools import partial
from typing import NamedTuple

from simlab.adapters.plain.engine import PlainEngine
from simlab.adapters.plain.protocol import Table, random_game
from simlab.adapters.plain.running import lines_run

#: Random play can drag on where good play would not, so a game counts only up to this many moves.
_GAMES, _MOST_MOVES = 4, 400
#: A sample ends with the game that passes either.
_MOST_GAMES, _MOST_LINES = 8, 150_000


class Work(NamedTuple):
    """Of an average game."""

    lines: float
    decisions: float
    options: float


def usual_moves(blank: Table) -> float:
    return sum(1 for deal in range(_GAMES) for _ in random_game(blank, deal, _MOST_MOVES)) / _GAMES


def counted_work(engine: PlainEngine) -> Work:
    """Each game is played twice, so that the count is the same whatever was cached before."""
    play, lines, offered, games = engine.rehearsal(), 0, [], 0
    while games < _MOST_GAMES and lines < _MOST_LINES:
        offered += [options for _, options, _, _ in play(games) if options > 1]
        lines += lines_run(partial(play, games))
        games += 1
    return Work(lines / games, len(offered) / games, sum(offered) / games)
