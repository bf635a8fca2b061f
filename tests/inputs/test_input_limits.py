"""Past a limit, a file is refused quickly, and the message names the limit."""

import io
import time
import zipfile

import openpyxl
import pytest

from simlab.errors import SimlabError
from simlab.workspace.check import check_file

DECK = "name,type,ingredient,numbers,copies\n"
TREASURE = "name,effect,copies\n"
LOG = "players,winner_seat,rounds\n"
FIELDS = [f"{column}{row}" for column in "ABCDEFGHI" for row in range(1, 10)]
CHAPTER = '[[chapter]]\n[chapter.goals]\ntent = { visit = "tent", points = 1 }\n'


def lines(pattern, count):
    return "".join(pattern.format(number) + "\n" for number in range(count))


def overlay(kind, count):
    return f'chapter = "red-2"\nhero = "I9"\nitems.{kind} = {FIELDS[:count]}\n'


def refusal(path):
    started = time.process_time()
    with pytest.raises(SimlabError) as caught:
        check_file(path, {})
    assert time.process_time() - started < 5
    return str(caught.value)


TOO_MUCH = {
    "copies.csv": (lambda: f"{DECK}Move,number,,1,1000000000\n", "limits of 0 to 500"),
    "digits.csv": (lambda: f"{DECK}Move,number,,1,{'9' * 5000}\n", "a number from 0 to 500"),
    "cards.csv": (lambda: DECK + lines("Move {},number,,1,251", 2), "502 cards; the limits are"),
    "kinds.csv": (lambda: DECK + lines("Move {},number,,1,0", 501), "the limit of 500"),
    "number.csv": (lambda: f"{DECK}Move,number,,13,60\n", "limits of 1 to 12"),
    "treasure.csv": (lambda: f"{TREASURE}Ruby,red_gem,201\n", "limits of 0 to 200"),
    "rows.csv": (lambda: DECK + "a,b\n" * 1_000_000, "limit of 50,000 rows"),
    "columns.csv": (lambda: "a," * 201, "limit of 200 columns"),
    "cells.csv": (lambda: ("a," * 200 + "\n") * 2501, "limit of 500,000 cells"),
    "bytes.csv": (lambda: " " * 20_000_001, "limit of 20 MB"),
    "games.csv": (lambda: LOG + "2,1,5\n" * 2001, "2,001 games; the limit is 2,000"),
    "items.toml": (lambda: overlay("green_mushroom", 49), "49 items; the limit is 48"),
    "hazards.toml": (lambda: overlay("red_mushroom", 25), "limit for exact scoring is 24"),
    "chapters.toml": (lambda: 'story = "long"\n' + CHAPTER * 11, "at most 10 items"),
    "goals.toml": (
        lambda: f'story = "a"\n{CHAPTER}' + lines('g{0} = {{ on = "k{0}", points = 1 }}', 26),
        "41 goals in all; the limit is 40",
    ),
    "sweep.toml": (
        lambda: 'game = "into-the-woods"\nsweep.rules.max_rounds = "1..9999999999"',
        "the limit is 2,000",
    ),
}


@pytest.mark.parametrize("name", TOO_MUCH)
def test_too_much_is_refused(name, tmp_path):
    make, said = TOO_MUCH[name]
    (tmp_path / name).write_text(make())
    assert said in refusal(tmp_path / name)


def formatted_workbook(path, empty_rows):
    book, plain = openpyxl.Workbook(), io.BytesIO()
    for row in (["name", "effect", "copies"], ["Ruby", "red_gem", 3]):
        book.active.append(row)
    book.save(plain)
    rows = "".join(f'<row r="{n + 3}"><c r="A{n + 3}" s="0"/></row>' for n in range(empty_rows))
    with (
        zipfile.ZipFile(plain) as old,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
    ):
        for name in old.namelist():
            xml = old.read(name).replace(b"</sheetData>", f"{rows}</sheetData>".encode())
            new.writestr(name, xml)
    return path


def test_a_million_empty_formatted_rows_are_refused(tmp_path):
    message = refusal(formatted_workbook(tmp_path / "big.xlsx", 1_000_000))
    assert "limit of 50,000 rows. Empty formatted rows count too" in message


def test_a_merge_over_whole_columns_is_refused(tmp_path):
    small, big = formatted_workbook(tmp_path / "small.xlsx", 0), tmp_path / "big.xlsx"
    merge = b'</sheetData><mergeCells><mergeCell ref="D1:F1048576"/></mergeCells>'
    with zipfile.ZipFile(small) as old, zipfile.ZipFile(big, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"</sheetData>", merge))
    assert "limit of 500,000 cells" in refusal(big)


def test_a_thousand_empty_formatted_rows_do_no_harm(tmp_path):
    checked = check_file(formatted_workbook(tmp_path / "usual.xlsx", 1000), {})
    assert checked.lines[0].endswith("treasure deck of 3 cards.")
