"""Moving cards about. Piles are kept sorted, so they betray nothing of the order of drawing."""

from simlab.compile.chance import derive, sort_by_keys
from simlab.compile.jit import inlined, rule
from simlab.games.into_the_woods.state import Chance, Game, Happening, note
from simlab.games.into_the_woods.view import INDEX_SHIFT, NO_CARD, Discards, Pile


@inlined
def add(pile: Pile | Discards, card: int) -> None:
    """Carries the greater card along. Stopping at the right place makes random games 3% slower."""
    pile.shows |= card
    for place in range(pile.count):
        pile.cards[place], card = min(pile.cards[place], card), max(pile.cards[place], card)
    pile.cards[pile.count] = card
    pile.count += 1


@inlined
def remove(pile: Pile | Discards, card: int) -> None:
    kept = shows = 0
    for place in range(pile.count):
        other = pile.cards[place]
        pile.cards[kept] = other  # the next card overwrites the one to be removed
        if other != card:
            shows |= other
            kept += 1
    pile.cards[kept] = NO_CARD
    pile.count, pile.shows = kept, shows


@inlined
def clear(pile: Pile | Discards) -> None:
    for place in range(pile.count):
        pile.cards[place] = NO_CARD
    pile.count = pile.shows = 0


@inlined
def card_key(game: Game, key: int, card: int) -> int:
    return derive(key, game.box.identities[card >> INDEX_SHIFT])


@rule
def shuffle_deck(game: Game) -> None:
    key = derive(derive(game.key, Chance.SHUFFLE.value), game.shuffles)
    game.shuffles += 1
    for place in range(game.table.deck_count):
        game.sort_keys[place] = card_key(game, key, game.deck[place])
    sort_by_keys(game.deck, game.sort_keys, game.table.deck_count)


@rule
def return_to_deck(game: Game, pile: Pile | Discards) -> None:
    for place in range(pile.count):
        game.deck[game.table.deck_count + place] = pile.cards[place]
    game.table.deck_count += pile.count
    clear(pile)
    shuffle_deck(game)


@inlined
def reshuffle_if_empty(game: Game) -> None:
    if game.table.deck_count == 0 and game.table.discards.count > 0:
        return_to_deck(game, game.table.discards)
        note(game, game.table.mover, Happening.RESHUFFLED.value)


@rule
def draw(game: Game) -> int:
    """`NO_CARD` when deck and discards are both empty."""
    reshuffle_if_empty(game)
    if game.table.deck_count == 0:
        note(game, game.table.mover, Happening.FOUND_NO_CARD.value)
        return NO_CARD
    game.table.deck_count -= 1
    game.surprises += 1
    return game.deck[game.table.deck_count]


@inlined
def top_up(game: Game, pile: Pile, limit: int) -> None:
    while pile.count < limit:
        card = draw(game)
        if card == NO_CARD:
            return
        add(pile, card)


@rule
def random_card(game: Game, hand: Pile, key: int) -> int:
    chosen = hand.cards[0]
    for place in range(1, hand.count):
        if card_key(game, key, hand.cards[place]) < card_key(game, key, chosen):
            chosen = hand.cards[place]
    return chosen


@inlined
def draw_into_hand(game: Game, index: int) -> bool:
    """False if there was no card to draw."""
    card = draw(game)
    if card != NO_CARD:
        add(game.table.seats[index].hand, card)
        note(game, index, Happening.DREW.value, card)
    return card != NO_CARD


@rule
def discard_card(game: Game, index: int, card: int) -> None:
    remove(game.table.seats[index].hand, card)
    add(game.table.discards, card)
    note(game, index, Happening.DISCARDED.value, card)


@rule
def snatch(game: Game, victim: int) -> int:
    """Takes a random card out of that seat's hand."""
    hand = game.table.seats[victim].hand
    card = random_card(game, hand, derive(derive(game.key, Chance.STEAL.value), game.steals))
    game.steals += 1
    game.surprises += 1
    remove(hand, card)
    return card
