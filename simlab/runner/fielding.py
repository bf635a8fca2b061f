"""Gets simlab's own players ready: weights for the learned ones, and a choice for `strong`."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from simlab.adapters.registry import game_of
from simlab.engine.game import Game
from simlab.engine.setup import Policy, Setup, Weights
from simlab.experiment.plan import Arm, Plan, Study, setup_digest
from simlab.notices import notice
from simlab.players.phases import SECONDS_PER_STAGE, Phase
from simlab.players.roster import STRONG_SOURCE, is_ready, was_chosen
from simlab.runner.curriculum import Effort, stages_from_nothing, trained_further, work_of_all
from simlab.runner.learners import LearnerSource, Rules
from simlab.runner.report_cards import report_cards
from simlab.runner.strong import choose_strong, in_place_of
from simlab.runner.training import training
from simlab.runner.training_groups import SEARCHED, Pool, foreseen_setups, pools_of, rules_of

#: Of all learners together, at the usual training.
_STAGES_OF_PRACTICE = 5
_TRAINED_TOGETHER = (
    "While this study tried many rules, one set of learned players practised them all, so habits "
    "carry between those arms. A plain run of one of them may give other figures."
)


def field_players(plan: Plan, workers: int) -> None:
    """Leaves alone what is ready. Arms that a study adds later get the players of its first."""
    for study in plan.studies:
        arms = [plan.games[study.game].arms[index] for index in study.arm_indexes]
        if not all(is_ready(policy) for arm in arms for policy in arm.setup.lineup):
            _Fielding(plan, study, arms, workers).field()


class TrainedOn(NamedTuple):
    policy: Policy
    #: The work, on one core.
    seconds: float = 0
    #: The ignored tags that open choices of their own.
    openers: Sequence[str] = ()


def trained_on(
    policy: Policy, before: Setup, after: Setup, workers: int, drills: Sequence[str] = ()
) -> TrainedOn:
    """After a little practice under changed rules, or under the order to take one of `drills`."""
    game = game_of(after)
    rules, drills = rules_of(game, after), () if game.compiled else tuple(drills)
    is_new = drills or rules != rules_of(game, before)
    if not (is_new and policy.weights and policy.weights.learners and policy.dials["training"]):
        return TrainedOn(policy)
    learners, phase = policy.weights.learners, Phase(drills=drills, scouts=bool(drills))
    length = _STAGES_OF_PRACTICE * policy.dials["training"] / learners
    stages, what = math.ceil(length) * learners, "under orders" if drills else "for the change"
    with training(game, workers, stages, what) as courses:
        weights, openers = trained_further(courses, rules, policy, length, phase)
    work = stages if game.compiled else length * learners
    return TrainedOn(replace(policy, weights=weights), work * SECONDS_PER_STAGE, openers)


def lineages_of(study: Study, policy: Policy, setup: Setup, workers: int) -> dict[str, Weights]:
    """The players that its training made of each plan, by the plan's tag. They are cached."""
    game, counts = game_of(setup), _counts(study)
    if game.compiled or study.part.from_run or not (policy.weights and policy.dials["training"]):
        return {}
    setups = tuple(replace(rules_of(game, setup), players=players) for players in counts)
    source = LearnerSource(game, Effort.of(policy), len(counts), None, workers)
    return source.learners_for([setups])[0].base.lineages


def training_seconds(game: Game, policy: Policy, counts: int, is_from_a_run: bool) -> float:
    """On one core, with nothing cached."""
    if is_ready(policy) and not policy.weights:
        return 0
    effort = Effort.of(policy)
    if game.compiled:
        is_ready_made = is_from_a_run or game.shipped_weights(game.player_counts[0])
        stages = 0 if is_ready_made else counts * stages_from_nothing(game, effort, counts)
        return stages * SECONDS_PER_STAGE
    return work_of_all(effort, is_from_a_run) * SECONDS_PER_STAGE


def _counts(study: Study) -> list[int]:
    return sorted({cell.context["players"] for cell in study.cells})


