"""A change against its baseline on the same deals, for every headline measure."""

from collections.abc import Mapping, Sequence
from typing import Any

from simlab.analysis.claims import CANT_TELL, MATTERS, judged
from simlab.analysis.headlines import headline_measures, in_order, label_of
from simlab.analysis.measures import Measured, contrast
from simlab.analysis.scope import Results, Scope, estimate_columns, frames
from simlab.analysis.wording import amount, assignments, number, setting_of
from simlab.experiment.plan import Cell

BETTER, WORSE = "better", "worse"
_JUDGED = ("seat", "character", "capped")
#: A change in words, the table it was tried at, its cells, and what it did.
Change = tuple[str, Mapping[str, Any], Sequence[Cell], list[Measured]]


def analyse(scope: Scope) -> Results:
    changes: list[Change] = []
    for context, (baseline, changed) in scope.by_context():
        pairs = scope.pairs([changed], [baseline])
        measured = contrast(scope.run, pairs, headline_measures(scope, pairs[0][0]))
        words = f"setting {assignments(scope.study.part.compare or {})}"
        changes.append((words, context, [baseline, changed], in_order(measured)))
    return judge_changes(scope, changes)


def judge_changes(scope: Scope, changes: list[Change]) -> Results:
    results, rows = Results(), []
    tests = sum(len(measured) for *_, measured in changes)
    for words, context, cells, measured in changes:
        own = []
        for found in measured:
            wanted, margin = found.measure, scope.margin(found.measure)
            assert found.baseline is not None and found.changed is not None
            verdict = judged(found.estimate, margin, tests)
            direction = _direction(scope, context, found) if verdict["verdict"] == MATTERS else ""
            own.append(
                {**context, "change": words, "measure": wanted.name, "label": label_of(found)}
                | {"baseline": found.baseline, "changed": found.changed}
                | estimate_columns(found.estimate, wanted.unit)
                | {**verdict, "direction": direction}
            )
            sentence = (
                f"With {setting_of(context)}, {words} takes {_lower(label_of(found))} from "
                f"{number(found.baseline, wanted.unit)} to {number(found.changed, wanted.unit)}: "
                f"{amount(found.estimate, wanted.unit, signed=True)}."
            )
            results.claims.append(
                scope.claim(
                    cells,
                    topic=f"change in {wanted.name}",
                    subject=f"{words}: {label_of(found)}",
                    context=context,
                    effect=found.estimate,
                    margin=margin,
                    unit=wanted.unit,
                    sentence=sentence,
                    tests=tests,
                )
            )
        rows += own
        if own:
            results.verdicts.append(f"With {setting_of(context)}, {words}: {_verdict(own)}")
    results.tables = frames({"differences": rows})
    return results


def _lower(label: str) -> str:
    return f"'{label[0].lower()}{label[1:]}'"


def _direction(scope: Scope, context: Mapping[str, Any], found: Measured) -> str:
    """Better means fairer seats or characters, fewer capped games, or a length nearer a target."""
    par, targets = 1 / context["players"], scope.targets
    ideal = {
        "seat": (par, par),
        "character": (par, par),
        "capped": (0, 0),
        "rounds": targets.rounds,
        "minutes": targets.minutes,
    }.get(found.measure.name)
    if ideal and found.baseline is not None and found.changed is not None:
        before, after = (
            max(0, ideal[0] - v, v - ideal[1]) for v in (found.baseline, found.changed)
        )
        # Crossing the ideal to an equal distance on its other side is a change, but no gain.
        if abs(after - before) >= abs(found.estimate.value) / 2:
            return BETTER if after < before else WORSE
    return "up" if found.estimate.value > 0 else "down"


def _verdict(rows: list[dict[str, Any]]) -> str:
    def listed(*directions: str) -> str:
        return "; ".join(
            f"{row['label']} {number(row['baseline'], row['unit'])} to "
            f"{number(row['changed'], row['unit'])}"
            for row in rows
            if row["direction"] in directions
        )

    better, worse, other = listed(BETTER), listed(WORSE), listed("up", "down")
    open_rows = [row for row in rows if row["verdict"] == CANT_TELL]
    if all(row["estimate"] == 0 for row in rows):
        parts = [f"no difference at all in these {max(row['deals'] for row in rows):,} deals."]
    elif better or worse:
        parts = ["mixed." if better and worse else "better." if better else "worse."]
        if not (better and worse) and any(row["measure"] in _JUDGED for row in open_rows):
            parts = [f"{parts[0][:-1]}, in what is decided so far."]
    elif other:
        parts = ["different, but not shown to be better or worse."]
    else:
        parts = ["can't tell yet." if open_rows else "every difference is too small to matter."]
    parts += [
        f"{title}: {text}."
        for title, text in (("Better", better), ("Worse", worse), ("Side effects", other))
        if text
    ]
    if needed := [row["games_needed"] for row in open_rows if row["games_needed"]]:
        games = " to ".join(f"{count:,}" for count in sorted({min(needed), max(needed)}))
        parts.append(
            f"{len(open_rows)} of {len(rows)} measures are undecided; {games} games would tell."
        )
    return " ".join(parts)
