"""Finds where a function may read a name that it has not set. Compiled code would read 0."""

import ast
from collections.abc import Iterable
from typing import Any


def own_names(function: ast.FunctionDef) -> set[str]:
    """Its parameters and variables."""
    names = {node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)}
    waiting: list[ast.AST] = list(function.body)
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, ast.FunctionDef | ast.MatchAs | ast.MatchStar) and node.name:
            names.add(node.name)
        if isinstance(node, ast.comprehension):
            waiting += [node.iter, *node.ifs]
        elif not isinstance(node, ast.FunctionDef | ast.Lambda):
            waiting += ast.iter_child_nodes(node)
    return names


def doubtful_reads(function: ast.FunctionDef) -> list[ast.Name]:
    parameters = {node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)}
    paths = _Paths(own_names(function) - parameters)
    paths.follow(function.body)
    return paths.doubtful


class _Paths(ast.NodeVisitor):
    """Goes through the code in the order in which it runs."""

    def __init__(self, names: set[str]) -> None:
        #: On at least one path to the present place.
        self.unset = names
        self.doubtful: list[ast.Name] = []

    def follow(self, nodes: Iterable[ast.AST | None]) -> None:
        for node in filter(None, nodes):
            self.visit(node)

    def _one_of(self, *branches: Iterable[ast.AST]) -> None:
        before, after = self.unset, set()
        for branch in branches:
            self.unset = set(before)
            self.follow(branch)
            after |= self.unset
        self.unset = after

    def _maybe(self, nodes: Iterable[ast.AST]) -> None:
        self._one_of(nodes, ())

    def visit_Name(self, node: ast.Name) -> None:
        if isinstance(node.ctx, ast.Store):
            self.unset.discard(node.id)
        elif node.id in self.unset:
            self.doubtful.append(node)

    def visit_Assign(self, node: ast.Assign) -> None:
        self.follow([node.value, *node.targets])

    def visit_NamedExpr(self, node: ast.NamedExpr | ast.AnnAssign) -> None:
        self.follow([node.value, node.target] if node.value else [])

    def visit_If(self, node: ast.If) -> None:
        self.visit(node.test)
        self._one_of(node.body, node.orelse)

    def visit_IfExp(self, node: ast.IfExp) -> None:
        self.visit(node.test)
        self._one_of([node.body], [node.orelse])

    def visit_BoolOp(self, node: ast.BoolOp) -> None:
        self.visit(node.values[0])
        self._maybe(node.values[1:])

    def visit_For(self, node: ast.For) -> None:
        self.visit(node.iter)
        self._one_of([node.target, *node.body], node.orelse, ())

    def visit_While(self, node: ast.While) -> None:
        self.visit(node.test)
        self._one_of(node.body, node.orelse, ())

    def visit_Match(self, node: ast.Match) -> None:
        self.visit(node.subject)
        self._one_of(*([case] for case in node.cases), ())

    def visit_MatchAs(self, node: ast.MatchAs | ast.MatchStar) -> None:
        self.generic_visit(node)
        self.unset.discard(node.name or "")

    def visit_ListComp(self, node: Any) -> None:
        loops = [part for loop in node.generators for part in (loop.iter, loop.target, *loop.ifs)]
        results = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
        self._maybe([*loops, *results])

    def visit_Return(self, node: ast.stmt) -> None:
        self.generic_visit(node)
        self.unset = set()  # no path goes on from here

    def visit_FunctionDef(self, node: ast.FunctionDef) -> None:
        self.unset.discard(node.name)

    def visit_Lambda(self, node: ast.Lambda) -> None:
        """Its body does not run here."""

    visit_AnnAssign = visit_NamedExpr
    visit_MatchStar = visit_MatchAs
    visit_SetComp = visit_DictComp = visit_GeneratorExp = visit_ListComp
    visit_Raise = visit_Break = visit_Continue = visit_Return
