"""One game of Woodlands in words and boards, with the value of every option."""

from collections.abc import Iterator
from typing import Any

from simlab.engine.game import Retelling
from simlab.games.woodlands.analysis.house_retelling import house_lines, printed_chalices
from simlab.games.woodlands.analysis.table_panels import (
    Landscape,
    landscape_area,
    overlay_area,
    score_area,
)
from simlab.games.woodlands.board import COLOURS, field_name
from simlab.games.woodlands.data.stories import LOOT
from simlab.games.woodlands.data.tiles import read_tiles
from simlab.games.woodlands.pictures import laid_features, picture_of
from simlab.games.woodlands.rows import Played
from simlab.games.woodlands.scoring.bench import Bench, Result
from simlab.games.woodlands.scoring.sheet import NONE
from simlab.games.woodlands.view import Action, Effect
from simlab.prose import counted
from simlab.steps import BLANK, ENDING, SET_UP, Choice, PageOnly, Row, Step, TextOnly, Token, Told


def retell(played: Played, with_table: bool) -> Retelling:
    seats = range(played.setup.players)
    landscapes = [
        [_landscape(played, index, seat, bench) for seat in seats]
        for index, bench in enumerate(map(Bench, played.puzzles))
    ]
    told = Retelling.of(_steps(played, landscapes, with_table))
    told.boards = [landscape.picture for chapter in landscapes for landscape in chapter]
    return told


def _steps(played: Played, landscapes: list[list[Landscape]], with_table: bool) -> Iterator[Step]:
    setup, game = played.setup, played.games[0]
    seats = range(setup.players)
    asked = (options for options in _grouped(played) if options[0].option.is_house_rule)
    house = house_lines(played, map(_decision, asked))
    players = [f"Seat {n + 1} is {setup.lineup[game.seats[n].slot].name}." for n in seats]
    yield Step(SET_UP, players, [score_area(played, 0)])
    for index, puzzle in enumerate(played.puzzles):
        chapter, name = index + 1, f"Chapter {puzzle.name} (at most {puzzle.maximum()} points)"
        told: list[Told] = [BLANK, TextOnly(name)]
        told += [
            f"  Seat {n + 1} leads, and owes the chalice."
            for n in printed_chalices(played, chapter)
        ]
        told += house[chapter, "before building"]
        told += _decisions(played, chapter, (Action.AIM_CARD, Action.GRAB_TIMER))
        told += [_timer(played.chapters[0, index]), *house[chapter, "timer"]]
        overlay = [overlay_area(puzzle)] if with_table else []
        yield Step(name, told, [*overlay, score_area(played, index * setup.players)])
        for seat, landscape in enumerate(landscapes[index]):
            drawn = [landscape_area([landscape])] if with_table else []
            sheet = score_area(played, index * setup.players + seat + 1)
            yield Step(name, list(_board_told(played, index, landscape)), [*drawn, sheet])
        told = [PageOnly("All the landscapes are scored."), *house[chapter, "after scoring"]]
        told += _decisions(played, chapter, (Action.NAME_COLOUR,))
        drawn = [landscape_area(landscapes[index])] if with_table else []
        yield Step(name, told, [*drawn, sheet])
    results = [_result(game.seats[n], n) for n in seats]
    if game.tie_broken:
        results.append("The best scores are level, so the tie-break decides.")
    scored = len(played.puzzles) * setup.players
    yield Step(ENDING, [BLANK, *results], [score_area(played, scored, is_final=True)])


def _timer(rows: Any) -> str:
    grabber = next((seat for seat, row in enumerate(rows) if row.grabbed_timer), None)
    who = "Nobody has" if grabber is None else f"Seat {grabber + 1} has"
    return f"  {who} the timer. Building ends at {rows[0].chapter_seconds:.0f} s."


def _result(row: Any, seat: int) -> str:
    result = " and wins" if row.win_share == 1 else " and shares the win" if row.win_share else ""
    gems = f"{row.gem_points} for gems; white gems held: {row.white_gems}"
    own = f"{row.house_points:+} by house rules; " if row.house_points else ""
    return f"Seat {seat + 1} scores {row.score} ({own}{gems}){result}."


def _afflictions(row: Any) -> list[Effect]:
    return [effect for effect in Effect if row.afflictions >> effect & 1]


def _loot(row: Any) -> dict[str, int]:
    return dict(zip(LOOT, row.loot.tolist(), strict=True))


def _landscape(played: Played, index: int, seat: int, bench: Bench) -> Landscape:
    puzzle, row = played.puzzles[index], played.chapters[0, index, seat]
    tiles, faces = read_tiles(played.setup.components["tiles"]), row.layout.faces.tolist()
    effects = _afflictions(row)
    handed = sum(effect >= Effect.DENSE_FOREST for effect in effects)
    bench.set_scene(
        tiles.terrain(faces, bool(row.side)),
        absent=int(row.absent),
        gaps=row.gaps,
        unused_tiles=handed - sum(tiles.face_name(face)[0] >= "W" for face in faces),
        features=laid_features(tiles, faces),
        held=row.held.tolist(),
        immune=Effect.IMMUNITY in effects,
    )
    taken = Result(int(row.points), _loot(row), int(row.removed))
    by_goal, walk = bench.explain(bench.outcomes().index(taken))
    title = f"{puzzle.name}, seat {seat + 1}: {row.points} of {puzzle.maximum()}"
    picture = picture_of(title, puzzle, tiles, faces, bool(row.side), walk)
    goals = {name: p if isinstance(p, str) else f"{p:+}" for name, p in by_goal.items()}
    return Landscape(seat, picture, tiles.layout_text(faces), goals, _holdings(played, index, seat))


