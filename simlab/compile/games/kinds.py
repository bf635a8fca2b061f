"""The kinds of value that a compiled game can hold, and the fields that it declares."""

import typing
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from random import Random
from typing import Annotated, Any, ClassVar, get_args, get_origin

from simlab.engine.turn_game import Chance, TurnGame
from simlab.errors import SimlabError

#: One of `int`, `float`, `bool`, `str`, `Random`, `Chance` and an enum, or a class below.
Kind = Any
_SINGLE = (bool, int, float, str)
#: A longer tuple among a game's constants is kept as a list.
_LONGEST_TUPLE = 8
_SAYS_HOW_IT_IS_PLAYED = {"open_information", "plays_for", "tries_skill_tiers"}
_FIELD_KINDS = (
    "A field is an int, float, bool, str, an Enum of whole numbers, a tuple of those, a Random or "
    "the Chance. Or it is a list with its room, as `Annotated[list[int], 52]` or "
    "`Annotated[list[list[int]], 4, 13]`."
)


@dataclass(frozen=True)
class ListKind:
    """Kept as its length, and then room for its items."""

    item: Kind
    room: int


@dataclass(frozen=True)
class TupleKind:
    parts: tuple[Kind, ...]
    #: `tuple`, or a `NamedTuple`.
    form: Any


@dataclass(frozen=True)
class Field:
    name: str
    kind: Kind
    #: In words.
    offset: int


def size_of(kind: Kind) -> int:
    """In words."""
    if isinstance(kind, ListKind):
        return 1 + kind.room * size_of(kind.item)
    return sum(map(size_of, kind.parts)) if isinstance(kind, TupleKind) else 1


def is_enum(kind: Kind) -> bool:
    is_class = isinstance(kind, type) and issubclass(kind, Enum)
    return is_class and all(type(member.value) is int for member in kind)


def is_chance(kind: Kind) -> bool:
    return is_chance(kind.item) if isinstance(kind, ListKind) else kind in (Random, Chance)


def is_plain_value(kind: Kind) -> bool:
    """Whether it cannot change, so that a copy is as good as the thing itself."""
    if isinstance(kind, TupleKind):
        return all(map(is_plain_value, kind.parts))
    return kind in _SINGLE or is_enum(kind)


def in_words(kind: Kind) -> str:
    if isinstance(kind, ListKind):
        return f"list[{in_words(kind.item)}]"
    if isinstance(kind, TupleKind) and kind.form is tuple:
        return f"tuple[{', '.join(map(in_words, kind.parts))}]"
    return (kind.form if isinstance(kind, TupleKind) else kind).__name__


def laid_out(kinds: dict[str, Kind]) -> tuple[Field, ...]:
    fields, offset = [], 0
    for name, kind in kinds.items():
        fields.append(Field(name, kind, offset))
        offset += size_of(kind)
    return tuple(fields)


def declared_fields(rules: type[TurnGame]) -> tuple[Field, ...]:
    try:
        hints = typing.get_type_hints(rules, include_extras=True)
    except (NameError, TypeError) as error:
        raise SimlabError(f"the annotations of its fields cannot be read: {error}.") from None
    kinds = {}
    for name, hint in hints.items():
        is_of_the_class = hint is ClassVar or get_origin(hint) is ClassVar
        if is_of_the_class or name in TurnGame.__annotations__ or name in _SAYS_HOW_IT_IS_PLAYED:
            continue
        hint, *rooms = get_args(hint) if get_origin(hint) is Annotated else (hint,)
        kinds[name] = _declared(hint, rooms)
        if kinds[name] is None:
            raise SimlabError(f"the field `{name}` cannot be compiled. {_FIELD_KINDS}")
        if isinstance(kinds[name], ListKind) and hasattr(rules, name):
            raise SimlabError(f"all games would share the list `{name}`. Set it in `__init__`.")
    return laid_out(kinds)


def _declared(hint: Any, rooms: Sequence[Any]) -> Kind | None:
    if get_origin(hint) is list:
        if not rooms or type(rooms[0]) is not int or rooms[0] < 1:
            return None
        item = _declared(get_args(hint)[0], rooms[1:])
        return item and ListKind(item, rooms[0])
    if rooms:
        return None
    if get_origin(hint) is tuple or hasattr(hint, "_fields"):
        parts = get_args(hint) or tuple(typing.get_type_hints(hint).values())
        kind = TupleKind(tuple(_declared(part, ()) for part in parts), get_origin(hint) or hint)
        return kind if parts and is_plain_value(kind) else None
    return hint if is_plain_value(hint) or is_chance(hint) else None


def kind_of(values: Sequence[Any]) -> Kind | None:
    """The kind that can hold each of them, if there is one."""
    forms = set(map(type, values))
    if forms <= {int, bool} or forms <= {int, float}:
        return float if float in forms else bool if forms == {bool} else int
    form = forms.pop() if len(forms) == 1 else None
    if is_plain_value(form):
        return form
    if not all(isinstance(value, list | tuple | range) for value in values):
        return None
    lengths = set(map(len, values))
    is_short = min(lengths) == max(lengths) and 0 < max(lengths) <= _LONGEST_TUPLE
    if hasattr(form, "_fields") or (form is tuple and is_short):
        parts = tuple(map(kind_of, zip(*values, strict=True)))
        return None if None in parts else TupleKind(parts, form)
    item = kind_of([item for value in values for item in value])
    return item and ListKind(item, max(lengths))
