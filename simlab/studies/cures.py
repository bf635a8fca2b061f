"""Searches a cure for each problem in turn, with the earlier ones in place, and proves them."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from simlab.engine.game import PolicyFailure
from simlab.engine.setup import Policy, Setup
from simlab.errors import SimlabError
from simlab.runner.fielding import trained_on
from simlab.stats.estimates import Estimate
from simlab.stats.finding import Finding, Standing
from simlab.stats.headlines import CAPPED, ROUNDS
from simlab.stats.measures import Measure
from simlab.stats.scope import Scope
from simlab.studies.design import AT_RANDOM, Design, Treatments, name_of
from simlab.studies.hypothesis import Hypothesis, Tested, entries_for, from_data
from simlab.studies.race import PROVING, SEARCHING, Budget, Entry, Race, Stage
from simlab.studies.sample import Sample
from simlab.studies.search import Change, Search, Trial

#: One kind of change, from the mildest to the strongest.
Lever = list[Change]
#: The most fitting come first.
LeversFor = Callable[[Tested, Setup], list[Lever]]

_NO_CHANGE = Change({}, "")
_LEVERS_KEPT, _FINALISTS, _SHARE_OF_THE_RUN_OFF = 2, 3, 0.7
#: In margins. Any problem smaller than this is gone, so the milder change is the better.
_GONE = 0.5
#: In margins: what each stronger change, and each less fitting lever, must gain to be preferred.
_PRICE_OF_STRENGTH, _PRICE_OF_A_LEVER, _PRICE_OF_OVERDOING = 0.1, 0.05, 100
#: A cure is worth proving if it seems to leave no more than this share of the problem.
_MOST_LEFT = 0.75
#: A game of a quite different length is another game, whatever problem it lacks.
_MOST_CHANGE_OF_LENGTH = 0.4
#: To tell levers apart, a trial must measure a problem to this share of its size.
_RESOLUTION = 0.6
_GAMES_OF_REHEARSAL = 10
#: Beside a problem that surely matters, one that may be slight gets this share of its games.
_SHARE_OF_A_SLIGHT_ONE = 0.25


@dataclass
class Cure:
    """As the run stores it."""

    #: Its place among the study's hypotheses.
    problem: int
    change: dict[str, Any] = field(default_factory=dict)
    label: str = ""
    #: False if nothing seemed to help. An earlier cure may do so, and then it has no change.
    is_hopeful: bool = False
    #: Each change that was played: its stage, the name of its arms, and its label.
    tried: list[tuple[str, str, str]] = field(default_factory=list)
    #: The hypothesis as it is put to the mended game.
    retest: dict[str, Any] = field(default_factory=dict)
    #: All the settings that it was proved with. Then the names of those arms, and of its own.
    together: dict[str, Any] = field(default_factory=dict)
    proved_in: str = ""
    proved_alone_in: str = ""


def distinct_values(now: float, values: Iterable[float]) -> list[float]:
    """For a lever. Whole numbers stay whole, and the nearest comes first."""
    tidy: set[float]
    if isinstance(now, int):
        tidy = {math.floor(value) if value < now else math.ceil(value) for value in values}
    else:
        tidy = {float(f"{value:.3g}") for value in values}
    return sorted(tidy - {now}, key=lambda value: abs(value - now))


def under_a_cure(hypothesis: Hypothesis, sample: Sample) -> Finding:
    """No cure may make games endless, or of a quite different length."""
    finding, treatment = hypothesis.measure(sample), next(iter(hypothesis.searching_treatments()))

    def before_and_after(wanted: Measure) -> tuple[float, float]:
        before = sample.screening
        was = before.means(wanted) or before.means(wanted, before.usage)
        return was[""].value, sample.means(wanted, treatment)[""].value

    if not sample.profile.has_fixed_rounds:
        was, now = before_and_after(CAPPED)
        if now > was + sample.scope.targets.capped_share:
            return replace(finding, facts={**finding.facts, "overdone": "stalls", "stalls": now})
    was, now = before_and_after(ROUNDS)
    if hypothesis.is_about_length or abs(now - was) <= _MOST_CHANGE_OF_LENGTH * was:
        return finding
    return replace(finding, facts={**finding.facts, "overdone": "length", "rounds": (was, now)})


@dataclass
class Mended:
    """The game with the cures so far, at each player count."""

    race: Race
    design: Design
    #: Whether the best change is proved even if it seems to help little, so as to say why not.
    proves_any: bool = False
    changes: dict[int, dict[str, Any]] = field(default_factory=dict)
    #: Who has trained for them.
    players: dict[int, Policy] = field(default_factory=dict)
    _trained_for: dict[int, str] = field(default_factory=dict)
    #: By a problem's place.
    _shares: dict[int, float] = field(default_factory=dict)

    def search(
        self, problems: Mapping[int, Tested], levers_for: LeversFor, budget: Budget
    ) -> list[Cure]:
        """By each problem's place among the hypotheses. A slight one may be left without a try."""
        weights = {}
        for place, one in problems.items():
            matters = one.finding.standing is Standing.MATTERS
            share = 1 if matters else _SHARE_OF_A_SLIGHT_ONE
            weight = share * self._weight(one.hypothesis)
            if matters or self.proves_any or not weight or self.affordable(one, budget):
                self._shares[place], weights[place] = share, weight
        cures = []
        for place, weight in weights.items():
            problem, share = problems[place], weight / (sum(weights.values()) or 1)
            hypothesis = problem.hypothesis
            earlier = self.changes.setdefault(hypothesis.players, {})
            setup = self.design.setup(hypothesis.players, earlier, hypothesis.variant)
            search = _CureSearch(self, problem, dict(earlier), Cure(place))
            own = budget.share(share)
            if change := search.find(levers_for(problem, setup), own):
                search.cure.change, search.cure.label = dict(change.settings), change.label
                search.cure.is_hopeful = True
                earlier |= change.settings
            cures.append(search.cure)
        return cures

    def affordable(self, problem: Tested, budget: Budget) -> int:
        """How many levers can be told apart. Trying more would only pick by luck."""
        part, effect = self.race.study.part, problem.finding.effect
        low, high = effect.bounds()
        games = effect.deals * ((high - low) / 2 / (_RESOLUTION * effect.value)) ** 2
        cost = self.design.game.seconds_per_game(problem.sample.first_arm.setup)
        seconds = max(games, 1) * len(problem.hypothesis.searching_treatments()) * cost
        return 100 if part.games or part.precision else int(budget.seconds / 3 / seconds)

    def _weight(self, hypothesis: Hypothesis) -> float:
        return (
            0 if self.is_blind_to(hypothesis) else sum(hypothesis.searching_treatments().values())
        )

    def is_blind_to(self, hypothesis: Hypothesis) -> bool:
        """Whether trying changes with these players would tell nothing."""
        is_learned = bool(self.design.lineups[hypothesis.players][0].weights)
        return hypothesis.needs_new_learners and is_learned

    def train(self) -> None:
        for players, change in self.changes.items():
            (player, *others), before = self.design.lineups[players], self.design.setup(players)
            is_new = self._trained_for.get(players, "") != name_of(change)
            if is_new and player.weights and not others:
                self._trained_for[players] = name_of(change)
                after = self.design.setup(players, change)
                self.players[players], seconds, _ = trained_on(
                    player, before, after, self.race.workers
                )
                self.race.spent += seconds

    def prove(
        self,
        cures: Sequence[Cure],
        hypotheses: Sequence[Hypothesis],
        budget: Budget,
        watched: Callable[[Setup], Treatments] = lambda setup: {},
    ) -> None:
        """All together, and each alone. The `watched` are also played without the cures."""
        entries: list[Entry] = []
        for cure in (cure for cure in cures if cure.is_hopeful):
            players = hypotheses[cure.problem].players
            together, player = self.changes[players], self.players.get(players)
            retest = hypotheses[cure.problem].under(together)
            cure.retest, cure.together = retest.as_data(), dict(together)
            cure.proved_in = name_of(together)
            share = self._shares[cure.problem] / max(self._shares.values())
            arms = {key: share * weight for key, weight in retest.treatments().items()}
            entries += entries_for(self.design, retest, PROVING, arms, together, player)
            if cure.change and cure.change != together and not retest.rules:
                cure.proved_alone_in = name_of(cure.change)
                halved = {key: weight / 2 for key, weight in arms.items()}
                entries += entries_for(self.design, retest, PROVING, halved, cure.change, player)
        for players, change in self.changes.items():
            both = watched(self.design.setup(players)) if change else {}
            entries += self.design.entries(PROVING, players, both)
            entries += self.design.entries(
                PROVING, players, both, "", change, self.players.get(players)
            )
        self.race.enter(PROVING, entries, budget)


