"""The counters that need no walk, `on` and `link`, and what any goal pays."""

from simlab.compile.bits import bit_count, lowest_bit
from simlab.compile.jit import inlined, rule
from simlab.games.woodlands.limits import MAX_ITEMS
from simlab.games.woodlands.scoring.fields import (
    EVERYWHERE,
    NOWHERE,
    Fields,
    flood,
    load,
    only,
    store,
)
from simlab.games.woodlands.scoring.sheet import NONE, START, Counter, Goal, Scene, Sheet, Terrain

#: What a goal that zeroes the chapter pays: more than any chapter can make up for.
WIPE_OUT = -(10**6)


@inlined
def forest(scene: Scene) -> Fields:
    return EVERYWHERE & ~(scene.path | scene.brambles)


@inlined
def ground(scene: Scene, terrain: int) -> Fields:
    if terrain == Terrain.PATH:
        return load(scene.path)
    if terrain == Terrain.FOREST:
        return forest(scene)
    if terrain == Terrain.BURNS:
        return EVERYWHERE & ~scene.path
    return load(scene.printed)


@inlined
def lying_on(scene: Scene, items: int, fields: Fields) -> int:
    """Those present items that lie wholly on the fields."""
    found, items = 0, items & scene.present
    while items:
        item = lowest_bit(items)
        items &= items - 1
        found |= (not scene.places[item].fields & ~fields) << item
    return found


@inlined
def anchored_in(scene: Scene, items: int, area: Fields) -> int:
    found, items = 0, items & scene.present
    while items:
        item = lowest_bit(items)
        items &= items - 1
        found |= bool(scene.places[item].anchor & area) << item
    return found


@inlined
def anchors(scene: Scene, items: int) -> Fields:
    fields, items = NOWHERE, items & scene.present
    while items:
        fields |= scene.places[lowest_bit(items)].anchor
        items &= items - 1
    return fields


@inlined
def applies(goal: Goal, scene: Scene) -> bool:
    if goal.condition_terrain == NONE:
        return True
    met = lying_on(scene, goal.condition_items, ground(scene, goal.condition_terrain)) != 0
    return met != goal.condition_is_negated


@inlined
def pay(sheet: Sheet, goal: Goal, counted: int) -> int:
    points = goal.pays[bit_count(counted)]
    while goal.pays_printed and counted:
        points += sheet.items[lowest_bit(counted)].printed_points
        counted &= counted - 1
    return points


@rule
def _linked(goal: Goal, scene: Scene, hero: Fields, medium: Fields) -> int:
    """The items that are joined to a target other than themselves."""
    movers = anchors(scene, goal.items) & medium
    if not movers:
        return 0
    if not goal.paired and not goal.items & goal.targets:
        targets = anchors(scene, goal.targets) | (hero if goal.targets_hero else NOWHERE)
        return anchored_in(scene, goal.items, flood(targets, medium))
    counted, waiting = 0, anchored_in(scene, goal.items, movers)
    while waiting:
        area = flood(load(scene.places[lowest_bit(waiting)].anchor), medium)
        together = anchored_in(scene, waiting, area)
        waiting &= ~together
        met = anchored_in(scene, goal.targets, area)
        partners = bit_count(met) + bool(goal.targets_hero and bool(hero & area))
        if partners == 1:
            together &= ~met
        most = partners if goal.paired or partners == 0 else MAX_ITEMS
        for _ in range(min(bit_count(together), most)):
            counted |= together & -together
            together &= together - 1
    return counted


@inlined
def placed_items(goal: Goal, scene: Scene, hero: Fields) -> int:
    """The items that a goal counts, if it counts items and its condition holds."""
    if goal.counter != Counter.LINK:
        return lying_on(scene, goal.items, ground(scene, goal.terrain))
    counted = 0
    if goal.terrain != Terrain.FOREST:
        counted |= _linked(goal, scene, hero, load(scene.path))
    if goal.terrain != Terrain.PATH:
        counted |= _linked(goal, scene, hero, forest(scene))
    return counted


@inlined
def placement_points(sheet: Sheet, goal: Goal, scene: Scene, hero: Fields) -> int:
    """`hero` holds at least one field of each area where villains can get at him."""
    if not applies(goal, scene):
        return 0
    if goal.terrain == Terrain.EMPTY:
        return goal.pays[scene.gaps]
    if goal.terrain == Terrain.UNUSED:
        return goal.pays[scene.unused_tiles]
    return pay(sheet, goal, placed_items(goal, scene, hero))


@rule
def all_placement_points(sheet: Sheet, scene: Scene, hero: Fields) -> int:
    points, goals = 0, scene.goals & sheet.placement_goals
    while goals:
        points += placement_points(sheet, sheet.goals[lowest_bit(goals)], scene, hero)
        goals &= goals - 1
    return points


@inlined
def hero_ground(sheet: Sheet, scene: Scene) -> Fields:
    if sheet.hero_keeps_medium and scene.places[START].anchor & forest(scene):
        return forest(scene)
    return load(scene.path)


@inlined
def exposed(sheet: Sheet, scene: Scene, first_area: Fields, passage: Fields) -> Fields:
    """Where villains can get at the hero; `passage` is nowhere unless he took it."""
    if passage and sheet.villains_seek_final_position:
        return passage
    return first_area | passage | scene.places[START].anchor


@inlined
def zone(sheet: Sheet, scene: Scene, item: int) -> Fields:
    """An item's fields, and its line of sight up to the first field that is not path."""
    fields = load(scene.places[item].fields)
    if (sheet.sighted >> item) & 1 and fields & scene.path:
        line = sheet.items[item]
        for step in range(line.route_length):
            if not only(line.route[step]) & scene.path:
                break
            fields |= only(line.route[step])
    return fields


@rule
def set_present(sheet: Sheet, scene: Scene, items: int, yet_to_come: int) -> None:
    """`yet_to_come` are the features of enchanted tiles that may still be laid."""
    scene.present, scene.goals = items, 0
    for index in range(sheet.goal_count):
        scene.goals |= (sheet.goals[index].items & (items | yet_to_come) != 0) << index


@rule
def cover_with_print(sheet: Sheet, scene: Scene, without: int) -> None:
    printed, items = NOWHERE, sheet.overlay_items & ~without
    while items:
        item = lowest_bit(items)
        items &= items - 1
        printed |= sheet.blank.places[item].fields | sheet.items[item].route_fields
    store(scene.printed, printed)
