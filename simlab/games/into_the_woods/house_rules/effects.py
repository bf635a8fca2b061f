"""What each effect of the vocabulary does to one target. Each function has its effect's name."""

from simlab.compile.jit import rule
from simlab.games.into_the_woods.house_rules.powers import is_safe
from simlab.games.into_the_woods.house_rules.records import Deed
from simlab.games.into_the_woods.house_rules.triggers import set_off_by_effect
from simlab.games.into_the_woods.limits import LEVELS, MAX_PILE
from simlab.games.into_the_woods.piles import add, discard_card, draw_into_hand, remove, snatch
from simlab.games.into_the_woods.state import Game, Happening, note
from simlab.games.into_the_woods.view import square_at


@rule
def draw(game: Game, deed: Deed) -> None:
    for _ in range(min(deed.amount, MAX_PILE - game.table.seats[deed.target].hand.count)):
        if not draw_into_hand(game, deed.target):
            return


@rule
def discard(game: Game, deed: Deed) -> None:
    discard_card(game, deed.target, deed.card)


@rule
def steal(game: Game, deed: Deed) -> None:
    hand = game.table.seats[deed.owner].hand
    for _ in range(min(deed.amount, MAX_PILE - hand.count)):
        if can_be_robbed(game, deed):
            card = snatch(game, deed.target)
            add(hand, card)
            note(game, deed.owner, Happening.STOLE.value, card, deed.target)
            set_off_by_effect(game, deed.owner, card)


@rule
def swap(game: Game, deed: Deed) -> None:
    own, other = game.table.seats[deed.owner].hand, game.table.seats[deed.target].hand
    card = snatch(game, deed.target)
    remove(own, deed.card)
    add(other, deed.card)
    add(own, card)
    note(game, deed.target, Happening.RECEIVED.value, deed.card, deed.owner)
    note(game, deed.owner, Happening.RECEIVED.value, card, deed.target)
    set_off_by_effect(game, deed.owner, card)


@rule
def forward(game: Game, deed: Deed) -> None:
    _shift_piece(game, deed.target, deed.amount)


@rule
def back(game: Game, deed: Deed) -> None:
    _shift_piece(game, deed.target, -deed.amount)


@rule
def level_up(game: Game, deed: Deed) -> None:
    seat = game.table.seats[deed.target]
    seat.level = min(LEVELS, seat.level + abs(deed.amount))


@rule
def level_down(game: Game, deed: Deed) -> None:
    seat = game.table.seats[deed.target]
    seat.level = max(1, seat.level - abs(deed.amount))


@rule
def can_be_robbed(game: Game, deed: Deed) -> bool:
    has_cards = game.table.seats[deed.target].hand.count > 0
    return deed.target != deed.owner and has_cards and not is_safe(game, deed.target)


@rule
def _shift_piece(game: Game, index: int, steps: int) -> None:
    """It stays within its lap, so only a move of its own can bring it home."""
    rules, seat = game.table.rules, game.table.seats[index]
    seat.to_go = max(1, min(rules.lap, seat.to_go - steps))
    seat.square = square_at(rules, seat.to_go)
    if index == game.table.mover and seat.to_go != rules.lap:
        game.stopped_in_village = False
