"""The numbers and words that a view is made of, and the values that can never change."""

import dataclasses
from collections.abc import Callable, Collection, Hashable
from enum import Enum
from functools import cache
from numbers import Real
from types import NoneType
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")
_ATOMS = (Real, str, bytes, NoneType, Enum, np.bool_)
_USUAL_ATOMS = frozenset({int, float, bool, str, NoneType})


def by_kind(function: Callable[[type], T]) -> Callable[[type], T]:
    """`cache`, for mypy, which doubts that a class can be hashed."""
    return cache(function)


@by_kind
def is_atom(kind: type) -> bool:
    return issubclass(kind, _ATOMS)


def are_atoms(items: Collection[Any]) -> bool:
    return _USUAL_ATOMS.issuperset(map(type, items)) or all(map(is_atom, map(type, items)))


def plain(atom: Any) -> Any:
    """A float or a string. Atoms that Python holds equal, such as 1 and True, give the same."""
    if isinstance(atom, Real | np.bool_):
        return float(max(-1e300, min(atom, 1e300))) if isinstance(atom, int) else float(atom)
    if isinstance(atom, str):
        return str.__str__(atom)
    return str(atom.name) if isinstance(atom, Enum) else repr(atom)


@by_kind
def is_card(kind: type) -> bool:
    """A row of a card list is a dict that can be hashed, and so never changes."""
    return issubclass(kind, dict) and issubclass(kind, Hashable)


def fixed_key(value: Any) -> object:
    """Values with equal keys read alike. None for a value that might change."""
    kind = type(value)
    if isinstance(value, tuple):
        fields = value
    elif is_atom(kind) or is_card(kind):
        return kind, value
    elif names := _frozen_fields(kind):
        fields = tuple(getattr(value, name, None) for name in names)
    else:
        return None
    if are_atoms(fields):
        return kind, fields
    keys = tuple(map(fixed_key, fields))
    return None if None in keys else (kind, keys)


def record_key(value: Any) -> object:
    """As `fixed_key`, but only for a card or a record that holds nothing but atoms."""
    kind = type(value)
    if is_card(kind) or (
        hasattr(kind, "_fields") and isinstance(value, tuple) and are_atoms(value)
    ):
        return kind, value
    fields = tuple(getattr(value, name, None) for name in _frozen_fields(kind))
    return (kind, fields) if fields and are_atoms(fields) else None


@by_kind
def _frozen_fields(kind: type) -> tuple[str, ...]:
    declared = vars(kind).get("__dataclass_params__")
    if declared is None or not (declared.frozen and declared.eq):
        return ()
    return tuple(field.name for field in dataclasses.fields(kind))
