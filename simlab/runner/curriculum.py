"""The order in which players are trained: the game as it stands, and then each change to it.

A plain game begins with scouts, who find the tags that self-play ignores. The likeliest get a
lineage each, which is made to use its tag. The best lineages go on in a league with the others.
Every set-up, the unchanged one too, then trains on from those, and ends in forks.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import NamedTuple

from simlab.engine.game import Game
from simlab.engine.setup import USUAL_LEARNERS, Policy, Setup, Weights
from simlab.players.phases import SELF_PLAY, Phase
from simlab.players.roster import learned_policy
from simlab.players.weights import Arrays, from_array, pack, unpack
from simlab.runner.matches import Match, play_matches
from simlab.runner.training import Course, Trained, Training, fingerprint

FORKS_PER_LINEAGE = 2
#: In stages for each learner of a plain game, at the usual effort.
_SCOUTING, _PLAN, _LEAGUE, _ADAPTING, _FORKING = 2, 20, 3, 4, 2
#: Where each of those phases ends, within the whole training.
_SCOUTED, _PLANNED, _LEAGUED, _ADAPTED = 0.05, 0.5, 0.72, 0.9
#: With more training, these powers of it give the number of plans and the length of each.
_MORE_PLANS, _LONGER_PLANS = 0.5, 0.3
#: A lineage that clearly wins less than this against the best gives way to a copy of it.
_OUTCLASSED = 0.47
_SECONDS_OF_ROUND_ROBIN = 4
#: A tag that opens this much choice in a game may be worth more to a player who has a plan for it.
_BITS_OF_A_PLAN = 1
#: In stages for each of the usual learners of a compiled game: from nothing, over all player
#: counts at most, and for a change.
_FROM_NOTHING, _FOR_ALL_COUNTS, _FOR_A_CHANGE = 40, 50, 6
#: Many set-ups that are practised together get at most this many times the training of one.
_MOST_TOGETHER = 3


class Effort(NamedTuple):
    """The dials of a learned player that say how it is trained."""

    training: float
    learners: int
    seed: int

    @classmethod
    def of(cls, policy: Policy) -> "Effort":
        return cls(
            policy.dials["training"], policy.dials["learners"], policy.dials["training_seed"]
        )

    @property
    def lineages(self) -> int:
        return math.ceil(self.learners / FORKS_PER_LINEAGE)


@dataclass(frozen=True)
class Base:
    """The players of the game as it stands."""

    weights: Weights
    #: One of them, half way through its training.
    halfway: Policy | None = None
    #: Whether that was before it had mastered a winning plan, and so says nothing of its pace now.
    found_plan_late: bool = False
    #: Each plan that was tried, and its share of the wins against the other lineages.
    plans: dict[str, float] = field(default_factory=dict)
    #: The player that each of those lineages became.
    lineages: dict[str, Weights] = field(default_factory=dict)


class _Lengths(NamedTuple):
    """The stages of a plain game's phases, and the number of plans."""

    scouting: float
    plans: int
    plan: float
    league: float

    @classmethod
    def of(cls, effort: Effort) -> "_Lengths":
        training, more = effort.training, max(1.0, effort.training)
        # Scouts that train longer settle into a style, which their lineages then keep.
        scouting = _SCOUTING * min(1.0, training)
        plans = effort.lineages * round(more**_MORE_PLANS)
        plan = _PLAN * min(training, training**_LONGER_PLANS)
        in_all = (_SCOUTING + _PLAN + _LEAGUE) * training
        return cls(
            scouting,
            plans,
            plan,
            max(_LEAGUE * training, in_all - scouting - plan * plans / effort.lineages),
        )


def stages_from_nothing(game: Game, effort: Effort, counts: int) -> int:
    """Of all learners together. A compiled game has these for each of its player counts."""
    if game.compiled:
        return effort.learners * math.ceil(_compiled_length(game, effort, counts))
    scouting, plans, plan, league = _Lengths.of(effort)
    return effort.lineages * (math.ceil(scouting) + math.ceil(league)) + plans * math.ceil(plan)


