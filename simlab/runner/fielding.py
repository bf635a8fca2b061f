"""Gets simlab's own players ready: weights for the learned ones, and a choice for `strong`."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from simlab.engine.setup import USUAL_LEARNERS, Policy, Weights
from simlab.experiment.plan import Arm, Plan, Study, setup_digest
from simlab.games.registry import game_of
from simlab.notices import notice
from simlab.players.roster import STRONG_SOURCE, is_ready, was_chosen
from simlab.players.weights import pack, unpack, weights_of
from simlab.runner.strong import choose_strong, in_place_of
from simlab.runner.training import Course, train
from simlab.runner.training_groups import (
    Group,
    default_rules,
    foreseen_setups,
    group_of,
    pools_of,
    rules_of,
    share_stages,
    wanted_stages,
)

_TRAINED_TOGETHER = (
    "The learned players trained on all of a study's rules together, so habits carry from one arm "
    "to another. An arm's own figures, its length above all, can differ from those of a run of "
    "it alone by more than the intervals say."
)


def field_players(plan: Plan, workers: int) -> None:
    """Leaves alone what is ready. Arms that a study adds later get the players of its first."""
    for study in plan.studies:
        arms = [plan.games[study.game].arms[index] for index in study.arm_indexes]
        if not all(is_ready(policy) for arm in arms for policy in arm.setup.lineup):
            _Fielding(plan, study, arms, workers).field()


class _Fielding:
    def __init__(self, plan: Plan, study: Study, arms: list[Arm], workers: int) -> None:
        self.study, self.arms, self.workers = study, arms, workers
        self.game = game_of(arms[0].setup)
        self.caveats = plan.games[study.game].caveats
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

    def _group(self, arm: Arm, policy: Policy) -> Group:
        return group_of(self.pools[arm.index], policy)

    def _give_weights(self) -> None:
        weights = {self._group(arm, p): p.weights for arm, p in self._seats() if p.weights}
        lacking = (self._group(arm, p) for arm, p in self._seats() if not is_ready(p))
        groups = [group for group in dict.fromkeys(lacking) if group not in weights]
        weights |= self._trained(groups)
        self._reseat(
            lambda arm, p: p if is_ready(p) else replace(p, weights=weights[self._group(arm, p)])
        )

    def _trained(self, groups: list[Group]) -> dict[Group, Weights]:
        wanted = {group.pool: self._wanted_course(group) for group in groups}
        stages = share_stages({pool: course.stages for pool, course in wanted.items()})
        courses, share_of_usual = [], USUAL_LEARNERS / self.game.learners
        for group in groups:
            course = replace(
                wanted[group.pool],
                stages=math.ceil(stages[group.pool] * share_of_usual * group.training),
                learners=group.learners,
                seed=group.seed,
            )
            if not course.stages:
                course = self._untrained(course, is_needed=wanted[group.pool].stages > 0)
            elif len(course.setups) > 1:
                self._add_caveat(_TRAINED_TOGETHER)
            courses.append(course)
        return dict(zip(groups, train(self.game, courses, self.workers), strict=True))

    def _wanted_course(self, group: Group) -> Course:
        """At the usual effort, and with no regard to the study's budget."""
        players = group.pool.players
        setups = [arm.setup for arm in self.arms if self.pools[arm.index] == group.pool]
        rules = [rules_of(self.game, s) for s in (*setups, *foreseen_setups(self.study, players))]
        distinct = {setup_digest(setup): setup for setup in rules}
        new, start = set(distinct), None
        if shipped := self.game.shipped_weights(players):
            start = weights_of(shipped.read_bytes())
            new.discard(setup_digest(default_rules(self.game, players)))
        in_order = tuple(distinct[digest] for digest in sorted(distinct))
        stages = wanted_stages(len(new), from_nothing=start is None)
        return Course(in_order, start, stages, group.learners, group.seed)

    def _untrained(self, course: Course, is_needed: bool) -> Course:
        if course.start is None:
            self._add_caveat(
                "With training=0 the learned player is not trained for these rules. It knows "
                "nothing of the game, so its results say little about good play."
            )
            return course
        if is_needed:
            self._add_caveat(
                "With training=0 the learned player is not trained for these rules. It plays as "
                "it learned to under the default rules and components, which may favour those."
            )
        elif course.seed or course.learners > course.start.learners:
            self._add_caveat(
                f"The default rules are played by the {course.start.learners} shipped learners, "
                "so training_seed, or asking for more learners, changes nothing there."
            )
        start = course.start
        if course.learners < start.learners:
            start = pack(unpack(start)[: course.learners])
        # The same learner twice would pass for two that agree.
        return replace(course, start=start, learners=start.learners)

    def _add_caveat(self, caveat: str) -> None:
        if caveat not in self.caveats:
            self.caveats.append(caveat)
