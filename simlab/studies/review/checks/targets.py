"""Figures that should lie in a range: length, stalls, losses and the sides' shares.

They need only the rows, so a stored review can be judged again by other targets.
"""

import math
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar

from simlab.stats.estimates import Estimate
from simlab.stats.finding import Finding, Standing
from simlab.stats.headlines import CAPPED, LENGTH_SLACK, LOST, ROUNDS, minutes_measure
from simlab.stats.measures import Measure, where
from simlab.stats.sides import SIDE_WINS, side_targets
from simlab.studies.design import TABLE, Treatments
from simlab.studies.hypothesis import Hypothesis, Note, Picture
from simlab.studies.review.check import Check
from simlab.studies.sample import Example, Sample

LENGTH = "length"
TOPICS = (LENGTH, CAPPED.name, LOST.name, SIDE_WINS.name)
#: Without a target, only a game that is hardly ever lost, or hardly ever won, is faulted.
ANY_CONTEST = (0.05, 0.95)
#: A game that is cut off is not thereby won.
_LOST_IF_FINISHED = replace(
    LOST, value=lambda rows: where(rows["outcome"] != "capped", rows["outcome"] == "lost")
)


@dataclass(frozen=True, kw_only=True)
class OnTarget(Hypothesis):
    low: float
    high: float
    #: 1 if the figure seemed too high, and -1 if too low.
    direction: int = 1

    @abstractmethod
    def wanted(self, sample: Sample) -> Measure: ...

    def margin(self, sample: Sample) -> float:
        return sample.scope.targets.margin

    @property
    def limit(self) -> float:
        return self.high if self.direction > 0 else self.low

    @property
    def group(self) -> str:
        return ""

    def treatments(self) -> Treatments:
        return {TABLE: 1}

    def figure(self, sample: Sample) -> Estimate:
        """Under a cure, a side may never meet another, which tells nothing."""
        unknown = Estimate(self.limit + self.direction, 0, lambda _: (0, 1))
        return sample.means(self.wanted(sample)).get(self.group, unknown)

    def measure(self, sample: Sample) -> Finding:
        figure = self.figure(sample)
        excess = {1: figure.shifted(-self.high), -1: figure.shifted(self.low, -1)}
        can_be_low = self.low > 0 or self.direction < 0
        return self.finding(
            sample,
            effect=excess[self.direction],
            largest=max(excess.values(), key=lambda one: one.value) if can_be_low else None,
            margin=self.margin(sample),
            unit=self.wanted(sample).unit,
            figure=figure,
            reference=self.limit,
            facts={"target": (self.low, self.high), "direction": self.direction},
        )

    def picture(self, sample: Sample) -> Picture:
        wanted = self.wanted(sample)
        return Picture({self.group or wanted.label: self.figure(sample)}, self.limit, wanted.unit)

    def example(self, sample: Sample) -> Example:
        return sample.extreme_game(TABLE, self.wanted(sample), self.group, self.direction)


@dataclass(frozen=True, kw_only=True)
class Length(OnTarget):
    kind: ClassVar[str] = "length"
    is_about_length: ClassVar[bool] = True
    unit: str

    def wanted(self, sample: Sample) -> Measure:
        return _length(sample, self.unit)

    def margin(self, sample: Sample) -> float:
        return LENGTH_SLACK * (self.limit or self.high)


@dataclass(frozen=True, kw_only=True)
class Stalls(OnTarget):
    """Its target is a limit, which needs no margin."""

    kind: ClassVar[str] = "stalls"
    is_about_length: ClassVar[bool] = True

    def wanted(self, sample: Sample) -> Measure:
        return CAPPED

    def margin(self, sample: Sample) -> float:
        return 0

    def slack(self, finding: Finding) -> float:
        return self.high


@dataclass(frozen=True, kw_only=True)
class Losses(OnTarget):
    kind: ClassVar[str] = "losses"
    is_about_length: ClassVar[bool] = True

    def wanted(self, sample: Sample) -> Measure:
        return _LOST_IF_FINISHED


