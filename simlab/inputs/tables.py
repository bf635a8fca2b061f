"""Finds a table among a file's cells by its header, and reads values from its rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import median_low

from simlab.errors import Problems, SimlabError, suggestion
from simlab.inputs.sheets import Cell, Sheet, own_up_to_hidden_rows, text_sheets, texts, unmerged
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
_COUNT_FORMS = ("{}", "@{}", "card_{}", "deck_{}", "print_{}", "{}_in_deck", "{}_per_deck")
_COUNT_WORDS = ("copies", "qty", "quantity", "count")
COPIES = Column(
    "copies",
    (
        *(form.format(word) for form in _COUNT_FORMS for word in _COUNT_WORDS),
        *("number_of_copies", "no_of_copies", "num_copies", "#_of_copies", "number_of_cards"),
        *("duplication", "duplicates", "dupes", "cnt", "how_many", "in_deck", "number_in_deck"),
        *("#_in_deck", "no_in_deck", "copy_count", "total_copies", "amount", "anzahl"),
        *("stückzahl", "quantité", "exemplaires", "cantidad", "copias", "aantal"),
        *("수량", "매수", "枚数", "数量"),
    ),
)


def heading_key(heading: str) -> str:
    words = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", heading[:200])  # as in CardName
    return fold(re.sub(r"\(.*\)|\[.*\]|['\u2019]s\b|[.:*?]|^#(?= ?[A-Za-z]{3})", "", words))


@dataclass(frozen=True)
class Table:
    sheet: Sheet
    #: The place of the header's last row.
    at: int
    header: list[Cell]

    @cached_property
    def body(self) -> list[list[Cell]]:
        """Without the header's repeats."""
        headings, *rows = self.sheet.rows[self.at :]
        return [unmerged(row) for row in rows if texts(row) != texts(headings)]

    def column(self, place: int) -> tuple[str, ...]:
        return tuple(row[place].text for row in self.body)


def find_header(sheet: Sheet, fits: Callable[[list[Cell]], object]) -> Table | None:
    """The table under the first row, or pair of rows, that fits."""
    for at, row in enumerate(sheet.rows[:ROWS_SEARCHED_FOR_HEADER]):
        for lower in sheet.rows[at + 1 : at + 2]:
            if _may_group(row, lower, bool(fits(row))) and fits(joined := _joined(row, lower)):
                return Table(sheet, at + 1, joined)
        if fits(row):
            return Table(sheet, at, row)
    return None


def _may_group(upper: list[Cell], lower: list[Cell], is_a_header: bool) -> bool:
    """Groups such as "Costs" leave gaps above their headings. So may a header above a card."""
    pairs = list(zip(texts(upper), texts(lower), strict=True))
    has_gap = any(below and not above for above, below in pairs)
    under_first = next(below for above, below in pairs if above)
    has_headings = any(NAME.is_called(below) or COPIES.is_called(below) for _, below in pairs)
    could_be_a_card = is_a_header and under_first and not has_headings
    return has_gap and not has_number(lower) and not could_be_a_card


def _joined(upper: list[Cell], lower: list[Cell]) -> list[Cell]:
    """A heading that is repeated takes the name of its group, as in "Costs Wood"."""
    groups: list[str] = []
    for text in texts(upper):
        groups.append(text or (groups[-1] if groups else ""))
    is_title = sum(map(bool, texts(upper))) == 1
    headings = list(map(fold, texts(lower)))
    uses, uses_in_group = Counter(headings), Counter(zip(groups, headings, strict=True))
    header = []
    for above, cell, group, heading in zip(upper, lower, groups, headings, strict=True):
        if heading and uses[heading] > uses_in_group[group, heading]:
            cell = replace(cell, text=f"{group} {cell.text}".strip())
        header.append(cell if heading or is_title else above)
    return header


def has_number(row: Sequence[Cell]) -> bool:
    return any(re.fullmatch(r"\W*\d[\d\W]*", cell.text) for cell in row)


def table_with(sheet: Sheet, columns: Sequence[Column]) -> Table | None:
    return find_header(sheet, lambda row: not _absent(row, columns))


def has_table(readings: list[list[Sheet]], columns: Sequence[Column]) -> bool:
    return bool(tables_with(readings, columns))


def tables_with(readings: list[list[Sheet]], columns: Sequence[Column]) -> list[Table]:
    """Those on hidden sheets count only if there is no other."""
    fitting = ([t for s in sheets if (t := table_with(s, columns))] for sheets in readings)
    found = next(filter(None, fitting), [])
    return [table for table in found if not table.sheet.hidden] or found


