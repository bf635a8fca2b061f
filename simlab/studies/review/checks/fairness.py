"""Whether seats, characters and sides win their share."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from simlab.engine.game import Game
from simlab.stats.estimates import Estimate, largest_gap
from simlab.stats.headlines import FINISHED_WIN_RATES
from simlab.stats.measures import SHARE, Measure
from simlab.stats.sides import SIDE_WINS, seat_edges, side_targets
from simlab.stats.wording import amount, number, span
from simlab.studies.review.checks.on_target import OnTarget, direction_of
from simlab.studies.review.probe import (
    UNCHECKED,
    Check,
    Picture,
    Probe,
    Reading,
    Remark,
    Trials,
)
from simlab.studies.review.sitting import TABLE, Sitting
from simlab.studies.review.words import at_most

SEAT, CHARACTER = "seat", "character"
#: An edge of two points takes far more games to see than anything else that is checked.
_WEIGHT = 6
#: The seat that leads is named, unless another lags this many times as far.
_LAGGING = 1.5
_NO_WINNER = Estimate(1, 0, lambda _: (-1, 1))


def _edges(sitting: Sitting, by: str) -> dict[str, Estimate]:
    if by == SEAT and sitting.shape.sides:
        edges = seat_edges(sitting.scope, sitting.arms(TABLE)[0])
        return {str(seat): edges[seat] for seat in sorted(edges)}
    shares = sitting.means(FINISHED_WIN_RATES[by])
    return {name: share.shifted(-1 / sitting.players) for name, share in shares.items()}


@dataclass(frozen=True, kw_only=True)
class Edge(Probe):
    """Of a seat or a character, by its topic."""

    speaks_for_all: ClassVar[bool] = True
    direction: int

    @property
    def heading(self) -> str:
        return f"{self.topic.capitalize()}s"

    def _named(self, subject: str) -> str:
        return f"seat {subject}" if self.topic == SEAT else subject

    def trials(self) -> Trials:
        return {TABLE: _WEIGHT}

    def read(self, sitting: Sitting) -> Reading:
        wanted, edges = FINISHED_WIN_RATES[self.topic], _edges(sitting, self.topic)
        edge, who = edges.get(self.subject, _NO_WINNER), self._named(self.subject)
        share = sitting.means(wanted).get(self.subject, _NO_WINNER)
        largest = largest_gap([*edges.values()] or [_NO_WINNER], 0)
        basis = ", given its sides," if self.topic == SEAT and sitting.shape.sides else ""
        return Reading(
            effect=edge.shifted(0, self.direction) if edges else edge,
            largest=largest,
            margin=sitting.scope.margin(wanted),
            unit=SHARE,
            problem=f"{who} wins too {'often' if self.direction > 0 else 'seldom'}",
            evidence=(
                f"{who} wins {amount(share, SHARE)}, where its fair share{basis} is "
                f"{number(share.value - edge.value, SHARE)}"
            ),
            all_clear=f"none is more than {at_most(largest, SHARE)} from its share",
        )

    def picture(self, sitting: Sitting) -> Picture:
        edges = {self._named(name): edge for name, edge in _edges(sitting, self.topic).items()}
        return Picture("Wins above the fair share", SHARE, edges, 0, "fair")

    def example(self, sitting: Sitting) -> int:
        wanted = FINISHED_WIN_RATES[self.topic]
        return sitting.telling_game(TABLE, wanted, self.subject, self.direction)


@dataclass(frozen=True, kw_only=True)
class SideShare(OnTarget):
    heading: ClassVar[str] = "Sides"

    @property
    def group(self) -> str:
        return self.subject

    def trials(self) -> Trials:
        return {TABLE: _WEIGHT}

    def measure(self, sitting: Sitting) -> Measure:
        return SIDE_WINS

    def margin(self, sitting: Sitting) -> float:
        return sitting.scope.targets.margin

    def words(self, figure: str) -> tuple[str, str]:
        is_range = self.low < self.high
        target = span(self.low, self.high, SHARE) if is_range else number(self.low, SHARE)
        return (
            f"the side {self.subject} wins too {'often' if self.direction > 0 else 'seldom'}",
            f"the side {self.subject} wins {figure}, where the target is {target}",
        )


def _suspect(game: Game, sitting: Sitting) -> Iterator[Probe | Remark]:
    if sitting.players == 1 or sitting.shape.is_cooperative:
        return
    if not sitting.means(FINISHED_WIN_RATES[SEAT]):
        yield Remark("Seats", UNCHECKED, f"no game of {sitting.players} players had a winner")
        return
    if sitting.shape.sides:
        yield from _furthest_side(sitting)
    for by in (CHARACTER,) if sitting.shape.seats_follow_sides else (SEAT, CHARACTER):
        if edges := {name: edge.value for name, edge in _edges(sitting, by).items()}:
            first, last = max(edges, key=edges.__getitem__), min(edges, key=edges.__getitem__)
            subject, direction = (
                (last, -1) if -edges[last] > _LAGGING * edges[first] else (first, 1)
            )
            yield Edge(topic=by, subject=subject, players=sitting.players, direction=direction)


def _furthest_side(sitting: Sitting) -> Iterator[Probe]:
    """Of two sides that are equally far off, the one that wins."""
    targets, shares = side_targets(sitting.first_look, sitting.first_arm), sitting.means(SIDE_WINS)

    def distance(side: str) -> tuple[float, float]:
        above, below = shares[side].value - targets[side][1], targets[side][0] - shares[side].value
        return round(max(above, below), 6), above

    for side in sorted(shares, key=distance)[-1:]:
        low, high = targets[side]
        yield SideShare(
            topic=SIDE_WINS.name,
            subject=side,
            players=sitting.players,
            low=low,
            high=high,
            direction=direction_of(shares[side], low, high),
        )


CHECK = Check(lambda game, setup: {TABLE: _WEIGHT}, _suspect, at_every_count=True)
