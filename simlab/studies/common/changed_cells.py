"""What differs between the card lists of two set-ups."""

import csv
import io
from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from simlab.engine.settings import show
from simlab.engine.setup import Setup, Source
from simlab.inputs.card_sheets import Entry, stored_entries
from simlab.inputs.text import fold
from simlab.prose import counted
from simlab.report.document import Block, table
from simlab.stats.scope import Results

TABLE = "changed_cells"
ADDED, REMOVED, CHANGED = "added", "removed", "changed"
_MOST_TOLD = 6
_LONGEST_TOLD = 40
Cells = dict[str, Any]


def add_changed_cells(results: Results, before: Setup, after: Setup) -> None:
    """Adds a table of the differences, and a sentence on each list that has any."""
    rows = []
    for key, old_file in before.components.items():
        new_file = after.components.get(key, old_file)
        if old_file.text == new_file.text:
            continue
        if (found := changed_cells(old_file, new_file)) is not None:
            rows += [{"list": key, **row} for row in found]
            results.verdicts.append(_told(old_file, new_file, found))
    if rows:
        results.tables[TABLE] = pd.DataFrame(rows, dtype=object)


def changed_cells(before: Source, after: Source) -> list[dict[str, Any]] | None:
    """None unless both files are card lists."""
    old, new = _entries(before), _entries(after)
    return list(_differences(_by_name(old), _by_name(new))) if old and new else None


def changed_cell_blocks(results: Results) -> Iterator[Block]:
    if (frame := results.tables.get(TABLE)) is not None:
        columns: dict[str, Any] = {"List": "list", "Card": "card", "Change": "change"}
        columns["Column"] = "column"
        for side in ("before", "after"):
            columns[side.title()] = frame[side].map(lambda v: "" if v is None else show(v))
        yield table("What differs between the card lists", frame, columns, main=True)


def _entries(source: Source) -> list[Entry]:
    """Of a designer's list, or of a built-in game's deck, which is stored as CSV."""
    if (entries := stored_entries(source.text)) is not None:
        return entries
    reader = csv.DictReader(io.StringIO(source.text))
    if not {"name", "copies"} <= set(reader.fieldnames or ()):
        return []
    return [Entry(row, int(row.pop("copies"))) for row in reader]


def _by_name(entries: Sequence[Entry]) -> dict[str, Cells]:
    """Where the rows of one name differ, the cell lists them all."""
    groups: dict[str, list[Entry]] = {}
    for entry in entries:
        groups.setdefault(fold(str(entry.cells["name"])), []).append(entry)
    cards = {}
    for name, rows in groups.items():
        cards[name] = cells = dict[str, Any](copies=sum(row.copies for row in rows))
        for column, first in rows[0].cells.items():
            values = [row.cells[column] for row in rows]
            cells[column] = first if len(set(values)) == 1 else ", ".join(map(show, values))
    return cards


def _differences(old: dict[str, Cells], new: dict[str, Cells]) -> Iterator[dict[str, Any]]:
    for name, cells in (old | new).items():
        before, after = old.get(name, {}), new.get(name, {})
        change = CHANGED if before and after else ADDED if after else REMOVED
        for column in (before | after) if change == CHANGED else ["copies"]:
            if before.get(column) != after.get(column):
                yield {
                    "card": cells["name"],
                    "change": change,
                    "column": column,
                    "before": before.get(column),
                    "after": after.get(column),
                }


def is_reordered(old: Source, new: Source) -> bool:
    before, after = (list(_by_name(_entries(file))) for file in (old, new))
    return [name for name in before if name in after] != [name for name in after if name in before]


def _told(old: Source, new: Source, rows: list[dict[str, Any]]) -> str:
    words = [cell_in_words(row) for row in rows[:_MOST_TOLD]]
    if len(rows) > _MOST_TOLD:
        words.append(f"and {counted(len(rows) - _MOST_TOLD, 'more difference')}")
    if is_reordered(old, new) or not rows:
        words.append("the rows or columns are in another order")
    return f"From {old.name} to {new.name}: {'; '.join(words)}."


def cell_in_words(row: dict[str, Any]) -> str:
    if row["change"] != CHANGED:
        return f"{row['card']} is {row['change']}"
    before, after = (
        "nothing" if row[side] in (None, "") else show(row[side])[:_LONGEST_TOLD]
        for side in ("before", "after")
    )
    return f"{row['card']}, {row['column']} from {before} to {after}"
