"""A playtest file as it was read, so that its owner can see that it was read rightly."""

from dataclasses import asdict
from typing import Any

from simlab.playtests.model import WOODLANDS, Playtests, Score, Sitting

_TITLES = {WOODLANDS: "Woodlands"}
_MOST_GAMES_LISTED, _MOST_FLAGS_LISTED = 20, 50


def _points(score: Score | None) -> int | None:
    return score.points if score else None


def _game_data(sitting: Sitting, game: str) -> dict[str, Any]:
    data: dict[str, Any] = {"game": sitting.label, "players": sitting.players}
    if game != WOODLANDS:
        keys = ("finished", "rounds", "minutes", "winner_seat", "winner_character", "winner_level")
        people = [
            {"player": p.name, "character": p.character, "level": p.level, "won": p.won}
            for p in sitting.people
        ]
        return data | {key: getattr(sitting, key) for key in keys} | {"people": people}
    scores = [
        {
            "player": person.name,
            "chapters": [_points(person.chapters.get(n)) for n in sorted(sitting.lines)],
            "gems": _points(person.gems),
            "total": _points(person.total),
        }
        for person in sitting.people
    ]
    return data | {"story": sitting.story, "people": scores}


def as_data(tests: Playtests) -> dict[str, Any]:
    return {
        "file": tests.file,
        "game": tests.game,
        "simulated": tests.simulated,
        "flags": [asdict(flag) for flag in tests.flags],
        "notes": tests.notes,
        "games": [_game_data(sitting, tests.game) for sitting in tests.sittings],
    }


def _shown(value: Any) -> str:
    return "?" if value is None else f"{value:g}" if isinstance(value, float) else str(value)


def _game_line(data: dict[str, Any]) -> str:
    start = f"  {data['game']}: {_shown(data['players'])} players"
    if "story" in data:
        scores = "; ".join(
            f"{own['player']} {' '.join(map(_shown, own['chapters']))}, "
            f"gems {_shown(own['gems'])}, total {_shown(own['total'])}"
            for own in data["people"]
        )
        return f"{start}, story {_shown(data['story'])}. {scores}"
    seat, name, level = (_shown(data[f"winner_{key}"]) for key in ("seat", "character", "level"))
    end = (
        f"won by seat {seat}, character {name}, level {level}" if data["finished"] else "no winner"
    )
    return f"{start}, {_shown(data['rounds'])} rounds, {_shown(data['minutes'])} minutes, {end}"


def headline(tests: Playtests) -> str:
    count = len(tests.sittings)
    return (
        f"{tests.file} holds {count:,} {'simulated ' * tests.simulated}game{'s' * (count != 1)} of "
        f"{_TITLES.get(tests.game, 'Into the Woods')}"
        f"{'. The file calls them simulated, so they say nothing about people' * tests.simulated}."
    )


def game_lines(tests: Playtests) -> list[str]:
    lines = [_game_line(_game_data(s, tests.game)) for s in tests.sittings[:_MOST_GAMES_LISTED]]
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
