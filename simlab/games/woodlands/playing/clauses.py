"""House rules as the compiled game reads them: a table of clauses, and what they have done."""

from typing import Annotated

from simlab.engine.records import Record
from simlab.games.woodlands.board import MAX_PLAYERS
from simlab.games.woodlands.limits import MAX_CLAUSES
from simlab.games.woodlands.view import Effect, Gain, Option

#: Of one game, for its replay. Any more still happen, but go untold.
MAX_HAPPENINGS = 4000
#: The bit after those of the cards' effects.
CHALICE = len(Effect)


class Clause(Record):
    #: A `When`, a place in `EFFECTS`, and a `Target`.
    when: int
    effect: int
    target: int
    amount: int
    #: For a function that serves several effects: the gem's colour, or the affliction's bit.
    which: int
    #: It is for this seat, this slot of the line-up, or holders of this kind of card; or `NONE`.
    seat: int
    slot: int
    kind: int
    #: What policies are told of it: in their view, and when they aim it.
    gain: Gain
    aim: Option


class Happening(Record):
    clause: int
    chapter: int
    holder: int
    seat: int
    change: int
    after_building: bool
    chain_stopped: bool


class Burdens(Record):
    """What awaits a seat in the chapters still to be built."""

    seconds: int
    #: By an affliction's bit: the last chapter in which it acts.
    until: Annotated[list[int], CHALICE + 1]


class House(Record):
    count: int
    clauses: Annotated[list[Clause], MAX_CLAUSES]
    burdens: Annotated[list[Burdens], MAX_PLAYERS]
    #: The first chapter whose building has not begun.
    next_chapter: int
    #: Seats take their turn from this one, which goes by lot, in case the cards run out.
    first_seat: int
    #: Sets of seats, as they stood before the clauses now firing.
    leaders: int
    trailers: int
    #: Whose clause is firing, and how many cards in a row have led to it.
    holder: int
    depth: int
    #: The clause whose chain of cards was last stopped, or `NONE`.
    stopped: int
    happening_count: int
    happenings: Annotated[list[Happening], MAX_HAPPENINGS]
