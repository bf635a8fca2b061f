"""Gathers the boxes of Woodlands score sheets into games."""

from collections.abc import Iterable, Sequence
from itertools import combinations

from simlab.errors import Problems
from simlab.games.woodlands.playtests.labels import CHAPTER
from simlab.games.woodlands.playtests.model import (
    DETAILS,
    GEMS,
    MAX_PLAYERS,
    SUBTOTAL,
    TOTAL,
    Person,
    Score,
    ScoreSheet,
)
from simlab.games.woodlands.playtests.score_lists import Entry
from simlab.inputs.text import fold
from simlab.playtests.cells import is_missing, short, whole


def gather(entries: Iterable[Entry], problems: Problems) -> list[ScoreSheet]:
    games: dict[tuple[str, str | None], list[Entry]] = {}
    latest: dict[str, str | None] = {}
    for entry in entries:
        # Gems and totals name no story: they belong with the chapters before them.
        story = entry.line.story or (entry.line.kind != CHAPTER and latest.get(entry.game)) or None
        latest[entry.game] = story = story or entry.story
        games.setdefault((fold(entry.game), story), []).append(entry)
    sittings = [_sitting(story, found, problems) for (_, story), found in games.items()]
    return [s for s in sittings if any(p.chapters or p.total or p.gems for p in s.people)]


def _sitting(story: str | None, entries: Sequence[Entry], problems: Problems) -> ScoreSheet:
    sitting = ScoreSheet(
        entries[0].game or story or "the game", entries[0].value.where, story=story
    )
    people: dict[str, Person] = {}
    last_chapter: dict[str, int] = {}
    seen: dict[tuple[str, str, int], str] = {}
    for entry in entries:
        name, kind, where = fold(entry.player.text), entry.line.kind, entry.value.where
        if not name:
            problems.add(entry.player.where, "the player is missing. Write a name or a number.")
            continue
        person = people.setdefault(name, Person(entry.player.text))
        number = entry.line.number or (last_chapter.get(name, 0) if kind == SUBTOTAL else 0)
        if (first := seen.setdefault((name, kind, number), where)) != where:
            problems.add(
                where,
                f"{person.name} already has this line, in {short(first)}. Give each game its own "
                "entry in a 'game' column, and each player another name.",
            )
        if kind == CHAPTER:
            last_chapter[name] = number
            sitting.lines.add(number)
        if kind in DETAILS:
            person.detail_cells |= {} if is_missing(entry.value) else {(kind, number): entry.value}
            continue
        if kind in (SUBTOTAL, TOTAL) and entry.value.text.startswith("="):
            continue  # a sum that the spreadsheet has not worked out
        if (points := whole(entry.value, problems, r" ?(points?|pts?\.?)$")) is None:
            continue
        if kind == CHAPTER:
            person.chapters[number] = Score(points, where)
        elif kind == SUBTOTAL:
            person.subtotals[number] = Score(points, where)
        elif kind == GEMS:
            person.gems = Score(points, where)
        else:
            person.total = Score(points, where)
    sitting.people = list(people.values())
    sitting.players = _player_count(sitting, entries, problems)
    return sitting


def _player_count(sitting: ScoreSheet, entries: Sequence[Entry], problems: Problems) -> int:
    cells = dict.fromkeys(entry.players for entry in entries if entry.players)
    stated = {count for cell in cells if (count := whole(cell, problems)) is not None}
    names = [person.name for person in sitting.people]
    count = max(stated, default=len(names))
    if len(stated) > 1:
        problems.add(sitting.where, f"{sitting.label} has several numbers of players. Keep one.")
    elif len(names) > min(count, MAX_PLAYERS):
        problems.add(
            sitting.where,
            f"{sitting.label} has {len(names)} players ({', '.join(names[:8])}), but room for "
            f"{min(count, MAX_PLAYERS)}. Spell each name one way, and tell games apart.",
        )
    elif not stated:
        _check_spellings(entries, problems)
    return count


def _check_spellings(entries: Sequence[Entry], problems: Problems) -> None:
    """A misspelt name would add a player, and send the game to the wrong player count."""
    own: dict[str, list[Entry]] = {}
    for entry in (entry for entry in entries if entry.player.text):
        own.setdefault(fold(entry.player.text), []).append(entry)
    for first, second in combinations(own.values(), 2):
        lines = [{(e.line.kind, e.line.number) for e in found} for found in (first, second)]
        if lines[0].isdisjoint(lines[1]):
            rare, usual = (found[0].player for found in sorted((first, second), key=len))
            problems.add(
                rare.where,
                f"'{rare.text[:60]}' and '{usual.text[:60]}' have no line in common, so they may "
                "be one player. Spell each name one way, or add a 'players' column with the count.",
            )
            return
