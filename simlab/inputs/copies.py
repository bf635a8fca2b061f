"""How many of each card a list holds: by a count column, or by a row for each card."""

from collections import Counter
from collections.abc import Sequence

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
    others = [column for column in columns if column is not COPIES]
    is_counted = tables.has_table(readings, columns) or not tables.has_table(readings, others)
    read = columns if is_counted else others
    table = tables.find_table(readings, read, titles)
    notice_unplayed_rules(table, read)
    rows = with_counts(without_totals(tables.rows_of(table, read), "name", describing))
    if is_counted:
        return rows
    if not rows:
        raise tables.no_header(readings, columns)
    names = {row["name"] for row in rows}
    entries = [row for row in table.body if not names.isdisjoint(row)]
    spare = [
        heading
        for place, heading in enumerate(table.header)
        if not any(column.is_called(heading.text) for column in others)
        and could_be_counts(heading, [row[place] for row in entries])
    ]
    kinds = _merged(rows)
    own_up_to_row_per_card(table.sheet, len(rows), spare, spare if len(kinds) == len(rows) else [])
    return kinds


def with_counts(rows: list[Row]) -> list[Row]:
    """A blank count is one copy, unless all are, like formulas that gave nothing."""
    is_counted = any(row["copies"].text for row in rows if "copies" in row)
    for row in rows:
        name, count = row["name"], row.get("copies")
        if name.merged_with and (not count or not count.text or count.merged_with):
            raise SimlabError(
                f"{name.where}: '{name.text}' is merged over rows that could be one card or "
                "several. Give each card one row, or each row a count of its own."
            )
        if count is None:
            row["copies"] = Cell("1", name.where)
        elif is_counted and name.text and not count.text:
            notice(f"{count.where} is empty, so '{name.text}' has one copy.")
            row["copies"] = Cell("1", count.where)
    return rows


def could_be_counts(heading: Cell, cells: Sequence[Cell]) -> bool:
    numbers = [tables.as_whole(cell) for cell in cells if not tables.is_blank(cell)]
    counts = [number for number in numbers if number is not None and number >= 0]
    is_numbering = len(counts) >= _FEWEST_NUMBERED and counts == list(range(1, len(counts) + 1))
    is_id = is_numbering or _ID.is_called(heading.text)
    return len(counts) > len(numbers) / 2 and not is_id


def own_up_to_row_per_card(
    sheet: Sheet, cards: int, possible: Sequence[Cell], likely: Sequence[Cell]
) -> None:
    """The `possible` counts are named, and `likely` ones are asked about."""
    lacks = f"{sheet.name} has no column 'copies'"
    if likely:
        raise SimlabError(
            f"{lacks}. Does {_named(likely)} say how many there are of each card? Then head it "
            "'copies'. If not, add a column 'copies'."
        )
    advice = f" If {_named(possible)} says how many there are of each, head it 'copies'."
    notice(f"{lacks}, so each row is one card: {cards:,} in all.{advice if possible else ''}")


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
