"""Finds a game's optional members. A game may use any of their names for something else."""

import inspect
import math
import random
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from simlab.adapters.plain.answers import (
    GAME_ERRORS,
    are_scores,
    is_measurement,
    side_name,
    wrong_answer,
)
from simlab.adapters.plain.card import Card
from simlab.adapters.plain.contents import contents
from simlab.adapters.plain.copying import constants_of
from simlab.adapters.plain.game_settings import OPENING_CARD, declares, settings_for_game
from simlab.adapters.plain.running import running
from simlab.engine.game import Components
from simlab.engine.measure_names import check_measure_names
from simlab.engine.orders import FORBIDDEN
from simlab.engine.turn_game import Chance, TurnGame

T = TypeVar("T")
#: Tells `redraw(seat, random)` from, say, a rule of the game called `redraw(seat, count)`.
_NAMES_A_GENERATOR = re.compile(r".*(rand|rng|rnd).*|_?(r|gen|generator|chance|stream|luck)")
#: Tells `features(seat)` from, say, the `features(tile)` of a landscape.
_NAMES_A_SEAT = re.compile(r".*(seat|player).*|_?(s|p|i|me|who|viewer)?")
#: Tells `tags(option)` from, say, the `tags(card)` that are printed on a card.
_NAMES_AN_OPTION = re.compile(r".*(opt|move|action|choice).*|_?[oam]?")
#: Tells `give(seat, card)` from, say, `give(seat, coins)`.
_NAMES_A_CARD = re.compile(r".*(card|name|tag|tile|item|gift|piece|power).*|_?(c|what|thing)?")
_TEXT = frozenset([str])
_MOVES_PROBED, _SCORES_PROBED_EVERY = 300, 25
#: A random game that is not over by then is asked about its end all the same.
_MOVES_TO_AN_END = 5000


def found_by_playing(probe: Callable[[Any], T]) -> "cached_property[T]":
    def found(members: "Members") -> T:
        with running(members.rules):
            return probe(members)

    return cached_property(found)


