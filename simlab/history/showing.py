"""A list of runs, and the difference between two, as blocks."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from simlab.history.design_changes import PLAYERS
from simlab.history.diffing import Diff
from simlab.history.finding_changes import APPEARED, MOVED, STAYED, UNCHECKED, UNSURE, WENT
from simlab.prose import counted
from simlab.report.document import Block, Heading, Text, numbers, table, verdicts, with_interval

#: By status: its heading, and how it is counted in the first line.
_STATUSES = {
    WENT: ("Went", "went"),
    APPEARED: ("Appeared", "appeared"),
    MOVED: ("Moved", "moved"),
    STAYED: ("Still there", "stayed"),
    UNSURE: ("Found in one run only, perhaps by luck", "may differ by luck"),
    UNCHECKED: ("Tested in one run only", "tested in one run only"),
}
_MOST_CHANGES, _MOST_LINES, _MOST_FINDINGS = 12, 10, 5
Row = Mapping[Any, Any]


def listing_blocks(folder: Path, runs: pd.DataFrame) -> Iterator[Block]:
    for row in runs.to_dict("records"):
        about = "" if row["date_is_exact"] else "about "
        yield Heading(f"{row['run']}  ({about}{row['date']:%Y-%m-%d %H:%M})", 3)
        yield from (Text(f"  {line}") for line in _entry(row))
        if row["error"]:
            yield Text(f"  {row['error']}", "warning")
    if runs.empty:
        yield Text(f"{folder} holds no run.")
    elif len(runs) > 1:
        yield Text(f"\n{len(runs)} runs. To set two side by side: simlab diff RUN RUN", "note")


def _entry(row: Row) -> Iterator[str]:
    if row["game"]:
        state = ", partial" if row["partial"] else ""
        yield f"{row['game']}: {row['study']}; {counted(row['games'], 'game')}{state}"
    if row["note"]:
        yield f"Note: {' '.join(row['note'].split())}"
    if row["settings"]:
        yield f"Settings: {row['settings']}"
    if row["previous"]:
        yield f"Since {row['previous']}: {row['changes'] or 'no change to the game'}"
    if row["findings"]:
        yield f"Top finding (of {row['findings']}): {row['top_finding']}"
    elif not row["error"]:
        yield row["top_finding"] or "No finding, which is no proof of balance."


def diff_blocks(diff: Diff, full: bool) -> Iterator[Block]:
    yield Text(_tally(diff.findings), "verdict")
    yield from (Text(line, "warning") for line in diff.warnings)
    yield from _changes(diff.changes, full)
    games = {*diff.findings["game"], *diff.figures["game"]}
    for status, (heading, _) in _STATUSES.items():
        if rows := diff.findings[diff.findings["status"] == status].to_dict("records"):
            yield Heading(heading)
            for row in rows if full else rows[:_MOST_FINDINGS]:
                yield from _finding(row, f"{row['game']}: " * (len(games) > 1), full)
            yield from _left_out(len(rows) - _MOST_FINDINGS, full)
    yield from _figures(diff.figures, full)
    yield Text(f"\nBefore: {diff.before}\nAfter: {diff.after}", "note")
    yield Text(" ".join(diff.caveats), "note")


def _tally(findings: pd.DataFrame) -> str:
    counts = findings["status"].value_counts()
    told = [f"{counts[key]} {words}" for key, (_, words) in _STATUSES.items() if key in counts]
    return f"Findings: {', '.join(told)}." if told else "Neither run has a finding."


def _changes(changes: pd.DataFrame, full: bool) -> Iterator[Block]:
    yield Heading("What changed")
    if (changes["part"] == PLAYERS).all():
        yield Text("Nothing in the rules or cards.")
    rows = changes.to_dict("records")
    for row in rows if full else rows[:_MOST_CHANGES]:
        yield Text("- " + f"{row['game']}: " * (changes["game"].nunique() > 1) + row["words"])
        lines = row["lines"].splitlines()
        yield from (Text(f"    {line}", "note") for line in lines[: None if full else _MOST_LINES])
        yield from _left_out(len(lines) - _MOST_LINES, full, "    ")
    yield from _left_out(len(rows) - _MOST_CHANGES, full)


def _left_out(count: int, full: bool, indent: str = "") -> Iterator[Block]:
    if count > 0 and not full:
        yield Text(f"{indent}And {count:,} more, which --full shows.", "note")


def _finding(row: Row, game: str, full: bool) -> Iterator[Block]:
    sides = {"Before": row["before"], "After": row["after"]}
    lines = [f"{side}: {sentence}" for side, sentence in sides.items() if sentence]
    if row["status"] == STAYED and not full:
        lines = [row["after"]]
    yield Text(f"- {game}" + "\n  ".join([*lines, row["reason"]]))


def _figures(figures: pd.DataFrame, full: bool) -> Iterator[Block]:
    shown = figures if full else figures[figures["stands_out"].astype(bool)]
    if shown.empty:
        return
    columns: dict[str, Any] = {"Game": "game"} if figures["game"].nunique() > 1 else {}
    columns |= {"With": "where", "Figure": "label"}
    columns |= {side.title(): numbers(shown, side) for side in ("before", "after")}
    columns |= {"Change": with_interval(shown, signed=True), "Verdict": verdicts(shown)}
    title = "How games go" if full else "Other figures that moved"
    yield table(f"{title} (shares change in percentage points)", shown, columns)
