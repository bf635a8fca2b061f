"""Finds a table among a file's cells by its header, and reads values from its rows."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import median_low

from simlab.errors import Problems, SimlabError, suggestion
from simlab.inputs.sheets import Cell, Sheet, own_up_to_hidden_rows
from simlab.inputs.text import fold
from simlab.notices import notice

Row = dict[str, Cell]
ROWS_SEARCHED_FOR_HEADER = 30
_WHOLE_NUMBER = re.compile(r"[x\u00d7]? ?([-+]?[0-9]{1,15})(?:[.,]0{1,2})?(?:e\+?0+)? ?[x\u00d7]?")
_COMMENT = re.compile(r"#(?! ?\d)|//")
_REMARK = re.compile(
    _COMMENT.pattern + r"|```|(notes?|source):|(exported|printed|generated) (on|by|from|at|\d)"
)
COMMENTED_OUT = "starts like a comment, but the row is filled in. Delete the row, or the mark."
#: The minus sign, and the full-width digits of East Asian keyboards.
PLAIN_SIGNS = {0x2212: "-", 0xFF0E: ".", **{0xFF10 + digit: str(digit) for digit in range(10)}}
_NOTHING = ("", "-", "\u2013", "\u2014", "none", "n/a")


@dataclass(frozen=True)
class Column:
    name: str
    synonyms: tuple[str, ...] = ()
    required: bool = True
    #: Without a heading, as under a merged one, it is a column of numbers just after this one.
    beside: str = ""

    def is_called(self, heading: str) -> bool:
        return heading_key(heading) in (self.name, *self.synonyms)


NAME = Column("name", ("card", "card_name", "title"))
COPIES = Column(
    "copies",
    (
        *("qty", "quantity", "count", "amount", "anzahl", "card_count", "copies_in_deck"),
        *("number_of_copies", "no_of_copies", "num_copies", "#_of_copies", "number_of_cards"),
        *("duplication", "duplicates", "dupes", "cnt", "how_many", "in_deck", "number_in_deck"),
        *("#_in_deck", "no_in_deck", "deck_count", "copy_count", "total_copies", "print_quantity"),
        *("stückzahl", "quantité", "exemplaires", "cantidad", "copias", "aantal"),
        *("수량", "매수", "枚数", "数量"),
    ),
)


def heading_key(heading: str) -> str:
    words = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", heading[:200])  # as in CardName
    return fold(re.sub(r"\(.*\)|\[.*\]|['\u2019]s\b|[.:*?]|^#(?= ?[A-Za-z]{3})", "", words))


def has_table(readings: list[list[Sheet]], columns: Sequence[Column]) -> bool:
    return bool(sheets_with(readings, columns))


def sheets_with(readings: list[list[Sheet]], columns: Sequence[Column]) -> list[Sheet]:
    """The sheets that have the header. Hidden ones count only if no other has."""
    fitting = [[s for s in sheets if header_place(s, columns) is not None] for sheets in readings]
    found = next(filter(None, fitting), [])
    return [sheet for sheet in found if not sheet.hidden] or found


def find_table(
    readings: list[list[Sheet]], columns: Sequence[Column], titles: Sequence[str] = ()
) -> list[Row]:
    """The rows under the header."""
    return rows_of(find_sheet(readings, columns, titles), columns)


def find_sheet(
    readings: list[list[Sheet]], columns: Sequence[Column], titles: Sequence[str]
) -> Sheet:
    fitting = sheets_with(readings, columns)
    if not fitting:
        raise no_header(readings, columns)
    chosen = choose_sheet(fitting, titles)
    for sheet in (s for reading in readings for s in reading if s.title and not s.hidden):
        if sheet not in fitting and (absent := _sole_absence(sheet, columns)):
            notice(f"Did not read {sheet.name}: it has no column '{absent}'.")
    return chosen


def choose_sheet(fitting: Sequence[Sheet], titles: Sequence[str]) -> Sheet:
    """Of several sheets that fit, the first of `titles` is taken."""
    titled = [sheet for title in titles for sheet in fitting if fold(sheet.title) == title]
    chosen = (titled or fitting)[0]
    others = [sheet for sheet in fitting if _texts(sheet) != _texts(chosen)]
    if others and not titled:
        raise SimlabError(
            f"Several sheets hold such a list ({'; '.join(s.name for s in fitting)}). "
            f"Keep one{f', or call the right one {titles[0]!r}' if titles else ''}."
        )
    if others:
        notice(f"Read {chosen.name}, and not: {', '.join(repr(s.title) for s in others)}.")
    elif chosen.hidden:
        notice(f"Read {chosen.name}, which is hidden: no other sheet has the header.")
    return chosen


def _sole_absence(sheet: Sheet, columns: Sequence[Column]) -> str:
    """The one column that keeps a sheet from being such a list, if there is just one."""
    lacking = (_absent(row, columns) for row in sheet.rows[:ROWS_SEARCHED_FOR_HEADER])
    return next((absent[0].name for absent in lacking if len(absent) == 1), "")


def _texts(sheet: Sheet) -> list[list[str]]:
    return [[cell.text for cell in row] for row in sheet.rows]


def header_place(sheet: Sheet, columns: Sequence[Column]) -> int | None:
    for index, row in enumerate(sheet.rows[:ROWS_SEARCHED_FOR_HEADER]):
        if not _absent(row, columns):
            return index
    return None


def _absent(row: list[Cell], columns: Sequence[Column]) -> list[Column]:
    keys = {heading_key(cell.text) for cell in row if cell.text}
    return [c for c in columns if c.required and keys.isdisjoint((c.name, *c.synonyms))]


def no_header(readings: list[list[Sheet]], columns: Sequence[Column]) -> SimlabError:
    sheets = [sheet for reading in readings for sheet in reading]
    rows = [(sheet, row) for sheet in sheets for row in sheet.rows[:ROWS_SEARCHED_FOR_HEADER]]
    wanted = ", ".join(column.name for column in columns if column.required)
    if sheets and all(sheet.fault for sheet in sheets):
        return SimlabError(sheets[0].fault)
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


def rows_of(sheet: Sheet, columns: Sequence[Column]) -> list[Row]:
    """Of a sheet that has the header. A column that is not there gives empty cells."""
    at = header_place(sheet, columns)
    assert at is not None
    if sheet.fault:
        raise SimlabError(sheet.fault)
    own_up_to_hidden_rows(sheet.name, sheet.hidden_rows)
    header = sheet.rows[at]
    places = {}
    for column in columns:
        found = [index for index, cell in enumerate(header) if column.is_called(cell.text)]
        exact = [index for index in found if heading_key(header[index].text) == column.name]
        # Two columns that could both be meant are only safe if they say the same.
        contents = {tuple(row[index].text for row in sheet.rows[at + 1 :]) for index in found}
        if len(contents) > 1 and not (len(exact) == 1 and column is not COPIES):
            raise two_columns(header[found[0]], header[found[1]], column)
        if found:
            places[column.name] = (exact or found)[0]
    check_widths(sheet, at, max(places.values()))
    for column in (c for c in columns if c.beside in places and c.name not in places):
        if _is_unheaded_numbers(sheet.rows[at:], places[column.beside] + 1):
            places[column.name] = places[column.beside] + 1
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


def two_columns(first: Cell, second: Cell, column: Column) -> SimlabError:
    return SimlabError(
        f"{second.where}: '{first.text}' and '{second.text}' could both be the "
        f"{column.name} column. Rename or remove one."
    )


def _is_unheaded_numbers(rows: list[list[Cell]], place: int) -> bool:
    cells = [row[place] for row in rows if place < len(row)]
    return any(map(as_whole, cells)) and not cells[0].text


def check_widths(sheet: Sheet, at: int, last_read: int) -> None:
    """A delimiter inside a cell, as in 2,3, pushes the cells after it under the wrong headings."""
    problems, widths = Problems(), sheet.widths[at + 1 :]
    if not widths:
        return
    headed, usual = sheet.widths[at], max(sheet.widths[at], median_low(widths))
    for row, width in zip(sheet.rows[at + 1 :], widths, strict=True):
        spilt = any(_WHOLE_NUMBER.fullmatch(cell.text) for cell in row[last_read + 1 :])
        named = sum(bool(cell.text) for cell in sheet.rows[at])
        if is_remark(row[0].text):
            continue
        if any(cell.text for cell in row[headed:]) or (width > usual and spilt):
            problems.add(
                row[min(headed, len(row) - 1)].where,
                f"the row has {width} cells and the header {min(named, headed)}, so its cells may "
                "have slipped. Put quotes around a cell that holds a comma or semicolon, or give "
                "the extra column a heading.",
            )
    problems.raise_if_any()


def is_remark(text: str) -> bool:
    """A comment, or the kind of line that programs print below a list."""
    return bool(_REMARK.match(text.casefold()))


def is_commented(cell: Cell) -> bool:
    return bool(_COMMENT.match(cell.text)) and not cell.trouble


def is_blank(cell: Cell) -> bool:
    return cell.text.casefold() in _NOTHING


def as_whole(cell: Cell) -> int | None:
    match = _WHOLE_NUMBER.fullmatch(cell.text.casefold().translate(PLAIN_SIGNS))
    return int(match[1]) if match and not cell.trouble else None


def whole_number(cell: Cell, low: int, high: int, problems: Problems) -> int:
    """The cell's number (`3`, `x3`, `3,0`); `low` after noting a problem."""
    number = as_whole(cell)
    if cell.trouble:
        problems.add(cell.where, f"holds {cell.trouble} ({cell.text}). Type the number itself.")
    elif number is None:
        found = f"'{cell.text[:60]}' is not a whole number" if cell.text else "is empty"
        problems.add(cell.where, f"{found}. Write a number from {low} to {high}.")
    elif not low <= number <= high:
        problems.add(cell.where, f"{cell.text} is outside the limits of {low} to {high}.")
    else:
        return number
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
        elif is_commented(cell):
            problems.add(cell.where, f"'{cell.text[:60]}' {COMMENTED_OUT}")
        elif (first := seen.setdefault(fold(cell.text), cell)) is not cell:
            place = first.where.rsplit(", ", 1)[-1]
            problems.add(cell.where, f"'{cell.text}' is also in {place}. Merge or rename them.")


def to_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows([header, *rows])
    return out.getvalue()
