"""Numba's types for what a game keeps in words."""

from random import Random
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.errors import TypingError
from numba.extending import models, register_model

from simlab.compile.games.kinds import Field, Kind, ListKind, TupleKind, in_words
from simlab.compile.user_files import MARKS
from simlab.engine.turn_game import Chance

WORD = ir.IntType(64)
WHOLE = (types.Integer, types.Boolean, types.IntEnumMember)
#: `game.goal = 3` is compiled as `game.goal__place[0] = 3`, since Numba would let 0.5 pass for 0.
PLACE = "__place"
ONLY_PLAY_CHANGES = (
    "only `__init__`, `give`, `play` and `redraw` may change the game or draw on chance"
)


def refusal(reason: str) -> TypingError:
    return TypingError(reason.join(MARKS))


class Text(types.Type):
    """A `str`, known by its word. It can be compared for equality, and that is all."""


class Narration(types.Type):
    """Text that is put together in play. Only replays show it, so compiled code leaves it out."""

    def unify(self, _typing: Any, other: Any) -> Any:
        return self if isinstance(other, Text) else None


TEXT, NARRATION = Text("str"), Narration("f-string")


class Pointer(types.Type):
    """Points at words. Through a fixed one, nothing can be changed."""

    def __init__(self, kind: Any, is_fixed: bool = False) -> None:
        self.kind, self.is_fixed = kind, is_fixed
        super().__init__(self.label())

    def label(self) -> str:
        return in_words(self.kind)

    @property
    def key(self) -> Any:
        return self.kind, self.is_fixed

    @property
    def mangling_args(self) -> Any:
        """Machine code is looked up by name, so the name must tell layouts apart."""
        return f"{type(self).__name__}{self.key}", ()


class StoredList(Pointer, types.IterableType):
    mutable = True

    @property
    def item(self) -> Any:
        return type_of(self.kind.item, self.is_fixed)

    @property
    def iterator_type(self) -> Any:
        return StoredIterator(self)


class StoredIterator(types.SimpleIteratorType):
    def __init__(self, items: StoredList) -> None:
        self.items = items
        super().__init__(f"iter({items.key})", items.item)

    @property
    def key(self) -> Any:
        return self.items


class Fields(Pointer):
    """A game, or its settings. The kind is a tuple of `Field`."""

    def label(self) -> str:
        return "the game"

    def field(self, name: str) -> Field | None:
        return next((field for field in self.kind if field.name == name), None)


class Place(Pointer):
    """One field, about to be written."""


class Dice(Pointer):
    """A stream of chance."""


class Chances(Pointer):
    """The `Chance`."""


@register_model(Text)
@register_model(Narration)
class _WordModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, WORD)


@register_model(StoredList)
@register_model(Fields)
@register_model(Place)
@register_model(Dice)
@register_model(Chances)
class _PointerModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, WORD.as_pointer())


@register_model(StoredIterator)
class _IteratorModel(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        members = [("items", kind.items), ("place", types.EphemeralPointer(types.int64))]
        super().__init__(manager, kind, members)


def type_of(kind: Kind, is_fixed: bool = False) -> Any:
    if isinstance(kind, ListKind):
        return StoredList(kind, is_fixed)
    if isinstance(kind, TupleKind):
        parts = [type_of(part, is_fixed) for part in kind.parts]
        return types.BaseTuple.from_types(parts, kind.form)
    if kind in (Random, Chance):
        return (Dice if kind is Random else Chances)(kind, is_fixed)
    single = {int: types.int64, float: types.float64, bool: types.boolean, str: TEXT}
    if kind in single:
        return single[kind]
    return (types.IntEnumMember if issubclass(kind, int) else types.EnumMember)(kind, types.int64)
