"""Rewrites what Numba lacks in a game's functions: methods, constants, text and some built-ins."""

import ast
import inspect
from collections.abc import Callable, Mapping
from enum import Enum
from types import FunctionType, ModuleType
from typing import Any, Protocol

from simlab.compile.checked_code import OnlyInPython
from simlab.compile.games.answering import as_loops
from simlab.compile.games.filling import filling, is_built_by_appending, with_empty_tuples
from simlab.compile.games.kinds import Kind, ListKind
from simlab.compile.games.layout import Layout
from simlab.compile.games.numba_types import PLACE
from simlab.compile.games.streams import NAME_FACTOR, number_of, signed
from simlab.compile.unset_names import own_names
from simlab.engine.plain_numbers import helper_call, load, placed

#: What an expression means if that is not known before the game is played.
UNKNOWN: Any = object()
_OWN_CHANCE = ("random", "numpy.random", "secrets", "time", "datetime")
_SUMMARIES: dict[Any, tuple[str, str, str]] = {
    any: ("pass", "if ITEM: return True", "return False"),
    all: ("pass", "if not ITEM: return False", "return True"),
    sum: ("__total__ = 0", "__total__ += ITEM", "return __total__"),
}


class Surroundings(Protocol):
    layout: Layout
    #: The function's own names, and its first argument if it is a method.
    own_names: set[str]
    own_self: str

    def value_of(self, name: str) -> Any: ...
    def inherited(self, name: str) -> Any: ...
    def function(self, value: Callable[..., Any]) -> ast.expr: ...
    def constant(self, value: Any, line: int) -> ast.expr: ...
    def helper(self, definition: ast.FunctionDef) -> ast.expr: ...


