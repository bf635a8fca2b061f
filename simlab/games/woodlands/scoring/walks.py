"""Finds every walk that no other walk beats, exactly.

Partial walks are extended cheapest first. One is dropped only when another that ends in the
same node can do everything it can, at no more cost.
"""

from typing import Annotated

from simlab.compile.bits import bit_count, lowest_bit
from simlab.compile.jit import inlined, rule
from simlab.engine.records import Record
from simlab.games.woodlands.limits import MAX_WALK_STATES, MAX_WALK_WORK
from simlab.games.woodlands.scoring.graph import Graph, Node
from simlab.games.woodlands.scoring.sheet import GREEN, KEY, NONE, YELLOW, Goal, Scene, Sheet

_INDEX_BITS = 20


class Walk(Record):
    node: int
    touched: int
    #: Tolls and fines so far, and the fines alone.
    cost: int
    fined: int
    #: Items that fined its last step.
    fined_by: int
    #: Bits by gem colour.
    stolen: int
    #: It has driven this street from its first field; its last step was against the arrow.
    driving: bool
    reversing: bool
    beaten: bool
    parent: int
    #: The next unbeaten walk that ends in the same node.
    older: int


class Walks(Record):
    count: int
    walks: Annotated[list[Walk], MAX_WALK_STATES + 1]
    #: A binary heap of walks to extend: priority, then index.
    queue: Annotated[list[int], MAX_WALK_STATES + 1]
    queued: int
    work: int


@rule
def search_walks(sheet: Sheet, scene: Scene, graph: Graph, found: Walks) -> bool:
    """False if the search outgrew its limits. It finds no walk if even the start is barred."""
    found.count = found.queued = found.work = 0
    walk = found.walks[0]
    walk.node = walk.touched = walk.cost = walk.fined = walk.fined_by = walk.stolen = 0
    walk.driving = walk.reversing = walk.beaten = False
    walk.parent = walk.older = NONE
    if graph.node_count == 0:
        found.count = 1
    elif _arrive(sheet, scene, graph.nodes[0], graph.nodes[0], walk):
        _keep(sheet, graph, found)
    while found.queued:
        parent = _pop(found)
        before = found.walks[parent]
        here = graph.nodes[before.node]
        for way in range(here.exit_count):
            if before.beaten:
                break
            found.walks[found.count] = before
            walk = found.walks[found.count]
            walk.node, walk.parent = here.exits[way], parent
            _step(sheet, here, graph.nodes[walk.node], walk)
            if _arrive(sheet, scene, here, graph.nodes[walk.node], walk):
                _keep(sheet, graph, found)
            if found.count == MAX_WALK_STATES or found.work > MAX_WALK_WORK:
                return False
    return True


@inlined
def is_ready(goal: Goal, touched: int) -> bool:
    return goal.needs == 0 or goal.needs & touched != 0


@inlined
def stock(goal: Goal, scene: Scene, touched: int) -> int:
    """Keys or arrows in hand for that goal."""
    carried_over = scene.held[KEY] if goal.spends_keys else 0
    return carried_over + bit_count(touched & goal.supply) - bit_count(touched & goal.spenders)


@inlined
def _step(sheet: Sheet, here: Node, there: Node, walk: Walk) -> None:
    """Charges for entering zones and for driving against an arrow."""
    walk.fined_by, entered = 0, there.items & ~here.items & sheet.fines
    while entered:
        item = lowest_bit(entered)
        entered &= entered - 1
        if is_ready(sheet.goals[sheet.items[item].walk_goal], walk.touched):
            _fine(walk, item, sheet.items[item].price)
    along_street = here.street != NONE and here.street == there.street
    progress = there.street_place - here.street_place if along_street else 0
    was_reversing = walk.reversing
    walk.driving, walk.reversing = walk.driving and progress == 1, False
    if progress == -1:
        street = sheet.items[here.street]
        if street.against_goal != NONE and is_ready(sheet.goals[street.against_goal], walk.touched):
            walk.reversing = there.street_place > 0  # at the first field the run is over anyway
            if not was_reversing:
                _fine(walk, here.street, street.price)


@inlined
def _fine(walk: Walk, item: int, price: int) -> None:
    walk.fined_by |= 1 << item
    walk.fined += price
    walk.cost += price


