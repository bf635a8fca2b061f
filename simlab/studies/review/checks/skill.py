"""Skill against luck: what a seat loses by choosing at random."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from simlab.engine.game import Game
from simlab.engine.setup import Setup
from simlab.stats.wording import amount
from simlab.studies.review.budget import SCREENING
from simlab.studies.review.probe import UNCHECKED, Check, Picture, Probe, Reading, Remark, Trials
from simlab.studies.review.sitting import SEATED, TWIN, Sitting, Trial
from simlab.studies.review.words import fares

LUCK = "luck"
AT_RANDOM = Trial(SEATED, "random")
#: Skill hardly counts if choosing at random surely costs less than this many margins.
_LEAST_WORTH_OF_SKILL = 2


@dataclass(frozen=True, kw_only=True)
class Luck(Probe):
    heading: ClassVar[str] = "Skill against luck"

    def trials(self) -> Trials:
        return {AT_RANDOM: 1, TWIN: 1}

    def read(self, sitting: Sitting) -> Reading:
        change, least = sitting.change(AT_RANDOM), _LEAST_WORTH_OF_SKILL * sitting.margin(SEATED)
        unit = change.measure.unit
        evidence = (
            f"a player who chooses at random {fares(change.changed, unit)}, and a good one in "
            f"that seat {fares(change.baseline, unit)}: "
            f"{amount(change.estimate, unit, signed=True)}"
        )
        return Reading(
            effect=change.estimate.shifted(2 * least),
            margin=least,
            allowed=least,
            unit=unit,
            problem="luck decides, unless there is a skill that these players have not found",
            evidence=evidence,
            all_clear=evidence,
        )

    def picture(self, sitting: Sitting) -> Picture:
        wanted, good = sitting.yardstick(SEATED), sitting.result(TWIN)
        figures = {"a good player": good, "at random": sitting.result(AT_RANDOM)}
        return Picture(wanted.label, wanted.unit, figures, good.value, "no difference")

    def example(self, sitting: Sitting) -> int:
        return sitting.turned_game(AT_RANDOM, TWIN)

    def rivals(self) -> tuple[str, ...]:
        return (AT_RANDOM.name,)

    def study(self) -> tuple[str, ...]:
        return ("ladder",)


def plays_at_random(setup: Setup) -> bool:
    return setup.lineup[-1].name == AT_RANDOM.name


def skill_shows(sitting: Sitting) -> bool:
    """If it does not, then whatever these players neglect says nothing of the game."""
    first = Sitting(sitting.scope, sitting.players, SCREENING)
    return first.has(AT_RANDOM) and first.change(AT_RANDOM).estimate.bounds()[1] < 0


def _trials(game: Game, setup: Setup) -> Trials:
    return {} if plays_at_random(setup) else {AT_RANDOM: 1, TWIN: 1}


def _suspect(game: Game, sitting: Sitting) -> Iterator[Probe | Remark]:
    if sitting.has(AT_RANDOM):
        yield Luck(topic=LUCK, subject="", players=sitting.players)
    else:
        yield Remark(Luck.heading, UNCHECKED, "every player chose at random")


CHECK = Check(_trials, _suspect)
