"""Sets of the board's fields in compiled code, and flood fills on them."""

from simlab.compile.bitboards import (
    Bitboard,
    Constant,
    count,
    first,
    from_slot,
    load,
    store,
    to_slot,
)
from simlab.compile.chance import below
from simlab.compile.jit import inlined
from simlab.engine.bots import Stream
from simlab.games.woodlands import board
from simlab.games.woodlands.board import ROW

__all__ = ["count", "first", "from_slot", "load", "store", "to_slot"]

Fields = Bitboard
EVERYWHERE = Constant(board.BOARD)
NOWHERE: Fields = Constant(0)
_FIRST_FIELD = Constant(1)


@inlined
def only(field: int) -> Fields:
    return _FIRST_FIELD << field


@inlined
def widened(area: Fields) -> Fields:
    """The area and the fields next to it, not diagonally. It may spill over the board's edge."""
    return area | area << 1 | area >> 1 | area << ROW | area >> ROW


@inlined
def flood(start: Fields, ground: Fields) -> Fields:
    """All of `ground` that is connected to a field of `start` lying on it."""
    area = start & ground
    while True:
        grown = widened(widened(area) & ground) & ground  # two steps a pass: fewer branches
        if grown == area:
            return area
        area = grown


@inlined
def any_of(fields: Fields, luck: Stream) -> Fields:
    """One of the fields at random, of which there must be one."""
    if count(fields) > 1:
        for _ in range(below(luck, count(fields))):
            fields &= ~only(first(fields))
    return only(first(fields))
