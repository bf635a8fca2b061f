"""Reads a policy file's function and dials without running it, and runs it when it is played."""

import ast
import linecache
import math
import numbers
import sys
import threading
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

from simlab.engine import plain_numbers
from simlab.engine.settings import Setting, find_setting
from simlab.engine.setup import Policy, Source
from simlab.errors import SimlabError, suggestion
from simlab.inputs.text import read_text
from simlab.inputs.toml import parse_toml
from simlab.shipped import shipped

#: How the code of every file that `execute` has run is named.
FILE_PREFIX = "simlab-file-"
_names: dict[str, str] = {}
_LOADING = threading.RLock()
#: The name under which a policy file gives its dials' plausible ranges.
RANGES = "PLAUSIBLE_RANGES"
MISTAKES = Setting(
    "mistakes", 0.0, "Chance of taking a random option instead of the best.", 0, 1, readings=(0.1,)
)


def shared_source(player: str) -> Source:
    """Stands for a player of simlab's own. Nothing runs it, but runs store it: never change it."""
    name = f"simlab.{player}"
    return Source(name, f"def value(view, option): ...  # played by {name}\n", "built-in")


def is_shared(source: Source) -> bool:
    return source == shared_source(source.name.removeprefix("simlab."))


@dataclass(frozen=True)
class PolicyFunction:
    name: str
    #: Its keyword arguments.
    dials: tuple[Setting, ...]


def parse_code(source: Source, what: str, instead_of_chance: str) -> ast.Module:
    """Refuses a file that would make its own chance. `what` is such as "a policy"."""
    try:
        tree = ast.parse(source.text)
    except (SyntaxError, ValueError) as error:
        line = getattr(error, "lineno", 1)
        raise SimlabError(f"{source.name}, line {line}: {getattr(error, 'msg', error)}.") from None
    if line := _line_with_own_chance(tree):
        raise SimlabError(
            f"{source.name}, line {line}: {what} cannot draw its own random numbers, or its games "
            f"could not be replayed. {instead_of_chance}"
        )
    return tree


@cache
def describe(source: Source) -> PolicyFunction:
    ties = "Options of equal value are chosen at random, and the dial `mistakes` adds noise."
    tree = parse_code(source, "a policy", ties)
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    chosen = [f for f in functions if f.name == "value"] or functions
    if len(chosen) != 1 or len(chosen[0].args.args) - len(chosen[0].args.defaults) != 2:
        raise SimlabError(
            f"{source.name} must define `def value(view, option)`, which returns a number. "
            "Further arguments are dials and need a default."
        )
    arguments = chosen[0].args
    names = [argument.arg for argument in arguments.args[2:] + arguments.kwonlyargs]
    defaults = arguments.defaults + arguments.kw_defaults
    dials = [_dial(name, node, source) for name, node in zip(names, defaults, strict=True)]
    return PolicyFunction(chosen[0].name, _with_ranges(dials, tree, source))


def ranges_statement(tree: ast.Module) -> ast.Assign | ast.AnnAssign | None:
    for node in tree.body:
        if isinstance(node, ast.Assign | ast.AnnAssign):
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            if ast.unparse(target) == RANGES:
                return node
    return None


def _with_ranges(dials: list[Setting], tree: ast.Module, source: Source) -> tuple[Setting, ...]:
    by_key, statement = {dial.key: dial for dial in dials}, ranges_statement(tree)
    if statement is None or statement.value is None:
        return tuple(dials)
    place = f"{source.name}, line {statement.lineno}"
    try:
        for key, ends in ast.literal_eval(statement.value).items():
            dial = find_setting(key, dials, "dial")
            by_key[dial.key] = replace(dial, plausible=ends)
    except SimlabError as error:
        raise SimlabError(f"{place}: {error}") from None
    except (ValueError, TypeError, AttributeError):
        raise SimlabError(
            f'{place}: {RANGES} must hold plain numbers by dial, as in {{"patience": (5, 45)}}.'
        ) from None
    return tuple(by_key.values())


def _dial(name: str, node: ast.expr | None, source: Source) -> Setting:
    try:
        default = ast.literal_eval(node) if node else None
    except ValueError:
        default = None
    if not isinstance(default, int | float):
        raise SimlabError(f"{source.name}: the dial '{name}' needs a plain number as its default.")
    return Setting(name, default)


def _line_with_own_chance(tree: ast.AST) -> int | None:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            names = [getattr(node, "module", None) or "", *(alias.name for alias in node.names)]
        elif isinstance(node, ast.Attribute):
            names = [node.attr]
        else:
            continue
        if any("random" in name.split(".") for name in names):
            return node.lineno
    return None


def run_module(source: Source, in_plain_numbers: bool = False) -> ModuleType:
    """Executes a policy file, once per process for each manner."""
    with _LOADING:  # another thread must not be handed a module that is half run
        return _module(source, in_plain_numbers)


def _module(source: Source, in_plain_numbers: bool) -> ModuleType:
    name = f"simlab_file_{source.digest}" + "_plain" * in_plain_numbers
    if name not in sys.modules:
        execute(source, ModuleType(name), in_plain_numbers)
    return sys.modules[name]


