"""Who wins: the first seat home, or under `rules.finish_round` the best of that round."""

from simlab.compile.bits import bit_count, lowest_bit
from simlab.compile.jit import inlined, rule
from simlab.games.into_the_woods.state import NOBODY, Game
from simlab.games.into_the_woods.view import TieBreak, is_needed


@rule
def note_coming_home(game: Game) -> None:
    mover, merit = game.table.mover, _merit(game)
    if game.home == 0 or merit > game.best_merit:
        game.winners, game.best_merit = 0, merit
    if merit == game.best_merit:
        game.winners |= 1 << mover
    game.home |= 1 << mover


@inlined
def _merit(game: Game) -> int:
    table = game.table
    seat, tie_break = table.seats[table.mover], table.rules.tie_break
    if tie_break == TieBreak.MOST_INGREDIENTS:
        ingredients = seat.stored_needs[0] + seat.stored_needs[1]
        for place in range(seat.hand.count):
            ingredients += is_needed(seat, seat.hand.cards[place])
        return ingredients
    if tie_break == TieBreak.HIGHEST_LEVEL:
        return seat.level
    if tie_break == TieBreak.LOWEST_LEVEL:
        return -seat.level
    return table.mover if tie_break == TieBreak.LAST_HOME else 0


@inlined
def end_game(game: Game) -> None:
    game.over = True
    game.winner = lowest_bit(game.winners) if bit_count(game.winners) == 1 else NOBODY


@inlined
def share_of_the_win(game: Game, seat: int) -> float:
    return 1.0 / bit_count(game.winners) if game.winners >> seat & 1 else 0.0
