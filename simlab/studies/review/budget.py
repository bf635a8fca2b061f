"""The stages of a review, and how each shares out its games."""

from collections.abc import Mapping
from typing import NamedTuple, TypeVar

from simlab.experiment.builder import games_for
from simlab.experiment.model import Part
from simlab.experiment.plan import FRESH_DEALS

Key = TypeVar("Key")


class Stage(NamedTuple):
    name: str
    #: No stage judges by deals that played a part in choosing its arms.
    first_deal: int
    #: On one core, by the game's own account of what a game costs.
    seconds: float
    #: With --games, its arms have this many times as many.
    factor: int = 1


AUDITION = Stage("audition", FRESH_DEALS // 2, 8)
SCREENING = Stage("screening", 0, 105)
CONFIRMING = Stage("confirming", FRESH_DEALS, 80, 4)
#: Every kind of cure at its strongest; each strength of the likeliest; and the best of those again.
PROBING = Stage("probing", 2 * FRESH_DEALS, 25)
DOSING = Stage("dosing", 3 * FRESH_DEALS, 40)
CHOOSING = Stage("choosing", 4 * FRESH_DEALS, 50, 2)
PROVING = Stage("proving", 5 * FRESH_DEALS, 70, 4)
STAGES = (AUDITION, SCREENING, CONFIRMING, PROBING, DOSING, CHOOSING, PROVING)
_FEWEST_GAMES = 60
#: More would only sharpen what is settled already.
_MOST_GAMES = 30_000


def games_by_weight(
    part: Part, stage: Stage, share: float, weights: Mapping[Key, float], costs: Mapping[Key, float]
) -> dict[Key, int]:
    """Games in proportion to the weights, which together take that share of the stage's time."""
    if part.precision:
        return dict.fromkeys(weights, games_for(part.precision, part.max_games))
    if part.games:
        return dict.fromkeys(weights, part.games * stage.factor)
    effort = part.options.effort
    seconds_per_unit = sum(weights[key] * costs[key] for key in weights)
    unit = effort * min(
        share * stage.seconds / seconds_per_unit, _MOST_GAMES / max(weights.values())
    )
    return {
        key: max(_FEWEST_GAMES, int(float(f"{unit * weight:.2g}")))
        for key, weight in weights.items()
    }
