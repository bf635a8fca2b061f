"""How length and the other figures of a game's health changed, be they findings or not."""

from collections.abc import Iterator
from typing import Any

from simlab.experiment.plan import Cell, setting_of
from simlab.history.finding_changes import played
from simlab.history.matching import shared_cells
from simlab.report.answer import Answer
from simlab.stats.finding import judged
from simlab.stats.headlines import health_measures, label_of
from simlab.stats.measures import Measured, measure
from simlab.stats.same_deals import change_between
from simlab.stats.scope import estimate_columns
from simlab.studies.registry import PLAIN

COLUMNS = (
    *("game", "where", "measure", "label", "before", "after", "estimate", "low", "high", "deals"),
    *("unit", "paired", "verdict", "games_needed", "is_real", "stands_out"),
)


def changed_figures(before: Answer, after: Answer) -> Iterator[dict[str, Any]]:
    """Only of plain runs: the arms of other studies have a seat tampered with."""
    if {before.scope.study.kind, after.scope.study.kind} != {PLAIN}:
        return
    same_seed = before.scope.run.plan.seed == after.scope.run.plan.seed
    pairs = []
    for old_cell, new_cell in shared_cells(played(before), played(after)):
        old, new = _health(before, old_cell), _health(after, new_cell)
        pairs += [(new_cell, label, old[label], new[label]) for label in new if label in old]
    for cell, label, first, second in pairs:
        change, wanted = change_between(first.estimate, second.estimate, same_seed), second.measure
        yield (
            {"game": after.scope.study.game, "where": setting_of(cell.context)}
            | {"measure": wanted.name, "label": label, "paired": change.is_paired}
            | {"before": first.estimate.value, "after": second.estimate.value}
            | estimate_columns(change.estimate, wanted.unit)
            | judged(change.estimate, after.scope.margin(wanted), len(pairs))
        )


def _health(answer: Answer, cell: Cell) -> dict[str, Measured]:
    scope, arm = answer.scope, answer.scope.arm(cell)
    return {label_of(one): one for one in measure(scope.run, [arm], health_measures(scope, arm))}