def work_of_all(effort: Effort, has_a_start: bool) -> float:
    """In stages, for a plain game."""
    scouting, plans, plan, league = _Lengths.of(effort)
    base = effort.lineages * (scouting + league) + plans * plan
    last = effort.training * (effort.lineages * _ADAPTING + effort.learners * _FORKING)
    return last if has_a_start else base + last


def _compiled_length(game: Game, effort: Effort, counts: int) -> float:
    stages = min(_FROM_NOTHING, _FOR_ALL_COUNTS // counts)
    return stages * effort.training * USUAL_LEARNERS / game.learners


def from_nothing(
    training: Training, setups: tuple[Setup, ...], effort: Effort, counts: int
) -> Base:
    game = training.game
    if not game.compiled:
        return _plain_base(training, setups, effort)
    course = Course(
        setups, None, _compiled_length(game, effort, counts), effort.learners, effort.seed
    )
    (trained,) = training.run([replace(course, snapshot=course.stages // 2)])
    return Base(pack(trained.learners), _halfway(game, trained))


def _plain_base(training: Training, setups: tuple[Setup, ...], effort: Effort) -> Base:
    game, lengths, seed = training.game, _Lengths.of(effort), effort.seed
    scouting = Phase(0, _SCOUTED, scouts=True)
    (scouts,) = training.run(
        [Course(setups, None, lengths.scouting, effort.lineages, seed, scouting)]
    )
    plans = _likeliest_plans(scouts.learners)[: lengths.plans]
    plans += [""] * (effort.lineages - len(plans))

    last_phases = (_ADAPTING + _FORKING) * effort.training
    to_halfway = (lengths.plan + lengths.league + last_phases - lengths.scouting) / 2
    courses = [
        Course(
            setups,
            pack([scouts.learners[number % effort.lineages]]),
            lengths.plan,
            1,
            seed * len(plans) + number,
            Phase(_SCOUTED, _PLANNED, plan=plan),
            snapshot=round(to_halfway) if to_halfway <= lengths.plan else 0,
        )
        for number, plan in enumerate(plans)
    ]
    lineages = training.run(courses)
    members = [trained.learners[0] for trained in lineages]
    shares, kept = _round_robin(training, setups[0], members, effort)

    league = Phase(_PLANNED, _LEAGUED, league=pack(members) if members[1:] else None)
    start, snapshot = pack([members[number] for number in kept]), round(to_halfway - lengths.plan)
    (trained,) = training.run(
        [Course(setups, start, lengths.league, len(kept), seed, league, max(0, snapshot))]
    )
    best = kept[0]
    is_late = not trained.snapshots and bool(plans[best]) and len(set(kept)) < len(kept)
    order = plans[best] if is_late else ""
    halfway = _halfway(game, trained) or _halfway(game, lineages[best], order)
    tried = {plan: share for plan, share in zip(plans, shares, strict=True) if plan}
    players = {plan: pack([one]) for plan, one in zip(plans, members, strict=True) if plan}
    return Base(pack(trained.learners), halfway, is_late, tried, players)


def _likeliest_plans(scouts: Sequence[Arrays]) -> list[str]:
    promise: Counter[str] = Counter()
    for scout in scouts:
        promise.update(from_array(scout["plans"]))
    return sorted(promise, key=lambda tag: (-promise[tag], tag))


def _round_robin(
    training: Training, rules: Setup, members: Sequence[Arrays], effort: Effort
) -> tuple[list[float], list[int]]:
    """Each lineage's share of the wins, and those that go on, best first."""
    if len(members) == 1:
        return [0.5], [0]
    game, pairs = training.game, list(combinations(range(len(members)), 2))
    players = [
        learned_policy(game, f"lineage {n + 1}", pack([one])) for n, one in enumerate(members)
    ]
    seconds = _SECONDS_OF_ROUND_ROBIN * effort.training / len(pairs)
    matches = [Match.within(seconds, rules, players[a], players[b]) for a, b in pairs]
    results = play_matches(
        game, fingerprint(game, rules), matches, training.workers, "Comparing the lineages"
    )
    shares, outclassed = [0.0] * len(members), set()
    for (first, second), result in zip(pairs, results, strict=True):
        share = result.wins / len(result.leads)
        shares[first] += share / (len(members) - 1)
        shares[second] += (1 - share) / (len(members) - 1)
        two_errors = 1 / math.sqrt(len(result.leads))
        if min(share, 1 - share) + two_errors < _OUTCLASSED:
            outclassed.add((first, second) if share > 0.5 else (second, first))
    ranked = sorted(range(len(members)), key=lambda number: -shares[number])
    kept = [number for number in ranked if (ranked[0], number) not in outclassed]
    return shares, [kept[place % len(kept)] for place in range(effort.lineages)]


def _halfway(game: Game, trained: Trained, plan: str = "") -> Policy | None:
    if not trained.snapshots:
        return None
    return learned_policy(game, "itself at half its training", pack(trained.snapshots[:1]), plan)


def _adapting_lengths(game: Game, effort: Effort, setups: Sequence[Setup]) -> tuple[float, float]:
    """Set-ups have much in common, so twice as many need less than twice the training."""
    rules = len(setups) / len({setup.players for setup in setups})
    scale = effort.training * min(math.sqrt(rules), _MOST_TOGETHER)
    if game.compiled:
        return 0, _FOR_A_CHANGE * scale * USUAL_LEARNERS / game.learners
    return _ADAPTING * scale, _FORKING * scale


def stages_to_adapt(game: Game, effort: Effort, setups: Sequence[Setup]) -> int:
    together, apart = map(math.ceil, _adapting_lengths(game, effort, setups))
    return effort.lineages * together + effort.learners * apart


def adapted(
    training: Training, changes: Sequence[tuple[Weights, tuple[Setup, ...]]], effort: Effort
) -> list[Weights]:
    """For each start and its set-ups, the players who have trained on from it."""
    game, starts = training.game, [start for start, _ in changes]
    lengths = [_adapting_lengths(game, effort, setups) for _, setups in changes]
    if not game.compiled:
        courses = [
            Course(setups, start, length, effort.lineages, effort.seed, Phase(_LEAGUED, _ADAPTED))
            for (start, setups), (length, _) in zip(changes, lengths, strict=True)
        ]
        starts = [
            _best_lineages(training, setups[0], trained.learners, effort)
            for (_, setups), trained in zip(changes, training.run(courses), strict=True)
        ]
    courses = [
        Course(setups, _fewer(start, effort), length, effort.learners, effort.seed, Phase(_ADAPTED))
        for start, (_, setups), (_, length) in zip(starts, changes, lengths, strict=True)
    ]
    lineages = 0 if game.compiled else effort.lineages
    return [replace(pack(one.learners), lineages=lineages) for one in training.run(courses)]


def _best_lineages(
    training: Training, rules: Setup, members: Sequence[Arrays], effort: Effort
) -> Weights:
    """A plan that ripens late can outclass the others only by now."""
    _, kept = _round_robin(training, rules, members, effort)
    return pack([members[number] for number in sorted(kept)])


def _fewer(start: Weights, effort: Effort) -> Weights:
    return pack(unpack(start)[: effort.learners]) if effort.learners < start.learners else start


def trained_further(
    training: Training, rules: Setup, learned: Policy, length: float, purpose: Phase = SELF_PLAY
) -> tuple[Weights, list[str]]:
    """The learned player after more practice, and the tags that open choices, if it scouted."""
    assert learned.weights
    phase, seed = replace(purpose, begins=_LEAGUED), learned.dials["training_seed"]
    course = Course((rules,), learned.weights, length, learned.weights.learners, seed, phase)
    learners = training.run([course])[0].learners
    surveys = [from_array(one.pop("plans")) for one in learners if "plans" in one]
    opening = {tag for survey in surveys for tag, bits in survey.items() if bits >= _BITS_OF_A_PLAN}
    return replace(pack(learners), lineages=learned.weights.lineages), sorted(opening)