class Rewriting(ast.NodeTransformer):
    def __init__(self, around: Surroundings, function: ast.FunctionDef) -> None:
        self._around, self._variables = around, own_names(function)
        #: While a game is set up, nothing else can have a name for one of its lists.
        self._sets_up = function.name == "__init__"
        self._fields = {field.name: field.kind for field in around.layout.fields}
        self._settings = {field.name for field in around.layout.settings}

    def visit(self, node: Any) -> Any:
        new = super().visit(node)
        is_placeless = isinstance(new, ast.expr) and not hasattr(new, "lineno")
        return ast.fix_missing_locations(ast.copy_location(new, node)) if is_placeless else new

    def _is_self(self, node: ast.expr) -> bool:
        return isinstance(node, ast.Name) and node.id == self._around.own_self

    def _meant(self, node: ast.expr) -> Any:
        """The global, or the member of the class, that the expression names."""
        match node:
            case ast.Name(name):
                return self._around.value_of(name)
            case ast.Attribute(ast.Call(ast.Name("super"), []), name):
                return self._around.inherited(name)
            case ast.Attribute(owner, name) if self._is_self(owner) and name not in self._fields:
                return inspect.getattr_static(self._around.layout.rules, name, UNKNOWN)
            case ast.Attribute(owner, name) if isinstance(self._meant(owner), ModuleType | type):
                return getattr(self._meant(owner), name, UNKNOWN)
        return UNKNOWN

    def _held(self, node: ast.expr) -> Kind:
        """The kind of a field, or of a part of one."""
        if isinstance(node, ast.Attribute) and self._is_self(node.value):
            return self._fields.get(node.attr)
        if isinstance(node, ast.Subscript) and not isinstance(node.slice, ast.Slice):
            return getattr(self._held(node.value), "item", None)
        return None

    def visit_Name(self, node: ast.Name | ast.Attribute) -> ast.AST:
        meant = self._meant(node) if isinstance(node.ctx, ast.Load) else UNKNOWN
        if meant is UNKNOWN:
            return self.generic_visit(node)
        if isinstance(meant, property) and meant.fget:
            return ast.Call(self._around.function(meant.fget), [load(self._around.own_self)], [])
        if isinstance(meant, type) and issubclass(meant, Enum):
            return self._around.constant(list(meant), node.lineno)
        if _draws_its_own_chance(meant):
            raise OnlyInPython(node.lineno, "all chance must come from `chance.stream(name)`")
        if callable(meant):
            return self._around.function(getattr(meant, "__func__", meant))
        return self._around.constant(meant, node.lineno)

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        is_known = node.attr in self._fields or self._meant(node) is not UNKNOWN
        if self._is_self(node.value) and not is_known:
            advice = f"Write `{node.attr}: int`, say, in the class"
            raise OnlyInPython(node.lineno, f"`{ast.unparse(node)}` is not declared. {advice}")
        return self.visit_Name(node)

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        is_text = isinstance(node.value, str)
        return self._around.constant(node.value, node.lineno) if is_text else node

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        """Its calls are still made, since one may draw a card."""
        parts = [part.value for part in node.values if isinstance(part, ast.FormattedValue)]
        calls = [self.visit(part) for part in parts if self._may_change_something(part)]
        return helper_call("narration", ast.Tuple(calls, ast.Load()))

    def _may_change_something(self, node: ast.expr) -> bool:
        for part in ast.walk(node):
            if isinstance(part, ast.NamedExpr):
                return True
            if isinstance(part, ast.Call) and not _is_of_text(part.func, self._meant(part.func)):
                return True
        return False

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        key = node.slice.value if isinstance(node.slice, ast.Constant) else self._meant(node.slice)
        if isinstance(table := self._meant(node.value), Mapping):
            keys, values = (
                self._around.constant([*p], node.lineno) for p in (table, table.values())
            )
            place = ast.Call(ast.Attribute(keys, "index", ast.Load()), [self.visit(node.slice)], [])
            return ast.Subscript(values, place, node.ctx)
        if isinstance(key, str) and key in self._settings:
            return ast.Attribute(self.visit(node.value), key, node.ctx)
        return self.generic_visit(node)

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        if isinstance(node.op, ast.Not):  # Numba's `not` knows no lists of ours
            return ast.IfExp(self.visit(node.operand), ast.Constant(False), ast.Constant(True))
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        meant, function = self._meant(node.func), node.func
        if meant in (any, all, sum) and len(node.args) == 1 and not node.keywords:
            return self._summary(meant, node.args[0])
        if meant is reversed:
            backwards = ast.Slice(None, None, ast.Constant(-1))
            items = ast.Call(self._around.function(list), [self.visit(node.args[0])], [])
            return ast.Subscript(items, backwards, ast.Load())
        if meant is print:  # Python prints, and works out the arguments
            return ast.Call(self._around.function(print), [], [])
        if isinstance(function, ast.Attribute):
            if function.attr == "stream" and meant is UNKNOWN and len(node.args) == 1:
                name = self._stream_name(node.args[0])
                return helper_call("numbered", self.visit(function.value), name)
            if function.attr in ("append", "extend") and self._held(function.value):
                node.args = list(map(with_empty_tuples, node.args))
            is_of_class = self._is_self(function.value) or isinstance(function.value, ast.Call)
            if is_of_class and isinstance(meant, FunctionType):
                node.args.insert(0, ast.copy_location(load(self._around.own_self), node))
        node.args = [_as_list(argument) for argument in node.args]
        return self.generic_visit(node)

    def _summary(self, kind: Any, items: Any) -> ast.expr:
        """A function of its own, which stops early as Python does, and builds no list."""
        if not isinstance(items, ast.GeneratorExp):
            each = ast.comprehension(ast.Name("__item__", ast.Store()), items, [], 0)
            items = ast.copy_location(ast.GeneratorExp(load("__item__"), [each]), items)
        source, items.generators[0].iter = items.generators[0].iter, load("__items__")
        names = [node for node in ast.walk(items) if isinstance(node, ast.Name)]
        inner = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        outer = sorted({name.id for name in names} & self._around.own_names - inner)
        first, step, last = _SUMMARIES[kind]
        helper: Any = ast.parse(f"def summary({', '.join([*outer, '__items__'])}): pass").body[0]
        step = step.replace("ITEM", f"({ast.unparse(items.elt)})")
        loops = as_loops(items.generators, ast.parse(step).body)
        helper.body = [*ast.parse(first).body, *loops, *ast.parse(last).body]
        for node in ast.walk(helper):
            ast.copy_location(node, items)
        arguments = [*map(load, outer), self.visit(source)]
        return ast.Call(self._around.helper(helper), arguments, [])

    def _stream_name(self, node: ast.expr) -> ast.expr:
        name: ast.expr = ast.Constant(0)
        for part in node.values if isinstance(node, ast.JoinedStr) else [node]:
            text = part.value if isinstance(part, ast.Constant) else self._meant(part)
            if isinstance(text, str):
                numbers = signed(NAME_FACTOR ** len(text)), number_of(text)
                name = helper_call("with_text", name, *map(ast.Constant, numbers))
            elif isinstance(part, ast.FormattedValue) and not part.format_spec:
                name = helper_call("with_number", name, self.visit(part.value))
            else:
                raise OnlyInPython(
                    node.lineno, 'name a stream in place, as "deck" or f"dice {seat}"'
                )
        return name

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
        plain = ast.Assign([node.target], node.value) if node.value else ast.Pass()
        return self.visit(ast.copy_location(plain, node))

    def visit_Assign(self, node: ast.Assign) -> Any:
        match node.targets:
            case [ast.Subscript(items, ast.Slice(None, None, None))]:
                return self._refill(items, node)
            case [items] if isinstance(self._held(items), ListKind):
                name = ast.unparse(items)
                if not self._sets_up:
                    advice = f"Write `{name}[:] = ...`"
                    raise OnlyInPython(node.lineno, f"the game's lists change in place. {advice}")
                if isinstance(node.value, ast.Name | ast.Attribute):
                    advice = f"Write `{name} = list({ast.unparse(node.value)})`"
                    raise OnlyInPython(node.lineno, f"a list cannot be in two places. {advice}")
                if self._can_fill_in_place(items, node.value):
                    steps = ast.parse(f"{name}.clear()")
                    steps.body += filling(name, self._held(items), node.value)
                    for part in ast.walk(steps):
                        ast.copy_location(part, node)
                    return self.visit(steps).body
                return self._refill(items, node)
        return self.generic_visit(node)

    def _can_fill_in_place(self, items: Any, value: ast.expr) -> bool:
        """Building the list first would take longer than many a whole game."""
        if not isinstance(items, ast.Attribute) or not is_built_by_appending(value):
            return False
        for node in ast.walk(value):
            if isinstance(node, ast.Name) and (
                self._is_self(node)
                or (isinstance(node.ctx, ast.Store) and node.id in self._variables)
            ):
                return False
        return True

    def _refill(self, items: Any, node: ast.Assign) -> list[ast.stmt]:
        items.ctx = ast.Load()
        call = helper_call("refill", self.visit(items), self.visit(with_empty_tuples(node.value)))
        return placed([ast.Expr(call)], node)

    def visit_AugAssign(self, node: Any) -> Any:
        if isinstance(node.op, ast.Add) and isinstance(self._held(node.target), ListKind):
            node.target.ctx = ast.Load()
            extend = ast.Call(ast.Attribute(node.target, "extend", ast.Load()), [node.value], [])
            return self.visit(ast.fix_missing_locations(ast.copy_location(ast.Expr(extend), node)))
        return self.generic_visit(node)

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        is_comment = isinstance(node.value, ast.Constant)
        return ast.copy_location(ast.Pass(), node) if is_comment else self.generic_visit(node)

    def visit_Raise(self, node: ast.Raise) -> ast.AST:
        return node

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        node.msg = None
        return self.generic_visit(node)

    def visit_Match(self, node: ast.Match) -> ast.AST:
        raise OnlyInPython(node.lineno, "it uses `match`. Write `if` and `elif`")


