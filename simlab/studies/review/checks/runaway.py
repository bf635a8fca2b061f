"""Whether an early lead decides more games than it would if no round built on another."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from simlab.engine.game import Game
from simlab.stats.batches import Rows
from simlab.stats.estimates import Estimate, mean_of
from simlab.stats.finding import Finding, Standing
from simlab.stats.headlines import FINISHED_WIN_RATES
from simlab.stats.measures import Measure, histogram, where
from simlab.studies.design import TABLE
from simlab.studies.hypothesis import Hypothesis, Note
from simlab.studies.review.check import Check
from simlab.studies.review.checks.targets import OnTarget
from simlab.studies.sample import Sample

RUNAWAY = "runaway leader"
#: The limit lies this share of the way from the baseline to all games.
_ROOM = 0.4
#: With a seat this far above its par, a head start would pass for a runaway.
_UNEVEN = 1.25
_WALKS, _MOST_ROUNDS = 20_000, 60


def _is_early(settled: Any, rounds: Any) -> Any:
    return settled <= rounds // 2


def _of_winners(rows: Rows) -> Any:
    is_early = _is_early(rows.of_game("settled_round"), rows.of_game("rounds"))
    return where(rows["win_share"] == 1, is_early)


_LABEL = "Games whose winner led from half time on"
_EARLY = Measure(
    "decided_early",
    _LABEL,
    value=lambda r: where(r["outcome"] != "capped", _is_early(r["settled_round"], r["rounds"])),
)
_EARLY_BY_SEAT = Measure("decided_early", _LABEL, "players", _of_winners, ("seat",))
_LEADS_BEFORE_THE_END = Measure("leads", "", value=lambda r: r["settled_round"] < r["rounds"])


@dataclass(frozen=True, kw_only=True)
class Runaway(OnTarget):
    """`high` is the baseline, and the limit is `room` above it."""

    kind: ClassVar[str] = "runaway"
    room: float
    #: Whether each seat's wins count alike, however many they are.
    is_by_seat: bool = False

    def wanted(self, sample: Sample) -> Measure:
        return _EARLY

    def margin(self, sample: Sample) -> float:
        return self.room

    def slack(self, finding: Finding) -> float:
        return self.room / 2

    def figure(self, sample: Sample) -> Estimate:
        if not self.is_by_seat:
            return super().figure(sample)
        by_seat = list(sample.means(_EARLY_BY_SEAT).values())
        by_seat += [Estimate(0.5, 0, lambda _: (0, 1))] * (self.players - len(by_seat))
        return mean_of(by_seat)

    def measure(self, sample: Sample) -> Finding:
        return replace(super().measure(sample), allowed=self.room)


def baseline(players: int, lengths: Mapping[int, int]) -> float:
    """The share of games decided by half time, where all rounds count alike and are pure luck."""
    chance = np.random.default_rng(0)
    games = np.array(list(lengths.values()))
    rounds = np.minimum(_MOST_ROUNDS, chance.choice(list(lengths), _WALKS, p=games / games.sum()))
    early = 0
    for length, count in zip(*np.unique(rounds[rounds > 1], return_counts=True), strict=True):
        leaders = chance.normal(size=(count, length, players)).cumsum(axis=1).argmax(axis=2)
        early += int((leaders[:, length // 2 - 1 :] == leaders[:, -1:]).all(axis=1).sum())
    return round(early / _WALKS, 2)


def _hypotheses(game: Game, sample: Sample) -> Iterator[Hypothesis | Note]:
    if sample.players == 1 or sample.shape.is_cooperative:
        return
    if not sample.means(_EARLY):
        yield Note(RUNAWAY, Standing.UNCHECKED, "no scores")
    elif not sample.means(_LEADS_BEFORE_THE_END)[""].value:
        yield Note(RUNAWAY, Standing.UNCHECKED, "no lead")
    else:
        usual = baseline(sample.players, histogram(sample.scope.run, sample.first_arm, "rounds"))
        shares = sample.means(FINISHED_WIN_RATES["seat"]).values()
        yield Runaway(
            topic=RUNAWAY,
            players=sample.players,
            low=0,
            high=usual,
            room=round(_ROOM * (1 - usual), 2),
            is_by_seat=any(share.value > _UNEVEN / sample.players for share in shares),
        )


CHECK = Check(lambda game, setup: {TABLE: 1}, _hypotheses, (Runaway,), at_every_count=True)
