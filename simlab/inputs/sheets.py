"""The cells of a CSV, TSV or xlsx file, each knowing where it came from."""

import csv
import datetime
import io
import re
import unicodedata
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from simlab.errors import SimlabError, unknown
from simlab.inputs.text import MAX_FILE_BYTES, decode, fold, read_bytes, tidy
from simlab.links.aliases import is_alias
from simlab.links.copies import content_of, stored_copy
from simlab.notices import notice_once

MAX_ROWS = 50_000
MAX_COLUMNS = 200
MAX_CELLS = 500_000
MAX_UNPACKED_BYTES = 50_000_000
A_DATE = "a date"
#: Enough rows to see that a file is over the limit.
_READ = MAX_ROWS + 2
_DELIMITERS = ",;\t|"
#: No file holds this line, so it comes out as a row of its own unless a quote is still open.
_LAST_LINE = "\uffff"
#: Such as #REF!, #N/A or Err:502, in the languages of spreadsheets.
_SPREADSHEET_ERROR = re.compile(r"#([¡¿]?[A-ZÀ-Ý/0]{3,}[!?]|N/[ABD]|NV|#{2,})|Err:\d{3}")
#: A sum that is off in the last digits, which spreadsheets do not show.
_NEARLY_ROUND = re.compile(r"(?=.{16})-?\d+\.\d*(0{9}|9{9})\d{1,2}")
_MOST_ROWS_NAMED = 10
_ZIP_SIGNATURE = b"PK\x03\x04"
#: By how they begin, after any byte order mark.
_OTHER_FILES = {
    rb"\xd0\xcf\x11\xe0": "an old or locked Excel file. Save it as .xlsx or CSV",
    rb"version https://git-lfs": "a Git LFS pointer, not the file itself. Run: git lfs pull",
    rb"(?i:<(!doctype|html|table|\?xml))|%PDF|\{\\rtf": "a page or document. Export it as CSV",
    rb'(\[\s*)?\{\s*"|\[\s*[\["]': "JSON, not a spreadsheet. Save the list as CSV or .xlsx",
}


@dataclass(frozen=True)
class Cell:
    text: str
    where: str
    #: Why the spreadsheet's value cannot be trusted, such as a date; empty if it can.
    trouble: str = ""
    #: The text with its line breaks, if it has any.
    multiline: str = ""
    #: Whether a workbook stores it as a number, so that its point is surely a decimal point.
    is_number: bool = False
    #: The first cell of the merged range that covers this one.
    merged_with: "Cell | None" = None


@dataclass(frozen=True)
class Sheet:
    name: str
    #: Rows that hold something, all of one width. Covered cells are empty: see `unmerged`.
    rows: list[list[Cell]]
    #: In a text file, how many cells each of those rows was written with.
    widths: tuple[int, ...] = ()
    #: The name on a workbook's tab.
    title: str = ""
    hidden: bool = False
    #: Why the rows cannot be trusted. It counts only if this is the sheet that is wanted.
    fault: str = ""
    #: What parts the cells of a text file.
    delimiter: str = ""
    #: The numbers of a workbook's hidden rows that hold something.
    hidden_rows: tuple[int, ...] = ()


def texts(row: Sequence[Cell]) -> list[str]:
    return [cell.text for cell in row]


def unmerged(row: Sequence[Cell]) -> list[Cell]:
    """With the value of a merged range in each cell that it covers."""
    return [
        replace(c.merged_with, where=c.where, merged_with=c.merged_with) if c.merged_with else c
        for c in row
    ]


def split_sheet(path: Path) -> tuple[Path, str]:
    """The file and the sheet of `cards.xlsx#Market`."""
    match = re.fullmatch(r"(.+?\.xls[xm])#(.+)", path.name, re.IGNORECASE)
    return (path.with_name(match[1]), match[2]) if match else (path, "")


def sheet_bytes(path: Path) -> bytes:
    if not is_alias(path):
        return read_bytes(split_sheet(path)[0])
    copy = stored_copy(path.name)
    return read_bytes(copy) if copy else content_of(path.name, MAX_FILE_BYTES)


def read_sheets(path: Path) -> list[list[Sheet]]:
    """The ways to read the file: a workbook has one, a text file one per delimiter."""
    (file, title), data = split_sheet(path), sheet_bytes(path)
    for opening, what in _OTHER_FILES.items():
        if re.match(opening, data.lstrip(b"\xef\xbb\xbf \t\r\n")):
            raise SimlabError(f"{file} is {what}.")
    if not data.startswith(_ZIP_SIGNATURE) and file.suffix.lower() not in (".xlsx", ".xlsm"):
        return text_sheets(decode(data, str(file)), str(file))
    sheets = _workbook(data, str(file))
    named = [replace(sheet, hidden=False) for sheet in sheets if fold(sheet.title) == fold(title)]
    if title and not named:
        raise unknown(f"sheet in {file}:", title, (sheet.title for sheet in sheets))
    return [named if title else sheets]


