"""Loads cached code without first setting up Numba's compiler, which takes over half a second.

Like the pipelines, this leans on Numba's internals. The compiler sets itself up if it is needed.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from numba.core.caching import Cache
from numba.core.runtime import rtsys


def _load_only(cache: Any, signature: Any, context: Any) -> Any:
    # Of that set-up, only these two define symbols that finished code may refer to.
    import numba.cpython.hashing  # noqa: F401

    rtsys.initialize(context)
    return cache._load_overload(signature, context)


@contextmanager
def without_compiler() -> Iterator[None]:
    usual, Cache.load_overload = Cache.load_overload, _load_only
    try:
        yield
    finally:
        Cache.load_overload = usual
