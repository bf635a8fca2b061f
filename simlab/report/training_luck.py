"""Says, once for a study, where the learners disagree."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from simlab.engine.setup import Policy
from simlab.prose import counted
from simlab.report.wording import Line, number
from simlab.stats.learners import BEYOND_CHANCE, MORE_LEARNERS
from simlab.stats.measures import SHARE
from simlab.stats.scope import Results, Scope
from simlab.studies.registry import load_study

#: Columns that name a row in words of their own, and those that would only repeat another.
_SELF_EXPLAINING = ("label", "change", "group", "how", "set_up")
_UNSPOKEN = ("arm", "measure", "by", "wanted", "baseline", "changed")
_DISAGREE = "Training luck shows: the learners disagree on some figures. The ranges allow for it."


def training_warnings(scope: Scope, results: Results) -> Iterator[str | Line]:
    if lone := [
        p.name
        for p in _learned(scope)
        if p.weights and 1 in (p.weights.learners, p.weights.lineages)
    ]:
        yield (
            f"Only one {lone[0]} player was trained, so the ranges leave out the luck of its "
            f"training. Raise policy.{lone[0]}.learners."
        )
    rows = [
        {**row, "table": name}
        for name, frame in results.tables.items()
        if "learners" in frame
        for row in frame.dropna(subset="learners").to_dict("records")
    ]
    is_stuck = any(row.get("needs_learners") is True for row in rows)
    advice = [more_learners(scope)] if is_stuck else []
    if disputed := [row for row in rows if row["learners_chance"] < BEYOND_CHANCE / len(rows)]:
        yield Line(" ".join([_disagreement(disputed), *advice]), " ".join([_DISAGREE, *advice]))
    else:
        yield from advice


def more_learners(scope: Scope) -> str:
    names = [policy.name for policy in _learned(scope)]
    return MORE_LEARNERS.format(names[0] if names else "learned")


def _learned(scope: Scope) -> list[Policy]:
    lineups = (scope.arm(cell).setup.lineup for cell in scope.cells)
    subject = load_study(scope.study.kind).subject_name
    return [p for lineup in lineups for p in lineup if p.weights and p.name != subject]


def _disagreement(rows: list[dict[str, Any]]) -> str:
    """It quotes the widest range in the earliest table, which is nearest to the answer."""
    earliest = [row for row in rows if row["table"] == rows[0]["table"]]
    shares = [row for row in earliest if row["unit"] == SHARE]
    row = max(shares or earliest, key=lambda row: row["learners_high"] - row["learners_low"])
    is_change = "baseline" in row or "how" in row
    low, high = (number(row[f"learners_{end}"], row["unit"], is_change) for end in ("low", "high"))
    points = " percentage points" if is_change and row["unit"] == SHARE else ""
    others = f", and disagree on {counted(len(rows) - 1, 'other figure')}" if rows[1:] else ""
    return (
        f"Training luck shows: the {row['learners']:.0f} learners give {low} to "
        f"{high}{points} ({_name(row)}){others}. The intervals allow for it."
    )


def _name(row: Mapping[str, Any]) -> str:
    """From the columns before the estimate, which say what a row is about."""
    words = []
    for key in list(row)[: list(row).index("estimate")]:
        if pd.isna(row[key]):
            continue
        if key == "players":
            words.append(f"{row[key]} players")
        elif key == "group" and "by" in row:
            words.append(f"win share of {row['by']} {row[key]}")
        elif key in _SELF_EXPLAINING:
            words.append(str(row[key]))
        elif key not in _UNSPOKEN:
            words.append(f"{key} {row[key]}")
    return ", ".join(words)
