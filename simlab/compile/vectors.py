"""Arithmetic on vectors of 64 numbers, in vector registers.

Each operation is done in a fixed order and rounds alike on every processor. BLAS would not.
"""

from collections.abc import Callable
from typing import Annotated, Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from simlab.engine.records import Record, Single

WIDTH = 64
_LANES = ir.VectorType(ir.FloatType(), WIDTH)
_ZEROS = _LANES([0.0] * WIDTH)


class Vector(Record):
    of: Annotated[list[Single], WIDTH]


def _load(builder: Any, address: Any) -> Any:
    return builder.load(builder.bitcast(address, _LANES.as_pointer()), align=4)


def _binary(result: Any, generate: Callable[[Any, Any, Any], Any]) -> Any:
    """A function of two vectors. Without a result, it replaces the first."""

    @intrinsic
    def operation(_context: Any, first: Any, second: Any) -> Any:
        def lower(target: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            value = generate(builder, *(_load(builder, address) for address in arguments))
            if result != types.void:
                return value
            builder.store(value, builder.bitcast(arguments[0], _LANES.as_pointer()), align=4)
            return target.get_dummy_value()

        return result(first, second), lower

    return operation


def _where_positive(builder: Any, values: Any, condition: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", condition, _ZEROS), values, _ZEROS)


def _dot(builder: Any, first: Any, second: Any) -> Any:
    terms, count = builder.fmul(first, second), WIDTH
    while count > 1:
        count //= 2
        halves = (range(start, start + count) for start in (0, count))
        masks = (ir.VectorType(ir.IntType(32), count)(list(half)) for half in halves)
        terms = builder.fadd(*(builder.shuffle_vector(terms, terms, mask) for mask in masks))
    return builder.extract_element(terms, ir.IntType(32)(0))


def _greater_bits(builder: Any, first: Any, second: Any) -> Any:
    return builder.bitcast(builder.fcmp_ordered(">", first, second), ir.IntType(WIDTH))


#: (values, condition): sets the values to 0 where the condition is not above 0.
keep_where_positive = _binary(types.void, _where_positive)
dot = _binary(types.float32, _dot)
#: (first, second): a bit for each place at which the first is greater.
greater_bits = _binary(types.int64, _greater_bits)


@intrinsic
def add_scaled(_context: Any, total: Any, row: Any, amount: Any) -> Any:
    """`total += amount * row`, in vector registers. As a plain loop it is several times slower."""

    def generate(target: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        lanes = ir.VectorType(ir.FloatType(), total.size // 4)
        into, added = (builder.bitcast(address, lanes.as_pointer()) for address in arguments[:2])
        one_lane = builder.insert_element(lanes(None), arguments[2], ir.IntType(32)(0))
        first_everywhere = ir.VectorType(ir.IntType(32), lanes.count)(None)
        amounts = builder.shuffle_vector(one_lane, one_lane, first_everywhere)
        scaled = builder.fmul(builder.load(added, align=4), amounts)
        builder.store(builder.fadd(builder.load(into, align=4), scaled), into, align=4)
        return target.get_dummy_value()

    return types.void(total, total, types.float32), generate
