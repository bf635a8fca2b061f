"""How many of each card a list holds: by a count column, or by a row for each card."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from simlab.errors import SimlabError
from simlab.inputs import tables
from simlab.inputs.rules_text import notice_unplayed_rules
from simlab.inputs.sheets import Cell, Sheet
from simlab.inputs.tables import COPIES, Column, Row
from simlab.inputs.text import fold
from simlab.inputs.totals import without_totals
from simlab.notices import notice

#: Fewer rows than this may well have 1, 2, 3... copies.
_FEWEST_NUMBERED = 12
_ID = Column("id", ("card_id", "index", "serial", "card_no", "card_number", "nr"))


def card_rows(
    readings: list[list[Sheet]], columns: Sequence[Column], titles: Sequence[str], describing: str
) -> list[Row]:
    """A row for each kind of card, with its `copies` filled in. See `without_totals`."""
    if tables.has_table(readings, columns):
        sheet = tables.find_sheet(readings, columns, titles)
        notice_unplayed_rules(sheet, columns)
        rows = without_totals(tables.rows_of(sheet, columns), "name", describing)
        return with_blank_counts_as_one(rows)
    others = [column for column in columns if column is not COPIES]
    if not tables.has_table(readings, others):
        raise tables.no_header(readings, columns)
    sheet = tables.find_sheet(readings, others, titles)
    notice_unplayed_rules(sheet, others)
    rows = without_totals(tables.rows_of(sheet, others), "name", describing)
    if not rows:
        raise tables.no_header(readings, columns)
    header, *body = sheet.rows[tables.header_place(sheet, others) :]
    names = {row["name"] for row in rows}
    entries = [row for row in body if not names.isdisjoint(row)]
    spare = [
        heading
        for place, heading in enumerate(header)
        if not any(column.is_called(heading.text) for column in others)
        and could_be_counts(heading, [row[place] for row in entries])
    ]
    kinds = _merged(rows)
    if spare and len(kinds) == len(rows):
        raise is_it_the_count(sheet, spare)
    notice_row_per_card(sheet, len(rows), spare)
    return kinds


def with_blank_counts_as_one(rows: list[Row]) -> list[Row]:
    blank = [row for row in rows if not row["copies"].text and row["name"].text]
    if len(blank) == len(rows):  # such as formulas that gave nothing, which are no row per card
        return rows
    for row in blank:
        notice(f"{row['copies'].where} is empty, so '{row['name'].text}' has one copy.")
        row["copies"] = replace(row["copies"], text="1")
    return rows


def could_be_counts(heading: Cell, cells: Sequence[Cell]) -> bool:
    numbers = [tables.as_whole(cell) for cell in cells if not tables.is_blank(cell)]
    counts = [number for number in numbers if number is not None and number >= 0]
    is_numbering = len(counts) >= _FEWEST_NUMBERED and counts == list(range(1, len(counts) + 1))
    is_id = is_numbering or _ID.is_called(heading.text)
    return len(counts) > len(numbers) / 2 and not is_id


def is_it_the_count(sheet: Sheet, headings: Sequence[Cell]) -> SimlabError:
    return SimlabError(
        f"{sheet.name} has no column 'copies'. Does {_named(headings)} say how many there are of "
        "each card? Then head it 'copies'. If not, add a column 'copies'."
    )


def notice_row_per_card(sheet: Sheet, cards: int, possible_counts: Sequence[Cell]) -> None:
    advice = f" If {_named(possible_counts)} says how many there are of each, head it 'copies'."
    notice(
        f"{sheet.name} has no column 'copies', so each row is one card: {cards:,} in all."
        + (advice if possible_counts else "")
    )


def _named(headings: Sequence[Cell]) -> str:
    return " or ".join(
        f"'{cell.text}'" if cell.text else f"the column under {cell.where.rpartition(' ')[2]}"
        for cell in headings
    )


def _merged(rows: list[Row]) -> list[Row]:
    """Rows that share a name but differ stay apart, for the reader to refuse."""
    likenesses = [tuple(fold(cell.text) for cell in row.values()) for row in rows]
    copies = Counter(likenesses)
    firsts: dict[tuple[str, ...], Row] = {}
    for likeness, row in zip(likenesses, rows, strict=True):
        count = Cell(str(copies[likeness]), row["name"].where)
        firsts.setdefault(likeness, {**row, "copies": count})
    return list(firsts.values())
