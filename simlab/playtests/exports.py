"""Turns what a play-logging app exports into a log of one game, with a row per player."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from simlab.errors import SimlabError
from simlab.inputs.sheets import Cell, Sheet
from simlab.inputs.tables import Column, check_rows, find_header, heading_key
from simlab.inputs.text import fold
from simlab.playtests.cells import (
    DATE,
    GAME_COLUMNS,
    PLAY_ID,
    PLAYER_WORDS,
    filled_down,
    game_label,
    is_missing,
    short,
)

_TITLE = Column("game_name", ("game_title", "title", "board_game", "boardgame", "objectname"))
#: As often the number of a game as its title.
_GAME = Column("game")
_LENGTH = Column("length", ("play_length",))
_OF_A_PLAYER = re.compile(r"(?:player|p)_?(\d{1,2})(?:_(.+))?|(.+)_(?:player|p)_?(\d{1,2})")
_WINS = ("win", "won", "winner")
_INCOMPLETE = Column("incomplete", ("is_incomplete", "incomplete_play", "abandoned", "aborted"))
_YES, _NO = ("1", "yes", "y", "true", "x"), ("0", "no", "n", "false")
#: A log with one of these may have several rows for a play.
_OF_SEVERAL_ROWS = (PLAY_ID, _GAME, Column("player", (*PLAYER_WORDS, "seat")))
_IN_BRACKETS = re.compile(r"[(\[].*?[)\]]")
#: Words that may stand beside a title without making it that of another game.
_VERSION_WORD = re.compile(r".*\d.*|proto(type)?|(play)?test|draft|version|edition|game|play|the")
_MOST_NAMED = 5
Rows = list[list[Cell]]


class Log(NamedTuple):
    sheet: Sheet
    #: The game that its titles name, if they do.
    game: str | None = None
    notes: Sequence[str] = ()


def as_log(sheet: Sheet, titles: Mapping[str, str], wanted: Sequence[str]) -> Log:
    """`titles` are by game. Where it holds several of them, `wanted` may tell which to read."""
    table = find_header(sheet, _heads)
    if table is None or sheet.fault:
        return Log(sheet)
    header, body = table.header, table.body
    rows, game, notes = _of_one_title([header, *body], titles, wanted)
    rows, more_notes = _without_incomplete_plays(_with_a_row_per_player(_with_minutes(rows)))
    notes += more_notes
    if rows == [header, *body]:
        return Log(sheet, game, notes)
    check_rows(table, len(header))
    width = len(rows[0])
    above = [(row + [Cell("", row[0].where)] * width)[:width] for row in sheet.rows[: table.at]]
    return Log(replace(sheet, rows=[*above, *rows], widths=()), game, notes)


def _place(header: Sequence[Cell], *columns: Column) -> int | None:
    places = (n for column in columns for n, c in enumerate(header) if column.is_called(c.text))
    return next(places, None)


def _heads(row: Sequence[Cell]) -> bool:
    has_wins = any(heading_key(cell.text).rpartition("_")[2] in _WINS for cell in row)
    is_a_log = has_wins or _place(row, PLAY_ID, DATE, Column("player", ("players",))) is not None
    return is_a_log and sum(bool(cell.text) for cell in row) > 2


def _renamed(rows: Rows, place: int, heading: str) -> Rows:
    header = [replace(cell, text=heading) if n == place else cell for n, cell in enumerate(rows[0])]
    return [header, *rows[1:]]


def _of_one_title(
    rows: Rows, titles: Mapping[str, str], wanted: Sequence[str]
) -> tuple[Rows, str | None, list[str]]:
    header, *body = rows
    place, play = _place(header, _TITLE, _GAME), _place(header, PLAY_ID)
    if place is None:
        return rows, None, []
    written: list[str] = []
    for row in body:  # a title may be written once, for all the rows of its play
        written.append(row[place].text or (written[-1] if written else ""))
    meant = {text: _game_called(text, titles) for text in written}
    games = {game for game in meant.values() if game}
    games = games & set(wanted) or games
    if len(games) > 1:
        raise SimlabError(
            f"{header[place].where}: the log holds plays of both games. Name a run of one with "
            "--against, or keep each game in its own file."
        )
    if not games:
        is_titles = play is not None or _TITLE.is_called(header[place].text)
        return rows, None, _working_title(header[place], written, titles) if is_titles else []
    (game,) = games
    is_kept = [meant[text] == game or not text for text in written]
    plays = {
        (text, n if play is None else row[play].text)
        for n, (row, text, kept) in enumerate(zip(body, written, is_kept, strict=True))
        if not kept and (play is None or row[play].text)
    }
    notes = []
    if others := Counter(text for text, _ in sorted(plays)):
        unit = "row" if play is None else "play"
        told = [f"{text} ({count} {unit}{'s' * (count > 1)})" for text, count in others.items()]
        notes.append(f"Other titles than {titles[game]} are left out: {_listed(told)}.")
    rows = [header, *(row for row, kept in zip(body, is_kept, strict=True) if kept)]
    tells_plays_apart = len({fold(text) for text in meant if meant[text] == game}) > 1
    return (rows if tells_plays_apart else _renamed(rows, place, "title")), game, notes


def _working_title(heading: Cell, written: Sequence[str], titles: Mapping[str, str]) -> list[str]:
    """One unknown title may be the designer's own name for the game. Gives a note on that."""
    names = {_bare(text): text for text in written if _bare(text)}
    known = " or ".join(titles.values())
    is_lookalike = any(_bare(title) in name for title in titles.values() for name in names)
    if len(names) > 1 or is_lookalike:
        raise SimlabError(
            f"{heading.where}: the log holds {_listed(list(names.values()))}, and no plays of "
            f"{known}. Keep the plays of one title, and put any addition to it in brackets."
        )
    return [f"'{name}' is taken for a working title of this game." for name in names.values()]


