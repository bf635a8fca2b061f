"""Judges the learned players by the report cards that a run holds."""

from collections.abc import Iterator
from typing import NamedTuple

from simlab.experiment.plan import Grade, ReportCard
from simlab.stats.estimates import wilson
from simlab.stats.scope import Scope

#: A player is weak if it surely does worse than the first against a script, surely better than the
#: second against its own half-trained self, or surely stalls more often than the third. The last,
#: calm steps of any training give about 60% against that self.
_OUTPLAYED, _STILL_LEARNING, _STALLING = 0.47, 0.75, 0.05


class Mark(NamedTuple):
    grade: Grade
    share: float
    low: float
    high: float

    @property
    def is_poor(self) -> bool:
        if self.grade.kind == "random":
            return self.low <= 0.5
        if self.grade.kind == "script":
            return self.high < _OUTPLAYED
        if self.grade.kind == "halfway":
            return self.low > _STILL_LEARNING
        return self.grade.kind == "stalls" and self.low > _STALLING


def marks_of(card: ReportCard) -> Iterator[Mark]:
    for grade in card.grades:
        yield Mark(grade, grade.hits / grade.deals, *wilson(grade.hits, grade.deals))


def cards_in(scope: Scope) -> list[ReportCard]:
    """Of the players of the study's own arms, in their order."""
    setups = (scope.arm(cell).setup for cell in scope.cells)
    seated = ((p.weights.digest, one.players) for one in setups for p in one.lineup if p.weights)
    cards = {(c.weights, c.players): c for c in scope.run.plan.games[scope.study.game].report_cards}
    return [cards[key] for key in dict.fromkeys(seated) if key in cards]
