"""Trains the learner of a compiled game by a stage: it plays, is fitted by TD, and plays again."""

import random
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from simlab.engine.game import Game
from simlab.engine.settings import resolve
from simlab.engine.setup import Policy, Setup
from simlab.errors import SimlabError
from simlab.players import brain
from simlab.players.glance import MAX_FAVOURED
from simlab.players.learned import LEARNED
from simlab.players.phases import SELF_PLAY, Phase
from simlab.players.roster import LEARNED_SOURCE, dials_of
from simlab.players.td_lambda import Fitter, fit, set_targets
from simlab.players.weights import TRAINING_ONLY, Arrays

_SQUARES, _RATE = f"{TRAINING_ONLY}squares_", f"{TRAINING_ONLY}rate"


@dataclass(frozen=True)
class Method:
    #: A stage's budget. A round's samples are played with one network, and then fitted together.
    rounds: int
    samples_per_round: int
    samples_per_step: int
    #: How often each sample is fitted.
    passes: int
    #: The first learning rate, from nothing and from trained weights. It falls to 0 by the end.
    fresh_rate: float
    later_rate: float
    #: TD's lambda: how far a sample trusts what followed, over what was expected next.
    td_lambda: float
    exploration: float
    blur: float
    #: The share of games in which one seat is forbidden a mechanism, so that it learns to cope.
    restricted_share: float
    #: The share of seats that favour one mechanism for a whole game, and by how much.
    bonus_share: float = 0.0
    bonus: float = 0.0
    #: The dial of that name. Looking ahead doubles a sample's cost, and is worth it after a while.
    look: int = 0
    #: Rounds over which the rate first rises. Full steps at once would undo much of what it knew.
    warm_up: int = 0


BY_POSITION = Method(
    rounds=18,
    samples_per_round=8000,
    samples_per_step=256,
    passes=1,
    fresh_rate=1e-3,
    later_rate=4e-4,
    td_lambda=0.8,
    exploration=0.01,
    blur=0.01,
    restricted_share=0.2,
    bonus_share=0.2,
    bonus=0.2,
    look=1,
    warm_up=10,
)
_DEALS_AT_A_TABLE = 12
_STRAYING = 0.01
#: In practice it follows fewer options than in play: see `learned`.
_MOST_FOLLOWED, _CLOSE = 4, 0.2


def train_stage(
    game: Game,
    learner: Arrays | None,
    setups: Sequence[Setup],
    key: int,
    stage: int,
    stages: int,
    phase: Phase = SELF_PLAY,
    method: Method = BY_POSITION,
) -> Arrays:
    """A pure function. The set-ups have one player count, and their line-ups are ignored."""
    chance = random.Random(f"{key}/{stage}")
    start = learner or brain.untrained(key, game.plays_for_score(setups[0].players))
    first_rate = float(start.get(_RATE, method.later_rate if learner else method.fresh_rate))
    practice = _Practice(game, setups, phase.against, method, start)
    for number in range(method.rounds):
        practice.play(chance)
        progress = (stage + number / method.rounds) / stages
        rate, rounds_done = first_rate * (1 - progress), stage * method.rounds + number
        if rounds_done < method.warm_up:
            rate *= rounds_done / method.warm_up
        practice.learn(rate, chance)
    return {**start, **practice.saved(), _RATE: np.array(first_rate)}


class _Practice:
    def __init__(
        self,
        game: Game,
        setups: Sequence[Setup],
        against: tuple[Policy, ...],
        method: Method,
        start: Arrays,
    ) -> None:
        self._game, self._setups, self._against, self._method = game, setups, against, method
        self._restrictions = game.restrictions
        # Not a cached method, whose cycle would keep every stage's samples in memory.
        self._engines: dict[tuple[int, int | None], Any] = {}
        with suppress(SimlabError):  # it has no tags
            self._restrictions = tuple(game.restrictions_in(setups[0]))
        self._memory = memory = self._engine(0, None).new_memory(LEARNED)
        memory.practises, memory.has_rivals, memory.brain.learners = True, bool(against), 1
        memory.exploration, memory.blur = method.exploration, method.blur
        memory.straying = _STRAYING
        memory.look, memory.samples = method.look, 1
        memory.width, memory.close = _MOST_FOLLOWED, _CLOSE
        memory.bonus_share, memory.bonus = method.bonus_share, method.bonus
        for number in range(min(len(game.restrictions), MAX_FAVOURED)):
            engine = self._engine(0, number)
            memory.favoured[number] = engine.forbidden_tags(engine.setup.lineup[0])
            memory.favoured_count += 1
        self._network, self._samples = memory.brain.networks[0], memory.brain.samples
        self._fitter = Fitter.zeros()[0]
        self._fitter.samples_per_step = method.samples_per_step
        brain.load(self._network, start)
        if _RATE in start:
            brain.load(self._fitter.squares, start, _SQUARES)

    def _engine(self, number: int, restriction: int | None) -> Any:
        if (number, restriction) not in self._engines:
            self._engines[number, restriction] = self._new_engine(number, restriction)
        return self._engines[number, restriction]

    def _new_engine(self, number: int, restriction: int | None) -> Any:
        setup, game = self._setups[number], self._game
        dials = resolve(dials_of(LEARNED_SOURCE, game.dials), {})
        limits: Mapping[str, Any] = {}
        if restriction is not None:
            limits = self._restrictions[restriction].dials
        rivals = self._against or (Policy("learner", LEARNED_SOURCE, dials),)
        others = (rivals[seat % len(rivals)] for seat in range(setup.players - 1))
        lineup = (Policy("learner", LEARNED_SOURCE, {**dials, **limits}), *others)
        return game.engine(replace(setup, lineup=lineup))

    def play(self, chance: random.Random) -> None:
        samples, method = self._samples, self._method
        samples.count = samples.entry_count = 0
        samples.is_full = False
        # A game without choices gives no samples, so the tables are counted too.
        for _ in range(method.samples_per_round // _DEALS_AT_A_TABLE):
            restriction = self._draw_restriction(chance)
            engine = self._engine(chance.randrange(len(self._setups)), restriction)
            # Any first deal, so that all seatings come up; the seed is never one of a run's.
            first_deal, before = chance.randrange(1 << 30), samples.count
            deals = range(first_deal, first_deal + _DEALS_AT_A_TABLE)
            payoffs = engine.practise(chance.getrandbits(62), deals, self._memory)
            self._aim(samples.of[before : samples.count], deals, payoffs)
            if samples.count >= method.samples_per_round or samples.is_full:
                return

    def _draw_restriction(self, chance: random.Random) -> int | None:
        if not self._restrictions or self._against:
            return None
        if chance.random() >= self._method.restricted_share:
            return None
        return chance.randrange(len(self._restrictions))

    def _aim(self, noted: Any, deals: range, payoffs: Any) -> None:
        if self._samples.is_full and len(noted):  # the last game lacks its end
            noted["strayed"][-1] = True
        noted["deal"] -= deals.start
        ahead = brain.Value.zeros()
        set_targets(np.asarray(noted), ahead, payoffs, self._method.td_lambda)

    def learn(self, rate: float, chance: random.Random) -> None:
        shuffler = np.random.RandomState(chance.getrandbits(32))  # its numbers never change
        passes = [shuffler.permutation(self._samples.count) for _ in range(self._method.passes)]
        self._fitter.rate = rate
        order, players = np.concatenate(passes), self._setups[0].players
        fit(self._network, self._fitter, self._samples, order, players)

    def saved(self) -> Arrays:
        return brain.saved(self._network) | brain.saved(self._fitter.squares, _SQUARES)