def _game_called(text: str, titles: Mapping[str, str]) -> str | None:
    return next((game for game, title in titles.items() if _bare(title) == _bare(text)), None)


def _bare(title: str) -> str:
    """Without additions such as "(red story)", "prototype" or "v2"."""
    words = re.findall(r"[^\W_]+", _IN_BRACKETS.sub(" ", title.casefold()))
    return " ".join(word for word in words if not _VERSION_WORD.fullmatch(word))


def _without_incomplete_plays(rows: Rows) -> tuple[Rows, list[str]]:
    """Also gives a note that names them. A mark on one row counts for its whole play."""
    header, *body = rows
    if (place := _place(header, _INCOMPLETE)) is None:
        return rows, []
    plays = _play_labels(rows)
    marked = (play for play, row in zip(plays, body, strict=True) if _is_marked(row[place]))
    if not (incomplete := list(dict.fromkeys(marked))):
        return rows, []
    kept = [row for play, row in zip(plays, body, strict=True) if play not in incomplete]
    if not any(cell.text for row in kept for cell in row):
        raise SimlabError(f"{header[place].where}: every play is marked as incomplete.")
    return [header, *kept], [f"Incomplete plays are left out: {_listed(incomplete, '; ')}."]


def _play_labels(rows: Rows) -> list[str]:
    """For each row below the header. Where nothing groups the rows, each is a play."""
    header, *body = rows
    if _place(header, *_OF_SEVERAL_ROWS) is None:
        return [short(row[0].where) for row in body]
    places = {column.name: _place(header, column) for column in GAME_COLUMNS}
    nothing = Cell("", header[0].where)
    named = [{name: nothing if n is None else row[n] for name, n in places.items()} for row in body]
    labels = map(game_label, filled_down(named, list(places)))
    return [label or short(row[0].where) for label, row in zip(labels, body, strict=True)]


def _is_marked(cell: Cell) -> bool:
    if not is_missing(cell) and cell.text.casefold() not in (*_YES, *_NO):
        raise SimlabError(
            f"{cell.where}: '{cell.text[:60]}' does not say whether the play is incomplete. "
            "Type yes or no."
        )
    return cell.text.casefold() in _YES


def _listed(names: Sequence[str], separator: str = ", ") -> str:
    more = len(names) - _MOST_NAMED
    return separator.join(names[:_MOST_NAMED]) + (f" and {more} more" if more > 0 else "")


def _with_minutes(rows: Rows) -> Rows:
    """Apps call the minutes `length`, and write 0 if nobody timed the play."""
    place = _place(rows[0], _LENGTH)
    is_an_export = _place(rows[0], PLAY_ID) is not None
    if place is None or not is_an_export or _place(rows[0], Column("minutes")) is not None:
        return rows
    if re.search(r"[(\[](?!m)", rows[0][place].text.casefold()):  # it names another unit
        return rows
    return [
        [
            replace(cell, text="") if (n, cell.text) == (place, "0") else cell
            for n, cell in enumerate(row)
        ]
        for row in _renamed(rows, place, "minutes")
    ]


def _with_a_row_per_player(rows: Rows) -> Rows:
    """From columns such as `player 2 name`, `player 2 win` or just `player 2`."""
    header, *body = rows
    players: dict[int, dict[str, int]] = defaultdict(dict)
    for place, cell in enumerate(header):
        if match := _OF_A_PLAYER.fullmatch(heading_key(cell.text)):
            players[int(match[1] or match[4])][match[2] or match[3] or "name"] = place
    fields = list(dict.fromkeys(field for own in players.values() for field in own))
    if len(players) < 2 or not (set(fields) & set(_WINS) or _names_its_winners(rows)):
        return rows
    taken = {place for own in players.values() for place in own.values()}
    shared = [place for place in range(len(header)) if place not in taken]
    headings = [*(header[place] for place in shared), *(Cell(f, header[0].where) for f in fields)]
    needs_ids = _place(header, PLAY_ID, _GAME) is None
    long = [headings + [Cell(PLAY_ID.name, header[0].where)] * needs_ids]
    for number, row in enumerate(body, start=1):
        nothing = Cell("", row[0].where)
        seats = [[row[own[f]] if f in own else nothing for f in fields] for own in players.values()]
        # Apps fill the places of absent players with zeros.
        present = [own for own in seats if any(not is_missing(c) and c.text != "0" for c in own)]
        for own in present or [[nothing] * len(fields)]:
            play = [Cell(str(number), row[0].where)] * needs_ids
            long.append([*(row[place] for place in shared), *own, *play])
    return long


def _names_its_winners(rows: Rows) -> bool:
    place = _place(rows[0], Column("winner"))
    return place is not None and any(
        row[place].text[:2].isalpha() and [c.text for c in row].count(row[place].text) > 1
        for row in rows[1:]
    )
