"""What a goal of `tune` can name, and whether a set-up meets it."""

import math
from collections.abc import Sequence
from typing import Any

from simlab.errors import SimlabError, unknown
from simlab.experiment.plan import Arm, Cell
from simlab.experiment.values import bounds_of
from simlab.stats.estimates import Estimate, largest_gap
from simlab.stats.finding import Standing, standing_within
from simlab.stats.headlines import (
    CAPPED,
    FINISHED_WIN_RATES,
    LOST,
    ROUNDS,
    WIN_RATES,
    capped_share,
    health_measures,
    side_measures,
)
from simlab.stats.measures import SHARE, Measure, Measured, measure, median_of
from simlab.stats.profile import profile_of
from simlab.stats.scope import Scope, estimate_columns
from simlab.stats.shapes import shape_of
from simlab.stats.sides import SIDE_WINS, seat_edges, side_targets

#: The values of the column `status`.
STATUS = {Standing.FINE: "met", Standing.MATTERS: "missed", Standing.OPEN: "can't tell"}
Quantities = dict[str, tuple[Estimate, str]]
_UNMEASURED = Estimate(math.nan, 0, lambda _: (math.nan, math.nan))
#: Further from a goal than any measured value is likely to be.
_UNMEASURED_MISS = 1000.0


def _measures(scope: Scope, arm: Arm) -> list[Measure]:
    profile = profile_of(scope.study.game)
    general = [*WIN_RATES.values(), *FINISHED_WIN_RATES.values(), ROUNDS, CAPPED]
    if profile.is_inferred:  # it may be lost only with other settings
        general += [LOST, *side_measures(scope, arm)]
    return [*general, *health_measures(scope, arm), *profile.rules, *profile.goals]


def quantities(scope: Scope, cell: Cell) -> Quantities:
    """All that a goal can name, with its unit."""
    arm = scope.arm(cell)
    measured = measure(scope.run, [arm], _measures(scope, arm))
    found = {
        ".".join([m.measure.name, *map(str, m.group)]).casefold(): (m.estimate, m.measure.unit)
        for m in measured
    }
    for by, finished in FINISHED_WIN_RATES.items():
        if shares := [m.estimate for m in measured if m.measure is finished]:
            found[f"{by}_edge"] = (largest_gap(shares, 1 / arm.setup.players), SHARE)
    if shape_of(scope, arm).sides:
        found |= _edges_with_sides(scope, arm, measured)
    if measured:
        found["median_rounds"] = (median_of(scope.run, arm, "rounds"), "rounds")
    return found


def _edges_with_sides(scope: Scope, arm: Arm, measured: Sequence[Measured]) -> Quantities:
    """A side is held against the middle of its target, and a seat against others on its side."""
    targets = side_targets(scope, arm)
    gaps = {
        "seat_edge": list(seat_edges(scope, arm).values()),
        "side_edge": [
            found.estimate.shifted(-sum(targets[found.group[0]]) / 2)
            for found in measured
            if found.measure is SIDE_WINS
        ],
    }
    return {name: (largest_gap(own, 0), SHARE) for name, own in gaps.items() if own}


def check_goals(scope: Scope) -> None:
    """Against the starting point, which may lack what only a won game shows."""
    units = {name: unit for c in scope.cells for name, (_, unit) in quantities(scope, c).items()}
    if capped_share(scope, scope.cells) == 1:
        units |= {m.name: m.unit for m in _measures(scope, scope.arm(scope.cells[0])) if not m.by}
        units |= {f"{by}_edge": SHARE for by in WIN_RATES}
    for name, given in scope.study.part.options.goals.items():
        if name.casefold() not in units:
            raise unknown("goal", name, units)
        if units[name.casefold()] == SHARE and any(
            1 < bound < math.inf for bound in bounds_of(name, given)
        ):
            raise SimlabError(f"The goal {name} is a share: write 2% or 0.02, not '{given}'.")


def goal_rows(scope: Scope, cells: Sequence[Cell]) -> list[dict[str, Any]]:
    """A goal must hold wherever it can be measured, and is missed if that is nowhere."""
    rows, known = [], [(cell.context, quantities(scope, cell)) for cell in cells]
    for name, given in scope.study.part.options.goals.items():
        wanted, key = {"goal": name, "wanted": str(given)}, name.casefold()
        having = [(context, found[key]) for context, found in known if key in found]
        rows += [
            {**context, **wanted, **estimate_columns(estimate, unit)}
            | _against(estimate, *bounds_of(name, given))
            for context, (estimate, unit) in having
        ]
        # A chapter belongs to one story, and seat 4 to one player count. Neither is a miss.
        for context, found in known:
            if key not in found and (not having or "seat_edge" not in found):
                rows.append(
                    {**context, **wanted, **estimate_columns(_UNMEASURED, SHARE)}
                    | {"status": STATUS[Standing.MATTERS], "miss": _UNMEASURED_MISS}
                )
    return rows


def _against(estimate: Estimate, low: float, high: float) -> dict[str, Any]:
    scale = max(abs(bound) for bound in (low, high, 0.01) if math.isfinite(bound))
    return {
        "status": STATUS[standing_within(estimate, low, high)],
        "miss": max(0, low - estimate.value, estimate.value - high) / scale,
    }
