"""What an Into the Woods policy sees: everything on the table, and never the deck's order.

A card is a number that the functions below take apart. Seats count from 0 here.
"""

from enum import IntEnum
from typing import Annotated

from simlab.compile.bits import bit_count as bit_count
from simlab.compile.bits import highest_bit as highest_bit
from simlab.compile.bits import lowest_bit as lowest_bit
from simlab.compile.jit import inlined as inlined
from simlab.engine.records import Record
from simlab.games.into_the_woods.limits import (
    LEVELS,
    MAX_BOARD_LENGTH,
    MAX_CARDS,
    MAX_INGREDIENTS,
    MAX_NUMBER,
    MAX_PILE,
    MAX_PLAYERS,
)

NO_CARD = 0
VILLAGE = 0
RUNNING_LEVEL, BLOCKING_LEVEL, MEDDLING_LEVEL = 2, 3, 4

# A card's bits, from the lowest: its numbers, potion, its ingredient, its face, its own index.
NUMBER_BITS = (1 << (MAX_NUMBER + 1)) - 2
POTION_BIT = 1 << 15
FIRST_INGREDIENT_BIT = 16
FACE_SHIFT = FIRST_INGREDIENT_BIT + MAX_INGREDIENTS
INDEX_SHIFT = FACE_SHIFT + 12


class Action(IntEnum):
    PASS = 0
    ADVANCE = 1
    DISCARD = 2
    DRINK = 3
    MEDDLE = 4
    MOVE = 5
    STORE = 6
    TAKE = 7
    TAKE_AT_ALTAR = 8
    STEAL = 9
    EFFECT = 10


class Decision(IntEnum):
    ADVANCE = 0
    DISCARD = 1
    DRINK = 2
    MEDDLE_BEFORE_MOVE = 3
    MOVE = 4
    STORE = 5
    MEDDLE_AFTER_MOVE = 6
    TAKE = 7
    EFFECT = 8


class WinCheck(IntEnum):
    ON_ARRIVAL = 0
    AFTER_REFILL = 1
    END_OF_TURN = 2


class Storage(IntEnum):
    ONE = 0
    REPLACEABLE = 1
    ONE_PER_STOP = 2


class Meddling(IntEnum):
    ONCE = 0
    BEFORE_AND_AFTER = 1
    ANY_MOVE = 2


class TieBreak(IntEnum):
    SHARED = 0
    MOST_INGREDIENTS = 1
    HIGHEST_LEVEL = 2
    LOWEST_LEVEL = 3
    LAST_HOME = 4


class Rules(Record):
    """A field is filled from the setting `rules.FIELD`; a choice, through the enum of its name."""

    #: Squares of woods. The last has the altar.
    board_length: int
    #: Steps from the village to the altar and back.
    lap: int
    #: By level; index 0 is unused.
    hand_limit: Annotated[list[int], LEVELS + 1]
    #: By level: how many of each of a character's two ingredients win.
    each_needed: Annotated[list[int], LEVELS + 1]
    #: By level: how many of the two together win.
    total_needed: Annotated[list[int], LEVELS + 1]
    cards_per_square: int
    opening_hand: int
    redeal_potions: int
    max_rounds: int
    #: A `WinCheck`.
    win_check: int
    #: A `Storage`.
    storage: int
    #: A `Meddling`.
    meddling: int
    exact_stop: bool
    cumulative_traits: bool
    blocking_in_village: bool
    refill_at_once: bool
    finish_round: bool
    #: A `TieBreak`.
    tie_break: int


class Pile(Record):
    count: int
    #: All its cards laid over one another: `is_potion(pile.shows)` asks if any is a potion.
    shows: int
    #: Only the first `count` are there.
    cards: Annotated[list[int], MAX_PILE]


class Discards(Record):
    count: int
    shows: int
    cards: Annotated[list[int], MAX_CARDS]


