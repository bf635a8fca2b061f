"""The trained policy at the table."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from simlab.engine.bots import Mind
from simlab.engine.setup import Weights, learner_of
from simlab.engine.turns import State, TurnRules
from simlab.errors import SimlabError
from simlab.players.glance import LINE, TRIAL, Glance, Judge, Memory
from simlab.players.ppo import network
from simlab.players.ppo.encoder import Encoder
from simlab.players.ppo.orders import order_tokens
from simlab.players.ppo.tokens import TOKEN, setting_tokens
from simlab.players.ppo.update import IN_PLAY, choose
from simlab.players.weights import from_array, unpack

#: A policy has no value for each option. One that is e times less likely counts as this much worse.
_PER_LOGIT = 0.02
_LEAST_SHARE = 0.001


class _Learner(NamedTuple):
    networks: Any
    #: The points that a value of 1 stands for.
    unit: float = 1.0
    shown_settings: Sequence[str] = ()


@lru_cache(maxsize=4)
def _loaded(weights: Weights | None) -> list[_Learner]:
    if not (weights and weights.learners):
        return [_Learner(network.loaded(network.untrained(0)))]
    learners = []
    for arrays in unpack(weights):
        if "rows" not in arrays:
            raise SimlabError("Its learned player is of a kind that this version no longer has.")
        shown = from_array(arrays["statistics"])["settings"]
        learners.append(_Learner(network.loaded(arrays), float(arrays["unit"]), shown))
    return learners


class Player:
    def __init__(
        self,
        weights: Weights | None,
        settings: Mapping[str, Any],
        encoder: Encoder,
        observe: Callable[[State, int], Any],
        orders: Callable[[Mind, int], tuple[tuple[str, ...], tuple[str, ...]]],
    ) -> None:
        """`orders` gives the tags that a seat is forbidden, and those that it has to take."""
        self._learners, self._encode = _loaded(weights), encoder.encode
        self._settings = [setting_tokens(settings, one.shown_settings) for one in self._learners]
        self._observe, self._orders = observe, orders
        self._workspaces = network.new_workspace()
        self.largest_unit = max(learner.unit for learner in self._learners)

    def pick(self, state: State, mind: Mind, options: Sequence[Any], key: int) -> int:
        """The best of `preferences` for a seat without orders, without the cost of listing them."""
        number = learner_of(mind.deal, len(self._learners))
        encoded = self._encode(self._observe(state, mind.seat), mind.seat, options)
        tokens = np.frombuffer(self._settings[number] + encoded, TOKEN)
        return choose(self._learners[number].networks, self._workspaces, tokens, 0, IN_PLAY, key)

    def preferences(
        self, state: State, seat: int, mind: Mind, options: Sequence[Any], key: int, mixes: bool
    ) -> tuple[list[float], list[float], float]:
        """Each option's logit, each seat's value from this one on, and the points in a value."""
        number = learner_of(mind.deal, len(self._learners))
        networks, unit, _ = self._learners[number]
        told = self._settings[number] + order_tokens(*self._orders(mind, seat))
        view, temperature = self._observe(state, seat), IN_PLAY if mixes else 0.0
        work, logits = self._workspaces[0], []
        for first in range(0, len(options), network.MAX_OPTIONS):
            some = options[first : first + network.MAX_OPTIONS]
            tokens = np.frombuffer(told + self._encode(view, seat, some), TOKEN)
            choose(networks, self._workspaces, tokens, 0, temperature, key + first)
            logits += work["logits"][: len(some)].tolist()
        return logits, work["samples"]["values"][0, : mind.players].tolist(), unit


def make_judge(rules: TurnRules) -> Judge:
    """The favourite option is worth what the position is, and the others less."""

    def scores_known(state: State, key: int, mind: Mind, memory: Memory) -> list[float]:
        """Secret points raise all options alike, but would tell against the lines followed."""
        if memory.look and memory.hides and state is not memory.imagined[LINE]:
            rules.copy(memory.imagined[TRIAL], state)
            state = memory.imagined[TRIAL]
            rules.redraw(state, mind.seat, key)
        return [rules.score(state, seat) for seat in range(mind.players)]

    def glance(state: State, seat: int, key: int, mind: Mind, memory: Memory, seen: Glance) -> None:
        players, thinker = mind.players, mind.seat
        allowed = [index for index in range(rules.options(state)) if seen.values[index] == 0]
        options = [rules.option(state, index) for index in allowed]
        logits, values, unit = memory.player.preferences(
            state, seat, mind, options, key, mixes=not memory.look
        )
        gaps = np.array(logits) - max(logits)
        own, thinkers = values[0], values[(thinker - seat) % players]
        if rules.plays_for_score(state):
            so_far = scores_known(state, key, mind, memory)
            worths = so_far[seat] + unit * (own + _PER_LOGIT * gaps)
            thinkers = so_far[thinker] + unit * thinkers
        else:
            own, thinkers = np.clip(np.array([own, thinkers]) + 1 / players, _LEAST_SHARE, 1)
            worths = own / (1 - 2 * _PER_LOGIT * gaps)  # so that no share falls below 0
        for index, worth in zip(allowed, worths.tolist(), strict=True):
            seen.values[index], seen.to_thinker[index] = worth, thinkers

    return Judge(glance)
