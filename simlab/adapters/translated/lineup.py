"""The C functions of a set-up: its rules and its policies, compiled where they can be."""

from typing import Any

from simlab.adapters.plain.members import Members
from simlab.adapters.plain.protocol import Table
from simlab.adapters.translated.interpreter import Interpreter
from simlab.compile.games.entries import MAX_SETTINGS, Dials, compiled_policy, compiled_rules
from simlab.compile.games.kinds import laid_out
from simlab.compile.games.layout import Layout
from simlab.compile.games.words import words_of
from simlab.engine.game import PolicyFailure
from simlab.engine.policy_file import checked, describe, interpreted, is_shared, run_module
from simlab.engine.records import fill
from simlab.engine.setup import Policy, Source
from simlab.errors import SimlabError


class OwnLineup:
    """It must outlive every game that uses its functions."""

    def __init__(self, layout: Layout, blank: Table, code: Source, interprets: bool) -> None:
        self._layout, self._code, self._interprets = layout, code, interprets
        self._interpreter = Interpreter(layout, blank, code, is_spare=not interprets)
        self._rules = None if interprets else compiled_rules(layout, _methods(blank.members), code)
        self._settings = _dials(layout.setting_words(blank.settings))
        self.compiled = not interprets
        self._kept: list[Any] = []
        self._policies = [self._callback(policy) for policy in blank.setup.lineup]

    def connect_rules(self, facts: Any) -> None:
        facts.python.function = self._interpreter.rules
        if self._rules:
            fill(facts.compiled, function=self._rules.address, dials=self._settings.ctypes.data)

    def connect(self, slot: int, callback: Any) -> None:
        fill(callback, **self._policies[slot])

    def _callback(self, policy: Policy) -> dict[str, int]:
        """Empty for `random`, and for a player that only thinks."""
        own, source = self._layout.rules.policies, policy.source
        if source.origin != "built-in":
            name = describe(source).name
            function = getattr(run_module(source), name)
            value, code = interpreted(policy), source
        elif source.name in own and not is_shared(source):
            name, function, code = source.name, own[source.name], self._code
            value = checked(function, policy, code)
        else:
            return {}
        fields = laid_out({dial.key: type(dial.default) for dial in describe(source).dials})
        dials = _dials([word for f in fields for word in words_of(f.kind, policy.dials[f.name])])
        in_python = self._interpreter.policy(value)
        dials["python"]["function"] = in_python
        self._kept.append(dials)
        compiled = (
            None
            if self._interprets
            else compiled_policy(self._layout, name, function, fields, code)
        )
        self.compiled &= compiled is not None
        address = compiled.address if compiled else in_python
        return {"function": address, "dials": dials.ctypes.data}

    def raise_if_failed(self) -> None:
        if failure := self._interpreter.fallback.take_failure():
            raise failure

    def in_python(self) -> "OwnLineup":
        """Python has been asked already, so there is no need to play the game again."""
        self.raise_if_failed()
        return self

    def failure(self, deal: int) -> BaseException:
        return self._interpreter.fallback.take_failure() or PolicyFailure(
            deal, "A policy gave no number."
        )


def _methods(members: Members) -> frozenset[str]:
    has = {
        "features": members.has_features,
        "scores": members.has_scores,
        "tags": members.has_tags,
        "side": members.has_sides,
        "measures": members.measure_names,
        "give": members.has_give,
        "redraw": members.redraw,
    }
    return frozenset(name for name, is_there in has.items() if is_there)


def _dials(words: list[int]) -> Any:
    if len(words) > MAX_SETTINGS:
        raise SimlabError(f"A compiled game can have {MAX_SETTINGS:,} settings at most.")
    dials = Dials.zeros()
    dials["words"][0, : len(words)] = words
    return dials
