"""Lays out one decision's tokens as a graph for the network. This is its architecture."""

from typing import Any

import numpy as np

from simlab.compile.chance import derive
from simlab.compile.jit import inlined, rule
from simlab.compile.vectors import WIDTH
from simlab.players.ppo import tokens as kinds
from simlab.players.ppo.network import (
    ADD,
    BIASES,
    CONTEXT,
    DENSE,
    ENTITY_SLOTS,
    FEATURE_SLOTS,
    FIXED_NODES,
    FROM_LINKS,
    HIDDEN,
    LAYER_NORM,
    MAX_EMBEDDINGS,
    MAX_ENTITIES,
    MAX_NODES,
    MAX_NUMBERS,
    MAX_ROWS,
    NORMALISED,
    POOL,
    POOLING,
    RELU,
    TO_HEADS,
    TO_HIDDEN,
    TRUNK,
    Entity,
    Graph,
    Network,
    Workspace,
)

#: However much the view shows, the rest is kept for the options.
_VIEW_ROOM = MAX_EMBEDDINGS * 3 // 4
#: A number in an option is compared with this many of an entity's, at most.
_MOST_COMPARED, _COMPARISON = 24, 0.6
_INITIAL_SIZE = 0.08
#: They tell Numba which kind of integer is meant.
_whole: Any = np.int64
_unsigned: Any = np.uint32


@inlined
def _row_of(network: Network, feature: int, count: int) -> int:
    """The first of `count` rows, or 0 if the feature has none."""
    slot = _unsigned(feature) & _unsigned(FEATURE_SLOTS - 1)
    while network.slot_features[slot] != _unsigned(feature):
        if network.slot_features[slot] == 0:
            return _new_rows(network, feature, count, slot) if network.grows else 0
        slot = (slot + _unsigned(1)) & _unsigned(FEATURE_SLOTS - 1)
    return _whole(network.slot_rows[slot])


@rule
def _new_rows(network: Network, feature: int, count: int, slot: int) -> int:
    """The fuller the network, the more often a feature must be met. So rare ones leave room."""
    first = network.row_count
    network.sightings += 1
    if first + count > MAX_ROWS or derive(network.sightings, 0) % (1 << (first >> 12)):
        return 0
    network.slot_features[slot], network.slot_rows[slot] = feature, first
    for row in range(first, first + count):
        network.features[row] = feature
        key = derive(derive(network.seed, feature), row - first)
        for lane in range(WIDTH):
            uniform = (derive(key, lane) >> 10) / 2.0**52 - 1
            network.rows[row].of[lane] = _INITIAL_SIZE * uniform
    network.row_count += count
    return first


@inlined
def _embed(work: Workspace, graph: Graph, node: int, row: int, amount: float) -> None:
    if row and graph.end_of_embeddings - graph.first_embedding < MAX_EMBEDDINGS:
        embedding = work.embeddings[np.uint64(graph.end_of_embeddings)]
        embedding.node, embedding.row, embedding.amount = node, row, amount
        graph.end_of_embeddings += 1


@inlined
def _add_step(
    work: Workspace, graph: Graph, kind: int, target: int, source: int, matrix: int
) -> None:
    step = work.steps[np.uint64(graph.end_of_steps)]
    step.kind, step.target, step.source, step.matrix = kind, target, source, matrix
    graph.end_of_steps += 1


@inlined
def _new_node(graph: Graph) -> int:
    graph.nodes += 1
    return graph.nodes - 1


@inlined
def _entity(work: Workspace, name: int) -> Entity:
    """One that has not been met in this decision comes blank."""
    slot = _unsigned(name) & _unsigned(ENTITY_SLOTS - 1)
    while work.entities[slot].decision == work.decision and work.entities[slot].name != name:
        slot = (slot + _unsigned(1)) & _unsigned(ENTITY_SLOTS - 1)
    entity = work.entities[slot]
    if entity.decision != work.decision:
        entity.name, entity.node, entity.last_number = name, 0, -1
        entity.is_present = False
    return entity


@inlined
def _meet(work: Workspace, entity: Entity) -> None:
    if not entity.is_present and work.entity_count < ENTITY_SLOTS // 2:
        entity.decision, entity.is_present = work.decision, True
        work.entity_count += 1