def _holdings(played: Played, index: int, seat: int) -> list[Row]:
    row, chapter = played.chapters[0, index, seat], index + 1
    counts = zip(LOOT, (row.held + row.loot).tolist(), strict=True)
    pieces = [counted(n, kind.replace("_", " ")) for kind, n in counts if n and kind != "card"]
    cards = [
        Token(played.cards[draw.card].name + " (played)" * bool(0 < draw.acts_in <= chapter))
        for draw in played.draws[0, : played.games[0].draw_count]
        if draw.seat == seat and draw.chapter <= chapter
    ]
    return [
        Row("Holds", ", ".join(pieces) or "no gems or keys"),
        Row("Cards", "" if cards else "none", cards),
    ]


def _board_told(played: Played, index: int, landscape: Landscape) -> Iterator[Told]:
    seat, picture = landscape.seat, landscape.picture
    row = played.chapters[0, index, seat]
    effects = _afflictions(row)
    under = f", under: {', '.join(map(_words, effects))}" if effects else ""
    laid = landscape.tiles + (" (backs)" if row.side else "")
    misread = f", having misread {row.misread_items} of the items" if row.misread_items else ""
    yield BLANK
    yield f"  Seat {seat + 1} lays {laid}{under}; expects to score {row.believed_points}{misread}."
    yield from (TextOnly(f"  {line}") for line in picture.lines())
    yield f"  Walk: {' '.join(map(field_name, picture.walk))}"
    yield from _decisions(played, index + 1, (Action.SCORE,), seat)
    if row.removed != NONE:
        item = picture.puzzle.items[row.removed]
        yield f"  Immunity removes the {item.kind} at {', '.join(map(field_name, item.fields))}."
    goals = ", ".join(f"{name} {points}" for name, points in landscape.goals.items())
    loot = "".join(f"; {kind} {n:+}" for kind, n in _loot(row).items() if n)
    yield f"  Scores {row.points} ({goals or 'nothing reached'}){loot}."
    for draw in played.draws[0, : played.games[0].draw_count]:
        if (draw.chapter, draw.seat) == (index + 1, seat) and not draw.depth:
            yield f"  {'Is given' if draw.is_gift else 'Draws'} {played.cards[draw.card].name}."


def _words(effect: int) -> str:
    return Effect(effect).name.lower().replace("_", " ")


def _grouped(played: Played) -> list[list[Any]]:
    """The options of each decision."""
    decisions: list[list[Any]] = []
    for choice in played.choices:
        decisions += [[]] if choice.opens else []
        decisions[-1].append(choice)
    return decisions


def _decisions(
    played: Played, chapter: int, actions: tuple[Action, ...], seat: int | None = None
) -> Iterator[Choice]:
    for options in _grouped(played):
        first = options[0]
        is_wanted = first.option.action in actions and not first.option.is_house_rule
        if is_wanted and first.chapter == chapter and seat in (None, first.seat):
            yield _decision(options)


def _decision(options: list[Any]) -> Choice:
    first = options[0]
    ranked = sorted(options, key=lambda choice: (not choice.chosen, -choice.value))
    texts, values = [_option(one.option) for one in ranked], [float(one.value) for one in ranked]
    taken, *others = (f"{text} ({value:.2f})" for text, value in zip(texts, values, strict=True))
    when = f"At {first.seconds:.0f} s seat" if first.option.action == Action.GRAB_TIMER else "Seat"
    who = f"{when} {first.seat + 1} chooses to"
    over = f" over: {'; '.join(others)}" if others else ""
    slipped = values[0] < max(values)  # a slip that hits on the best option leaves no trace
    return Choice(f"  {who} {taken}{over}.", f"{who} {texts[0]}.", texts, values, 0, slipped)


def _option(option: Any) -> str:
    if option.action == Action.SCORE:
        loot = zip(LOOT, [*option.gems[: len(COLOURS)], option.keys, option.cards], strict=True)
        return f"score {option.points}" + "".join(f", {kind} {n:+}" for kind, n in loot if n)
    if option.is_house_rule:
        is_aim = option.action == Action.AIM_CARD
        return f"aim it at seat {option.target + 1}" if is_aim else f"name {COLOURS[option.colour]}"
    if option.action == Action.AIM_CARD:
        return f"play {_words(option.effect)} on seat {option.target + 1}"
    if option.action == Action.NAME_COLOUR:
        return f"have the others return a {COLOURS[option.colour]} gem"
    return "grab the timer" if option.action == Action.GRAB_TIMER else "keep building"
