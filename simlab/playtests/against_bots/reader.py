"""Reads the log, which has a row per seat and game, and sums up how the person did."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from simlab.engine.turns import MAX_SEATS
from simlab.errors import Problems, SimlabError
from simlab.inputs.sheets import Sheet
from simlab.inputs.tables import (
    Column,
    Row,
    choice,
    find_table,
    has_table,
    is_remark,
    rows_of,
    whole_number,
)
from simlab.inputs.text import fold
from simlab.playtests.against_bots.model import GameAgainstBots
from simlab.playtests.cells import is_missing
from simlab.playtests.model import Playtests
from simlab.prose import counted
from simlab.shell import command_line

YES, NO, SHARED, PERSON = "yes", "no", "shared", "person"
_HEADINGS = (
    *("game", "date", "title", "players", "rounds", "outcome"),
    *("seat", "player", "bot", "role", "won", "score", "hints", "seed", "changes"),
)
_NEEDED = ("game", "title", "players", "seat", "player", "bot", "won")
COLUMNS = tuple(Column(name, required=name in _NEEDED) for name in _HEADINGS)
_MOST_COUNTED = 1_000_000


def holds_games_against_bots(readings: list[list[Sheet]]) -> bool:
    return has_table(readings, COLUMNS)


def read_games_against_bots(path: Path, readings: list[list[Sheet]]) -> Playtests:
    problems, games = Problems(), defaultdict(list)
    for row in rows_of(find_table(readings, COLUMNS), COLUMNS):
        if not is_remark(row["game"].text):
            games[row["game"].text].append(row)
    titles = sorted({row["title"].text.casefold() for rows in games.values() for row in rows})
    if len(titles) > 1:
        raise SimlabError(f"{path} holds {' and '.join(titles)}. Keep each game in its own file.")
    sittings = [_game(f"game {label}", rows, problems) for label, rows in games.items()]
    problems.raise_if_any()
    if not sittings:
        command = command_line(["simlab", "play", "GAME", "--log", str(path)])
        raise SimlabError(f"{path} holds no games yet. `{command}` adds one.")
    notes = list(_record(sittings))
    return Playtests(str(path), titles[0], sittings, notes=notes, against_bots=True)


def _game(label: str, rows: Sequence[Row], problems: Problems) -> GameAgainstBots:
    def says(row: Row, column: str, *words: str) -> str:
        return choice(row[column], f"'{column}'", {word: word for word in words}, problems)

    def count(row: Row, column: str) -> int | None:
        cell = row[column]
        return None if is_missing(cell) else whole_number(cell, 0, _MOST_COUNTED, problems)

    first = rows[0]
    players = whole_number(first["players"], 1, MAX_SEATS, problems)
    seats = {whole_number(row["seat"], 1, players, problems): row for row in rows}
    people = [seat for seat, row in seats.items() if says(row, "bot", YES, NO) != YES]
    game = GameAgainstBots(label, first["game"].where, players)
    if not len(rows) == len(seats) == players or len(people) != 1:
        what = f"{label} needs a row for each of its {players} seats, and one person among them."
        problems.add(game.where, f"{what} If logs were joined, give each game its own number.")
        return game
    game.seat = people[0]
    game.bots = [row["player"].text for seat, row in seats.items() if seat != game.seat]
    game.winners = sorted(n for n, row in seats.items() if says(row, "won", YES, SHARED, NO) != NO)
    game.finished = fold(first["outcome"].text) != "capped"
    game.rounds, game.hints = count(first, "rounds"), count(seats[game.seat], "hints")
    game.changes = first["changes"].text
    return game


def _record(games: Sequence[GameAgainstBots]) -> Iterator[str]:
    """Tables of another size, other bots or other rules are never pooled."""
    tables = defaultdict(list)
    for game in games:
        tables[game.players, game.company, game.changes].append(game)
    for (_, company, changes), own in sorted(tables.items()):
        wins = [len(game.winners) for game in own if game.seat in game.winners]
        line = f"Playing {company}{f' and {changes}' if changes else ''}, the person won "
        line += f"{len(wins)} of {counted(len(own), 'game')}"
        if shared := len(wins) - wins.count(1):
            line += f" ({shared} with others)"
        yield f"{line}, and took hints in {sum(bool(game.hints) for game in own)}."