class Members:
    #: Whether a copy can be played on only if it was redrawn for the seat that is to move.
    redraws_only_for_mover = False
    #: What an observation costs later, as the learner reads it, in lines of a game's code.
    lines_to_read = 0

    def __init__(self, rules: type[TurnGame], components: Components | None = None) -> None:
        self.rules, self._components = rules, components or {}
        self.open_information = getattr(rules, "open_information", None) is True
        self.plays_for = plays_for if isinstance(plays_for := self._find("plays_for"), str) else ""
        self.redraw: Callable[[TurnGame, int, Any], Any] | None = None
        names = self._arguments("redraw")
        if names is not None and len(names) == 2 and _NAMES_A_GENERATOR.fullmatch(names[1]):
            self.redraw = self._find("redraw")
        #: What `Table.is_cooperative` has found, by the rules that it played.
        self.cooperative: dict[object, bool] = {}

    @property
    def can_redraw(self) -> bool:
        return self.open_information or self.redraw is not None

    @cached_property
    def constants(self) -> dict[int, Any]:
        return constants_of(self.rules)

    @found_by_playing
    def has_scores(self) -> bool:
        """Whether `scores()` gives a number per seat in a new game, or the game says it will."""
        if self._arguments("scores") != []:
            return False
        if self.plays_for == "score":
            return True
        try:
            return are_scores(self.scores(self._new_game()), self.rules.player_counts[0])
        except GAME_ERRORS:
            return False

    def scores(self, game: TurnGame) -> Any:
        return self.rules.scores(game)  # type: ignore[attr-defined]

    @found_by_playing
    def follows_scores(self) -> bool:
        """Whether rivals' scores can be followed in play: asking for them must change nothing."""
        if not self.has_scores or max(self.rules.player_counts) == 1:
            return False
        if self._find("scores_only_at_end") is True:
            return False
        try:
            for move, game in enumerate(self._random_game(_MOVES_PROBED)):
                if move % _SCORES_PROBED_EVERY == 0:
                    before = contents(game)
                    self.scores(game)
                    if contents(game) != before:
                        return False
        except GAME_ERRORS:
            return False
        return True

    @found_by_playing
    def has_sides(self) -> bool:
        """Whether `side(seat)` gives a name at a game's end. Should it fail, play will say how."""
        if not self._takes_a_seat("side") or self.ended_game is None:
            return False
        try:
            return self.side_so_far(self.ended_game, 0) is not None
        except GAME_ERRORS:
            return True

    def side(self, game: TurnGame, seat: int) -> str:
        found = self.rules.side(game, seat)  # type: ignore[attr-defined]
        if (name := side_name(found)) is None:
            raise wrong_answer(game, "side", "the name of a team or role", found)
        return name

    def side_so_far(self, game: TurnGame, seat: int) -> str | None:
        """Sides may be chosen in the course of play."""
        return side_name(self.rules.side(game, seat))  # type: ignore[attr-defined]

    @found_by_playing
    def measure_names(self) -> tuple[str, ...]:
        """Those that `measures(seat)` gives at the end of one game. All others must agree."""
        if not self._takes_a_seat("measures") or self.ended_game is None:
            return ()
        found = self.rules.measures(self.ended_game, 0)  # type: ignore[attr-defined]
        if not isinstance(found, Mapping) or not any(map(is_measurement, found.values())):
            return ()
        check_measure_names(list(found))
        return tuple(found)

    def measures(self, game: TurnGame, seat: int) -> list[float | None]:
        found = self.rules.measures(game, seat)  # type: ignore[attr-defined]
        if not isinstance(found, Mapping) or set(found) != set(self.measure_names):
            names = ", ".join(self.measure_names)
            wanted = f"the same names every time ({names}), with None where there is no value"
            raise wrong_answer(game, "measures", wanted, found)
        for name, value in found.items():
            if not is_measurement(value):
                raise wrong_answer(game, "measures", f"a number for '{name}'", value)
        values = (found[name] for name in self.measure_names)
        return [None if value is None or math.isnan(value) else float(value) for value in values]

    def unused(self) -> list[str]:
        """Why methods that are named like optional members are taken for something else."""
        forms = {
            "scores": (self.has_scores, "`scores()` gave a number per seat, in a new game too"),
            "side": (self.has_sides, "`side(seat)` gave a name, as text"),
            "measures": (self.measure_names, "`measures(seat)` gave a dict of names and numbers"),
            "tags": (self.has_tags, "`tags(option)` gave a list of names for every option"),
            "give": (self.has_give, "its arguments were called `seat` and `card`"),
        }
        found = [
            f"simlab makes no use of the method `{name}`. It would if {form}."
            for name, (is_used, form) in forms.items()
            if not is_used and self._arguments(name) is not None
        ]
        has_rivals = max(self.rules.player_counts) > 1 and not self._find("scores_only_at_end")
        if self.has_scores and has_rivals and not self.follows_scores:
            found.append("`scores()` fails in play or changes the game, so leads are not followed.")
        return found

    @found_by_playing
    def has_features(self) -> bool:
        """Whether `features(seat)` gives numbers in a new game."""
        if not self._takes_a_seat("features"):
            return False
        try:
            found = self.features(self._new_game(), 0)
            numbers = found.values() if isinstance(found, Mapping) else found
            return np.array(list(numbers)).dtype.kind in "biuf" and len(numbers) > 0
        except GAME_ERRORS:
            return False

    def features(self, game: TurnGame, seat: int) -> Any:
        return self.rules.features(game, seat)  # type: ignore[attr-defined]

    def observe(self, game: TurnGame, seat: int) -> Any:
        """What a learner is shown."""
        return self.features(game, seat) if self.has_features else game.view(seat)

    @found_by_playing
    def has_tags(self) -> bool:
        """Whether `tags(option)` gives names: at once, or throughout if it may mean other tags."""
        names = self._arguments("tags")
        if names is None or len(names) != 1:
            return False
        policies = self.rules.policies.values()
        if any(FORBIDDEN.key in inspect.signature(policy).parameters for policy in policies):
            return False
        moves = 0 if _NAMES_AN_OPTION.fullmatch(names[0]) else _MOVES_PROBED
        try:
            for game in self._random_game(moves):
                for option in game.options() if game.winners() is None else ():
                    self.tags(game, option)
        except GAME_ERRORS:
            return False
        return True

    def tags(self, game: TurnGame, option: Any) -> frozenset[str]:
        return self.checked_tags(game, self.rules.tags(game, option))  # type: ignore[attr-defined]

    def checked_tags(self, game: TurnGame, found: Any) -> frozenset[str]:
        """A lone name and None are taken for what they mean."""
        if found is None:
            return frozenset()
        if type(found) is list and _TEXT.issuperset(map(type, found)) and all(found):
            return frozenset(found)  # the usual answer, which is asked for at every option
        is_several = isinstance(found, Iterable) and not isinstance(found, str | Card)
        names = [
            str(tag) if isinstance(tag, Card) else tag for tag in (found if is_several else [found])
        ]
        if not all(isinstance(name, str) and name for name in names):
            raise wrong_answer(game, "tags", "a list of names", found)
        return frozenset(names)

    @cached_property
    def has_give(self) -> bool:
        names = self._arguments("give")
        if names is None or len(names) != 2 or declares(self.rules, OPENING_CARD.key):
            return False
        return bool(_NAMES_A_SEAT.fullmatch(names[0]) and _NAMES_A_CARD.fullmatch(names[1]))

    def give(self, game: TurnGame, seat: int, card: str) -> None:
        self.rules.give(game, seat, card)  # type: ignore[attr-defined]

    @cached_property
    def ended_game(self) -> TurnGame | None:
        """After random moves. Whatever goes wrong here is reported when the game is played."""
        reached = None
        with suppress(*GAME_ERRORS):
            for game in self._random_game(min(self.rules.max_moves, _MOVES_TO_AN_END)):
                reached = game
        return reached

    def _random_game(self, most_moves: int) -> Iterator[TurnGame]:
        """A new game, and the same after each move."""
        game, picks = self._new_game(), random.Random(0)
        yield game
        for _ in range(most_moves):
            if game.winners() is not None:
                return
            game.play(picks.choice(list(game.options())))
            yield game

    @property
    def usual_settings(self) -> dict[str, Any]:
        defaults = {setting.key: setting.default for setting in self.rules.settings}
        return settings_for_game(self.rules, defaults, self._components)

    def _new_game(self) -> TurnGame:
        return self.rules(self.rules.player_counts[0], self.usual_settings, Chance(0, 0))

    def feature(self, game: TurnGame, tags: Collection[str]) -> None:
        """Has a new game's set-up hold these, where it is drawn by chance and simlab can."""

    def picks(self, game: TurnGame) -> Sequence[tuple[str, int | None, str]]:
        """What its set-up drew by chance: each name, the seat if it is one's own, and the item."""
        return ()

    def plays_for_score(self, players: int) -> bool:
        """A lone player has nobody to beat, so seeks points unless the game says otherwise."""
        seeks_points = self.plays_for == "score" or (players == 1 and self.plays_for != "win")
        return seeks_points and self.has_scores

    def _takes_a_seat(self, name: str) -> bool:
        names = self._arguments(name)
        return names is not None and len(names) == 1 and bool(_NAMES_A_SEAT.fullmatch(names[0]))

    def _find(self, name: str) -> Any:
        return inspect.getattr_static(self.rules, name, None)

    def _arguments(self, name: str) -> list[str] | None:
        """The names of a method's arguments, or None if it is no method."""
        method = self._find(name)
        if not inspect.isfunction(method):
            return None
        return list(inspect.signature(method).parameters)[1:]
