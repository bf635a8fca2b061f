"""Lays out a review's arms: any trial, under any change to the rules."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from simlab.engine.setup import Policy, Setup
from simlab.experiment.builder import Builder
from simlab.experiment.plan import Cell
from simlab.studies.cards.trials import FORBIDDEN, GIVEN
from simlab.studies.common.subject import with_subject, with_subject_forbidden
from simlab.studies.review.budget import Stage, games_by_weight
from simlab.studies.review.checks.cards import gift_settings
from simlab.studies.review.players import rival_policy
from simlab.studies.review.probe import Dose, Trials
from simlab.studies.review.sitting import SEATED, TWIN, Trial, role_of, variant_of

AS_IT_IS = Dose({}, "")


class Booking(NamedTuple):
    players: int
    trials: Trials
    #: Its words name the sitting.
    rules: Dose = AS_IT_IS
    variant: str = ""
    #: In place of the usual one.
    player: Policy | None = None


@dataclass
class Host:
    builder: Builder
    #: Player counts and variants.
    contexts: list[dict[str, Any]]
    #: The study's own list. What it holds already is never laid out again.
    cells: list[Cell]
    #: Who fills the seats, by player count.
    players: dict[int, Policy]
    _made: dict[object, Setup] = field(default_factory=dict)

    @property
    def counts(self) -> list[int]:
        return sorted(self.players)

    def contexts_of(self, players: int, variant: str = "") -> list[dict[str, Any]]:
        own = (context for context in self.contexts if context["players"] == players)
        return [context for context in own if variant in ("", variant_of(context))]

    def setup(self, context: Mapping[str, Any], change: Mapping[str, Any]) -> Setup:
        key = (*context.items(), *change.items())
        if key not in self._made:
            self._made[key] = self.builder.setup(context, change, self.builder.setups.cast[:1])
        return replace(self._made[key], lineup=(self.players[context["players"]],))

    def book(self, stage: Stage, bookings: Iterable[Booking], share: float = 1) -> None:
        """Bookings that need the same arm share it. All get that share of the stage's time."""
        weights: dict[tuple[int, str, Trial], float] = {}
        setups = {}
        for players, trials, rules, variant, player in bookings:
            contexts = self.contexts_of(players, variant)
            for context in contexts:
                for trial, weight in trials.items():
                    key = (self.contexts.index(context), rules.words, trial)
                    weights[key] = max(weight / len(contexts), weights.get(key, 0))
                    table = self.setup(context, rules.change)
                    table = replace(table, lineup=(player,)) if player else table
                    setups[key] = self._tried(table, trial)
        if not weights:
            return
        game, part = self.builder.setups.game, self.builder.setups.part
        costs = {key: game.seconds_per_game(setup) for key, setup in setups.items()}
        builder = Builder(self.builder.plan, self.builder.setups)
        for key, games in games_by_weight(part, stage, share, weights, costs).items():
            place, words, trial = key
            context, role = self.contexts[place], role_of(stage, words, trial)
            if not any((cell.context, cell.role) == (context, role) for cell in self.cells):
                cell = builder.cell(context, role, setups[key], 1, trial == TWIN, stage.first_deal)
                builder.plan.games[game.name].arms[cell.arm].games = games
                self.cells.append(cell)

    def _tried(self, setup: Setup, trial: Trial) -> Setup:
        game = self.builder.setups.game
        if trial.how == GIVEN:
            gift = gift_settings(game, setup, trial.name)
            return replace(setup, settings={**setup.settings, **gift})
        if trial.how == SEATED:
            rival = rival_policy(self.builder, setup, trial.name)
            return replace(setup, lineup=(rival, *setup.lineup * (setup.players - 1)))
        if trial.how == FORBIDDEN:
            free = with_subject(setup)
            return with_subject_forbidden(game, free, [trial.name]) if trial.name else free
        return setup
