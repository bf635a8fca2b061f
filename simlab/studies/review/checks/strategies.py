"""Whether a player who follows one fixed plan, whatever happens, does best."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

from simlab.engine.game import Game
from simlab.engine.setup import Setup
from simlab.stats.finding import Finding, Standing
from simlab.studies.design import AT_RANDOM, NO_BAN, SEATED, Treatment, Treatments
from simlab.studies.hypothesis import Hypothesis, Note, Picture
from simlab.studies.review.check import Check
from simlab.studies.review.checks.skill import plays_at_random
from simlab.studies.review.hooks import hooks_of
from simlab.studies.sample import Example, Sample

STRATEGY = "dominant strategy"
#: A plan is as good as the best player if it is surely within this many margins.
_AS_GOOD = 2.5
_MOST_PLANS, _WEIGHT = 8, 1.5


def _seated(name: str) -> Treatment:
    return Treatment(SEATED, (name,))


@dataclass(frozen=True, kw_only=True)
class DominantPlan(Hypothesis):
    kind: ClassVar[str] = "dominant plan"
    #: Empty if the plan seemed to beat the players. If it only matched them: the next best way.
    runner_up: str = ""

    @property
    def _rivals(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.subject, self.runner_up)))

    def treatments(self) -> Treatments:
        return dict.fromkeys([*map(_seated, self._rivals), NO_BAN], _WEIGHT)

    def measure(self, sample: Sample) -> Finding:
        gain, margin = sample.change(_seated(self.subject)), sample.margin(SEATED)
        effect, facts = gain.estimate, dict[str, Any]()
        if self.runner_up:
            lead = sample.change(_seated(self.subject), _seated(self.runner_up))
            facts = {"runner_up": self.runner_up, "its_result": lead.baseline}
            # It is dominant as far as it both leads the other plans and keeps up with the best.
            keeping_up = gain.estimate.shifted(_AS_GOOD * margin)
            effect = min(lead.estimate, keeping_up, key=lambda one: one.bounds()[0])
        return self.finding(
            sample,
            effect=effect,
            margin=margin,
            unit=gain.measure.unit,
            figure=sample.result(_seated(self.subject)),
            reference=gain.baseline,
            facts=facts,
            closer=("ladder",),
            rivals=self._rivals,
        )

    def picture(self, sample: Sample) -> Picture:
        usual = sample.result(NO_BAN)
        figures = {name: sample.result(_seated(name)) for name in self._rivals}
        return Picture({**figures, "all-round play": usual}, usual.value, sample.payoff.unit)

    def example(self, sample: Sample) -> Example:
        return sample.turned_game(_seated(self.subject), NO_BAN)


def _plans(game: Game, setup: Setup) -> list[str]:
    others = [name for name in game.fixed_plans if name != setup.lineup[-1].name]
    return [] if plays_at_random(setup) else others[:_MOST_PLANS]


def _treatments(game: Game, setup: Setup) -> Treatments:
    plans = _plans(game, setup)
    return dict.fromkeys([NO_BAN, *map(_seated, plans)], 1) if plans else {}


def _hypotheses(game: Game, sample: Sample) -> Iterator[Hypothesis | Note]:
    setup, margin = sample.first_arm.setup, sample.margin(SEATED)
    plans, player = _plans(game, setup), setup.lineup[-1].name
    if player in game.fixed_plans and not sample.scope.study.part.policies:
        yield Note(STRATEGY, Standing.OPEN, "a fixed plan plays best", {"plan": player})
    elif not plans:
        yield Note(STRATEGY, Standing.UNCHECKED, "no fixed plans")
    if not plans:
        return
    gains = {name: sample.change(_seated(name)).estimate for name in (*plans, *AT_RANDOM.names)}
    best = max(plans, key=lambda plan: gains[plan].value)
    runner_up = max((name for name in gains if name != best), key=lambda name: gains[name].value)
    can_match_the_best = (
        hooks_of(game.name).plays_to_the_limit
        and gains[best].bounds()[1] > 0
        and gains[best].value - gains[runner_up].value >= margin
    )
    for plan in plans:
        rival = runner_up if plan == best and can_match_the_best else ""
        yield DominantPlan(topic=STRATEGY, subject=plan, players=sample.players, runner_up=rival)


CHECK = Check(_treatments, _hypotheses, (DominantPlan,))