def text_sheets(text: str, name: str) -> list[list[Sheet]]:
    readings, failure = [], None
    for delimiter in [mark for mark in _DELIMITERS if mark in text] or [","]:
        try:
            readings.append([_delimited(text, name, delimiter)])
        except SimlabError as error:
            failure = error
    if failure and not readings:
        raise failure
    return readings


def _delimited(text: str, name: str, delimiter: str) -> Sheet:
    lines = io.StringIO(f"{text.removesuffix(chr(10))}\n{_LAST_LINE}")
    rows: list[list[str]] = []
    try:
        rows.extend(islice(csv.reader(lines, delimiter=delimiter, skipinitialspace=True), _READ))
        is_open = len(rows) < _READ and rows[-1] != [_LAST_LINE]
        rows.pop()
    except csv.Error:  # a cell of more than 128 kB
        is_open = True
    open_row = len(rows) + 1 if is_open else _row_that_swallows_others(rows, delimiter)
    fault = (
        f'{name}, row {open_row}: a quotation mark (") is not closed, so the rows below would be '
        "read as one cell. Close it or remove it."
    )
    widths = tuple(len(row) for row in rows if any(cell.strip() for cell in row))
    sheet = Sheet(name, list(_filled_rows(name, rows).values()))
    return replace(sheet, widths=widths, fault=fault if open_row else "", delimiter=delimiter)


def _row_that_swallows_others(rows: list[list[str]], delimiter: str) -> int | None:
    """Two stray quotes pair up. The cell between them then holds a whole row's delimiters."""
    usual = Counter(len(row) for row in rows if len(row) > 1).most_common(1)
    for number, row in enumerate(rows if usual else (), start=1):
        for cell in (cell for cell in row if "\n" in cell):
            # Prose has a space after its commas, and seldom a number after that.
            bare = re.sub(r", (?![^,\n]*, *\d|\d)", "", cell)
            if bare.count(delimiter) >= usual[0][0] - 1:
                return number
    return None


def _workbook(data: bytes, name: str) -> list[Sheet]:
    from openpyxl import load_workbook

    try:
        _check_size(archive := zipfile.ZipFile(io.BytesIO(data)), name)
        # Programs that cannot calculate store 0 for each formula, and leave this request.
        # openpyxl reports it of every workbook.
        books = (archive.read(part) for part in archive.namelist() if part.endswith("workbook.xml"))
        entries = (entry for book in books for entry in ElementTree.fromstring(book))
        is_calculated = not any(entry.get("fullCalcOnLoad") in ("1", "true") for entry in entries)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which are not read
            values = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            layout = load_workbook(io.BytesIO(data), keep_links=False)
            return [_page(name, p, layout[p.title], is_calculated) for p in values.worksheets]
    except SimlabError:
        raise
    except Exception as error:  # openpyxl raises whatever its XML and zip readers do
        raise SimlabError(f"{name} is not a readable .xlsx workbook ({error}).") from None


def _page(file: str, values: Any, layout: Any, is_calculated: bool) -> Sheet:
    """`layout` is the same sheet with its formulas, hidden rows and merged ranges."""
    name = f"{file}, sheet '{values.title}'"
    rows = _filled_rows(name, _page_rows(values, layout, is_calculated))
    _mark_merged(rows, layout.merged_cells.ranges)
    return Sheet(
        name,
        list(rows.values()),
        title=values.title,
        hidden=values.sheet_state != "visible",
        hidden_rows=tuple(number for number in rows if layout.row_dimensions[number].hidden),
    )


def _mark_merged(rows: dict[int, list[Cell]], ranges: Iterable[Any]) -> None:
    """But not a title across a row, or a column that serves only to widen its neighbour."""
    used = {place for row in rows.values() for place, cell in enumerate(row) if cell.text}
    for merged in ranges:
        if merged.min_row not in rows or merged.min_col - 1 not in used:
            continue
        first = rows[merged.min_row][merged.min_col - 1]
        if merged.max_col > merged.min_col and "".join(texts(rows[merged.min_row])) == first.text:
            continue
        for number, column in islice(merged.cells, 1, None):
            if column - 1 in used and (row := rows.get(number)):
                row[column - 1] = Cell("", row[column - 1].where, merged_with=first)