def find_table(
    readings: list[list[Sheet]], columns: Sequence[Column], titles: Sequence[str] = ()
) -> Table:
    if not (fitting := tables_with(readings, columns)):
        raise no_header(readings, columns)
    for sheet in readings[0]:
        if not sheet.title or sheet.hidden or table_with(sheet, columns):
            continue
        if sheet.rows and fold(sheet.title) in titles[:1]:
            raise no_header([[sheet]], columns)
        if nearly := find_header(sheet, lambda row: len(_absent(row, columns)) == 1):
            absent = _absent(nearly.header, columns)[0].name
            notice(f"Did not read {sheet.name}: it has no column '{absent}'.")
    return choose_table(fitting, titles)


def choose_table(fitting: Sequence[Table], titles: Sequence[str]) -> Table:
    """Of several sheets that fit, the first of `titles` is taken."""
    titled = [table for title in titles for table in fitting if fold(table.sheet.title) == title]
    chosen = (titled or fitting)[0]
    content = list(map(texts, chosen.sheet.rows))
    others = [t.sheet.title for t in fitting if list(map(texts, t.sheet.rows)) != content]
    if others and not titled:
        raise SimlabError(
            f"Several sheets could be the list: {chosen.sheet.name}, or {_quoted(others)}. "
            f"Name the right one after the file, as in FILE.xlsx#{chosen.sheet.title}."
        )
    if others:
        notice(f"Read {chosen.sheet.name}, and not: {_quoted(others)}.")
    elif chosen.sheet.hidden:
        notice(f"Read {chosen.sheet.name}, which is hidden.")
    return chosen


def _quoted(titles: Sequence[str]) -> str:
    return ", ".join(map(repr, titles))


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


def rows_of(table: Table, columns: Sequence[Column]) -> list[Row]:
    """A column that is not there gives empty cells."""
    places = {c.name: place for c in columns if (place := place_of(table, c)) is not None}
    check_rows(table, max(places.values()))
    unheaded = [place for place, cell in enumerate(table.header) if not cell.text]
    for column in (c for c in columns if c.beside in places and c.name not in places):
        place = places[column.beside] + 1
        if place in unheaded and any(as_whole(row[place]) for row in table.body):
            places[column.name] = place
    return [
        {
            c.name: row[places[c.name]] if c.name in places else Cell("", row[0].where)
            for c in columns
        }
        for row in table.body
        if any(row[index].text for index in places.values())
    ]


def place_of(table: Table, column: Column) -> int | None:
    """Two columns that could both be meant are only safe if they say the same."""
    found = [place for place, cell in enumerate(table.header) if column.is_called(cell.text)]
    exact = [place for place in found if heading_key(table.header[place].text) == column.name]
    if len(set(map(table.column, found))) > 1 and (len(exact) != 1 or column is COPIES):
        first, second = (table.header[place] for place in found[:2])
        raise SimlabError(
            f"{second.where}: '{first.text}' and '{second.text}' could both be the "
            f"{column.name} column. Rename or remove one."
        )
    return next(iter(exact or found), None)


def check_rows(table: Table, last_read: int) -> None:
    """A delimiter inside a cell, as in 2,3, pushes the cells after it under the wrong headings."""
    sheet, at, problems = table.sheet, table.at, Problems()
    if sheet.fault:
        raise SimlabError(sheet.fault)
    own_up_to_hidden_rows(sheet.name, sheet.hidden_rows)
    if not (widths := sheet.widths[at + 1 :]):
        return
    named = [place for place, cell in enumerate(table.header) if cell.text]
    headed = max(sheet.widths[at], named[-1] + 1)
    usual = max(headed, median_low(widths))
    for row, width in zip(sheet.rows[at + 1 :], widths, strict=True):
        spilt = any(_WHOLE_NUMBER.fullmatch(cell.text) for cell in row[last_read + 1 :])
        if not is_remark(row[0].text) and (any(texts(row[headed:])) or (width > usual and spilt)):
            problems.add(
                row[min(headed, len(row) - 1)].where,
                f"the row has {width} cells and the header {len(named)}, so its cells may "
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


def stored_rows(text: str, name: str, columns: Sequence[Column]) -> list[Row]:
    return rows_of(find_table(text_sheets(text, name), columns), columns)


def to_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows([header, *rows])
    return out.getvalue()
