"""Thinking as a route builder: pick a missed goal, sketch a route, and fit tiles to it one by one.

No change is tried at random, and the quick estimate is asked only once a route is finished.
"""

import math

from simlab.compile.chance import below
from simlab.compile.jit import inlined, rule
from simlab.engine.records import Record
from simlab.games.woodlands.board import ROW, SPACES, TILE_SIDE
from simlab.games.woodlands.playing.aims import pick_a_missed_aim
from simlab.games.woodlands.playing.estimate import estimate
from simlab.games.woodlands.playing.sketch import Sketch, draw_sketch, stress
from simlab.games.woodlands.playing.thinking import Mind, adopt_if_better
from simlab.games.woodlands.scoring.fields import only
from simlab.games.woodlands.scoring.goals import ground
from simlab.games.woodlands.scoring.laying import (
    FIRST_PLAIN_FACE,
    TURNS,
    Layout,
    TileSet,
    lay,
    lay_all,
)
from simlab.games.woodlands.scoring.sheet import NONE, Sheet

#: In layouts: to sketch a route and judge what came of it, and to try one tile in all its turns.
_EFFORT_PER_ROUTE, _EFFORT_PER_TILE = 4, 2
#: The chosen aim's fields count this many times more, so that its route may break others.
_STRESS = 3
_MOST_SETBACKS = 2


class Project(Record):
    """The route that a player is working on."""

    sketch: Sketch
    #: Thought that it still takes, in layouts. Nothing comes of it until that is spent.
    effort_left: int
    #: The layout to go back to, and how many routes have been built since without bettering it.
    fallback: Layout
    setbacks: int


@inlined
def start_afresh(project: Project, mind: Mind) -> None:
    project.fallback = mind.board.layout
    project.effort_left, project.setbacks = 0, 0


@rule
def think_in_routes(
    sheet: Sheet, tiles: TileSet, mind: Mind, project: Project, layouts: int
) -> bool:
    """True if a better plan was found."""
    improved = False
    for _ in range(layouts):
        if project.effort_left == 0:
            project.effort_left = _build_a_route(tiles, mind, project.sketch)
        project.effort_left -= 1
        if project.effort_left == 0:
            improved |= _judge(sheet, tiles, mind, project)
    return improved


@rule
def _judge(sheet: Sheet, tiles: TileSet, mind: Mind, project: Project) -> bool:
    """One route often breaks another, so a worse layout gets a few more before it is dropped."""
    estimate(sheet, mind.board.scene, mind.wishes, mind.current)
    improved = adopt_if_better(mind)
    if improved or mind.current.promise >= mind.promise:
        mind.promise, project.setbacks = mind.current.promise, 0
        project.fallback = mind.board.layout
    elif project.setbacks < _MOST_SETBACKS:
        project.setbacks += 1
    else:
        lay_all(tiles, mind.board, project.fallback)
        project.setbacks = 0
    return improved


@rule
def _build_a_route(tiles: TileSet, mind: Mind, sketch: Sketch) -> int:
    """Returns the effort, in layouts."""
    scene, effort = mind.board.scene, _EFFORT_PER_ROUTE
    draw_sketch(scene, mind.aims, sketch, mind.luck)
    chosen = pick_a_missed_aim(mind.aims, mind.luck)
    if chosen == NONE:  # whatever is still wrong, the sketch does not show it
        return effort + _fit_a_tile(tiles, mind, sketch, below(mind.luck, SPACES))
    stress(sketch, chosen, _STRESS * mind.aims.aims[chosen].worth)
    for space in range(SPACES):
        if sketch.needed[chosen] & tiles.spaces[space] & ~ground(scene, sketch.terrains[chosen]):
            effort += _fit_a_tile(tiles, mind, sketch, space)
    return effort


@rule
def _fit_a_tile(tiles: TileSet, mind: Mind, sketch: Sketch, space: int) -> int:
    """Lays the first tile that suits the sketch better, or else the next best. Returns the effort.

    A tile that lies elsewhere changes places with this one, which must then suit that space.
    """
    board = mind.board
    old = board.layout.faces[space]
    best_gain, best, best_swapped = -math.inf, old, NONE
    offset, tried = below(mind.luck, board.tile_count), 0
    while tried < board.tile_count and best_gain <= 0:
        tile = board.tiles[(offset + tried) % board.tile_count]
        tried += 1
        origin, swapped = board.space_of[tile], NONE
        if origin == NONE and old < FIRST_PLAIN_FACE:  # an enchanted tile must stay on the board
            continue
        face, gain = _best_turn(tiles, mind, sketch, tile, space)
        if origin != NONE and origin != space:
            swapped, gain_there = _best_turn(tiles, mind, sketch, old // TURNS, origin)
            gain += gain_there
        if gain > best_gain and face != old:
            best_gain, best, best_swapped = gain, face, swapped
    origin = board.space_of[best // TURNS]
    lay(tiles, board, space, best)
    if best_swapped != NONE:
        lay(tiles, board, origin, best_swapped)
    return tried * _EFFORT_PER_TILE


@rule
def _best_turn(
    tiles: TileSet, mind: Mind, sketch: Sketch, tile: int, space: int
) -> tuple[int, float]:
    """The tile's best face for that space, and how much better it suits than what lies there."""
    best, best_fit, offset = NONE, -math.inf, below(mind.luck, TURNS)
    for turns in range(TURNS):
        face = tile * TURNS + (offset + turns) % TURNS
        fit = _fit(tiles, sketch, face, space)
        if fit > best_fit:
            best, best_fit = face, fit
    return best, best_fit - _fit(tiles, sketch, mind.board.layout.faces[space], space)


@inlined
def _fit(tiles: TileSet, sketch: Sketch, face: int, space: int) -> float:
    fit, corner = 0.0, tiles.corners[space]
    for row in range(TILE_SIDE):
        for field in range(row * ROW, row * ROW + TILE_SIDE):
            if tiles.faces[face].path & only(field):
                fit += sketch.path_worth[corner + field]
    return fit
