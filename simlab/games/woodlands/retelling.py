"""One game of Woodlands in words and boards, with the value of every option."""

from collections.abc import Iterator
from typing import Any

from simlab.engine.game import Retelling
from simlab.games.woodlands.board import COLOURS, field_name
from simlab.games.woodlands.data.stories import LOOT
from simlab.games.woodlands.data.tiles import read_tiles
from simlab.games.woodlands.house_retelling import house_lines, printed_chalices
from simlab.games.woodlands.pictures import laid_features, picture_of
from simlab.games.woodlands.rows import Played
from simlab.games.woodlands.scoring.bench import Bench, Result
from simlab.games.woodlands.scoring.sheet import NONE
from simlab.games.woodlands.view import Action, Effect


def retell(played: Played) -> Retelling:
    setup, game, told = played.setup, played.games[0], Retelling()
    seats = range(setup.players)
    told.lines += [f"Seat {n + 1} is {setup.lineup[game.seats[n].slot].name}." for n in seats]
    asked = (options for options in _grouped(played) if options[0].option.is_house_rule)
    house = house_lines(played, map(_decision, asked))
    for index, puzzle in enumerate(played.puzzles):
        rows = played.chapters[0, index]
        told.lines += ["", f"Chapter {puzzle.name} (at most {puzzle.maximum()} points)"]
        told.lines += [
            f"  Seat {n + 1} leads, and owes the chalice."
            for n in printed_chalices(played, index + 1)
        ]
        told.lines += house[index + 1, "before building"]
        told.lines += _decisions(played, index + 1, (Action.AIM_CARD, Action.GRAB_TIMER))
        grabber = next((n for n in seats if rows[n].grabbed_timer), None)
        who = "Nobody has" if grabber is None else f"Seat {grabber + 1} has"
        told.lines.append(f"  {who} the timer. Building ends at {rows[0].chapter_seconds:.0f} s.")
        told.lines += house[index + 1, "timer"]
        bench = Bench(puzzle)
        for seat in seats:
            _tell_board(played, index, seat, bench, told)
        told.lines += house[index + 1, "after scoring"]
        told.lines += _decisions(played, index + 1, (Action.NAME_COLOUR,))
    told.lines.append("")
    for n in seats:
        row = game.seats[n]
        result = (
            " and wins" if row.win_share == 1 else " and shares the win" if row.win_share else ""
        )
        gems = f"{row.gem_points} for gems; white gems held: {row.white_gems}"
        own = f"{row.house_points:+} by house rules; " if row.house_points else ""
        told.lines.append(f"Seat {n + 1} scores {row.score} ({own}{gems}){result}.")
    return told


def _tell_board(played: Played, index: int, seat: int, bench: Bench, told: Retelling) -> None:
    puzzle, row = played.puzzles[index], played.chapters[0, index, seat]
    tiles, faces = read_tiles(played.setup.components["tiles"]), row.layout.faces.tolist()
    effects = [effect for effect in Effect if row.afflictions >> effect & 1]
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
    taken = Result(
        int(row.points), dict(zip(LOOT, row.loot.tolist(), strict=True)), int(row.removed)
    )
    by_goal, walk = bench.explain(bench.outcomes().index(taken))
    title = f"{puzzle.name}, seat {seat + 1}: {row.points} of {puzzle.maximum()}"
    picture = picture_of(title, puzzle, tiles, faces, bool(row.side), walk)
    told.boards.append(picture)
    under = f", under: {', '.join(map(_words, effects))}" if effects else ""
    laid = tiles.layout_text(faces) + (" (backs)" if row.side else "")
    misread = f", having misread {row.misread_items} of the items" if row.misread_items else ""
    lines = [
        f"Seat {seat + 1} lays {laid}{under}; expects to score {row.believed_points}{misread}.",
        *picture.lines(),
        f"Walk: {' '.join(map(field_name, walk))}",
        *(line.strip() for line in _decisions(played, index + 1, (Action.SCORE,), seat)),
    ]
    if row.removed != NONE:
        item = puzzle.items[row.removed]
        fields = ", ".join(map(field_name, item.fields))
        lines.append(f"Immunity removes the {item.kind} at {fields}.")
    goals = ", ".join(
        f"{name} {p}" if isinstance(p, str) else f"{name} {p:+}" for name, p in by_goal.items()
    )
    loot = "".join(f"; {kind} {n:+}" for kind, n in taken.loot.items() if n)
    lines.append(f"Scores {row.points} ({goals or 'nothing reached'}){loot}.")
    for draw in played.draws[0, : played.games[0].draw_count]:
        if (draw.chapter, draw.seat) == (index + 1, seat) and not draw.depth:
            lines.append(
                f"{'Is given' if draw.is_gift else 'Draws'} {played.cards[draw.card].name}."
            )
    told.lines += ["", *(f"  {line}" for line in lines)]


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
) -> Iterator[str]:
    for options in _grouped(played):
        first = options[0]
        is_wanted = first.option.action in actions and not first.option.is_house_rule
        if is_wanted and first.chapter == chapter and seat in (None, first.seat):
            yield _decision(options)


def _decision(options: list[Any]) -> str:
    first = options[0]
    ranked = sorted(options, key=lambda choice: (not choice.chosen, -choice.value))
    best, *others = (f"{_option(choice.option)} ({choice.value:.2f})" for choice in ranked)
    when = f"At {first.seconds:.0f} s seat" if first.option.action == Action.GRAB_TIMER else "Seat"
    over = f" over: {'; '.join(others)}" if others else ""
    return f"  {when} {first.seat + 1} chooses to {best}{over}."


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
