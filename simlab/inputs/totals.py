"""Tells a list's entries from the totals and remarks that people put among them."""

import re

from simlab.inputs.sheets import Cell
from simlab.inputs.tables import Row, as_whole, is_blank, is_remark
from simlab.notices import notice

_WORD = r"(grand |sub-? ?)?(totals?|sum|summe|gesamt)"
_TOTAL = re.compile(_WORD + r"( cards| copies)?:?( \d+)?")
_MAYBE_TOTAL = re.compile(rf".*\b{_WORD}\b.*|")


def is_total(text: str) -> bool:
    return bool(_TOTAL.fullmatch(text.casefold()))


def without_totals(rows: list[Row], name: str, describing: str) -> list[Row]:
    """A row that fills the `describing` column is an entry, whatever its name.

    So is one with a doubtful label ("Total eclipse") or none, unless its copies are the sum of
    rows above it. It then fails as an entry, where dropping it would lose a card unseen.
    """
    entries: list[Row] = []
    running = section_start = 0
    for row in rows:
        label, description = row[name], row[describing]
        copies = as_whole(row["copies"]) if "copies" in row else None
        adds_up = copies in (running, running - section_start) and len(entries) > 1
        if _describes(description):
            pass
        elif is_remark(label.text) and copies is None:
            continue
        elif any(is_total(cell.text) for cell in row.values()) or (
            adds_up and _MAYBE_TOTAL.fullmatch(label.text.casefold())
        ):
            if copies is not None and not adds_up:
                notice(
                    f"{row['copies'].where}: the total says {copies}, but the rows above add up "
                    f"to {running}. The rows were used."
                )
            section_start = running
            continue
        entries.append(row)
        running += copies or 0
    return entries


def _describes(cell: Cell) -> bool:
    return not (is_blank(cell) or is_total(cell.text) or as_whole(cell) is not None)
