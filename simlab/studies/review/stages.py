"""Plays a review: a round-robin, the screening, fresh deals for what is open, and the cures."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any

from simlab.engine.setup import Setup
from simlab.experiment.builder import Builder
from simlab.experiment.plan import Cell, Study
from simlab.runner.fielding import training_seconds
from simlab.studies.cards.hypotheses import DeadCard, OutlyingCard
from simlab.studies.cards.screening import Screening, catalogue, with_practice
from simlab.studies.cures import Cure, Mended, Proof
from simlab.studies.design import (
    AT_RANDOM,
    NO_BAN,
    TABLE,
    Design,
    Treatments,
    cast_study_player,
    name_of,
    study_lineup,
)
from simlab.studies.hypothesis import Hypothesis, Note, Tested, confirmed
from simlab.studies.race import AUDITION, MOST_GAMES, SCREENING, Budget, Entry, Race, add_arms
from simlab.studies.review.analysis import is_distrusted, problems_among
from simlab.studies.review.check import Check
from simlab.studies.review.checks import CHECKS, cards
from simlab.studies.review.checks.skill import plays_at_random
from simlab.studies.review.hooks import hooks_of
from simlab.studies.review.levers import levers_for
from simlab.studies.review.players import distrust, hold_round_robin
from simlab.studies.sample import Sample

#: Seconds on one core at the usual effort, for all that follows the first training, if any.
_WITHOUT_TRAINING, _AFTER_TRAINING = 360, 230
#: Each stage's share of the time that is left when it begins.
_ROUND_ROBIN, _SCREENING, _CONFIRMING, _SEARCHING, _PROVING = 0.07, 0.34, 0.4, 0.35, 0.7
_SCREENING_AGAIN, _CONFIRMING_AGAIN = 0.55, 0.6
#: Where nothing stands out in the screening, less is kept back for cures.
_CONFIRMING_A_SOUND_GAME = 0.65
_FIRST_GAMES, _PROBLEMS_CURED = 2, 4
#: With time for fewer games, no cure is sought for a problem that the cures have raised.
_GAMES_FOR_A_CURE = 4000


def first_arms(builder: Builder) -> list[Cell]:
    """A few games at each table. They make the learners train, whose pace all else depends on."""
    cast_study_player(builder)
    setups = builder.setups
    contexts, effort = setups.contexts(setups.game.player_counts), setups.part.options.effort
    lineups = {c["players"]: study_lineup(builder, c, setups.cast[:1], effort) for c in contexts}
    design = Design(builder, contexts, lineups)
    entries = (
        entry for count in design.counts for entry in design.entries(AUDITION, count, {TABLE: 1})
    )
    cells = add_arms(builder, AUDITION, entries, None)
    for cell in cells:
        builder.plan.games[setups.game.name].arms[cell.arm].games = _FIRST_GAMES
    return cells


def _seconds(builder: Builder, study: Study) -> tuple[float, float]:
    """Of the first training, and of the rest."""
    game, part = builder.setups.game, study.part
    player = builder.plan.games[study.game].arms[study.cells[0].arm].setup.lineup[0]
    counts = len({cell.context["players"] for cell in study.cells})
    training = training_seconds(game, player, counts, bool(part.from_run))
    return training, part.options.effort * (_AFTER_TRAINING if training else _WITHOUT_TRAINING)


def budget(builder: Builder, study: Study) -> float:
    return sum(_seconds(builder, study))


def play_on(race: Race) -> None:
    _Review(race, Design.of(race)).conduct()


@dataclass
class _Review:
    race: Race
    design: Design
    outcome: dict[str, Any] = field(default_factory=dict)
    tested: list[Tested] = field(default_factory=list)
    cures: list[Cure] = field(default_factory=list)

    def conduct(self) -> None:
        self._choose_players()
        self._confirm(self._screen())
        mended = Mended(self.race, self.design)
        self._cure(mended, 0)
        first_new = len(self.tested)
        self._screen_cards_again(mended)
        pace = self.design.game.seconds_per_game(self._fullest)
        if self._is_fixed or self._budget(1).seconds > _GAMES_FOR_A_CURE * pace:
            self._cure(mended, first_new)
        self.race.finish(self._as_data())

    def _budget(self, share: float) -> Budget:
        left = _seconds(self.race.builder, self.race.study)[1] - self.race.spent
        return Budget(share * left, MOST_GAMES * self.race.study.part.options.effort)

    @property
    def _is_fixed(self) -> bool:
        """Whether the user has said how many games, so that time is no limit."""
        return bool(self.race.study.part.games or self.race.study.part.precision)

    @property
    def _fullest(self) -> Setup:
        return self.design.setup(self.design.counts[-1])

    def _as_data(self) -> dict[str, Any]:
        hypotheses = [one.as_data() for one in self.tested]
        return {**self.outcome, "hypotheses": hypotheses, "cures": list(map(asdict, self.cures))}

    def _choose_players(self) -> None:
        design = self.design
        beaten = hold_round_robin(self.race, design, self._budget(_ROUND_ROBIN))
        presets = design.game.presets()
        self.outcome = {
            "players": {str(count): lineup[0].name for count, lineup in design.lineups.items()},
            "beaten": beaten,
            "about": {name: presets[name][1].get("about", "") for name in presets},
            "cards": catalogue(cards.cards_of(design.game, self._fullest)),
            "targets": self.race.study.part.targets.model_dump(mode="json"),
        }
        self.race.save(self._as_data())

    def _checks(self) -> Iterator[tuple[Check, int]]:
        counts = self.design.counts
        for check in (*CHECKS, *hooks_of(self.design.game.name).checks):
            for players in counts if check.at_every_count else counts[-1:]:
                yield check, players

    def _screen(self) -> list[Hypothesis]:
        design, game = self.design, self.design.game
        entries: list[Entry] = []
        for check, players in self._checks():
            treatments = check.treatments(game, design.setup(players))
            entries += design.entries(SCREENING, players, treatments)
        self.race.enter(SCREENING, entries, self._budget(_SCREENING))
        scope = self.race.play()
        samples = {players: Sample(scope, players, SCREENING.name) for players in design.counts}
        found = [
            one for check, count in self._checks() for one in check.hypotheses(game, samples[count])
        ]
        self.outcome["notes"] = [one.as_data() for one in found if isinstance(one, Note)]
        fullest = samples[design.counts[-1]]
        if fullest.has(fullest.usage) and (studied := cards.cards_of(game, self._fullest)):
            self.outcome["curves"] = Screening(game, fullest, studied).curves()
        hypotheses = [one for one in found if isinstance(one, Hypothesis)]
        self.tested = [Tested(scope, one) for one in hypotheses]
        self.race.save(self._as_data())
        doubts = {players: distrust(sample) for players, sample in samples.items()}
        return [one for one in hypotheses if not is_distrusted(one, doubts[one.players])]

    def _confirm(self, trusted: Sequence[Hypothesis]) -> None:
        race, scope = self.race, self.race.play()
        screened = [(one, one.measure(one.sample(scope, SCREENING.name))) for one in trusted]
        strong = [
            one
            for one, finding in screened
            if isinstance(one, OutlyingCard) and finding.effect.value >= finding.margin
        ]
        is_flawed = strong or any(finding.is_reported for _, finding in screened)
        # Where single cards count for little, there is no time to judge both kinds.
        is_urgent = any(not one.peers for one in strong) and not self._is_fixed
        wanted = list(map(self._unpractised, trusted)) if is_urgent else trusted
        hypotheses, practised = with_practice(race, self.design, wanted)
        budget = self._budget(_CONFIRMING if is_flawed else _CONFIRMING_A_SOUND_GAME)
        results = iter(confirmed(race, self.design, scope, hypotheses, budget, practised=practised))
        self.tested = [
            next(results) if one.hypothesis in trusted else replace(one, has_weak_players=True)
            for one in self.tested
        ]
        race.save(self._as_data())

    def _cure(self, mended: Mended, first: int) -> None:
        """The clearest problems from that place on. Only cures that are shown to help are kept."""
        most = math.ceil(_PROBLEMS_CURED * max(1, self.race.study.part.options.effort))
        clearest = [places[0] for places in problems_among(dict(enumerate(self.tested)))]
        problems = {
            at: self.tested[at] for at in sorted([at for at in clearest if at >= first][:most])
        }
        if not problems:
            return
        levers = partial(levers_for, self.design.game, self.race.writer.folder)
        cures = mended.search(problems, levers, self._budget(_SEARCHING))
        mended.train()
        mended.prove(
            cures, [one.hypothesis for one in self.tested], self._budget(_PROVING), _watched
        )
        scope = self.race.play()
        self.cures += cures
        self.race.save(self._as_data())
        mended.changes = {}
        for cure in self.cures:
            problem = replace(self.tested[cure.problem], scope=scope)
            if Proof(problem, cure).works:
                mended.changes.setdefault(problem.hypothesis.players, {}).update(cure.change)

    def _screen_cards_again(self, mended: Mended) -> None:
        """A cure can move a problem to the next card."""
        design, players = self.design, self.design.counts[-1]
        change, player = mended.changes.get(players, {}), mended.players.get(players)
        treatments = cards.CHECK.treatments(design.game, design.setup(players, change))
        if not (change and treatments):
            return
        entries = design.entries(SCREENING, players, treatments, "", change, player)
        self.race.enter(SCREENING, entries, self._budget(_SCREENING_AGAIN))
        sample = Sample(self.race.play(), players, SCREENING.name, name_of(change))
        new = list(self._new_hypotheses(sample))
        budget = self._budget(_CONFIRMING_AGAIN)
        self.tested += confirmed(self.race, design, sample.scope, new, budget, change, player)
        self.race.save(self._as_data())

    def _new_hypotheses(self, sample: Sample) -> Iterator[Hypothesis]:
        """Not about a card that was faulted, or found unused, before the cures."""
        known = {
            one.hypothesis.subject
            for one in self.tested
            if one.finding.is_reported or isinstance(one.hypothesis, DeadCard)
        }
        for one in cards.CHECK.hypotheses(self.design.game, sample):
            if not (isinstance(one, Note) or (one.subject and one.subject in known)):
                yield self._unpractised(one)

    def _unpractised(self, one: Hypothesis) -> Hypothesis:
        """A card that learners ignore is then left open."""
        if isinstance(one, DeadCard) and one.peer and self._fullest.lineup[0].weights:
            return replace(one, doubt=one.doubt or "unpractised")
        return one


def _watched(setup: Setup) -> Treatments:
    """For the side effects of the cures."""
    of_skill: Mapping[Any, float] = {} if plays_at_random(setup) else {NO_BAN: 0.3, AT_RANDOM: 0.3}
    return {TABLE: 1, **of_skill}
