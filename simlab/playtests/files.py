"""Works out which game and layout a playtest file holds, reads it, and audits it."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from simlab.adapters.registry import find_game, plug_ins
from simlab.engine.setup import Setup
from simlab.errors import Problems, SimlabError
from simlab.inputs.sheets import Sheet, own_up_to_hidden_rows, read_sheets
from simlab.inputs.text import fold
from simlab.playtests.against_bots.reader import holds_games_against_bots, read_games_against_bots
from simlab.playtests.exports import as_log
from simlab.playtests.model import MAX_GAMES, Playtests
from simlab.playtests.reader import HasReader, Layout, Reader

Readers = Mapping[str, Reader]


class _Record(NamedTuple):
    sheet: Sheet
    game: str
    layout: Layout
    notes: Sequence[str]


def holds_playtests(readings: list[list[Sheet]]) -> bool:
    return holds_games_against_bots(readings) or bool(_records(readings, _readers((), {}), ()))


def suggests_playtests(words: Collection[str]) -> bool:
    return any(
        word.startswith(kind.telltales) for kind in _reader_types().values() for word in words
    )


def read_playtests(
    path: Path, setups: Sequence[Setup] = (), given: Mapping[str, str] | None = None
) -> Playtests:
    """Records are judged by the `setups` that bots played, and else by the `given` settings."""
    readings = read_sheets(path)
    if holds_games_against_bots(readings):
        return read_games_against_bots(path, readings)
    readers = _readers(setups, given or {})
    tests = _read(path, readings, readers, [setup.game for setup in setups])
    readers[tests.game].audit(tests)
    counts = find_game(tests.game).possible_player_counts
    for sitting in tests.sittings:
        if sitting.players not in counts:
            tests.flag(
                sitting.where,
                f"{sitting.label} needs a player count from {min(counts)} to {max(counts)}, in a "
                "'players' column. The game is left out.",
            )
            sitting.players = None
    return tests


def _reader_types() -> Mapping[str, type[Reader]]:
    return {name: game.playtest_reader() for name, game in plug_ins(HasReader).items()}


def _readers(setups: Sequence[Setup], given: Mapping[str, str]) -> Readers:
    settings = {fold(key): value for key, value in given.items()}
    return {
        game: kind([setup for setup in setups if setup.game == game], settings)
        for game, kind in _reader_types().items()
    }


def _record(sheet: Sheet, readers: Readers, wanted: Sequence[str]) -> _Record | None:
    log = as_log(sheet, {game: find_game(game).title for game in readers}, wanted)
    claims = [
        _Record(sheet, game, layout, log.notes)
        for game, reader in readers.items()
        if log.game in (None, game) and (layout := reader.layout_of(log.sheet))
    ]
    return max(claims, key=lambda claim: claim.layout.evidence, default=None)


def _records(readings: list[list[Sheet]], readers: Readers, wanted: Sequence[str]) -> list[_Record]:
    """Of a text file's readings, the widest splits it rightly."""

    def width(records: Sequence[_Record]) -> int:
        return sum(sum(record.sheet.widths) + 1 for record in records)

    found = [
        [record for sheet in sheets if (record := _record(sheet, readers, wanted))]
        for sheets in readings
    ]
    return max(found, key=width, default=[])


def _none_found(path: Path, what: str, readers: Readers) -> str:
    forms = " ".join(reader.forms for reader in readers.values())
    return (
        f"{path} holds no {what} that simlab can find. {forms} "
        "`simlab init DIR` writes examples to playtests/."
    )


def _read(
    path: Path, readings: list[list[Sheet]], readers: Readers, wanted: Sequence[str]
) -> Playtests:
    found, problems = _records(readings, readers, wanted), Problems()
    found = [record for record in found if not record.sheet.hidden] or found
    if not found:
        fault = next((s.fault for sheets in readings for s in sheets if s.fault), "")
        raise SimlabError(fault or _none_found(path, "playtests", readers))
    if len({record.game for record in found}) > 1:
        raise SimlabError(f"{path} holds sheets of both games. Keep each game in its own file.")
    tests: Playtests = Playtests(str(path), found[0].game)
    earlier: dict[str, str] = {}
    for sheet, _, layout, notes in found:
        texts = "\n".join("\t".join(cell.text for cell in row) for row in sheet.rows)
        if earlier.setdefault(texts, sheet.title) != sheet.title:
            tests.notes.append(f"Sheet '{sheet.title}' repeats '{earlier[texts]}' and is not read.")
            continue
        own_up_to_hidden_rows(sheet.name, sheet.hidden_rows)
        tests.notes += notes
        tests.simulated |= bool(re.search(r"(?<!not )\bsimulated\b", texts.casefold()))
        for sitting in layout.read(tests, problems):
            label = f"{sheet.title}, {sitting.label}" if len(found) > 1 else sitting.label
            tests.sittings.append(replace(sitting, label=label))
    read = {record.sheet.title for record in found}
    if unread := [s.title for s in readings[0] if s.title and s.rows and s.title not in read]:
        tests.notes.append(f"Sheets that are hidden or hold no games: {', '.join(unread)}.")
    problems.raise_if_any()
    if not tests.sittings:
        raise SimlabError(_none_found(path, "games", readers))
    if (count := len(tests.sittings)) > MAX_GAMES:
        raise SimlabError(f"{path} holds {count:,} games; the limit is {MAX_GAMES:,}.")
    return tests
