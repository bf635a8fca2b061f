"""Turns a policy function from a notebook or script into the text of a policy file.

A run stores its policies as text and sends them to workers as text, so the function's helpers,
constants and imports must come along.
"""

import ast
import builtins
import inspect
import textwrap
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from simlab.errors import SimlabError
from simlab.games.setup import Source


def source_of(function: Any) -> Source:
    if not isinstance(function, FunctionType) or function.__name__ == "<lambda>":
        raise SimlabError("A policy must be a name, a path, or a function made with `def`.")
    pieces: dict[str, str] = {}
    definition = _definition(function, "value", function, pieces)
    text = "\n".join(["from __future__ import annotations", *pieces.values(), definition])
    return Source(f"{function.__name__}.py", text + "\n", "supplied")


def _definition(
    function: FunctionType, name: str, policy: FunctionType, pieces: dict[str, str]
) -> str:
    try:
        node = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
    except (OSError, SyntaxError):
        raise SimlabError(
            f"Cannot read the source of {function.__name__}. Put it in a file."
        ) from None
    assert isinstance(node, ast.FunctionDef)
    node.name, node.decorator_list = name, []
    node.args.defaults = [ast.Constant(np.asarray(v).tolist()) for v in function.__defaults__ or ()]
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    visible = {**function.__globals__, **{free: cell.cell_contents for free, cell in cells}}
    used = (n.id for part in node.body for n in ast.walk(part) if isinstance(n, ast.Name))
    for used_name in dict.fromkeys(used):
        is_outside = used_name in visible and used_name not in function.__code__.co_varnames
        if (
            is_outside
            and used_name not in pieces
            and visible[used_name] is not getattr(builtins, used_name, pieces)
        ):
            pieces[used_name] = ""
            piece = _piece(used_name, visible[used_name], policy, pieces)
            del pieces[used_name]  # so that it follows whatever it uses
            pieces[used_name] = piece
    return f"\n{ast.unparse(node)}\n"


def _piece(name: str, value: Any, policy: FunctionType, pieces: dict[str, str]) -> str:
    if isinstance(value, ModuleType):
        return f"import {value.__name__} as {name}"
    if isinstance(value, FunctionType) and value.__module__ == policy.__module__:
        return _definition(value, name, policy, pieces)
    if callable(value) and getattr(value, "__module__", policy.__module__) != policy.__module__:
        return f"from {value.__module__} import {value.__name__} as {name}"
    if isinstance(value, np.ndarray):
        return f"import numpy\n{name} = numpy.array({value.tolist()!r}, dtype={value.dtype.name!r})"
    plain = value.item() if isinstance(value, np.generic) else value
    try:
        ast.literal_eval(repr(plain))
    except (ValueError, SyntaxError):
        raise SimlabError(
            f"The policy {policy.__name__} uses '{name}', which cannot be stored with a run. "
            "Use numbers, lists and functions, or put the policy in a file."
        ) from None
    return f"{name} = {plain!r}"
