"""Turns a designer's file of effects into a function that the engine can call."""

import ctypes
from functools import cache
from typing import Any

import numpy as np

from simlab.compile.fallback import Fallback, Python, ask_python
from simlab.compile.record_copies import copy_first_bytes, record_copy
from simlab.compile.user_files import compile_file, copy_at
from simlab.engine.game import PolicyFailure
from simlab.engine.policy_file import explain, run_module
from simlab.engine.records import fill
from simlab.engine.setup import Source
from simlab.games.into_the_woods.act import Act
from simlab.games.into_the_woods.house_rules.vocabulary import own_effects
from simlab.games.into_the_woods.view import View

_ENTRY = """def entry(view, act, python):
    if not python.takes_all:
        tried = record_copy(act)
        try:
{calls}
            copy_first_bytes(act, tried, {size})
            return 0.0
        except Exception:
            pass
    return ask_python(python, view, act)
"""
_CALL = "            if act.effect == {0}: effect_{0}(record_copy(view), tried)"


class OwnEffects:
    """It must outlive every game that uses it."""

    def __init__(self, file: Source, rules_digest: str) -> None:
        self._file, self._python = file, Python.zeros()
        self._names = [effect.name for effect in own_effects(file)]
        self._fallback = Fallback()
        compiled = _compile(file, rules_digest)
        self.compiled = compiled is not None
        self._fallback.stand_by(self._python[0], self._interpret, file.name)
        self._address = compiled.address if compiled else self._fallback.address(self._interpret)

    def connect(self, callback: Any) -> None:
        fill(callback, function=self._address, dials=self._python.ctypes.data)

    def raise_if_failed(self) -> None:
        if failure := self._fallback.take_failure():
            raise failure

    def _interpret(self, view_address: int, act_address: int, _python: int) -> float:
        act = copy_at(act_address, Act.dtype)
        name, deal = self._names[act.effect], int(act.deal)
        try:
            function = getattr(run_module(self._file, in_plain_numbers=True), name)
            with np.errstate(all="ignore"):  # chance wraps around on purpose
                function(copy_at(view_address, View.dtype), act)
            ctypes.memmove(act_address, act.tobytes(), Act.dtype.itemsize)
        except (Exception, SystemExit) as error:
            message = f"The effect '{name}' failed in {explain(error, self._file)}"
            raise PolicyFailure(deal, message) from None
        return 0.0


@cache
def _compile(file: Source, rules_digest: str) -> Any:
    module, effects = run_module(file), own_effects(file)
    calls = "\n".join(map(_CALL.format, range(len(effects))))
    text = _ENTRY.format(calls=calls, size=Act.dtype.itemsize)
    scope = {f"effect_{at}": getattr(module, effect.name) for at, effect in enumerate(effects)}
    scope |= {"record_copy": record_copy, "copy_first_bytes": copy_first_bytes}
    scope["ask_python"] = ask_python
    records = (View.dtype, Act.dtype, Python.dtype)
    return compile_file(file, "effects", text, scope, records, rules_digest)
