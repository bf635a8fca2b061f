"""While a run lasts, each of its inputs is read once. Saving a file meanwhile changes nothing."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")
_results: ContextVar[dict[Hashable, Any] | None] = ContextVar("snapshot", default=None)


@contextmanager
def snapshot() -> Iterator[None]:
    """One that is begun within another is part of that."""
    outer = _results.get()
    token = _results.set({} if outer is None else outer)
    try:
        yield
    finally:
        _results.reset(token)


def once_per_snapshot(read: Callable[P, R]) -> Callable[P, R]:
    @wraps(read)
    def remembered(*arguments: P.args, **options: P.kwargs) -> R:
        if (results := _results.get()) is None:
            return read(*arguments, **options)
        key = (read, arguments, *options.items())
        if key not in results:
            results[key] = read(*arguments, **options)
        return results[key]

    return remembered
