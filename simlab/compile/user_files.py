"""Compiles a user's code, such as a policy, into a C function of three records."""

import ctypes
import hashlib
import pickle
import re
import sys
import warnings
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.extending import register_jitable

from simlab.compile.jit import cache_folder, compile_cached
from simlab.compile.numba_pipelines import LINK_ONLY, SHORT_LOOPS
from simlab.compile.translation import FileTranslation, Untranslatable
from simlab.engine.policy_file import run_module
from simlab.engine.setup import Source
from simlab.notices import notice

C_FUNCTION = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_void_p)
#: What a refusal says stands between these, among all that Numba adds.
MARKS = (
    "\N{LEFT-POINTING DOUBLE ANGLE QUOTATION MARK}\N{RIGHT-POINTING DOUBLE ANGLE QUOTATION MARK}"
)
#: How the lines begin in which Numba says nothing of the cause.
_PREAMBLES = (
    *("Failed in", "No implementation", ">>>", "There are", "- Of which", "Overload"),
    *("With argument", "Rejected as", "TypingError: Failed", "Intrinsic in"),
)
_STABLE_MODULES = ("builtins", "math", "numpy", "numba", "typing", "collections", "enum", "simlab")


def copy_at(address: int, dtype: np.dtype) -> Any:
    return np.frombuffer(bytearray(ctypes.string_at(address, dtype.itemsize)), dtype)[0]


def compile_file(
    source: Source,
    kind: str,
    text: str,
    scope: Mapping[str, Any],
    records: Sequence[np.dtype],
    rules_digest: str,
) -> Any:
    """`text` defines `entry`, which calls the file through `scope`. None if Numba cannot.

    A user's functions raise where they would differ from Python, for `entry` to `ask_python`.
    """
    module, checked = run_module(source), source.origin != "built-in"
    for function in () if checked else vars(module).values():
        if isinstance(function, FunctionType) and function.__module__ == module.__name__:
            register_jitable(boundscheck=False, _nrt=False, **LINK_ONLY)(function)
    constants = _constants_digest(module)
    involved = f"{source.origin} {source.digest} {constants} {rules_digest}"
    name = f"{kind}_{hashlib.sha256(involved.encode()).hexdigest()[:16]}"
    translation, doing = FileTranslation(module), f"Compiling the {kind} {source.name}."
    tuning = {} if checked else SHORT_LOOPS
    try:
        called = {key: translation.of(scope[key]) for key in scope} if checked else scope
        entry, caches = entry_module(name, text, called), constants is not None
        return compile_entry(entry, records, doing, translation.files, cache=caches, **tuning)
    except Untranslatable as error:  # whatever stops Numba, Python can still try
        if not checked:
            raise
        place = f"line {error.line}: " if error.line else ""
        notice(
            f"{source.name} cannot be compiled ({place}{error}), so it runs interpreted: "
            "the same results, but tens to hundreds of times slower."
        )
        return None


def entry_module(name: str, text: str, scope: Mapping[str, Any]) -> ModuleType:
    """Numba caches only functions that have a file, and finds their module again by name."""
    with cache_folder(name) as folder:
        file = folder / "entry.py"
        if not file.exists() or file.read_text(encoding="utf-8") != text:
            file.write_text(text, encoding="utf-8")
    module = sys.modules[name] = ModuleType(name)
    vars(module).update(scope)
    exec(compile(text, file, "exec"), vars(module))
    return module


def compile_entry(
    module: ModuleType,
    records: Sequence[np.dtype],
    doing: str,
    files: Collection[str],
    **options: Any,
) -> Any:
    """Its function `entry`. A failure is traced to a line of the user's `files`."""
    compiler = numba.cfunc(numba.float64(*map(numba.from_dtype, records)), **options)
    with cache_folder(module.__name__, doing) as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore", numba.NumbaWarning)
        try:
            return compile_cached(lambda: compiler(module.entry), folder, doing)
        except Exception as error:
            raise _untranslatable(error, files) from error


def _constants_digest(module: ModuleType) -> str | None:
    """Numba freezes globals into the code, and they may come from outside the file's text.

    None if the policy uses code of its author's other modules, which cannot be tracked.
    """
    digest = hashlib.sha256()
    for name, value in vars(module).items():
        if name.startswith("__"):
            continue
        if isinstance(value, ModuleType) or callable(value):
            home = (
                value.__name__
                if isinstance(value, ModuleType)
                else getattr(value, "__module__", "")
            )
            if (home or "builtins").split(".")[0] not in (*_STABLE_MODULES, module.__name__):
                return None
        elif isinstance(value, int | float | str | bytes | tuple | np.ndarray | np.generic):
            try:
                digest.update(pickle.dumps(value))
            except Exception:
                return None
    return digest.hexdigest()[:16]


def _untranslatable(error: Exception, files: Collection[str]) -> Untranslatable:
    """Numba tells of the innermost trouble first."""
    said = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    places = re.findall(r'File "(.+?)", line (\d+)', said)
    own = [(f, int(line)) for file, line in places for f in files if _is_file(file, f)]
    filename, line = own[0] if own else ("", 0)
    return Untranslatable(filename, line, _reason(said))


def _is_file(told: str, filename: str) -> bool:
    """Numba gives the path from the working folder."""
    return Path(told).name == Path(filename).name


def _reason(said: str) -> str:
    if ours := re.search(f"{MARKS[0]}(.*?){MARKS[1]}", said):
        return ours[1]
    said = re.sub(r"__(\w+?)__\d+", r"\1", said)
    if unknown := re.search(r"Untyped global name '(\w+)'", said):
        return f"Numba does not know `{unknown[1]}`"
    calls = re.findall(r">>> (.*)", said)
    lines = [line.strip() for line in said.splitlines()]
    telling = [line for line in lines if line and not line.startswith(_PREAMBLES)]
    if telling and not telling[0].startswith("No match"):
        return re.sub(r"^TypingError: |(?<=[a-z])64|\.\d+(?=')", "", telling[0])[:200].rstrip(".")
    return f"Numba has no {calls[-1].replace('64', '')[:200]}" if calls else "Numba refuses it"
