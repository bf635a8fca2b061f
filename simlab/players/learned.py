"""The learned player: it glances at every option, and follows the best few a little further."""

import math
from typing import Any

from simlab.engine.bots import Mind
from simlab.engine.chooser import make_chooser
from simlab.engine.settings import Setting
from simlab.engine.setup import MAX_LEARNERS, USUAL_LEARNERS, Policy
from simlab.engine.turns import OVER, State, TurnRules
from simlab.players import brain
from simlab.players.glance import LINE, MAX_SAMPLES, Glance, Judge, Memory, make_settle
from simlab.players.thinker import Think, Thinker
from simlab.players.weights import unpack

DIALS = (
    Setting("look", 1, "Turns looked ahead: 0 is one move, 1 to the end of its own turn.", 0, 20),
    Setting(
        "samples",
        1,
        "Imagined games per option. With 1 it looks only until luck would play a part.",
        1,
        MAX_SAMPLES,
    ),
    Setting("training", 1.0, "How long it trains, against the default.", 0, 1000),
    Setting(
        "learners",
        USUAL_LEARNERS,
        "Players whose training differs by luck. They take turns at the deals.",
        1,
        MAX_LEARNERS,
    ),
    Setting("training_seed", 0, "The luck of its training.", 0, 10**9),
)
#: It follows this many options at most, and only those that seem close to the best: within this
#: share of a seat's par. A plain game is slow to copy, so there it follows fewer.
_MOST_FOLLOWED, _CLOSE = 8, 0.4
_MOST_FOLLOWED_IN_PYTHON, _CLOSE_IN_PYTHON = 3, 0.25
#: A policy's values are poor in the positions that it avoids, so it takes much to overrule it.
_PRIOR_OF_A_POLICY = 12.0
#: How far a glance usually misjudges the gap between two options, as a share of "close".
_DOUBT = 0.25
_MOST_MOVES = 200
_KEYS = 1 << 22


def _judge(rules: TurnRules) -> Judge:
    # Imported late: Numba is slow to load, and listing the dials does not need it.
    from simlab.players import position_judge
    from simlab.players.ppo import player

    return (position_judge if rules.features else player).make_judge(rules)