class Placing(ast.NodeTransformer):
    """The last touches. Each field is written through its `Place`."""

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.ctx, ast.Store):
            return node
        place = ast.Attribute(node.value, node.attr + PLACE, ast.Load())
        return ast.copy_location(ast.Subscript(place, ast.Constant(0), ast.Store()), node)

    def visit_NamedExpr(self, node: ast.NamedExpr) -> ast.AST:
        """Numba loses the value of `x := f()`, unless it comes out of a branch."""
        value = self.visit(node.value)
        node.value = ast.copy_location(ast.IfExp(load("__true__"), value, value), value)
        return node


def _draws_its_own_chance(value: Any) -> bool:
    owner = type(getattr(value, "__self__", None))
    homes = (getattr(value, "__module__", None) or "", owner.__module__)
    return any(
        home == name or home.startswith(f"{name}.") for home in homes for name in _OWN_CHANCE
    )


def _is_of_text(function: ast.expr, meant: Any) -> bool:
    is_method = isinstance(function, ast.Attribute) and hasattr(str, function.attr)
    return getattr(meant, "__module__", "") == "builtins" or (is_method and meant is UNKNOWN)


def _as_list(node: ast.expr) -> ast.expr:
    if not isinstance(node, ast.GeneratorExp):
        return node
    return ast.copy_location(ast.ListComp(node.elt, node.generators), node)
