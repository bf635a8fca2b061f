"""A player's quick estimate of a layout: placement goals exactly, the walk only roughly."""

from typing import Annotated

from simlab.compile.bits import bit_count, lowest_bit
from simlab.compile.jit import inlined, rule
from simlab.engine.records import Record
from simlab.games.woodlands.board import ROW
from simlab.games.woodlands.limits import MAX_ITEMS
from simlab.games.woodlands.scoring.fields import (
    NOWHERE,
    Fields,
    count,
    flood,
    load,
    only,
    store,
    widened,
)
from simlab.games.woodlands.scoring.goals import (
    WIPE_OUT,
    all_placement_points,
    anchors,
    exposed,
    forest,
    hero_ground,
    pay,
    zone,
)
from simlab.games.woodlands.scoring.graph import items_in_play, passage_from
from simlab.games.woodlands.scoring.sheet import KEY, LOOT_KINDS, START, Scene, Sheet
from simlab.games.woodlands.scoring.walks import is_ready, stock

#: Totals above this are valued by carrying on the last step.
POINT_LEVELS = 32
#: How many hazards deep a player looks.
_DEPTH = 3
# A layout that is on the way to something gets a little credit, which guides the search.
_PER_ITEM_ON_GOOD_GROUND = 0.3
_PER_FIELD_REACHED = 0.01
_PER_POINT_BELOW_ZERO = 0.7
_PER_POINT_WIPED_OUT = 0.2


class Wishes(Record):
    """What the policy says that points and loot are worth in this chapter."""

    top: int
    points: Annotated[list[float], POINT_LEVELS]
    loot: Annotated[list[float], LOOT_KINDS]
    #: Fields with an item that should lie on path, and in forest.
    path_fields: Fields
    forest_fields: Fields


class Estimate(Record):
    points: int
    #: To the policy.
    worth: float
    #: The worth, and credit for being on the way to more.
    promise: float
    #: Scratch room: where the coach can get to from the end of each street.
    onward: Annotated[list[Fields], MAX_ITEMS]


@rule
def mark_wanted_ground(sheet: Sheet, scene: Scene, wishes: Wishes) -> None:
    unwanted = 0
    for kind in range(LOOT_KINDS):
        unwanted |= sheet.loot[kind] if wishes.loot[kind] <= 0 else 0
    store(wishes.path_fields, _fields_of(scene, sheet.want_path & sheet.overlay_items & ~unwanted))
    store(
        wishes.forest_fields, _fields_of(scene, sheet.want_forest & sheet.overlay_items & ~unwanted)
    )


@inlined
def _fields_of(scene: Scene, items: int) -> Fields:
    fields, items = NOWHERE, items & scene.present
    while items:
        fields |= scene.places[lowest_bit(items)].fields
        items &= items - 1
    return fields


@inlined
def worth_of_points(wishes: Wishes, points: int) -> float:
    if points <= wishes.top:
        return wishes.points[max(0, points)]
    last_step = wishes.points[wishes.top] - wishes.points[wishes.top - 1]
    return wishes.points[wishes.top] + last_step * (points - wishes.top)


@rule
def estimate(sheet: Sheet, scene: Scene, wishes: Wishes, out: Estimate) -> None:
    """Walks as far as is safe, then through one ring of hazards after another, while it pays."""
    in_play, medium = items_in_play(sheet, scene), hero_ground(sheet, scene)
    hazards = in_play & (sheet.tolls | sheet.fines | sheet.limited)
    area, cost = load(scene.places[START].anchor) & medium, 0
    points, loot_worth, passage = WIPE_OUT, 0.0, NOWHERE
    for _ in range(_DEPTH + 1):
        danger = _zones(sheet, scene, hazards)
        area = flood(area, medium & ~danger | area)
        way_out = passage_from(sheet, scene, in_play, area) if sheet.passages else NOWHERE
        beyond = flood(way_out, forest(scene) & ~danger) if way_out else NOWHERE
        items = in_play & ~hazards & ~(_left_behind(sheet, scene, beyond) if way_out else 0)
        gained, worth = _harvest(sheet, scene, wishes, items, area | beyond, out)
        if gained - cost + worth > points + loot_worth:
            points, loot_worth, passage = gained - cost, worth, way_out
        border = widened(area) & medium & ~area
        if not border:
            break
        opened, price = _hazards_at(sheet, scene, hazards, border)
        hazards, cost = hazards & ~opened, cost + price
    points += all_placement_points(sheet, scene, exposed(sheet, scene, area, passage))
    out.points, out.worth = max(0, points), worth_of_points(wishes, points) + loot_worth
    well_placed = count(scene.path & wishes.path_fields) + count(
        forest(scene) & wishes.forest_fields
    )
    out.promise = (
        out.worth + _PER_ITEM_ON_GOOD_GROUND * well_placed + _PER_FIELD_REACHED * count(area)
    )
    if points < WIPE_OUT // 2:
        out.promise += _PER_POINT_WIPED_OUT * max(0, points - WIPE_OUT)
    elif points < 0:
        out.promise += _PER_POINT_BELOW_ZERO * points


