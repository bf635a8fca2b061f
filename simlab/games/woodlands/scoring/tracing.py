"""Spells out a walk that the search found, field by field."""

from collections import deque
from typing import Any

from simlab.games.woodlands.board import neighbours
from simlab.games.woodlands.limits import MAX_ITEMS
from simlab.games.woodlands.scoring.fields import from_slot
from simlab.games.woodlands.scoring.sheet import NONE


def trace_walk(hero: int, sheet: Any, scorer: Any, last_step: int) -> list[int]:
    graph, steps = scorer.graph, []
    while last_step != NONE and graph.node_count:
        steps.append(scorer.found.walks[last_step])
        last_step = int(steps[-1].parent)
    walk, touched, area = [hero], 0, 1 << hero
    for step in reversed(steps):
        fields = from_slot(graph.nodes[step.node].fields)
        walk += _shortest(walk[-1], [fields], area | fields)[1]
        new, touched, area = int(step.touched) & ~touched, int(step.touched), fields
        # Pick-ups first, then what needs or spends them.
        spending = new & int(sheet.conditional)
        spending |= _rival_spenders(sheet, graph, spending, touched, area)
        for group in (new & ~int(sheet.conditional), spending):
            zones = [from_slot(graph.zones[n]) for n in range(MAX_ITEMS) if group >> n & 1]
            while zones:
                reached, way = _shortest(walk[-1], zones, area)
                walk += way
                zones = [zone for zone in zones if not zone >> reached & 1]
    return walk


def _rival_spenders(sheet: Any, graph: Any, items: int, touched: int, area: int) -> int:
    """Items in this area that the search has already served from the same supply as `items`.

    They are visited again, because the way to one may have led over one of `items`, and spent on
    that what was meant for it.
    """
    rivals = 0
    for item in (n for n in range(MAX_ITEMS) if items >> n & 1):
        rivals |= int(sheet.goals[sheet.items[item].walk_goal].spenders) & touched
    return sum(
        1 << n for n in range(MAX_ITEMS) if rivals >> n & 1 and from_slot(graph.zones[n]) & area
    )


def _shortest(start: int, targets: list[int], ground: int) -> tuple[int, list[int]]:
    """The nearest field of any target, and the steps to it."""
    ways: dict[int, list[int]] = {start: []}
    queue = deque([start])
    while True:
        field = queue.popleft()
        if any(target >> field & 1 for target in targets):
            return field, ways[field]
        for neighbour in neighbours(field):
            if ground >> neighbour & 1 and neighbour not in ways:
                ways[neighbour] = [*ways[field], neighbour]
                queue.append(neighbour)
