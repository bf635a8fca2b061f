"""What a player sets out to do on looking at the overlay, read off the kinds of its goals."""

from enum import IntEnum
from typing import Annotated

from simlab.compile.bits import bit_count, lowest_bit
from simlab.compile.chance import fraction
from simlab.compile.jit import inlined, rule
from simlab.engine.bots import Stream
from simlab.engine.records import Record
from simlab.games.woodlands.limits import MAX_ITEMS
from simlab.games.woodlands.playing.estimate import Wishes
from simlab.games.woodlands.scoring.fields import (
    EVERYWHERE,
    NOWHERE,
    Fields,
    load,
    store,
    widened,
)
from simlab.games.woodlands.scoring.sheet import (
    KEY,
    LOOT_KINDS,
    NONE,
    START,
    Counter,
    Goal,
    Scene,
    Sheet,
    Terrain,
)

#: An item may serve several goals. Aims beyond these are left to the estimate alone.
MAX_AIMS = 2 * MAX_ITEMS


class Task(IntEnum):
    #: Have the item lie wholly on the terrain.
    PLACE = 0
    #: Join it to a source through the terrain; or a field next to it; or keep the two apart.
    JOIN = 1
    COME_BESIDE = 2
    SEPARATE = 3


class Aim(Record):
    task: int
    #: An item, and a set of items.
    subject: int
    sources: int
    terrain: int
    #: To the policy.
    worth: float
    #: It is worth working on, as the layout in mind stands.
    is_missed: bool


class Aims(Record):
    count: int
    aims: Annotated[list[Aim], MAX_AIMS]
    #: Where walking costs points.
    hazards: Fields
    #: Scratch room: what reaching each item is worth.
    item_worth: Annotated[list[float], MAX_ITEMS]


@inlined
def target(scene: Scene, aim: Aim) -> Fields:
    fields = load(scene.places[aim.subject].fields)
    return widened(fields) & EVERYWHERE & ~fields if aim.task == Task.COME_BESIDE else fields


@inlined
def terrain_now(scene: Scene, aim: Aim) -> int:
    """A figure that keeps to its own ground settles whether that is path or forest."""
    if aim.terrain != Terrain.OWN:
        return aim.terrain
    figure = START if aim.sources == 1 << START else aim.subject
    return Terrain.PATH.value if scene.places[figure].anchor & scene.path else Terrain.FOREST.value


@rule
def take_aim(sheet: Sheet, scene: Scene, wishes: Wishes, aims: Aims) -> None:
    aims.count = 0
    _value_visits(sheet, scene, wishes, aims)
    _aim_to_visit(sheet, aims)
    for index in range(sheet.goal_count):
        _aim_to_lay(sheet, scene, wishes, sheet.goals[index], aims)
    hazards, items = NOWHERE, (sheet.tolls | sheet.fines) & scene.present
    while items:
        item = lowest_bit(items)
        items &= items - 1
        hazards |= scene.places[item].fields | sheet.items[item].route_fields
    store(aims.hazards, hazards)


@inlined
def _aim_to_lay(sheet: Sheet, scene: Scene, wishes: Wishes, goal: Goal, aims: Aims) -> None:
    """What the tiles alone decide: `on` and `link` goals, and any goal's condition."""
    items, best = goal.items & scene.present, 0.0
    while items:
        item = lowest_bit(items)
        items &= items - 1
        worth = _worth_of_points(sheet, scene, wishes, goal, item)
        best = max(best, worth)
        if goal.counter == Counter.ON:
            _aim_to_place(aims, item, goal.terrain, worth)
        elif goal.counter == Counter.LINK:
            hero = 1 << START | sheet.passages if goal.targets_hero else 0
            task = Task.JOIN.value if worth > 0 else Task.SEPARATE.value
            _add(aims, task, item, goal.targets | hero, goal.terrain, abs(worth))
    if goal.condition_items & scene.present:
        item = lowest_bit(goal.condition_items & scene.present)
        worth = -best if goal.condition_is_negated else best
        _aim_to_place(aims, item, goal.condition_terrain, worth)


@rule
def _add(aims: Aims, task: int, item: int, sources: int, terrain: int, worth: float) -> None:
    if worth > 0 and aims.count < MAX_AIMS:
        aim = aims.aims[aims.count]
        aim.task, aim.subject, aim.sources, aim.terrain = task, item, sources, terrain
        aim.worth, aim.is_missed = worth, False
        aims.count += 1


