"""Whole numbers as sets of up to 63 members."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, overload


def bit_count(bits: int) -> int:
    return int(bits).bit_count()


def lowest_bit(bits: int) -> int:
    """The index of the lowest set bit, of which there must be one."""
    return highest_bit(bits & -bits)


def highest_bit(bits: int) -> int:
    """The index of the highest set bit; -1 if there is none."""
    return int(bits).bit_length() - 1


def _compile_as(function: Any, instruction: Any) -> None:
    @intrinsic
    def lowered(_context: Any, bits: Any) -> Any:
        def generate(_target: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            zero_is_poison = ir.IntType(1)(0)
            return instruction(builder, arguments[0], zero_is_poison)

        return types.int64(types.int64), generate

    overload(function, strict=False, jit_options={"forceinline": True, "_nrt": False})(
        lambda bits: lambda bits: lowered(bits)
    )


_compile_as(bit_count, lambda builder, bits, _flag: builder.ctpop(bits))
_compile_as(lowest_bit, lambda builder, bits, flag: builder.cttz(bits, flag))
_compile_as(
    highest_bit, lambda builder, bits, flag: builder.sub(bits.type(63), builder.ctlz(bits, flag))
)