class Seat(Record):
    #: 1 to 4.
    level: int
    #: 0 is the village.
    square: int
    #: Steps to the next arrival in the village; a whole lap when standing there.
    to_go: int
    hand: Pile
    #: The character's two ingredients, each as a card that shows nothing else.
    needs: Annotated[list[int], 2]
    #: How many of each of those two are stored.
    stored_needs: Annotated[list[int], 2]
    stored_count: int
    last_stored: int
    #: Bit n is set if a restriction forbids this seat `Action` n. See `may`.
    forbidden: int


class View(Record):
    #: The seat that is choosing.
    me: int
    #: The seat whose turn it is.
    mover: int
    #: A `Decision`: what is being chosen.
    decision: int
    players: int
    #: From 1.
    round_number: int
    deck_count: int
    rules: Rules
    seats: Annotated[list[Seat], MAX_PLAYERS]
    #: By square; the village's pile is always empty.
    squares: Annotated[list[Pile], MAX_BOARD_LENGTH + 1]
    discards: Discards


class Option(Record):
    #: An `Action`.
    action: int
    #: The card played, taken, stored, discarded or swapped away; otherwise `NO_CARD`.
    card: int
    #: MOVE: steps played, bonus included.
    steps: int
    #: MOVE: steps really taken, fewer if a rival blocks the way.
    steps_taken: int
    #: MOVE: where it ends. MEDDLE: the square affected.
    square: int
    #: STEAL: the victim's seat. EFFECT: the rival that a house rule is aimed at, or -1.
    victim: int
    #: MEDDLE: +1 or -1 level.
    shift: int


@inlined
def numbers(card: int) -> int:
    """The card's numbers as bits: bit n is set if it shows n."""
    return card & NUMBER_BITS


@inlined
def shows_number(card: int, number: int) -> bool:
    return 0 < number <= MAX_NUMBER and (card >> number) & 1 == 1


@inlined
def is_potion(card: int) -> bool:
    return card & POTION_BIT != 0


@inlined
def face(card: int) -> int:
    """Equal for copies of one card."""
    return (card & ((1 << INDEX_SHIFT) - 1)) >> FACE_SHIFT


@inlined
def is_needed(seat: Seat, card: int) -> bool:
    """Whether the card is one of that character's two ingredients."""
    return card & (seat.needs[0] | seat.needs[1]) != 0


@inlined
def shortfall(rules: Rules, level: int, first: int, second: int) -> int:
    """Cards still lacking for a win, with so many of the two ingredients."""
    each = rules.each_needed[level]
    by_kind = max(0, each - first) + max(0, each - second)
    return max(by_kind, rules.total_needed[level] - first - second)


@inlined
def missing(rules: Rules, seat: Seat, without: int) -> int:
    """Cards the seat lacks for a win, were it to part with the card `without` (or `NO_CARD`)."""
    first, second = seat.stored_needs[0], seat.stored_needs[1]
    for place in range(seat.hand.count):
        card = seat.hand.cards[place]
        if card != without:
            if card & seat.needs[0]:
                first += 1
            if card & seat.needs[1]:
                second += 1
    return shortfall(rules, seat.level, first, second)


@inlined
def has_trait(rules: Rules, level: int, trait_level: int) -> bool:
    """Whether a player of that level has the trait of `RUNNING_LEVEL` or `BLOCKING_LEVEL`."""
    return level >= trait_level if rules.cumulative_traits else level == trait_level


@inlined
def to_go_after(rules: Rules, to_go: int, steps: int) -> int:
    to_go -= steps
    while to_go <= 0:
        to_go += rules.lap
    return to_go


@inlined
def square_at(rules: Rules, to_go: int) -> int:
    """The bounce at either end and the facing both follow from counting the lap down."""
    return min(to_go, rules.lap - to_go)


@inlined
def may(forbidden: int, action: int) -> bool:
    """As in `may(seat.forbidden, Action.STEAL.value)`."""
    return (forbidden >> action) & 1 == 0


@inlined
def may_store(rules: Rules, seat: Seat) -> bool:
    return seat.stored_count == 0 or rules.storage != Storage.ONE
