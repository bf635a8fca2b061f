"""How a bot's values become a choice, in any turn game: orders, mistakes and ties."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from simlab.engine.bots import Bot, Callback, Mind
from simlab.engine.turns import State, TurnRules

FAILED = -1


class Chooser(NamedTuple):
    #: (state, bot, mind): the index of the option taken by `mind.seat`, or `FAILED`.
    choose: Callable[[State, Bot, Mind], int]
    #: (state, forbidden tags, values): sets each option's value to 0, or to NaN if forbidden.
    mark_allowed: Callable[[State, int, Any], None]
    #: (state, seat, policy, values): values each allowed option. False if the policy failed.
    ask_policy: Callable[[State, int, Callback, Any], bool]
    #: (mind, option count, luck): the option of highest value, ties being broken at random.
    best: Callable[[Mind, int, Any], int]


@cache
def make_chooser(rules: TurnRules) -> Chooser:
    options, option, tags = rules.options, rules.option, rules.tags
    view, luck_of = rules.view, rules.luck
    rule, inlined, consult = rules.runtime.rule, rules.runtime.inlined, rules.runtime.consult
    below, fraction = rules.runtime.below, rules.runtime.fraction

    @inlined
    def mark_allowed(state: State, forbidden: int, values: Any) -> None:
        count, allowed = options(state), 0
        for index in range(count):
            if forbidden and tags(state, option(state, index)) & forbidden:
                values[index] = math.nan
            else:
                values[index] = 0.0
                allowed += 1
        if allowed == 0:  # a seat must move, even if every option is forbidden
            for index in range(count):
                values[index] = 0.0

    @inlined
    def ask_policy(state: State, seat: int, policy: Callback, values: Any) -> bool:
        seen = view(state, seat)
        for index in range(options(state)):
            if not math.isnan(values[index]):
                value = values[index] = consult(policy, seen, option(state, index))
                if math.isnan(value):
                    return False
        return True

    @inlined
    def find_ties(mind: Mind, count: int) -> int:
        highest, ties = -math.inf, 0
        for index in range(count):
            value = mind.values[index]
            if value > highest:
                highest, ties = value, 0
            if value == highest:
                mind.tied[ties] = index
                ties += 1
        return ties

    @inlined
    def best(mind: Mind, count: int, luck: Any) -> int:
        ties = find_ties(mind, count)
        return mind.tied[below(luck, ties) if ties > 1 else 0]

    @rule
    def keep_required(state: State, required: int, values: Any) -> None:
        """Rules out the other options, if an allowed one has a required tag."""
        can_obey = False
        for index in range(options(state)):
            if not math.isnan(values[index]) and tags(state, option(state, index)) & required:
                can_obey = True
        if can_obey:
            for index in range(options(state)):
                if not tags(state, option(state, index)) & required:
                    values[index] = math.nan

    @inlined
    def choose(state: State, bot: Bot, mind: Mind) -> int:
        count, luck = options(state), luck_of(state, mind.seat)
        forbidden = bot.forbidden | mind.forbidden[mind.seat]
        required = bot.required | mind.pending[mind.seat]
        mind.slipped = bot.mistakes == 1 or (bot.mistakes > 0 and fraction(luck) < bot.mistakes)
        if not (forbidden or required or mind.explains):  # nothing to leave out, or to show
            if mind.slipped:
                return below(luck, count)
            if bot.picker.function:
                picked = consult(bot.picker, state, mind)
                if picked >= 0:
                    return int(picked)
        mark_allowed(state, forbidden, mind.values)
        if not mind.slipped:
            if bot.policy.function and not ask_policy(state, mind.seat, bot.policy, mind.values):
                return FAILED
            if bot.thinker.function and math.isnan(consult(bot.thinker, state, mind)):
                return FAILED
        if required:
            keep_required(state, required, mind.values)
        if mind.slipped:
            choice = mind.tied[below(luck, find_ties(mind, count))]
        else:
            choice = best(mind, count, luck)
        if required:
            mind.pending[mind.seat] &= ~tags(state, option(state, choice))
        return choice

    return Chooser(choose, mark_allowed, ask_policy, best)
