"""Makes checked twins of a user's functions, and of all that they call, for Numba to compile.

A twin raises where compiled code would differ from Python. Its caller then asks Python.
"""

import ast
import builtins
import linecache
from types import FunctionType, ModuleType
from typing import Any

from numba.extending import register_jitable

from simlab.engine import checked_numbers, plain_numbers
from simlab.engine.checked_code import Checking, OnlyInPython
from simlab.engine.numba_pipelines import LINK_ONLY

HELPERS = {
    "__kept__": checked_numbers.kept,
    "__one_more_pass__": register_jitable(**LINK_ONLY)(plain_numbers.one_more_pass),
}


class Twins:
    def __init__(self, module: ModuleType) -> None:
        self._module = module.__name__
        #: None while it is being made.
        self._made: dict[FunctionType, FunctionType | None] = {}

    def of(self, value: Any) -> Any:
        """Anything but the user's functions, and those that a view offers, stays as it is."""
        if not isinstance(value, FunctionType):
            return value
        if value.__module__ != self._module and not value.__module__.endswith(".view"):
            return value
        if value not in self._made:
            self._made[value] = None
            self._made[value] = self._twin(value)
        if self._made[value] is None:  # compiled, it could use up the stack and crash
            raise OnlyInPython(value.__code__.co_firstlineno, "the function calls itself")
        return self._made[value]

    def _twin(self, function: FunctionType) -> FunctionType:
        definition = definition_of(function)
        cells = (cell.cell_contents for cell in function.__closure__ or ())
        scope = function.__globals__ | dict(zip(function.__code__.co_freevars, cells, strict=True))
        scope |= HELPERS | {"__name__": self._module}
        known, shadowed = vars(builtins) | scope, names_set_in(definition)

        def meaning(node: ast.expr) -> Any:
            found = _global(node, known, shadowed)
            return found if callable(found) else None

        def name_of(value: Any) -> str:
            scope[name := f"__global_{len(scope)}__"] = self.of(value)
            return name

        tree = ast.Module([Checking(meaning, name_of).rewritten(definition)], [])
        made: dict[str, Any] = {}
        code = compile(ast.fix_missing_locations(tree), function.__code__.co_filename, "exec")
        exec(code, scope, made)
        twin = made[definition.name]
        twin.__defaults__, twin.__kwdefaults__ = function.__defaults__, function.__kwdefaults__
        return register_jitable(boundscheck=True, _nrt=True, **LINK_ONLY)(twin)


def _global(node: ast.expr, known: dict[str, Any], shadowed: set[str]) -> Any:
    """What a name such as `sqrt` or `math.sqrt` stands for, if it is not the function's own."""
    if isinstance(node, ast.Attribute):
        owner = _global(node.value, known, shadowed)
        return getattr(owner, node.attr, None) if isinstance(owner, ModuleType) else None
    return known.get(node.id) if isinstance(node, ast.Name) and node.id not in shadowed else None


def names_set_in(definition: ast.FunctionDef) -> set[str]:
    inner = [node for part in (definition.args, *definition.body) for node in ast.walk(part)]
    return {
        *(n.id for n in inner if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)),
        *(n.arg for n in inner if isinstance(n, ast.arg)),
        *(n.name for n in inner if isinstance(n, ast.FunctionDef)),
    }


def definition_of(function: FunctionType) -> ast.FunctionDef:
    """Without decorators, annotations and defaults, which have been worked out already."""
    code = function.__code__
    found = [
        node
        for node in ast.walk(ast.parse("".join(linecache.getlines(code.co_filename))))
        if isinstance(node, ast.FunctionDef | ast.Lambda)
        and getattr(node, "name", "<lambda>") == code.co_name
        and (getattr(node, "decorator_list", None) or [node])[0].lineno == code.co_firstlineno
    ]
    if len(found) != 1:
        raise OnlyInPython(code.co_firstlineno, "several functions share the line")
    (node,) = found
    bare: Any = ast.parse(f"def {getattr(node, 'name', 'unnamed')}(): pass").body[0]
    bare.args, bare.body = node.args, node.body
    if isinstance(node, ast.Lambda):
        bare.body = [ast.copy_location(ast.Return(node.body), node)]
    bare.args.defaults, bare.args.kw_defaults = [], [None] * len(node.args.kwonlyargs)
    for argument in ast.walk(bare.args):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    return ast.copy_location(bare, node)
