"""The cells of a CSV, TSV or xlsx file, each knowing where it came from."""

import csv
import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from simlab.errors import SimlabError
from simlab.inputs.text import decode, read_bytes, tidy

MAX_ROWS = 50_000
MAX_COLUMNS = 200
MAX_UNPACKED_BYTES = 50_000_000
_DELIMITERS = ",;\t|"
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
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        try:
            readings.append([_sheet(name, reader)])
        except csv.Error as error:
            failure = SimlabError(f"{name}, line {reader.line_num}: cannot be read ({error}).")
        except SimlabError as error:
            failure = error
    if failure and not readings:
        raise failure
    return readings


def _workbook(data: bytes, name: str) -> list[Sheet]:
    import openpyxl

    try:
        members = zipfile.ZipFile(io.BytesIO(data)).infolist()
        if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
            raise SimlabError(
                f"{name} unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB. "
                "Empty formatted rows count too: copy the list into a fresh workbook."
            )
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which are not read
            values, formulas = (
                openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=computed)
                for computed in (True, False)
            )
            return [
                _sheet(f"{name}, sheet '{page.title}'", _page_rows(page, formulas[page.title]))
                for page in values.worksheets
            ]
    except SimlabError:
        raise
    except Exception as error:  # openpyxl raises whatever its XML and zip readers do
        raise SimlabError(f"{name} is not a readable .xlsx workbook ({error}).") from None


class _UncomputedFormula(str):
    pass


def _page_rows(values: Any, formulas: Any) -> Iterator[list[Any]]:
    # Some programs record a wrong sheet size, which would cut the list short.
    values.reset_dimensions()
    formulas.reset_dimensions()
    for row, written in zip(values.values, formulas.values, strict=True):
        yield [
            _UncomputedFormula(formula) if value is None and formula is not None else value
            for value, formula in zip(row, written, strict=True)
        ]


def _sheet(name: str, rows: Iterable[list[Any]]) -> Sheet:
    filled: list[tuple[int, list[Any]]] = []
    for number, row in enumerate(rows, start=1):
        if number > MAX_ROWS:
            raise SimlabError(
                f"{name} has more than the limit of {MAX_ROWS:,} rows. "
                "Empty formatted rows count too: copy the list into a fresh sheet."
            )
        while row and (row[-1] is None or not str(row[-1]).strip()):
            row.pop()
        if len(row) > MAX_COLUMNS:
            raise SimlabError(f"{name} has more than the limit of {MAX_COLUMNS} columns.")
        if row:
            filled.append((number, row))
    width = max((len(row) for _, row in filled), default=0)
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
        return Cell(str(value).removesuffix(" 00:00:00"), where, "a date")
    if isinstance(value, _UncomputedFormula):
        return Cell(str(value), where, "a formula that has not been calculated")
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = "" if value is None else tidy(str(value))
    # Spreadsheets protect text as ="1" or with a leading apostrophe.
    return Cell(re.sub(r'^="(.*)"$|^\'(?=[-+=@\d])', r"\1", text), where)
