"""Scores a scene: the undominated trade-offs between points and loot."""

from typing import Annotated

from simlab.compile.bits import bit_count, lowest_bit
from simlab.compile.jit import inlined, rule
from simlab.engine.records import Record
from simlab.games.woodlands.limits import MAX_GOALS, MAX_OUTCOMES
from simlab.games.woodlands.scoring.fields import NOWHERE, Fields, load
from simlab.games.woodlands.scoring.goals import (
    WIPE_OUT,
    all_placement_points,
    anchors,
    applies,
    cover_with_print,
    exposed,
    pay,
    placed_items,
    placement_points,
    set_present,
)
from simlab.games.woodlands.scoring.graph import Graph, build_graph
from simlab.games.woodlands.scoring.sheet import KEY, LOOT_KINDS, NONE, Goal, Scene, Sheet
from simlab.games.woodlands.scoring.walks import Walk, Walks, search_walks


class Outcome(Record):
    #: After the floor at 0, and before it.
    points: int
    raw_points: int
    #: The net change in gems by colour, keys and cards.
    loot: Annotated[list[int], LOOT_KINDS]
    walk: int
    #: The item that the immunity card removes, or `NONE`.
    removed: int


class Scorer(Record):
    graph: Graph
    found: Walks
    #: The item that was removed for the search that `found` holds.
    removed: int
    outcome_count: int
    outcomes: Annotated[list[Outcome], MAX_OUTCOMES + 1]
    #: The items that each goal counted, in the outcome that was last itemised.
    counted: Annotated[list[int], MAX_GOALS]


@rule
def find_outcomes(sheet: Sheet, scene: Scene, scorer: Scorer, immune: bool) -> bool:
    """False if the exact search outgrew its limits."""
    scorer.outcome_count = 0
    removed, candidates = NONE, sheet.removable & scene.present if immune else 0
    while True:
        present = _remove(sheet, scene, removed)
        fits = _search(sheet, scene, scorer, removed) and _collect(sheet, scene, scorer)
        _restore(sheet, scene, present)
        if not fits or not candidates:
            return fits
        removed = lowest_bit(candidates)
        candidates &= candidates - 1


@inlined
def _remove(sheet: Sheet, scene: Scene, item: int) -> int:
    present = scene.present
    if item != NONE:
        set_present(sheet, scene, present & ~(1 << item), 0)
        cover_with_print(sheet, scene, 1 << item)
    return present


@inlined
def _restore(sheet: Sheet, scene: Scene, present: int) -> None:
    if present != scene.present:
        set_present(sheet, scene, present, 0)
        cover_with_print(sheet, scene, 0)


@rule
def _search(sheet: Sheet, scene: Scene, scorer: Scorer, removed: int) -> bool:
    scorer.removed = removed
    build_graph(sheet, scene, scorer.graph)
    return search_walks(sheet, scene, scorer.graph, scorer.found)


@inlined
def _exposed(sheet: Sheet, scene: Scene, graph: Graph, touched: int) -> Fields:
    first_area = load(graph.first_area)
    passage = anchors(scene, touched & sheet.passages) & ~first_area if touched else NOWHERE
    return exposed(sheet, scene, first_area, passage)


@inlined
def _walk_points(sheet: Sheet, goal: Goal, scene: Scene, touched: int) -> int:
    """Without fines, which are paid by the step."""
    return pay(sheet, goal, touched & goal.items) if applies(goal, scene) else 0


@rule
def _collect(sheet: Sheet, scene: Scene, scorer: Scorer) -> bool:
    if scorer.found.count == 0:  # caught on the very first field
        lost = scorer.outcomes[scorer.outcome_count]
        lost.points, lost.raw_points, lost.walk, lost.removed = 0, WIPE_OUT, NONE, scorer.removed
        for kind in range(LOOT_KINDS):
            lost.loot[kind] = 0
        _keep_if_undominated(scorer)
    passages, placed = NONE, 0
    for index in range(scorer.found.count):
        walk = scorer.found.walks[index]
        if not walk.beaten:
            if walk.touched & sheet.passages != passages:
                passages = walk.touched & sheet.passages
                placed = all_placement_points(
                    sheet, scene, _exposed(sheet, scene, scorer.graph, passages)
                )
            outcome = scorer.outcomes[scorer.outcome_count]
            outcome.walk, outcome.removed = index, scorer.removed
            _add_up(sheet, scene, walk, placed, outcome)
            _keep_if_undominated(scorer)
            if scorer.outcome_count == MAX_OUTCOMES:
                return False
    return True


@inlined
def _add_up(sheet: Sheet, scene: Scene, walk: Walk, placed: int, outcome: Outcome) -> None:
    points, goals, keys_spent = placed - walk.fined, scene.goals & sheet.walk_goals, 0
    while goals:
        goal = sheet.goals[lowest_bit(goals)]
        goals &= goals - 1
        points += _walk_points(sheet, goal, scene, walk.touched)
        keys_spent += bit_count(walk.touched & goal.items) if goal.spends_keys else 0
    outcome.raw_points, outcome.points = points, max(0, points)
    for kind in range(LOOT_KINDS):
        outcome.loot[kind] = bit_count(walk.touched & sheet.loot[kind]) - (
            (walk.stolen >> kind) & 1
        )
    outcome.loot[KEY] -= keys_spent


@inlined
def _is_as_good(one: Outcome, other: Outcome) -> bool:
    as_good = one.points >= other.points
    for kind in range(LOOT_KINDS):
        as_good &= one.loot[kind] >= other.loot[kind]
    return as_good


@rule
def _keep_if_undominated(scorer: Scorer) -> None:
    """Judges the outcome just past the end of the list."""
    new, kept = scorer.outcomes[scorer.outcome_count], 0
    for index in range(scorer.outcome_count):
        if _is_as_good(scorer.outcomes[index], new):
            return
    for index in range(scorer.outcome_count + 1):
        if index == scorer.outcome_count or not _is_as_good(new, scorer.outcomes[index]):
            if kept != index:
                scorer.outcomes[kept] = scorer.outcomes[index]
            kept += 1
    scorer.outcome_count = kept


@rule
def itemise(
    sheet: Sheet, scene: Scene, scorer: Scorer, outcome: Outcome, by_goal: list[int]
) -> None:
    """Each goal's points in that outcome. Afterwards the scorer holds that outcome's walk."""
    for index in range(sheet.goal_count):
        by_goal[index] = scorer.counted[index] = 0
    if outcome.walk == NONE:
        return
    present = _remove(sheet, scene, outcome.removed)
    if scorer.removed != outcome.removed:
        _search(sheet, scene, scorer, outcome.removed)
    touched = scorer.found.walks[outcome.walk].touched
    hero, goals = _exposed(sheet, scene, scorer.graph, touched), scene.goals
    while goals:
        index = lowest_bit(goals)
        goals &= goals - 1
        goal = sheet.goals[index]
        if (sheet.placement_goals >> index) & 1:
            by_goal[index] = placement_points(sheet, goal, scene, hero)
            counted = placed_items(goal, scene, hero)
        else:
            by_goal[index] = _walk_points(sheet, goal, scene, touched)
            counted = touched & goal.items
        scorer.counted[index] = counted if applies(goal, scene) else 0
    step = outcome.walk
    while step != NONE:
        fined_by = scorer.found.walks[step].fined_by
        while fined_by:
            item = sheet.items[lowest_bit(fined_by)]
            fined_by &= fined_by - 1
            by_goal[item.walk_goal if item.against_goal == NONE else item.against_goal] -= (
                item.price
            )
        step = scorer.found.walks[step].parent
    _restore(sheet, scene, present)
