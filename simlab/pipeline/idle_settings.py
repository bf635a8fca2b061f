"""Settings that can do nothing in a study, so that "no difference" is not taken for their worth."""

from collections.abc import Iterator

from simlab.adapters.registry import game_of
from simlab.engine.game import Game
from simlab.engine.setup import Setup
from simlab.experiment.plan import Plan, Study
from simlab.experiment.setups import EVERY_POLICY
from simlab.inputs.text import fold
from simlab.notices import notice

_MOST_NOTICES = 6


def own_up_to_idle_settings(plan: Plan) -> None:
    """At once, before any time is spent on them, and again among the run's caveats."""
    found = dict.fromkeys((s.game, why) for s in plan.studies for why in _reasons(plan, s))
    for number, (game, why) in enumerate(found):
        plan.games[game].caveats.append(why)
        if number < _MOST_NOTICES:
            notice(why)


def _reasons(plan: Plan, study: Study) -> Iterator[str]:
    setups = [plan.games[study.game].arms[cell.arm].setup for cell in study.cells]
    if not setups:
        return
    game = game_of(setups[0])
    yield from (idle.why for setup in setups for idle in game.idle_settings(setup))
    for key in (*study.part.set, *study.part.varied_settings):
        if not any(_has_a_part(game, setup, fold(key)) for setup in setups):
            yield f"{key} does nothing here: nothing in these games reads it."
    for name in _unseated_policies(plan, study):
        yield f"The policy '{name}' is defined, but is not in the line-up: name it in `policies`."


def _unseated_policies(plan: Plan, study: Study) -> list[str]:
    """Where the line-up is left to the default, a definition alone seats nobody."""
    if study.part.policies:
        return []
    used = {fold(policy.name) for arm in plan.arms for policy in arm.setup.lineup}
    used |= {
        fold(definition.like)
        for name, definition in study.part.policy.items()
        if definition.like and fold(definition.like) != fold(name)
    }
    return [name for name in study.part.policy if fold(name) not in used]


def _has_a_part(game: Game, setup: Setup, key: str) -> bool:
    """A set-up drops the settings of other stories, and its game knows which numbers lie idle."""
    if key.startswith("components."):
        return True
    if not key.startswith("policy.") and key not in map(fold, setup.settings):
        return False
    idle = set(map(fold, game.idle_assumptions(setup)))
    every = f"policy.{EVERY_POLICY}."
    return any(
        key.replace(every, f"policy.{fold(policy.name)}.") not in idle for policy in setup.lineup
    )
