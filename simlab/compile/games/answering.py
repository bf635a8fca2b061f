"""Rewrites a method that gives a list, so that it hands over each item and builds none."""

import ast
from typing import Any

from simlab.compile.games.table import Token
from simlab.engine.plain_numbers import helper_call, load, placed

#: The argument that such a method is given before its own.
TABLE = "__table__"


def as_loops(generators: list[ast.comprehension], body: list[Any]) -> list[Any]:
    """The statements that run `body` for each item of a comprehension."""
    for generator in reversed(generators):
        for condition in reversed(generator.ifs):
            body = [ast.If(condition, body, [])]
        body = [ast.For(generator.target, generator.iter, body, [])]
    return body


class Answering(ast.NodeTransformer):
    """`options` offers its items. Any other method tells its whole answer."""

    def __init__(self, offers: bool) -> None:
        self._offers = offers

    def rewritten(self, function: ast.FunctionDef) -> ast.FunctionDef:
        self.generic_visit(function)
        function.args.args.insert(0, ast.arg(TABLE))
        return ast.fix_missing_locations(function)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        return node

    def visit_Return(self, node: ast.Return) -> list[ast.stmt]:
        answer = self._items if self._offers else self._whole
        return placed([*(answer(node.value) if node.value else []), ast.Return()], node)

    def visit_Expr(self, node: ast.Expr) -> Any:
        if isinstance(node.value, ast.Yield) and node.value.value:
            return placed(self._item(node.value.value), node)
        if isinstance(node.value, ast.YieldFrom):
            return placed(self._items(node.value.value), node)
        return node

    def _item(self, node: ast.expr) -> list[Any]:
        if isinstance(node, ast.Starred):
            return self._items(node.value)
        return [_to_table("offer", node)] if self._offers else self._whole(node)

    def _items(self, node: ast.expr) -> list[Any]:
        match node:
            case ast.List(items) | ast.Tuple(items):
                return [step for item in items for step in self._item(item)] or [ast.Pass()]
            case ast.ListComp(item, generators) | ast.GeneratorExp(item, generators):
                return as_loops(generators, self._item(item))
            case ast.Dict(keys, values) if None not in keys:
                pairs: Any = zip(keys, values, strict=True)
                return self._items(ast.List([part for pair in pairs for part in pair]))
            case ast.IfExp(test, first, second):
                return [ast.If(test, self._items(first), self._items(second))]
            case ast.BinOp(first, ast.Add(), second):
                return self._items(first) + self._items(second)
            case ast.Call(ast.Name("list" | "tuple"), [items]):
                return self._items(items)
        item = ast.Name("__item__", ast.Store())
        return [ast.For(item, node, self._item(load(item.id)), [])]

    def _whole(self, node: ast.expr) -> list[Any]:
        match node:
            case ast.IfExp(test, first, second):
                return [ast.If(test, self._whole(first), self._whole(second))]
            case (
                ast.List()
                | ast.Tuple()
                | ast.Dict()
                | ast.ListComp()
                | ast.GeneratorExp()
                | ast.Call(ast.Name("list" | "tuple" | "range"))
            ):
                opening, closing = (ast.Constant(t.value) for t in (Token.OPEN, Token.CLOSE))
                return [_to_table("mark", opening), *self._items(node), _to_table("mark", closing)]
        return [_to_table("tell", node)]


def _to_table(helper: str, value: ast.expr) -> ast.stmt:
    call = ast.Expr(helper_call(helper, load(TABLE), value))
    return ast.copy_location(call, value) if hasattr(value, "lineno") else call


class Silent(ast.NodeTransformer):
    """What `play` returns is for replays, which Python tells."""

    def rewritten(self, function: ast.FunctionDef) -> ast.FunctionDef:
        self.generic_visit(function)
        return function

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        return node

    def visit_Return(self, node: ast.Return) -> list[ast.stmt]:
        return placed([*([ast.Expr(node.value)] if node.value else []), ast.Return()], node)
