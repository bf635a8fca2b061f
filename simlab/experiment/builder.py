"""Adds a study's arms to the plan."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from simlab.engine.game import Components
from simlab.engine.settings import show
from simlab.engine.setup import Setup
from simlab.errors import SimlabError
from simlab.experiment.plan import Arm, Cell, GamePlan, Plan, setup_digest
from simlab.experiment.setups import NOTHING, Given, Setups

MAX_ARMS = 2000
_SECONDS_PER_ARM_BY_DEFAULT = 10
_FEWEST_GAMES_BY_DEFAULT = 50
FIRST_LOOK = 500


class TooLarge(SimlabError):
    pass


def check_size(arms: int) -> None:
    if arms > MAX_ARMS:
        raise TooLarge(
            f"That would be {arms:,} arms; the limit is {MAX_ARMS:,}. "
            "Try fewer values, one player count, or one story."
        )


def games_for(precision: float, cap: int) -> int:
    """What the widest interval of a share needs."""
    return min(math.ceil((0.98 / precision) ** 2), cap)


@dataclass(frozen=True)
class Builder:
    """`robust` builds a study again and again, each time with one of the last fields changed."""

    plan: Plan
    setups: Setups
    #: Set-ups that have an arm already, where a second would only repeat its games.
    played: dict[tuple[str, int, bool], int] | None = None
    label: Mapping[str, Any] = field(default_factory=dict)
    first_deal: int = 0
    changes: Given = field(default_factory=dict)
    generated: Components = field(default_factory=dict)
    policies: Sequence[str] | None = None

    def setup(
        self,
        context: Given,
        changes: Given = NOTHING,
        policies: Sequence[str] | None = None,
        generated: Components = NOTHING,
    ) -> Setup:
        return self.setups.make(
            context,
            {**self.changes, **changes},
            policies or self.policies,
            {**self.generated, **generated},
        )

    def cell(
        self,
        context: Given,
        role: Given,
        setup: Setup,
        share_of_default: float = 1,
        detail: bool = False,
        deal_offset: int = 0,
    ) -> Cell:
        game, part = self.setups.game, self.setups.part
        for_score = all(map(game.plays_for_score, game.player_counts))
        planned = self.plan.games.setdefault(
            game.name,
            GamePlan(
                game.title,
                game.rules_digest,
                list(game.caveats),
                plays_for_score=for_score,
                plays_for_score_alone=game.plays_for_score(1),
            ),
        )
        detail, first_deal = detail or part.detail, self.first_deal + deal_offset
        identity = (setup_digest(setup), first_deal, detail)
        index = len(planned.arms)
        if self.played is None or self.played.setdefault(identity, index) == index:
            check_size(len(self.plan.arms) + 1)
            tables = game.tables_logged(setup, detail)
            name = _unique(arm_name({**context, **role, **self.label}), planned.arms)
            games = self._games(setup, share_of_default)
            planned.arms.append(Arm(index, name, setup, games, tables, first_deal, detail))
        else:
            index = self.played[identity]
        return Cell(index, dict(context), dict(role))

    def _games(self, setup: Setup, share_of_default: float) -> int:
        game, part = self.setups.game, self.setups.part
        if part.precision and part.plays_in_stages:
            return games_for(part.precision, part.max_games)  # its stages must be alike
        if part.games or part.precision:
            return part.games or min(FIRST_LOOK, part.max_games)
        affordable = _SECONDS_PER_ARM_BY_DEFAULT / game.seconds_per_game(setup)
        affordable = max(_FEWEST_GAMES_BY_DEFAULT, float(f"{affordable:.1g}"))
        return int(min(game.default_games * share_of_default, affordable))


def arm_name(labels: Given) -> str:
    words = (f"{v}p" if key == "players" else f"{key}={show(v)}" for key, v in labels.items())
    return " ".join(words)


def _unique(name: str, arms: Sequence[Arm]) -> str:
    taken = {arm.name for arm in arms}
    return name if name not in taken else f"{name} #{len(arms)}"
