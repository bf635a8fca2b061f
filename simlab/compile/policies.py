"""Turns a policy file into a function that an engine can call: compiled if it can be."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from simlab.compile.fallback import Fallback, Python, ask_python
from simlab.compile.record_copies import record_copy
from simlab.compile.user_files import compile_file, copy_at
from simlab.engine.game import PolicyFailure
from simlab.engine.policy_file import describe, interpreted, is_shared, run_module
from simlab.engine.records import Record, fill
from simlab.engine.setup import Policy, Source

_ENTRY = """def entry(view, option, dials):
    try:
        return 1.0 * policy(view, option{dials})
    except Exception:
        return nan
"""
# A user's policy gets copies, so that writing to its view cannot change the game.
_USERS_ENTRY = """def entry(view, option, dials):
    python = dials[{python!r}]
    if not python.takes_all:
        try:
            return 1.0 * policy(record_copy(view), record_copy(option){dials})
        except Exception:
            pass
    return ask_python(python, view, option)
"""
#: A field beside the dials, none of which can have this name.
_PYTHON = "in Python"


@dataclass(frozen=True)
class Interface:
    """What one game shows its policies."""

    view: type[Record]
    option: type[Record]
    digest: str


class Lineup:
    """The callbacks of a set-up's policies. It must outlive every game that uses them.

    A player of simlab's own only thinks, so its callback is left empty.
    """

    def __init__(
        self, policies: tuple[Policy, ...], interface: Interface, interpret: bool = False
    ) -> None:
        self._policies = policies
        self._interface = interface
        self._fallback = Fallback()
        self._dials = [_dial_values(policy) for policy in policies]
        compiled = {
            slot: None if interpret else _compile(policy.source, interface)
            for slot, policy in enumerate(policies)
            if not is_shared(policy.source)
        }
        self.compiled = None not in compiled.values()
        self._addresses = {
            slot: function.address
            if function
            else self._fallback.address(self._interpret(policies[slot]))
            for slot, function in compiled.items()
        }
        for policy, dials in zip(policies, self._dials, strict=True):
            if policy.source.origin != "built-in":
                python, name = dials[0][_PYTHON], policy.source.name
                self._fallback.stand_by(python, self._interpret(policy), name)

    def connect(self, slot: int, callback: Any) -> None:
        if slot in self._addresses:
            fill(callback, function=self._addresses[slot], dials=self._dials[slot].ctypes.data)

    def in_python(self) -> "Lineup":
        if isinstance(error := self._fallback.take_failure(), KeyboardInterrupt):
            raise error
        return Lineup(self._policies, self._interface, interpret=True)

    def failure(self, deal: int) -> PolicyFailure:
        """Why the game just played stopped. Only interpreted policies can say."""
        error = self._fallback.take_failure()
        if isinstance(error, KeyboardInterrupt):
            raise error
        names = ", ".join(f"'{policy.name}'" for policy in self._policies)
        return PolicyFailure(deal, str(error or f"A policy ({names}) gave no number."))

    def _interpret(self, policy: Policy) -> Callable[[int, int, int], float]:
        value = cache(lambda: interpreted(policy, in_plain_numbers=True))  # it may never be asked
        view_type, option_type = self._interface.view.dtype, self._interface.option.dtype

        def call(view: int, option: int, _dials: int) -> float:
            with np.errstate(all="ignore"):  # compiled code does not warn either
                return value()(copy_at(view, view_type), copy_at(option, option_type))

        return call


def _dials_type(source: Source) -> np.dtype:
    dials = [(dial.key, type(dial.default)) for dial in describe(source).dials]
    return np.dtype([(_PYTHON, Python.dtype), *dials], align=True)


def _dial_values(policy: Policy) -> np.ndarray:
    values = np.zeros(1, _dials_type(policy.source))
    for dial in describe(policy.source).dials:
        values[dial.key] = policy.dials[dial.key]
    return values


@cache
def _compile(source: Source, interface: Interface) -> Any:
    """The policy as a C function, or None if Numba cannot compile it."""
    described = describe(source)
    dials = "".join(f", {dial.key}=dials[{dial.key!r}]" for dial in described.dials)
    entry = _ENTRY if source.origin == "built-in" else _USERS_ENTRY
    policy = getattr(run_module(source), described.name)
    return compile_file(
        source,
        "policy",
        entry.format(dials=dials, python=_PYTHON),
        {"policy": policy, "record_copy": record_copy, "ask_python": ask_python, "nan": math.nan},
        (interface.view.dtype, interface.option.dtype, _dials_type(source)),
        interface.digest,
    )
