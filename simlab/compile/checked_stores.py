"""Rewrites assignments so that what goes into a list or array is read back and compared."""

import ast
from typing import Any

from simlab.engine.plain_numbers import CountingPasses, assign, helper_call, load, placed


def is_literal(node: ast.expr) -> bool:
    """Python's own compiler works these out."""
    return not any(isinstance(part, ast.Name) for part in ast.walk(node))


def _read_back(target: Any) -> Any:
    """The expression that reads what an assignment to `target` wrote."""
    if isinstance(target, ast.Subscript):
        return ast.Subscript(target.value, target.slice, ast.Load())
    if isinstance(target, ast.Attribute):
        return ast.Attribute(target.value, target.attr, ast.Load())
    return load(target.id)


class CheckingStores(CountingPasses):
    """Also spells `a[f()] += b` out as plain assignments, calling `f` once."""

    def __init__(self) -> None:
        super().__init__()
        self.in_place: set[ast.BinOp] = set()

    def _settled(self, node: Any, before: list[ast.stmt]) -> Any:
        if isinstance(node, ast.Name | ast.Slice | ast.Tuple) or is_literal(node):
            return node
        before.append(assign(name := self.new_name(), node))
        return load(name)

    def _settle(self, target: Any, before: list[ast.stmt]) -> None:
        if isinstance(target, ast.Subscript | ast.Attribute):
            target.value = self._settled(target.value, before)
        if isinstance(target, ast.Subscript):
            target.slice = self._settled(target.slice, before)

    def visit_AugAssign(self, node: ast.AugAssign) -> list[ast.stmt]:
        before: list[ast.stmt] = []
        self._settle(node.target, before)
        self.in_place.add(result := ast.BinOp(_read_back(node.target), node.op, node.value))
        return placed([*before, *self._stores([node.target], result)], node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> list[ast.stmt]:
        return placed(self._stores([node.target], node.value) if node.value else [ast.Pass()], node)

    def visit_Assign(self, node: ast.Assign) -> list[ast.stmt]:
        return placed(self._stores(node.targets, node.value), node)

    def _stores(self, targets: list[Any], value: ast.expr) -> list[ast.stmt]:
        if not any(isinstance(part, ast.Subscript) for t in targets for part in ast.walk(t)):
            return [ast.Assign(targets, value)]
        statements: list[ast.stmt] = [assign(given := self.new_name(), value)]
        for target in targets:
            if isinstance(target, ast.Tuple | ast.List):
                names = [self.new_name() for _ in target.elts]
                spares = ast.Tuple([ast.Name(name, ast.Store()) for name in names], ast.Store())
                statements.append(ast.Assign([spares], load(given)))
                for part, name in zip(target.elts, names, strict=True):
                    statements += self._stores([part], load(name))
            else:
                self._settle(target, statements)
                statements += [ast.Assign([target], load(given)), _kept(_read_back(target), given)]
        return statements

    def visit_Expr(self, node: ast.Expr) -> Any:
        match node.value:
            case ast.Call(ast.Attribute(ast.Name(owner), "append"), [value]) as call:
                call.args = [load(given := self.new_name())]
                last = ast.Subscript(load(owner), ast.Constant(-1), ast.Load())
                return placed([assign(given, value), node, _kept(last, given)], node)
        return node


def _kept(stored: ast.expr, given: str) -> ast.stmt:
    return ast.Expr(helper_call("kept", stored, load(given)))
