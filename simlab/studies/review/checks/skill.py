"""Skill against luck: what a seat loses by choosing at random."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from simlab.engine.game import Game
from simlab.engine.setup import Setup
from simlab.stats.finding import Finding, Standing
from simlab.studies.design import AT_RANDOM, NO_BAN, SEATED, Treatments
from simlab.studies.hypothesis import Hypothesis, Note, Picture
from simlab.studies.review.check import Check
from simlab.studies.sample import Example, Sample

LUCK = "luck"
#: Skill hardly counts if choosing at random surely costs less than this many margins.
_LEAST_WORTH_OF_SKILL = 2


@dataclass(frozen=True, kw_only=True)
class Luck(Hypothesis):
    kind: ClassVar[str] = "luck"

    def treatments(self) -> Treatments:
        return {AT_RANDOM: 1, NO_BAN: 1}

    def measure(self, sample: Sample) -> Finding:
        change, least = sample.change(AT_RANDOM), _LEAST_WORTH_OF_SKILL * sample.margin(SEATED)
        return self.finding(
            sample,
            effect=change.estimate.shifted(2 * least),
            margin=least,
            allowed=least,
            unit=change.measure.unit,
            figure=sample.result(AT_RANDOM),
            reference=change.baseline,
            closer=("ladder",),
            rivals=AT_RANDOM.names,
        )

    def picture(self, sample: Sample) -> Picture:
        good = sample.result(NO_BAN)
        figures = {"a good player": good, "at random": sample.result(AT_RANDOM)}
        return Picture(figures, good.value, sample.payoff.unit)

    def example(self, sample: Sample) -> Example:
        return sample.turned_game(AT_RANDOM, NO_BAN)


def plays_at_random(setup: Setup) -> bool:
    return setup.lineup[-1].name in AT_RANDOM.names


def skill_shows(sample: Sample) -> bool:
    """If it does not, then whatever these players neglect says nothing of the game."""
    if not sample.has(AT_RANDOM):
        return False
    change = sample.change(AT_RANDOM).estimate
    if change.bounds()[1] < 0:
        return True
    # Learners may differ widely on how much it counts, and still all show it.
    learners = change.learners
    return bool(learners and 0 < 2 * learners.deal_error < -max(learners.shown))


def _treatments(game: Game, setup: Setup) -> Treatments:
    return {NO_BAN: 1} if plays_at_random(setup) else {NO_BAN: 1, AT_RANDOM: 0.7}


def _hypotheses(game: Game, sample: Sample) -> Iterator[Hypothesis | Note]:
    if sample.has(AT_RANDOM):
        yield Luck(topic=LUCK, players=sample.players)
    else:
        yield Note(LUCK, Standing.UNCHECKED, "all at random")


CHECK = Check(_treatments, _hypotheses, (Luck,))
