"""A plain run: win rates against par, match-ups, and the game's health."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from simlab.engine.seatings import MOST_SEATS_LISTED, listed_seatings
from simlab.experiment.builder import Builder
from simlab.experiment.plan import Cell
from simlab.prose import counted
from simlab.stats.claims import CANT_TELL, MATTERS, MOST_GAMES_ADVISED, MOSTLY_CAPPED, Claim, judged
from simlab.stats.estimates import Estimate
from simlab.stats.extremes import extreme_games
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
    label_of,
    side_measures,
)
from simlab.stats.measures import SHARE, Measured, histogram, measure, median_of
from simlab.stats.profile import profile_of
from simlab.stats.scope import Results, Scope, estimate_columns, frames
from simlab.stats.shapes import shape_of
from simlab.stats.sides import SIDE_WINS, seat_edges
from simlab.stats.wording import Shortened, amount, number, setting_of
from simlab.store.older_runs import had_balanced_seatings
from simlab.studies.common.arms import study_contexts
from simlab.studies.common.kind import StudyKind
from simlab.studies.common.points import add_scores, add_spread
from simlab.studies.common.shapes import (
    TOPICS,
    add_shape_rows,
    shape_claims,
    shape_verdicts,
)
from simlab.studies.run_blocks import blocks

#: With more capped games than this, the mean length is only a lower bound.
_CUT_SHORT = 0.05
#: After this many rounds of all line-ups, an unfinished round hardly counts.
_ENOUGH_CYCLES = 20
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
    claims: list[Claim] = []
    scores: list[str] = []
    profile = profile_of(scope.study.game)
    rules = [rule for rule in profile.rules if rule not in profile.health]
    extras = [] if scope.claims_only else [*rules, *profile.associations, *profile.goals]
    for cell in scope.cells:
        arm = scope.arm(cell)
        has_rivals = arm.setup.players > 1 and not shape_of(scope, arm).is_cooperative
        win_rates = [*WIN_RATES.values()] if has_rivals else []
        match_ups = [MATCH_UPS] if win_rates and has_rivalry(arm) else []
        wanted = [*side_measures(scope, arm), *win_rates, *health_measures(scope, arm)]
        measured = measure(scope.run, [arm], [*wanted, *match_ups, *extras])
        if is_about_points(scope, arm) and not scope.claims_only:
            scores += add_scores(scope, cell, rows["scores"])
        claims += _claims(scope, cell, in_order(measured))
        claims += shape_claims(scope, cell, measured)
        if measured and not scope.claims_only:
            add_shape_rows(scope, cell, measured, rows)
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
    lines = [*shape_verdicts(scope, claims, rows), *scores]
    lines += _verdicts([claim for claim in claims if claim.topic not in TOPICS], rows["win_rates"])
    return Results(frames(rows), claims, lines)


def _uneven_line_ups(scope: Scope) -> Iterator[str]:
    """Where the policies do not fill the seats evenly, whom each meets depends on the deal."""
    cycles = {}
    for arm in map(scope.arm, scope.cells):
        players, policies = arm.setup.players, len(arm.setup.lineup)
        if not has_rivalry(arm) or policies <= 2 or players == 1:
            continue
        if had_balanced_seatings(scope.run.manifest, arm):
            continue
        if players % policies or players > MOST_SEATS_LISTED:
            played, cycle = scope.run.played(arm), len(listed_seatings(policies, players))
            if played % cycle and played < _ENOUGH_CYCLES * cycle:
                cycles[players] = cycle
    for players, cycle in cycles.items():
        yield (
            f"With {players} players, the policies did not meet one another equally often, which "
            f"skews their win shares. Play a multiple of {counted(cycle, 'game')}."
        )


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


def _claims(scope: Scope, cell: Cell, measured: list[Measured]) -> Iterator[Claim]:
    arm, targets = scope.arm(cell), scope.targets
    table = f"With {setting_of(cell.context)}"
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
            who, par = label_of(found).removeprefix("Win share of "), 1 / arm.setup.players
            who = f"the policy {who}" if name == "policy" else who
            share = finished.get((found.measure.by, found.group))
            note, is_pair = "", sum(m.measure is found.measure for m in measured) == 2
            edge, basis = share.shifted(-par) if share else _NO_WINNER, ""
            if share and name == "seat" and edges:
                edge, basis = edges[found.group[0]], ", given its sides"
                par = share.value - edge.value
            if share and unwon >= 0.001:
                note = f", and {amount(share, SHARE)} of those with a winner"
            yield scope.claim(
                [cell],
                topic=name,
                subject=str(found.group[0]),
                effect=edge,
                margin=scope.margin(found.measure),
                title=f"{who}'s edge",
                figure=share,
                is_obvious=is_pair and share is not None and share.value < par,
                sentence=(
                    f"{table}, {who} wins {amount(estimate, SHARE)} of games{note} "
                    f"(par {number(par, SHARE)}{basis})."
                ),
                **shared,
            )
        elif name == "capped":
            yield scope.claim(
                [cell],
                topic="capped",
                subject="",
                effect=estimate,
                margin=targets.capped_share,
                one_sided=True,
                allowed=targets.capped_share,
                title="the excess of capped games",
                figure=estimate,
                sentence=f"{table}, {amount(estimate, SHARE)} of games reach the round cap with no "
                f"winner; the target is under {number(targets.capped_share, SHARE)}.",
                **shared,
            )
        elif name in ("rounds", "minutes"):
            yield from _length_claims(scope, cell, found, capped)


def _length_claims(scope: Scope, cell: Cell, found: Measured, capped: float) -> Iterator[Claim]:
    profile, unit = profile_of(scope.study.game), found.measure.unit
    own = scope.targets.rounds if unit == "rounds" else scope.targets.minutes
    target = own or (profile.box_minutes if unit == "minutes" else None)
    if target is None:
        return
    wanted = (
        f"{target[0]:g} to {target[1]:g}" if math.isfinite(target[1]) else f"{target[0]:g} or more"
    )
    assuming = f", assuming {profile.minutes_assume(scope.targets)}" if unit == "minutes" else ""
    for subject, bound, sign in (("short", target[0], -1), ("long", target[1], 1)):
        if 0 < bound < math.inf and (subject == "long" or capped <= _CUT_SHORT):
            yield scope.claim(
                [cell],
                topic="length",
                subject=f"{subject} in {unit}",
                context=cell.context,
                effect=found.estimate.shifted(-sign * bound, sign),
                margin=LENGTH_SLACK * bound,
                unit=unit,
                one_sided=True,
                title=f"the problem of {subject} games",
                figure=found.estimate,
                sentence=(
                    f"With {setting_of(cell.context)}, a game lasts {amount(found.estimate, unit)}"
                    f"{assuming}; {'the target is' if own else 'the box says'} {wanted}."
                ),
            )


def _verdicts(claims: list[Claim], rates: list[dict[str, Any]]) -> list[str]:
    lines = []
    for topic in WIN_RATES:
        if about := [claim for claim in claims if claim.topic == topic]:
            if shown := [claim for claim in about if claim.stands_out]:
                clearest = max(shown, key=lambda claim: (claim.is_finding, claim.weight))
                how = "matters" if clearest.verdict == MATTERS else "makes a difference"
                lines.append(f"{topic.title()} {how}. {clearest.sentence}")
            elif all(claim.effect is _NO_WINNER for claim in about):
                lines.append(f"Can't tell whether {topic} matters: no game had a winner.")
            elif any(claim.verdict == CANT_TELL for claim in about):
                lines.append(_undecided(topic, [row for row in rates if row["by"] == topic]))
            else:
                lines.append(
                    f"Any edge by {topic} is too small to matter (under {100 * about[0].margin:g} "
                    "percentage points)."
                )
    others = [claim for claim in claims if claim.topic not in WIN_RATES and claim.stands_out]
    strongest = {claim.topic: claim for claim in sorted(others, key=lambda claim: claim.weight)}
    capped = [strongest.pop("capped").sentence] if "capped" in strongest else []
    return [*capped, *lines, *(claim.sentence for claim in strongest.values())]


def _undecided(topic: str, rates: list[dict[str, Any]]) -> str:
    needed = max((row.get("games_needed") or 0 for row in rates), default=0)
    if any(row.get("needs_learners") for row in rates):
        needed = 0
    is_advised = 0 < needed <= MOST_GAMES_ADVISED
    advice = f" About {needed:,} games per arm would tell." if is_advised else ""
    question = f"Can't tell yet whether {topic} matters"
    if any(row.get("is_real") for row in rates):
        return Shortened(
            f"{question}: there is an edge, but it seems small.{advice}",
            f"There is an edge by {topic}, but it seems small.",
        )
    return Shortened(f"{question}: no edge is shown, and none is ruled out.{advice}")


STUDY = StudyKind(
    command=command,
    arms=arms,
    analyse=analyse,
    title="who wins, and how games go",
    blocks=blocks,
    report_place=10,
    warnings=_uneven_line_ups,
)
