"""The tree of a search: what each option has brought so far, and what is proven of it."""

import math
from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, NamedTuple

from simlab.engine.records import Record
from simlab.engine.turns import MAX_SEATS, Runtime

MOST_SIMULATIONS = 100_000
MOST_DEPTH = 256
#: In place of a node, or of an edge's ending.
NONE = -1
#: In place of an edge's ending.
FORBIDDEN = -2
#: However badly it starts, an option of the real decision gets an equal share divided by this.
_NEGLECT = 4
_MOST_EDGES = 2**20
_MOST_NODES = 2 * MOST_SIMULATIONS + 3


class Tree(Record):
    """A node is a decision, found by a hash of the way to it. An edge is one of its options."""

    #: The size of the hash table in use.
    places: int
    keys: Annotated[list[int], _MOST_NODES]
    seats: Annotated[list[int], _MOST_NODES]
    node_visits: Annotated[list[int], _MOST_NODES]
    first_edges: Annotated[list[int], _MOST_NODES]
    option_counts: Annotated[list[int], _MOST_NODES]

    edge_count: int
    visits: Annotated[list[int], _MOST_EDGES]
    #: The sum of the results of the seat that chooses.
    totals: Annotated[list[float], _MOST_EDGES]
    #: Where in `payoffs` the seats' results begin, if best play is proven to end that way.
    endings: Annotated[list[int], _MOST_EDGES]
    payoff_count: int
    payoffs: Annotated[list[float], MAX_SEATS * MOST_SIMULATIONS]

    #: The way that the current simulation has taken.
    depth: int
    path_nodes: Annotated[list[int], MOST_DEPTH]
    path_edges: Annotated[list[int], MOST_DEPTH]


class Growing(NamedTuple):
    #: (tree, simulations)
    clear: Callable[[Tree, int], None]
    #: (tree, key): the node with that key, or the empty place for it.
    find: Callable[[Tree, int], int]
    #: (tree, place, key, seat, option count, values that are NaN if forbidden)
    add: Callable[[Tree, int, int, int, int, Any], None]
    has_room: Callable[[Tree, int], bool]
    #: (tree, node, weight of exploring, the option to look at first): the edge to try next.
    descend: Callable[[Tree, int, float, int], int]
    #: (tree, node, edge): the mean result, or the proven one.
    worth: Callable[[Tree, int, int], float]
    #: (tree, each seat's result): counts it for every edge on the path.
    back_up: Callable[[Tree, Any], None]
    #: (tree, results, players, the best possible result): the path ends so for certain. Gives
    #: whether that settles the first decision too.
    prove: Callable[[Tree, Any, int, float], bool]


@cache
def make_growing(runtime: Runtime) -> Growing:
    rule, inlined = runtime.rule, runtime.inlined

    @rule
    def clear(tree: Tree, simulations: int) -> None:
        tree.places = 2 * simulations + 3  # a simulation adds at most one node
        tree.edge_count = tree.payoff_count = 0
        for place in range(tree.places):
            tree.keys[place] = NONE

    @inlined
    def find(tree: Tree, key: int) -> int:
        place = key % tree.places
        while tree.keys[place] != key and tree.keys[place] != NONE:
            place = (place + 1) % tree.places
        return place

    @inlined
    def has_room(tree: Tree, count: int) -> bool:
        return tree.edge_count + count <= _MOST_EDGES

    @rule
    def add(tree: Tree, node: int, key: int, seat: int, count: int, values: Any) -> None:
        tree.keys[node], tree.seats[node], tree.node_visits[node] = key, seat, 0
        tree.first_edges[node], tree.option_counts[node] = tree.edge_count, count
        for index in range(count):
            edge = tree.edge_count + index
            tree.visits[edge], tree.totals[edge] = 0, 0.0
            tree.endings[edge] = FORBIDDEN if math.isnan(values[index]) else NONE
        tree.edge_count += count

    @inlined
    def worth(tree: Tree, node: int, edge: int) -> float:
        if tree.endings[edge] >= 0:
            return tree.payoffs[tree.endings[edge] + tree.seats[node]]
        return tree.totals[edge] / tree.visits[edge]

    @rule
    def descend(tree: Tree, node: int, exploring: float, offset: int) -> int:
        """An upper confidence bound of roots, which unlike logarithms are the same everywhere."""
        first, count = tree.first_edges[node], tree.option_counts[node]
        bonus = exploring * math.sqrt(math.sqrt(tree.node_visits[node]))
        fewest = tree.node_visits[node] // (_NEGLECT * count) if tree.depth == 0 else 0
        chosen, highest = NONE, -math.inf
        for index in range(offset, offset + count):
            edge = first + (index if index < count else index - count)
            if tree.endings[edge] == FORBIDDEN:
                continue
            if tree.visits[edge] <= fewest and tree.endings[edge] == NONE:
                chosen = edge
                break
            bound = worth(tree, node, edge)
            if tree.endings[edge] == NONE:
                bound += bonus / math.sqrt(tree.visits[edge])
            if bound > highest:
                chosen, highest = edge, bound
        tree.path_nodes[tree.depth], tree.path_edges[tree.depth] = node, chosen
        tree.depth += 1
        return chosen

    @rule
    def back_up(tree: Tree, results: Any) -> None:
        for step in range(tree.depth):
            node, edge = tree.path_nodes[step], tree.path_edges[step]
            tree.node_visits[node] += 1
            tree.visits[edge] += 1
            tree.totals[edge] += results[tree.seats[node]]

    @rule
    def ending_of(tree: Tree, node: int, players: int, best_possible: float) -> int:
        """A seat that does equally well in two ways leaves the others' fate open."""
        best, highest, is_open, is_tied = NONE, -math.inf, False, False
        for index in range(tree.option_counts[node]):
            ending = tree.endings[tree.first_edges[node] + index]
            if ending == NONE:
                is_open = True
            elif ending != FORBIDDEN:
                own = tree.payoffs[ending + tree.seats[node]]
                if own > highest:
                    best, highest, is_tied = ending, own, False
                elif own == highest:
                    for seat in range(players):
                        is_tied |= tree.payoffs[ending + seat] != tree.payoffs[best + seat]
        return best if highest >= best_possible or not (is_open or is_tied) else NONE

    @rule
    def prove(tree: Tree, results: Any, players: int, best_possible: float) -> bool:
        ending = tree.payoff_count
        tree.payoff_count += players
        for seat in range(players):
            tree.payoffs[ending + seat] = results[seat]
        for step in range(tree.depth - 1, -1, -1):
            tree.endings[tree.path_edges[step]] = ending
            ending = ending_of(tree, tree.path_nodes[step], players, best_possible)
            if ending == NONE:
                return False
        return True

    return Growing(clear, find, add, has_room, descend, worth, back_up, prove)
