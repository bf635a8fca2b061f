"""The fields of any object, whether it keeps them in a dictionary or in slots."""

from typing import Any


def fields_of(value: Any) -> dict[str, Any]:
    if own := getattr(type(value), "simlab_fields", None):  # it has plumbing that is no part of it
        return dict(own(value))
    state: Any = object.__getstate__(value)
    fields, slots = state if isinstance(state, tuple) else (state, {})
    return {**(fields or {}), **slots}
