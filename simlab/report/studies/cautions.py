"""What several studies say of their games and players."""

from collections.abc import Iterator

from simlab.experiment.plan import setting_of
from simlab.report.wording import number
from simlab.stats.headlines import capped_share
from simlab.stats.measures import SHARE
from simlab.stats.profile import profile_of
from simlab.stats.scope import Scope

_MANY_CAPPED = 0.1


def capped_warnings(scope: Scope) -> Iterator[str]:
    """It judges by the first arm at each player count, which must be the control."""
    for context, cells in scope.by_players():
        if (capped := capped_share(scope, cells[:1])) >= _MANY_CAPPED:
            yield (
                f"With {setting_of(context)}, {number(capped, SHARE)} of games reach the round "
                "cap with no winner. That can hide an effect."
            )


def who_played(scope: Scope) -> Iterator[str]:
    """Where the study chose the player."""
    policy = scope.arm(scope.cells[0]).setup.lineup[-1]
    if (
        profile_of(scope.study.game).is_inferred
        and policy.weights
        and not scope.study.part.policies
    ):
        practice = ", at times under a ban" if "forbidden" in policy.dials else ""
        yield (
            f"No policy was named, so {policy.name} played, which has learned the game by playing "
            f"itself{practice}. --policies strong asks a better and much slower player."
        )