def execute(source: Source, module: ModuleType, in_plain_numbers: bool = False) -> None:
    """Runs a user's file in that module, which stays in `sys.modules` unless the file fails."""
    filename = _filename(source)
    _names[filename] = source.name
    linecache.cache[filename] = (len(source.text), None, source.text.splitlines(True), filename)
    sys.modules[module.__name__] = module
    try:
        tree = ast.parse(source.text, filename)
        if in_plain_numbers:
            tree = plain_numbers.with_plain_numbers(tree)
            vars(module).update(plain_numbers.WHILE_LOADING)
        exec(compile(tree, filename, "exec"), vars(module))
        if in_plain_numbers:
            vars(module).update(plain_numbers.HELPERS)
    except (Exception, SystemExit) as error:
        del sys.modules[module.__name__]
        raise SimlabError(f"Cannot load {explain(error, source)}") from None
    except BaseException:
        del sys.modules[module.__name__]
        raise


def _filename(source: Source) -> str:
    return f"{FILE_PREFIX}{source.digest}.py"


def name_of_file(filename: str) -> str:
    """As its author knows the file that a frame or a traceback names."""
    return _names.get(filename) or Path(filename).name


def explain(error: BaseException, source: Source) -> str:
    """The file, its deepest line that was involved, and what went wrong."""
    frames = traceback.extract_tb(error.__traceback__)
    names = (_filename(source), source.name)
    lines = [frame.lineno for frame in frames if Path(frame.filename).name in names]
    line = lines[-1] if lines else getattr(error, "lineno", None)
    said = f"{type(error).__name__}: {str(error).rstrip('.')}"
    return f"{_place(source, line)}: {said}. {_known_names(error)}".strip()


def _known_names(error: BaseException) -> str:
    """For a misspelt field of a view, or member of an enum."""
    if not isinstance(error, AttributeError):
        return ""
    # From Python 3.12 a NumPy record's error may lack these, but the frame that raised it has them.
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    name = error.name or frame.f_locals.get("attr")
    owner = error.obj if error.name else frame.f_locals.get("self")
    fields = getattr(getattr(owner, "dtype", None), "names", None)
    return suggestion(str(name), fields or getattr(owner, "__members__", ()))


def _place(source: Source, line: int | None) -> str:
    """Quotes the line, since a function from a notebook has no file to look it up in."""
    lines = source.text.split("\n")
    if not isinstance(line, int) or not 0 < line <= len(lines):
        return source.name
    return f"{source.name}, line {line} (`{lines[line - 1].strip()[:100]}`)"


class BadValue(Exception):
    """A policy did not give a number. The message explains it to the policy's author."""


def interpreted(policy: Policy, in_plain_numbers: bool = False) -> Callable[[Any, Any], float]:
    """The policy as a Python function of view and option, which raises only `BadValue`."""
    function = getattr(run_module(policy.source, in_plain_numbers), describe(policy.source).name)
    return checked(function, policy, policy.source)


def checked(function: Any, policy: Policy, code: Source) -> Callable[[Any, Any], float]:
    dials = {dial.key: policy.dials[dial.key] for dial in describe(policy.source).dials}

    def value(view: Any, option: Any) -> float:
        try:
            result = function(view, option, **dials)
            if type(result) is int or (type(result) is float and result == result):
                return float(result)  # the usual answer, which is asked for at every option
            is_number = isinstance(result, numbers.Real) or type(result).__name__ == "bool"
            if is_number and not math.isnan(result):
                return float(result)
            line = _line_of_return(lambda: function(view, option, **dials), function)
        except (Exception, SystemExit) as error:
            place = explain(error, code)
            raise BadValue(f"Policy '{policy.name}' failed in {place}") from None
        raise BadValue(
            f"Policy '{policy.name}' returned {repr(result)[:60]} instead of a number, "
            f"in {_place(code, line)}."
        )

    return value


def _line_of_return(call: Callable[[], Any], function: Any) -> int | None:
    """Makes the call once more, to see on which line the function ends."""
    lines: list[int] = []

    def watch(frame: FrameType, event: str, _result: Any) -> None:
        if event == "return" and frame.f_code is getattr(function, "__code__", None):
            lines.append(frame.f_lineno)

    before = sys.getprofile()
    sys.setprofile(watch)
    try:
        call()
    finally:
        sys.setprofile(before if callable(before) else None)
    return lines[-1] if lines else None


def read_policy(path: Path, game: str) -> Source:
    """A copy of a built-in policy, unchanged, is still that built-in policy."""
    text = read_text(path)
    built_in = any(text == source.text for source, _ in shipped_presets(game).values())
    return Source(path.name, text, "built-in" if built_in else "supplied")


def shipped_presets(game: str) -> Mapping[str, tuple[Source, Mapping[str, Any]]]:
    folder = shipped("policies") / game
    if not folder.is_dir():
        return {}
    presets = parse_toml(read_text(folder / "presets.toml"), "presets.toml")["policy"]
    files = {name: dials.pop("file") for name, dials in presets.items()}
    texts = {file: read_text(folder / file) for file in set(files.values())}
    return {
        name: (Source(file, texts[file], "built-in"), presets[name]) for name, file in files.items()
    }
