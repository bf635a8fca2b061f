"""One of OpenSpiel's sequential games as a `TurnGame`."""

import random
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple

import numpy as np

from simlab.adapters.openspiel.loading import load, with_parameters
from simlab.engine.turn_game import Chance, TurnGame

#: A parameter of the game is the setting `rules.PARAMETER`.
PREFIX = "rules."


class Action(NamedTuple):
    number: int
    text: str

    def __str__(self) -> str:
        return self.text


class Position:
    """Has simlab copy a state with `clone`, which is far quicker than its own pickling."""

    def __init__(self, state: Any) -> None:
        self.state = state

    def __reduce_ex__(self, protocol: Any) -> Any:
        return self._cloned, ()

    def _cloned(self) -> "Position":
        return Position(self.state.clone())


class OpenSpielRules(TurnGame):
    """Each game gets a subclass, which adds those members below that the game can support."""

    spec: ClassVar[str]
    #: The methods of a state that give what a seat knows, as text and as numbers.
    text_method: ClassVar[str]
    tensor_method: ClassVar[str]
    #: The parameter that sets the number of players, if there is one.
    players_parameter: ClassVar[str]
    #: Whether all seats win or lose together, by the sign of their return.
    can_all_lose: ClassVar[bool]

    def __init__(self, players: int, settings: Mapping[str, Any], chance: Chance) -> None:
        self.position = Position(self.game_for(players, settings).new_initial_state())
        self.luck = chance.stream("chance")
        self.opening = self._settle_chance()

    @classmethod
    def game_for(cls, players: int, settings: Mapping[str, Any]) -> Any:
        changes = [
            (setting.key.removeprefix(PREFIX), settings[setting.key])
            for setting in cls.settings
            if settings[setting.key] != setting.default
        ]
        if players != load(cls.spec).num_players():
            changes.append((cls.players_parameter, players))
        return _changed_game(cls.spec, tuple(changes))

    def _settle_chance(self) -> str:
        state, told = self.position.state, []
        while state.is_chance_node():
            outcomes, weights = zip(*state.chance_outcomes(), strict=True)
            (outcome,) = self.luck.choices(outcomes, weights)
            told.append(_one_line(state.action_to_string(outcome)))
            state.apply_action(outcome)
        return "; ".join(told)

    def seat_to_move(self) -> int:
        return self.position.state.current_player()

    def options(self) -> Sequence[Action]:
        state = self.position.state
        return [Action(n, _one_line(state.action_to_string(n))) for n in state.legal_actions()]

    def view(self, seat: int) -> Any:
        if self.text_method:
            return getattr(self.position.state, self.text_method)(seat)
        return features(self, seat) if self.tensor_method else seat

    def play(self, option: Action) -> str | None:
        self.position.state.apply_action(option.number)
        opening, self.opening, since = self.opening, "", self._settle_chance()
        told = [f"Chance before it: {opening}."] if opening else []
        return " ".join([*told, f"Chance: {since}."] if since else told) or None

    def winners(self) -> Sequence[int] | None:
        if not self.position.state.is_terminal():
            return None
        returns = self.position.state.returns()
        if self.can_all_lose and max(returns) <= 0:
            return []
        return [seat for seat, gain in enumerate(returns) if gain == max(returns)]


def scores(self: OpenSpielRules) -> list[float]:
    return self.position.state.returns()


def side(self: OpenSpielRules, seat: int) -> str:
    """In a co-operative game, so that a win for all is not taken for a draw."""
    return "team"


def features(self: OpenSpielRules, seat: int) -> dict[int, float]:
    """By place in the tensor. It may be thousands of numbers long, and nearly all are 0."""
    tensor = getattr(self.position.state, self.tensor_method)(seat)
    return {-1: 1.0} | {place: tensor[place] for place in np.flatnonzero(tensor).tolist()}


def redraw(self: OpenSpielRules, seat: int, random: random.Random) -> None:
    self.position.state = self.position.state.resample_from_infostate(seat, random.random)
    self.opening = ""


@lru_cache(maxsize=64)
def _changed_game(spec: str, changes: tuple[tuple[str, Any], ...]) -> Any:
    return load(with_parameters(spec, dict(changes)) if changes else spec)


def _one_line(text: str) -> str:
    return " ".join(text.split())
