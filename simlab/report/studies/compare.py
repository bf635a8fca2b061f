"""A comparison as it is read. A sweep tells its changes in the same way."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from simlab.engine.settings import show
from simlab.experiment.plan import setting_of
from simlab.inputs.text import fold
from simlab.prose import counted
from simlab.report.answer import Answer, StudyReport, per_table
from simlab.report.document import (
    CHANGE_IN_POINTS,
    Block,
    Text,
    chart,
    deals,
    numbers,
    table,
    verdicts,
    with_interval,
)
from simlab.report.wording import Line, amount, number
from simlab.stats.finding import MOST_GAMES_ADVISED, Finding, Standing, standing_of
from simlab.stats.headlines import LOST
from simlab.stats.measures import SHARE
from simlab.stats.scope import Scope
from simlab.studies.changed_cells import CHANGED, ChangedList, is_reordered
from simlab.studies.compare import BETTER, JUDGED, WORSE, kind_of, most_touched

_MOST_CELLS_TOLD, _LONGEST_CELL = 6, 40
Row = Mapping[str, Any]


def _measure(finding: Finding) -> str:
    label = finding.facts["label"]
    return f"'{label[0].lower()}{label[1:]}'"


def name(finding: Finding) -> str:
    return f"the effect of {finding.facts['change']} on {_measure(finding)}"


def sentence(scope: Scope, finding: Finding) -> str:
    before, unit = finding.reference, finding.unit
    return (
        f"With {setting_of(finding.context)}, {finding.facts['change']} takes {_measure(finding)} "
        f"from {number(before, unit)} to {number(before + finding.effect.value, unit)}: "
        f"{amount(finding.effect, unit, signed=True)}."
    )


def lines(answer: Answer) -> Iterator[str | Line]:
    for change, rows, is_same, identical in answer.results.data.changes:
        told = (
            [_no_game_differed(answer.scope, identical)] if identical else _verdict(rows, is_same)
        )
        line = " ".join([f"With {setting_of(change.context)}, {change.words}:", *told])
        yield Line(" ".join([line, *_undecided(rows)]), line)
    yield from map(_changed_list, answer.results.data.lists)


def _no_game_differed(scope: Scope, games: int) -> str:
    """That must not be taken for a change that needs more games."""
    same = f"no difference at all: in {counted(games, 'deal')}, every game went exactly the same."
    keys = tuple(map(fold, scope.study.part.varied_settings))
    caveats = scope.run.plan.games[scope.study.game].caveats
    causes = [caveat for caveat in caveats if fold(caveat).startswith(keys)]
    doubt = (
        f"It touches at most {number(most_touched(games), SHARE)} of games, if any. Check that "
        "the game uses it, and that these players get that far."
    )
    # With more arms, a cause may be that of another.
    return " ".join([same, *(causes if causes and len(scope.cells) == 2 else [doubt])])


def _changed_list(changed: ChangedList) -> str:
    _, old, new, rows = changed
    words = [cell_in_words(row) for row in rows[:_MOST_CELLS_TOLD]]
    if len(rows) > _MOST_CELLS_TOLD:
        words.append(f"and {counted(len(rows) - _MOST_CELLS_TOLD, 'more difference')}")
    if is_reordered(old, new) or not rows:
        words.append("the rows or columns are in another order")
    return f"From {old.name} to {new.name}: {'; '.join(words)}."


def cell_in_words(row: Row) -> str:
    if row["change"] != CHANGED:
        return f"{row['card']} is {row['change']}"
    before, after = (
        "nothing" if row[side] in (None, "") else show(row[side])[:_LONGEST_CELL]
        for side in ("before", "after")
    )
    return f"{row['card']}, {row['column']} from {before} to {after}"


def _verdict(rows: list[dict[str, Any]], is_same: bool) -> Iterator[str]:
    def told(row: dict[str, Any]) -> str:
        before, after = (number(row[side], row["unit"]) for side in ("baseline", "changed"))
        doubt = f" ({Standing.REAL})" if standing_of(row) == Standing.REAL else ""
        return f"{row['label']} from {before} to {after}{doubt}"

    def listed(*directions: str) -> str:
        return "; ".join(told(row) for row in rows if row["direction"] in directions)

    better, worse, other = listed(BETTER), listed(WORSE), listed("up", "down")
    open_rows = [row for row in rows if standing_of(row) == Standing.OPEN]
    slight = "; ".join(told(row) for row in open_rows if row["is_real"])
    if is_same:
        yield "no difference at all, since the change does not touch this set-up."
        return
    if all(row["estimate"] == 0 for row in rows):
        yield f"no difference at all in {counted(max(row['deals'] for row in rows), 'deal')}."
    elif better and worse:
        yield "mixed."
    elif better or worse:
        is_open = any(kind_of(row["measure"]) in JUDGED for row in open_rows)
        direction = BETTER if better else WORSE
        yield f"{direction}, in what is decided so far." if is_open else f"{direction}."
    elif other:
        yield "different, but not shown to be better or worse."
    else:
        yield "can't tell yet." if open_rows else "every difference is too small to matter."
    for title, text in (
        ("Better", better),
        ("Worse", worse),
        ("Side effects" if better or worse else "Changes", other),
        ("Real, but seemingly small", slight),
    ):
        if text:
            yield f"{title}: {text}."


def _undecided(rows: list[dict[str, Any]]) -> Iterator[str]:
    open_rows = [row for row in rows if standing_of(row) == Standing.OPEN]
    if needed := [row["games_needed"] for row in open_rows if row["games_needed"]]:
        undecided = f"{len(open_rows)} of {len(rows)} measures are undecided"
        advised = [count for count in needed if count <= MOST_GAMES_ADVISED]
        if not advised:
            yield f"{undecided}."
            return
        games = " to ".join(f"{count:,}" for count in sorted({min(advised), max(advised)}))
        stuck = sum(bool(row.get("needs_learners")) for row in open_rows)
        stuck += len(needed) - len(advised)
        exceptions = f" all but {stuck}" if stuck else ""
        yield f"{undecided}; {games} games per arm would tell{exceptions}."


def _unwon(differences: pd.DataFrame) -> str:
    return "Lost and capped" if (differences["measure"] == LOST.name).any() else "Capped"


def blocks(answer: Answer, detail: bool = False) -> Iterator[Block]:
    if (frame := answer.results.tables.get("changed_cells")) is not None:
        cells: dict[str, Any] = {
            "List": "list",
            "Card": "card",
            "Change": "change",
            "Column": "column",
        }
        for side in ("before", "after"):
            cells[side.title()] = frame[side].map(
                lambda value: "" if value is None else show(value)
            )
        yield table("What differs between the card lists", frame, cells, main=True)
    for where, changes in per_table(answer, "differences"):
        for change, frame in changes.groupby("change", sort=False):
            columns = {
                "": "label",
                "Before": numbers(frame, "baseline"),
                "After": numbers(frame, "changed"),
            }
            columns |= {"Change": with_interval(frame, True), "Deals": deals(frame)}
            columns |= {"Verdict": verdicts(frame), "Direction": "direction"}
            if not detail and not (shares := frame[frame["unit"] == "share"]).empty:
                yield chart(
                    f"{where}: {change}",
                    "intervals",
                    shares,
                    "label",
                    CHANGE_IN_POINTS,
                    line=0,
                    line_label="no change",
                )
            untouched = (frame["estimate"] == 0).all() and len(answer.scope.cells) > 2
            yield table(
                f"{where}: {change} (shares differ in percentage points)",
                frame,
                columns,
                detail or untouched,
                main=not detail,
            )
            if not (detail or untouched) and (frame["verdict"] == "").any():
                yield Text(
                    f"{_unwon(frame)} games lower every win share, so fairness is judged on the "
                    "games with a winner.",
                    "note",
                )


REPORT = StudyReport(
    title="a change against its baseline",
    place=40,
    sentence=sentence,
    name=name,
    lines=lines,
    blocks=blocks,
)
