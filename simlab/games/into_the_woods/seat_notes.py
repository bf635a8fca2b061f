"""What the learner last made of a seat. An option leaves most seats as they were."""

from typing import Annotated

from simlab.compile.jit import inlined
from simlab.engine.records import Record, Single
from simlab.games.into_the_woods.view import FACE_SHIFT, Seat, View
from simlab.players.brain import Count, Inputs, Short
from simlab.players.network import show

#: A hand and its way home show 22 inputs at most.
_MOST_SHOWN = 32
_ODD_FACTOR = 0x2545F4914F6CDD1D
_BITS_OF_MEANING = (1 << FACE_SHIFT) - 1


class Means(Record):
    """What a seat has and wants. Sets of steps are bits."""

    lacks: int
    #: The ingredients that would help, laid over one another.
    wanted: int
    spare_steps: int
    dear_steps: int
    two_spare_steps: int
    #: How far all the spare cards would take it, played one after another.
    spare_range: int
    free_way: int


class Description(Record):
    """Like `Inputs`, but counted from a seat's first input."""

    #: A hash of all that it was worked out from.
    key: int
    count: Count
    indexes: Annotated[list[Short], _MOST_SHOWN]
    amounts: Annotated[list[Single], _MOST_SHOWN]


class SeatNotes(Record):
    means: Means
    of_seat: Description
    of_finds: Description


@inlined
def mixed(key: int, part: int) -> int:
    return key * _ODD_FACTOR + part


@inlined
def key_of_seat(seat: Seat, free_way: int) -> int:
    key = mixed(mixed(mixed(seat.level, seat.to_go), seat.stored_count), free_way)
    for kind in range(2):
        key = mixed(key, seat.needs[kind] + seat.stored_needs[kind])
    for place in range(seat.hand.count):
        key = mixed(key, seat.hand.cards[place])
    return key


@inlined
def key_of_finds(table: View) -> int:
    key = table.discards.shows & _BITS_OF_MEANING
    for square in range(table.rules.board_length + 1):
        key = mixed(key, table.squares[square].shows & _BITS_OF_MEANING)
    return key


@inlined
def renewed(description: Description, key: int) -> Description:
    description.key, description.count = key, 0
    return description


@inlined
def show_all(inputs: Inputs, first: int, description: Description) -> None:
    for place in range(description.count):
        show(inputs, first + description.indexes[place])
