"""Reads a card list whose columns are the designer's own."""

import json
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path
from statistics import median_low
from typing import Any

from simlab.errors import Problems, SimlabError
from simlab.inputs import copies, tables
from simlab.inputs.sheets import A_DATE, Cell, Sheet, own_up_to_hidden_rows, read_sheets
from simlab.inputs.tables import COPIES, NAME, Column, Row
from simlab.inputs.text import fold
from simlab.inputs.toml import could_be_thousands
from simlab.inputs.totals import is_total, without_totals
from simlab.notices import notice

CellValue = bool | int | float | str
MAX_COPIES = 1000
MAX_ROWS = 2000
_NUMBER = re.compile(r"([-+]?(?:[0-9]{1,15}(?:\.[0-9]*)?|\.[0-9]+)(?:e[-+][0-9]{1,2})?) ?(%?)")
_THOUSANDS_OR_DECIMAL = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
#: What a spreadsheet's number formats add: a currency, and spaces between thousands.
_FORMATTING = re.compile(r"^[$€£¥₩] ?| ?[$€£¥₩]$|(?<=^\d) (?=\d{3}$)|(?<=^\d\d) (?=\d{3}$)")
_TRUTHS = {"true": True, "false": False}
#: These count the copies only where no other heading does.
_WEAK_COUNTS = ("amount", "frequency", "freq")
#: These may count the copies, or be printed on the card.
_DOUBTFUL_COUNTS = ("", "#", "n", "no", "num", "number", "x", "cards", "deck", "total", "nombre")


@dataclass(frozen=True)
class Entry:
    """A row. Its cells begin with `name`, and leave out the count."""

    cells: dict[str, CellValue]
    copies: int


def read_card_sheet(path: Path, title: str) -> list[Entry]:
    """In the order of the file. Of a workbook's sheets, the one called `title` comes first."""
    sheet, at = _find_list(read_sheets(path), title)
    if sheet.fault:
        raise SimlabError(sheet.fault)
    own_up_to_hidden_rows(sheet.name, sheet.hidden_rows)
    header = sheet.rows[at]
    tables.check_widths(sheet, at, 0)
    body = [row for row in sheet.rows[at + 1 :] if _texts(row) != _texts(header)]
    if len(body) > MAX_ROWS:
        raise SimlabError(f"{sheet.name} has more rows than the limit of {MAX_ROWS:,}.")
    count = _count_place(header, body)
    naming = _name_places(sheet, header, body, count)
    is_named = NAME.is_called(header[naming[0]].text)
    headings = _headings(header, body, [count, naming[0] if is_named else None])
    rows = _card_rows(body, naming, count, headings)
    if not rows:
        raise SimlabError(f"{sheet.name} has no cards under its header.")
    problems = Problems()
    if count is None:
        _own_up_to_row_per_card(sheet, header, headings, rows)
        for row in rows:
            tables.distinct_names([row["name"]], problems)
    else:
        tables.distinct_names([row["name"] for row in rows], problems)
    columns: dict[str, Sequence[CellValue]] = {"name": _one_spelling_each(rows)}
    for heading in headings.values():
        columns[heading] = _values(heading, [row[heading] for row in rows], sheet, problems)
    counts = [tables.whole_number(row["copies"], 0, MAX_COPIES, problems) for row in rows]
    problems.raise_if_any()
    return [
        Entry({heading: values[place] for heading, values in columns.items()}, number)
        for place, number in enumerate(counts)
    ]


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


def as_number(text: str) -> int | float | None:
    """From `3`, `+3`, `2.5`, `$3` or `50%`. A whole number is an `int`, however it is written."""
    match = _NUMBER.fullmatch(_FORMATTING.sub("", text).casefold().translate(tables.PLAIN_SIGNS))
    if not match:
        return None
    number = float(Decimal(match[1]) / (100 if match[2] else 1))
    # A spreadsheet's sums are off in the 16th digit.
    return round(number) if math.isclose(number, round(number), rel_tol=1e-15) else number


def _texts(row: Sequence[Cell]) -> list[str]:
    return [cell.text for cell in row]


def _filled(row: Sequence[Cell]) -> list[str]:
    return [cell.text for cell in row if cell.text]


