"""A designer's view or option, of whatever type, in words for a reader."""

from collections.abc import Collection, Mapping, Set
from dataclasses import fields, is_dataclass
from enum import Enum
from typing import Any

import numpy as np

from simlab.adapters.plain.card import Card
from simlab.steps import Row

_MOST_DEPTH, _MOST_LETTERS = 5, 3000
_SMALLEST_GRID = 3
_NOTHING, _BLANK = "none", '""'


def rows_of(view: Any) -> list[Row]:
    """A row for each of its fields, or for each part of a tuple of collections."""
    parts = _named_parts(view)
    if not parts and isinstance(view, tuple) and any(map(_is_several, view)):
        parts = {f"part {place}": part for place, part in enumerate(view, start=1)}
    return [Row(label, value_in_words(part)) for label, part in (parts or {"": view}).items()]


def option_in_words(option: Any) -> str:
    """A card comes with its cells, since a person has no card to look at."""
    cells = {}
    if isinstance(option, Card):
        cells = dict(option)
    elif is_dataclass(option) or isinstance(option, tuple):
        cells = _named_parts(option)
    name = cells.pop("name", None)
    said = [f"{key} {words}" for key, cell in cells.items() if (words := _words(cell, 1)) != _BLANK]
    return f"{name} ({', '.join(said)})" if name and said else str(option)


def value_in_words(value: Any) -> str:
    text = _words(value)
    return text if len(text) <= _MOST_LETTERS else f"{text[:_MOST_LETTERS]}..."


def _is_several(value: Any) -> bool:
    return isinstance(value, Collection) and not isinstance(value, str | bytes | Card)


def _is_grid(value: Any) -> bool:
    lengths = {len(line) if _is_several(line) else 0 for line in value}
    return len(lengths) == 1 and min(len(value), *lengths) >= _SMALLEST_GRID


def _has_own_words(value: Any) -> bool:
    return type(value).__str__ is not object.__str__


def _named_parts(value: Any) -> dict[str, Any]:
    if _has_own_words(value):
        return {}
    if isinstance(value, Mapping):
        return {_words(key): part for key, part in value.items()}
    if is_dataclass(value):
        names = [field.name for field in fields(value)]
    elif isinstance(value, tuple):
        names = list(getattr(value, "_fields", ()))
    else:
        kind = type(value)
        properties = (name for name, member in vars(kind).items() if isinstance(member, property))
        names = [*getattr(value, "__dict__", ()), *getattr(kind, "__slots__", ()), *properties]
    public = (name for name in names if not name.startswith("_") and hasattr(value, name))
    return {name.replace("_", " "): getattr(value, name) for name in public}


def _words(value: Any, depth: int = 0) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if value is None:
        return _NOTHING
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:g}"
    if isinstance(value, Enum):
        return str(value.name).lower().replace("_", " ")
    if _has_own_words(value) or isinstance(value, int):
        return str(value).rstrip() or _BLANK
    if depth == _MOST_DEPTH:
        return "..."
    if parts := _named_parts(value):
        items = [f"{name}: {_words(part, depth + 1)}" for name, part in parts.items()]
    elif _is_several(value):
        items = [_words(part, depth + 1) for part in value]
        if isinstance(value, Set):
            items.sort(key=lambda item: (len(item), item) if item.isdigit() else (0, item))
        elif depth == 0 and _is_grid(value):
            return "\n".join(items)
    else:
        return type(value).__name__
    return f"({', '.join(items)})" if depth else ", ".join(items) or _NOTHING
