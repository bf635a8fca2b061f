"""Compiled arithmetic that gives Python's answer, or else raises so that Python is asked."""

import ast
import math
import operator
from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.extending import intrinsic, overload, register_jitable

from simlab.compile.numba_pipelines import LINK_ONLY

_WHOLE = (types.Integer, types.Boolean, types.IntEnumMember)
_NUMBER = (*_WHOLE, types.Float)
_BITS = 64
_BEYOND_WHOLE_NUMBERS = 2.0 ** (_BITS - 1)
_SMALL = {"_nrt": False, "forceinline": True, **LINK_ONLY}
#: (builder, left, right): the result, and whether Python's would be another.
Instruction = Callable[[Any, Any, Any], tuple[Any, Any]]


def _raise_if(context: Any, builder: Any, condition: Any) -> None:
    with cgutils.if_unlikely(builder, condition):
        context.call_conv.return_user_exc(builder, ArithmeticError)


@intrinsic
def leave_to_python_if(_typing: Any, condition: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        _raise_if(context, builder, arguments[0])
        return context.get_dummy_value()

    return types.void(types.boolean), generate


def _overflowing(name: str) -> Instruction:
    def instruction(builder: Any, left: Any, right: Any) -> tuple[Any, Any]:
        pair = getattr(builder, f"s{name}_with_overflow")(left, right)
        return builder.extract_value(pair, 0), builder.extract_value(pair, 1)

    return instruction


def _shift_right(builder: Any, bits: Any, places: Any) -> tuple[Any, Any]:
    return builder.ashr(bits, places), builder.icmp_unsigned(">=", places, places.type(_BITS))


def _shift_left(builder: Any, bits: Any, places: Any) -> tuple[Any, Any]:
    shifted = builder.shl(bits, places)
    back, is_too_far = _shift_right(builder, shifted, places)
    return shifted, builder.select(is_too_far, is_too_far, builder.icmp_signed("!=", back, bits))


def _widened(kind: Any) -> Any:
    if kind == types.uint64:
        raise TypingError("a whole number is beyond 63 bits")
    if isinstance(kind, _WHOLE):
        return types.int64
    return types.float64 if isinstance(kind, types.Float) else kind


def _checked(name: str, for_whole_numbers: Instruction | None = None) -> Any:
    """The operator of that name, as a function of (left, right, whether it works in place)."""

    @intrinsic(prefer_literal=True)
    def operate(typing: Any, left: Any, right: Any, in_place: Any) -> Any:
        if not isinstance(in_place, types.Literal):  # Numba's second try, after a refusal
            return None
        kinds = types.unliteral(left), types.unliteral(right)
        if name not in ("and", "or", "xor") or kinds != (types.boolean, types.boolean):
            kinds = _widened(kinds[0]), _widened(kinds[1])
        prefix = "i" if in_place.literal_value and left.mutable else ""
        if prefix and isinstance(left, types.List) and getattr(right, "dtype", None) != left.dtype:
            raise TypingError("a list would take in numbers of another kind")
        function = typing.resolve_value_type(getattr(operator, f"__{prefix}{name}__"))
        usual = function.get_call_type(typing, kinds, {})

        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            given = zip(arguments, signature.args, usual.args, strict=False)
            operands = [context.cast(builder, *operand) for operand in given]
            if for_whole_numbers and kinds == (types.int64, types.int64):
                result, differs = for_whole_numbers(builder, *operands)
                _raise_if(context, builder, differs)
                return result
            return context.get_function(function, usual)(builder, operands)

        return usual.return_type(left, right, in_place), generate

    return operate


multiply = _checked("mul", _overflowing("mul"))


def _compiled_as(choose: Callable[..., Any]) -> Any:
    """`choose` gets the arguments' types and gives the function to compile for them."""

    def stand_in(*_arguments: Any) -> Any:
        raise NotImplementedError("only compiled code calls it")

    overload(stand_in, strict=False, jit_options=LINK_ONLY)(choose)
    return stand_in


def _whole_power(base: Any, exponent: Any, _in_place: Any = False) -> Any:
    leave_to_python_if(not 0 <= exponent < _BITS)
    result = 1
    for _ in range(exponent + 0):
        result = multiply(result, base, False)
    return result


def _fractional_power(base: Any, exponent: Any, _in_place: Any = False) -> Any:
    return finite(math.pow(1.0 * base, 1.0 * exponent))


@_compiled_as
def power(base: Any, exponent: Any, _in_place: Any = False) -> Any:
    if isinstance(base, _WHOLE) and isinstance(exponent, _WHOLE):
        return _whole_power
    if isinstance(base, _NUMBER) and isinstance(exponent, _NUMBER):
        return _fractional_power
    return lambda base, exponent, _in_place=False: base**exponent


def _guard(kinds: Any, is_safe: Callable[[Any], bool]) -> Any:
    """A function that passes its argument on. One of those kinds has to be safe."""
    is_safe = register_jitable(**_SMALL)(is_safe)

    def choose(value: Any) -> Any:
        def guarded(value: Any) -> Any:
            leave_to_python_if(not is_safe(value))
            return value

        return guarded if isinstance(value, kinds) else lambda value: value

    return _compiled_as(choose)


finite = _guard(types.Float, lambda value: math.isfinite(value))
fitting = _guard(types.Float, lambda value: abs(value) < _BEYOND_WHOLE_NUMBERS)
invertible = _guard(types.Boolean, lambda value: False)
positive = _guard(_WHOLE, lambda value: value > 0)
not_negative = _guard(_WHOLE, lambda value: value >= 0)


@register_jitable(**_SMALL)
def rounded(number: Any, digits: int) -> Any:
    """Python rounds the exact decimal, where Numba rounds a product that may be a hair off."""
    scaled = abs(number) * 10.0**digits
    leave_to_python_if(not (scaled < 1e9 and abs(scaled % 1 - 0.5) > 1e-6 and 0 <= digits < 16))
    return round(number, digits)


@_compiled_as
def kept(stored: Any, given: Any) -> Any:
    """A compiled list of whole numbers would take 0.5 for 0."""
    if isinstance(stored, _NUMBER) and isinstance(given, _NUMBER):
        return lambda stored, given: leave_to_python_if(stored != given)
    return lambda stored, given: None


@_compiled_as
def if_set(is_set: Any, value: Any) -> Any:
    def checked(is_set: Any, value: Any) -> Any:
        leave_to_python_if(not is_set)
        return value

    return checked


OPERATORS: dict[type[ast.operator], Any] = {
    ast.Add: _checked("add", _overflowing("add")),
    ast.Sub: _checked("sub", _overflowing("sub")),
    ast.Mult: multiply,
    ast.Div: _checked("truediv"),
    ast.FloorDiv: _checked("floordiv"),
    ast.Mod: _checked("mod"),
    ast.Pow: power,
    ast.LShift: _checked("lshift", _shift_left),
    ast.RShift: _checked("rshift", _shift_right),
    ast.BitAnd: _checked("and"),
    ast.BitOr: _checked("or"),
    ast.BitXor: _checked("xor"),
    ast.MatMult: _checked("matmul"),
}
