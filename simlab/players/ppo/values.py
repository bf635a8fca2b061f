"""What kind of thing a value in a view is, and how to name it alike in every process."""

import dataclasses
import inspect
import random
from collections import deque
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence, Set, ValuesView
from contextlib import suppress
from enum import Enum, auto
from functools import cache, lru_cache
from numbers import Real
from operator import itemgetter
from types import ModuleType, NoneType
from typing import Any, NamedTuple, TypeVar

import numpy as np

from simlab.engine.object_fields import fields_of
from simlab.engine.turn_game import Chance

T = TypeVar("T")
_ATOMS = (Real, str, bytes, NoneType, Enum, np.bool_)
_USUAL_ATOMS = frozenset({int, float, bool, str, NoneType})
_USUAL_KEYS = _USUAL_ATOMS - {NoneType}
#: Reading these would show the chance to come, or nothing of use.
_UNREAD: Any = (
    random.Random,
    Chance,
    np.random.Generator,
    np.random.RandomState,
    ModuleType,
    Callable,
)
_DEEPEST_LABEL = 4
#: A card with more numbers than this is not compared with others by them.
FEW_NUMBERS = 3

#: Those of a game's lists, by name.
Cards = Mapping[str, Mapping[str, Any]]


class Form(Enum):
    ATOM = auto()
    CARD = auto()
    NAMED_TUPLE = auto()
    LIST = auto()
    SERIES = auto()
    ARRAY = auto()
    SET = auto()
    MAPPING = auto()
    OBJECT = auto()
    UNREAD = auto()


class Columns(NamedTuple):
    """A card, or any record that holds nothing but atoms."""

    name: str
    is_named: bool
    words: tuple[tuple[str, str], ...]
    numbers: tuple[tuple[str, float], ...]

    @property
    def compared(self) -> tuple[tuple[str, float], ...]:
        return self.numbers if len(self.numbers) <= FEW_NUMBERS else ()


def by_kind(function: Callable[[type], T]) -> Callable[[type], T]:
    """`cache`, for mypy, which doubts that a class can be hashed."""
    return cache(function)


@by_kind
def is_atom(kind: type) -> bool:
    """An atom is a number or a word."""
    return issubclass(kind, _ATOMS)


def are_atoms(items: Collection[Any]) -> bool:
    return _USUAL_ATOMS.issuperset(map(type, items)) or all(map(is_atom, map(type, items)))


def is_number(value: Any) -> bool:
    return isinstance(value, Real | np.bool_)


def is_ordinary_number(value: Any) -> bool:
    """One that single precision can hold."""
    return is_number(value) and abs(plain(value)) < 1e30


def plain(atom: Any) -> Any:
    """A float or a string. Atoms that Python holds equal, such as 1 and True, give the same."""
    if isinstance(atom, str):
        return str.__str__(atom)
    if isinstance(atom, int):
        return float(max(-1e300, min(atom, 1e300)))
    if is_number(atom):
        return float(atom)
    return str(atom.name) if isinstance(atom, Enum) else repr(atom)


@by_kind
def is_card(kind: type) -> bool:
    """A row of a card list is a dict that can be hashed, and so never changes."""
    return issubclass(kind, dict) and issubclass(kind, Hashable)


@by_kind
def form_of(kind: type) -> Form:
    if is_atom(kind):
        return Form.ATOM
    if is_card(kind):
        return Form.CARD
    if issubclass(kind, tuple) and hasattr(kind, "_fields"):
        return Form.NAMED_TUPLE
    forms: list[tuple[Any, Form]] = [
        (list | tuple, Form.LIST),
        (Set, Form.SET),
        (Mapping, Form.MAPPING),
        (Sequence | deque | ValuesView, Form.SERIES),
        (np.ndarray, Form.ARRAY),
        (_UNREAD, Form.UNREAD),
    ]
    return next((form for kinds, form in forms if issubclass(kind, kinds)), Form.OBJECT)


