"""Setting a game up: characters, hands, the redeal and the squares."""

from simlab.compile.chance import deal_key, derive, sort_by_keys, start
from simlab.compile.jit import rule
from simlab.games.into_the_woods.house_rules.records import Moment
from simlab.games.into_the_woods.house_rules.triggers import clear_effects, waits_for_effects
from simlab.games.into_the_woods.piles import (
    add,
    clear,
    draw,
    random_card,
    remove,
    return_to_deck,
    shuffle_deck,
    top_up,
)
from simlab.games.into_the_woods.rules import begin_turn, clear_turn, refill_squares
from simlab.games.into_the_woods.state import (
    FIRST_LEVEL_TAG,
    HAPPENINGS,
    NOBODY,
    Chance,
    Game,
    Happening,
    note,
)
from simlab.games.into_the_woods.view import NO_CARD, Pile, face, is_potion, square_at

_ACTION_TAGS = (1 << FIRST_LEVEL_TAG) - 1
#: More than any face.
SECOND_GIFT = 1 << 12


@rule
def set_up(game: Game, seed: int, deal: int, forbidden: list[int]) -> None:
    game.deal, game.key = deal, deal_key(seed, deal)
    for seat in range(game.table.players):
        start(game.choice_luck[seat], derive(derive(game.key, Chance.CHOICE.value), seat))
        game.forbidden[seat] = forbidden[seat]
        game.table.seats[seat].forbidden = forbidden[seat] & _ACTION_TAGS
    _clear_table(game)
    _draw_characters(game)
    _deal_hands(game)


@rule
def begin(game: Game) -> None:
    for seat in range(game.table.players):
        hand = game.table.seats[seat].hand
        for place in range(hand.count):
            note(game, seat, Happening.DEALT.value, hand.cards[place])
    refill_squares(game)
    _deal_extra_cards(game)
    if not waits_for_effects(game, Moment.SETUP.value, NO_CARD):
        begin_turn(game)


@rule
def _deal_extra_cards(game: Game) -> None:
    """They come last, so that the rest of the deal is as it would have been without them."""
    for seat in range(game.table.players):
        for _ in range(game.box.house.starts[seat].extra_cards):
            card = draw(game)
            add(game.table.seats[seat].hand, card)
            note(game, seat, Happening.DEALT.value, card)


@rule
def _clear_table(game: Game) -> None:
    table = game.table
    game.shuffles = game.steals = game.surprises = game.turn.number = table.mover = 0
    table.round_number = 1
    game.over, game.winner, game.is_interrupted = False, NOBODY, False
    game.home = game.winners = 0
    clear_turn(game)
    clear_effects(game)
    clear(table.discards)
    for square in range(table.rules.board_length + 1):
        clear(table.squares[square])
    for index in range(table.players):
        seat, opening = table.seats[index], game.box.house.starts[index]
        seat.level, seat.to_go = opening.level, table.rules.lap - opening.head_start
        seat.square = square_at(table.rules, seat.to_go)
        seat.stored_needs[0] = seat.stored_needs[1] = seat.stored_count = 0
        seat.last_stored = NO_CARD
        clear(seat.hand)
        for happening in range(HAPPENINGS):
            game.tallies[index].of[happening] = 0


@rule
def _draw_characters(game: Game) -> None:
    box, order = game.box, game.deck  # the deck is not laid out yet, so its room is free
    key = derive(game.key, Chance.CHARACTERS.value)
    for index in range(box.recipe_count):
        order[index], game.sort_keys[index] = index, derive(key, box.recipes[index].identity)
    sort_by_keys(order, game.sort_keys, box.recipe_count)
    for seat in range(game.table.players):
        game.characters[seat] = order[seat]
        for kind in range(2):
            game.table.seats[seat].needs[kind] = box.recipes[order[seat]].needs[kind]


@rule
def _deal_hands(game: Game) -> None:
    table = game.table
    table.deck_count = game.box.card_count
    for place in range(table.deck_count):
        game.deck[place] = game.box.cards[place]
    shuffle_deck(game)
    for seat in range(table.players):
        top_up(game, table.seats[seat].hand, table.rules.opening_hand)
    for seat in range(table.players):
        hand = table.seats[seat].hand
        while _potions(hand) >= table.rules.redeal_potions:
            return_to_deck(game, hand)
            top_up(game, hand, table.rules.opening_hand)
            game.tallies[seat].of[Happening.REDEALT.value] += 1


@rule
def _potions(hand: Pile) -> int:
    potions = 0
    for place in range(hand.count):
        if is_potion(hand.cards[place]):
            potions += 1
    return potions


@rule
def give(game: Game, subject: int, gift: int) -> None:
    """`gift` holds the face of one card, and above it that of a second, if there is one."""
    hand, key = game.table.seats[subject].hand, derive(game.key, Chance.STUDY.value)
    first = _swap_in(game, subject, gift % SECOND_GIFT, random_card(game, hand, key))
    if gift >= SECOND_GIFT:
        remove(hand, first)  # so that it is not the one to be given up
        given_up = random_card(game, hand, key)
        add(hand, first)
        _swap_in(game, subject, gift // SECOND_GIFT, given_up)


@rule
def _swap_in(game: Game, subject: int, wanted: int, given_up: int) -> int:
    """Takes the deepest copy of the face `wanted`, to disturb the deal least, and returns it.

    If the deck holds no copy, a rival's is taken, unless the subject has one already.
    """
    table = game.table
    hand = table.seats[subject].hand
    for place in range(table.deck_count):
        card = game.deck[place]
        if face(card) == wanted:
            remove(hand, given_up)
            add(hand, card)
            game.deck[place] = given_up
            return card
    for offset in range(table.players):
        holder = table.seats[(subject + offset) % table.players].hand
        for place in range(holder.count):
            card = holder.cards[place]
            if face(card) == wanted:
                if offset:
                    remove(holder, card)
                    remove(hand, given_up)
                    add(holder, given_up)
                    add(hand, card)
                return card
    return NO_CARD