@inlined
def _zones(sheet: Sheet, scene: Scene, items: int) -> Fields:
    fields = NOWHERE
    while items:
        fields |= zone(sheet, scene, lowest_bit(items))
        items &= items - 1
    return fields


@inlined
def _left_behind(sheet: Sheet, scene: Scene, beyond: Fields) -> int:
    """Items that count only after the one-way passage, but do not lie beyond it."""
    left, items = 0, sheet.conditional & scene.present
    while items:
        item = lowest_bit(items)
        items &= items - 1
        if sheet.goals[sheet.items[item].walk_goal].needs & sheet.passages:
            left |= (not scene.places[item].fields & beyond) << item
    return left


@inlined
def _hazards_at(sheet: Sheet, scene: Scene, hazards: int, border: Fields) -> tuple[int, int]:
    """The cheapest hazards on those fields, and their price."""
    found, price = 0, -WIPE_OUT
    while hazards:
        item = lowest_bit(hazards)
        hazards &= hazards - 1
        if sheet.items[item].price <= price and zone(sheet, scene, item) & border:
            found = (found if sheet.items[item].price == price else 0) | 1 << item
            price = sheet.items[item].price
    return found, price


@inlined
def _harvest(
    sheet: Sheet, scene: Scene, wishes: Wishes, items: int, reach: Fields, out: Estimate
) -> tuple[int, float]:
    """The points and the worth of the loot for collecting everything there."""
    near, streets = 0, items & sheet.streets
    items &= sheet.prizes | sheet.switches
    while items:
        item = lowest_bit(items)
        items &= items - 1
        near |= bool(scene.places[item].fields & reach) << item
    near &= ~streets
    touched, waiting, points = near & ~sheet.conditional, near & sheet.conditional, 0
    worth = 0.0
    while waiting:
        item = lowest_bit(waiting)
        waiting &= waiting - 1
        goal = sheet.goals[sheet.items[item].walk_goal]
        if is_ready(goal, touched) and (not goal.spenders or stock(goal, scene, touched)):
            touched |= 1 << item
            worth -= wishes.loot[KEY] if goal.spends_keys else 0.0
    if streets:
        driven, points = _drive(sheet, scene, streets, touched, reach, out)
        touched |= driven
    goals = scene.goals & sheet.walk_goals & sheet.paying_goals
    while goals:
        goal = sheet.goals[lowest_bit(goals)]
        goals &= goals - 1
        points += pay(sheet, goal, touched & goal.items & ~sheet.tolls)
    for kind in range(LOOT_KINDS):
        worth += wishes.loot[kind] * bit_count(touched & sheet.loot[kind])
    return points, worth


@rule
def _drive(
    sheet: Sheet, scene: Scene, streets: int, touched: int, reach: Fields, out: Estimate
) -> tuple[int, int]:
    """The whole streets within reach, and the fines for those that fit into no one legal drive."""
    goal_index = sheet.items[lowest_bit(streets)].walk_goal
    if not is_ready(sheet.goals[goal_index], touched):
        return 0, 0
    boarding = anchors(scene, sheet.goals[goal_index].needs or 1 << START)
    from_boarding, driven, legal, points = _with_the_arrows(sheet, boarding, reach), 0, 0, 0
    while streets:
        index = lowest_bit(streets)
        streets &= streets - 1
        street = sheet.items[index]
        if street.route_fields & ~reach:
            continue
        driven |= 1 << index
        entrance = only(street.route[0])
        onward = _with_the_arrows(sheet, only(street.route[street.route_length - 1]), reach)
        store(out.onward[index], onward)
        fits, others = bool(entrance & from_boarding), legal
        while fits and others:
            other = lowest_bit(others)
            others &= others - 1
            fits = bool(entrance & out.onward[other] | only(sheet.items[other].route[0]) & onward)
        legal |= fits << index
        points -= 0 if fits else street.price
    return driven, points


@rule
def _with_the_arrows(sheet: Sheet, area: Fields, reach: Fields) -> Fields:
    while True:
        east, south = (area & ~sheet.wrong_way[0]) << 1, (area & ~sheet.wrong_way[1]) << ROW
        west, north = (area & ~sheet.wrong_way[2]) >> 1, (area & ~sheet.wrong_way[3]) >> ROW
        grown = (area | east | south | west | north) & reach
        if grown == area:
            return area
        area = grown
