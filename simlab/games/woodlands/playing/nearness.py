"""How near a layout is to each aim: credit for getting closer, and the fields still in the way."""

from typing import Annotated

from simlab.compile.jit import inlined, rule
from simlab.engine.records import Record
from simlab.games.woodlands.playing.aims import Aim, Aims, Task, target, terrain_now
from simlab.games.woodlands.scoring.fields import (
    EVERYWHERE,
    NOWHERE,
    Fields,
    count,
    flood,
    store,
    widened,
)
from simlab.games.woodlands.scoring.goals import anchors, ground
from simlab.games.woodlands.scoring.sheet import NONE, Scene

#: With this many fields of the wrong ground in the way, an aim gets no credit.
_OUT_OF_SIGHT = 6
#: The share of an aim's worth that is credited, by the number of such fields.
_CREDIT = tuple(0.7**lacking for lacking in range(_OUT_OF_SIGHT))


class Rings(Record):
    """What can be reached across no field of the wrong ground, across one, and so on."""

    centre: Fields
    safe: Fields
    count: int
    areas: Annotated[list[Fields], _OUT_OF_SIGHT]


class Nearness(Record):
    """Scratch room."""

    outward: Rings
    homeward: Rings


@rule
def most_credit(aims: Aims) -> float:
    worth = 0.0
    for index in range(aims.count):
        worth += aims.aims[index].worth if aims.aims[index].task != Task.SEPARATE else 0.0
    return worth


@rule
def credit_for_nearness(scene: Scene, aims: Aims, nearness: Nearness) -> float:
    """Also notes which aims are missed, among those that no one lucky tile would meet."""
    credit, sources, terrain, rings = 0.0, NONE, NONE, nearness.outward
    for index in range(aims.count):
        aim = aims.aims[index]
        if aim.task == Task.SEPARATE:
            continue
        if aim.task == Task.PLACE:
            lacking = count(target(scene, aim) & ~ground(scene, aim.terrain))
        else:
            if aim.sources != sources or terrain_now(scene, aim) != terrain:
                sources, terrain = aim.sources, terrain_now(scene, aim)
                _centre(rings, anchors(scene, sources), ground(scene, terrain) & ~aims.hazards)
            lacking = _ring_of(rings, target(scene, aim))
        takes_planning = aim.task != Task.PLACE or count(target(scene, aim)) > 1
        aim.is_missed = lacking > 0 and takes_planning
        if lacking < _OUT_OF_SIGHT:
            credit += aim.worth * _CREDIT[lacking]
    return credit


@rule
def fields_in_the_way(scene: Scene, aims: Aims, aim: Aim, nearness: Nearness) -> Fields:
    """The fields of the wrong ground on all those routes to an aim that cross the fewest."""
    outward, homeward = nearness.outward, nearness.homeward
    end, right = target(scene, aim), ground(scene, terrain_now(scene, aim))
    if aim.task == Task.PLACE:
        return end & ~right
    _centre(outward, anchors(scene, aim.sources), right & ~aims.hazards)
    _centre(homeward, end, right & ~aims.hazards)
    lacking, fields = _ring_of(outward, end), NOWHERE
    if lacking < _OUT_OF_SIGHT and _ring_of(homeward, anchors(scene, aim.sources)) == lacking:
        for ring in range(1, lacking + 1):
            fields |= outward.areas[ring] & homeward.areas[lacking + 1 - ring]
    return (fields if fields else end) & ~right & ~aims.hazards


@inlined
def _centre(rings: Rings, centre: Fields, safe: Fields) -> None:
    store(rings.centre, centre)
    store(rings.safe, safe)
    store(rings.areas[0], flood(centre, safe))
    rings.count = 1


@inlined
def _ring_of(rings: Rings, fields: Fields) -> int:
    """Rings are drawn only as far as needed, and serve all aims with the same sources."""
    for ring in range(_OUT_OF_SIGHT):
        if ring == rings.count:
            edge = (widened(rings.areas[ring - 1]) | rings.centre) & EVERYWHERE
            store(rings.areas[ring], flood(edge, rings.safe | edge))
            rings.count += 1
        if rings.areas[ring] & fields:
            return ring
    return _OUT_OF_SIGHT
