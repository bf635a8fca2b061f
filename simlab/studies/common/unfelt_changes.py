"""A change that no game felt, which must not be taken for one that needs more games."""

import pickle
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from simlab.engine.game import PolicyFailure
from simlab.experiment.builder import Builder
from simlab.experiment.plan import Arm, Study
from simlab.inputs.text import fold
from simlab.notices import notice
from simlab.players.roster import learned_effort, preset_policy
from simlab.prose import counted
from simlab.stats.measures import SHARE
from simlab.stats.same_games import identical_games
from simlab.stats.scope import Scope
from simlab.stats.wording import number
from simlab.studies.common.subject import is_own_game

_TRIAL_GAMES, _SECONDS_OF_TRIAL = 200, 0.5


class Unfelt(NamedTuple):
    words: str
    #: Whether that shows it to be too small to matter.
    is_settled: bool


def unfelt(scope: Scope, pairs: Sequence[tuple[Arm, Arm]]) -> Unfelt | None:
    """None if any game has differed."""
    if not (games := identical_games(scope.run, pairs)):
        return None
    same = f"no difference at all: in {counted(games, 'deal')}, every game went exactly the same."
    keys = tuple(map(fold, scope.study.part.varied_settings))
    caveats = scope.run.plan.games[scope.study.game].caveats
    causes = [caveat for caveat in caveats if fold(caveat).startswith(keys)]
    most = min(1, 3 / games)  # the rule of three
    doubt = (
        f"It touches at most {number(most, SHARE)} of games, if any. Check that the game uses "
        "it, and that these players get that far."
    )
    # With more arms, a cause may be that of another.
    told = causes if causes and len(scope.cells) == 2 else [doubt]
    return Unfelt(" ".join([same, *told]), most <= scope.targets.margin)


def try_without_learners(builder: Builder, study: Study) -> None:
    """Learners are shown the settings, so their games differ even if the rules never read one."""
    game, planned = builder.setups.game, builder.plan.games[study.game]
    setups = [planned.arms[cell.arm].setup for cell in study.cells]
    keys = list(study.part.varied_settings)
    if not is_own_game(game.name) or not learned_effort(setups[0], game.can_redraw):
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
