"""Into the Woods play logs: a row per game, or a row per player."""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from simlab.errors import Problems
from simlab.games.into_the_woods.limits import LEVELS, MAX_PLAYERS
from simlab.games.into_the_woods.playtests.from_zero import counted_from_one
from simlab.games.into_the_woods.playtests.model import LoggedGame, Person
from simlab.inputs.sheets import Cell, Sheet
from simlab.inputs.tables import (
    PLAIN_SIGNS,
    Column,
    Row,
    find_header,
    find_table,
    has_table,
    heading_key,
    rows_of,
)
from simlab.inputs.text import fold
from simlab.playtests.cells import (
    DATE,
    GAME_COLUMNS,
    PLAY_ID,
    PLAYER_COUNT,
    PLAYER_WORDS,
    filled_down,
    game_label,
    is_missing,
    is_summary,
    records,
    short,
    whole,
)
from simlab.playtests.model import Playtests

T = TypeVar("T")
_OF_A_GAME = {
    "rounds": ("round_count", "number_of_rounds", "rounds_played"),
    "minutes": ("mins", "min", "time", "duration", "playing_time", "play_time", "duration_minutes"),
    "winner_seat": ("winning_seat", "seat_of_winner"),
    "winner_character": ("winning_character",),
    "winner_level": ("winning_level",),
    "winner": ("won", "win", "is_winner", "result", "outcome"),
}
_OF_A_PLAYER = {
    "seat": (
        *("turn_order", "order", "seat_position"),
        *("start_position", "startposition", "starting_position"),
    ),
    "player": PLAYER_WORDS,
    "character": ("animal",),
    "level": ("final_level", "end_level"),
}
_COLUMNS = (
    *GAME_COLUMNS,
    PLAYER_COUNT,
    *(Column(name, words, False) for name, words in (_OF_A_GAME | _OF_A_PLAYER).items()),
)
_YES = ("yes", "y", "true", "x", "won", "win", "winner", "w", "1", "\u2713", "\u2714")
_NO = ("no", "n", "false", "lost", "loss", "lose", "l", "0")
_UNFINISHED = ("nobody", "no winner", "unfinished", "abandoned", "capped", "stopped", "dnf")
_NUMERALS = {"i": 1, "ii": 2, "iii": 3, "iv": 4, "v": 5}
_SEAT_WORDS = r"^(seat|p) ?|(st|nd|rd|th)$"
#: Three digits after the mark could be thousands.
_MINUTES = re.compile(r"(-?[0-9]{1,6}(?:[.,](?:[0-9]{1,2}|[0-9]{4,}))?) ?(m|mins?|minutes)?")
_MOST_ROUNDS, _MOST_MINUTES = 10_000, 24 * 60


def log_columns(sheet: Sheet) -> tuple[Column, ...] | None:
    """None if the sheet is no play log. Whatever its header has is then required."""
    if not (table := find_header(sheet, _log_headings)):
        return None
    found = _log_headings(table.header)
    return tuple(Column(c.name, c.synonyms, c.name in found) for c in _COLUMNS)


def _log_headings(row: Sequence[Cell]) -> set[str]:
    """Empty if the row is no header of a play log."""
    keys = {heading_key(cell.text) for cell in row}
    found = {c.name for c in _COLUMNS if not keys.isdisjoint((c.name, *c.synonyms))}
    is_a_log = found & {"rounds", "winner_seat", "winner"} and len(found) > 1
    return found if is_a_log and "chapter" not in keys else set()


def read_log(
    sheet: Sheet, columns: Sequence[Column], tests: Playtests, problems: Problems
) -> list[LoggedGame]:
    present = {column.name for column in columns if column.required}
    table = find_table([[sheet]], columns)
    rows = [row for row in records(rows_of(table, columns), problems) if not _is_footer(row)]
    if "seat" not in present and has_table([[sheet]], [Column("position")]):
        tests.notes.append(
            "The column 'position' is not read, since it could be the finishing place. "
            "If it is the order of play, call it 'seat'."
        )
    _check_time_unit(table.header, problems)
    reader = _Rows(tests, problems, "winner_seat" if "winner_seat" in present else "winner")
    labels = {game_label(row) for row in rows} - {""}
    one_row_each = len(labels) == len(rows) > 1
    if one_row_each and "seat" in present and not present & {"winner_seat", "winner"}:
        what = "with a row per game, call the column 'winner_seat' if that is what it holds."
        problems.add(rows[0]["seat"].where, what)
    if not present & {"seat", "player"} or (one_row_each and "winner_seat" in present):
        _check_one_row_each(rows, present, problems)
        singles = counted_from_one([[row] for row in rows], reader.seat_column, tests)
        return [
            reader.game(game_label(own[0]) or f"game {n}", own) for n, own in enumerate(singles, 1)
        ]
    games: dict[str, list[Row]] = {}
    for row in filled_down(rows, [column.name for column in GAME_COLUMNS]):
        games.setdefault(fold(game_label(row)), []).append(row)
    tables = counted_from_one(list(games.values()), "winner_seat", tests)
    return [reader.table(game_label(own[0]) or "the game", own) for own in tables]


