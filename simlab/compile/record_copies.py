"""Copies of records, in compiled code that allocates nothing."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


@intrinsic
def record_copy(_context: Any, record: Any) -> Any:
    """A copy of the record on the caller's stack."""

    def generate(_target: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        room = cgutils.alloca_once(builder, ir.IntType(64), size=record.size // 8 + 1)
        copy = builder.bitcast(room, arguments[0].type)
        cgutils.raw_memcpy(builder, copy, arguments[0], ir.IntType(64)(record.size), 1)
        return copy

    return record(record), generate


@intrinsic
def copy_first_bytes(_context: Any, into: Any, record: Any, count: Any) -> Any:
    def generate(target: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        cgutils.raw_memcpy(builder, *arguments, 1)
        return target.get_dummy_value()

    return types.void(record, record, types.int64), generate
