"""The arms of one stage and player count that share their rules and players, as they are read."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from simlab.experiment.plan import IDS_PER_ARM, Arm, Cell
from simlab.inputs.quoted_names import names_in
from simlab.stats import random_bans
from simlab.stats.batches import Batch, batch_ranges
from simlab.stats.estimates import Estimate
from simlab.stats.measures import Measure, Measured, contrast, measure, of_first_policy, where
from simlab.stats.profile import Profile, profile_of
from simlab.stats.scope import Scope
from simlab.stats.shapes import Shape, shape_of
from simlab.stats.sides import OWN_SIDE_WINS
from simlab.stats.weighted_sums import weighted_sum
from simlab.store.run import Run
from simlab.studies.design import (
    BANS,
    FORBIDDEN,
    GIVEN,
    MOVED_BANS,
    NO_BAN,
    NO_GIFT,
    RIVAL_FORBIDDEN,
    TABLE,
    Treatment,
    role_of,
    variant_of,
)
from simlab.studies.race import SCREENING

T = TypeVar("T")
#: A card's worth is what a seat gains by it, or loses without it.
SIGNS = {GIVEN: 1, FORBIDDEN: -1}
_WINS = Measure("win_share", "Win share", "players")
#: A co-operative win is no smaller for being shared.
_TABLE_WINS = Measure("won", "Win rate", "players")
_SCORE = Measure("score", "Score", "players", unit="points")
_measured: WeakKeyDictionary[Run, dict[object, Any]] = WeakKeyDictionary()


def payoff(scope: Scope, arm: Arm) -> Measure:
    """What a seat plays for."""
    game = scope.run.plan.games[scope.study.game]
    if game.plays_for_score_alone if arm.setup.players == 1 else game.plays_for_score:
        return _SCORE
    shape = shape_of(scope, arm)
    if shape.is_cooperative:
        return _TABLE_WINS
    return OWN_SIDE_WINS if shape.sides else _WINS


class Example(NamedTuple):
    """A game in which something shows, and perhaps the same deal without it."""

    game_id: int
    other_id: int | None = None


@dataclass(frozen=True)
class Sample:
    scope: Scope
    players: int
    stage: str
    #: The name of a change to the rules, or to the players.
    rules: str = ""
    #: Without one, all variants are pooled.
    variant: str = ""
    #: Whether the screening's arms count as well as its own stage's.
    with_screening: bool = False

    @cached_property
    def _cells(self) -> dict[tuple[str, str], list[Cell]]:
        found: dict[tuple[str, str], list[Cell]] = {}
        stages = (self.stage, SCREENING.name) if self.with_screening else (self.stage,)
        for cell in self.scope.cells:
            role, context = cell.role, cell.context
            is_own = role["stage"] in stages and role.get("rules", "") == self.rules
            is_own = is_own and context["players"] == self.players
            if is_own and (not self.variant or self.variant == variant_of(context)):
                found.setdefault((role["how"], role.get("what", "")), []).append(cell)
        return found

    def cells(self, treatment: Treatment) -> list[Cell]:
        what = role_of(self.stage, self.rules, treatment).get("what", "")
        return self._cells.get((treatment.how, what), [])

    def arms(self, treatment: Treatment) -> list[Arm]:
        return [self.scope.arm(cell) for cell in self.cells(treatment)]

    def has(self, *treatments: Treatment) -> bool:
        """Whether all have games."""
        arms = [self.arms(treatment) for treatment in treatments]
        return all(arms) and all(self.scope.run.played(arm) for own in arms for arm in own)

    @property
    def treatments(self) -> list[Treatment]:
        """Those of its arms. Random bans come without their names."""
        return [Treatment(how, tuple(names_in(what))) for how, what in self._cells]

    def each_variant(self) -> list["Sample"]:
        return [replace(self, variant=variant_of(cell.context)) for cell in self.cells(TABLE)]

    @property
    def screening(self) -> "Sample":
        """Of the game as it stands."""
        return replace(self, stage=SCREENING.name, rules="")

    @cached_property
    def untreated(self) -> Scope:
        """The arms that tell the game's shape, which no cure may change."""
        pooled = replace(self.screening, variant="")
        for sample in (pooled, self):
            if cells := sample.cells(TABLE) or sample.cells(NO_BAN) or sample.cells(NO_GIFT):
                return replace(self.scope, cells=cells)
        return replace(self.scope, cells=next(iter(self._cells.values())))

    @property
    def first_arm(self) -> Arm:
        return self.scope.arm(self.untreated.cells[0])

    @property
    def context(self) -> dict[str, Any]:
        """With its variant, unless several are pooled."""
        cells = next(iter(self._cells.values())) if self.variant else self.untreated.cells
        return dict(cells[0].context) if len(cells) == 1 else {"players": self.players}

    @property
    def shape(self) -> Shape:
        return shape_of(self.untreated, self.first_arm)

    @property
    def profile(self) -> Profile:
        return profile_of(self.scope.study.game)

    @cached_property
    def payoff(self) -> Measure:
        return payoff(self.untreated, self.first_arm)

    def outcome(self, how: str) -> Measure:
        """What the treated seat plays for."""
        wanted = self.payoff
        if own := self.profile.card_effects.get(how):
            return own[0]
        if how == GIVEN:
            return replace(wanted, value=lambda rows: where(rows["subject"], wanted.of_rows(rows)))
        return of_first_policy(wanted)

    def margin(self, how: str) -> float:
        return self.scope.margin(self.outcome(how))

    def _once(self, key: object, arms: Sequence[Arm], read: Callable[[], T]) -> T:
        known = _measured.setdefault(self.scope.run, {})
        if (key := (key, self.scope.study.game, *(arm.index for arm in arms))) not in known:
            known[key] = read()
        return known[key]

    def means(self, wanted: Measure, treatment: Treatment = TABLE) -> dict[str, Estimate]:
        """By the name of each group, in order. A measure without groups has the name ''."""
        arms = self.arms(treatment)
        found = (
            self._once(wanted, arms, lambda: measure(self.scope.run, arms, [wanted]))
            if arms
            else []
        )
        in_order = sorted(found, key=lambda one: one.group)
        return {" ".join(map(str, one.group)): one.estimate for one in in_order}

    def result(self, treatment: Treatment) -> Estimate:
        """How the treated seat fares."""
        return self.means(self.outcome(treatment.how), treatment)[""]

    def changes(
        self, treatment: Treatment, wanted: Sequence[Measure], against: Treatment | None = None
    ) -> list[Measured]:
        pairs = self.scope.pairs(self.cells(treatment), self.cells(against or treatment.control))
        return contrast(self.scope.run, pairs, wanted)

    def change(self, treatment: Treatment, against: Treatment | None = None) -> Measured:
        """In what the treated seat plays for."""
        arms = [*self.arms(treatment), *self.arms(against or treatment.control)]
        wanted = [self.outcome(treatment.how)]
        return self._once("change", arms, lambda: self.changes(treatment, wanted, against))[0]

    def worth(self, how: str, card: str) -> Estimate | None:
        """From an arm of its own, or else from the random bans."""
        treatment, mirror = Treatment(how, (card,)), Treatment(RIVAL_FORBIDDEN, (card,))
        if how == FORBIDDEN and self.has(treatment, mirror):
            return self.change(treatment, mirror).estimate.shifted(0, -1 / 2)
        if self.has(treatment, treatment.control):
            return self.change(treatment).estimate.shifted(0, SIGNS[how])
        if how == FORBIDDEN and self.has(Treatment(BANS), Treatment(MOVED_BANS)):
            arms, run = self.banned_arms, self.scope.run
            return self._once(BANS, arms, lambda: random_bans.losses(run, arms, self.payoff)).get(
                card
            )
        return None

    @property
    def banned_arms(self) -> list[Arm]:
        return [*self.arms(Treatment(BANS)), *self.arms(Treatment(MOVED_BANS))]

    @property
    def usage(self) -> Treatment:
        """The control that logs how each card is used."""
        return NO_BAN if self.cells(NO_BAN) else NO_GIFT

    @property
    def use_rates(self) -> dict[str, Estimate]:
        return self.means(self.profile.card_use, self.usage)

    def sum_of(self, how: str, weights: Mapping[Treatment, float]) -> Estimate:
        """Of the treated seat's results."""
        terms = []
        for treatment, weight in weights.items():
            arms = self.arms(treatment) if weight else []
            terms += [(weight / len(arms), arm) for arm in arms]
        found = weighted_sum(self.scope.run, terms, self.outcome(how))
        assert found, "only arms with games are asked"
        return found

    def extreme_game(
        self, treatment: Treatment, wanted: Measure, group: str = "", sign: int = 1
    ) -> Example:
        """The first of the early games in which the measure is highest or, by `sign`, lowest."""
        arm = self.arms(treatment)[0]
        return Example(
            arm.index * IDS_PER_ARM + _best(sign * self._by_deal([arm], wanted, group)[0])
        )

    def turned_game(self, shown: Treatment, other: Treatment) -> Example:
        """The first deal in which the seat did best under `shown`, compared with `other`."""
        arms = [self.arms(treatment)[0] for treatment in (shown, other)]
        own, theirs = self._by_deal(arms, self.outcome(shown.how), "")
        return Example(*(arm.index * IDS_PER_ARM + _best(own - theirs) for arm in arms))

    def _by_deal(self, arms: Sequence[Arm], wanted: Measure, group: str) -> Any:
        places = next(batch_ranges(arms))
        values = np.full((len(arms), len(places)), np.nan)
        for own, arm in zip(values, arms, strict=True):
            for names, sums, counts in wanted.samples(Batch(self.scope.run, arm, places)):
                if " ".join(map(str, names)) == group:
                    np.divide(sums, counts, out=own, where=counts > 0)
        return values


def _best(merits: Any) -> int:
    return int(np.argmax(np.nan_to_num(merits, nan=-np.inf)))
