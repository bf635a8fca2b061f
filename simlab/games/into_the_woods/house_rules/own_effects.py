"""Turns a designer's file of effects into a function that the engine can call."""

import ctypes
from functools import cache
from typing import Any

import numpy as np

from simlab.engine.compiled_files import C_FUNCTION, compile_file, copy_at
from simlab.engine.game import PolicyFailure
from simlab.engine.policy_file import explain, run_module
from simlab.engine.record_copies import record_copy
from simlab.engine.records import Record, fill
from simlab.engine.setup import Source
from simlab.games.into_the_woods.act import Act
from simlab.games.into_the_woods.house_rules.vocabulary import own_effects
from simlab.games.into_the_woods.view import View

_ENTRY = """def entry(view, act, failure):
    number, before = act.effect, record_copy(act)
    try:
{calls}
    except Exception:
        if not failure.happened:
            failure.happened, failure.table, failure.act = True, view, before
    return 0.0
"""
_CALL = "        if number == {0}: effect_{0}(record_copy(view), act)"


class Failure(Record):
    """The first call that raised. Compiled code cannot say why, so Python makes it again."""

    happened: bool
    table: View
    act: Act


class OwnEffects:
    """It must outlive every game that uses it."""

    def __init__(self, file: Source, rules_digest: str) -> None:
        self._file, self._failure = file, Failure.zeros()
        self._names = [effect.name for effect in own_effects(file)]
        compiled = _compile(file, rules_digest)
        self.compiled = compiled is not None
        self._function = C_FUNCTION(compiled.address if compiled else self._interpret)

    def connect(self, callback: Any) -> None:
        address = ctypes.cast(self._function, ctypes.c_void_p).value
        fill(callback, function=address, dials=self._failure.ctypes.data)

    def raise_if_failed(self) -> None:
        failure = self._failure.copy()[0]
        if not failure.happened:
            return
        name, cause = self._names[failure.act.effect], f"{self._file.name}."
        try:
            self._call(failure.table, failure.act)
        except (Exception, SystemExit) as error:
            cause = explain(error, self._file)
        raise PolicyFailure(int(failure.act.deal), f"The effect '{name}' failed in {cause}")

    def _call(self, view: Any, act: Any) -> None:
        function = getattr(run_module(self._file, counting_truths=True), self._names[act.effect])
        # Chance wraps around on purpose, and the rest raises as compiled code does.
        with np.errstate(divide="raise", invalid="raise", over="ignore"):
            function(view, act)

    def _interpret(self, view_address: int, act_address: int, _failure: int) -> float:
        act = copy_at(act_address, Act.dtype)
        try:
            self._call(copy_at(view_address, View.dtype), act)
            ctypes.memmove(act_address, act.tobytes(), Act.dtype.itemsize)
        except BaseException:  # nothing may leave a callback; the second call will raise it again
            if not self._failure[0].happened:
                table, act = copy_at(view_address, View.dtype), copy_at(act_address, Act.dtype)
                self._failure[0] = (True, table, act)
        return 0.0


@cache
def _compile(file: Source, rules_digest: str) -> Any:
    module, effects = run_module(file), own_effects(file)
    text = _ENTRY.format(calls="\n".join(map(_CALL.format, range(len(effects)))))
    scope = {f"effect_{at}": getattr(module, effect.name) for at, effect in enumerate(effects)}
    records = (View.dtype, Act.dtype, Failure.dtype)
    return compile_file(
        file, "effects", text, {**scope, "record_copy": record_copy}, records, rules_digest
    )
