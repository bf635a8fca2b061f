"""What a plain run asks of a game with sides, or of one that everyone can lose."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from simlab.experiment.plan import Cell
from simlab.inputs.text import fold
from simlab.stats.estimates import Estimate
from simlab.stats.finding import Finding
from simlab.stats.headlines import LOST
from simlab.stats.measures import SHARE, Measured
from simlab.stats.scope import Scope, estimate_columns
from simlab.stats.shapes import shape_of
from simlab.stats.sides import SIDE_WINS, Range, side_targets


def side_findings(scope: Scope, cell: Cell, measured: Sequence[Measured]) -> Iterator[Finding]:
    sides = [found for found in measured if found.measure is SIDE_WINS]
    targets = side_targets(scope, scope.arm(cell)) if sides else {}
    stated = set(map(fold, scope.targets.side))

    def precedence(found: Measured) -> tuple[bool, float]:
        """Of two sides, one mirrors the other: quote the designer's, or else the stronger."""
        side = found.group[0]
        return fold(side) not in stated, targets[side][1] - found.estimate.value

    for rank, found in enumerate(sorted(sides, key=precedence)):
        side, is_mirror = found.group[0], len(sides) == 2 and rank == 1
        fields = _against(scope, cell, found.estimate, targets[side])
        yield scope.finding(
            [cell], topic=SIDE_WINS.name, subject=side, is_obvious=is_mirror, **fields
        )
    for found in measured:
        if found.measure is LOST and (target := scope.targets.lost):
            fields = _against(scope, cell, found.estimate, target)
            yield scope.finding([cell], topic=LOST.name, subject="", **fields)


def _against(scope: Scope, cell: Cell, rate: Estimate, target: Range) -> dict[str, Any]:
    """For a range, the effect is how far the rate lies beyond its nearer end."""
    low, high = target
    is_nearer_the_top = low == high or rate.value > (low + high) / 2
    return {
        "context": cell.context,
        "effect": rate.shifted(-high) if is_nearer_the_top else rate.shifted(low, -1),
        "one_sided": low < high,
        "margin": scope.targets.margin,
        "unit": SHARE,
        "figure": rate,
        "facts": {"target": target},
    }


def add_side_rows(
    scope: Scope, cell: Cell, measured: Sequence[Measured], rows: Mapping[str, list[dict[str, Any]]]
) -> None:
    arm = scope.arm(cell)
    where = {"arm": arm.name, **cell.context}
    has_one_fate = arm.setup.players == 1 or shape_of(scope, arm).is_cooperative
    for found in measured:
        figures = estimate_columns(found.estimate, found.measure.unit)
        if found.measure is SIDE_WINS:
            low, high = side_targets(scope, arm)[found.group[0]]
            target = {"par": (low + high) / 2, "target_low": low, "target_high": high}
            group = {"by": SIDE_WINS.name, "group": found.group[0]}
            rows["win_rates"].append({**where, **group, **figures, **target})
        elif found.measure is LOST and has_one_fate:
            rows["losses"].append({**where, **figures})
