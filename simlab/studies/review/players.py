"""Who plays a review: the best player that is quick enough, who then learns of the cures."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from simlab.engine.setup import Policy, Setup
from simlab.experiment.builder import Builder
from simlab.experiment.setups import EVERY_POLICY
from simlab.players.roster import SEARCH_SOURCE, preset_policy
from simlab.studies.cards.budget import quick_learners
from simlab.studies.common.subject import is_own_game
from simlab.studies.review.sitting import SEATED, Sitting, Trial

_TRAINING = f"policy.{EVERY_POLICY}.training"
#: A rival may take this many times as long for a game as the first choice.
_SLOWEST_RIVAL = 3
_MOST_RIVALS = 6


def first_choice(builder: Builder, context: dict[str, Any]) -> Policy:
    """--effort multiplies the training, unless that dial has been turned."""
    part, first = builder.setups.part, builder.setups.cast[:1]
    dials = quick_learners(builder, builder.setup(context, policies=first))
    if _TRAINING in dials:
        dials[_TRAINING] *= part.options.effort
        if builder.setups.game.compiled:
            dials[_TRAINING] = min(1, dials[_TRAINING])
    return builder.setup(context, dials, first).lineup[0]


def rivals_for_the_job(builder: Builder, setup: Setup) -> list[Trial]:
    """The other policies that were named, or else those of a designer's game."""
    game, part = builder.setups.game, builder.setups.part
    if part.policies or not is_own_game(game.name):
        context = {"players": setup.players}
        names = [policy.name for policy in builder.setup(context).lineup]
    else:
        names = list(_quick_enough(builder, setup))
    others = (name for name in dict.fromkeys(names) if name != setup.lineup[0].name)
    return [Trial(SEATED, name) for name in others]


def _quick_enough(builder: Builder, setup: Setup) -> Iterator[str]:
    game = builder.setups.game
    own = [name for name in game.skill_ladder if name not in ("random", *game.fixed_plans)]
    yield from own[-_MOST_RIVALS:]
    search = preset_policy(game, "search")
    if search.source == SEARCH_SOURCE and game.can_try_moves_fairly(setup.players):
        seconds = game.seconds_per_game(replace(setup, lineup=(search,)))
        if seconds <= _SLOWEST_RIVAL * game.seconds_per_game(setup):
            yield search.name


def rival_policy(builder: Builder, setup: Setup, name: str) -> Policy:
    """A fixed plan that is only a preset of the table's player keeps that player's skill."""
    game, player = builder.setups.game, setup.lineup[0]
    if builder.setups.part.policies:
        named = builder.setup({"players": setup.players}).lineup
        if rival := next((policy for policy in named if policy.name == name), None):
            return rival
    rival = preset_policy(game, name)
    if name in game.fixed_plans and rival.source == player.source:
        own = {key: rival.dials[key] for key in game.presets()[name][1] if key in rival.dials}
        return replace(rival, dials={**player.dials, **own})
    return rival


def winner_of(audition: Sitting, rivals: list[Trial]) -> Policy | None:
    """The best rival, if it is shown to beat the first choice."""
    gains = {rival: audition.change(rival).estimate for rival in rivals}
    better = [rival for rival, gain in gains.items() if gain.bounds()[0] > 0]
    if not better:
        return None
    return audition.arms(max(better, key=lambda rival: gains[rival].value))[0].setup.lineup[0]
