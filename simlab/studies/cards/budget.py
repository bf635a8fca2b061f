"""How a card study shares out its games, and how long its learners train."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from simlab.engine.setup import MAX_LEARNERS, Setup
from simlab.experiment.builder import Builder, games_for
from simlab.experiment.plan import FRESH_DEALS, Arm, Cell
from simlab.experiment.setups import EVERY_POLICY
from simlab.inputs.text import fold
from simlab.players.roster import LEARNED_SOURCE, STRONG_SOURCE
from simlab.studies.common.arms import share_out_time
from simlab.studies.common.subject import is_own_game

SCREENING, NARROWING, CONFIRMING, MENDED = "screening", "narrowing", "confirming", "mended"
MIXING, PAIRING = "mixing", "pairing"


class Budget(NamedTuple):
    #: On one core, by the game's own account of what a game costs.
    seconds: float
    #: Its arms have this many times the games that were asked for.
    factor: int = 1
    #: A stage that judges has deals that played no part in choosing its arms.
    first_deal: int = 0


_BUDGETS = {
    SCREENING: Budget(110),
    NARROWING: Budget(40, 2, FRESH_DEALS // 2),
    CONFIRMING: Budget(110, 4, FRESH_DEALS),
    MENDED: Budget(60, 4, 2 * FRESH_DEALS),
    MIXING: Budget(110),
    PAIRING: Budget(130, 4, FRESH_DEALS),
}
#: Each price that is tried is a stage of its own.
_OF_A_PRICE = Budget(8)
#: With --pairs, single cards get this share of their time.
_BESIDE_PAIRS = 0.6
_MOST_GAMES = 2000
#: All that is played, in screenings: without pairs, and with them.
_SCREENINGS_IN_ALL, _SCREENINGS_WITH_PAIRS = 3, 7
#: An interval over four learners is nearly twice as wide as one over eight, once it is corrected
#: for several suspects. And a card that stands out does so long before play is polished.
_QUICK_LEARNERS = {"learners": MAX_LEARNERS, "training": 0.2}
#: A plain game may be a large one, whose cards mean nothing to a hasty learner.
_USUAL_LEARNERS = {"training": 1.0}


def budget_of(stage: str) -> Budget:
    return _BUDGETS.get(stage, _OF_A_PRICE)


def share_out(builder: Builder, cells: Sequence[Cell], stage: str, share: float) -> None:
    """Sets the games of a stage's new arms, which have that share of its time."""
    part, budget = builder.setups.part, budget_of(stage)
    if part.options.pairs and stage not in (MIXING, PAIRING):
        share *= _BESIDE_PAIRS
    share_out_time(builder, cells, share * budget.seconds, budget.factor * _MOST_GAMES)
    for cell in cells if part.games else ():
        builder.plan.games[builder.setups.game.name].arms[cell.arm].games *= budget.factor


def expected_arms(builder: Builder, first: list[Arm]) -> list[Arm]:
    part = builder.setups.part
    if part.precision:
        first = [replace(arm, games=games_for(part.precision, part.max_games)) for arm in first]
    if not is_own_game(part.game):
        return first
    # A resumed run holds its later stages too.
    studies = (study for study in builder.plan.studies if study.game == builder.setups.game.name)
    later = {cell.arm for study in studies for cell in study.cells if "stage" in cell.role}
    screening = [arm for arm in first if arm.index not in later]
    return screening * (_SCREENINGS_WITH_PAIRS if part.options.pairs else _SCREENINGS_IN_ALL)


def quick_learners(builder: Builder, setup: Setup) -> dict[str, Any]:
    """Dials for the learned players, unless the user has turned them or asked for the best."""
    part = builder.setups.part
    usual = _QUICK_LEARNERS if builder.setups.game.compiled else _USUAL_LEARNERS
    are_learned = all(p.source in (LEARNED_SOURCE, STRONG_SOURCE) for p in setup.lineup)
    if not are_learned or part.policy or "strong" in map(fold, part.policies):
        return {}
    turned = {key.rpartition(".")[2] for key in map(fold, part.set) if key.startswith("policy.")}
    dials = {dial: value for dial, value in usual.items() if dial not in turned}
    return {f"policy.{EVERY_POLICY}.{dial}": value for dial, value in dials.items()}
