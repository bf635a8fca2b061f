"""Named state for compiled code: a class of annotations that stands for a NumPy record.

Numba passes a record as one pointer and reads its fields by name, and mypy checks the names.
`Annotated[list[T], n]` is an array of n, and `Annotated[T, dtype]` is stored as that dtype.
A field of type `Any` is left open, for `with_fields` to fill.
"""

import inspect
from collections import defaultdict
from collections.abc import Callable
from functools import cache, partial
from itertools import accumulate
from types import SimpleNamespace
from typing import Annotated, Any, ClassVar, Self, get_args, get_origin

import numpy as np

_SCALARS = {int: np.int64, float: np.float64, bool: np.bool_, Any: np.int64}
#: In bytes. A vector that straddles two of these takes twice as long to read.
CACHE_LINE = 64

#: A number of single precision.
Single = Annotated[float, np.dtype(np.float32)]


class Record:
    dtype: ClassVar[np.dtype]

    def __init_subclass__(cls) -> None:
        fields = inspect.get_annotations(cls)
        hidden = [name for name in fields if hasattr(np.record, name)]
        if hidden:
            raise TypeError(f"{cls.__name__}: NumPy's own attributes would hide {hidden}")
        # NumPy forgets the alignment of nested records, so every field gets whole words.
        formats = [np.dtype(_layout(kind)) for kind in fields.values()]
        *offsets, size = accumulate((-(-f.itemsize // 8) * 8 for f in formats), initial=0)
        layout = {"names": [*fields], "formats": formats, "offsets": offsets, "itemsize": size}
        cls.dtype = np.dtype((np.record, np.dtype(layout, align=True)))  # type: ignore[call-overload]

    @classmethod
    def zeros(cls, count: int = 1) -> Any:
        """The first begins on a cache line."""
        room = np.zeros(count * cls.dtype.itemsize + CACHE_LINE, np.uint8)
        return np.ndarray(count, cls.dtype, room, offset=-room.ctypes.data % CACHE_LINE)

    @classmethod
    def with_fields(cls, **kinds: Any) -> type[Self]:
        fields = inspect.get_annotations(cls) | kinds
        return type(cls.__name__, (Record,), {"__annotations__": fields})

    @classmethod
    def offset_of(cls, *path: str) -> int:
        """Where a field begins, in bytes. Further names lead into nested records."""
        dtype: Any = cls.dtype
        offset = 0
        for name in path:
            dtype, step = dtype.fields[name]
            offset += step
        return offset

    @classmethod
    def in_python(cls) -> Any:
        """An object with the same fields, all zero, for plain Python. Its arrays grow as needed."""
        makers = _makers(cls)  # type: ignore[arg-type]
        return SimpleNamespace(**{name: make() for name, make in makers.items()})


def _layout(kind: Any) -> Any:
    if get_origin(kind) is Annotated:
        element, length = get_args(kind)
        if isinstance(length, np.dtype):
            return length
        return (_layout(get_args(element)[0]), (length,))
    return _SCALARS.get(kind) or kind.dtype


@cache
def _makers(record: type[Record]) -> dict[str, Callable[[], Any]]:
    return {name: _maker(kind) for name, kind in inspect.get_annotations(record).items()}


def _maker(kind: Any) -> Callable[[], Any]:
    if get_origin(kind) is Annotated:
        element, length = get_args(kind)
        if isinstance(length, np.dtype):
            return int
        return partial(defaultdict, _maker(get_args(element)[0]))
    if kind is Any:
        return lambda: None
    return kind if kind in _SCALARS else kind.in_python


def fill(record: Any, **values: Any) -> None:
    """Sets fields by name. An array field may be given fewer values than it has room for."""
    for name, value in values.items():
        if isinstance(value, list):
            record[name][: len(value)] = value
        else:
            record[name] = value