@rule
def _aim_to_place(aims: Aims, item: int, terrain: int, worth: float) -> None:
    """On that terrain if it pays there, and off it if it costs."""
    if terrain > Terrain.BURNS:  # print, gaps and unused tiles are no ground
        return
    if worth < 0:
        terrain = Terrain.BURNS.value if terrain == Terrain.PATH else Terrain.PATH.value
    _add(aims, Task.PLACE.value, item, 0, terrain, abs(worth))


@rule
def _worth_of_points(sheet: Sheet, scene: Scene, wishes: Wishes, goal: Goal, item: int) -> float:
    """One item's share of the most that its goal pays, or else of what it costs."""
    present, most = bit_count(goal.items & scene.present), 0
    for counted in range(1, min(present, goal.limit) + 1):
        most = max(most, goal.pays[counted] - goal.pays[0])
    points = (most or goal.pays[present] - goal.pays[0]) / present
    points += sheet.items[item].printed_points if goal.pays_printed else 0
    per_point = (wishes.points[wishes.top] - wishes.points[0]) / wishes.top
    return max(points, -wishes.top) * per_point  # a wipe-out costs no more than there is


@rule
def _value_visits(sheet: Sheet, scene: Scene, wishes: Wishes, aims: Aims) -> None:
    """An arrow or a key is also worth what it opens up."""
    for item in range(MAX_ITEMS):
        aims.item_worth[item] = 0.0
    for index in range(sheet.goal_count):
        goal = sheet.goals[index]
        has_key = goal.spends_keys and scene.held[KEY] > 0
        openers = (goal.needs | (0 if has_key else goal.supply)) & scene.present
        is_walked = goal.counter == Counter.VISIT or goal.counter == Counter.ALONG
        if not is_walked or (goal.spenders and not (openers or has_key)):
            continue
        items, best = goal.items & scene.present, 0.0
        while items:
            item = lowest_bit(items)
            items &= items - 1
            worth = _worth_of_points(sheet, scene, wishes, goal, item)
            for kind in range(LOOT_KINDS):
                worth += wishes.loot[kind] if (sheet.loot[kind] >> item) & 1 else 0.0
            aims.item_worth[item] += worth
            best = max(best, worth)
        while openers:
            aims.item_worth[lowest_bit(openers)] += best
            openers &= openers - 1


@rule
def _aim_to_visit(sheet: Sheet, aims: Aims) -> None:
    hero, terrain = 1 << START, _heros_terrain(sheet)
    for item in range(START + 1, MAX_ITEMS):
        worth = aims.item_worth[item]
        if worth <= 0:
            continue
        if (sheet.passages >> item) & 1:
            _add(aims, Task.COME_BESIDE.value, item, hero, Terrain.PATH.value, worth)
            _aim_to_place(aims, item, Terrain.FOREST.value, worth)
        elif sheet.goals[sheet.items[item].walk_goal].needs & sheet.passages:
            _add(aims, Task.JOIN.value, item, sheet.passages, Terrain.FOREST.value, worth)
        elif (sheet.streets >> item) & 1:
            _add(aims, Task.JOIN.value, item, hero, terrain, worth / 2)
            _aim_to_place(aims, item, Terrain.PATH.value, worth)
        else:
            _add(aims, Task.JOIN.value, item, hero, terrain, worth)


@inlined
def _heros_terrain(sheet: Sheet) -> int:
    """Where he may start on either ground, a goal that asks for one of them decides."""
    if not sheet.hero_keeps_medium:
        return Terrain.PATH.value
    for index in range(sheet.goal_count):
        goal = sheet.goals[index]
        if goal.condition_items == 1 << START and goal.condition_terrain <= Terrain.BURNS:
            on_path = (goal.condition_terrain == Terrain.PATH) != goal.condition_is_negated
            return Terrain.PATH.value if on_path else Terrain.FOREST.value
    return Terrain.OWN.value


@rule
def pick_a_missed_aim(aims: Aims, luck: Stream) -> int:
    """Twice the worth is four times as likely. `NONE` if none is missed."""
    chosen, total = NONE, 0.0
    for index in range(aims.count):
        if aims.aims[index].is_missed:
            weight = aims.aims[index].worth ** 2
            total += weight
            if fraction(luck) * total < weight:
                chosen = index
    return chosen
