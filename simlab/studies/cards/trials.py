"""Arms in which one seat is given some cards, or forbidden them: laying them out, and reading."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from simlab.engine.game import Game, StudiedCard
from simlab.engine.setup import Setup
from simlab.experiment.builder import Builder
from simlab.experiment.plan import Arm, Cell
from simlab.stats.batches import Batch
from simlab.stats.estimates import Estimate
from simlab.stats.measures import Measure, Measured, Samples, contrast, measure, where
from simlab.stats.scope import Scope
from simlab.stats.weighted_sums import weighted_sum
from simlab.studies.cards.budget import SCREENING, budget_of, share_out
from simlab.studies.common.flags import chosen
from simlab.studies.common.habits import of_first_policy
from simlab.studies.common.stages import Stages
from simlab.studies.common.subject import with_subject_forbidden, yardstick

GIVEN, FORBIDDEN = "given", "forbidden"
#: A card's worth is what a seat gains by it, or loses without it.
SIGNS = {GIVEN: 1, FORBIDDEN: -1}
#: How it is done, and to which cards: to none in a control.
Trial = tuple[str, tuple[str, ...]]


def _takes_and_offers(batch: Batch) -> Samples:
    taken, offered = (
        Measure(column, "", "tags", by=("tag",)).samples(batch) for column in ("taken", "offered")
    )
    for (tag, takes, _), (_, offers, _) in zip(taken, offered, strict=True):
        yield tag, takes, offers


TAKE_RATE = Measure("take_rate", "Taken when offered", sampler=_takes_and_offers)


def studied_cards(builder: Builder, setup: Setup) -> list[StudiedCard]:
    cards = {card.name: card for card in builder.setups.game.studied_cards(setup)}
    return [cards[name] for name in chosen(builder.setups.part.options.only, list(cards), "card")]


def names_by_trial(cards: Sequence[StudiedCard]) -> dict[str, list[str]]:
    """The cards that can be tried in each way, for the ways in which any can."""
    names = {
        FORBIDDEN: [card.name for card in cards if card.can_be_forbidden],
        GIVEN: [card.name for card in cards if card.can_be_given],
    }
    return {how: own for how, own in names.items() if own}


def role_of(stage: str, how: str, cards: Sequence[str]) -> dict[str, Any]:
    role = {} if stage == SCREENING else {"stage": stage}
    if not cards:
        return {**role, "how": "control", "for": how}
    further = {f"card_{place}": card for place, card in enumerate(cards[1:], start=2)}
    return {**role, "how": how, "card": cards[0], **further}


def trial_cell(
    builder: Builder, context: Mapping[str, Any], stage: str, trial: Trial, control: Setup
) -> Cell:
    """The control of the bans logs what is offered and taken."""
    how, cards = trial
    setup = _intervened(builder.setups.game, control, trial) if cards else control
    return builder.cell(
        context,
        role_of(stage, how, cards),
        setup,
        detail=how == FORBIDDEN and not cards,
        deal_offset=budget_of(stage).first_deal,
    )


def _intervened(game: Game, control: Setup, trial: Trial) -> Setup:
    how, cards = trial
    if how == GIVEN:
        return replace(control, settings={**control.settings, **game.giving(cards)})
    return with_subject_forbidden(game, control, cards)


class Trials:
    """Those of one player count."""

    def __init__(self, scope: Scope, context: Mapping[str, Any]) -> None:
        self.scope, self.context = scope, context
        self.cells = [cell for cell in scope.cells if cell.context == context]
        self._arms = {frozenset(cell.role.items()): scope.arm(cell) for cell in self.cells}
        #: Its place in the study's outcome.
        self.key = str(context["players"])

    @property
    def ordinary(self) -> Setup:
        return self.scope.arm(self.cells[0]).setup

    @cached_property
    def yardstick(self) -> Measure:
        return yardstick(self.scope, self.scope.arm(self.cells[0]))

    @property
    def margin(self) -> float:
        return self.scope.margin(self.yardstick)

    def has(self, stage: str, how: str, *cards: str) -> bool:
        return frozenset(role_of(stage, how, cards).items()) in self._arms

    def arm(self, stage: str, how: str, *cards: str) -> Arm:
        return self._arms[frozenset(role_of(stage, how, cards).items())]

    def control(self, how: str) -> Setup:
        return self.arm(SCREENING, how).setup if self.has(SCREENING, how) else self.ordinary

    def screened(self, how: str) -> list[str]:
        roles = (cell.role for cell in self.cells if "stage" not in cell.role)
        return [role["card"] for role in roles if role["how"] == how]

    def of_subject(self, how: str) -> Measure:
        wanted = self.yardstick
        if how == FORBIDDEN:
            return of_first_policy(wanted)
        return replace(wanted, value=lambda rows: where(rows["subject"], wanted.of_rows(rows)))

    def change(self, stage: str, how: str, *cards: str) -> Measured | None:
        """None until both arms have games."""
        pair = (self.arm(stage, how, *cards), self.arm(stage, how))
        return next(iter(contrast(self.scope.run, [pair], [self.of_subject(how)])), None)

    def worth(self, stage: str, how: str, card: str) -> Estimate:
        found = self.change(stage, how, card)
        assert found, "only a finished stage is asked"
        return found.estimate.shifted(0, SIGNS[how])

    def sum_of(self, stage: str, how: str, weights: Mapping[tuple[str, ...], float]) -> Estimate:
        terms = [(w, self.arm(stage, how, *cards)) for cards, w in weights.items() if w]
        found = weighted_sum(self.scope.run, terms, self.of_subject(how))
        assert found, "only a finished stage is asked"
        return found

    def take_rates(self, stage: str) -> dict[str, Estimate]:
        """Of all that was ever a matter of choice."""
        arms = [self.arm(stage, FORBIDDEN)] if self.has(stage, FORBIDDEN) else []
        found = measure(self.scope.run, arms, [TAKE_RATE]) if arms else []
        return {one.group[0]: one.estimate for one in found}

    def add(
        self,
        stages: Stages,
        stage: str,
        trials: Iterable[Trial],
        controls: Mapping[str, Setup] | None = None,
        share: float = 1,
    ) -> None:
        """With their controls, unless the run holds them. The player counts share the time."""
        builder, trials = Builder(stages.writer.plan, stages.builder.setups), list(trials)
        held = [cell.role for cell in stages.study.cells if cell.context == self.context]
        cells = []
        for how, cards in dict.fromkeys([*((how, ()) for how, _ in trials), *trials]):
            if role_of(stage, how, cards) not in held:
                control = controls[how] if controls else self.control(how)
                cells.append(trial_cell(builder, self.context, stage, (how, cards), control))
        share_out(builder, cells, stage, share / len(self.scope.by_context()))
        stages.study.cells += cells


def tests_in(outcome: Mapping[str, Any], kind: str) -> int:
    """How many suspects, or pairs, were put to the test, at all player counts."""
    return sum(len(found.get(kind, ())) for found in outcome.values())
