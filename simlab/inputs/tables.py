"""Finds a table among a file's cells by its header, and reads values from its rows."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from simlab.errors import Problems, SimlabError, suggestion
from simlab.inputs.sheets import Cell, Sheet
from simlab.inputs.text import fold

Row = dict[str, Cell]
_ROWS_SEARCHED_FOR_HEADER = 30
_TOTAL = re.compile(r"(grand |sub-? ?)?(totals?|sum|summe|gesamt)( cards| copies)?:?( \d+)?")
_WHOLE_NUMBER = re.compile(r"[x\u00d7]? ?([-+]?[0-9]{1,15})(?:[.,]0{1,2})? ?[x\u00d7]?")
_NOTHING = ("", "-", "\u2013", "\u2014", "none", "n/a")


@dataclass(frozen=True)
class Column:
    name: str
    synonyms: tuple[str, ...] = ()
    required: bool = True

    def is_called(self, heading: str) -> bool:
        return heading_key(heading) in (self.name, *self.synonyms)


NAME = Column("name", ("card", "card_name", "title"))
COPIES = Column("copies", ("qty", "quantity", "count", "amount", "number_of_copies", "anzahl"))


def heading_key(heading: str) -> str:
    return fold(re.sub(r"\(.*\)|[.:*]", "", heading))


def has_table(readings: list[list[Sheet]], columns: Sequence[Column]) -> bool:
    return any(_header(sheet, columns) is not None for sheets in readings for sheet in sheets)


def find_table(
    readings: list[list[Sheet]], columns: Sequence[Column], titles: Sequence[str] = ()
) -> list[Row]:
    """The rows under the header. Of several sheets that fit, one called by a title is taken."""
    for sheets in readings:
        fitting = [(s, at) for s in sheets if (at := _header(s, columns)) is not None]
        titled = [
            (s, at)
            for s, at in fitting
            if s.name.casefold().split("'")[-2:-1] in [[title] for title in titles]
        ]
        if len(titled) == 1 or len(fitting) == 1:
            return _rows(*(titled or fitting)[0], columns)
        if fitting:
            raise SimlabError(
                f"Several sheets hold such a list ({'; '.join(s.name for s, _ in fitting)}). "
                f"Keep one{f', or call the right one {titles[0]!r}' if titles else ''}."
            )
    raise _no_header(readings, columns)


def _header(sheet: Sheet, columns: Sequence[Column]) -> int | None:
    for index, row in enumerate(sheet.rows[:_ROWS_SEARCHED_FOR_HEADER]):
        if not _absent(row, columns):
            return index
    return None


def _absent(row: list[Cell], columns: Sequence[Column]) -> list[Column]:
    return [c for c in columns if c.required and not any(c.is_called(x.text) for x in row)]


def _no_header(readings: list[list[Sheet]], columns: Sequence[Column]) -> SimlabError:
    sheets = [sheet for reading in readings for sheet in reading]
    rows = [(sheet, row) for sheet in sheets for row in sheet.rows[:_ROWS_SEARCHED_FOR_HEADER]]
    wanted = ", ".join(column.name for column in columns if column.required)
    if not rows:
        name = sheets[0].name if sheets else "The workbook"
        return SimlabError(f"{name} is empty. It needs a header row with: {wanted}.")
    sheet, nearest = min(rows, key=lambda found: len(_absent(found[1], columns)))
    absent = ", ".join(f"'{column.name}'" for column in _absent(nearest, columns))
    seen = ", ".join(cell.text for cell in nearest if cell.text)[:200]
    return SimlabError(
        f"{sheet.name} has no column {absent}. It needs a header row with: {wanted}. "
        f"The nearest row has: {seen}."
    )


def _rows(sheet: Sheet, at: int, columns: Sequence[Column]) -> list[Row]:
    header = sheet.rows[at]
    places = {}
    for column in columns:
        found = [index for index, cell in enumerate(header) if column.is_called(cell.text)]
        exact = [index for index in found if heading_key(header[index].text) == column.name]
        # Two columns that could both be meant are only safe if they say the same.
        contents = {tuple(row[index].text for row in sheet.rows[at + 1 :]) for index in found}
        if len(contents) > 1 and not (len(exact) == 1 and column is not COPIES):
            first, second = header[found[0]], header[found[1]]
            raise SimlabError(
                f"{second.where}: '{first.text}' and '{second.text}' could both be the "
                f"{column.name} column. Rename or remove one."
            )
        if found:
            places[column.name] = (exact or found)[0]
    headings = [cell.text for cell in header]
    return [
        {
            c.name: row[places[c.name]] if c.name in places else Cell("", row[0].where)
            for c in columns
        }
        for row in sheet.rows[at + 1 :]
        if [cell.text for cell in row] != headings
        and any(row[index].text for index in places.values())
    ]


def is_total(text: str) -> bool:
    return bool(_TOTAL.fullmatch(text.casefold()))


def without_totals(rows: list[Row], describing: Sequence[str]) -> list[Row]:
    """Drops totals rows, and a last line of remark, which fill no `describing` column."""

    def is_card(row: Row) -> bool:
        texts = [row[column].text for column in ("name", *describing)]
        return any(text and not is_total(text) for text in texts) and not (
            any(is_total(text) for text in texts) and not (texts[0] and texts[1])
        )

    cards = [row for row in rows if is_card(row)]
    if cards and sum(bool(cell.text) for cell in cards[-1].values()) == 1:
        remark = next(cell.text for cell in cards[-1].values() if cell.text)
        if re.match(r"#|(notes?|source|exported|printed|generated)\b", remark.casefold()):
            cards.pop()
    return cards


def is_blank(cell: Cell) -> bool:
    return cell.text.casefold() in _NOTHING


def whole_number(cell: Cell, low: int, high: int, problems: Problems) -> int:
    """The cell's number (`3`, `x3`, `3,0`); `low` after noting a problem."""
    match = _WHOLE_NUMBER.fullmatch(cell.text.casefold().replace("\u2212", "-"))
    if cell.trouble:
        problems.add(cell.where, f"holds {cell.trouble} ({cell.text}). Type the number itself.")
    elif not match:
        found = f"'{cell.text[:60]}' is not a whole number" if cell.text else "is empty"
        problems.add(cell.where, f"{found}. Write a number from {low} to {high}.")
    elif not low <= int(match[1]) <= high:
        problems.add(cell.where, f"{cell.text} is outside the limits of {low} to {high}.")
    else:
        return int(match[1])
    return low


def choice(cell: Cell, what: str, meanings: Mapping[str, str], problems: Problems) -> str:
    """What the cell's word stands for; empty after noting a problem."""
    if fold(cell.text) in meanings:
        return meanings[fold(cell.text)]
    found = f"unknown {what} '{cell.text[:60]}'." if cell.text else f"the {what} is missing."
    problems.add(cell.where, f"{found} {suggestion(cell.text, meanings.values())}".strip())
    return ""


def distinct_names(cells: Iterable[Cell], problems: Problems) -> None:
    seen: dict[str, Cell] = {}
    for cell in cells:
        if not cell.text:
            problems.add(cell.where, "the name is missing.")
        elif cell.trouble:
            problems.add(cell.where, f"holds {cell.trouble} ({cell.text}). Format it as text.")
        elif (first := seen.setdefault(fold(cell.text), cell)) is not cell:
            place = first.where.rsplit(", ", 1)[-1]
            problems.add(cell.where, f"'{cell.text}' is also in {place}. Merge or rename them.")


def to_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows([header, *rows])
    return out.getvalue()
