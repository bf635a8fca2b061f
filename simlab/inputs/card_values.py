"""Turns a column of a designer's list into numbers, truths or text."""

import math
import re
from collections.abc import Sequence
from decimal import Decimal

from simlab.errors import Problems
from simlab.inputs.sheets import A_DATE, Cell
from simlab.inputs.tables import PLAIN_SIGNS, heading_key, is_blank
from simlab.inputs.toml import could_be_thousands
from simlab.notices import notice

CellValue = bool | int | float | str
_NUMBER = re.compile(r"([-+]?(?:[0-9]{1,15}(?:\.[0-9]*)?|\.[0-9]+)(?:e[-+][0-9]{1,2})?) ?(%?)")
_THOUSANDS_OR_DECIMAL = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
#: What a spreadsheet's number formats add: a currency, and spaces between thousands.
_FORMATTING = re.compile(r"^[$€£¥₩] ?| ?[$€£¥₩]$|(?<=^\d) (?=\d{3}$)|(?<=^\d\d) (?=\d{3}$)")
#: 2,3 may be a list of two numbers, but not 0,5 or 2,50.
_SURELY_DECIMAL = re.compile(r"\b0,|,0|,([27]5|\d0)$|[-%€]")
_TRUE = "true wahr vrai verdadero verdadeiro vero waar yes ja oui sí ✓ ✔".split()
_FALSE = "false falsch faux falso onwaar no nein non nee ✗ ✘".split()
_OF_TEXT = re.compile(r"note|text|comment|remark|descr|effect|abilit|flavo|image|keyword|tag")


def as_number(text: str) -> int | float | None:
    """From `3`, `+3`, `2.5`, `$3` or `50%`. A whole number is an `int`, however it is written."""
    match = _NUMBER.fullmatch(_FORMATTING.sub("", text).casefold().translate(PLAIN_SIGNS))
    if not match:
        return None
    number = float(Decimal(match[1]) / (100 if match[2] else 1))
    # A spreadsheet's sums are off in the 16th digit.
    return round(number) if math.isclose(number, round(number), rel_tol=1e-15) else number


def column_values(
    heading: str, cells: list[Cell], delimiter: str, problems: Problems
) -> Sequence[CellValue]:
    """A blank is 0 among numbers, false among truths, and otherwise empty text."""
    filled = [cell for cell in cells if not is_blank(cell)]
    are_dates = len(filled) > 1 and all(cell.trouble == A_DATE for cell in filled)
    for cell in (cell for cell in filled if cell.trouble and not are_dates):
        problems.add(cell.where, f"holds {cell.trouble} ({cell.text}). Type the value itself.")
    if truths := _truths(heading, cells, problems):
        return truths
    numbers = _numbers(filled, delimiter, problems)
    words = [cell for cell in filled if cell not in numbers]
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
    for cell in (cell for cell in cells if is_numeric and cell.text.casefold() == "n/a"):
        problems.add(cell.where, f"'{cell.text}' is no number. Write 0, or what the game expects.")
    has_words = any(cell.text[:1].isalpha() for cell in cells)
    if not filled and not has_words and not _OF_TEXT.search(heading_key(heading)):
        notice(f"{cells[0].where}: '{heading}' is empty for every card, so it is 0.")
        is_numeric = True
    _notice_spellings(words)
    return [
        0 if is_numeric and is_blank(cell) else numbers.get(cell, cell.multiline or cell.text)
        for cell in cells
    ]


def _notice_spellings(words: list[Cell]) -> None:
    first: dict[str, str] = {}
    for cell in words:
        if (usual := first.setdefault(cell.text.casefold(), cell.text)) != cell.text:
            notice(f"{cell.where}: to the game, '{cell.text[:60]}' is not '{usual[:60]}'.")
            return


def _truths(heading: str, cells: list[Cell], problems: Problems) -> list[bool] | None:
    """Left as text, "no" or a FALSE beside a stray word would be true to Python."""
    words = [cell.text.casefold() for cell in cells if not is_blank(cell)]
    meanings = dict.fromkeys(_TRUE, True) | dict.fromkeys(_FALSE, False)
    if {"y", "n"} <= set(words) or set(words) == {"n"}:
        meanings |= {"y": True, "n": False}
    known = [word for word in words if word in meanings]
    if not known or (len(known) < len(words) / 2 and "false" not in known):
        return None
    if not set(known) <= {"true", "false"}:
        notice(f"The column '{heading}' is read as True and False, from words like '{known[0]}'.")
    meanings |= {"1": True, "0": False}
    for cell in (cell for cell in cells if not is_blank(cell) and not cell.trouble):
        if cell.text.casefold() not in meanings:
            problems.add(
                cell.where,
                f"'{cell.text[:60]}' is neither true nor false. Write TRUE or FALSE. If "
                f"'{heading}' is a column of text, use another word than '{known[0]}' in it.",
            )
    return [meanings.get(cell.text.casefold(), False) for cell in cells]


def _numbers(cells: list[Cell], delimiter: str, problems: Problems) -> dict[Cell, int | float]:
    """Of the cells that hold one. A workbook has no `delimiter`."""
    commas = [cell for cell in cells if "," in cell.text]
    numbers = {cell: as_number(cell.text.replace(",", ".")) for cell in cells}
    if any(numbers[cell] is None for cell in commas):  # commas part lists in this column
        numbers, commas = {cell: as_number(cell.text) for cell in cells}, []
    # Beside 800, a program would have written 1.2 and not 1.200.
    is_unpadded = any(cell.text.isdigit() for cell in cells)
    for cell in (cell for cell in cells if not cell.is_number):
        bare = _FORMATTING.sub("", cell.text)
        is_doubtful = delimiter != "," or commas or "," in bare
        is_doubtful = is_doubtful or (is_unpadded and bare.endswith("0"))
        if could_be_thousands(bare) or (is_doubtful and _THOUSANDS_OR_DECIMAL.fullmatch(bare)):
            problems.add(
                cell.where,
                f"{cell.text} could be a decimal or thousands. Write thousands without a mark, "
                "and a decimal with more or fewer than three places.",
            )
    are_decimals = any(_SURELY_DECIMAL.search(cell.text) for cell in commas)
    if commas and not are_decimals and delimiter in ("", ","):
        problems.add(
            commas[0].where,
            f"'{commas[0].text}' could be a decimal or a list. Write a decimal with a point or "
            "with two places, and a list with a space after each comma.",
        )
    return {cell: number for cell, number in numbers.items() if number is not None}
