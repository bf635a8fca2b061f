"""Compiles a user's file, such as a policy, into a C function of three records."""

import ctypes
import hashlib
import pickle
import re
import sys
import warnings
from collections.abc import Mapping, Sequence
from types import FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.extending import register_jitable

from simlab.engine.checked_functions import Twins
from simlab.engine.compiling import cache_folder, compile_cached
from simlab.engine.numba_pipelines import LINK_ONLY, SHORT_LOOPS
from simlab.engine.policy_file import run_module
from simlab.engine.setup import Source
from simlab.notices import notice

C_FUNCTION = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_void_p)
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
    signature = numba.float64(*map(numba.from_dtype, records))
    constants = _constants_digest(module)
    involved = f"{source.origin} {source.digest} {constants} {rules_digest}"
    name = f"{kind}_{hashlib.sha256(involved.encode()).hexdigest()[:16]}"
    doing = f"Compiling the {kind} {source.name}."
    with cache_folder(name, doing) as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore", numba.NumbaWarning)
        # Numba caches only functions that have a file, and finds their module again by name.
        file = folder / "entry.py"
        if not file.exists() or file.read_text(encoding="utf-8") != text:
            file.write_text(text, encoding="utf-8")
        entry = sys.modules[name] = ModuleType(name)
        exec(compile(text, file, "exec"), vars(entry))
        tuning = {} if checked else SHORT_LOOPS
        compiler = numba.cfunc(signature, cache=constants is not None, **tuning)
        try:
            twins = Twins(module)
            vars(entry).update({key: twins.of(scope[key]) for key in scope} if checked else scope)
            return compile_cached(lambda: compiler(entry.entry), folder, doing)
        except Exception as error:  # whatever stops Numba, Python can still try
            if not checked:
                raise
            notice(
                f"{source.name} cannot be compiled ({_gist(error)}), so it runs interpreted: "
                "the same results, but tens to hundreds of times slower."
            )
            return None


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


def _gist(error: Exception) -> str:
    lines = [line.strip() for line in re.sub(r"\x1b\[[0-9;]*m", "", str(error)).splitlines()]
    preamble = (
        *("Failed in", "No implementation", ">>>", "There are", "- Of which", "Overload"),
        *("With argument", "Rejected as", "TypingError: Failed"),
    )
    telling = [line for line in lines if line and not line.startswith(preamble)]
    place = re.search(r'simlab-file-\w+\.py", line (\d+)', str(error))
    return (f"line {place[1]}: " if place else "") + (telling or [type(error).__name__])[0][:100]
