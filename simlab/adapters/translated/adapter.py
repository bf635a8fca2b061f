"""Presents a `CompiledGame` to the runner and the studies. In all but play it is a plain game."""

import math
import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from statistics import fmean
from typing import TYPE_CHECKING

from simlab.adapters.plain.adapter import PlainGame, rules_key
from simlab.adapters.plain.protocol import RULES, Table, random_game
from simlab.engine.digest import code_digest
from simlab.engine.game import Components, Game, PolicyFailure
from simlab.engine.settings import resolve
from simlab.engine.setup import Setup, Source
from simlab.engine.tables import Table as Logged
from simlab.engine.turn_game import TurnGame
from simlab.errors import SimlabError
from simlab.players.roster import learned_effort, preset_policy
from simlab.players.search import simulations_per_round

if TYPE_CHECKING:
    from simlab.adapters.translated.engine import TranslatedEngine

#: Per move of a game: at random, with a table of `learned`, and for each simulation of `search`.
_SECONDS_PER_MOVE, _SECONDS_PER_GLANCE, _SECONDS_PER_SIMULATION = 1e-7, 3e-5, 4e-7
_DEALS_COMPARED, _MOVES_COMPARED = 2, 100
_GAMES_FOR_UNIT, _MOVES_FOR_UNIT = 8, 1000


def is_interpreting() -> bool:
    return os.environ.get("SIMLAB_INTERPRET", "") not in ("", "0")


@cache
def _digest() -> str:
    return code_digest("players", "adapters/compiled", "adapters/plain", "adapters/translated")


class TranslatedGame(PlainGame):
    compiled, most_ordered_tags = True, Game.most_ordered_tags

    def __init__(
        self, rules: type[TurnGame], name: str, code: Source, is_file: bool, components: Components
    ) -> None:
        super().__init__(rules, name, code, is_file, components)
        if getattr(rules, "card_lists", None):
            raise SimlabError(
                f"{code.name}: a CompiledGame cannot have `card_lists`. Keep its cards in a list "
                "at the top of the file, or make it a TurnGame."
            )
        if not self.can_redraw:
            raise SimlabError(
                f"{code.name}: a CompiledGame must say what is hidden, since simlab's players "
                "try moves on it. If nothing is but the chance still to come, add "
                "`open_information = True` to the class. Otherwise add a method "
                "`def redraw(self, seat, random):` that deals afresh all that `seat` cannot see."
            )
        self._units: dict[int, float] = {}
        self._compared: set[object] = set()

    @property
    def rules_digest(self) -> str:
        return f"{_digest()[:8]}{self.code.digest[:8]}"

    @property
    def tables(self) -> Mapping[str, Logged]:
        return {name: table for name, table in super().tables.items() if name != "standings"}

    def as_plain(self) -> PlainGame:
        return PlainGame(self.rules, self.name, self.code, self.file is not None, self._components)

    def engine(self, setup: Setup) -> "TranslatedEngine":
        engine = self.engine_for(setup, is_interpreting())
        if not is_interpreting() and rules_key(setup) not in self._compared:
            self.compare_with_python(setup, _DEALS_COMPARED, _MOVES_COMPARED)
            self._compared.add(rules_key(setup))
        return engine

    def engine_for(self, setup: Setup, interprets: bool) -> "TranslatedEngine":
        # Imported late, as it loads Numba.
        from simlab.adapters.translated.engine import TranslatedEngine
        from simlab.adapters.translated.layouts import layout_of

        with self.blaming():
            layout_of(self.rules)
            unit = self._unit(setup)
        return TranslatedEngine(self.blank_table(setup), self.code, unit, interprets)

    def engines_to_compare(self, setup: Setup) -> tuple["TranslatedEngine", "TranslatedEngine"]:
        """The one in Python, and the one that is to play."""
        return self.engine_for(setup, True), self.engine_for(setup, is_interpreting())

    def compare_with_python(self, setup: Setup, deals: int, moves: int) -> None:
        """Refuses rules that mean something else once they are compiled."""
        at_random = replace(setup, lineup=(preset_policy(self, "random"),))
        in_python, compiled = self.engines_to_compare(at_random)
        for deal in range(deals):
            try:
                theirs = compiled.position_after(moves, deal)
            except PolicyFailure:
                continue  # playing the game will say what is wrong with it
            try:
                ours = in_python.position_after(moves, deal)
            except PolicyFailure as failure:
                raise SimlabError(failure.explanation) from None
            for name in (name for name in ours if ours[name] != theirs[name]):
                raise SimlabError(
                    f"{self.code.name} plays otherwise compiled than in Python: in a random game, "
                    f"{name} comes to {str(theirs[name])[:80]} instead of {str(ours[name])[:80]}. "
                    "Keep each list in one place, and all that changes in the game's fields."
                )

    def _unit(self, setup: Setup) -> float:
        """The learner wants payoffs of about 1, and settings must not change what they mean."""
        if not self.plays_for_score(setup.players):
            return 1.0
        if setup.players not in self._units:
            usual = replace(setup, settings=resolve(self.settings(setup.components), {}))
            size = fmean(map(abs, _random_scores(self.blank_table(usual))))
            self._units[setup.players] = math.ldexp(1, math.frexp(size)[1])
        return self._units[setup.players]

    def seconds_per_game(self, setup: Setup) -> float:
        learning = _SECONDS_PER_GLANCE * learned_effort(setup, can_redraw=True)
        searching = _SECONDS_PER_SIMULATION * simulations_per_round(setup)
        return (1 + self._usual_moves(setup)) * (_SECONDS_PER_MOVE + learning + searching)


def _random_scores(blank: Table) -> Iterator[float]:
    for deal in range(_GAMES_FOR_UNIT):
        *_, table = random_game(blank, deal, _MOVES_FOR_UNIT, with_end=True)
        yield from (RULES.score(table, seat) for seat in table.seats)
