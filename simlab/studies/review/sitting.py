"""The arms of one stage and player count that share their rules and players, as they are read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from simlab.experiment.plan import IDS_PER_ARM, Arm, Cell
from simlab.stats.batches import Batch, batch_ranges
from simlab.stats.estimates import Estimate
from simlab.stats.measures import Measure, Measured, contrast, measure, where
from simlab.stats.profile import profile_of
from simlab.stats.scope import Scope
from simlab.stats.shapes import Shape, shape_of
from simlab.stats.weighted_sums import weighted_sum
from simlab.stats.wording import setting_of
from simlab.studies.cards.trials import FORBIDDEN, GIVEN
from simlab.studies.common.habits import of_first_policy
from simlab.studies.common.subject import yardstick
from simlab.studies.review.budget import SCREENING, Stage

ORDINARY, SEATED = "ordinary", "seated"


class Trial(NamedTuple):
    """What is done to one seat: it is forbidden or given something, or another policy takes it."""

    how: str
    name: str = ""

    @property
    def control(self) -> "Trial":
        return NO_GIFT if self.how == GIVEN else TWIN


TABLE = Trial(ORDINARY)
#: The controls. The twin also logs how each card is used.
TWIN, NO_GIFT = Trial(FORBIDDEN), Trial(GIVEN)


def role_of(stage: Stage, rules: str, trial: Trial) -> dict[str, Any]:
    role = {"stage": stage.name, "rules": rules, "how": trial.how, "what": trial.name}
    return {key: value for key, value in role.items() if value}


def is_baseline(role: Mapping[str, Any]) -> bool:
    """Nothing is changed, forbidden or given, and the players have been chosen."""
    return role in (role_of(SCREENING, "", TABLE), role_of(SCREENING, "", TWIN))


def variant_of(context: Mapping[str, Any]) -> str:
    """Such as `story robin`. Most games have none."""
    return setting_of({key: value for key, value in context.items() if key != "players"})


@dataclass(frozen=True)
class Sitting:
    scope: Scope
    players: int
    stage: Stage
    #: The name of a change to the rules.
    rules: str = ""
    #: Without one, all variants are pooled.
    variant: str = ""

    def cells(self, trial: Trial) -> list[Cell]:
        role = role_of(self.stage, self.rules, trial)
        return [
            cell
            for cell in self.scope.cells
            if cell.role == role and cell.context["players"] == self.players
            if self.variant in ("", variant_of(cell.context))
        ]

    def arms(self, trial: Trial) -> list[Arm]:
        return [self.scope.arm(cell) for cell in self.cells(trial)]

    def has(self, trial: Trial) -> bool:
        return bool(self.cells(trial))

    def each_variant(self) -> list["Sitting"]:
        return [replace(self, variant=variant_of(cell.context)) for cell in self.cells(TABLE)]

    @cached_property
    def first_look(self) -> Scope:
        """The arms that tell the game's shape, which no cure may change."""
        cells = Sitting(self.scope, self.players, SCREENING).cells(TABLE)
        return replace(self.scope, cells=cells or self.cells(TWIN))

    @property
    def first_arm(self) -> Arm:
        return self.scope.arm(self.first_look.cells[0])

    @property
    def shape(self) -> Shape:
        return shape_of(self.first_look, self.first_arm)

    def means(self, wanted: Measure, trial: Trial = TABLE) -> dict[str, Estimate]:
        """By the name of each group, in order. A measure without groups has the name ''."""
        found = measure(self.scope.run, self.arms(trial), [wanted])
        in_order = sorted(found, key=lambda one: one.group)
        return {" ".join(map(str, one.group)): one.estimate for one in in_order}

    def yardstick(self, how: str) -> Measure:
        """What the changed seat plays for."""
        own = profile_of(self.scope.study.game).card_effects
        if how == GIVEN and own:
            return own[GIVEN][0]
        wanted = yardstick(self.first_look, self.first_arm)
        if how == GIVEN:
            return replace(wanted, value=lambda rows: where(rows["subject"], wanted.of_rows(rows)))
        return of_first_policy(wanted)

    def margin(self, how: str) -> float:
        return self.scope.margin(self.yardstick(how))

    def result(self, trial: Trial) -> Estimate:
        """How the changed seat fares."""
        return self.means(self.yardstick(trial.how), trial)[""]

    def change(self, trial: Trial, against: Trial | None = None) -> Measured:
        pairs = self.scope.pairs(self.cells(trial), self.cells(against or trial.control))
        return contrast(self.scope.run, pairs, [self.yardstick(trial.how)])[0]

    def sum_of(self, how: str, weights: Mapping[tuple[str, ...], float]) -> Estimate:
        """Of the changed seat's results with each card, and with none."""
        terms = []
        for cards, weight in weights.items():
            arms = self.arms(Trial(how, *cards)) if weight else []
            terms += [(weight / len(arms), arm) for arm in arms]
        found = weighted_sum(self.scope.run, terms, self.yardstick(how))
        assert found, "only a finished stage is asked"
        return found

    def telling_game(self, trial: Trial, wanted: Measure, group: str = "", sign: int = 1) -> int:
        """The first of the early games in which the measure is highest or, by `sign`, lowest."""
        arm = self.arms(trial)[0]
        return _id_of(arm, sign * self._by_deal([arm], wanted, group)[0])

    def turned_game(self, shown: Trial, other: Trial) -> int:
        """The first game of `shown` in which its seat did best, compared with the other trial."""
        arms = [self.arms(trial)[0] for trial in (shown, other)]
        own, theirs = self._by_deal(arms, self.yardstick(shown.how), "")
        return _id_of(arms[0], own - theirs)

    def _by_deal(self, arms: Sequence[Arm], wanted: Measure, group: str) -> Any:
        places = next(batch_ranges(arms))
        values = np.full((len(arms), len(places)), np.nan)
        for own, arm in zip(values, arms, strict=True):
            for names, sums, counts in wanted.samples(Batch(self.scope.run, arm, places)):
                if " ".join(map(str, names)) == group:
                    np.divide(sums, counts, out=own, where=counts > 0)
        return values


def _id_of(arm: Arm, merits: Any) -> int:
    return arm.index * IDS_PER_ARM + int(np.argmax(np.nan_to_num(merits, nan=-np.inf)))
