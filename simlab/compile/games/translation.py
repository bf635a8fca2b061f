"""Translates a game's functions, which also reach its fields, lists and chance in their own way."""

import ast
import hashlib
import re
import sys
from collections.abc import Callable, Mapping
from types import FunctionType
from typing import Any

import numpy as np

from simlab.compile.checked_code import Checking, OnlyInPython
from simlab.compile.games import access, dice, lists, telling
from simlab.compile.games.answering import Answering, Silent
from simlab.compile.games.kinds import TupleKind, is_enum, kind_of
from simlab.compile.games.layout import Layout
from simlab.compile.games.rewriting import UNKNOWN, Placing, Rewriting
from simlab.compile.games.words import Misfit, words_of
from simlab.compile.translation import (
    HELPERS,
    Translation,
    Untranslatable,
    defined,
    jitable,
    names_around,
    names_set_in,
)
from simlab.engine.plain_numbers import load

Manner = Answering | Silent | None
_HELPERS = {**HELPERS, "__true__": True} | {
    f"__{helper.__name__}__": helper
    for helper in (
        *(access.narration, lists.refill, telling.tell, telling.mark),
        *(dice.numbered, dice.with_text, dice.with_number),
    )
}
#: A game's module is named anew whenever it is loaded, which changes no code.
_NUMBERED_MODULE = re.compile(r"simlab_game_\w+")
#: In nodes of its syntax tree, with those of all that is inlined in it.
_LARGEST_INLINED = 1500
_LIBRARIES = {"simlab", "numpy", "numba", *sys.stdlib_module_names}


class GameTranslation(Translation):
    def __init__(self, layout: Layout) -> None:
        super().__init__()
        self.layout = layout
        self.helpers = _HELPERS | {"__offer__": telling.offering(layout.option)}
        self.inlined_sizes: dict[Any, float] = {}
        self._twins: list[FunctionType] = []
        self._digest = hashlib.sha256()
        self.note(layout.fields, layout.settings, layout.option)
        for kind in (layout.option, *(field.kind for field in layout.fields)):
            self.note_kind(kind)

    def note(self, *parts: Any) -> None:
        """Something that the machine code depends on."""
        text = _NUMBERED_MODULE.sub("", repr(parts))
        self._digest.update(text.encode())

    def note_kind(self, kind: Any) -> None:
        self.note(list(kind) if is_enum(kind) else getattr(kind, "_fields", None))
        if isinstance(kind, TupleKind):
            for part in (kind.form, *kind.parts):
                self.note_kind(part)
        elif hasattr(kind, "item"):
            self.note_kind(kind.item)

    def finished(self) -> str:
        """Its digest. Machine code is looked up by name, so each twin takes it into its own."""
        digest = self._digest.hexdigest()[:16]
        for number, twin in enumerate(self._twins):
            twin.__qualname__ = f"{twin.__name__}_{number}_{digest}"
        return digest

    def twin_of(self, function: Any, manner: Manner = None) -> Any:
        if not isinstance(function, FunctionType):
            raise Untranslatable("", 0, f"{repr(function)[:60]} is no plain function")
        self.note(function.__defaults__, function.__kwdefaults__)
        build = _Function(self, function).compiled
        if manner:
            return self.translated(function, lambda definition: build(manner.rewritten(definition)))
        return self.once(function, build)

    def registered(self, twin: FunctionType, size: float = 0) -> FunctionType:
        """Their checks make twins look too large to LLVM, so it is told which to inline."""
        self._twins.append(twin)
        is_small = size <= _LARGEST_INLINED
        self.inlined_sizes[twin] = size if is_small else 0
        return jitable(twin, forceinline=is_small)


class _Function:
    """One function's `Surroundings`."""

    def __init__(self, translation: GameTranslation, function: FunctionType) -> None:
        self._translation, self._function, self.layout = translation, function, translation.layout
        code = function.__code__
        self._known = names_around(function)
        self._scope: dict[str, Any] = {"__name__": __name__, **translation.helpers}
        members = [member for base in self.layout.rules.__mro__ for member in vars(base).values()]
        is_method = any(getattr(member, "fget", member) is function for member in members)
        self.own_self = code.co_varnames[0] if is_method and code.co_argcount else ""
        self.own_names: set[str] = set()

    def compiled(self, definition: ast.FunctionDef) -> FunctionType:
        outer_names, self.own_names = self.own_names, names_set_in(definition)
        Rewriting(self, definition).generic_visit(definition)
        self.own_names = outer_names
        checking = Checking(self._meaning, self._name_of)
        definition = Placing().visit(checking.rewritten(ast.fix_missing_locations(definition)))
        made = defined(definition, self._function, self._scope)
        self._translation.note(ast.dump(definition))
        sizes, nodes = self._translation.inlined_sizes, list(ast.walk(definition))
        called = (self._meaning(node.func) for node in nodes if isinstance(node, ast.Call))
        size = len(nodes) + sum(sizes.get(function, 0) for function in called)
        return self._translation.registered(made, size)

    def _meaning(self, node: ast.expr) -> Any:
        return self._scope.get(node.id) if isinstance(node, ast.Name) else None

    def _name_of(self, value: Any) -> str:
        name = next((name for name, known in self._scope.items() if known is value), None)
        own = getattr(value, "__name__", "constant")
        self._scope[name := name or f"__{own}__{len(self._scope)}"] = value
        return name

    def value_of(self, name: str) -> Any:
        return UNKNOWN if name in self.own_names else self._known.get(name, UNKNOWN)

    def inherited(self, name: str) -> Any:
        return getattr(super(self._known["__class__"], self.layout.rules), name, UNKNOWN)

    def function(self, value: Callable[..., Any]) -> ast.expr:
        home = (getattr(value, "__module__", None) or "builtins").partition(".")[0]
        self._translation.note(getattr(value, "__qualname__", None), home in _LIBRARIES and home)
        self._translation.note(
            getattr(value, "_fields", None), getattr(value, "_field_defaults", None)
        )
        if isinstance(value, FunctionType) and home not in _LIBRARIES:
            value = self._translation.twin_of(value)
        return load(self._name_of(value))

    def constant(self, value: Any, line: int) -> ast.expr:
        if value is None or type(value) in (int, float, bool):
            return ast.Constant(value)
        if isinstance(value, np.ndarray | np.generic):
            self._translation.note(value.dtype, value.shape, value.tobytes())
            return load(self._name_of(value))
        value = list(value) if isinstance(value, Mapping) else value
        try:
            if (kind := kind_of([value])) is None:
                raise Misfit(
                    f"{repr(value)[:60]} is no number, text, Enum, or list or tuple of like ones"
                )
            self._translation.note(kind, words_of(kind, value))
        except Misfit as misfit:
            raise OnlyInPython(line, str(misfit)) from None
        self._translation.note_kind(kind)
        return ast.Call(load(self._name_of(access.constant(kind, value))), [], [])

    def helper(self, definition: ast.FunctionDef) -> ast.expr:
        return load(self._name_of(self.compiled(definition)))
