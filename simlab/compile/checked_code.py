"""Rewrites a function so that, once compiled, it raises wherever it would differ from Python."""

import ast
import math
from collections.abc import Callable
from typing import Any

from simlab.compile import bits
from simlab.compile import checked_numbers as checks
from simlab.compile.checked_stores import CheckingStores, is_literal
from simlab.compile.unset_names import doubtful_reads
from simlab.engine.plain_numbers import assign, load, placed

#: What has to hold of these functions' only argument.
_ARGUMENT_GUARDS: dict[Any, Any] = {
    **dict.fromkeys((int, round, math.floor, math.ceil, math.trunc), checks.fitting),
    **dict.fromkeys((bits.bit_count, bits.highest_bit), checks.not_negative),
    bits.lowest_bit: checks.positive,
}
_WITH_TWO_ARGUMENTS: dict[Any, Any] = {pow: checks.power, round: checks.rounded}
#: A compiled set goes through its members in another order than Python's.
_BLIND_TO_ORDER = (len, sorted, min, max)


class OnlyInPython(Exception):
    def __init__(self, line: int, what: str) -> None:
        super().__init__(f"line {line}: {what}")
        self.line, self.what = line, what


def _flag(name: str) -> str:
    return f"__has_{name}__"


class Checking(ast.NodeTransformer):
    """`meaning` gives the global that an expression names, if any, and `name_of` the reverse."""

    def __init__(self, meaning: Callable[[ast.expr], Any], name_of: Callable[[Any], str]) -> None:
        self._meaning, self._name_of = meaning, name_of
        self._spelling = CheckingStores()
        self._doubtful: set[ast.Name] = set()
        self._harmless_sets: set[ast.expr] = set()

    def rewritten(self, function: ast.FunctionDef) -> ast.FunctionDef:
        return self.visit(ast.fix_missing_locations(self._spelling.visit(function)))

    def _call(self, function: Any, *arguments: ast.expr) -> ast.Call:
        return ast.Call(load(self._name_of(function)), list(arguments), [])

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        reads = doubtful_reads(node)
        self._doubtful.update(reads)
        self.generic_visit(node)
        names = sorted({read.id for read in reads})
        _Flagging(names).generic_visit(node)
        node.body[:0] = placed([assign(_flag(name), ast.Constant(False)) for name in names], node)
        return node

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if node in self._doubtful:
            return self._call(checks.if_set, load(_flag(node.id)), node)
        return self.visit_Attribute(node)

    def visit_Attribute(self, node: ast.Name | ast.Attribute) -> ast.AST:
        meant = self._meaning(node) if isinstance(node.ctx, ast.Load) else None
        return self.generic_visit(node) if meant is None else load(self._name_of(meant))

    def visit_MatchValue(self, node: ast.MatchValue) -> ast.AST:
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        if is_literal(node):
            return node
        in_place = ast.Constant(node in self._spelling.in_place)
        operands = self.visit(node.left), self.visit(node.right)
        return self._call(checks.OPERATORS[type(node.op)], *operands, in_place)

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        if is_literal(node):
            return node
        if isinstance(node.op, ast.USub):
            return self.visit(ast.BinOp(ast.Constant(-1), ast.Mult(), node.operand))
        self.generic_visit(node)
        if isinstance(node.op, ast.Invert):
            node.operand = self._call(checks.invertible, node.operand)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        if isinstance(node.ops[-1], ast.In | ast.NotIn):
            self._harmless_sets.add(node.comparators[-1])
        return self.generic_visit(node)

    def visit_Set(self, node: ast.expr) -> ast.AST:
        if node not in self._harmless_sets:
            raise OnlyInPython(node.lineno, "a compiled set has another order")
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        called = self._meaning(node.func)
        if called is print:
            return self._call(checks.leave_to_python_if, ast.Constant(True))
        if called is set:
            return self.visit_Set(node)
        if called in _BLIND_TO_ORDER and not node.keywords:
            self._harmless_sets.update(node.args)
        self.generic_visit(node)
        arguments = [*node.args, *(keyword.value for keyword in node.keywords)]
        if len(arguments) == 2 and called in _WITH_TWO_ARGUMENTS and node.args:
            return self._call(_WITH_TWO_ARGUMENTS[called], *arguments)
        if len(node.args) == 1 and called in _ARGUMENT_GUARDS:
            node.args = [self._call(_ARGUMENT_GUARDS[called], *node.args)]
        elif getattr(called, "__module__", None) == "math":  # Python raises for what is undefined
            return self._call(checks.finite, node)
        return node

    def visit_Raise(self, node: ast.Raise) -> ast.AST:
        """Python will raise it again, with whatever message it has."""
        return ast.copy_location(ast.Raise(load("Exception"), None), node)

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        node.msg = None
        return self.generic_visit(node)

    def visit_Try(self, node: ast.stmt) -> ast.AST:
        raise OnlyInPython(node.lineno, f"it uses `{ast.unparse(node).split()[0].rstrip(':')}`")

    visit_SetComp = visit_Set
    visit_With = visit_Delete = visit_Global = visit_Try


class _Flagging(ast.NodeTransformer):
    """Notes, wherever one of the names is set, that it is."""

    def __init__(self, names: list[str]) -> None:
        self._names = names

    def _flags(self, targets: list[ast.expr], at: ast.stmt) -> list[ast.stmt]:
        names = [part for t in targets for part in ast.walk(t) if isinstance(part, ast.Name)]
        stored = [n.id for n in names if isinstance(n.ctx, ast.Store) and n.id in self._names]
        return placed([assign(_flag(name), ast.Constant(True)) for name in stored], at)

    def visit_Assign(self, node: ast.Assign) -> list[ast.stmt]:
        return [node, *self._flags(node.targets, node)]

    def visit_For(self, node: ast.For) -> ast.AST:
        self.generic_visit(node)
        node.body[:0] = self._flags([node.target], node)
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        return node
