"""What each effect of a house rule does to one seat. Each returns the change that it made.

To add an effect, write its function here and declare it in `vocabulary.py`.
"""

from collections.abc import Callable, Sequence
from typing import Any

from simlab.compile.jit import inlined, rule
from simlab.games.woodlands.playing.clauses import Clause
from simlab.games.woodlands.playing.state import Game, choose, offer
from simlab.games.woodlands.playing.treasure import draw_card
from simlab.games.woodlands.view import GREEN, WHITE, YELLOW, Action, owned
from simlab.games.woodlands.vocabulary import EFFECTS

Function = Callable[[Game, Clause, int, Any], int]


@rule
def add_points(game: Game, clause: Clause, seat: int, _log: Any) -> int:
    game.table.seats[seat].points += clause.amount
    game.players[seat].house_points += clause.amount
    return clause.amount


@rule
def add_keys(game: Game, clause: Clause, seat: int, _log: Any) -> int:
    change = max(clause.amount, -game.table.seats[seat].keys)
    game.table.seats[seat].keys += change
    return change


@rule
def add_gems(game: Game, clause: Clause, seat: int, _log: Any) -> int:
    gems = game.table.seats[seat].gems
    change = max(clause.amount, -gems[clause.which])
    gems[clause.which] += change
    return change


@rule
def add_scarcest_gems(game: Game, clause: Clause, seat: int, _log: Any) -> int:
    purse = game.table.seats[seat]
    for _ in range(clause.amount):
        scarcest = 0
        for colour in range(WHITE):
            if owned(purse, colour) < owned(purse, scarcest):
                scarcest = colour
        purse.gems[scarcest] += 1
    return clause.amount


@rule
def return_gems(game: Game, clause: Clause, seat: int, log: Any) -> int:
    for colour in (GREEN, YELLOW):
        option = offer(game, Action.NAME_COLOUR.value)
        option.colour, option.target, option.is_house_rule = colour, seat, True
        option.gems[colour] = -clause.amount
    colour = game.options[choose(game, game.house.holder, log)].colour
    returned = min(clause.amount, game.table.seats[seat].gems[colour])
    game.table.seats[seat].gems[colour] -= returned
    return returned


@rule
def draw_cards(game: Game, clause: Clause, seat: int, _log: Any) -> int:
    before = game.draw_count
    for _ in range(clause.amount):
        draw_card(game, seat)
    for index in range(before, game.draw_count):
        game.draws[index].depth = game.house.depth + 1
    return game.draw_count - before


@rule
def add_seconds(game: Game, clause: Clause, seat: int, _log: Any) -> int:
    game.house.burdens[seat].seconds += clause.amount
    return clause.amount if game.house.next_chapter <= game.table.chapters else 0


@rule
def afflict(game: Game, clause: Clause, seat: int, _log: Any) -> int:
    """The amount is a number of chapters. As with the cards, a second of a kind adds nothing."""
    until, just_built = game.house.burdens[seat].until, game.house.next_chapter - 1
    last = min(just_built + clause.amount, game.table.chapters)
    added = max(0, last - max(until[clause.which], just_built))
    if added:
        until[clause.which] = last
    return added


def _dispatcher(names: Sequence[str]) -> Any:
    """Compiled code cannot index a list of functions, so they are tried one after another."""
    function: Function = globals()[names[0]]
    if len(names) == 1:
        return function
    others = _dispatcher(names[1:])
    served = sum(1 << n for n, effect in enumerate(EFFECTS) if effect.function == names[0])

    @inlined
    def dispatch(game: Game, clause: Clause, seat: int, log: Any) -> int:
        if (served >> clause.effect) & 1:
            return function(game, clause, seat, log)
        return others(game, clause, seat, log)

    return dispatch


apply_effect: Function = _dispatcher(list(dict.fromkeys(effect.function for effect in EFFECTS)))
