"""Sets of fields in compiled code: 128-bit integers, which Numba lacks, and flood fills on them.

They take `& | ~ << >> == !=` and truth tests. A record keeps one in a slot of two words, which
the operators read by themselves; `store` writes it, and `load` takes a copy.
"""

import operator
from typing import Annotated, Any

import numpy as np
from llvmlite import ir
from numba import from_dtype, types
from numba.core.imputils import lower_constant
from numba.core.typeconv import Conversion
from numba.extending import (
    intrinsic,
    lower_builtin,
    lower_cast,
    models,
    register_model,
    type_callable,
    typeof_impl,
)

from simlab.engine.bots import Stream
from simlab.engine.chance import below
from simlab.engine.compiling import inlined
from simlab.games.woodlands import board
from simlab.games.woodlands.board import ROW

_SLOT = np.dtype([("low", np.uint64), ("high", np.uint64)], align=True)
Fields = Annotated[int, _SLOT]
_SLOT_TYPE = from_dtype(_SLOT)
_BITS = ir.IntType(128)


def to_slot(bits: int) -> tuple[int, int]:
    return bits & (2**64 - 1), bits >> 64


def from_slot(slot: Any) -> int:
    return int(slot["low"]) | int(slot["high"]) << 64


class _FieldsType(types.Type):
    def unify(self, _context: Any, other: Any) -> Any:
        return self if other == _SLOT_TYPE else None

    def can_convert_from(self, _context: Any, other: Any) -> Any:
        return Conversion.safe if other == _SLOT_TYPE else None


_FIELDS = _FieldsType("Fields")


class _Constant(int):
    pass


EVERYWHERE = _Constant(board.BOARD)
NOWHERE: Fields = _Constant(0)
_FIRST_FIELD = _Constant(1)
typeof_impl.register(_Constant)(lambda _value, _context: _FIELDS)
lower_constant(_FieldsType)(lambda _target, _builder, _type, value: _BITS(int(value)))


@register_model(_FieldsType)
class _FieldsModel(models.PrimitiveModel):
    def __init__(self, manager: Any, fields_type: Any) -> None:
        super().__init__(manager, fields_type, _BITS)


@lower_cast(types.Record, _FieldsType)
def _read_slot(_target: Any, builder: Any, _from: Any, _to: Any, slot: Any) -> Any:
    return builder.load(builder.bitcast(slot, _BITS.as_pointer()), align=8)


def _define(operations: tuple[Any, ...], operands: tuple[Any, ...], result: Any, emit: Any) -> None:
    def fits(given: Any, wanted: Any) -> bool:
        if wanted == _FIELDS:
            return given in (_FIELDS, _SLOT_TYPE)
        return isinstance(given, types.Integer)

    def unary(first: Any) -> Any:
        return result(*operands) if fits(first, operands[0]) else None

    def binary(first: Any, second: Any) -> Any:
        return result(*operands) if fits(first, operands[0]) and fits(second, operands[1]) else None

    for operation in operations:
        type_callable(operation)(lambda _context: unary if len(operands) == 1 else binary)
        lower_builtin(operation, *operands)(lambda _t, builder, _s, values: emit(builder, *values))


def load(fields: Fields) -> Fields:
    return fields


def count(fields: Fields) -> int:
    return fields.bit_count()


def first(fields: Fields) -> int:
    """The first field in reading order, of which there must be one."""
    return (fields & -fields).bit_length() - 1


_PAIR, _SHIFT, _WORD = (_FIELDS, _FIELDS), (_FIELDS, types.int64), ir.IntType(64)
_define((operator.and_, operator.iand), _PAIR, _FIELDS, lambda b, x, y: b.and_(x, y))
_define((operator.or_, operator.ior), _PAIR, _FIELDS, lambda b, x, y: b.or_(x, y))
_define((operator.invert,), (_FIELDS,), _FIELDS, lambda b, x: b.not_(x))
_define((operator.lshift,), _SHIFT, _FIELDS, lambda b, x, n: b.shl(x, b.zext(n, _BITS)))
_define((operator.rshift,), _SHIFT, _FIELDS, lambda b, x, n: b.lshr(x, b.zext(n, _BITS)))
_define((operator.eq,), _PAIR, types.boolean, lambda b, x, y: b.icmp_unsigned("==", x, y))
_define((operator.ne,), _PAIR, types.boolean, lambda b, x, y: b.icmp_unsigned("!=", x, y))
_define((bool,), (_FIELDS,), types.boolean, lambda b, x: b.icmp_unsigned("!=", x, _BITS(0)))
_define(
    (operator.not_,), (_FIELDS,), types.boolean, lambda b, x: b.icmp_unsigned("==", x, _BITS(0))
)
_define((load,), (_FIELDS,), _FIELDS, lambda b, x: x)
_define((count,), (_FIELDS,), types.int64, lambda b, x: b.trunc(b.ctpop(x), _WORD))
_define((first,), (_FIELDS,), types.int64, lambda b, x: b.trunc(b.cttz(x, ir.IntType(1)(0)), _WORD))


@intrinsic
def store(_context: Any, slot: Any, fields: Any) -> Any:
    def generate(_target: Any, builder: Any, _signature: Any, values: Any) -> None:
        builder.store(values[1], builder.bitcast(values[0], _BITS.as_pointer()), align=8)

    return types.void(_SLOT_TYPE, _FIELDS), generate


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
