"""The cells of a CSV, TSV or xlsx file, each knowing where it came from."""

import csv
import datetime
import io
import re
import unicodedata
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from simlab.errors import SimlabError
from simlab.inputs.text import decode, read_bytes, tidy
from simlab.notices import notice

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
_SPREADSHEET_ERROR = re.compile(r"#(REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|SPILL!|#{2,})")
_HIDDEN_ROW = re.compile(rb'<(?:\w+:)?row(?=[^>]* hidden="(?:1|true)")[^>]* r="(\d+)"')
_WANTS_CALCULATING = re.compile(rb'fullCalcOnLoad="(1|true)"')
#: A sum that is off in the last digits, which spreadsheets do not show.
_NEARLY_ROUND = re.compile(r"(?=.{16})-?\d+\.\d*(0{9}|9{9})\d{1,2}")
_MOST_ROWS_NAMED = 10
_ZIP_SIGNATURE = b"PK\x03\x04"
_OLD_EXCEL_SIGNATURE = b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class Cell:
    text: str
    where: str
    #: Why the spreadsheet's value cannot be trusted, such as a date; empty if it can.
    trouble: str = ""


@dataclass(frozen=True)
class Sheet:
    name: str
    #: Rows that hold something, all of one width.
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


def read_sheets(path: Path) -> list[list[Sheet]]:
    """The ways to read the file: a workbook has one, a text file one per delimiter."""
    data = read_bytes(path)
    if data.startswith(_OLD_EXCEL_SIGNATURE):
        raise SimlabError(f"{path} is an old or locked Excel file. Save it as .xlsx or CSV.")
    if data.startswith(_ZIP_SIGNATURE):
        return [_workbook(data, str(path))]
    return text_sheets(decode(data, str(path)), str(path))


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
    sheet = _sheet(name, rows)
    return replace(sheet, widths=widths, fault=fault if open_row else "", delimiter=delimiter)


def _row_that_swallows_others(rows: list[list[str]], delimiter: str) -> int | None:
    """Two stray quotes pair up. The cell between them then holds a whole row's delimiters."""
    usual = Counter(len(row) for row in rows if len(row) > 1).most_common(1)
    for number, row in enumerate(rows if usual else (), start=1):
        for cell in row:
            # Prose has a space after its commas.
            marks = cell.count(delimiter) - (cell.count(", ") if delimiter == "," else 0)
            whole_row = usual[0][0] - 1 in (line.count(delimiter) for line in cell.split("\n")[1:])
            if "\n" in cell and (whole_row or marks >= usual[0][0] - 1):
                return number
    return None


def _workbook(data: bytes, name: str) -> list[Sheet]:
    import openpyxl

    try:
        _check_size(archive := zipfile.ZipFile(io.BytesIO(data)), name)
        # Programs that cannot calculate store 0 for each formula, and leave this request.
        books = (part for part in archive.namelist() if part.endswith("workbook.xml"))
        is_calculated = not any(_WANTS_CALCULATING.search(archive.read(part)) for part in books)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which are not read
            values, formulas = (
                openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=computed)
                for computed in (True, False)
            )
            return [
                _page(name, page, _page_rows(page, formulas[page.title], is_calculated))
                for page in values.worksheets
            ]
    except SimlabError:
        raise
    except Exception as error:  # openpyxl raises whatever its XML and zip readers do
        raise SimlabError(f"{name} is not a readable .xlsx workbook ({error}).") from None


def _page(name: str, page: Any, rows: Iterable[list[Any]]) -> Sheet:
    sheet = _sheet(f"{name}, sheet '{page.title}'", rows)
    with page._get_source() as xml:  # openpyxl's quick reader drops the rows' properties
        hidden = set(map(int, _HIDDEN_ROW.findall(xml.read())))
    numbers = (int(row[0].where.rpartition(" A")[2]) for row in sheet.rows)
    return replace(
        sheet,
        title=page.title,
        hidden=page.sheet_state != "visible",
        hidden_rows=tuple(number for number in numbers if number in hidden),
    )