@dataclass
class _CureSearch:
    mended: Mended
    problem: Tested
    #: The cures so far at its player count.
    earlier: dict[str, Any]
    cure: Cure
    #: By label: how far a change falls short of its lever's strongest, from 0 to 1.
    _mildness: dict[str, float] = field(default_factory=dict)

    @property
    def hypothesis(self) -> Hypothesis:
        return self.problem.hypothesis

    def find(self, offered: Iterable[Lever], budget: Budget) -> Change | None:
        levers = [own for lever in offered if (own := list(filter(self._is_playable, lever)))]
        if levers and self.mended.is_blind_to(self.hypothesis):
            return levers[0][-1]
        most = max(_LEVERS_KEPT, self.mended.affordable(self.problem, budget))
        levers = [
            [
                change._replace(size=_PRICE_OF_A_LEVER * place + _PRICE_OF_STRENGTH * strength)
                for strength, change in enumerate(lever, start=1)
            ]
            for place, lever in enumerate(levers[:most])
        ]
        for lever in levers if self.hypothesis.is_about_a_component else ():
            self._mildness |= {one.label: 1 - n / len(lever) for n, one in enumerate(lever, 1)}
        batches = 2 if len(levers) > _LEVERS_KEPT else 1
        each = budget.share(1 / (batches + _SHARE_OF_THE_RUN_OFF))
        search = Search(self.mended.race, self._entries, self._loss)
        trials = search.run(lambda tried: self._changes(levers, tried), SEARCHING, each)
        if not trials:
            return None
        best = search.run_off(trials, _FINALISTS, each.share(_SHARE_OF_THE_RUN_OFF))
        self.cure.tried = [
            (trial.stage.name, self._name(trial.change), trial.change.label)
            for trial in search.trials
        ]
        is_hopeful = best.loss.value <= max(_MOST_LEFT * self._before, _GONE)
        return best.change if is_hopeful or self.mended.proves_any else None

    def _changes(self, levers: list[Lever], tried: Mapping[str, Trial]) -> Iterator[list[Change]]:
        """Every lever at its strongest, and then the likeliest at each strength."""
        if len(levers) > _LEVERS_KEPT:
            yield [lever[-1] for lever in levers]

            def promise(lever: Lever) -> float:
                """Going too far costs little here, since a milder change will not."""
                loss = tried[lever[-1].label].loss.value
                return lever[0].size + (2 * _GONE if loss >= _PRICE_OF_OVERDOING else loss)

            levers = sorted(levers, key=promise)[:_LEVERS_KEPT]
        yield [change for lever in levers for change in lever] + [_NO_CHANGE] * bool(self.earlier)

    def _name(self, change: Change) -> str:
        return name_of({**self.earlier, **change.settings})

    def _entries(self, change: Change, stage: Stage) -> Iterator[Entry]:
        one, settings = self.hypothesis, {**self.earlier, **change.settings}
        player = self.mended.players.get(one.players)
        return entries_for(
            self.mended.design, one, stage, one.searching_treatments(), settings, player
        )

    def _scale(self, finding: Finding) -> float:
        return finding.margin or self.hypothesis.slack(finding)

    @property
    def _before(self) -> float:
        """The problem, in margins."""
        return self.problem.finding.worst.value / self._scale(self.problem.finding)

    def _loss(self, change: Change, stage: Stage, scope: Scope) -> Estimate:
        """What is left of the problem, in margins."""
        retest = self.hypothesis.under({**self.earlier, **change.settings})
        after = under_a_cure(retest, retest.sample(scope, stage.name, self._name(change)))
        left = after.worst.shifted(0, 1 / self._scale(after))
        # Of many changes a mild one often looks enough by luck, so it must be gone with room.
        room = (left.bounds()[1] - left.value) / 2
        floor = _GONE - min(room, _GONE)
        # Where a trial can hardly see the problem, the milder change is likely to leave more of it.
        doubt = min(1, (2 * room / self._before) ** 2)
        price = doubt * self._before * self._mildness.get(change.label, 0)
        price += _PRICE_OF_OVERDOING if "overdone" in after.facts else 0
        return left.shifted(max(0, floor - left.value) + price)

    def _is_playable(self, change: Change) -> bool:
        """A designer's code need not survive every value that its settings allow."""
        design, one = self.mended.design, self.hypothesis
        try:
            setup = design.setup(one.players, {**self.earlier, **change.settings}, one.variant)
            at_random = replace(setup, lineup=(design.policy(setup, *AT_RANDOM.names),))
            design.game.engine(at_random).play(0, range(_GAMES_OF_REHEARSAL), False)
        except (SimlabError, PolicyFailure):
            return False
        return True


