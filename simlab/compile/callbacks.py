"""How a compiled engine asks a policy for an option's value.

A policy reaches the engine as the address of a C function of (view, option, dials). Compiled
and interpreted policies look the same that way, so one cached engine plays both.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from simlab.compile.jit import inlined
from simlab.engine.bots import Callback


@intrinsic
def call_at(_context: Any, function: Any, view: Any, option: Any, dials: Any) -> Any:
    def generate(_target: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        address, view_pointer, option_pointer, dials_address = arguments
        dials_pointer = builder.inttoptr(dials_address, view_pointer.type)
        pointers = [view_pointer, option_pointer, dials_pointer]
        shape = ir.FunctionType(ir.DoubleType(), [pointer.type for pointer in pointers])
        return builder.call(builder.inttoptr(address, shape.as_pointer()), pointers)

    return types.float64(types.int64, view, option, types.int64), generate


@inlined
def consult(callback: Callback, view: Any, option: Any) -> float:
    """The option's value; not a number if the policy failed."""
    return call_at(callback.function, view, option, callback.dials)


@intrinsic
def floats_at(_typing: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[0], context.get_value_type(signature.return_type))

    return types.CPointer(types.float64)(types.int64), generate
