"""Checks the Woodlands files that are not card lists, and draws them back."""

from pathlib import Path

from simlab.engine.game import Components, Retelling
from simlab.engine.setup import Source
from simlab.errors import SimlabError
from simlab.experiment.model import DEFAULT_SEED
from simlab.games.woodlands.board import field_name
from simlab.games.woodlands.checking import LAYOUTS_SEARCHED, RANDOM_LAYOUTS, best_layout, probe
from simlab.games.woodlands.data.chapters import (
    NO_EXPERT,
    Puzzle,
    bare_puzzle,
    find_chapter,
    printed_puzzle,
)
from simlab.games.woodlands.data.overlays import read_overlay
from simlab.games.woodlands.data.print_tables import print_remarks
from simlab.games.woodlands.data.stories import HERO, TILE_SPACE, read_story
from simlab.games.woodlands.data.tiles import ENCHANTED, read_tiles
from simlab.games.woodlands.pictures import Picture, picture_of
from simlab.games.woodlands.positions import set_up
from simlab.games.woodlands.scoring.bench import Bench
from simlab.games.woodlands.spare_overlays import spare_overlays
from simlab.games.woodlands.workspace.position_files import named_positions, placed, woodlands_with
from simlab.inputs.text import read_text
from simlab.prose import counted
from simlab.workspace.game_files import Given

_MOST_POSITIONS_DRAWN = 12


def _source(path: Path) -> Source:
    return Source(str(path), read_text(path), "supplied")


def _positions(path: Path, given: Given) -> Retelling:
    components, settings = woodlands_with(given)
    positions = named_positions(path)
    held = counted(len(positions), "valid position")
    told = Retelling([f"{path} holds {held}, for `simlab score`."])
    for position in positions:
        with placed(path, position):
            puzzle = set_up(position, components, settings).puzzle
        if len(told.boards) < _MOST_POSITIONS_DRAWN:
            told.boards.append(Picture(position.name, position.terrain, puzzle, puzzle.printed))
            told.lines += ["", position.name, *told.boards[-1].lines()]
    return told


def _tiles(path: Path, given: Given) -> Retelling:
    source = _source(path)
    tiles = read_tiles(source)
    lines = [f"{source.name} is a valid set of {len(tiles.tile)} tiles."]
    plain = range(len(ENCHANTED), len(tiles.letters))
    for title, indexes, backs in (
        ("Fronts", plain, False),
        ("Backs", plain, True),
        (f"Enchanted ({', '.join(ENCHANTED)})", range(len(ENCHANTED)), False),
    ):
        lines += ["", title, "".join(f"{tiles.letters[index]:5}" for index in indexes).rstrip()]
        lines += [
            "  ".join(tiles.grid(4 * index, backs)[row] for index in indexes) for row in range(3)
        ]
    return Retelling(lines)


def _story(path: Path, given: Given) -> Retelling:
    source = _source(path)
    story = read_story(source)
    components, settings = woodlands_with({**given, "components.stories": source.name})
    length = counted(len(story.chapters), "chapter")
    lines = [f"{source.name} is a valid story, '{story.story}', of {length}."]
    for name, chapter in story.chapters.items():
        bare_puzzle(components, settings, name, NO_EXPERT)
        about_print = _try_print_table(components, name)
        try:
            printed_puzzle(components, settings, name)
            lines.append(name)
        except SimlabError as error:  # the designer's own overlay may be yet to come
            lines.append(f"{name} cannot be played yet: {error}")
        lines += [f"  {line}" for line in about_print]
        wanted = {kind for goal in chapter.goals.values() for kind in (*goal.needs, goal.spends)}
        for goal_name, goal in chapter.goals.items():
            lines.append(f"  {goal_name}: {goal.words}")
            has_effect = goal.scores or goal.gain or goal.steals or goal.passage
            if not has_effect and wanted.isdisjoint(goal.kinds):
                lines.append("    This goal does nothing. Has it been given its points?")
    return Retelling(lines)


