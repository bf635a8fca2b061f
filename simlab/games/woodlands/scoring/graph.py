"""Reduces the ground the hero can reach to a small graph.

A connected stretch where nothing can go wrong is one node, since he can collect all of it for
free. Each field where something can go wrong is a node of its own.
"""

from typing import Annotated

from simlab.compile.bits import lowest_bit
from simlab.compile.jit import inlined, rule
from simlab.engine.records import Record
from simlab.games.woodlands.board import ROW, SIDE
from simlab.games.woodlands.limits import MAX_ITEMS
from simlab.games.woodlands.scoring.fields import (
    NOWHERE,
    Fields,
    first,
    flood,
    load,
    only,
    store,
    widened,
)
from simlab.games.woodlands.scoring.goals import anchors, applies, forest, hero_ground, zone
from simlab.games.woodlands.scoring.sheet import GREEN, KEY, NONE, START, YELLOW, Goal, Scene, Sheet

MAX_NODES = SIDE * SIDE


class Node(Record):
    fields: Fields
    items: int
    #: The street that it is a field of, and which field; `NONE` if it is not.
    street: int
    street_place: int
    exit_count: int
    exits: Annotated[list[int], MAX_NODES]
    #: The newest partial walk that ends here.
    newest: int


class Graph(Record):
    #: The hero starts in node 0. There are none if he is stuck.
    node_count: int
    nodes: Annotated[list[Node], MAX_NODES]
    node_at: Annotated[list[int], SIDE * ROW]
    zones: Annotated[list[Fields], MAX_ITEMS]
    first_area: Fields
    #: Items that a walk could touch, and among them those whose order matters.
    live: int
    switches: int


@rule
def items_in_play(sheet: Sheet, scene: Scene) -> int:
    """Present items of the walk's goals whose condition holds."""
    items, goals = 0, scene.goals & sheet.walk_goals
    while goals:
        goal = sheet.goals[lowest_bit(goals)]
        goals &= goals - 1
        if applies(goal, scene):
            items |= goal.items
    return items & scene.present


@inlined
def passage_from(sheet: Sheet, scene: Scene, in_play: int, area: Fields) -> Fields:
    """Passages in the forest that lie next to that area's path."""
    return anchors(scene, sheet.passages & in_play) & forest(scene) & widened(area & scene.path)


@rule
def build_graph(sheet: Sheet, scene: Scene, graph: Graph) -> None:
    start, in_play = load(scene.places[START].anchor), items_in_play(sheet, scene)
    first_area = flood(start, hero_ground(sheet, scene))
    store(graph.first_area, first_area)
    passage = passage_from(sheet, scene, in_play, first_area)
    beyond = flood(passage, forest(scene)) if passage else NOWHERE
    delicate = _find_live_items(sheet, scene, graph, in_play, first_area | beyond)
    graph.node_count = 0
    left = first_area | beyond
    while left:
        seed = start if graph.node_count == 0 else only(first(left))
        side = first_area if seed & first_area else beyond
        if not delicate:
            fields = side
        else:
            fields = seed if seed & delicate else flood(seed, side & ~delicate)
        left &= ~fields
        _add_node(sheet, graph, fields)
    if graph.node_count > 1:
        _connect(graph, first_area, beyond, passage)


@inlined
def _find_live_items(
    sheet: Sheet, scene: Scene, graph: Graph, in_play: int, reach: Fields
) -> Fields:
    """Returns the fields where something can go wrong."""
    live = 0
    while in_play:
        item = lowest_bit(in_play)
        in_play &= in_play - 1
        store(graph.zones[item], zone(sheet, scene, item))
        live |= bool(graph.zones[item] & reach) << item
    graph.live = live = live & ~_idle_items(sheet, scene, live)
    graph.switches = switches = live & sheet.switches
    while switches:
        graph.switches |= live & sheet.items[lowest_bit(switches)].entangles
        switches &= switches - 1
    delicate, items = NOWHERE, graph.switches | live & (sheet.streets | ~sheet.prizes)
    while items:
        delicate |= graph.zones[lowest_bit(items)]
        items &= items - 1
    return delicate


@inlined
def _idle_items(sheet: Sheet, scene: Scene, live: int) -> int:
    """Chests with no key to be had, streets with no coach, a thief with nothing to steal."""
    idle, items = 0, live & (sheet.conditional | sheet.streets)
    while items:
        index = lowest_bit(items)
        items &= items - 1
        item = sheet.items[index]
        is_idle = not _can_count(sheet.goals[item.walk_goal], scene, live)
        if item.against_goal != NONE:
            is_idle &= not _can_count(sheet.goals[item.against_goal], scene, live)
        idle |= is_idle << index
    has_gems = scene.held[GREEN] + scene.held[YELLOW] > 0
    if not has_gems and not live & (sheet.loot[GREEN] | sheet.loot[YELLOW]):
        idle |= sheet.thieves
    return idle


@inlined
def _can_count(goal: Goal, scene: Scene, live: int) -> bool:
    has_stock = goal.supply & live != 0 or (goal.spends_keys and scene.held[KEY] > 0)
    return (goal.needs == 0 or goal.needs & live != 0) and (goal.spenders == 0 or has_stock)


@inlined
def _add_node(sheet: Sheet, graph: Graph, fields: Fields) -> None:
    node = graph.nodes[graph.node_count]
    graph.node_count += 1
    store(node.fields, fields)
    node.items, node.street, node.exit_count, node.newest = 0, NONE, 0, NONE
    items = graph.live
    while items:
        item = lowest_bit(items)
        items &= items - 1
        node.items |= bool(graph.zones[item] & fields) << item
    if node.items & sheet.streets:
        node.street = lowest_bit(node.items & sheet.streets)
        node.items &= ~sheet.streets
        street = sheet.items[node.street]
        for place in range(street.route_length):
            if only(street.route[place]) & fields:
                node.street_place = place


@rule
def _connect(graph: Graph, first_area: Fields, beyond: Fields, passage: Fields) -> None:
    for index in range(graph.node_count):
        fields = load(graph.nodes[index].fields)
        while fields:
            graph.node_at[first(fields)] = index
            fields &= ~only(first(fields))
    for index in range(graph.node_count):
        node = graph.nodes[index]
        open_to = first_area | passage if node.fields & first_area else beyond  # no way back
        border = widened(load(node.fields)) & open_to & ~node.fields
        while border:
            neighbour = graph.node_at[first(border)]
            border &= ~graph.nodes[neighbour].fields
            node.exits[node.exit_count] = neighbour
            node.exit_count += 1
