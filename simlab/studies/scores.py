"""Scores and their spread, and a ladder for games that are played for points, alone or together."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

from simlab.experiment.plan import Arm, Cell
from simlab.stats.estimates import Estimate
from simlab.stats.finding import Finding, judged
from simlab.stats.headlines import SCORES_BY, is_about_points
from simlab.stats.measures import Measure, Measured, contrast, lead_of_first_policy, measure
from simlab.stats.profile import profile_of
from simlab.stats.scope import Scope, estimate_columns
from simlab.stats.score_spread import percentile, score_counts, standard_deviation

_GAMES_WON = Measure("policy", "Games won by", "players", lambda r: r["win_share"] > 0, ("policy",))
PERCENTILES = {"lowest": 0, "tenth": 0.1, "median": 0.5, "ninetieth": 0.9, "highest": 1}
Rows = Mapping[str, list[dict[str, Any]]]


def is_alone(cell: Cell) -> bool:
    """Whether its policy has a table of its own."""
    return "policy" in cell.role


def add_spread(scope: Scope, cell: Cell, rows: Rows) -> None:
    """For a designer's game with `scores()`."""
    arm = scope.arm(cell)
    if not (profile_of(scope.study.game).is_inferred and (counts := score_counts(scope.run, arm))):
        return
    where = {"arm": arm.name, **cell.context}
    marks = {name: percentile(counts, share) for name, share in PERCENTILES.items()}
    deviation = estimate_columns(standard_deviation(scope.run, arm), "points")
    rows["score_spread"].append({**where, **deviation, **marks})
    rows["score_counts"].extend({**where, "score": s, "seats": n} for s, n in counts.items())


def add_scores(scope: Scope, cell: Cell, rows: Rows) -> None:
    """Of a plain run."""
    arm = scope.arm(cell)
    if by_policy := _means(scope, [arm]):
        by_seat = measure(scope.run, [arm], [SCORES_BY["seat"]]) if arm.setup.players > 1 else []
        rows["scores"].extend(_rows({"arm": arm.name, **cell.context}, [*by_policy, *by_seat]))


def _means(scope: Scope, arms: Sequence[Arm]) -> list[Measured]:
    """By policy. A game that is not about points is won, or it is not."""
    scores = (
        measure(scope.run, arms, [SCORES_BY["policy"]]) if is_about_points(scope, arms[0]) else []
    )
    return scores or measure(scope.run, arms, [_GAMES_WON])


def _rows(context: Mapping[str, Any], measured: Sequence[Measured]) -> list[dict[str, Any]]:
    return [
        {**context, "by": found.measure.by[0], "group": str(found.group[0])}
        | estimate_columns(found.estimate, found.measure.unit)
        for found in measured
    ]


def add_leads(
    scope: Scope, context: dict[str, Any], cells: list[Cell], rows: Rows
) -> list[Finding]:
    """Adds a ladder's rows for one table, and gives a finding for each two policies."""
    if not (means := _means(scope, [scope.arm(cell) for cell in cells])):
        return []
    rows["scores"].extend(_rows(context, means))
    leads, findings = list(_leads(scope, cells, means[0].measure)), []
    tests, unit = len(leads) * len(scope.by_context()), means[0].measure.unit
    margin = scope.margin(means[0].measure)
    for first, second, own, lead in leads:
        named = {**context, "policy": first, "rival": second}
        rows["leads"].append(named | estimate_columns(lead, unit) | judged(lead, margin, tests))
        finding = scope.finding(
            own,
            topic="match-up",
            subject=f"{first} against {second}",
            context=context,
            effect=lead,
            margin=margin,
            unit=unit,
            tests=tests,
            facts={"pair": (first, second)},
            rivals=(first, second),
            is_obvious=len(leads) > 1 and (second if lead.value >= 0 else first) == "random",
        )
        findings.append(finding)
    return findings


def _leads(
    scope: Scope, cells: list[Cell], mean: Measure
) -> Iterator[tuple[str, str, list[Cell], Estimate]]:
    """Each two policies, their cells, and how much better the first does on the same deals."""
    if is_alone(cells[0]):
        for first, second in combinations(cells, 2):
            pair = (scope.arm(first), scope.arm(second))
            for found in contrast(scope.run, [pair], [replace(mean, by=())]):
                yield first.role["policy"], second.role["policy"], [first, second], found.estimate
        return
    for cell in cells:
        for found in measure(scope.run, [scope.arm(cell)], [lead_of_first_policy(mean)]):
            yield cell.role["first"], cell.role["second"], [cell], found.estimate
