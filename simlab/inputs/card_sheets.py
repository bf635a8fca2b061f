"""Reads a card list whose columns are the designer's own."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median_low
from typing import Any

from simlab.errors import Problems, SimlabError
from simlab.inputs import copies, tables
from simlab.inputs.card_values import CellValue, as_number, column_values
from simlab.inputs.sheets import Cell, Sheet, read_sheets
from simlab.inputs.tables import COPIES, NAME, Column, Row, Table, has_number
from simlab.inputs.text import fold
from simlab.inputs.totals import is_total, without_totals
from simlab.notices import notice

MAX_COPIES = 1000
MAX_ROWS = 2000
#: These count the copies only where no other heading does.
_WEAK_COUNT = Column("copies", ("amount", "frequency", "freq"))
_COUNT = Column("copies", tuple(word for word in COPIES.synonyms if word != "amount"))
#: These may count the copies, or be printed on the card.
_DOUBTFUL_COUNT = re.compile(
    r"@?(|#|n|no|num|number|x|cards|deck|total|nombre|(#|no|num|number)_(of_)?cards"
    r"|(.*_)?(copies|qty|quantity)(_.*)?|count_.*)"
)


@dataclass(frozen=True)
class Entry:
    """A row. Its cells begin with `name`, and leave out the count."""

    cells: dict[str, CellValue]
    copies: int


def read_card_sheet(path: Path, title: str) -> list[Entry]:
    """In the order of the file. Of a workbook's sheets, the one called `title` comes first."""
    table = _find_list(read_sheets(path), fold(title))
    sheet, header = table.sheet, table.header
    tables.check_rows(table, 0)
    if len(table.body) > MAX_ROWS:
        raise SimlabError(f"{sheet.name} has more rows than the limit of {MAX_ROWS:,}.")
    count = _count_place(table)
    naming = _name_places(table, count)
    is_named = NAME.is_called(header[naming[0]].text)
    headings = _headings(table, [count, naming[0] if is_named else None])
    rows = _card_rows(table.body, naming, count, headings)
    if not rows:
        raise SimlabError(f"{sheet.name} has no cards under its header.")
    problems = Problems()
    if count is None:
        _own_up_to_row_per_card(table, headings, rows)
    _check_names(rows, count is not None, problems)
    columns: dict[str, Sequence[CellValue]] = {"name": _one_spelling_each(rows)}
    for heading in headings.values():
        cells = [row[heading] for row in rows]
        columns[heading] = column_values(heading, cells, sheet.delimiter, problems)
    counts = [tables.whole_number(row["copies"], 0, MAX_COPIES, problems) for row in rows]
    problems.raise_if_any()
    return [
        Entry({heading: _unguarded(values[place]) for heading, values in columns.items()}, number)
        for place, number in enumerate(counts)
    ]


def _unguarded(value: CellValue) -> CellValue:
    """An apostrophe keeps a spreadsheet from taking text for a formula, and is no part of it."""
    return re.sub(r"^'(?=\s*[=+@-])", "", value) if isinstance(value, str) else value


def stored_text(entries: Sequence[Entry]) -> str:
    """JSON, which unlike CSV tells the name 007 from the number 7."""
    rows = ({**entry.cells, "copies": entry.copies} for entry in entries)
    lines = ",\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
    return f"[\n{lines}\n]\n"


def stored_entries(text: str) -> list[Entry] | None:
    """None if it is no such list."""
    try:
        return list(map(_entry, json.loads(text)))
    except (ValueError, TypeError, KeyError, AttributeError):
        return None


def _entry(row: dict[str, Any]) -> Entry:
    copies = int(row.pop("copies"))
    return Entry({**row, "name": str(row["name"])}, copies)


def _filled(row: Sequence[Cell]) -> list[str]:
    return [cell.text for cell in row if cell.text]


def _is_named(row: Sequence[Cell]) -> bool:
    return any(map(NAME.is_called, _filled(row)))


