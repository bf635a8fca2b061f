"""The columns and values that every game's records share."""

import re
from collections.abc import Mapping, Sequence

from simlab.errors import Problems
from simlab.inputs.sheets import A_DATE, Cell
from simlab.inputs.tables import (
    COMMENTED_OUT,
    Column,
    Row,
    as_whole,
    heading_key,
    is_blank,
    is_commented,
    is_remark,
)
from simlab.inputs.totals import is_total
from simlab.notices import notice

PLAY_ID = Column("play id", ("play_id", "playid", "play_no", "play_number", "play_#"), False)
DATE = Column("date", ("day", "played_on", "play_date"), False)
#: Whichever of these a file has tell its games apart.
GAME_COLUMNS = (
    Column("game", ("game_id", "game_no", "game_number", "game_#", "playtest", "play"), False),
    Column("match", ("match_id", "match_no", "match_number", "match_#", "partie", "spiel"), False),
    Column("session", ("session_id",), False),
    Column("group", ("table",), False),
    PLAY_ID,
    DATE,
)
PLAYER_COUNT = Column(
    "players", ("player_count", "number_of_players", "num_players", "no_of_players"), False
)
PLAYER_WORDS = ("name", "player_name", "who", "person", "tester")
#: A bare Max or Min may be a name.
_SUMMARY = re.compile(
    r"((max|min|top|high|low)_|(totals?|sum|averages?|avg|mean|median|maximum|minimum|best|worst"
    r"|highest|lowest)(_|$))(possible|points|scores?|pts|possible_(points|score))?"
    r"|(points_)?possible|out_of|st(an)?d(ard)?_?dev(iation)?|durchschnitt|mittelwert"
)
_UNKNOWN = ("?", "??", "na", "#n/a", "nan", "null", "unknown", "missing", "--", "\\n")


def is_missing(cell: Cell) -> bool:
    return is_blank(cell) or cell.text.casefold() in _UNKNOWN


def is_summary(cell: Cell) -> bool:
    """Whether the label is that of a total, an average or the like, and so of nobody."""
    key = heading_key(cell.text)
    if key in ("best", "worst"):
        notice(f"{cell.where}: '{cell.text}' is taken for a summary. If it is a name, add to it.")
    return is_total(cell.text) or bool(_SUMMARY.fullmatch(key))


def whole(cell: Cell, problems: Problems, words: str = "") -> int | None:
    """`words` is a pattern for what may stand beside the number, as in `Seat 2`."""
    if is_missing(cell):
        return None
    bare = re.sub(words, "", cell.text.casefold()).strip() if words else cell.text
    number = as_whole(Cell(bare, cell.where, cell.trouble))
    if number is None or re.search("[x\u00d7]", bare.casefold()):
        found = f"holds {cell.trouble} ({cell.text[:60]})" if cell.trouble else ""
        found = found or f"'{cell.text[:60]}' is not a whole number"
        problems.add(cell.where, f"{found}. Type the number, or leave it empty if it is not known.")
        return None
    return number


def records(rows: Sequence[Row], problems: Problems) -> list[Row]:
    """Without remarks, and rows that say nothing. A row with numbers is never dropped unseen."""
    kept = []
    for row in rows:
        if not (filled := [cell for cell in row.values() if not is_missing(cell)]):
            continue
        first, *others = filled
        for cell in (row[column.name] for column in GAME_COLUMNS):
            if cell.trouble and cell.trouble != A_DATE:
                problems.add(cell.where, f"holds {cell.trouble} ({cell.text[:60]}). Name the game.")
        has_numbers = any(as_whole(cell) is not None for cell in others)
        if is_commented(first) and has_numbers:
            problems.add(first.where, f"'{first.text[:60]}' {COMMENTED_OUT}")
        elif has_numbers or first.trouble or not is_remark(first.text):
            kept.append(row)
    return kept


def filled_down(rows: Sequence[Row], columns: Sequence[str]) -> list[Row]:
    """People write a game's name once, or merge its cells, and mean it for the rows below."""
    filled: list[Row] = []
    for row in rows:
        above = {c: filled[-1][c] for c in columns if filled and row[c].text in ("", '"')}
        filled.append({**row, **above})
    return filled


def game_label(row: Mapping[str, Cell]) -> str:
    """`1`, `01` and `1.0` are one game."""

    def label(name: str, cell: Cell) -> str:
        number = None if "x" in cell.text.casefold() else as_whole(cell)
        return cell.text if number is None else f"{name} {number}"

    return ", ".join(label(c.name, row[c.name]) for c in GAME_COLUMNS if row[c.name].text)


def short(where: str) -> str:
    """A place without its file."""
    return where.rsplit(", ", 1)[-1]
