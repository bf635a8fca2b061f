"""What a view or a whole game holds, as text that is the same for equal contents."""

import random
from collections import defaultdict, deque
from collections.abc import Callable, Mapping
from enum import Enum
from functools import cache, cached_property, partial
from itertools import chain
from types import ModuleType
from typing import Any

import numpy as np

from simlab.adapters.plain.card import Card
from simlab.engine.object_fields import fields_of
from simlab.engine.turn_game import Chance

ATOMS = frozenset({int, float, bool, str, bytes, complex, range, type(None), Card})
_PLAIN_DEFAULTS = (int, float, bool, str, list, set, dict)
_FORMS: dict[str, Any] = {
    "atom": (Enum, np.generic),
    "list": (list, tuple, deque),
    "set": (set, frozenset),
    "mapping": Mapping,
    "array": np.ndarray,
    "chance": (random.Random, Chance, np.random.Generator, np.random.RandomState),
    "code": (type, ModuleType, Callable),
}
_DEEPEST = 8


def contents(value: Any) -> str:
    """Leaves out the state of chance streams."""
    if type(value) in ATOMS:
        return repr(value)
    linked: dict[int, Any] = {}
    text, others, done = _text(value, (), linked), set(), {id(value)}
    while linked:
        key, other = linked.popitem()
        if key not in done:
            done.add(key)
            others.add(_text(other, (), linked))
    return f"{text} with {', '.join(sorted(others))}" if others else text


def _text(value: Any, within: tuple[Any, ...], linked: dict[int, Any]) -> str:
    """On a board whose spaces know their neighbours, there is no end of ways to each space.

    So what lies within its own kind, or very deep, is put in `linked`, to be told once.
    """
    kind = type(value)
    if kind in ATOMS:
        return repr(value)
    form = _form_of(kind)  # type: ignore[arg-type]
    if form == "list" and ATOMS.issuperset(map(type, value)):
        return repr(list(value))
    if form == "atom":
        return repr(value)
    if form == "chance":
        return "chance"
    if form == "code":
        return getattr(value, "__name__", kind.__name__)
    if id(value) in map(id, within):
        return "..."
    if len(within) >= _DEEPEST or (form == "object" and kind in map(type, within)):
        linked[id(value)] = value
        return _label(value)
    within = (*within, value)
    if form == "list":
        return f"[{', '.join([_text(item, within, linked) for item in value])}]"
    if form == "set":
        return f"{{{', '.join(sorted([_text(item, within, linked) for item in value]))}}}"
    if form == "array":
        return _text(value.tolist(), within, linked)
    if form == "mapping":
        return _pairs(_without_blanks(value), within, linked)
    if fields := _without_caches(value):
        return kind.__name__ + _pairs(fields, within, linked)
    return repr(value) if kind.__repr__ is not object.__repr__ else kind.__name__


@cache
def _form_of(kind: type) -> str:
    return next((form for form, kinds in _FORMS.items() if issubclass(kind, kinds)), "object")


def _pairs(items: Mapping[Any, Any], within: tuple[Any, ...], linked: dict[int, Any]) -> str:
    if ATOMS.issuperset(map(type, chain(items, items.values()))):
        pairs = [f"{key!r}: {item!r}" for key, item in items.items()]
    else:
        text = partial(_text, within=within, linked=linked)
        pairs = [f"{text(key)}: {text(item)}" for key, item in items.items()]
    return f"{{{', '.join(sorted(pairs))}}}"


def _label(value: Any) -> str:
    """By the numbers and words that it holds itself."""
    fields = value if isinstance(value, Mapping) else _without_caches(value)
    atoms = (repr(pair) for pair in fields.items() if ATOMS.issuperset(map(type, pair)))
    return f"{type(value).__name__}({', '.join(sorted(atoms))})"


def _without_blanks(items: Mapping[Any, Any]) -> Mapping[Any, Any]:
    """Merely looking a key up adds it to a `defaultdict`."""
    if isinstance(items, defaultdict) and items.default_factory in _PLAIN_DEFAULTS:
        blank: Any = items.default_factory()
        return {k: v for k, v in items.items() if type(v) is not type(blank) or v != blank}
    return items


def _without_caches(value: Any) -> dict[str, Any]:
    return {
        name: item
        for name, item in fields_of(value).items()
        if not isinstance(getattr(type(value), name, None), cached_property)
    }