def _find_list(readings: list[list[Sheet]], title: str) -> Table:
    sheets = [sheet for reading in readings for sheet in reading if sheet.rows]
    sheets = [sheet for sheet in sheets if fold(sheet.title) == title] or sheets
    found = [table for sheet in sheets if (table := _table(sheet))]
    named = [table for table in found if _is_named(table.header)]
    if len(readings) > 1 and named:  # one text, split at each delimiter
        return max(named, key=lambda table: len(_filled(table.header)))
    if len(readings) > 1:
        sheets = [max(sheets, key=_evenness)]
        found = [table for table in found if table.sheet is sheets[0]]
    if not found:
        raise tables.no_header([sheets] if sheets else readings, [NAME])
    found = [table for table in found if not table.sheet.hidden] or found
    # "Event deck" may be meant by "events", and a sheet of mere notes is no list.
    alike = [table for table in found if title.removesuffix("s") in fold(table.sheet.title)]
    lists = [t for t in found if t in named or t in alike or any(map(has_number, t.body))]
    chosen = tables.choose_table(lists or found, [] if alike else ["cards", "deck"])
    weighed = [table.sheet.title for table in lists or found]
    if unread := [s.title for s in sheets if s.title not in weighed and not s.hidden]:
        notice(f"Read {chosen.sheet.name}, and not: {', '.join(map(repr, unread))}.")
    return chosen


def _evenness(sheet: Sheet) -> tuple[int, int]:
    """The right delimiter gives the most rows of one width."""
    widths = Counter(width for width in sheet.widths if width > 1)
    return max(((rows, width) for width, rows in widths.items()), default=(0, 0))


def _table(sheet: Sheet) -> Table | None:
    """Titles and remarks above the header are narrower than the list."""
    usual = median_low(len(_filled(row)) for row in sheet.rows[-tables.ROWS_SEARCHED_FOR_HEADER :])

    def is_wide(row: list[Cell]) -> bool:
        return len(_filled(row)) >= usual and not tables.is_remark(_filled(row)[0])

    named = tables.find_header(sheet, lambda r: _is_named(r) and len(_filled(r)) >= min(usual, 2))
    wordy = tables.find_header(sheet, lambda row: is_wide(row) and not has_number(row))
    # Further down, "Card" or "Title" in a row with numbers is a card's own cell.
    if named and not (wordy and wordy.at < named.at and has_number(named.header)):
        return named
    cards_above = wordy and any(is_wide(row) and has_number(row) for row in sheet.rows[: wordy.at])
    return None if cards_above else wordy


def _count_place(table: Table) -> int | None:
    place = tables.place_of(table, _COUNT)
    if place is None and (place := tables.place_of(table, _WEAK_COUNT)) is not None:
        notice(
            f"{table.header[place].where}: '{table.header[place].text}' was read as the number of "
            "copies. If it means something else, add a column 'copies'."
        )
    return place


def _name_places(table: Table, count: int | None) -> list[int]:
    """Without a column of names, cards are named by as few first columns as tell them apart."""
    header, body = table.header, table.body
    named = [place for place, cell in enumerate(header) if NAME.is_called(cell.text)]
    exact = [place for place in named if tables.heading_key(header[place].text) == NAME.name]
    wordy = [place for place in named if None in map(as_number, table.column(place))]
    if named:
        place = (exact or wordy or named)[0]
        is_wordy_first = [has_number(row) for row in body[:2]] == [False, True]
        if is_wordy_first and NAME.is_called(body[0][place].text):
            raise SimlabError(f"{body[0][place].where} is in a second row of headings. Delete one.")
        return [place]
    places = [place for place, cell in enumerate(header) if cell.text and place != count]
    if not places:
        raise tables.no_header([[table.sheet]], [NAME])

    def kinds(columns: list[int]) -> int:
        return len({tuple(fold(row[place].text) for place in columns) for row in body})

    words = [p for p in places if all(as_number(text) is None for text in table.column(p))]
    choices = [words[:1], *(places[:length] for length in range(1, len(places) + 1))]
    naming = next(choice for choice in choices if choice and kinds(choice) == kinds(places))
    shown = " and ".join(f"'{header[place].text}'" for place in naming)
    notice(f"{table.sheet.name} has no column 'name', so its cards are named by {shown}.")
    return naming