def own_up_to_hidden_rows(name: str, rows: tuple[int, ...]) -> None:
    """They count, since a filter hides rows that nobody meant to take out."""
    named = ", ".join(map(str, rows[:_MOST_ROWS_NAMED]))
    named += f" and {len(rows) - _MOST_ROWS_NAMED} more" if rows[_MOST_ROWS_NAMED:] else ""
    if len(rows) == 1:
        notice_once(f"{name}: row {named} is hidden, but counts. To leave it out, delete it.")
    elif rows:
        notice_once(f"{name}: rows {named} are hidden, but count. To leave them out, delete them.")


def _check_size(archive: zipfile.ZipFile, name: str) -> None:
    """openpyxl has no limits, and takes a minute over a million empty rows or merged cells."""
    from openpyxl.worksheet.cell_range import CellRange

    if "content.xml" in archive.namelist() or "Index/Document.iwa" in archive.namelist():
        raise SimlabError(f"{name} is an OpenDocument or Numbers file. Save it as .xlsx or CSV.")
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise _too_large(name, f"{MAX_UNPACKED_BYTES // 10**6} MB unpacked")
    cells = 0
    for part in (part for part in archive.namelist() if re.search(r"worksheets/[^/]+xml$", part)):
        rows = 0
        for _, element in ElementTree.iterparse(archive.open(part)):
            tag = element.tag.rpartition("}")[2]
            rows += tag == "row"
            cells += tag == "c"
            if tag in ("mergeCell", "hyperlink"):
                size = CellRange(element.get("ref")).size
                cells += size["rows"] * size["columns"] - 1
            _check_limits(name, rows, cells)
            element.clear()


def _check_limits(name: str, rows: int, cells: int) -> None:
    if rows > MAX_ROWS or cells > MAX_CELLS:
        raise _too_large(name, f"{MAX_ROWS:,} rows" if rows > MAX_ROWS else f"{MAX_CELLS:,} cells")


def _too_large(name: str, limit: str) -> SimlabError:
    return SimlabError(
        f"{name} has more than the limit of {limit}. "
        "Empty formatted rows count too: copy the list into a fresh workbook."
    )


class _UncomputedFormula(str):
    pass


def _page_rows(values: Any, layout: Any, is_calculated: bool) -> Iterator[list[Any]]:
    values.reset_dimensions()  # some programs record a wrong size, which would cut the list short
    for row in values.rows:
        yield [_value(cell, layout, is_calculated) for cell in row]


def _value(cell: Any, layout: Any, is_calculated: bool) -> Any:
    if not hasattr(cell, "coordinate"):  # the file skips it
        return None
    written = layout.cell(cell.row, cell.column)
    # A formula that gave empty text has no value either, but it has that type.
    lacks_value = cell.value is None and cell.data_type != "str"
    if written.data_type == "f" and (lacks_value or (cell.value == 0 and not is_calculated)):
        return _UncomputedFormula(getattr(written.value, "text", written.value))
    return None if written.value is None else cell.value  # a merge may cover an old value


def _filled_rows(name: str, rows: Iterable[list[Any]]) -> dict[int, list[Cell]]:
    """By their numbers."""
    filled, width = {}, 0
    for number, row in enumerate(rows, start=1):
        while row and (row[-1] is None or not tidy(str(row[-1]))):
            row.pop()
        if row:
            filled[number], width = row, max(width, len(row))
        if width > MAX_COLUMNS:
            raise SimlabError(f"{name} has more than the limit of {MAX_COLUMNS} columns.")
        _check_limits(name, number, width * len(filled))
    return {
        number: [
            _cell(value, f"{name}, cell {_letters(column)}{number}")
            for column, value in enumerate(row + [None] * (width - len(row)))
        ]
        for number, row in filled.items()
    }


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def _cell(value: Any, where: str) -> Cell:
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return Cell(str(value).removesuffix(" 00:00:00"), where, A_DATE)
    if isinstance(value, _UncomputedFormula):
        return Cell(str(value), where, "a formula that has not been calculated")
    if isinstance(value, bool):
        value = str(value).upper()  # as the spreadsheet shows it
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    # Excel writes a carriage return as _x000D_.
    typed = "" if value is None else unicodedata.normalize("NFC", str(value)).replace("_x000D_", "")
    text = tidy(typed)
    if _NEARLY_ROUND.fullmatch(text):
        text = f"{float(text):.15g}"
    if _SPREADSHEET_ERROR.fullmatch(text):
        return Cell(text, where, "a spreadsheet error")
    lines = "\n".join(map(tidy, typed.splitlines())).strip()
    # Spreadsheets protect text as ="1" or with a leading apostrophe.
    text = re.sub(r'^="(.*)"$|^\'(?=[-+=@\d])', r"\1", text)
    return Cell(text, where, "", lines if "\n" in lines else "", isinstance(value, int | float))
