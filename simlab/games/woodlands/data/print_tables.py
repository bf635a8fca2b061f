"""A chapter's `print` table: the items that it asks for, and what can be wrong with it."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import repeat

from simlab.errors import Problems, suggestion
from simlab.games.woodlands.board import SIDE
from simlab.games.woodlands.data.chapters import (
    NO_EXPERT,
    Components,
    Puzzle,
    bare_puzzle,
    check_walk_choices,
    find_chapter,
)
from simlab.games.woodlands.data.overlays import Item, item_faults
from simlab.games.woodlands.data.stories import START, UNPRINTED, Chapter, Printing
from simlab.games.woodlands.limits import MAX_PRINTED_ITEMS


def plans_of(chapter: Chapter) -> dict[str, Printing]:
    """By kind, with the start first."""
    return {START: Printing(), **chapter.print}


def with_counts(chapter: Chapter, counts: Mapping[str, int]) -> Chapter:
    changed = {
        kind: chapter.print[kind].model_copy(update={"count": n}) for kind, n in counts.items()
    }
    return chapter.model_copy(update={"print": {**chapter.print, **changed}})


def unplaced_items(plans: Mapping[str, Printing]) -> list[Item]:
    """Each in its shape, along the top row."""
    return [
        Item(kind, tuple(range(plan.fields)), tuple(range(plan.fields, plan.length)), points)
        for kind, plan in plans.items()
        for points in plan.points or repeat(None, plan.count)
    ]


def check_print_table(puzzle: Puzzle, chapter: Chapter, where: str) -> None:
    plans, problems = plans_of(chapter), Problems()
    items = unplaced_items(plans)
    counts = Counter(item.kind for item in items)
    if len(items) - 1 > MAX_PRINTED_ITEMS:
        problems.add(where, f"has {len(items) - 1} items; the limit is {MAX_PRINTED_ITEMS}.")
    for kind in plans:
        for fault in _plan_faults(kind, plans, counts):
            problems.add(f"{where}, {kind}", fault)
        example = next((item for item in items if item.kind == kind), None)
        if example and kind not in UNPRINTED:
            for fault in item_faults(example, puzzle.goals, "{ points = [3, -2] }"):
                problems.add(f"{where}, {kind}", fault)
    problems.raise_if_any()
    printed = replace(puzzle, printed=items[1:])
    check_walk_choices(printed, where)
    if printed.maximum() <= 0:
        problems.add(where, " ".join(["has nothing that pays points.", *_remarks(puzzle, chapter)]))
    problems.raise_if_any()


def _plan_faults(kind: str, plans: Mapping[str, Printing], counts: Counter[str]) -> Iterator[str]:
    plan = plans[kind]
    if kind == START:
        if counts[kind] != 1 or plan.points or plan.length > 1:
            yield 'the hero has one start. To fix its field, write start = { at = "E5" }.'
    elif kind in UNPRINTED:
        yield "this word is taken, and no overlay prints it. Choose another."
    if plan.length > SIDE:
        yield f"its fields and its line must fit in one row of {SIDE}."
    if plan.at is not None and counts[kind] > 1:
        yield "`at` is for a single item."
    if plan.under and plan.ends:
        yield "give `under` or `ends`, not both."
    if not plan.carrier or not counts[kind]:
        return
    riders = sum(counts[other] for other in plans if plans[other].carrier == plan.carrier)
    if plan.carrier not in plans:
        yield f"lies on '{plan.carrier}', which is not printed. {suggestion(plan.carrier, plans)}"
    elif plans[plan.carrier].carrier:
        yield f"lies on '{plan.carrier}', which must itself lie on nothing."
    elif riders > counts[plan.carrier]:
        yield f"{riders} items lie on {counts[plan.carrier]} of '{plan.carrier}'; each takes one."


def print_remarks(components: Components, name: str) -> list[str]:
    """What is allowed, but may be a slip of the pen."""
    return _remarks(bare_puzzle(components, {}, name, NO_EXPERT), find_chapter(components, name))


def _remarks(puzzle: Puzzle, chapter: Chapter) -> list[str]:
    printed = {item.kind for item in unplaced_items(plans_of(chapter))}
    named = [kind for goal in chapter.goals.values() for kind in goal.mentions]
    absent = [kind for kind in dict.fromkeys(named) if kind not in {*printed, *UNPRINTED}]
    idle = [kind for kind in puzzle.scenery if kind in printed - chapter.kinds_of_goals]
    return [
        *(f"No goal uses '{kind}', so it is only scenery." for kind in idle),
        *(f"A goal names '{kind}', which is not printed." for kind in absent),
    ]