class _Fielding:
    def __init__(self, plan: Plan, study: Study, arms: list[Arm], workers: int) -> None:
        self.study, self.arms, self.workers = study, arms, workers
        self.game = game_of(arms[0].setup)
        self.planned = plan.games[study.game]
        self.pools = pools_of(self.game, study, plan.games[study.game].arms)

    def field(self) -> None:
        chosen = {arm.setup.players: policy for arm, policy in self._seats() if was_chosen(policy)}
        self._seat_strong(chosen)
        self._give_weights()
        for arm, policy in self._seats():
            if policy.source == STRONG_SOURCE and arm.setup.players not in chosen:
                rules = rules_of(self.game, arm.setup)
                chosen[rules.players], account = choose_strong(rules, policy, self.workers)
                notice(account)
                self._add_caveat(account)
        self._seat_strong(chosen)

    def _seats(self) -> Iterator[tuple[Arm, Policy]]:
        return ((arm, policy) for arm in self.arms for policy in arm.setup.lineup)

    def _reseat(self, change: Callable[[Arm, Policy], Policy]) -> None:
        for arm in self.arms:
            lineup = tuple(change(arm, policy) for policy in arm.setup.lineup)
            arm.setup = replace(arm.setup, lineup=lineup)

    def _seat_strong(self, chosen: Mapping[int, Policy]) -> None:
        def seated(arm: Arm, policy: Policy) -> Policy:
            if policy.source == STRONG_SOURCE and arm.setup.players in chosen:
                return in_place_of(policy, chosen[arm.setup.players], arm.setup.players)
            return policy

        self._reseat(seated)

    def _give_weights(self) -> None:
        def group(arm: Arm, policy: Policy) -> tuple[Effort, Pool]:
            return Effort.of(policy), self.pools[arm.index]

        weights = {group(arm, p): p.weights for arm, p in self._seats() if p.weights}
        lacking = dict.fromkeys(group(arm, p) for arm, p in self._seats() if not is_ready(p))
        lacking = {key: None for key in lacking if key not in weights}
        for effort in dict.fromkeys(effort for effort, _ in lacking):
            pools = [pool for own, pool in lacking if own == effort]
            trained = zip(pools, self._trained(effort, pools), strict=True)
            weights |= {(effort, pool): found for pool, found in trained}
        self._reseat(
            lambda arm, p: p if is_ready(p) else replace(p, weights=weights[group(arm, p)])
        )

    def _trained(self, effort: Effort, pools: Sequence[Pool]) -> list[Weights]:
        game, study = self.game, self.study
        source = LearnerSource(game, effort, len(_counts(study)), study.part.from_run, self.workers)
        wanted = list(map(self._rules_to_learn, pools))
        found = source.learners_for(wanted)
        for caveat in source.caveats:
            self._add_caveat(caveat)
        for rules, learners in zip(wanted, found, strict=True):
            first_of_each = list({setup.players: setup for setup in reversed(rules)}.values())[::-1]
            if len(first_of_each) < len(rules) and effort.training:
                self._add_caveat(_TRAINED_TOGETHER)
            cards = report_cards(game, first_of_each, learners, effort.training, self.workers)
            self.planned.report_cards += [c for c in cards if c not in self.planned.report_cards]
        return [learners.weights for learners in found]

    def _rules_to_learn(self, pool: Pool) -> Rules:
        """By player count, and then with the first arm's first."""
        setups = [arm.setup for arm in self.arms if self.pools[arm.index] == pool]
        if pool.rules == SEARCHED:
            for players in sorted({setup.players for setup in setups}):
                setups += foreseen_setups(self.study, players)
        rules = (rules_of(self.game, setup) for setup in setups)
        distinct = {setup_digest(setup): setup for setup in rules}
        return tuple(sorted(distinct.values(), key=lambda setup: setup.players))

    def _add_caveat(self, caveat: str) -> None:
        if caveat not in self.planned.caveats:
            self.planned.caveats.append(caveat)
