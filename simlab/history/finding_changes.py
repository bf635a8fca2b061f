"""Which findings appeared, went or moved. They are matched by topic, subject and player count."""

import math
from collections.abc import Iterator
from typing import Any

from simlab.experiment.plan import setting_of
from simlab.history.design_changes import study_changes
from simlab.history.matching import Played, shared_cells
from simlab.report.answer import Answer
from simlab.report.wording import amount
from simlab.stats.finding import Finding, Standing
from simlab.stats.same_deals import Change, change_between
from simlab.stats.scope import estimate_columns
from simlab.studies.registry import load_study

APPEARED, WENT, MOVED, STAYED = "appeared", "went", "moved", "stayed"
#: One run has the finding. The other lacks it, but perhaps by luck, or it did not look.
UNSURE, UNCHECKED = "unsure", "unchecked"
COLUMNS = (
    *("game", "topic", "subject", "where", "status", "before", "after", "reason"),
    *("found_before", "found_after", "estimate", "low", "high", "deals", "unit", "paired"),
)
#: A study that only names its suspects clears the rest if it played this share of the games.
_AS_THOROUGH = 0.9
Row = dict[str, Any]


def played(answer: Answer) -> Played:
    return Played(answer.scope.run.plan, answer.scope.study)


def changed_findings(before: Answer, after: Answer) -> Iterator[Row]:
    old, new = ({claim.key: claim for claim in one.results.findings} for one in (before, after))
    # Any claim might have been a finding, so the test of a change allows for all of them.
    tests = len(old.keys() & new.keys())
    for key in {**old, **new}:
        first, second = old.get(key), new.get(key)
        if not any(claim and claim.is_reported for claim in (first, second)):
            continue
        if first and second:
            judgement = _judged(first, second, _change(before, after, first, second), tests)
        elif first:
            judgement = _one_sided(first, before, after, WENT, "later")
        else:
            judgement = _one_sided(new[key], after, before, APPEARED, "earlier")
        yield _row((before, first), (after, second)) | judgement


def unmatched_findings(answer: Answer, is_before: bool) -> Iterator[Row]:
    """Of a study that the other run lacks."""
    reason = f"The {'later' if is_before else 'earlier'} run has no such study."
    for claim in (claim for claim in answer.results.findings if claim.is_reported):
        claims = (claim, None) if is_before else (None, claim)
        yield _row((answer, claims[0]), (answer, claims[1])) | {
            "status": UNCHECKED,
            "reason": reason,
        }


def _row(before: tuple[Answer, Finding | None], after: tuple[Answer, Finding | None]) -> Row:
    claim = after[1] or before[1]
    assert claim
    row: Row = {"game": after[0].scope.study.game, "topic": claim.topic, "subject": claim.subject}
    for side, (answer, own) in (("before", before), ("after", after)):
        row[side] = answer.told(own) if own else ""
        row[f"found_{side}"] = bool(own and own.is_reported)
    return row | {"where": setting_of(claim.context), "unit": claim.unit, "paired": False}


def _change(before: Answer, after: Answer, old: Finding, new: Finding) -> Change | None:
    """Two kinds of study may measure one subject in different ways."""
    if before.scope.study.kind != after.scope.study.kind or old.unit != new.unit:
        return None
    figures = (old.figure, new.figure) if old.figure and new.figure else (old.effect, new.effect)
    if not all(figure.deals and math.isfinite(figure.value) for figure in figures):
        return None
    return change_between(*figures, before.scope.run.plan.seed == after.scope.run.plan.seed)


def _judged(old: Finding, new: Finding, change: Change | None, tests: int) -> Row:
    """That one run finds something and the other does not is no proof of a change."""
    low, high = change.estimate.bounds(tests) if change else (0, 0)
    has_changed = (
        low > 0 or high < 0 or {old.standing, new.standing} == {Standing.MATTERS, Standing.FINE}
    )
    row: Row = {}
    words = ["The two runs did not measure it alike."]
    if change:
        row = estimate_columns(change.estimate, new.unit) | {"paired": change.is_paired}
        deals = "on the same deals" if change.is_paired else "with each run's luck counted apart"
        words = [f"The change is {amount(change.estimate, new.unit, signed=True)}, {deals}."]
        words += [] if has_changed else ["That may be luck."]
    if old.is_reported and new.is_reported:
        status = MOVED if has_changed else STAYED
        words += [_trend(old, new)] if has_changed else []
    elif not has_changed:
        status = UNSURE
    else:
        status, other = (WENT, new) if old.is_reported else (APPEARED, old)
        if other.standing != Standing.FINE and not other.stands_out:
            words.append(f"Some of it may {'be left' if status == WENT else 'have been there'}.")
    return row | {"status": status, "reason": " ".join(words)}


def _trend(old: Finding, new: Finding) -> str:
    if old.effect.value * new.effect.value < 0:
        return "It has turned round."
    return "It has grown." if abs(new.effect.value) > abs(old.effect.value) else "It has shrunk."


def _one_sided(claim: Finding, finder: Answer, other: Answer, status: str, which: str) -> Row:
    """The other study has no figure for it. Some studies give figures for their suspects alone."""
    cells = [
        pair
        for pair in shared_cells(played(finder), played(other))
        if claim.context.items() <= pair[0].context.items()
    ]
    if _question(finder) != _question(other) or not cells:
        return {"status": UNCHECKED, "reason": f"The {which} run did not test it."}
    if other.scope.run.partial or _games(other, claim) < _AS_THOROUGH * _games(finder, claim):
        doubt = "it is partial or played fewer games, so it may have missed it"
    elif claim.standing != Standing.MATTERS:
        doubt = "so slight a finding is easily missed"
    elif not any(study_changes(played(finder), played(other))):
        doubt = "the game and its players are the same, so that may be luck"
    else:
        reason = f"The {which} run does not single it out, so the change is not measured."
        return {"status": status, "reason": reason}
    return {"status": UNSURE, "reason": f"The {which} run does not single it out, but {doubt}."}


def _question(answer: Answer) -> tuple[str, Any]:
    """Without the options that only buy games, since the games are compared apart."""
    kind, options = answer.scope.study.kind, answer.scope.study.part.options
    budget = set(load_study(kind).budget_options)
    return kind, options.model_dump(exclude=budget) if budget else options


def _games(answer: Answer, claim: Finding) -> int:
    """Of the first arm. Later ones depend on what the study came to suspect."""
    cells = (
        cell for cell in answer.baseline.cells if claim.context.items() <= cell.context.items()
    )
    return answer.scope.run.played(answer.scope.arm(next(cells)))
