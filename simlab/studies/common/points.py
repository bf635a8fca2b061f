"""Scores and their spread, and a ladder for games that are played for points, alone or together."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from simlab.experiment.builder import Builder
from simlab.experiment.plan import Arm, Cell
from simlab.games.registry import BUILT_IN
from simlab.report.document import Block, chart, deals, numbers, table, verdicts, with_interval
from simlab.stats.batches import Batch
from simlab.stats.claims import CANT_TELL, TOO_SMALL, judged, verdict_of
from simlab.stats.headlines import SCORES_BY, is_about_points
from simlab.stats.measures import Measure, Measured, Samples, contrast, measure
from simlab.stats.scope import Results, Scope, estimate_columns, frames
from simlab.stats.score_spread import percentile, score_counts, standard_deviation
from simlab.stats.wording import Shortened, amount, setting_of
from simlab.studies.common.answer import Answer, per_table
from simlab.studies.common.kind import StudyKind

_GAMES_WON = Measure("policy", "Games won by", "players", lambda r: r["win_share"] > 0, ("policy",))
_PERCENTILES = {"lowest": 0, "tenth": 0.1, "median": 0.5, "ninetieth": 0.9, "highest": 1}
_MOST_BARS = 300


def solo_cells(builder: Builder, context: dict[str, Any]) -> list[Cell]:
    """Each policy at a table of its own, all on the same deals."""
    setups = [builder.setup(context, policies=[name]) for name in builder.setups.cast]
    return [builder.cell(context, {"policy": setup.lineup[0].name}, setup) for setup in setups]


def with_points(ladder: StudyKind) -> StudyKind:
    """The ladder, with this analysis in place of its own wherever points are what counts."""

    def analyse(scope: Scope) -> Results:
        for_points = [
            cell
            for cell in scope.cells
            if _is_alone(cell) or is_about_points(scope, scope.arm(cell))
        ]
        for_wins = [cell for cell in scope.cells if cell not in for_points]
        results = ladder.analyse(replace(scope, cells=for_wins)) if for_wins else Results()
        rows: dict[str, list[dict[str, Any]]] = {"scores": [], "leads": []}
        for context, cells in replace(scope, cells=for_points).by_context():
            _analyse(scope, context, cells, results, rows)
        results.tables |= frames(rows)
        return results

    def blocks(answer: Answer) -> Iterator[Block]:
        tables = answer.results.tables
        if "ratings" in tables:
            yield from ladder.blocks(answer)
        if "scores" in tables:
            yield from score_blocks(answer, tables["scores"])
        for where, frame in per_table(answer, tables["leads"]) if "leads" in tables else ():
            columns = {"Policy": "policy", "Against": "rival", "Lead": with_interval(frame, True)}
            columns |= {"Deals": deals(frame), "Edge": verdicts(frame)}
            yield table(f"{where}: leads on the same deals", frame, columns)

    return replace(ladder, analyse=analyse, blocks=blocks)


def _is_alone(cell: Cell) -> bool:
    return "policy" in cell.role


def add_spread(scope: Scope, cell: Cell, rows: Mapping[str, list[dict[str, Any]]]) -> None:
    """For a designer's game with `scores()`."""
    arm = scope.arm(cell)
    if scope.study.game in BUILT_IN or not (counts := score_counts(scope.run, arm)):
        return
    where = {"arm": arm.name, **cell.context}
    marks = {name: percentile(counts, share) for name, share in _PERCENTILES.items()}
    deviation = estimate_columns(standard_deviation(scope.run, arm), "points")
    rows["score_spread"].append({**where, **deviation, **marks})
    rows["score_counts"].extend({**where, "score": s, "seats": n} for s, n in counts.items())


def spread_blocks(spread: pd.DataFrame, counts: pd.DataFrame) -> Iterator[Block]:
    headings = ("Lowest", "10th percentile", "Median", "90th percentile", "Highest")
    columns = {"Players": "players", "Standard deviation": with_interval(spread)}
    for heading, name in zip(headings, _PERCENTILES, strict=True):
        columns[heading] = numbers(spread, name)
    yield table("The spread of a seat's score", spread, columns | {"Deals": deals(spread)})
    # A bar is one point wide.
    scores = counts["score"]
    if (scores == scores.round()).all() and scores.max() - scores.min() <= _MOST_BARS:
        labels = ("Score", "% of seats")
        yield chart("Scores", "histograms", counts, "table", "score", "seats", labels)


def add_scores(scope: Scope, cell: Cell, rows: list[dict[str, Any]]) -> list[str]:
    """Adds a plain run's mean scores to the rows, and gives them in words."""
    arm = scope.arm(cell)
    if not (by_policy := _means(scope, [arm])):
        return []
    by_seat = measure(scope.run, [arm], [SCORES_BY["seat"]]) if arm.setup.players > 1 else []
    rows += _score_rows({"arm": arm.name, **cell.context}, [*by_policy, *by_seat])
    return [_score_verdict(cell.context, by_policy)]


