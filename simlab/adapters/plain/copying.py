"""Copies a game to try moves on. `deepcopy` is slow, and would copy the dice to come as well."""

import copyreg
import gc
import random
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from enum import Enum
from functools import cache
from types import (
    BuiltinMethodType,
    CellType,
    FunctionType,
    MappingProxyType,
    MethodType,
    ModuleType,
)
from typing import Any

import numpy as np

from simlab.adapters.plain.contents import ATOMS
from simlab.adapters.plain.imagined_chance import ImaginedChance, ImaginedStream
from simlab.adapters.plain.running import FOLDER
from simlab.engine.turn_game import Chance, TurnGame
from simlab.errors import SimlabError

_UNCHANGING = (type, Enum, ModuleType, MappingProxyType, re.Pattern, np.generic, np.dtype)
_COPYING_HOOKS = ("__reduce_ex__", "__reduce__", "__getstate__", "__setstate__", "__new__")
_DEEPEST = 1_000_000
#: Whose objects may hold the designer's.
_OF_CONTAINERS = {"builtins", "collections", "functools", "types"}


class Copier:
    """Makes one copy. What was one object in the original is one object in the copy."""

    def __init__(self, chance: Chance, constants: Mapping[int, Any]) -> None:
        self.chance = ImaginedChance(chance.deal)
        self._constants = constants
        self._is_of_a_copy = isinstance(chance, ImaginedChance)
        self._twins: dict[int, Any] = {id(chance): self.chance}
        #: Kept alive, so that no other object takes their `id`.
        self._originals: list[Any] = []
        for name, stream in chance._streams.items():
            twin = self._twins[id(stream)] = self.chance.stream(name)
            if isinstance(stream, ImaginedStream):
                twin.setstate(stream.getstate())
        if isinstance(chance, ImaginedChance):
            self.chance.key, self.chance.draws = chance.key, chance.draws

    def copy_whole(self, value: Any) -> Any:
        """A track whose spaces each know the next is as deep as it is long."""
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(max(limit, _DEEPEST))
        try:
            return self.copy(value)
        finally:
            sys.setrecursionlimit(limit)

    def copy(self, value: Any) -> Any:
        """It recurses through Python alone, never through `map`, so as to use no C stack."""
        kind = type(value)
        if kind in ATOMS:
            return value
        if id(value) in self._twins:
            return self._twins[id(value)]
        if id(value) in self._constants:
            return value
        self._originals.append(value)
        twin = self._twins[id(value)] = _method_for(kind)(self, value)  # type: ignore[arg-type]
        return twin

    def _copies(self, values: Iterable[Any]) -> list[Any]:
        return [self.copy(value) for value in values]

    def _same(self, value: Any) -> Any:
        return value

    def _list(self, value: list[Any]) -> list[Any]:
        if ATOMS.issuperset(map(type, value)):
            return value.copy()
        twin = self._twins[id(value)] = []
        twin += self._copies(value)
        return twin

    def _dict(self, value: dict[Any, Any]) -> dict[Any, Any]:
        twin = self._twins[id(value)] = {}
        for key, item in value.items():
            twin[self.copy(key)] = self.copy(item)
        return twin

    def _set(self, value: set[Any]) -> set[Any]:
        return value.copy() if ATOMS.issuperset(map(type, value)) else set(self._copies(value))

    def _frozen(self, value: Any) -> Any:
        if ATOMS.issuperset(map(type, value)):
            return value
        if type(value) is frozenset:
            return frozenset(self._copies(value))
        return tuple.__new__(type(value), self._copies(value))

    def _instance(self, value: Any) -> Any:
        twin = self._twins[id(value)] = object.__new__(type(value))
        fields = twin.__dict__
        for name, item in value.__dict__.items():
            fields[name] = item if type(item) in ATOMS else self.copy(item)
        return twin

    def _array(self, value: Any) -> Any:
        if value.dtype.hasobject:
            return self._rebuilt(value)
        return value.copy()

    def _own_random(self, value: random.Random) -> random.Random:
        """One that the game seeded from a stream holds the chance to come, as the stream does."""
        return self.chance.stream(f"simlab own {len(self.chance._streams)}")

    def _own_generator(self, value: Any) -> Any:
        twin = type(value)(0)
        if self._is_of_a_copy:
            twin.state = value.state
        self.chance.generators.append(twin)
        return twin

    def _numpy_random(self, value: Any) -> Any:
        if isinstance(value, np.random.Generator):
            return np.random.Generator(self.copy(value.bit_generator))
        return np.random.RandomState(self.copy(value._bit_generator))

    def _method(self, value: Any) -> Any:
        owner = self.copy(value.__self__)
        if owner is value.__self__:
            return value
        if isinstance(value, MethodType) and not isinstance(owner, random.Random):
            return MethodType(value.__func__, owner)
        return getattr(owner, value.__name__)

    def _function(self, value: FunctionType) -> FunctionType:
        """A lambda may hold on to the game or to its dice."""
        if not (value.__closure__ or value.__defaults__ or value.__kwdefaults__):
            return value
        cells = tuple(self._copies(value.__closure__ or ()))
        defaults = self.copy(value.__defaults__)
        twin = FunctionType(value.__code__, value.__globals__, value.__name__, defaults, cells)
        twin.__kwdefaults__ = self.copy(value.__kwdefaults__)
        return twin

    def _cell(self, value: CellType) -> CellType:
        twin = self._twins[id(value)] = CellType()
        if value != twin:  # not empty
            twin.cell_contents = self.copy(value.cell_contents)
        return twin

    def _rebuilt(self, value: Any) -> Any:
        """By the recipe that the object gives to `pickle`."""
        try:
            recipe = value.__reduce_ex__(4)
        except TypeError:
            raise SimlabError(
                f"the game cannot be copied to try moves on, since it holds a "
                f"{type(value).__name__}. Keep its state in numbers, text, lists, dicts, sets "
                "and plain objects."
            ) from None
        if isinstance(recipe, str):
            return value
        make, arguments, *rest = recipe
        state, items, pairs = (*rest, None, None, None)[:3]
        twin = self._twins[id(value)] = make(*self._copies(arguments))
        if state is not None:
            _set_state(twin, self.copy(state))
        for item in items or ():
            twin.append(self.copy(item))
        for key, item in pairs or ():
            twin[self.copy(key)] = self.copy(item)
        return twin


