"""The engine's side of an effect in Python: calling it, and moving the cards that it names."""

from simlab.compile.callbacks import consult
from simlab.compile.chance import derive, start
from simlab.compile.jit import inlined, rule
from simlab.games.into_the_woods.act import DISCARDS, HAND_OVER, MAX_REQUESTS
from simlab.games.into_the_woods.house_rules.records import Deed
from simlab.games.into_the_woods.limits import MAX_PILE
from simlab.games.into_the_woods.piles import add, remove
from simlab.games.into_the_woods.state import Chance, Game, Happening, note
from simlab.games.into_the_woods.view import Discards, Pile


@rule
def ask_own_effect(game: Game, number: int) -> None:
    effects, table = game.effects, game.table
    act, deed = effects.act, effects.deed
    act.effect, act.owner, act.target, act.amount = number, deed.owner, deed.target, deed.amount
    act.deal, act.players, act.squares = game.deal, table.players, table.rules.board_length
    start(act.luck, derive(derive(game.key, Chance.EFFECT.value), effects.rolls))
    consult(game.box.house.own_effects, table, act)
    act.count = max(0, min(MAX_REQUESTS, act.count))
    if act.luck.drawn:
        effects.rolls += 1
        game.surprises += 1


@rule
def move_card(game: Game, deed: Deed) -> None:
    """Nothing happens if the card does not lie open, or if there is no room for it."""
    table, square = game.table, deed.amount
    if deed.effect == HAND_OVER:
        if _move_to(game, deed.card, table.seats[deed.target].hand):
            note(game, deed.target, Happening.RECEIVED.value, deed.card)
    elif square == DISCARDS:
        if _pick_up(game, deed.card):
            add(table.discards, deed.card)
            note(game, deed.owner, Happening.LAID.value, deed.card)
    elif 1 <= square <= table.rules.board_length:
        if _move_to(game, deed.card, table.squares[square]):
            note(game, deed.owner, Happening.LAID.value, deed.card)


@rule
def _move_to(game: Game, card: int, pile: Pile) -> bool:
    can_move = pile.count < MAX_PILE and _pick_up(game, card)
    if can_move:
        add(pile, card)
    return can_move


@rule
def _pick_up(game: Game, card: int) -> bool:
    table = game.table
    for index in range(table.players):
        if _take_if_there(table.seats[index].hand, card):
            return True
    for square in range(1, table.rules.board_length + 1):
        if _take_if_there(table.squares[square], card):
            return True
    return _take_if_there(table.discards, card)


@inlined
def _take_if_there(pile: Pile | Discards, card: int) -> bool:
    for place in range(pile.count):
        if pile.cards[place] == card:
            remove(pile, card)
            return True
    return False
