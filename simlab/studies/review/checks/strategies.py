"""Whether a player who follows one fixed plan, whatever happens, does best."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar

from simlab.engine.game import Game
from simlab.engine.setup import Setup
from simlab.stats.wording import amount
from simlab.studies.review.checks.skill import AT_RANDOM, plays_at_random
from simlab.studies.review.hints import hints_of
from simlab.studies.review.probe import UNCHECKED, Check, Picture, Probe, Reading, Remark, Trials
from simlab.studies.review.sitting import SEATED, TWIN, Sitting, Trial
from simlab.studies.review.words import fares

STRATEGY = "dominant strategy"
#: A plan is as good as the best player if it is surely within this many margins.
_AS_GOOD = 2.5
_MOST_PLANS = 8


@dataclass(frozen=True, kw_only=True)
class Plan(Probe):
    heading: ClassVar[str] = "Strategies"
    speaks_for_all: ClassVar[bool] = True
    #: Empty if the plan seemed to beat the players. If it only matched them: the next best way.
    runner_up: str = ""

    @property
    def trial(self) -> Trial:
        return Trial(SEATED, self.subject)

    def trials(self) -> Trials:
        others = {Trial(SEATED, self.runner_up): 1.5} if self.runner_up else {}
        return {self.trial: 1.5, TWIN: 1.5, **others}

    def read(self, sitting: Sitting) -> Reading:
        gain, margin = sitting.change(self.trial), sitting.margin(SEATED)
        unit = gain.measure.unit
        evidence = (
            f"the fixed plan {self.subject} {fares(gain.changed, unit)}, and an all-round player "
            f"in that seat {fares(gain.baseline, unit)}: {amount(gain.estimate, unit, signed=True)}"
        )
        reading = Reading(
            effect=gain.estimate,
            margin=margin,
            unit=unit,
            problem=f"one fixed plan, {self.subject}, beats all-round play",
            evidence=evidence,
            all_clear=f"no fixed plan dominates: {evidence}",
        )
        if not self.runner_up:
            return reading
        lead = sitting.change(self.trial, Trial(SEATED, self.runner_up))
        # It is dominant only as far as it both leads the other plans and keeps up with the best.
        keeping_up = gain.estimate.shifted(_AS_GOOD * margin)
        return replace(
            reading,
            effect=min(lead.estimate, keeping_up, key=lambda one: one.bounds()[0]),
            problem=f"one fixed plan, {self.subject}, is all that a player needs",
            evidence=f"{evidence}, while {self.runner_up} {fares(lead.baseline, unit)}",
        )

    def picture(self, sitting: Sitting) -> Picture:
        wanted = sitting.yardstick(SEATED)
        figures = {trial.name or "all-round play": sitting.result(trial) for trial in self.trials()}
        usual = sitting.result(TWIN).value
        return Picture(wanted.label, wanted.unit, figures, usual, "all-round play")

    def example(self, sitting: Sitting) -> int:
        return sitting.turned_game(self.trial, TWIN)

    def rivals(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.subject, self.runner_up)))

    def study(self) -> tuple[str, ...]:
        return ("ladder",)


def _plans(game: Game, setup: Setup) -> list[Trial]:
    others = [name for name in game.fixed_plans if name != setup.lineup[-1].name]
    return [] if plays_at_random(setup) else [Trial(SEATED, name) for name in others[:_MOST_PLANS]]


def _trials(game: Game, setup: Setup) -> Trials:
    return dict.fromkeys([*plans, TWIN], 1) if (plans := _plans(game, setup)) else {}


def _suspect(game: Game, sitting: Sitting) -> Iterator[Probe | Remark]:
    if not (plans := _plans(game, sitting.first_arm.setup)):
        advice = "" if game.fixed_plans else ": add policies that never look at the view"
        yield Remark(Plan.heading, UNCHECKED, f"no fixed plan was tried{advice}")
        return
    gains = {trial: sitting.change(trial).estimate for trial in (*plans, AT_RANDOM)}
    best, margin = max(plans, key=lambda plan: gains[plan].value), sitting.margin(SEATED)
    runner_up = max((trial for trial in gains if trial != best), key=lambda t: gains[t].value)
    can_match_the_best = (
        hints_of(game.name).plays_to_the_limit
        and gains[best].bounds()[1] > 0
        and gains[best].value - gains[runner_up].value >= margin
    )
    for plan in plans:
        rival = runner_up.name if plan == best and can_match_the_best else ""
        yield Plan(topic=STRATEGY, subject=plan.name, players=sitting.players, runner_up=rival)


CHECK = Check(_trials, _suspect)