def _make(rules: TurnRules) -> Think:
    options, option, payoff, luck_of = rules.options, rules.option, rules.payoff, rules.luck
    copy, redraw, surprises, turns = rules.copy, rules.redraw, rules.surprises, rules.turns
    runtime, play_and_settle = rules.runtime, make_settle(rules)
    derive, fraction, next_key = runtime.derive, runtime.fraction, runtime.next_key
    mark_allowed, tags = make_chooser(rules).mark_allowed, rules.tags
    judge_glance, note_samples = _judge(rules)

    @runtime.inlined
    def best_unfollowed(seen: Glance, count: int) -> int:
        """-1 if there is none."""
        best, highest = -1, -math.inf
        for index in range(count):
            if seen.values[index] > highest and not seen.is_followed[index]:
                best, highest = index, seen.values[index]
        return best

    @runtime.rule
    def glance(game: State, seat: int, key: int, mind: Mind, memory: Memory, seen: Glance) -> None:
        mark_allowed(game, mind.forbidden[seat], seen.values)
        judge_glance(game, seat, key, mind, memory, seen)
        for index in range(options(game)):
            seen.is_followed[index] = False
        seen.best = max(0, best_unfollowed(seen, options(game)))

    @runtime.rule
    def follow(state: State, index: int, key: int, mind: Mind, memory: Memory) -> float:
        """What the option comes to if every seat then takes what looks best at a glance."""
        line, ahead = memory.imagined[LINE], memory.ahead
        ahead.is_ahead = True
        move, worth = option(state, index), memory.here.values[index]
        copy(line, state)
        if memory.samples > 1:
            redraw(line, mind.seat, key)
        for step in range(_MOST_MOVES):
            seat = play_and_settle(line, move)
            if memory.samples == 1 and surprises(line) != surprises(state):
                break  # that was the real luck, which it must not see
            if seat == OVER:
                return payoff(line, mind.seat)
            if turns(line) >= turns(state) + memory.look:
                break
            glance(line, seat, derive(key, step), mind, memory, ahead)
            move, worth = option(line, ahead.best), ahead.to_thinker[ahead.best]
        return worth

    @runtime.rule
    def follow_often(state: State, index: int, key: int, mind: Mind, memory: Memory) -> float:
        """Every option meets the same luck as the favourite, which is followed first.

        The more their difference varies with that luck, the more the first glance counts.
        """
        here, total, squares = memory.here, 0.0, 0.0
        for sample in range(memory.samples):
            worth = follow(state, index, derive(key, sample), mind, memory)
            if index == here.best:
                memory.of_favourite[sample] = worth
            else:
                worth -= memory.of_favourite[sample]
            total, squares = total + worth, squares + worth * worth
        mean = total / memory.samples
        if index == here.best:
            return mean
        noise = max(0.0, squares - total * mean) / (memory.samples * (memory.samples - 1))
        doubt = (_DOUBT * memory.close / mind.players) ** 2
        at_a_glance = here.values[index] - here.values[here.best]
        return mind.values[here.best] + (mean * doubt + at_a_glance * noise) / (doubt + noise)

    @runtime.rule
    def look_ahead(state: State, key: int, mind: Mind, memory: Memory) -> None:
        here, count, close = memory.here, options(state), memory.close / mind.players
        here.is_followed[here.best] = True
        second = best_unfollowed(here, count)
        is_clear = second < 0 or here.values[second] < here.values[here.best] - close
        if is_clear and (second < 0 or memory.samples == 1):
            return
        index, highest = here.best, -math.inf
        for _ in range(memory.width):
            here.is_followed[index] = True
            if memory.samples == 1:
                mind.values[index] = follow(state, index, derive(key, 0), mind, memory)
            else:
                mind.values[index] = follow_often(state, index, key, mind, memory)
            mind.values[index] -= memory.prior_weight * (
                here.values[here.best] - here.values[index]
            )
            highest = max(highest, mind.values[index])
            index = best_unfollowed(here, count)
            if index < 0 or here.values[index] < highest - close:
                break
        for index in range(count):  # a mere glance must not outbid a closer look
            if not here.is_followed[index] and mind.values[index] >= highest:
                mind.values[index] = highest - close

    @runtime.rule
    def practise(state: State, luck: Any, mind: Mind, memory: Memory) -> None:
        """Chooses with some noise, so that rare moves are tried, and notes what it expected."""
        here, choice, highest = memory.here, 0, -math.inf
        for index in range(options(state)):
            if mind.values[index] > mind.values[here.best]:
                here.best = index
        blur = 1e9 if fraction(luck) < memory.exploration else memory.blur
        # A bonus favours some tags for a whole game: a plan of several steps is not found by noise.
        favoured = 0
        if memory.favoured_count and derive(luck.key, _KEYS) % _KEYS < memory.bonus_share * _KEYS:
            favoured = memory.favoured[derive(luck.key, _KEYS + 1) % memory.favoured_count]
        for index in range(options(state)):
            blurred = mind.values[index] + blur * fraction(luck)
            if favoured and tags(state, option(state, index)) & favoured:
                blurred += memory.bonus
            if blurred > highest:
                choice, highest = index, blurred
        strayed = mind.values[choice] < mind.values[here.best] - memory.straying
        note_samples(state, choice, strayed, mind, memory)
        mind.values[choice] = math.inf

    @runtime.inlined
    def think(state: State, mind: Mind, memory: Memory) -> float:
        luck = luck_of(state, mind.seat)
        key = next_key(luck)
        glance(state, mind.seat, key, mind, memory, memory.here)
        for index in range(options(state)):
            mind.values[index] = memory.here.values[index]
        if memory.look:
            look_ahead(state, derive(key, _KEYS), mind, memory)
        if memory.practises:
            practise(state, luck, mind, memory)
        return 0.0

    return think


def _prepare(memory: Memory, policy: Policy, bot: Any) -> None:
    memory.look, memory.samples = policy.dials["look"], policy.dials["samples"]
    if memory.player:
        unit = memory.player.largest_unit if memory.imagined[LINE].plays_for_score else 1
        memory.width, memory.close = _MOST_FOLLOWED_IN_PYTHON, _CLOSE_IN_PYTHON * unit
        memory.prior_weight = _PRIOR_OF_A_POLICY
        return
    memory.width, memory.close = _MOST_FOLLOWED, _CLOSE
    learners = unpack(policy.weights) if policy.weights else []
    memory.brain.learners = max(1, len(learners))
    for number, arrays in enumerate(learners):
        brain.load(memory.brain.networks[number], arrays)


LEARNED = Thinker("learned", _make, Memory, 2, _prepare, DIALS)
