"""A plain run: win rates against par, match-ups, and the game's health."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from simlab.experiment.builder import Builder
from simlab.experiment.plan import Cell
from simlab.stats.estimates import Estimate
from simlab.stats.extremes import extreme_games
from simlab.stats.finding import MOSTLY_CAPPED, Finding, judged
from simlab.stats.headlines import (
    CAPPED,
    FINISHED_WIN_RATES,
    LENGTH_SLACK,
    LOST,
    MATCH_UPS,
    WIN_RATES,
    has_rivalry,
    health_measures,
    in_order,
    is_about_points,
    side_measures,
)
from simlab.stats.measures import SHARE, Measured, histogram, measure, median_of
from simlab.stats.profile import profile_of
from simlab.stats.scope import Results, Scope, estimate_columns, frames
from simlab.stats.shapes import shape_of
from simlab.stats.sides import SIDE_WINS, seat_edges
from simlab.studies.contexts import study_contexts
from simlab.studies.kind import StudyKind
from simlab.studies.scores import add_scores, add_spread
from simlab.studies.sides import add_side_rows, side_findings

#: With more capped games than this, the mean length is only a lower bound.
_CUT_SHORT = 0.05
_NO_WINNER = Estimate(0, 0, lambda _: (-1, 1))
Rows = dict[str, list[dict[str, Any]]]


def command(target: str) -> dict[str, Any]:
    """Example: simlab run into-the-woods --players 2,4 --policies human,runner"""
    return {}


def arms(builder: Builder) -> list[Cell]:
    setups = builder.setups
    contexts = (
        study_contexts(builder)
        if setups.part.robust
        else setups.contexts(setups.game.player_counts)
    )
    return [builder.cell(context, {}, builder.setup(context)) for context in contexts]


def analyse(scope: Scope) -> Results:
    rows: Rows = defaultdict(list, win_rates=[], losses=[], scores=[])
    claims: list[Finding] = []
    profile = profile_of(scope.study.game)
    rules = [rule for rule in profile.rules if rule not in profile.health]
    extras = [] if scope.findings_only else [*rules, *profile.associations, *profile.goals]
    for cell in scope.cells:
        arm = scope.arm(cell)
        has_rivals = arm.setup.players > 1 and not shape_of(scope, arm).is_cooperative
        win_rates = [*WIN_RATES.values()] if has_rivals else []
        match_ups = [MATCH_UPS] if win_rates and has_rivalry(arm) else []
        wanted = [*side_measures(scope, arm), *win_rates, *health_measures(scope, arm)]
        measured = measure(scope.run, [arm], [*wanted, *match_ups, *extras])
        if is_about_points(scope, arm) and not scope.findings_only:
            add_scores(scope, cell, rows)
        claims += _claims(scope, cell, in_order(measured))
        claims += side_findings(scope, cell, measured)
        if measured and not scope.findings_only:
            add_side_rows(scope, cell, measured, rows)
            add_spread(scope, cell, rows)
            _tabulate(scope, cell, measured, rows)
    claims = [replace(claim, tests=len(claims)) for claim in claims]
    by_key = {claim.key: claim for claim in claims}
    played = {arm.name: scope.run.played(arm) for arm in map(scope.arm, scope.cells)}
    with_sides = {row["arm"] for row in rows["win_rates"] if row["by"] == SIDE_WINS.name}
    for row in rows["win_rates"]:
        context = tuple((key, row[key]) for key in scope.cells[0].context)
        if claim := by_key.get((row["by"], row["group"], context)):
            no_winner = claim.effect is _NO_WINNER
            row |= judged(
                claim.effect,
                claim.margin,
                claim.tests,
                played[row["arm"]],
                no_winner,
                claim.one_sided,
            )
            if row["by"] == "seat" and claim.figure and row["arm"] in with_sides:
                row["par"] = claim.figure.value - claim.effect.value
            if claim.effect.deals < row["deals"] * (1 - MOSTLY_CAPPED):
                row["games_needed"] = None  # the cure is a game that ends, not more of them
    return Results(frames(rows), claims)


def _tabulate(scope: Scope, cell: Cell, measured: list[Measured], rows: Rows) -> None:
    arm, profile = scope.arm(cell), profile_of(scope.study.game)
    where = {"arm": arm.name, **cell.context}
    for found in in_order(measured):
        wanted, numbers = found.measure, estimate_columns(found.estimate, found.measure.unit)
        named = {**where, "measure": wanted.name, "label": wanted.label}
        if wanted in WIN_RATES.values():
            group = {"by": wanted.name, "group": str(found.group[0])}
            is_given = wanted.name == "seat" and shape_of(scope, arm).seats_follow_sides
            par = found.estimate.value if is_given else 1 / arm.setup.players
            rows["win_rates"].append({**where, **group, **numbers, "par": par})
        elif wanted is SIDE_WINS:
            continue
        elif wanted is MATCH_UPS:
            rows["match_ups"].append(
                {**where, "policy": found.group[0], "rival": found.group[1], **numbers}
            )
        elif wanted in profile.associations:
            rows["associations"].append({**named, "group": found.group[0], **numbers})
        elif wanted in profile.goals:
            rows["chapters"].append({**named, "chapter": found.group[0], **numbers})
        else:
            rows["health"].append({**named, **numbers})
            if wanted in profile.rules and found.estimate.value == 0 and wanted.unit != SHARE:
                rows["never_fired"].append(
                    {
                        **where,
                        "rule": wanted.label.removesuffix(" per game"),
                        "deals": found.estimate.deals,
                    }
                )
    if not profile.has_fixed_rounds:
        lengths = histogram(scope.run, arm, "rounds")
        rows["lengths"] += [
            {**where, "rounds": rounds, "games": games} for rounds, games in lengths.items()
        ]
        middle = estimate_columns(median_of(scope.run, arm, "rounds"), "rounds")
        rows["health"].append(
            {**where, "measure": "median_rounds", "label": "Median rounds", **middle}
        )
    rows["extreme_games"] += [{**where, **game} for game in extreme_games(scope, arm)]


def _claims(scope: Scope, cell: Cell, measured: list[Measured]) -> Iterator[Finding]:
    arm, targets = scope.arm(cell), scope.targets
    capped = sum(m.estimate.value for m in measured if m.measure is CAPPED)
    unwon = capped + sum(m.estimate.value for m in measured if m.measure is LOST)
    shape = shape_of(scope, arm)
    edges = seat_edges(scope, arm) if shape.sides else {}
    finished = {
        (m.measure.by, m.group): m.estimate
        for m in (measure(scope.run, [arm], [*FINISHED_WIN_RATES.values()]) if unwon else measured)
    }
    for found in measured:
        name, estimate, unit = found.measure.name, found.estimate, found.measure.unit
        shared: dict[str, Any] = {"context": cell.context, "unit": unit}
        if name == "seat" and shape.seats_follow_sides:
            continue
        if found.measure in WIN_RATES.values() and (name != "policy" or has_rivalry(arm)):
            share, par = finished.get((found.measure.by, found.group)), 1 / arm.setup.players
            is_pair = sum(m.measure is found.measure for m in measured) == 2
            edge, is_by_sides = (
                share.shifted(-par) if share else _NO_WINNER,
                name == "seat" and edges,
            )
            if share and is_by_sides:
                edge = edges[found.group[0]]
                par = share.value - edge.value
            yield scope.finding(
                [cell],
                topic=name,
                subject=str(found.group[0]),
                effect=edge,
                margin=scope.margin(found.measure),
                figure=share,
                is_obvious=is_pair and share is not None and share.value < par,
                reference=par,
                facts={"of_all_games": estimate, "unwon": unwon, "by_sides": bool(is_by_sides)},
                **shared,
            )
        elif name == "capped":
            yield scope.finding(
                [cell],
                topic="capped",
                subject="",
                effect=estimate,
                margin=targets.capped_share,
                one_sided=True,
                allowed=targets.capped_share,
                figure=estimate,
                reference=targets.capped_share,
                **shared,
            )
        elif name in ("rounds", "minutes"):
            yield from _length_claims(scope, cell, found, capped)


def _length_claims(scope: Scope, cell: Cell, found: Measured, capped: float) -> Iterator[Finding]:
    profile, unit = profile_of(scope.study.game), found.measure.unit
    own = scope.targets.rounds if unit == "rounds" else scope.targets.minutes
    target = own or (profile.box_minutes if unit == "minutes" else None)
    if target is None:
        return
    for subject, bound, sign in (("short", target[0], -1), ("long", target[1], 1)):
        if 0 < bound < math.inf and (subject == "long" or capped <= _CUT_SHORT):
            yield scope.finding(
                [cell],
                topic="length",
                subject=f"{subject} in {unit}",
                context=cell.context,
                effect=found.estimate.shifted(-sign * bound, sign),
                margin=LENGTH_SLACK * bound,
                unit=unit,
                one_sided=True,
                figure=found.estimate,
                facts={"target": target, "is_stated": bool(own)},
            )


STUDY = StudyKind(command=command, arms=arms, analyse=analyse)
