"""Values an option by the position that it leads to. Compiled games are learned this way."""

import math
from typing import Any

from simlab.compile.chance import derive
from simlab.compile.jit import inlined, rule
from simlab.engine.bots import Mind
from simlab.engine.setup import learner_of
from simlab.engine.turns import MAX_SEATS, OVER, State, TurnRules
from simlab.players.brain import RECALLED, Brain, Value
from simlab.players.glance import TRIAL, Glance, Judge, Memory, make_settle
from simlab.players.network import evaluate
from simlab.players.td_lambda import note

#: An option that leads to luck is tried on this many redrawn copies, and on fewer further ahead.
_LUCKY_TRIES, _LUCKY_TRIES_AHEAD = 6, 3
_learner_of = inlined(learner_of)


def make_judge(rules: TurnRules) -> Judge:
    options, option, payoff = rules.options, rules.option, rules.payoff
    copy, redraw, surprises = rules.copy, rules.redraw, rules.surprises
    situation = rules.situation
    features: Any = rules.features
    play_and_settle = make_settle(rules)

    @inlined
    def add_worth(game: State, to_move: int, mind: Mind, brain: Brain, total: Value) -> None:
        if to_move == OVER:
            for seat in range(mind.players):
                total.of[seat] += payoff(game, seat)
            return
        # Nothing is recalled from one deal to the next, or the rows would depend on the chunks.
        key = derive(situation(game, to_move), mind.deal)
        known = brain.recalled[key % RECALLED]
        if known.key != key:
            brain.inputs.count = 0
            features(game, to_move, brain.inputs)
            network = brain.networks[_learner_of(mind.deal, brain.learners)]
            evaluate(network, brain.inputs, mind.players, brain.activity)
            known.key, known.value = key, brain.activity.value
        for seat in range(mind.players):
            place = seat - to_move if seat >= to_move else seat - to_move + mind.players
            total.of[seat] += known.value.of[place]

    @rule
    def glance(state: State, seat: int, key: int, mind: Mind, memory: Memory, seen: Glance) -> None:
        trial, brain = memory.imagined[TRIAL], memory.brain
        for index in range(options(state)):
            if math.isnan(seen.values[index]):
                continue
            total = brain.spare_value if seen.is_ahead else brain.values[index]
            for other in range(MAX_SEATS):
                total.of[other] = 0
            copy(trial, state)
            to_move = play_and_settle(trial, option(state, index))
            # That copy had the real luck, so it may be looked at only if none came into it.
            is_lucky, tries = surprises(trial) != surprises(state), 1
            if is_lucky:
                tries = _LUCKY_TRIES_AHEAD if seen.is_ahead else _LUCKY_TRIES
            for attempt in range(tries):
                if is_lucky:
                    copy(trial, state)
                    redraw(trial, seat, derive(key, attempt))
                    to_move = play_and_settle(trial, option(state, index))
                add_worth(trial, to_move, mind, brain, total)
            if is_lucky:
                for other in range(mind.players):
                    total.of[other] /= tries
            seen.values[index], seen.to_thinker[index] = total.of[seat], total.of[mind.seat]

    @inlined
    def note_position(game: State, seat: int, mind: Mind, brain: Brain, index: int) -> Any:
        brain.inputs.count = 0
        features(game, seat, brain.inputs)
        return note(brain.samples, brain.inputs, mind.deal, seat, brain.values[index], False)

    @rule
    def note_samples(state: State, choice: int, strayed: bool, mind: Mind, memory: Memory) -> None:
        sample = note_position(state, mind.seat, mind, memory.brain, memory.here.best)
        sample.strayed, sample.is_before_choice = strayed, True
        if memory.has_rivals:  # the position that it leaves them is one that it must judge
            trial = memory.imagined[TRIAL]
            copy(trial, state)
            to_move = play_and_settle(trial, option(state, choice))
            if to_move != OVER and to_move != mind.seat and surprises(trial) == surprises(state):
                note_position(trial, to_move, mind, memory.brain, choice).is_before_choice = False

    return Judge(glance, note_samples)
