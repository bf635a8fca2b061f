"""Rewrites the filling of a game's list, so that no other list need be built for it."""

import ast
from typing import Any

from simlab.compile.games.answering import as_loops
from simlab.compile.games.kinds import Kind, ListKind
from simlab.engine.plain_numbers import load


def is_built_by_appending(node: ast.expr) -> bool:
    match node:
        case ast.ListComp() | ast.BinOp(ast.List([ast.Constant()]), ast.Mult()):
            return True
        case ast.List(items):
            return not any(isinstance(item, ast.Starred) for item in items)
    return False


def filling(items: str, kind: Kind, value: Any) -> list[ast.stmt]:
    """The statements that append the items of `value` to the list that the code `items` gives."""
    if isinstance(value, ast.List):
        return [step for item in value.elts for step in _appending(items, kind.item, item)]
    if isinstance(value, ast.ListComp):
        return as_loops(value.generators, _appending(items, kind.item, value.elt))
    times, each = ast.Call(load("range"), [value.right], []), ast.Name("__item__", ast.Store())
    return [ast.For(each, times, _appending(items, kind.item, value.left.elts[0]), [])]


def _appending(items: str, kind: Kind, item: ast.expr) -> list[ast.stmt]:
    if isinstance(kind, ListKind) and is_built_by_appending(item):
        return [*ast.parse(f"{items}.append([])").body, *filling(f"{items}[-1]", kind, item)]
    return ast.parse(f"{items}.append(({ast.unparse(item)}))").body


def with_empty_tuples(node: ast.expr) -> ast.expr:
    """Numba must know what a list holds, and `[]` does not say."""
    match node:
        case ast.List([]):
            return ast.copy_location(ast.Tuple([], ast.Load()), node)
        case ast.List():
            node.elts = list(map(with_empty_tuples, node.elts))
        case ast.ListComp():
            node.elt = with_empty_tuples(node.elt)
    return node
