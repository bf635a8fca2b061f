"""A game in progress: the table that players see, and what only the engine knows."""

from enum import IntEnum
from typing import Annotated

from simlab.compile.jit import inlined
from simlab.engine.bots import Stream
from simlab.engine.records import Record
from simlab.games.into_the_woods.house_rules.records import Effects, HouseRules
from simlab.games.into_the_woods.limits import (
    MAX_CARDS,
    MAX_CHARACTERS,
    MAX_PILE,
    MAX_PLAYERS,
    MAX_VARIANTS,
)
from simlab.games.into_the_woods.seat_notes import SeatNotes
from simlab.games.into_the_woods.view import NO_CARD, Option, View

NOBODY = -1
MAX_OPTIONS = MAX_CARDS + MAX_PILE + MAX_PLAYERS
#: More than one decision can cause.
MAX_EVENTS = 128
#: An option's tag is the bit of its `Action`, but advancing to a level has this bit plus the level.
FIRST_LEVEL_TAG = 16


class Chance(IntEnum):
    """Each source of chance has its own stream, so that changing one leaves the others alone."""

    SHUFFLE = 0
    CHARACTERS = 1
    STEAL = 2
    CHOICE = 3
    STUDY = 4
    EFFECT = 5


class Happening(IntEnum):
    DEALT = 0
    DREW = 1
    TOOK = 2
    TOOK_AT_ALTAR = 3
    STOLE = 4
    MOVED_WITH = 5
    DRANK = 6
    DISCARDED = 7
    STORED = 8
    ADVANCED = 9
    MEDDLED = 10
    BLOCKED = 11
    OVERSHOT = 12
    FREE_STEP = 13
    REDEALT = 14
    RESHUFFLED = 15
    FOUND_NO_CARD = 16
    EFFECT = 17
    RECEIVED = 18
    LAID = 19


HAPPENINGS = len(Happening)


class Event(Record):
    deal: int
    turn: int
    seat: int
    happening: int
    card: int
    #: The seat robbed, blocked or swapped with, or `NOBODY`. For an EFFECT, its rule.
    other: int


class Turn(Record):
    deal: int
    number: int
    seat: int
    level: int
    start: int
    end: int
    steps: int
    blocked: bool
    hand_size: int


class Tally(Record):
    of: Annotated[list[int], HAPPENINGS]


class Recipe(Record):
    needs: Annotated[list[int], 2]
    identity: int


class Box(Record):
    """The components, which no game changes."""

    card_count: int
    cards: Annotated[list[int], MAX_CARDS]
    identities: Annotated[list[int], MAX_CARDS]
    recipe_count: int
    recipes: Annotated[list[Recipe], MAX_CHARACTERS]
    #: Tells a learner which rules and cards differ from the shipped ones.
    variant_count: int
    variants: Annotated[list[int], MAX_VARIANTS]
    house: HouseRules


class Game(Record):
    """A copy to try moves on gets all fields as far as the deck. Put new state before `table`."""

    deal: int
    key: int
    shuffles: int
    steals: int
    #: Cards drawn or stolen: the times that luck has played a part.
    surprises: int
    over: bool
    #: The sole winner, or `NOBODY`.
    winner: int
    #: Sets of seats: those that have come home, and the best of them by the tie-break.
    home: int
    winners: int
    best_merit: int
    #: Whether any moment of the game may have to wait for effects, or for discards.
    has_house_rules: bool
    characters: Annotated[list[int], MAX_PLAYERS]
    #: The tags that each seat may not use.
    forbidden: Annotated[list[int], MAX_PLAYERS]

    #: The `Decision` that the turn has come to. Effects and discarding down interrupt it.
    stage: int
    turn: Turn
    #: Played this turn, and not yet on the discard pile.
    played_card: int
    played_potion: int
    stopped_in_village: bool
    refill_is_owed: bool
    entered_altar: bool
    entered_village: bool
    #: The last `Action` of this turn's taking, or PASS.
    taken_by: int
    is_interrupted: bool
    meddlers_asked: int
    meddler: int
    has_meddled: Annotated[list[int], MAX_PLAYERS]

    table: View
    #: The top card is the last.
    deck: Annotated[list[int], MAX_CARDS]
    #: A copy gets these too, if there are house rules.
    effects: Effects

    box: Box
    sort_keys: Annotated[list[int], 2 * MAX_CARDS]
    option_count: int
    options: Annotated[list[Option], MAX_OPTIONS]
    choice_luck: Annotated[list[Stream], MAX_PLAYERS]

    tallies: Annotated[list[Tally], MAX_PLAYERS]
    keeps_events: bool
    event_count: int
    events: Annotated[list[Event], MAX_EVENTS]
    #: The turn that the last decision ended, if its `number` is not 0.
    ended_turn: Turn
    #: Of whichever position was last described in this record.
    seat_notes: Annotated[list[SeatNotes], MAX_PLAYERS]


@inlined
def note(game: Game, seat: int, happening: int, card: int = NO_CARD, other: int = NOBODY) -> None:
    game.tallies[seat].of[happening] += 1
    if game.keeps_events and game.event_count < MAX_EVENTS:
        event = game.events[game.event_count]
        event.deal, event.turn, event.seat = game.deal, game.turn.number, seat
        event.happening, event.card, event.other = happening, card, other
        game.event_count += 1
