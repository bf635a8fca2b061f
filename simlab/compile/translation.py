"""Translates a user's functions, and all that they call, for Numba to compile.

A translation raises where compiled code would differ from Python. Its caller then falls back on
Python. A policy is translated as it stands, and `games/translation.py` builds on this.
"""

import ast
import builtins
import linecache
from collections.abc import Callable
from types import FunctionType, ModuleType
from typing import Any

from numba.extending import register_jitable

from simlab.compile import checked_numbers
from simlab.compile.checked_code import Checking, OnlyInPython
from simlab.compile.numba_pipelines import LINK_ONLY
from simlab.engine import plain_numbers

HELPERS = {
    "__kept__": checked_numbers.kept,
    "__one_more_pass__": register_jitable(**LINK_ONLY)(plain_numbers.one_more_pass),
}


class Untranslatable(Exception):
    def __init__(self, filename: str, line: int, reason: str) -> None:
        super().__init__(reason)
        self.filename, self.line = filename, line


class Translation:
    """The functions that one C function needs."""

    def __init__(self) -> None:
        self.files: set[str] = set()
        #: None while it is being made.
        self._made: dict[FunctionType, FunctionType | None] = {}

    def once(self, function: FunctionType, build: "Build") -> FunctionType:
        if function not in self._made:
            self._made[function] = None
            self._made[function] = self.translated(function, build)
        if (made := self._made[function]) is None:  # compiled, it could use up the stack and crash
            code = function.__code__
            raise Untranslatable(code.co_filename, code.co_firstlineno, "the function calls itself")
        return made

    def translated(self, function: FunctionType, build: "Build") -> FunctionType:
        filename = function.__code__.co_filename
        self.files.add(filename)
        try:
            made = build(definition_of(function))
        except OnlyInPython as error:
            raise Untranslatable(filename, error.line, error.what) from None
        except (SyntaxError, TypeError, ValueError, AttributeError, LookupError) as error:
            line = getattr(error, "lineno", None) or function.__code__.co_firstlineno
            reason = "it has a form that simlab cannot follow"
            raise Untranslatable(filename, line, reason) from error
        made.__defaults__, made.__kwdefaults__ = function.__defaults__, function.__kwdefaults__
        return made


Build = Callable[[ast.FunctionDef], FunctionType]


class FileTranslation(Translation):
    """Of a file of policies or effects."""

    def __init__(self, module: ModuleType) -> None:
        super().__init__()
        self._module = module.__name__

    def of(self, value: Any) -> Any:
        """Anything but the user's functions, and those that a view offers, stays as it is."""
        if not isinstance(value, FunctionType):
            return value
        if value.__module__ != self._module and not value.__module__.endswith(".view"):
            return value
        return self.once(value, lambda definition: self._built(value, definition))

    def _built(self, function: FunctionType, definition: ast.FunctionDef) -> FunctionType:
        scope = names_around(function) | HELPERS | {"__name__": self._module}
        shadowed = names_set_in(definition)

        def meaning(node: ast.expr) -> Any:
            found = _global(node, scope, shadowed)
            return found if callable(found) else None

        def name_of(value: Any) -> str:
            scope[name := f"__global_{len(scope)}__"] = self.of(value)
            return name

        checked = Checking(meaning, name_of).rewritten(definition)
        return jitable(defined(checked, function, scope))


def names_around(function: FunctionType) -> dict[str, Any]:
    cells = (cell.cell_contents for cell in function.__closure__ or ())
    closure = dict(zip(function.__code__.co_freevars, cells, strict=True))
    return vars(builtins) | function.__globals__ | closure


def defined(definition: ast.FunctionDef, like: FunctionType, scope: dict[str, Any]) -> FunctionType:
    """It keeps the file and lines of `like`, so that Numba's errors name them."""
    tree = ast.fix_missing_locations(ast.Module([definition], []))
    made: dict[str, FunctionType] = {}
    exec(compile(tree, like.__code__.co_filename, "exec"), scope, made)
    return made[definition.name]


def jitable(function: FunctionType, **options: Any) -> FunctionType:
    return register_jitable(boundscheck=True, _nrt=True, **options, **LINK_ONLY)(function)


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
