"""The value of an assumed number at which a finding turns.

An end of a range only raises the suspicion. Other deals confirm it, a bisection on the first deals
closes in, and the other deals then confirm a value on either side of the turn.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from simlab.experiment.plan import CONFIRMING, END, SEARCHING, Variation
from simlab.stats.finding import Finding
from simlab.studies.robust.repeats import (
    FADES,
    FRESH,
    HOLDS,
    REVERSES,
    UNSURE,
    Repeat,
    retest,
    retests_of,
)

_TURNED = (FADES, REVERSES)
#: From the study's own value to the end of the range. Three halvings find the step.
_STEPS = 8
#: A value that only just passed would often fail on other deals, so it must pass a harder test.
_CAUTION = 10


@dataclass(frozen=True)
class Turn:
    """A finding that failed at one end of a range, and all that was played to look into it."""

    claim: Finding
    end: Variation
    #: The finding at each value: on the deals that raised the suspicion, and on the others.
    searched: dict[float, Finding]
    confirmed: dict[float, Finding]
    #: How many turns are suspected.
    tests: int

    @cached_property
    def verdict(self) -> str:
        """Where the two sets of deals disagree, nothing is claimed."""
        again = self.confirmed.get(self.end.number)
        verdict = retest(self.claim, again.effect, self.tests) if again else UNSURE
        return verdict if verdict in _TURNED else UNSURE

    @property
    def wanted(self) -> list[tuple[float, str]]:
        """The values to play next, each with its step."""
        if self.end.number not in self.confirmed:
            return [(self.end.number, CONFIRMING)]
        if self.verdict == UNSURE:
            return []
        near, far = self._step
        if far - near > 1:
            return [(self._grid[(near + far) // 2], SEARCHING)]
        sides = self._sides(self.searched, self.tests * _CAUTION)
        outwards = sorted(self._grid, key=lambda number: abs(number - self._grid[near]))
        for number in outwards:  # the steps next to the turn may be too close to call
            if min(sides) < number < max(sides) and number not in self.searched:
                return [(number, SEARCHING)]
        known = (self.end.start, *self.confirmed)
        return [(number, CONFIRMING) for number in sides if number not in known]

    @cached_property
    def _grid(self) -> list[float]:
        start, end = self.end.start, self.end.number
        spread = np.geomspace if start * end > 0 else np.linspace
        inner = (self._rounded(number) for number in spread(start, end, _STEPS + 1)[1:-1])
        between = (number for number in inner if min(start, end) < number < max(start, end))
        return [start, *dict.fromkeys(between), end]

    def _rounded(self, number: float) -> float:
        if isinstance(self.end.start, int):
            return round(number)
        half_step = abs(self.end.number - self.end.start) / _STEPS / 2
        return round(float(number), -math.floor(math.log10(half_step)))

    def _lead(self, number: float) -> float:
        """How far the estimate is from turning."""
        along = self.searched[number].effect.value * math.copysign(1, self.claim.effect.value)
        return along - (0 if self.verdict == REVERSES else self.claim.margin)

    @cached_property
    def _step(self) -> tuple[int, int]:
        """The places on the grid between which the estimate turns, as far as play has come."""
        near, far = 0, len(self._grid) - 1
        while far - near > 1 and self._grid[middle := (near + far) // 2] in self.searched:
            near, far = (middle, far) if self._lead(self._grid[middle]) > 0 else (near, middle)
        return near, far

    def _sides(self, found: dict[float, Finding], tests: int) -> tuple[float, float]:
        """The last value at which the finding surely holds, and the first where it has turned."""
        holds_at = self.end.start
        for number in self._grid[1:-1]:
            verdict = retest(self.claim, found[number].effect, tests) if number in found else UNSURE
            if verdict in (self.verdict, REVERSES):
                return holds_at, number
            holds_at = number if verdict == HOLDS else holds_at
        return holds_at, self.end.number

    @cached_property
    def sides(self) -> tuple[float, float]:
        return self._sides(self.confirmed, self.tests)

    @cached_property
    def value(self) -> float:
        near, far = (self._grid[place] for place in self._step)
        ahead, behind = max(0, self._lead(near)), max(0, -self._lead(far))
        crossing = near + (far - near) * ahead / ((ahead + behind) or 1)
        return min(max(self.sides), max(min(self.sides), self._rounded(crossing)))

    @property
    def holds_while(self) -> str:
        return "above" if self.end.number < self.end.start else "below"

    @property
    def at_end(self) -> Finding:
        return self.confirmed[self.end.number]


def suspected_turns(findings: Sequence[Finding], repeats: Sequence[Repeat]) -> list[Turn]:
    suspects = []
    for claim in findings:
        retests = retests_of(claim, repeats)
        # If it fails with nothing changed, no assumption is to blame.
        if FRESH in retests and retests[FRESH].verdict not in _TURNED:
            failed = (one.variation for one in retests.values() if one.verdict in _TURNED)
            suspects += [(claim, end, retests[FRESH].again) for end in failed if end.step == END]

    def by_value(claim: Finding, end: Variation, *steps: str) -> dict[float, Finding]:
        return {
            repeat.variation.number: repeat.claims[claim.key]
            for repeat in repeats
            if repeat.variation.key == end.key and repeat.variation.step in steps
            if claim.key in repeat.claims
        }

    return [
        Turn(
            claim,
            end,
            {end.start: unchanged, **by_value(claim, end, END, SEARCHING)},
            by_value(claim, end, CONFIRMING),
            len(suspects),
        )
        for claim, end, unchanged in suspects
    ]