def _find_list(readings: list[list[Sheet]], title: str) -> tuple[Sheet, int]:
    found = [(s, at) for sheets in readings for s in sheets if (at := _header_place(s)) is not None]
    if not found:
        raise tables.no_header(readings, [NAME])

    def fit(candidate: tuple[Sheet, int]) -> tuple[bool, ...]:
        sheet, at = candidate
        is_named = any(map(NAME.is_called, _filled(sheet.rows[at])))
        return fold(sheet.title) == fold(title), is_named, not sheet.hidden

    best = max(map(fit, found))
    found = [candidate for candidate in found if fit(candidate) == best]
    if len(readings) > 1:  # one text, split at each delimiter
        return max(found, key=lambda candidate: len(_filled(candidate[0].rows[candidate[1]])))
    sheet = tables.choose_sheet([sheet for sheet, _ in found], [fold(title), "cards", "deck"])
    return next(candidate for candidate in found if candidate[0] is sheet)


def _header_place(sheet: Sheet) -> int | None:
    """Titles and remarks above the header are narrower than the list."""
    if not sheet.rows:
        return None
    usual = median_low(len(_filled(row)) for row in sheet.rows[-tables.ROWS_SEARCHED_FOR_HEADER :])
    opening = list(enumerate(map(_filled, sheet.rows[: tables.ROWS_SEARCHED_FOR_HEADER])))
    wordy = [
        (place, texts)
        for place, texts in opening
        if len(texts) >= usual and all(as_number(text) is None for text in texts)
    ]
    named = [(place, texts) for place, texts in opening if any(map(NAME.is_called, texts))]
    for place, texts in named:
        # Further down, "Card" or "Title" in a row with numbers is a card's own cell.
        is_a_card = wordy and wordy[0][0] < place and (place, texts) not in wordy
        if len(texts) >= min(usual, 2) and not is_a_card:
            return place
    return next((place for place, texts in wordy if not tables.is_remark(texts[0])), None)


def _count_place(header: list[Cell], body: list[list[Cell]]) -> int | None:
    counting = replace(COPIES, synonyms=(*COPIES.synonyms, *_WEAK_COUNTS))
    places = [place for place, cell in enumerate(header) if counting.is_called(cell.text)]
    keys = {place: tables.heading_key(header[place].text) for place in places}
    exact = [place for place in places if keys[place] == COPIES.name]
    plain = [place for place in places if keys[place] not in _WEAK_COUNTS]
    places = exact or plain or places
    if len({tuple(row[place].text for row in body) for place in places}) > 1:
        raise tables.two_columns(header[places[0]], header[places[1]], COPIES)
    if places and not plain:
        notice(
            f"{header[places[0]].where}: '{header[places[0]].text}' was read as the number of "
            "copies. If it means something else, add a column 'copies'."
        )
    return places[0] if places else None


def _name_places(
    sheet: Sheet, header: list[Cell], body: list[list[Cell]], count: int | None
) -> list[int]:
    """Without a column of names, cards are named by as few first columns as tell them apart."""
    named = [place for place, cell in enumerate(header) if NAME.is_called(cell.text)]
    exact = [place for place in named if tables.heading_key(header[place].text) == NAME.name]
    wordy = [place for place in named if any(as_number(row[place].text) is None for row in body)]
    if named:
        return (exact or wordy or named)[:1]
    places = [place for place, cell in enumerate(header) if cell.text and place != count]
    if not places:
        raise tables.no_header([[sheet]], [NAME])

    def kinds(columns: list[int]) -> int:
        return len({tuple(fold(row[place].text) for place in columns) for row in body})

    words = [p for p in places if all(as_number(row[p].text) is None for row in body)]
    choices = [words[:1], *(places[:length] for length in range(1, len(places) + 1))]
    naming = next(choice for choice in choices if choice and kinds(choice) == kinds(places))
    shown = " and ".join(f"'{header[place].text}'" for place in naming)
    notice(f"{sheet.name} has no column 'name', so its cards are named by {shown}.")
    return naming


def _headings(
    header: list[Cell], body: list[list[Cell]], taken: Sequence[int | None]
) -> dict[int, str]:
    """Of the other columns, by place."""
    headings: dict[int, str] = {}
    seen = {"name", "copies"}
    for place, cell in enumerate(header):
        if place in taken or not (cell.text or any(row[place].text for row in body)):
            continue
        if not cell.text:
            notice(f"{cell.where} is empty, so the column under it is not read.")
        elif fold(cell.text) in seen:
            raise SimlabError(f"{cell.where}: another column is called '{cell.text}'. Rename one.")
        else:
            seen.add(fold(cell.text))
            headings[place] = cell.text.lower()
    return headings


