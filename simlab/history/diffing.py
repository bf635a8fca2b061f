"""Two runs side by side."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from simlab.errors import SimlabError
from simlab.history import figure_changes, finding_changes
from simlab.history.design_changes import PLAYERS, Difference, plan_changes
from simlab.history.matching import matched_studies
from simlab.report.answer import Answer
from simlab.report.answers import answer
from simlab.report.full_form import run_line
from simlab.store.provenance import caveats
from simlab.store.run import Run


@dataclass(frozen=True)
class Diff:
    #: Each run in a line.
    before: str
    after: str
    #: What differs in the rules, cards, files and players.
    changes: pd.DataFrame
    #: Every finding of either run, with its `status`.
    findings: pd.DataFrame
    #: Length and the other figures of health, where both are plain runs.
    figures: pd.DataFrame
    #: Why a difference may not come from the design.
    warnings: list[str]
    #: What the results rest on.
    caveats: list[str]


def diff_runs(before: Run, after: Run, targets: Mapping[str, Any]) -> Diff:
    matches = matched_studies(before.plan, after.plan)
    if not matches:
        was, now = (" and ".join(run.game_names) for run in (before, after))
        raise SimlabError(
            f"{before.path} played {was} and {after.path} played {now}, so there is nothing to "
            "compare. `simlab runs` lists each run's game."
        )
    old, new = _answers(before, after, matches, targets)
    pairs = [(old[first], new[second]) for first, second in matches]
    findings = [row for pair in pairs for row in finding_changes.changed_findings(*pair)]
    findings += _unmatched(old, [first for first, _ in matches], findings, "before")
    findings += _unmatched(new, [second for _, second in matches], findings, "after")
    figures = [row for pair in pairs for row in figure_changes.changed_figures(*pair)]
    changes = list(plan_changes(before.plan, after.plan))
    warnings = _warnings(pairs, [change for _, change in changes])
    return Diff(
        run_line(before),
        run_line(after),
        pd.DataFrame(
            [(game, *change) for game, change in changes],
            columns=["game", *Difference._fields],
            dtype=object,
        ),
        _frame(findings, finding_changes.COLUMNS),
        _frame(figures, figure_changes.COLUMNS),
        list(dict.fromkeys(warnings)),
        list(dict.fromkeys(_caveats(pairs))),
    )


def _unmatched(
    answers: Sequence[Answer], matched: Sequence[int], rows: Sequence[dict[str, Any]], side: str
) -> list[dict[str, Any]]:
    """The findings of studies that the other run lacks, unless a matched study has them too."""
    told = {row[side] for row in rows}
    return [
        row
        for place, one in enumerate(answers)
        if place not in matched
        for row in finding_changes.unmatched_findings(one, is_before=side == "before")
        if row[side] not in told
    ]


def _frame(rows: list[dict[str, Any]], columns: Sequence[str]) -> pd.DataFrame:
    """Two studies of a run may rest on the same games."""
    return pd.DataFrame(rows, columns=list(columns)).drop_duplicates(ignore_index=True)


def _answers(
    before: Run, after: Run, matches: Sequence[tuple[int, int]], targets: Mapping[str, Any]
) -> tuple[list[Answer], list[Answer]]:
    """The later run's targets judge both, or a mere change of target would move findings."""
    new = [answer(after, study, dict(targets)) for study in after.plan.studies]
    later = {first: new[second].scope.targets.model_dump() for first, second in matches}
    old = [
        answer(before, study, later.get(place, dict(targets)))
        for place, study in enumerate(before.plan.studies)
    ]
    return old, new


def _warnings(
    pairs: Sequence[tuple[Answer, Answer]], changes: Sequence[Difference]
) -> Iterator[str]:
    if any(change.part == PLAYERS for change in changes):
        yield "The players differ, so a difference may come from them and not from the game."
    for old, new in pairs:
        runs = old.scope.run, new.scope.run
        yield from (f"{run.path}: {run.partial_warning}" for run in runs if run.partial)
        if old.scope.study.game != new.scope.study.game:
            yield f"{new.game_title} is taken to be another version of {old.game_title}."
        if old.scope.study.kind != new.scope.study.kind:
            yield (
                f"The study `{old.scope.study.kind}` is set beside `{new.scope.study.kind}`. They "
                "ask different questions, and may use different players."
            )
        if old.scope.study.part.targets != new.scope.study.part.targets:
            yield "The runs state different targets. Both are judged by those of the later one."
        if runs[0].version != runs[1].version:
            yield (
                f"The runs were made by simlab {runs[0].version} and {runs[1].version}, so a "
                "difference may come from simlab's rules or players."
            )
    if weak := next((new.weakness for _, new in pairs if new.weakness), ""):
        yield weak


def _caveats(pairs: Sequence[tuple[Answer, Answer]]) -> Iterator[str]:
    for pair in pairs:
        for one in pair:
            yield from caveats(one.scope.run, one.scope.study.game)
