"""The records of a seat that chooses."""

from typing import Annotated

from simlab.engine.records import Record
from simlab.engine.turns import MAX_SEATS

#: In one decision of a compiled game. A plain game has no limit.
MAX_OPTIONS = 1024


class Stream(Record):
    key: int
    drawn: int


class Callback(Record):
    #: In compiled code the address of a C function, or 0 for none.
    function: int
    #: The address of what it gets as its third argument.
    dials: int


class Bot(Record):
    #: Values one option from the view.
    policy: Callback
    #: Gets the game and the `Mind`, and revalues all options by trying moves on a redrawn copy.
    thinker: Callback
    #: If set, it gives the index of the option that the thinker would value most, and sooner.
    #: With -1 it leaves the decision to the thinker.
    picker: Callback
    mistakes: float
    #: Its orders: the tags that it may not use, must use when it can, and must use once.
    forbidden: int
    required: int
    required_once: int


class Mind(Record):
    """The decision at hand."""

    deal: int
    players: int
    seat: int
    #: Each seat's forbidden tags, which all know.
    forbidden: Annotated[list[int], MAX_SEATS]
    #: The tags that each seat has yet to use once.
    pending: Annotated[list[int], MAX_SEATS]
    #: Whether a replay will show the values.
    explains: bool
    #: Whether the last choice was made at random, by the dial `mistakes`.
    slipped: bool
    #: The value of each option; not a number for a forbidden one.
    values: Annotated[list[float], MAX_OPTIONS]
    #: The options that share the best value.
    tied: Annotated[list[int], MAX_OPTIONS]