def _headings(table: Table, taken: Sequence[int | None]) -> dict[int, str]:
    """Of the other columns, by place."""
    headings: dict[int, str] = {}
    for place, cell in enumerate(table.header):
        if place in taken or not (cell.text or any(table.column(place))):
            continue
        if not cell.text:
            notice(f"{cell.where} is empty, so the column under it is not read.")
        elif fold(cell.text) in ("name", "copies", *map(fold, headings.values())):
            raise SimlabError(f"{cell.where}: another column is called '{cell.text}'. Rename one.")
        else:
            headings[place] = cell.text.lower()
    return headings


def _card_rows(
    body: list[list[Cell]], naming: list[int], count: int | None, headings: dict[int, str]
) -> list[Row]:
    """Without totals, remarks and the titles of sections."""
    outlines, rows_by_name = [], {}
    for cells in body:
        name = cells[naming[0]]
        if naming[1:]:
            name = Cell(" ".join(_filled([cells[p] for p in naming])), name.where, name.trouble)
        row = {"name": name, **{heading: cells[place] for place, heading in headings.items()}}
        row |= {} if count is None else {"copies": cells[count]}
        # Tick boxes and formulas go on below the last card.
        is_empty = not name.text and set(_filled([*row.values()])) <= {"FALSE", "0"}
        if is_empty or _is_lone_remark(cells):
            continue
        numbers = {key: cell for key, cell in row.items() if has_number([cell])}
        others = [cells[p] for p in headings if p not in naming and not cells[p].merged_with]
        words = [cell for cell in others if cell.text and not has_number([cell])]
        if name.text:  # a card's kind or effect may well be "sum"
            words = [cell for cell in words if not is_total(cell.text)]
        outlines.append({**numbers, "name": name, "": words[0] if words else Cell("", "")})
        rows_by_name[name] = row
    rows = []
    for outline in without_totals(outlines, "name", ""):
        name, *others = rows_by_name[outline["name"]].values()
        is_bare = len(headings) > 1 and not _filled(others)
        if is_bare and count is not None:
            notice(f"{name.where}: '{name.text}' is alone in its row, so it is taken for a title.")
            continue
        if is_bare:
            notice(f"{name.where}: '{name.text}' is alone in its row, but counts as a card.")
        rows.append(rows_by_name[name])
    return copies.with_counts(rows)


def _is_lone_remark(row: list[Cell]) -> bool:
    return len(_filled(row)) == 1 and tables.is_remark(_filled(row)[0])


def _own_up_to_row_per_card(table: Table, headings: dict[int, str], rows: list[Row]) -> None:
    possible = [
        table.header[place]
        for place, heading in headings.items()
        if copies.could_be_counts(table.header[place], [row[heading] for row in rows])
    ]
    likely = [cell for cell in possible if _DOUBTFUL_COUNT.fullmatch(tables.heading_key(cell.text))]
    if len(set(map(_likeness, rows))) < len(rows):  # a list with counts need not repeat a row
        possible, likely = likely, []
    if possible:
        copies.own_up_to_row_per_card(table.sheet, len(rows), possible, likely)


def _likeness(row: Row) -> tuple[str, ...]:
    return tuple(fold(cell.text) for key, cell in row.items() if key != "copies")


def _check_names(rows: list[Row], is_counted: bool, problems: Problems) -> None:
    """Rows of one name may differ. Beside a count, a repeated row or another spelling is a slip."""
    seen: dict[tuple[str, ...], Cell] = {}
    for row, spelling in zip(rows, _one_spelling_each(rows), strict=True):
        name = row["name"]
        twin = seen.setdefault(_likeness(row), name)
        if name.text != spelling:
            twin = next(other["name"] for other in rows if other["name"].text == spelling)
        tables.distinct_names([twin, name] if is_counted else [name], problems)
    names = Counter(row["name"].text for row in rows)
    if is_counted and (repeated := [text for text, uses in names.items() if uses > 1]):
        notice(f"Some names have several rows, and each row counts: {', '.join(repeated)[:200]}.")


def _one_spelling_each(rows: list[Row]) -> list[str]:
    first: dict[str, str] = {}
    return [first.setdefault(fold(row["name"].text), row["name"].text) for row in rows]
