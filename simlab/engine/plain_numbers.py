"""Makes a user's interpreted code work out a view's numbers as plain Python does.

A view holds NumPy numbers. They wrap around, refuse negative powers, and their truth values add
up as `or`, so `(a > 1) + (a > 2)` would never be 2.
"""

import ast
import itertools
import re
from typing import Any

import numpy as np

#: Of one `while` loop in one call.
MAX_PASSES = 1_000_000
_NUMBAS_DECORATOR = re.compile(r"\b(n?jit|(gu)?vectorize|register_jitable|overload)\b")


def plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.number | np.bool_) else value


def invertible(value: Any) -> Any:
    if isinstance(value, bool | np.bool_):
        raise TypeError("`~` turns a truth value into -1 or -2. Write `not`")
    return plain(value)


def one_more_pass(passes: int) -> int:
    if passes >= MAX_PASSES:
        raise RuntimeError("the loop has gone round a million times, so it may never end")
    return passes + 1


#: What rewritten code needs among its globals.
HELPERS = {f"__{helper.__name__}__": helper for helper in (plain, invertible, one_more_pass)}
#: While a file is loading, it may take its time to work out a table.
WHILE_LOADING = HELPERS | {"__one_more_pass__": plain}


def load(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def assign(name: str, value: ast.expr) -> ast.Assign:
    return ast.Assign([ast.Name(name, ast.Store())], value)


def helper_call(helper: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(load(f"__{helper}__"), list(arguments), [])


def placed(statements: list[Any], at: ast.AST) -> list[Any]:
    """Errors in them name the line that they stand for."""
    return [ast.copy_location(statement, at) for statement in statements]


class CountingPasses(ast.NodeTransformer):
    def __init__(self) -> None:
        self._numbers = itertools.count()

    def new_name(self) -> str:
        return f"__spare_{next(self._numbers)}__"

    def visit_While(self, node: ast.While) -> list[ast.stmt]:
        self.generic_visit(node)
        passes = self.new_name()
        node.body[:0] = placed([assign(passes, helper_call("one_more_pass", load(passes)))], node)
        return placed([assign(passes, ast.Constant(0)), node], node)


class PlainNumbers(CountingPasses):
    """Passes every operand, index and argument through `plain`."""

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        is_numbas = any(_NUMBAS_DECORATOR.search(ast.unparse(d)) for d in node.decorator_list)
        return node if is_numbas else self.generic_visit(node)

    def visit_MatchValue(self, node: ast.MatchValue) -> ast.AST:
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        node.left, node.right = self._plain(node.left), self._plain(node.right)
        return node

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        if isinstance(node.op, ast.Invert):
            node.operand = helper_call("invertible", self.visit(node.operand))
        else:
            node.operand = self._plain(node.operand)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        node.left, *node.comparators = map(self._plain, (node.left, *node.comparators))
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        node.value = self.visit(node.value)
        is_several = isinstance(node.slice, ast.Slice | ast.Tuple)
        node.slice = self.visit(node.slice) if is_several else self._plain(node.slice)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        node.func, node.keywords = self.visit(node.func), list(map(self.visit, node.keywords))
        node.args = list(map(self._plain, node.args))
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> list[ast.stmt]:
        node.target, node.value = self.visit(node.target), self._plain(node.value)
        if not isinstance(node.target, ast.Name):
            return [node]
        name = node.target.id
        return placed([assign(name, helper_call("plain", load(name))), node], node)

    def _plain(self, node: ast.expr) -> ast.expr:
        node = self.visit(node)
        is_plain = isinstance(node, ast.Constant | ast.BinOp | ast.UnaryOp | ast.Compare)
        return node if is_plain or isinstance(node, ast.Starred) else helper_call("plain", node)


def with_plain_numbers(tree: ast.Module) -> ast.Module:
    return ast.fix_missing_locations(PlainNumbers().visit(tree))