def _set_state(twin: Any, state: Any) -> None:
    if hasattr(twin, "__setstate__"):
        twin.__setstate__(state)
        return
    fields, slots = state if isinstance(state, tuple) else (state, {})
    for name, item in {**(fields or {}), **slots}.items():
        object.__setattr__(twin, name, item)


@cache
def _method_for(kind: type) -> Callable[[Copier, Any], Any]:
    exact: dict[type, Callable[[Copier, Any], Any]] = {
        list: Copier._list,
        dict: Copier._dict,
        set: Copier._set,
        tuple: Copier._frozen,
        frozenset: Copier._frozen,
        np.ndarray: Copier._array,
        FunctionType: Copier._function,
        CellType: Copier._cell,
        MethodType: Copier._method,
        BuiltinMethodType: Copier._method,
        object: Copier._same,
    }
    if kind in exact:
        return exact[kind]
    if issubclass(kind, _UNCHANGING):
        return Copier._same
    if issubclass(kind, random.Random):
        return Copier._own_random
    if issubclass(kind, np.random.BitGenerator):
        return Copier._own_generator
    if issubclass(kind, np.random.Generator | np.random.RandomState):
        return Copier._numpy_random
    if issubclass(kind, tuple) and hasattr(kind, "_fields") and not kind.__dictoffset__:
        return Copier._frozen
    is_ordinary = all(getattr(kind, h, None) is getattr(object, h, None) for h in _COPYING_HOOKS)
    has_slots = copyreg._slotnames(kind)  # type: ignore[attr-defined]
    if is_ordinary and kind.__dictoffset__ and not has_slots:
        return Copier._instance
    return Copier._rebuilt


def constants_of(rules: type[TurnGame]) -> dict[int, Any]:
    """The objects of the game's modules that equal only themselves, such as its cards, by `id`.

    A copy of one would no longer be found in the modules' tables, so all games share them.
    """
    own = _own_modules(rules)
    waiting: list[Any] = [*rules.__mro__, *(vars(module) for module in own.values())]
    seen: dict[int, Any] = {}
    while waiting:
        value = waiting.pop()
        if type(value) in ATOMS or id(value) in seen or isinstance(value, TurnGame | Chance):
            continue
        seen[id(value)] = value
        if isinstance(value, type | FunctionType | ModuleType):
            may_hold_some = getattr(value, "__module__", None) in own
        else:
            is_container = isinstance(value, dict | list | tuple | set)
            may_hold_some = is_container or type(value).__module__ in {*own, *_OF_CONTAINERS}
        if may_hold_some:
            waiting += gc.get_referents(value)
    return {key: value for key, value in seen.items() if _is_token(value)}


def _own_modules(rules: type[TurnGame]) -> dict[str, ModuleType]:
    """Those beside its file, or those of its installed package."""
    names = {base.__module__ for base in rules.__mro__} - {"builtins", "abc"}
    packages = {name.partition(".")[0] for name in names} - {"simlab"}
    loaded = sys.modules.copy().items()
    own = {name: module for name, module in loaded if name.partition(".")[0] in packages}
    return own | getattr(getattr(rules, FOLDER, None), "modules", {})


def _is_token(value: Any) -> bool:
    return type(value).__eq__ is object.__eq__ and not isinstance(value, random.Random)