def _means(scope: Scope, arms: Sequence[Arm]) -> list[Measured]:
    """By policy. A game that is not about points is won, or it is not."""
    if is_about_points(scope, arms[0]) and (
        scores := measure(scope.run, arms, [SCORES_BY["policy"]])
    ):
        return scores
    return measure(scope.run, arms, [_GAMES_WON])


def _score_rows(context: Mapping[str, Any], measured: Sequence[Measured]) -> list[dict[str, Any]]:
    return [
        {**context, "by": found.measure.by[0], "group": str(found.group[0])}
        | estimate_columns(found.estimate, found.measure.unit)
        for found in measured
    ]


def _score_verdict(context: Mapping[str, Any], by_policy: Sequence[Measured]) -> str:
    ranked = sorted(by_policy, key=lambda found: -found.estimate.value)
    verb = "scores" if ranked[0].measure.unit == "points" else "wins"
    told = (f"{m.group[0]} {verb} {amount(m.estimate, m.measure.unit)}" for m in ranked)
    return f"With {setting_of(context)}, on average {'; '.join(told)}."


def score_blocks(answer: Answer, scores: pd.DataFrame) -> Iterator[Block]:
    for where, own in per_table(answer, scores):
        what = "Mean score" if own["unit"].iloc[0] == "points" else "Games won"
        for by, frame in own.groupby("by", sort=False):
            title = f"{where}: {what.lower()} by {by}"
            if len(frame) > 1:
                yield chart(title, "intervals", frame, "group", what)
            columns = {by.capitalize(): "group", what: with_interval(frame), "Deals": deals(frame)}
            yield table(title, frame, columns, main=True)


def _analyse(
    scope: Scope,
    context: dict[str, Any],
    cells: list[Cell],
    results: Results,
    rows: dict[str, list[dict[str, Any]]],
) -> None:
    means = _means(scope, [scope.arm(cell) for cell in cells])
    if not means:
        return
    rows["scores"] += _score_rows(context, means)
    results.verdicts.append(_score_verdict(context, means))
    leads = list(_leads(scope, cells, means[0].measure))
    tests, unit = len(leads) * len(scope.by_context()), means[0].measure.unit
    margin = scope.margin(means[0].measure)
    for first, second, own, lead in leads:
        verdict = judged(lead, margin, tests)
        pair = {"policy": first, "rival": second}
        rows["leads"].append({**context, **pair, **estimate_columns(lead, unit), **verdict})
        ahead, behind, sign = (first, second, 1) if lead.value >= 0 else (second, first, -1)
        sentence = (
            f"With {setting_of(context)}, {ahead} leads {behind} by "
            f"{amount(lead.shifted(0, sign), unit, signed=True)}."
        )
        doubt = {CANT_TELL: " Can't tell yet.", TOO_SMALL: " That is too small to matter."}
        line = sentence + doubt.get(verdict_of(verdict), "")
        results.verdicts.append(Shortened(line) if verdict_of(verdict) == CANT_TELL else line)
        results.claims.append(
            scope.claim(
                own,
                topic="match-up",
                subject=f"{first} against {second}",
                context=context,
                effect=lead,
                margin=margin,
                unit=unit,
                sentence=sentence,
                tests=tests,
                rivals=(first, second),
                is_obvious=len(leads) > 1 and behind == "random",
            )
        )


def _leads(
    scope: Scope, cells: list[Cell], mean: Measure
) -> Iterator[tuple[str, str, list[Cell], Any]]:
    """Each two policies, their cells, and how much better the first does on the same deals."""
    if _is_alone(cells[0]):
        for first, second in combinations(cells, 2):
            pair = (scope.arm(first), scope.arm(second))
            for found in contrast(scope.run, [pair], [replace(mean, by=())]):
                yield first.role["policy"], second.role["policy"], [first, second], found.estimate
        return
    for cell in cells:
        for found in measure(scope.run, [scope.arm(cell)], [_LEAD]):
            yield cell.role["first"], cell.role["second"], [cell], found.estimate


def _lead_of_the_first(batch: Batch) -> Samples:
    rows, width = batch["players"], len(batch.places)
    is_first = np.asarray(rows["policy"] == batch.arm.setup.lineup[0].name)
    first, second = (
        np.bincount(rows.place[own], rows["score"][own], width)
        / np.maximum(1, np.bincount(rows.place[own], None, width))
        for own in (is_first, ~is_first)
    )
    yield (), first - second, batch.played.astype(float)


_LEAD = Measure("lead", "Lead in points", unit="points", sampler=_lead_of_the_first)