def _try_print_table(components: Components, name: str) -> list[str]:
    """Raises whatever `generate` would."""
    if not find_chapter(components, name).print:
        return ["It has no `print` table, so `simlab generate` cannot make its overlay."]
    if components[f"stories.{name.rpartition('-')[0]}"].origin == "supplied":
        spare_overlays(components, [name], DEFAULT_SEED)
    return print_remarks(components, name)


def _absent_kinds(puzzle: Puzzle) -> list[str]:
    """A goal about a misspelt kind would never count, and nothing else would say so."""
    own = [goal for name, goal in puzzle.goals.items() if puzzle.parts[name] == "story"]
    shown = {item.kind for item in (*puzzle.printed, *puzzle.items)} | {HERO, TILE_SPACE}
    return sorted({kind for goal in own for kind in goal.mentions} - shown)


def _linked_by_one_field(puzzle: Puzzle) -> list[str]:
    linked = {kind for goal in puzzle.goals.values() if goal.link for kind in goal.link + goal.to}
    return [
        f"{item.kind} at {field_name(item.fields[0])}"
        for item in puzzle.printed
        if item.kind in linked and len(item.fields) > 1
    ]


def _overlay(path: Path, given: Given) -> Retelling:
    source = _source(path)
    overlay = read_overlay(source)
    components, settings = woodlands_with({**given, "components.overlays": source.name})
    puzzle, tiles = (
        printed_puzzle(components, settings, overlay.chapter),
        read_tiles(components["tiles"]),
    )
    probe(puzzle, components["tiles"])
    try:
        witness = tiles.parse_layout(overlay.witness) if overlay.witness else None
    except ValueError as error:
        raise SimlabError(f"{source.name}, witness: {error}") from None
    best = best_layout(puzzle, components["tiles"], witness)
    own, bonus = puzzle.maximum(), puzzle.maximum("expert")
    maximum = own + bonus
    bench = Bench(puzzle)
    bench.set_scene(
        tiles.terrain(best.faces, puzzle.on_backs),
        absent=int(bench.sheets[0].chalices),
        gaps=best.faces.count(-1),
    )
    points = [outcome.points for outcome in bench.outcomes()]
    _, walk = bench.explain(points.index(best.points))
    title = f"{overlay.chapter}: {best.points} of {maximum}"
    picture = picture_of(title, puzzle, tiles, best.faces, puzzle.on_backs, walk)
    lines = [
        f"{source.name} is a valid overlay for {overlay.chapter}. "
        f"Its items allow at most {own} points."
    ]
    if puzzle.expert != NO_EXPERT:
        lines.append(f"The {puzzle.expert} overlay adds {bonus}, so the maximum is {maximum}.")
    if puzzle.on_backs:
        lines.append("All layouts are on the backs of the tiles.")
    if (printed := find_chapter(components, overlay.chapter).printed_max) not in (None, own):
        lines.append(f"The printed maximum is {printed}, so an item may be missing or extra.")
    if absent := _absent_kinds(puzzle):
        lines.append(f"The goals name kinds that it does not show: {', '.join(absent)}. A slip?")
    if large := _linked_by_one_field(puzzle):
        lines.append(f"A link goes by an item's first field alone: {', '.join(large)}.")
    layout = tiles.layout_text(best.faces)
    if best.points >= maximum:
        lines.append(f"Maximum reached; here is the layout: {layout}")
    else:
        lines.append(
            f"Best found in {LAYOUTS_SEARCHED:,} tries: {best.points} points, with {layout}. "
            "A better layout may exist."
        )
    lines += [
        *picture.lines(),
        f"{best.random_hits} of {RANDOM_LAYOUTS:,} random layouts score {maximum}.",
    ]
    lines.append(
        "The tiles used are "
        f"{'stand-ins' if components['tiles'].origin == 'stand-in' else 'yours'}."
    )
    return Retelling(lines, [picture])


CHECKS = {"positions": _positions, "tiles": _tiles, "story": _story, "overlay": _overlay}