@inlined
def _arrive(sheet: Sheet, scene: Scene, origin: Node, node: Node, walk: Walk) -> bool:
    """Touches what is there: pick-ups, then what needs them, then the thief. False if barred."""
    before = walk.touched
    fresh = node.items & ~before & ~sheet.fines & ~(origin.items & sheet.entered_once)
    walk.touched |= fresh & ~sheet.conditional
    waiting = fresh & sheet.conditional
    while waiting:
        item = lowest_bit(waiting)
        waiting &= waiting - 1
        goal = sheet.goals[sheet.items[item].walk_goal]
        if is_ready(goal, walk.touched) and (not goal.spenders or stock(goal, scene, walk.touched)):
            walk.touched |= 1 << item
    new = walk.touched & ~before
    if new & sheet.thieves and not before & sheet.thieves:
        for colour in (GREEN, YELLOW):
            walk.stolen |= (
                scene.held[colour] > 0 or walk.touched & sheet.loot[colour] != 0
            ) << colour
    walk.cost += _price(sheet, new & sheet.tolls)
    if node.street != NONE:
        _drive(sheet, node, walk)
    limited = new & sheet.limited
    while limited:
        goal = sheet.goals[sheet.items[lowest_bit(limited)].walk_goal]
        limited &= ~goal.items
        if bit_count(walk.touched & goal.items) > goal.limit:
            return False
    return True


@inlined
def _drive(sheet: Sheet, node: Node, walk: Walk) -> None:
    street = sheet.items[node.street]
    if (walk.touched >> node.street) & 1:
        walk.driving = False
        return
    if node.street_place == 0:
        walk.driving = is_ready(sheet.goals[street.walk_goal], walk.touched)
    if walk.driving and node.street_place == street.route_length - 1:
        walk.touched |= 1 << node.street
        walk.driving = False


@inlined
def _price(sheet: Sheet, items: int) -> int:
    price = 0
    while items:
        price += sheet.items[lowest_bit(items)].price
        items &= items - 1
    return price


@inlined
def _beats(sheet: Sheet, graph: Graph, one: Walk, other: Walk) -> bool:
    lacks, extra = other.touched & ~one.touched, one.touched & ~other.touched
    if lacks & (sheet.prizes | graph.switches) or extra & (sheet.limited | graph.switches):
        return False
    if one.cost > other.cost or one.stolen != other.stolen:
        return False
    # What the other has paid for already, this one may still have to.
    still_to_pay = _price(sheet, lacks & sheet.tolls)
    if other.reversing and not one.reversing:
        still_to_pay += sheet.items[graph.nodes[one.node].street].price
    if other.driving and not one.driving and not (extra >> graph.nodes[one.node].street) & 1:
        return False
    return one.cost + still_to_pay <= other.cost


@inlined
def _keep(sheet: Sheet, graph: Graph, found: Walks) -> None:
    """Keeps the walk just past the end of the list, unless a known one beats it."""
    walk = found.walks[found.count]
    node = graph.nodes[walk.node]
    newer, index = NONE, node.newest
    while index != NONE:
        found.work += 1
        known = found.walks[index]
        if _beats(sheet, graph, known, walk):
            return
        if _beats(sheet, graph, walk, known):
            known.beaten = True
            if newer == NONE:
                node.newest = known.older
            else:
                found.walks[newer].older = known.older
        else:
            newer = index
        index = known.older
    walk.older, node.newest, walk.beaten = node.newest, found.count, False
    # Among equally cheap walks the richest goes first, as it is likeliest to beat the rest.
    burden = walk.cost + bit_count(walk.touched & sheet.limited)
    priority = burden * 64 + 63 - bit_count(walk.touched & ~sheet.limited)
    _push(found, priority << _INDEX_BITS | found.count)
    found.count += 1


@inlined
def _push(found: Walks, entry: int) -> None:
    place = found.queued
    found.queued += 1
    while place and found.queue[(place - 1) >> 1] > entry:
        found.queue[place] = found.queue[(place - 1) >> 1]
        place = (place - 1) >> 1
    found.queue[place] = entry


@inlined
def _pop(found: Walks) -> int:
    best = found.queue[0]
    found.queued -= 1
    entry, place = found.queue[found.queued], 0
    while 2 * place + 1 < found.queued:
        child = 2 * place + 1
        child += child + 1 < found.queued and found.queue[child + 1] < found.queue[child]
        if found.queue[child] >= entry:
            break
        found.queue[place], place = found.queue[child], child
    found.queue[place] = entry
    return best & ((1 << _INDEX_BITS) - 1)