def stored_proofs(
    tested: Mapping[int, Tested], cures: Iterable[Mapping[str, Any]]
) -> dict[int, "Proof"]:
    """By the places of their problems."""
    found = (Cure(**data) for data in cures)
    return {one.problem: Proof(tested[one.problem], one) for one in found if one.problem in tested}


@dataclass
class Proof:
    """What fresh deals showed of a cure."""

    problem: Tested
    cure: Cure

    @cached_property
    def retest(self) -> Hypothesis:
        hypothesis = self.problem.hypothesis
        return from_data(self.cure.retest, [type(hypothesis)]) if self.cure.retest else hypothesis

    def sample(self, rules: str) -> Sample | None:
        sample = self.retest.sample(self.problem.scope, PROVING.name, rules)
        return sample if rules and self.retest.is_in(sample) else None

    def _measured(self, rules: str) -> Finding | None:
        sample = self.sample(rules)
        return under_a_cure(self.retest, sample) if sample else None

    @cached_property
    def after(self) -> Finding | None:
        """With all the cures. None if there was nothing to prove."""
        return self._measured(self.cure.proved_in)

    @cached_property
    def alone(self) -> Finding | None:
        """None unless it is one of several."""
        return self._measured(self.cure.proved_alone_in)

    def has_shrunk(self, after: Finding | None) -> bool:
        before = self.problem.finding
        if after is None or "overdone" in after.facts or after.worst.value >= before.worst.value:
            return False
        return before.effect.minus(after.effect).bounds()[0] > 0

    def is_cured(self, after: Finding | None) -> bool:
        if after is None or not self.has_shrunk(after):
            return False
        most = after.margin + self.retest.slack(after)
        return after.worst.value < after.margin and after.worst.bounds()[1] < most

    @property
    def works(self) -> bool:
        """Whether it is shown to help at least."""
        return self.has_shrunk(self.after)

    def tried(self) -> Iterator[tuple[str, Finding]]:
        for stage, rules, label in self.cure.tried:
            sample = self.problem.hypothesis.sample(self.problem.scope, stage, rules)
            if sample.has(*self.retest.searching_treatments()):
                yield label, under_a_cure(self.problem.hypothesis, sample)
