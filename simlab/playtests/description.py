"""A playtest file as it was read, so that its owner can see that it was read rightly."""

from dataclasses import asdict
from typing import Any

from simlab.adapters.registry import find_game
from simlab.playtests.model import Playtests, shown

_MOST_GAMES_LISTED, _MOST_FLAGS_LISTED = 20, 50


def as_data(tests: Playtests) -> dict[str, Any]:
    return {
        "file": tests.file,
        "game": tests.game,
        "simulated": tests.simulated,
        "against_bots": tests.against_bots,
        "flags": [asdict(flag) for flag in tests.flags],
        "notes": tests.notes,
        "games": [
            {"game": sitting.label, "players": sitting.players, **sitting.details()}
            for sitting in tests.sittings
        ],
    }


def games_counted(count: int, noun: str = "game") -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def headline(tests: Playtests) -> str:
    games = games_counted(len(tests.sittings), "simulated game" if tests.simulated else "game")
    if tests.against_bots:
        return f"{tests.file} holds {games} of {tests.game}, from `simlab play`."
    line = f"{tests.file} holds {games} of {find_game(tests.game).title}."
    if tests.simulated:
        line += " The file calls them simulated, so they say nothing about people."
    return line


def game_lines(tests: Playtests) -> list[str]:
    lines = [
        f"  {sitting.label}: {shown(sitting.players)} players, {sitting.in_words()}"
        for sitting in tests.sittings[:_MOST_GAMES_LISTED]
    ]
    if more := len(tests.sittings) - len(lines):
        lines.append(f"  and {more:,} more, which --json lists")
    if any("?" in line for line in lines):
        lines.append("A ? is missing or left out. It never counts as 0.")
    lines += tests.notes[:_MOST_GAMES_LISTED]
    if len(tests.notes) > _MOST_GAMES_LISTED:
        lines.append("There are more such notes, which --json lists.")
    return lines


def flag_lines(tests: Playtests) -> list[str]:
    if not tests.flags:
        return ["Nothing is flagged."]
    lines = [f"- {flag.where}: {flag.what}" for flag in tests.flags[:_MOST_FLAGS_LISTED]]
    if more := len(tests.flags) - len(lines):
        lines.append(f"- and {more:,} more, which --json lists")
    return [f"Flagged: {len(tests.flags):,}.", *lines]