@dataclass(frozen=True, kw_only=True)
class SideShare(OnTarget):
    kind: ClassVar[str] = "side"

    @property
    def group(self) -> str:
        return self.subject

    def treatments(self) -> Treatments:
        return {TABLE: 6}

    def wanted(self, sample: Sample) -> Measure:
        return SIDE_WINS


def _length(sample: Sample, unit: str) -> Measure:
    return ROUNDS if unit == "rounds" else minutes_measure(sample.scope)[0]


def _direction(figure: Estimate, low: float, high: float) -> int:
    return 1 if figure.value > (low + high) / 2 else -1


def on_targets(sample: Sample) -> Iterator[Hypothesis | Note]:
    targets, players = sample.scope.targets, sample.players
    yield from _lengths(sample)
    if not sample.profile.has_fixed_rounds:
        yield Stalls(topic=CAPPED.name, players=players, low=0, high=targets.capped_share)
    has_one_fate = sample.shape.is_cooperative or (players == 1 and sample.shape.can_be_lost)
    if (has_one_fate or targets.lost) and (lost := sample.means(_LOST_IF_FINISHED).get("")):
        low, high = targets.lost or ANY_CONTEST
        direction = _direction(lost, low, high)
        yield Losses(topic=LOST.name, players=players, low=low, high=high, direction=direction)
    if sample.shape.sides:
        yield from _furthest_side(sample)


def _lengths(sample: Sample) -> Iterator[Hypothesis | Note]:
    targets = sample.scope.targets
    wanted = {"rounds": targets.rounds}
    wanted |= {"minutes": targets.minutes} if minutes_measure(sample.scope) else {}
    if not any(wanted.values()):
        yield from _length_without_a_target(sample)
    for unit, (low, high) in ((unit, ends) for unit, ends in wanted.items() if ends):
        lengths = {one.variant: one.means(_length(one, unit))[""] for one in sample.each_variant()}
        variant = max(lengths, key=lambda name: abs(lengths[name].value - (low + high) / 2))
        direction = _direction(lengths[variant], low, high) if low else 1
        yield Length(
            topic=LENGTH,
            subject=f"{'long' if direction > 0 else 'short'} in {unit}",
            players=sample.players,
            variant=variant,
            low=low,
            high=high,
            direction=direction,
            unit=unit,
        )


def _length_without_a_target(sample: Sample) -> Iterator[Note]:
    """One for all player counts. Minutes rest on an assumed pace, so they make no finding."""
    counts = sorted({cell.context["players"] for cell in sample.scope.cells})
    if sample.players < counts[-1]:
        return
    box = sample.profile.box_minutes
    unit = "minutes" if box else "rounds"
    tables = (replace(sample, players=players) for players in counts)
    lengths = [table.means(_length(table, unit))[""].value for table in tables if table.has(TABLE)]
    shortest, longest = round(min(lengths)), round(max(lengths))
    facts: dict[str, object] = {"shortest": shortest, "longest": longest, "unit": unit}
    if box:
        facts["box"] = [box[0], box[1] if math.isfinite(box[1]) else None]
    is_as_promised = box and box[0] <= shortest and longest <= box[1]
    yield Note(LENGTH, Standing.FINE if is_as_promised else Standing.UNCHECKED, "no target", facts)


def _furthest_side(sample: Sample) -> Iterator[Hypothesis]:
    """Of two sides that are equally far off, the one that wins."""
    targets, shares = side_targets(sample.untreated, sample.first_arm), sample.means(SIDE_WINS)

    def distance(side: str) -> tuple[float, float]:
        above, below = shares[side].value - targets[side][1], targets[side][0] - shares[side].value
        return round(max(above, below), 6), above

    for side in sorted(shares, key=distance)[-1:]:
        low, high = targets[side]
        yield SideShare(
            topic=SIDE_WINS.name,
            subject=side,
            players=sample.players,
            low=low,
            high=high,
            direction=_direction(shares[side], low, high),
        )


CHECK = Check(
    lambda game, setup: {TABLE: 1},
    lambda game, sample: on_targets(sample),
    (Length, Stalls, Losses, SideShare),
    at_every_count=True,
)
