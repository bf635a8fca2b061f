"""Tells a list's entries from the totals and remarks that people put among them."""

import re
from collections import Counter

from simlab.errors import SimlabError
from simlab.inputs.sheets import Cell
from simlab.inputs.tables import Row, as_whole, is_blank, is_commented, is_remark
from simlab.notices import notice

_WORD = r"(grand |sub-? ?)?(totals?|sum|summe|gesamt)"
_TOTAL = re.compile(rf"((deck|card) )?{_WORD}( (number of|of|in|cards|copies|deck))*:?( \d+)?")
_MAYBE_TOTAL = re.compile(rf".*\b{_WORD}\b.*")


def is_total(text: str) -> bool:
    return bool(_TOTAL.fullmatch(text.casefold()))


def without_totals(rows: list[Row], name: str, describing: str) -> list[Row]:
    """A row that fills the `describing` column is an entry, whatever its name.

    So is one with a doubtful label ("Total War") or none, unless its numbers are the sums of the
    rows above it.
    """
    entries: list[Row] = []
    running, section = Counter[str](), Counter[str]()
    for row in rows:
        label, is_described = row[name], _describes(row[describing])
        numbers = {key: n for key, cell in row.items() if key != name and (n := as_whole(cell))}
        sums = [key for key, n in numbers.items() if n in (running[key], section[key])]
        adds_up = len(entries) > 1 and ("copies" in sums if "copies" in numbers else bool(sums))
        is_doubtful = adds_up and _MAYBE_TOTAL.fullmatch(label.text.casefold())
        is_marked = any(is_total(cell.text) for cell in row.values())
        is_bare_sum = adds_up and not label.text and ("copies" in sums or sums == list(numbers))
        if not is_described and not numbers and is_remark(label.text) and not label.trouble:
            continue
        if not is_described and (is_marked or is_bare_sum):
            if "copies" in numbers and not adds_up:
                notice(
                    f"{row['copies'].where}: the total says {numbers['copies']}, but the rows "
                    f"above add up to {running['copies']}. The rows were used."
                )
            section.clear()
        elif is_doubtful and not is_described and len(sums) == len(numbers):
            if len(running) == 1 and not any(_describes(entry[describing]) for entry in entries):
                raise SimlabError(
                    f"{label.where}: '{label.text}' could be a card, or the sum of the rows above. "
                    "Move a card to the top, and call a sum 'Total'."
                )
            notice(f"{label.where}: '{label.text}' adds up the rows above, so it is no card.")
            section.clear()
        else:
            if is_doubtful or (is_remark(label.text) and not is_commented(label)):
                notice(f"{label.where}: '{label.text}' is taken for a card, and counts.")
            entries.append(row)
            running.update(numbers)
            section.update(numbers)
    return entries


def _describes(cell: Cell) -> bool:
    return not (is_blank(cell) or is_total(cell.text) or as_whole(cell) is not None)
