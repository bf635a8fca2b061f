"""Whether seats and characters win their share."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar

from scipy import special

from simlab.engine.game import Game
from simlab.stats.estimates import Bounds, Estimate, largest_gap
from simlab.stats.finding import Finding, Standing
from simlab.stats.headlines import FINISHED_WIN_RATES
from simlab.stats.measures import SHARE
from simlab.stats.sides import seat_edges
from simlab.studies.design import TABLE, Treatments
from simlab.studies.hypothesis import Hypothesis, Note, Picture
from simlab.studies.review.check import Check
from simlab.studies.sample import Example, Sample

SEAT, CHARACTER = "seat", "character"
#: An edge of two points takes far more games to see than anything else that is checked.
_WEIGHT = 6
#: The seat that leads is named, unless another lags this many times as far.
_LAGGING = 1.5
_NO_WINNER = Estimate(1, 0, lambda _: (-1, 1))


def _near_its_learners(share: Estimate) -> Estimate:
    """Its interval, cut to the span of all the learners' figures and the luck of the deals.

    Student's over two lineages is so wide that an edge of 5 for one and 10 for the other would be
    no finding, where 5 for both is.
    """
    if not (share.learners and (shown := share.learners.shown)[1:]):
        return share

    def interval(alpha: float) -> Bounds:
        low, high = share.interval(alpha)
        room = float(special.ndtri(1 - alpha / 2)) / 2 / math.sqrt(share.deals)
        return max(low, min(shown) - room), min(high, max(shown) + room)

    return replace(share, interval=interval)


def _shares(sample: Sample, by: str) -> dict[str, Estimate]:
    shares = sample.means(FINISHED_WIN_RATES[by])
    return {name: _near_its_learners(share) for name, share in shares.items()}


def _edges(sample: Sample, by: str) -> dict[str, Estimate]:
    if by == SEAT and sample.shape.sides:
        edges = seat_edges(sample.scope, sample.arms(TABLE)[0])
        return {str(seat): edges[seat] for seat in sorted(edges)}
    return {name: one.shifted(-1 / sample.players) for name, one in _shares(sample, by).items()}


@dataclass(frozen=True, kw_only=True)
class Edge(Hypothesis):
    """Of a seat or a character, by its topic."""

    kind: ClassVar[str] = "edge"
    direction: int

    def treatments(self) -> Treatments:
        return {TABLE: _WEIGHT}

    def confirming_treatments(self) -> Treatments:
        return {TABLE: _WEIGHT / 2}

    def measure(self, sample: Sample) -> Finding:
        wanted, edges = FINISHED_WIN_RATES[self.topic], _edges(sample, self.topic)
        edge = edges.get(self.subject, _NO_WINNER)
        share = _shares(sample, self.topic).get(self.subject, _NO_WINNER)
        return self.finding(
            sample,
            effect=edge.shifted(0, self.direction) if edges else edge,
            largest=largest_gap([*edges.values()] or [_NO_WINNER], 0),
            margin=sample.scope.margin(wanted),
            unit=SHARE,
            figure=share,
            reference=share.value - edge.value,
            facts={"direction": self.direction},
        )

    def picture(self, sample: Sample) -> Picture:
        prefix = "seat " if self.topic == SEAT else ""
        edges = _edges(sample, self.topic)
        return Picture({prefix + name: edge for name, edge in edges.items()}, 0, SHARE)

    def example(self, sample: Sample) -> Example:
        wanted = FINISHED_WIN_RATES[self.topic]
        return sample.extreme_game(TABLE, wanted, self.subject, self.direction)


def _hypotheses(game: Game, sample: Sample) -> Iterator[Hypothesis | Note]:
    if sample.players == 1 or sample.shape.is_cooperative:
        return
    if not sample.means(FINISHED_WIN_RATES[SEAT]):
        yield Note(SEAT, Standing.UNCHECKED, "no winner", {"players": sample.players})
        return
    for by in (CHARACTER,) if sample.shape.seats_follow_sides else (SEAT, CHARACTER):
        if edges := {name: edge.value for name, edge in _edges(sample, by).items()}:
            first, last = max(edges, key=edges.__getitem__), min(edges, key=edges.__getitem__)
            lags = -edges[last] > _LAGGING * edges[first]
            subject, direction = (last, -1) if lags else (first, 1)
            picks = 2 if len(edges) == 2 else 2 * len(edges)  # of two, one lags if the other leads
            yield Edge(
                topic=by,
                subject=subject,
                players=sample.players,
                direction=direction,
                picks=0 if sample.shape.sides else picks,  # sides' edges are read from one arm
            )


CHECK = Check(lambda game, setup: {TABLE: _WEIGHT}, _hypotheses, (Edge,), at_every_count=True)
