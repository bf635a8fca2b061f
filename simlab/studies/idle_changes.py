"""A change that no game felt, which must not be taken for one that needs more games."""

import pickle
from contextlib import suppress
from dataclasses import replace

from simlab.engine.game import PolicyFailure
from simlab.experiment.builder import Builder
from simlab.experiment.plan import Study
from simlab.inputs.text import fold
from simlab.notices import notice
from simlab.players.roster import learned_effort, preset_policy
from simlab.prose import counted

_TRIAL_GAMES, _SECONDS_OF_TRIAL = 200, 0.5


def try_without_learners(builder: Builder, study: Study) -> None:
    """Learners are shown the settings, so their games differ even if the rules never read one."""
    game, planned = builder.setups.game, builder.plan.games[study.game]
    setups = [planned.arms[cell.arm].setup for cell in study.cells]
    keys = list(study.part.varied_settings)
    if not game.runs_users_code or not learned_effort(setups[0], game.can_redraw):
        return
    if any(fold(key).startswith("policy.") for key in keys):
        return
    by_chance = (preset_policy(game, "random"),)
    tried = [replace(s, lineup=by_chance) for s in setups if s.players == setups[0].players]
    games = min(_TRIAL_GAMES, int(_SECONDS_OF_TRIAL / game.seconds_per_game(tried[0])) + 1)
    with suppress(PolicyFailure):  # the run itself will report it
        first, last = (
            pickle.dumps(game.engine(setup).play(0, range(games), False))
            for setup in (tried[0], tried[-1])
        )
        if len(tried) > 1 and first == last:
            why = (
                f"{', '.join(keys)} changed nothing in {counted(games, 'game')} of random play. If "
                "the game never uses it, any difference is only the learners' own."
            )
            notice(why)
            planned.caveats += [why] * (why not in planned.caveats)
