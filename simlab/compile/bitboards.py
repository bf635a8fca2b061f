"""Bitboards in compiled code: 128-bit integers, which Numba lacks.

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

_SLOT = np.dtype([("low", np.uint64), ("high", np.uint64)], align=True)
Bitboard = Annotated[int, _SLOT]
_SLOT_TYPE = from_dtype(_SLOT)
_BITS = ir.IntType(128)


def to_slot(bits: int) -> tuple[int, int]:
    return bits & (2**64 - 1), bits >> 64


def from_slot(slot: Any) -> int:
    return int(slot["low"]) | int(slot["high"]) << 64


class _BitboardType(types.Type):
    def unify(self, _context: Any, other: Any) -> Any:
        return self if other == _SLOT_TYPE else None

    def can_convert_from(self, _context: Any, other: Any) -> Any:
        return Conversion.safe if other == _SLOT_TYPE else None


_BITBOARD = _BitboardType("Bitboard")


class Constant(int):
    pass


typeof_impl.register(Constant)(lambda _value, _context: _BITBOARD)
lower_constant(_BitboardType)(lambda _target, _builder, _type, value: _BITS(int(value)))


@register_model(_BitboardType)
class _BitboardModel(models.PrimitiveModel):
    def __init__(self, manager: Any, bits_type: Any) -> None:
        super().__init__(manager, bits_type, _BITS)


@lower_cast(types.Record, _BitboardType)
def _read_slot(_target: Any, builder: Any, _from: Any, _to: Any, slot: Any) -> Any:
    return builder.load(builder.bitcast(slot, _BITS.as_pointer()), align=8)


def _define(operations: tuple[Any, ...], operands: tuple[Any, ...], result: Any, emit: Any) -> None:
    def fits(given: Any, wanted: Any) -> bool:
        if wanted == _BITBOARD:
            return given in (_BITBOARD, _SLOT_TYPE)
        return isinstance(given, types.Integer)

    def unary(first: Any) -> Any:
        return result(*operands) if fits(first, operands[0]) else None

    def binary(first: Any, second: Any) -> Any:
        return result(*operands) if fits(first, operands[0]) and fits(second, operands[1]) else None

    for operation in operations:
        type_callable(operation)(lambda _context: unary if len(operands) == 1 else binary)
        lower_builtin(operation, *operands)(lambda _t, builder, _s, values: emit(builder, *values))


def load(bits: Bitboard) -> Bitboard:
    return bits


def count(bits: Bitboard) -> int:
    return bits.bit_count()


def first(bits: Bitboard) -> int:
    """The lowest bit that is set, of which there must be one."""
    return (bits & -bits).bit_length() - 1


_PAIR, _SHIFT, _WORD = (_BITBOARD, _BITBOARD), (_BITBOARD, types.int64), ir.IntType(64)
_define((operator.and_, operator.iand), _PAIR, _BITBOARD, lambda b, x, y: b.and_(x, y))
_define((operator.or_, operator.ior), _PAIR, _BITBOARD, lambda b, x, y: b.or_(x, y))
_define((operator.invert,), (_BITBOARD,), _BITBOARD, lambda b, x: b.not_(x))
_define((operator.lshift,), _SHIFT, _BITBOARD, lambda b, x, n: b.shl(x, b.zext(n, _BITS)))
_define((operator.rshift,), _SHIFT, _BITBOARD, lambda b, x, n: b.lshr(x, b.zext(n, _BITS)))
_define((operator.eq,), _PAIR, types.boolean, lambda b, x, y: b.icmp_unsigned("==", x, y))
_define((operator.ne,), _PAIR, types.boolean, lambda b, x, y: b.icmp_unsigned("!=", x, y))
_define((bool,), (_BITBOARD,), types.boolean, lambda b, x: b.icmp_unsigned("!=", x, _BITS(0)))
_define(
    (operator.not_,), (_BITBOARD,), types.boolean, lambda b, x: b.icmp_unsigned("==", x, _BITS(0))
)
_define((load,), (_BITBOARD,), _BITBOARD, lambda b, x: x)
_define((count,), (_BITBOARD,), types.int64, lambda b, x: b.trunc(b.ctpop(x), _WORD))
_define(
    (first,), (_BITBOARD,), types.int64, lambda b, x: b.trunc(b.cttz(x, ir.IntType(1)(0)), _WORD)
)


@intrinsic
def store(_context: Any, slot: Any, bits: Any) -> Any:
    def generate(_target: Any, builder: Any, _signature: Any, values: Any) -> None:
        builder.store(values[1], builder.bitcast(values[0], _BITS.as_pointer()), align=8)

    return types.void(_SLOT_TYPE, _BITBOARD), generate
