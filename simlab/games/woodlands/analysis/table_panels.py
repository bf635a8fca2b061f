"""The table of Woodlands as panels: the overlay, the landscapes and the score sheet."""

from collections.abc import Mapping, Sequence
from itertools import starmap
from typing import NamedTuple

from simlab.games.woodlands.analysis.landscape_shapes import shapes_of
from simlab.games.woodlands.data.chapters import Puzzle
from simlab.games.woodlands.pictures import KEY, Picture
from simlab.games.woodlands.rows import Played
from simlab.steps import Area, Panel, Row

_WALK_KEY = "The orange line is the walk. It keeps to its right, and ends in the ring."


class Landscape(NamedTuple):
    seat: int
    picture: Picture
    tiles: str
    #: What each goal came to.
    goals: Mapping[str, str]
    #: The seat's gems, keys and cards, once it is scored.
    holdings: Sequence[Row]


def overlay_area(puzzle: Puzzle) -> Area:
    picture = Picture(puzzle.name, (), puzzle, puzzle.printed)
    panel = Panel(puzzle.name, [_signs(picture)], shapes=shapes_of(picture))
    return Area("Overlay", [panel], key=KEY)


def landscape_area(landscapes: Sequence[Landscape]) -> Area:
    panels = [
        Panel(
            picture.title,
            [*starmap(Row, goals.items()), *holdings, _signs(picture)],
            shapes=shapes_of(picture),
            seat=seat,
        )
        for seat, picture, _, goals, holdings in landscapes
    ]
    title = "Landscapes" if len(panels) > 1 else f"Seat {landscapes[0].seat + 1}'s landscape"
    return Area(title, panels, key=f"{KEY} {_WALK_KEY}")


def _signs(picture: Picture) -> Row:
    signs = (f"{sign} = {kind.replace('_', ' ')}" for kind, sign in picture.signs.items())
    return Row("", ", ".join(signs))


def score_area(played: Played, scored: int, is_final: bool = False) -> Area:
    """With the first so many landscapes filled in, by chapter and then by seat."""
    players = played.setup.players
    seats = played.games[0].seats[:players]
    points = played.chapters[0]["points"].ravel().tolist()[:scored]
    cells = [*map(str, points), *[""] * (len(played.puzzles) * players - scored)]
    table = [["Chapter", *(f"Seat {seat + 1}" for seat in range(players))]]
    for index, puzzle in enumerate(played.puzzles):
        table.append([puzzle.name, *cells[index * players : (index + 1) * players]])
    table.append(["Chapters' sum", *(str(sum(points[seat::players])) for seat in range(players))])
    if is_final:
        table.append(["Gems", *map(str, seats["gem_points"])])
        if seats["house_points"].any():
            table.append(["House rules", *map(str, seats["house_points"])])
        table.append(["Score", *map(str, seats["score"])])
    return Area("Score sheet", [Panel("", table=table)])