@lru_cache(maxsize=16)  # one command may read a file several times
def own_up_to_hidden_rows(name: str, rows: tuple[int, ...]) -> None:
    """They count, since a filter hides rows that nobody meant to take out."""
    if len(rows) == 1:
        notice(f"{name}: row {rows[0]} is hidden, but counts. To leave it out, delete it.")
    elif rows:
        named = ", ".join(map(str, rows[:_MOST_ROWS_NAMED]))
        more = f" and {len(rows) - _MOST_ROWS_NAMED} more" if rows[_MOST_ROWS_NAMED:] else ""
        notice(f"{name}: rows {named}{more} are hidden, but count. To leave them out, delete them.")


def _check_size(archive: zipfile.ZipFile, name: str) -> None:
    """Counting tags takes a moment, where parsing a million empty rows takes a minute."""
    if "content.xml" in archive.namelist() or "Index/Document.iwa" in archive.namelist():
        raise SimlabError(f"{name} is an OpenDocument or Numbers file. Save it as .xlsx or CSV.")
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise _too_large(name, f"{MAX_UNPACKED_BYTES // 10**6} MB unpacked")
    cells = 0
    for member in archive.namelist():
        xml = archive.read(member) if "worksheets/" in member else b""
        cells += xml.count(b"<c ") + xml.count(b"<c>")
        if xml.count(b"<row") > MAX_ROWS:
            raise _too_large(name, f"{MAX_ROWS:,} rows")
    if cells > MAX_CELLS:
        raise _too_large(name, f"{MAX_CELLS:,} cells")


def _too_large(name: str, limit: str) -> SimlabError:
    return SimlabError(
        f"{name} has more than the limit of {limit}. "
        "Empty formatted rows count too: copy the list into a fresh workbook."
    )


class _UncomputedFormula(str):
    pass


def _page_rows(values: Any, formulas: Any, is_calculated: bool) -> Iterator[list[Any]]:
    # Some programs record a wrong sheet size, which would cut the list short.
    values.reset_dimensions()
    formulas.reset_dimensions()
    for row, written in zip(values.rows, formulas.values, strict=True):
        yield [_value(*both, is_calculated) for both in zip(row, written, strict=True)]


def _value(cell: Any, formula: Any, is_calculated: bool) -> Any:
    # A formula that gave empty text has no value either, but it has that type.
    is_uncomputed = cell.value is None and formula is not None and cell.data_type != "str"
    is_uncomputed |= not is_calculated and cell.value == 0 and formula != 0
    return _UncomputedFormula(getattr(formula, "text", formula)) if is_uncomputed else cell.value


def _sheet(name: str, rows: Iterable[list[Any]]) -> Sheet:
    filled: list[tuple[int, list[Any]]] = []
    for number, row in enumerate(rows, start=1):
        if number > MAX_ROWS:
            raise _too_large(name, f"{MAX_ROWS:,} rows")
        while row and (row[-1] is None or not str(row[-1]).strip()):
            row.pop()
        if len(row) > MAX_COLUMNS:
            raise SimlabError(f"{name} has more than the limit of {MAX_COLUMNS} columns.")
        if row:
            filled.append((number, row))
    width = max((len(row) for _, row in filled), default=0)
    if width * len(filled) > MAX_CELLS:
        raise _too_large(name, f"{MAX_CELLS:,} cells")
    return Sheet(name, [_cells(name, number, row, width) for number, row in filled])


def _cells(name: str, number: int, row: list[Any], width: int) -> list[Cell]:
    padded = row + [None] * (width - len(row))
    return [
        _cell(value, f"{name}, cell {_letters(column)}{number}")
        for column, value in enumerate(padded)
    ]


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
    text = "" if value is None else tidy(unicodedata.normalize("NFC", str(value)))
    if _NEARLY_ROUND.fullmatch(text):
        text = f"{float(text):.15g}"
    if _SPREADSHEET_ERROR.fullmatch(text):
        return Cell(text, where, "a spreadsheet error")
    # Spreadsheets protect text as ="1" or with a leading apostrophe.
    return Cell(re.sub(r'^="(.*)"$|^\'(?=[-+=@\d])', r"\1", text), where)
