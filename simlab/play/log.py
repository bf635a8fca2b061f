"""Adds a finished game to a log that `simlab playtests` reads."""

import csv
import datetime
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from simlab.engine.tables import Named, Optional, Rows
from simlab.errors import SimlabError
from simlab.experiment.plan import assignments
from simlab.inputs.text import read_bytes, reason
from simlab.outputs import write_atomically
from simlab.play.match import Match
from simlab.playtests.against_bots.reader import COLUMNS, NO, PERSON, SHARED, YES
from simlab.report.document import as_csv

_HEADINGS = [column.name for column in COLUMNS]


def check_log(path: Path, game: str) -> None:
    """Before the game, so that nobody plays for a result that cannot be kept."""
    if path.suffix.lower() != ".csv":
        raise SimlabError(f"A log's name must end in .csv, not '{path.name}'.")
    if others := _column(_logged(path), "title") - {game}:
        raise SimlabError(f"{path} is a log of {min(others)}. Keep each game in its own file.")
    nearest = next(place for place in (path, *path.absolute().parents) if place.exists())
    if not os.access(nearest, os.W_OK) or (nearest != path and not nearest.is_dir()):
        raise SimlabError(f"Cannot write to {path}. Choose another name for the log.")


def add_to_log(path: Path, match: Match, tables: dict[str, Rows], hints: int) -> int:
    """Gives the game's number there."""
    frame = pd.DataFrame(_rows(match, tables, hints), columns=_HEADINGS)
    try:
        before = _logged(path)
        taken = [int(label) for label in _column(before, "game") if label.isdecimal()]
        frame["game"] = number = max(taken, default=0) + 1
        text = as_csv(frame)
        if before:
            text = ("" if before.endswith("\n") else "\n") + text.partition("\n")[2]
        # Appending could leave half a row, which would spoil the games before it.
        write_atomically(path, (read_bytes(path) if before else b"") + text.encode())
    except (OSError, SimlabError) as error:
        cause = f"Cannot write {path}: {reason(error)}." if isinstance(error, OSError) else error
        raise SimlabError(f"{cause} Here is the game, to add by hand:\n{as_csv(frame)}") from None
    return number


def _logged(path: Path) -> str:
    """The text so far. Rows are added only to a file that is still as it was written."""
    if not path.exists():
        return ""
    try:
        text = read_bytes(path).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise SimlabError(f"{path} is not in UTF-8, so nothing can be added to it.") from None
    if text and text.splitlines()[0].replace('"', "").split(",") != _HEADINGS:
        raise SimlabError(
            f"{path} exists, and its first line is not that of a log by simlab play "
            f"({','.join(_HEADINGS)}). Choose another name."
        )
    return text


def _column(text: str, heading: str) -> set[str]:
    return {row[heading] for row in csv.DictReader(text.splitlines()) if row[heading]}


def _rows(match: Match, tables: dict[str, Rows], hints: int) -> Iterator[dict[str, Any]]:
    seats = tables["players"]
    for index, share in enumerate(seats["win_share"]):
        bot = match.bots.get(index + 1)
        yield {
            "date": datetime.date.today().isoformat(),
            "title": match.game.name,
            "players": match.players,
            "rounds": int(tables["games"]["rounds"][0]),
            "outcome": _cell(tables["games"]["outcome"], 0),
            "seat": index + 1,
            "player": bot or PERSON,
            "bot": YES if bot else NO,
            "role": _cell(seats.get("character", seats.get("side")), index),
            "won": YES if share == 1 else SHARED if share else NO,
            "score": _cell(seats.get("score"), index),
            "hints": "" if bot else hints,
            "seed": match.seed,
            "changes": assignments(match.request.settings),
        }


def _cell(column: Named | Optional | None, row: int) -> Any:
    if isinstance(column, Named):
        return column.names[column.codes[row]]
    if column is None or not column.present[row]:
        return ""
    return column.values[row]
