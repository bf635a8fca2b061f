"""What a sheet may say of a chapter besides its points: gaps, the chalice, and the time."""

import re

from simlab.games.woodlands.board import SPACES
from simlab.games.woodlands.playtests.model import CHALICE, GAPS, SECONDS, ScoreSheet
from simlab.inputs.sheets import Cell
from simlab.inputs.tables import as_whole
from simlab.playtests.model import Playtests

_REACHED = dict.fromkeys(("yes", "y", "true", "reached"), 1)
_REACHED |= dict.fromkeys(("no", "n", "false", "missed"), 0)
_LONGEST = 3600
_WANTED = {
    GAPS: f"a number of gaps from 0 to {SPACES}",
    CHALICE: "yes or no, for whether the chalice was reached",
    SECONDS: "a number of seconds, such as 75 or 1:15",
}


def read_details(tests: Playtests[ScoreSheet]) -> None:
    """Nothing but a fit needs them, so what cannot be read is flagged and stops nothing."""
    for sitting in tests.sittings:
        for person in sitting.people:
            for (kind, number), cell in person.detail_cells.items():
                if number not in sitting.lines:
                    tests.flag(cell.where, f"The game has no chapter {number}. It is left out.")
                elif (value := _value(kind, cell)) is None:
                    what = f"'{cell.text[:60]}' is not {_WANTED[kind]}"
                    tests.flag(cell.where, f"{what}. It is left out.")
                else:
                    person.details[kind, number] = value
        _check_times(tests, sitting)


def _value(kind: str, cell: Cell) -> float | None:
    text = cell.text.casefold()
    if kind == CHALICE:
        return _REACHED.get(text)
    if kind == GAPS:
        gaps = as_whole(cell)
        return gaps if gaps is not None and 0 <= gaps <= SPACES else None
    if cell.trouble:
        return None
    if clock := re.fullmatch(r"([0-9]{1,2}):([0-5][0-9])", text):
        seconds = 60 * float(clock[1]) + float(clock[2])
    elif plain := re.fullmatch(r"([0-9]{1,4}(?:[.,][0-9]{1,2})?) ?(s|secs?|seconds)?", text):
        seconds = float(plain[1].replace(",", "."))
    else:
        return None
    return seconds if 0 < seconds <= _LONGEST else None


def _check_times(tests: Playtests[ScoreSheet], sitting: ScoreSheet) -> None:
    for key in ((SECONDS, number) for number in sorted(sitting.lines)):
        timed = [person for person in sitting.people if key in person.details]
        if len({person.details[key] for person in timed}) > 1:
            tests.flag(
                timed[0].detail_cells[key].where,
                f"Chapter {key[1]} has several times, but the timer is grabbed only once. They "
                "are left out.",
            )
            for person in timed:
                del person.details[key]
