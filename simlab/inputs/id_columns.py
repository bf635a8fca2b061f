"""Keeps a column that numbers the cards from being read as the numbers printed on them."""

from collections.abc import Sequence
from dataclasses import replace

from simlab.errors import SimlabError
from simlab.inputs import tables
from simlab.inputs.sheets import Cell, Sheet
from simlab.inputs.tables import Column
from simlab.notices import notice

_EITHER = "number"
#: Fewer cards may well all show different numbers.
_FEWEST_IDS = 4


def without_id_column(
    readings: list[list[Sheet]], columns: Sequence[Column], numbers: Column
) -> list[list[Sheet]]:
    """`numbers` is the one of the `columns` that may be headed "Number"."""
    return [[_without_ids(sheet, columns, numbers) for sheet in sheets] for sheets in readings]


def _without_ids(sheet: Sheet, columns: Sequence[Column], numbers: Column) -> Sheet:
    table = tables.table_with(sheet, [column for column in columns if column is not tables.COPIES])
    if table is None:
        return sheet
    header, body = table.header, table.body
    filled = [[row[place] for row in body if row[place].text] for place in range(len(header))]
    keys = [tables.heading_key(cell.text) for cell in header]
    if _EITHER not in keys or not _are_ids(filled[place := keys.index(_EITHER)]):
        return sheet
    ids = header[place]
    if others := [cell for cell in header if numbers.is_called(cell.text) and cell is not ids]:
        notice(f"{ids.where}: '{ids.text}' is taken for an ID, and '{others[0].text}' is played.")
        rows = [[replace(c, text="id") if c is ids else c for c in row] for row in sheet.rows]
        return replace(sheet, rows=rows)
    spare = [
        f"'{heading.text}'"
        for heading, cells in zip(header, filled, strict=True)
        if not any(column.is_called(heading.text) for column in columns)
        and sum(cell.text[0].isdigit() for cell in cells) > len(cells) / 2
    ]
    doubt = f"{ids.where}: '{ids.text}' looks like an ID, as it differs for every card"
    if spare:
        raise SimlabError(
            f"{doubt}. Head the column of the cards' moves '{numbers.name}', be it this one or "
            f"{' or '.join(spare)}."
        )
    notice(f"{doubt}, but is played as the card's move. If it is one, head it '{numbers.name}'.")
    return sheet


def _are_ids(cells: Sequence[Cell]) -> bool:
    numbers = [number for number in map(tables.as_whole, cells) if number is not None]
    is_numeric = len(numbers) >= max(_FEWEST_IDS, len(cells) - 2)  # but for a total or a remark
    return is_numeric and len(set(numbers)) == len(numbers)