def _is_footer(row: Row) -> bool:
    labels = {heading_key(row[column.name].text) for column in GAME_COLUMNS}
    return any(map(is_summary, row.values())) or bool(labels & {"max", "min"})


def _check_time_unit(header: Sequence[Cell], problems: Problems) -> None:
    minutes = next(column for column in _COLUMNS if column.name == "minutes")
    for cell in header:
        if minutes.is_called(cell.text) and re.search(r"[(\[](h|s)", cell.text.casefold()):
            problems.add(cell.where, f"'{cell.text}' is not in minutes. Convert the column.")


def _check_one_row_each(rows: Sequence[Row], present: set[str], problems: Problems) -> None:
    seen: dict[str, Row] = {}
    number = PLAY_ID.name if PLAY_ID.name in present else "game"
    for row in rows:
        if row[number].text and (first := seen.setdefault(fold(game_label(row)), row)) is not row:
            problems.add(
                row[number].where,
                f"{game_label(row)} is also in {short(first[number].where)}. Number each game "
                "differently or, for a row per player, add a 'seat' column.",
            )


class _Rows:
    def __init__(self, tests: Playtests, problems: Problems, seat_column: str) -> None:
        self.tests, self.problems = tests, problems
        #: Where a row per game has the winner's seat.
        self.seat_column = seat_column

    def game(self, label: str, rows: Sequence[Row], per_player: bool = False) -> LoggedGame:
        """What is said of the game as a whole."""

        def cells(*names: str) -> list[Cell]:
            return [row[name] for row in rows for name in names[: 1 if per_player else None]]

        sitting = LoggedGame(label, next(cell.where for cell in rows[0].values() if cell.text))
        sitting.players = self._agreed(cells("players"), self._players)
        sitting.players = sitting.players or (len(rows) if per_player else None)
        sitting.rounds = self._agreed(cells("rounds"), self._rounds)
        sitting.minutes = self._agreed(cells("minutes"), self._minutes)
        outcomes = [row[name] for row in rows for name in ("winner_seat", "winner")]
        stopped = _UNFINISHED if per_player else ("none", *_UNFINISHED)
        sitting.finished = not any(cell.text.casefold() in stopped for cell in outcomes)
        seats = cells("winner_seat" if per_player else self.seat_column)
        if sitting.finished:
            most = sitting.players or MAX_PLAYERS
            sitting.winner_seat = self._agreed(seats, lambda cell: self._seat(cell, most))
            sitting.winner_level = self._agreed(cells("winner_level", "level"), self._level)
            sitting.winner_character = self._agreed(cells("winner_character", "character"), _name)
        return sitting

    def table(self, label: str, rows: Sequence[Row]) -> LoggedGame:
        """A game with a row per player."""
        sitting = self.game(label, rows, per_player=True)
        if len(rows) > min(MAX_PLAYERS, sitting.players or 0):
            self.problems.add(
                sitting.where,
                f"{label} has {len(rows)} rows, more than it has players. Give each game its own "
                "entry in a 'game' column.",
            )
            return sitting
        is_counted = any(not is_missing(row["players"]) for row in rows)
        most = sitting.players if is_counted else None
        seats = [self._seat(row["seat"], most or MAX_PLAYERS) for row in rows]
        if not is_counted and (last := max(seat or 0 for seat in seats)) > len(rows):
            what = f"{label} has a seat {last} but only {len(rows)} of its rows."
            self.tests.flag(sitting.where, f"{what} Add the others, or correct the seat.")
            sitting.players = None
        for index, seat in enumerate(seats):
            if seat and seat in seats[:index]:
                what = f"seat {seat} is taken twice in {label}. Correct it, or tell games apart."
                self.problems.add(rows[index]["seat"].where, what)
        wins = self._wins(rows, seats, sitting.winner_seat) if sitting.finished else []
        for index, row in enumerate(rows):
            name = row["player"].text or f"seat {seats[index] or '?'}"
            person = Person(
                name, character=_name(row["character"]), level=self._level(row["level"])
            )
            sitting.people.append(person)
        is_numbered = any(rows[0][c.name].text for c in GAME_COLUMNS if c is not DATE)
        if wins.count(True) > 1 and not is_numbered:
            self.problems.add(
                sitting.where,
                f"{label} has several winners, so it may be several games. Give each game its own "
                "entry in a 'game' column.",
            )
        elif wins.count(True) > 1:
            where = rows[wins.index(True, wins.index(True) + 1)]["winner"].where
            self.tests.flag(
                where, f"{label} has several winners, which is impossible. None is used."
            )
            sitting.winner_seat = sitting.winner_character = sitting.winner_level = None
        elif True in wins:
            winner = sitting.people[wins.index(True)]
            sitting.winner_seat = seats[wins.index(True)] or sitting.winner_seat
            sitting.winner_character = winner.character or sitting.winner_character
            sitting.winner_level = winner.level or sitting.winner_level
            for person in sitting.people:
                person.won = person is winner
        elif wins.count(False) == sitting.players and not sitting.winner_seat:
            sitting.finished = False
        return sitting

    def _wins(
        self, rows: Sequence[Row], seats: Sequence[int | None], winner_seat: int | None
    ) -> list[bool | None]:
        """The column holds a yes or no for each, or the winner's seat or name."""
        texts = [
            "" if is_missing(cell := row["winner"]) else re.sub(r"[.,]0$", "", fold(cell.text))
            for row in rows
        ]
        said, names = set(filter(None, texts)), [fold(row["player"].text) for row in rows]
        wins: list[bool | None]
        if len(said) == 1 and said <= set(names) and not min(said).isdigit():
            wins = [name in said for name in names]
        elif len(said) == 1 and said <= set(map(str, seats)) and (all(texts) or said != {"1"}):
            wins = [str(seat) in said for seat in seats]
        else:
            for row, text in zip(rows, texts, strict=True):
                if text not in ("", *_YES, *_NO):
                    what = f"cannot tell who won from '{text[:60]}'. Write yes or no."
                    self.problems.add(row["winner"].where, what)
            wins = [text in _YES if text else None for text in texts]
        if winner_seat:
            return [won or seat == winner_seat for won, seat in zip(wins, seats, strict=True)]
        return wins

    def _agreed(self, cells: Sequence[Cell], read: Callable[[Cell], T | None]) -> T | None:
        found = [(cell, value) for cell in cells if (value := read(cell)) is not None]
        for cell, value in found:
            if value != found[0][1]:
                first = found[0][0]
                what = f"says {cell.text}, and {short(first.where)} says {first.text}"
                self.tests.flag(cell.where, f"{what}, of the same game. Neither is used.")
                return None
        return found[0][1] if found else None

    def _within(self, cell: Cell, value: T | None, what: str, low: float, high: int) -> T | None:
        if isinstance(value, int | float) and not low <= value <= high:
            limits = f"it runs from {low:g} to {high:,}"
            self.tests.flag(
                cell.where, f"{what} {cell.text} is impossible: {limits}. It is left out."
            )
            return None
        return value

    def _players(self, cell: Cell) -> int | None:
        count = whole(cell, self.problems, r" ?(players|p)$")
        return self._within(cell, count, "A player count of", 2, MAX_PLAYERS)

    def _rounds(self, cell: Cell) -> int | None:
        rounds = whole(cell, self.problems, " ?rounds$")
        return self._within(cell, rounds, "A round count of", 1, _MOST_ROUNDS)

    def _seat(self, cell: Cell, players: int) -> int | None:
        if re.fullmatch(r"[^\W\d]{2}.*", cell.text) and not re.match("(?i)seat", cell.text):
            if not is_missing(cell):
                what = "is not a seat. Write the place in the order of play, from 1."
                self.problems.add(cell.where, f"'{cell.text[:60]}' {what}")
            return None
        return self._within(cell, whole(cell, self.problems, _SEAT_WORDS), "Seat", 1, players)

    def _level(self, cell: Cell) -> int | None:
        numeral = _NUMERALS.get(cell.text.casefold().removeprefix("level "))
        level = numeral or whole(cell, self.problems, "^level ")
        return self._within(cell, level, "Level", 1, LEVELS)

    def _minutes(self, cell: Cell) -> float | None:
        if is_missing(cell):
            return None
        match = _MINUTES.fullmatch(cell.text.casefold().translate(PLAIN_SIGNS))
        if cell.trouble or not match:
            what = f"'{cell.text[:60]}' is not a number of minutes. Write one, such as 35 or 12.5."
            self.problems.add(cell.where, what)
            return None
        return self._within(
            cell, float(match[1].replace(",", ".")), "A time of", 0.5, _MOST_MINUTES
        )


def _name(cell: Cell) -> str | None:
    return None if is_missing(cell) else fold(cell.text)
