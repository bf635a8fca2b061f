"""What differs between the card lists of two set-ups."""

import csv
import io
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from simlab.engine.settings import show
from simlab.engine.setup import Setup, Source
from simlab.inputs.card_sheets import Entry, stored_entries
from simlab.inputs.text import fold

ADDED, REMOVED, CHANGED = "added", "removed", "changed"
Cells = dict[str, Any]


class ChangedList(NamedTuple):
    key: str
    before: Source
    after: Source
    rows: list[dict[str, Any]]


def changed_lists(before: Setup, after: Setup) -> Iterator[ChangedList]:
    for key, old in before.components.items():
        new = after.components.get(key, old)
        if old.text != new.text and (rows := changed_cells(old, new)) is not None:
            yield ChangedList(key, old, new, rows)


def changed_cells(before: Source, after: Source) -> list[dict[str, Any]] | None:
    """None unless both files are card lists."""
    old, new = _entries(before), _entries(after)
    return list(_differences(_by_name(old), _by_name(new))) if old and new else None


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
