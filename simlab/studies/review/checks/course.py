"""How games go: their length, whether they end, how early they are decided, and how often lost."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar

from simlab.engine.game import Game
from simlab.stats.estimates import Estimate
from simlab.stats.headlines import CAPPED, LENGTH_SLACK, LOST, ROUNDS, minutes_measure
from simlab.stats.measures import SHARE, Measure, where
from simlab.stats.profile import profile_of
from simlab.stats.wording import number, span
from simlab.studies.review.checks.on_target import OnTarget, direction_of
from simlab.studies.review.probe import FINE, UNCHECKED, Check, Probe, Reading, Remark
from simlab.studies.review.sitting import TABLE, Sitting

RUNAWAY = "runaway leader"
DECIDED_EARLY = Measure(
    "decided_early",
    "Games whose winner led from half time on",
    value=lambda r: where(r["outcome"] != "capped", r["settled_round"] <= r["rounds"] // 2),
)
#: If all rounds count alike and none builds on another, no more games than this are decided by
#: half time. Two players reach it in two rounds; more of either lower it.
_WITHOUT_A_SNOWBALL, _RUNAWAY_MARGIN = 0.75, 0.05
#: Without a target, only a game that is hardly ever lost, or hardly ever won, is faulted.
_ANY_CONTEST = (0.05, 0.95)


@dataclass(frozen=True, kw_only=True)
class Length(OnTarget):
    heading: ClassVar[str] = "Length"
    is_about_length: ClassVar[bool] = True
    unit: str

    def measure(self, sitting: Sitting) -> Measure:
        return _length(sitting, self.unit)

    def margin(self, sitting: Sitting) -> float:
        return LENGTH_SLACK * (self.limit or self.high)

    def words(self, figure: str) -> tuple[str, str]:
        return (
            f"games are too {'long' if self.direction > 0 else 'short'}",
            f"a game lasts {figure}, where the target is {self.low:g} to {self.high:g}",
        )


@dataclass(frozen=True, kw_only=True)
class Stalls(OnTarget):
    heading: ClassVar[str] = "Stalls"
    speaks_for_all: ClassVar[bool] = True
    is_about_length: ClassVar[bool] = True

    def measure(self, sitting: Sitting) -> Measure:
        return CAPPED

    def margin(self, sitting: Sitting) -> float:
        return self.high

    def words(self, figure: str) -> tuple[str, str]:
        return "some games never end", f"{figure} of games are cut off without a winner"

    def all_clear(self, figure: Estimate, unit: str) -> str:
        return f"at most {number(figure.bounds()[1], unit)} of games never end"


@dataclass(frozen=True, kw_only=True)
class Runaway(OnTarget):
    heading: ClassVar[str] = "Runaway leaders"
    speaks_for_all: ClassVar[bool] = True

    def measure(self, sitting: Sitting) -> Measure:
        return DECIDED_EARLY

    def margin(self, sitting: Sitting) -> float:
        return _RUNAWAY_MARGIN

    def words(self, figure: str) -> tuple[str, str]:
        return (
            "the early leader runs away with the game",
            f"in {figure} of games the winner leads from half time on, where even rounds would "
            f"give {self.high:.0%} at most",
        )

    def all_clear(self, figure: Estimate, unit: str) -> str:
        return f"at most {number(figure.bounds()[1], unit)} of games are decided by half time"


@dataclass(frozen=True, kw_only=True)
class Losses(OnTarget):
    heading: ClassVar[str] = "Difficulty"
    is_about_length: ClassVar[bool] = True

    def measure(self, sitting: Sitting) -> Measure:
        return LOST

    def margin(self, sitting: Sitting) -> float:
        return sitting.scope.targets.margin

    def words(self, figure: str) -> tuple[str, str]:
        is_own = (self.low, self.high) != _ANY_CONTEST
        target = f", where the target is {span(self.low, self.high, SHARE)}" if is_own else ""
        return (
            f"the game is too {'hard' if self.direction > 0 else 'easy'} for these players",
            f"{figure} of games are lost{target}",
        )

    def read(self, sitting: Sitting) -> Reading:
        """Players who never win may only have failed to learn how."""
        reading = super().read(sitting)
        if self.direction > 0 and self.figure(sitting).value == 1:
            return replace(reading, problem="these players never win, though people might")
        return reading


def _length(sitting: Sitting, unit: str) -> Measure:
    return ROUNDS if unit == "rounds" else minutes_measure(sitting.scope)[0]


def _suspect(game: Game, sitting: Sitting) -> Iterator[Probe | Remark]:
    targets, players = sitting.scope.targets, sitting.players
    yield from _lengths(sitting)
    if not profile_of(game.name).has_fixed_rounds:
        yield Stalls(topic="capped", subject="", players=players, low=0, high=targets.capped_share)
    has_one_fate = sitting.shape.is_cooperative or (players == 1 and sitting.shape.can_be_lost)
    if has_one_fate or targets.lost:
        low, high = targets.lost or _ANY_CONTEST
        direction = direction_of(sitting.means(LOST)[""], low, high)
        yield Losses(
            topic=LOST.name, subject="", players=players, low=low, high=high, direction=direction
        )
    if players == 1 or sitting.shape.is_cooperative:
        return
    if sitting.means(DECIDED_EARLY):
        yield Runaway(topic=RUNAWAY, subject="", players=players, low=0, high=_WITHOUT_A_SNOWBALL)
    else:
        yield Remark(Runaway.heading, UNCHECKED, "that needs a method `scores`, and games that end")


def _lengths(sitting: Sitting) -> Iterator[Probe | Remark]:
    targets = sitting.scope.targets
    wanted = {"rounds": targets.rounds}
    wanted |= {"minutes": targets.minutes} if minutes_measure(sitting.scope) else {}
    if not any(wanted.values()):
        yield from _length_without_a_target(sitting)
    for unit, (low, high) in ((unit, ends) for unit, ends in wanted.items() if ends):
        lengths = {one.variant: one.means(_length(one, unit))[""] for one in sitting.each_variant()}
        variant = max(lengths, key=lambda name: abs(lengths[name].value - (low + high) / 2))
        direction = direction_of(lengths[variant], low, high) if low else 1
        yield Length(
            topic="length",
            subject=f"{'long' if direction > 0 else 'short'} in {unit}",
            players=sitting.players,
            variant=variant,
            low=low,
            high=high,
            direction=direction,
            unit=unit,
        )


def _length_without_a_target(sitting: Sitting) -> Iterator[Remark]:
    """One for all player counts. Minutes rest on an assumed pace, so they make no finding."""
    counts = sorted({cell.context["players"] for cell in sitting.scope.cells})
    if sitting.players < counts[-1]:
        return
    box = profile_of(sitting.scope.study.game).box_minutes
    unit = "minutes" if box else "rounds"
    tables = (replace(sitting, players=players) for players in counts)
    lengths = [table.means(_length(table, unit))[""].value for table in tables]
    shortest, longest = round(min(lengths)), round(max(lengths))
    lasts = f"a game lasts {shortest}{f' to {longest}' * (shortest < longest)} {unit}"
    if box:
        promised = f"{box[0]:g} to {box[1]:g}" if math.isfinite(box[1]) else f"{box[0]:g} or more"
        lasts += f" at an assumed pace, and the box says {promised}"
    if box and box[0] <= shortest and longest <= box[1]:
        yield Remark(Length.heading, FINE, lasts)
    else:
        advice = f"to judge it, give the range that you want: --target {unit}=LOW..HIGH"
        yield Remark(Length.heading, UNCHECKED, f"{lasts}; {advice}")


CHECK = Check(lambda game, setup: {TABLE: 1}, _suspect, at_every_count=True)