def columns_of(value: Any, cards: Cards) -> Columns | None:
    """A card's name stands for the card."""
    if isinstance(value, str):
        value = cards.get(value)
    form = form_of(type(value))
    if form == Form.CARD:
        return _columns_of_card(value)
    if form == Form.OBJECT or (form == Form.NAMED_TUPLE and are_atoms(value)):
        return _columns(public_fields(value))
    return _columns(value) if form == Form.MAPPING and "name" in value else None


def _columns(record: Mapping[Any, Any]) -> Columns | None:
    if not are_atoms(record.values()):
        return None
    labelled = ((label_of(key), plain(cell)) for key, cell in record.items() if key != "name")
    cells = sorted(labelled, key=itemgetter(0))
    return Columns(
        label_of(record["name"] if "name" in record else [cell for _, cell in cells]),
        "name" in record,
        tuple((column, cell) for column, cell in cells if isinstance(cell, str) and cell),
        tuple((column, cell) for column, cell in cells if is_ordinary_number(cell)),
    )


_columns_of_card = lru_cache(maxsize=1 << 12)(_columns)


@by_kind
def _is_constant(kind: type) -> bool:
    return is_atom(kind) or is_card(kind)


def is_flat(value: Any) -> bool:
    """Whether it never changes, and whatever is equal to it and of its type reads alike."""
    parts = _parts_if_frozen(value)
    if parts is None:
        return _is_constant(type(value))
    return all(map(_is_constant, set(map(type, parts))))


def fixed_key(value: Any) -> object:
    """Values with equal keys read alike. None for a value that might change."""
    if is_flat(value):
        return type(value), value
    parts = _parts_if_frozen(value)
    if parts is None or isinstance(value, frozenset):
        return None
    keys = tuple([part if type(part) in _USUAL_KEYS else fixed_key(part) for part in parts])
    return None if None in keys else (type(value), keys)


def _parts_if_frozen(value: Any) -> Collection[Any] | None:
    if isinstance(value, tuple | frozenset):
        return value
    names = _frozen_fields(type(value))
    return [getattr(value, name, None) for name in names] if names else None


@by_kind
def _frozen_fields(kind: type) -> tuple[str, ...]:
    declared = vars(kind).get("__dataclass_params__")
    if declared is None or not (declared.frozen and declared.eq):
        return ()
    fields = dataclasses.fields(kind)
    return tuple(field.name for field in fields) if all(f.compare for f in fields) else ()


def label_of(value: Any, depth: int = 0) -> str:
    """A name that is the same in every process, as `repr` is not."""
    if is_atom(type(value)):
        return str(plain(value)).removesuffix(".0")
    if is_card(type(value)):
        return value["name"]
    if depth == _DEEPEST_LABEL or isinstance(value, _UNREAD):
        return "..."
    if isinstance(value, np.ndarray):
        return label_of(value.tolist(), depth)
    if isinstance(value, Sequence):
        return f"({','.join([label_of(item, depth + 1) for item in value])})"
    if isinstance(value, Set):
        return f"({','.join(sorted(label_of(item, depth + 1) for item in value))})"
    fields = value if isinstance(value, Mapping) else public_fields(value)
    pairs = sorted(f"{label_of(key)}:{label_of(item, depth + 1)}" for key, item in fields.items())
    return f"{type(value).__name__}({','.join(pairs)})"


def public_fields(value: Any) -> dict[str, Any]:
    """A private field may hold the whole game, secrets and all. Properties say what it shows."""
    if isinstance(value, tuple):
        return dict(zip(value._fields, value, strict=True))  # type: ignore[attr-defined]
    fields = fields_of(value)
    public = {name: field for name, field in fields.items() if not name.startswith("_")}
    if len(public) < len(fields):
        for name in _properties(type(value)):
            with suppress(Exception):  # it may have no meaning at this point of the game
                public[name] = getattr(value, name)
    return public


@by_kind
def _properties(kind: type) -> list[str]:
    found = inspect.getmembers_static(kind, lambda member: isinstance(member, property))
    return [name for name, _ in found if not name.startswith("_")]
