"""A search's trials, and its winner against the goals on fresh deals."""

import math
from collections.abc import Sequence
from typing import Any

from simlab.analysis.estimates import Estimate, largest_gap, median
from simlab.analysis.games import profile_of
from simlab.analysis.headlines import CAPPED, ROUNDS, WIN_RATES, health_measures
from simlab.analysis.measures import SHARE, histogram, measure
from simlab.analysis.scope import Results, Scope, estimate_columns, frames
from simlab.analysis.wording import assignments
from simlab.errors import unknown
from simlab.experiment.plan import Cell
from simlab.experiment.values import bounds_of

MET, MISSED, UNSURE = "met", "missed", "can't tell"


def quantities(scope: Scope, cell: Cell) -> dict[str, tuple[Estimate, str]]:
    """All that a goal can name, with its unit."""
    arm, profile = scope.arm(cell), profile_of(scope.study.game)
    measures = [
        *WIN_RATES.values(),
        ROUNDS,
        CAPPED,
        *health_measures(scope),
        *profile.rules,
        *profile.goals,
    ]
    measured = measure(scope.run, [arm], measures)
    found = {
        ".".join([m.measure.name, *map(str, m.group)]).casefold(): (m.estimate, m.measure.unit)
        for m in measured
    }
    for by in WIN_RATES:
        if shares := [m.estimate for m in measured if m.measure.name == by]:
            found[f"{by}_edge"] = (largest_gap(shares, 1 / arm.setup.players), SHARE)
    if measured:
        found["median_rounds"] = (median(histogram(scope.run, arm, "rounds")), "rounds")
    return found


def goal_rows(scope: Scope, cells: Sequence[Cell], strict: bool = False) -> list[dict[str, Any]]:
    """A goal must hold in every context that has its quantity. `strict` refuses unknown goals."""
    assert scope.study.part.tune is not None
    rows, known = [], [quantities(scope, cell) for cell in cells]
    for name, given in scope.study.part.tune.goals.items():
        low, high = bounds_of(name, given)
        if strict and not any(name.casefold() in found for found in known):
            raise unknown("goal", name, [key for found in known for key in found])
        for cell, found in zip(cells, known, strict=True):
            if name.casefold() in found:
                estimate, unit = found[name.casefold()]
                least, most = estimate.bounds()
                status = (
                    MET
                    if low <= least and most <= high
                    else MISSED
                    if most < low or least > high
                    else UNSURE
                )
                scale = max(abs(b) for b in (low, high, 0.01) if math.isfinite(b))
                miss = max(0, low - estimate.value, estimate.value - high) / scale
                wanted = {"goal": name, "wanted": str(given)}
                rows.append(
                    {
                        **cell.context,
                        **wanted,
                        **estimate_columns(estimate, unit),
                        "status": status,
                        "miss": miss,
                    }
                )
    return rows


def analyse(scope: Scope) -> Results:
    outcome = scope.study.outcome
    if "best" not in outcome:
        return Results(verdicts=["The search has not finished."])
    rows = [
        {"set_up": side, **row}
        for side in ("baseline", "winner")
        for row in goal_rows(
            scope, [cell for cell in scope.cells if cell.role.get("confirming") == side]
        )
    ]
    statuses = {row["status"] for row in rows if row["set_up"] == "winner"}
    failing = ", ".join(
        dict.fromkeys(r["goal"] for r in rows if r["set_up"] == "winner" and r["status"] != MET)
    )
    if MISSED in statuses:
        result = f"it does not meet every goal ({failing})"
    elif UNSURE in statuses:
        result = f"it is not confirmed: can't tell for {failing} without more games"
    else:
        result = "it meets every goal"
    best = assignments(outcome["best"]) or "to change nothing"
    verdict = (
        f"The best of {len(outcome['trials'])} set-ups tried is {best}. On fresh deals {result}."
    )
    trials = [
        {**trial["values"], "miss": trial["miss"], "change": trial["change"]}
        for trial in outcome["trials"]
    ]
    return Results(frames({"goals": rows, "trials": trials}), [], [verdict])