def _card_rows(
    body: list[list[Cell]], naming: list[int], count: int | None, headings: dict[int, str]
) -> list[Row]:
    """Without totals, remarks and the titles of sections."""
    outlines, cells_of = [], {}
    for row in body:
        name = replace(row[naming[0]], text=" ".join(_filled([row[place] for place in naming])))
        others = [row[place] for place in headings if place not in naming]
        counted = row[count] if count is not None else Cell("", name.where)
        if not _filled([name, counted, *others]):
            continue
        if len(_filled(row)) == 1 and tables.is_remark(_filled(row)[0]):
            continue
        words = (cell for cell in others if cell.text and as_number(cell.text) is None)
        if name.text:  # a card's kind or effect may well be "sum"
            words = (cell for cell in words if not is_total(cell.text))
        outlines.append({"name": name, "copies": counted, "words": next(words, Cell("", ""))})
        cells_of[name] = {heading: row[place] for place, heading in headings.items()}
    rows = []
    for outline in without_totals(outlines, "name", "words"):
        name, counted, cells = outline["name"], outline["copies"], cells_of[outline["name"]]
        is_bare = len(cells) > 1 and not _filled([counted, *cells.values()])
        if is_bare and count is not None:
            notice(f"{name.where}: '{name.text}' is alone in its row, so it is taken for a title.")
            continue
        if is_bare:
            notice(f"{name.where}: '{name.text}' is alone in its row, but counts as a card.")
        if count is None:
            counted = Cell("1", name.where)
        rows.append({**cells, "name": name, "copies": counted})
    return copies.with_blank_counts_as_one(rows)


def _own_up_to_row_per_card(
    sheet: Sheet, header: list[Cell], headings: dict[int, str], rows: list[Row]
) -> None:
    if len({fold(row["name"].text) for row in rows}) < len(rows):
        return  # a list with counts has no need to repeat a card
    possible = [
        header[place]
        for place, heading in headings.items()
        if copies.could_be_counts(header[place], [row[heading] for row in rows])
    ]
    doubtful = [cell for cell in possible if Column("", _DOUBTFUL_COUNTS).is_called(cell.text)]
    if doubtful:
        raise copies.is_it_the_count(sheet, doubtful)
    if possible:
        copies.notice_row_per_card(sheet, len(rows), possible)


def _one_spelling_each(rows: list[Row]) -> list[str]:
    first: dict[str, str] = {}
    return [first.setdefault(fold(row["name"].text), row["name"].text) for row in rows]


def _may_have_decimal_commas(sheet: Sheet) -> bool:
    return sheet.delimiter not in ("", ",")


def _has_two_readings(text: str, sheet: Sheet) -> bool:
    match = _THOUSANDS_OR_DECIMAL.fullmatch(text)
    is_doubtful = match and (match[1] == "," or _may_have_decimal_commas(sheet))
    return bool(is_doubtful) or could_be_thousands(text)


def _values(heading: str, cells: list[Cell], sheet: Sheet, problems: Problems) -> list[CellValue]:
    """A blank is 0 among numbers, false among truths, and otherwise empty text."""
    filled = [cell for cell in cells if not tables.is_blank(cell)]
    are_dates = len(filled) > 1 and all(cell.trouble == A_DATE for cell in filled)
    for cell in filled:
        if cell.trouble and not are_dates:
            problems.add(cell.where, f"holds {cell.trouble} ({cell.text}). Type the value itself.")
        elif _has_two_readings(cell.text, sheet):
            problems.add(
                cell.where,
                f"{cell.text} could be a decimal or thousands. Write thousands without a mark, "
                "and a decimal with more or fewer than three places.",
            )
    if filled and all(cell.text.casefold() in _TRUTHS for cell in filled):
        return [_TRUTHS.get(cell.text.casefold(), False) for cell in cells]
    numbers = {cell: as_number(cell.text) for cell in filled}
    if _may_have_decimal_commas(sheet):
        with_commas = {cell: as_number(cell.text.replace(",", ".")) for cell in filled}
        numbers = numbers if None in with_commas.values() else with_commas
    words = [cell for cell in filled if numbers[cell] is None]
    is_numeric = len(words) < len(filled) / 2
    if is_numeric and words and not words[0].trouble:
        more = f", as do {len(words) - 1} more" if len(words) > 1 else ""
        notice(
            f"{words[0].where}: '{words[0].text[:60]}' stays text{more}, though the rest of "
            f"'{heading}' is numbers."
        )
    empty = [cell for cell in cells if not cell.text]
    if is_numeric and len(empty) == 1 and len(filled) > 2:  # more would be a habit, not a slip
        notice(f"{empty[0].where} is empty, so that card's '{heading}' is 0.")

    def value(cell: Cell) -> CellValue:
        if cell not in numbers:
            return 0 if is_numeric else cell.text
        number = numbers[cell]
        return cell.text if number is None else number

    return list(map(value, cells))
