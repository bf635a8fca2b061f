"""What a Woodlands policy sees: the scores, its own belief about its board, and the clock.

It never sees the treasure deck's order, its rivals' boards, or what it has misread. Seats
count from 0 here.
"""

from enum import IntEnum
from typing import Annotated

from simlab.compile.jit import inlined, rule
from simlab.engine.records import Record
from simlab.games.woodlands.board import MAX_PLAYERS

RED, BLUE, GREEN, YELLOW, WHITE = range(5)
SET_SIZE = 4
NO_GEM = -1


class Action(IntEnum):
    #: End the chapter with these points and this loot. Asked about real walks when scoring, and
    #: about imagined ones beforehand, to learn what to build for.
    SCORE = 0
    GRAB_TIMER = 1
    KEEP_BUILDING = 2
    #: Play a treasure card on a seat.
    AIM_CARD = 3
    #: Name the colour that all rivals must give back.
    NAME_COLOUR = 4


class Effect(IntEnum):
    """A treasure card's effect. Those from `UPSIDE_DOWN` on act in the next chapter."""

    BLANK = 0
    RED_GEM = 1
    BLUE_GEM = 2
    GREEN_GEM = 3
    YELLOW_GEM = 4
    RETURN_GEM = 5
    UPSIDE_DOWN = 6
    QUARTER_TURN = 7
    WEAKER_HAND = 8
    TILE_BACKS = 9
    IMMUNITY = 10
    DENSE_FOREST = 11
    TREASURE_FOREST = 12
    HAUNTED_FOREST = 13
    DWARVEN_FOREST = 14


class Rules(Record):
    timer_seconds: float
    chalice_penalty: int
    gem_points: int
    set_bonus: int
    many_whites_per_set: bool


class Gain(Record):
    """What the rules in play give a seat at some moment. A loss is negative."""

    points: int
    #: Of any colour, white included.
    gems: int
    keys: int
    cards: int
    #: Of building, in the next chapter.
    seconds: int


class Seat(Record):
    #: Chapter points so far, and any from house rules.
    points: int
    #: By colour, `WHITE` last.
    gems: Annotated[list[int], WHITE + 1]
    #: By colour: cards that count as gems at the end.
    gem_cards: Annotated[list[int], WHITE + 1]
    keys: int
    owes_chalice: bool
    #: Plays on the backs of the tiles, unless a card says otherwise.
    uses_backs: bool
    #: It began this chapter so much earlier than 0 s, or later if negative.
    extra_seconds: int
    #: What it would gain by grabbing the timer. As printed, a gem.
    for_timer: Gain
    #: What it would gain by leading before a chapter, apart from the chalice.
    for_leading: Gain
    #: What it would gain by being last before a chapter.
    for_trailing: Gain


class View(Record):
    me: int
    players: int
    #: From 1.
    chapter: int
    chapters: int
    #: This chapter's, without gems or expert goals.
    max_points: int
    #: In later chapters.
    chests_ahead: int
    #: Since the chapter began.
    seconds: float
    #: Spent thinking since the player last thought of a better layout.
    seconds_without_progress: float
    #: What the player thinks the board scores as it lies.
    believed_points: int
    rules: Rules
    seats: Annotated[list[Seat], MAX_PLAYERS]


class Option(Record):
    """For a house rule, points, gems, keys and cards are what its target would gain."""

    #: An `Action`.
    action: int
    #: SCORE: the chapter's points.
    points: int
    #: SCORE: gems gained by colour; negative if stolen.
    gems: Annotated[list[int], WHITE + 1]
    #: SCORE: keys gained less keys spent.
    keys: int
    #: SCORE: treasure cards drawn.
    cards: int
    #: AIM_CARD: an `Effect`; `BLANK` for a house rule's effect that no printed card has.
    effect: int
    #: AIM_CARD, or NAME_COLOUR for a house rule: the seat.
    target: int
    #: NAME_COLOUR: `GREEN` or `YELLOW`.
    colour: int
    #: AIM_CARD, NAME_COLOUR: a house rule asks, and not a printed card.
    is_house_rule: bool
    #: AIM_CARD for a house rule: the effect is good for its target.
    helps: bool


@inlined
def owned(seat: Seat, colour: int) -> int:
    """Gems of that colour at the final count, cards included."""
    return seat.gems[colour] + seat.gem_cards[colour]


@rule
def gem_points(rules: Rules, seat: Seat, colour: int = NO_GEM, change: int = 0) -> int:
    """What the seat's gems would score at the end, with `change` more of one colour."""
    sets = gems = 0
    while True:
        gems = usable = 0
        for kind in range(WHITE + 1):
            held = max(0, owned(seat, kind) + (change if kind == colour else 0))
            gems += held
            usable += held if kind == WHITE and rules.many_whites_per_set else min(held, sets + 1)
        if usable < SET_SIZE * (sets + 1):
            return gems * rules.gem_points + sets * rules.set_bonus
        sets += 1


@inlined
def total_score(rules: Rules, seat: Seat) -> int:
    return seat.points + gem_points(rules, seat, NO_GEM, 0)
