"""A route builder's sketch: a route for every aim, and so the ground that each field should be."""

from typing import Annotated

from simlab.compile.chance import below
from simlab.compile.jit import inlined, rule
from simlab.engine.bots import Stream
from simlab.engine.records import Record
from simlab.games.woodlands.board import ROW, SIDE
from simlab.games.woodlands.playing.aims import MAX_AIMS, Aim, Aims, Task, target, terrain_now
from simlab.games.woodlands.scoring.fields import (
    EVERYWHERE,
    NOWHERE,
    Fields,
    any_of,
    first,
    flood,
    load,
    only,
    store,
    widened,
)
from simlab.games.woodlands.scoring.goals import anchors, ground
from simlab.games.woodlands.scoring.sheet import NONE, Scene, Terrain

#: A player goes up to this many steps out of his way to spare one field of the wrong ground.
_LONGEST_DETOUR = 6
#: A route that costs more steps than this is not seen.
_HORIZON = 128


class Sketch(Record):
    #: By field: what having path there is worth. Negative where there should be none.
    path_worth: Annotated[list[float], SIDE * ROW]
    #: By aim: the fields that it needs, and their terrain.
    needed: Annotated[list[Fields], MAX_AIMS]
    terrains: Annotated[list[int], MAX_AIMS]
    #: Fields that some aim needs as path, and as anything else.
    for_path: Fields
    for_forest: Fields
    #: What can be reached from the sources at each cost, as far as has been looked.
    reached: Annotated[list[Fields], _HORIZON]
    costs_known: int
    #: A step on to `easy` ground costs 1, on to `hard` ground the detour, and elsewhere twice that.
    easy: Fields
    hard: Fields
    detour: int


@rule
def draw_sketch(scene: Scene, aims: Aims, sketch: Sketch, luck: Stream) -> None:
    """Items come first, then the routes around them, then the cuts that spare those routes."""
    for field in range(SIDE * ROW):
        sketch.path_worth[field] = 0.0
    store(sketch.for_path, NOWHERE)
    store(sketch.for_forest, NOWHERE)
    sketch.detour = 2 + below(luck, _LONGEST_DETOUR - 1)
    for index in range(aims.count):
        aim = aims.aims[index]
        if aim.task == Task.PLACE:
            _pencil_in(scene, aim, sketch, index, target(scene, aim), aim.terrain)
    sources, terrain = NONE, NONE
    for index in range(aims.count):
        aim = aims.aims[index]
        if aim.task == Task.JOIN or aim.task == Task.COME_BESIDE:
            if aim.sources != sources or terrain_now(scene, aim) != terrain:
                sources, terrain = aim.sources, terrain_now(scene, aim)
                taken = sketch.for_forest if terrain == Terrain.PATH else sketch.for_path
                _set_out(scene, sketch, sources, terrain, taken | aims.hazards)
            route = _route_to(sketch, target(scene, aim), luck)
            _pencil_in(scene, aim, sketch, index, route, terrain)
    for index in range(aims.count):
        if aims.aims[index].task == Task.SEPARATE:
            _cut_off(scene, aims.aims[index], sketch, index, luck)


@rule
def _pencil_in(
    scene: Scene, aim: Aim, sketch: Sketch, index: int, fields: Fields, terrain: int
) -> None:
    sketch.terrains[index] = terrain
    store(sketch.needed[index], fields)
    aim.is_missed = bool(fields & ~ground(scene, terrain))
    marked = sketch.for_path if terrain == Terrain.PATH else sketch.for_forest
    store(marked, marked | fields)
    stress(sketch, index, aim.worth)


@rule
def stress(sketch: Sketch, index: int, worth: float) -> None:
    """Adds to the worth of the fields that an aim needs."""
    fields = load(sketch.needed[index])
    while fields:
        field = first(fields)
        fields &= ~only(field)
        sketch.path_worth[field] += worth if sketch.terrains[index] == Terrain.PATH else -worth


@rule
def _set_out(scene: Scene, sketch: Sketch, sources: int, terrain: int, shunned: Fields) -> None:
    store(sketch.easy, ground(scene, terrain) & ~shunned)
    store(sketch.hard, EVERYWHERE & ~sketch.easy & ~shunned)
    store(sketch.reached[0], anchors(scene, sources))
    sketch.costs_known = 1


@inlined
def _one_step_on(sketch: Sketch, cost: int) -> Fields:
    return widened(load(sketch.reached[cost])) if cost >= 0 else NOWHERE


@rule
def _route_to(sketch: Sketch, end: Fields, luck: Stream) -> Fields:
    """One of the cheapest routes from the sources, traced back from its end."""
    cost = 0
    while not sketch.reached[cost] & end:
        cost += 1
        if cost == _HORIZON:
            return NOWHERE
        if cost == sketch.costs_known:
            area = sketch.reached[cost - 1] | _one_step_on(sketch, cost - 1) & sketch.easy
            area |= _one_step_on(sketch, cost - sketch.detour) & sketch.hard
            area |= _one_step_on(sketch, cost - 2 * sketch.detour) & EVERYWHERE
            store(sketch.reached[cost], area)
            sketch.costs_known += 1
    route = here = any_of(sketch.reached[cost] & end, luck)
    while cost > 0:
        if here & sketch.easy:
            cost -= 1
        else:
            cost -= sketch.detour if here & sketch.hard else 2 * sketch.detour
        here = any_of(widened(here) & sketch.reached[cost], luck)
        route |= here
    return route


@rule
def _cut_off(scene: Scene, aim: Aim, sketch: Sketch, index: int, luck: Stream) -> None:
    """Picks a field on the villain's way, if he has one, and if it can one that no aim needs."""
    terrain, villain = terrain_now(scene, aim), load(scene.places[aim.subject].anchor)
    cut = NOWHERE
    if flood(villain, ground(scene, terrain)) & anchors(scene, aim.sources):
        _set_out(scene, sketch, aim.sources, terrain, ~ground(scene, terrain))
        way = _route_to(sketch, villain, luck) | villain
        spare = way & ~(sketch.for_path if terrain == Terrain.PATH else sketch.for_forest)
        cut = any_of(spare if spare else way, luck)
    other = Terrain.BURNS.value if terrain == Terrain.PATH else Terrain.PATH.value
    _pencil_in(scene, aim, sketch, index, cut, other)