@rule
def _find_entities(network: Network, work: Workspace, tokens: Any, graph: Graph) -> None:
    """An entity gets a node if it is pooled, or if it is in the view and an option links to it."""
    work.decision += 1
    work.entity_count = numbers = 0
    for place in range(len(tokens)):
        token = tokens[place]
        if token.kind == kinds.OPTION:
            graph.options += 1
        elif token.kind == kinds.ENTITY:
            _meet(work, _entity(work, token.entity))
        elif token.kind == kinds.NUMBER and numbers < MAX_NUMBERS:
            entity = _entity(work, token.entity)
            _meet(work, entity)
            work.numbers[numbers].token, work.numbers[numbers].before = place, entity.last_number
            entity.last_number, numbers = numbers, numbers + 1
        elif token.kind == kinds.POOLED or token.kind == kinds.LINK:
            entity = _entity(work, token.entity)
            if token.kind == kinds.POOLED:
                _meet(work, entity)
            if entity.is_present and not entity.node and graph.nodes < MAX_ENTITIES:
                entity.node = _new_node(graph)
                if token.kind == kinds.POOLED:
                    _embed(work, graph, entity.node, _row_of(network, token.feature, 1), 1.0)
                    _add_step(work, graph, POOLING, POOL, entity.node, 0)


@rule
def _lay_out_trunk(work: Workspace, graph: Graph) -> None:
    for node in range(FIXED_NODES):
        _embed(work, graph, node, BIASES + node, 1.0)
    for half in range(2):
        _add_step(work, graph, LAYER_NORM, NORMALISED + half, TRUNK + half, 0)
    for half in range(2):
        for part in range(3):  # the normalised halves, and the pool
            matrix = TO_HIDDEN + 3 * half + part
            _add_step(work, graph, DENSE, HIDDEN + half, NORMALISED + part, matrix)
    for head in range(3):  # the context, the gate and the values
        for half in range(2):
            matrix = TO_HEADS + 2 * head + half
            _add_step(work, graph, DENSE, CONTEXT + head, HIDDEN + half, matrix)


@inlined
def _difference_class(difference: float) -> int:
    """Exact up to 2 either way, and then coarser."""
    size = abs(difference)
    rank = (size > 0) + (size > 1) + (size > 2) + (size > 4) + (size > 8)
    return rank if difference > 0 else -rank


@inlined
def _compare(
    network: Network,
    work: Workspace,
    tokens: Any,
    place: int,
    entity: Entity,
    node: int,
    graph: Graph,
) -> None:
    """A feature for how the option's number at that place differs from each of the entity's."""
    mine, number = tokens[place], entity.last_number
    for _ in range(_MOST_COMPARED):
        if number < 0:
            return
        other = tokens[work.numbers[number].token]
        if not other.column or other.column == mine.column:
            pair = _whole(mine.feature) * 40_503 + _whole(other.feature)
            feature = derive(pair, _difference_class(mine.amount - other.amount) + 8) >> 31 | 1
            _embed(work, graph, node, _row_of(network, feature, 1), _COMPARISON)
        number = work.numbers[number].before


@rule
def lay_out(network: Network, work: Workspace, tokens: Any, graph: Graph) -> None:
    """Writes the decision's embeddings and steps, from the first places that the graph names."""
    graph.end_of_embeddings, graph.end_of_steps = graph.first_embedding, graph.first_step
    graph.nodes, graph.options = FIXED_NODES, 0
    _find_entities(network, work, tokens, graph)
    _lay_out_trunk(work, graph)
    graph.first_option = graph.nodes
    graph.nodes += graph.options
    option, entity = graph.first_option - 1, work.entities[0]
    # The nodes of the option's latest link, and of the sum of its links. 0 is none.
    link, links = _whole(0), _whole(0)
    for place in range(len(tokens)):
        token = tokens[place]
        node = _whole(0)
        has_room_for_view = graph.end_of_embeddings - graph.first_embedding < _VIEW_ROOM
        if token.kind == kinds.VIEW:
            row = _row_of(network, token.feature, 2)
            if row and has_room_for_view:
                _embed(work, graph, TRUNK, row, token.amount)
                _embed(work, graph, TRUNK + 1, row + 1, token.amount)
        elif token.kind == kinds.ENTITY or token.kind == kinds.COLUMN:
            node = _entity(work, token.entity).node * has_room_for_view
        elif token.kind == kinds.OPTION:
            if links:
                _add_step(work, graph, DENSE, option, links, FROM_LINKS)
            node = option = option + 1
            links = _whole(0)
            _add_step(work, graph, ADD, option, CONTEXT, 0)
        elif token.kind == kinds.OPTION_FEATURE:
            node = option
        elif token.kind == kinds.LINK:
            entity, link = _entity(work, token.entity), _whole(0)
            if entity.node and graph.nodes < MAX_NODES - 1:
                if not links:
                    links = _new_node(graph)
                node = link = _new_node(graph)
                _add_step(work, graph, ADD, link, entity.node, 0)
                _add_step(work, graph, RELU, links, link, 0)
        elif token.kind == kinds.LINK_FEATURE:
            node = link
        elif token.kind == kinds.LINK_NUMBER and link:
            _compare(network, work, tokens, place, entity, link, graph)
        if node:
            _embed(work, graph, node, _row_of(network, token.feature, 1), token.amount)
    if links:
        _add_step(work, graph, DENSE, option, links, FROM_LINKS)
