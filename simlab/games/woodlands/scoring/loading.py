"""Writes puzzles and tile sets into the records that the compiled scorer reads."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from typing import Any

from simlab.engine.records import fill
from simlab.engine.setup import Source
from simlab.games.woodlands import board
from simlab.games.woodlands.data.chapters import Puzzle
from simlab.games.woodlands.data.overlays import Item
from simlab.games.woodlands.data.stories import FEATURES, HERO, LOOT, START, TILE_SPACE, Goal
from simlab.games.woodlands.data.tiles import read_tiles
from simlab.games.woodlands.limits import MAX_ITEMS
from simlab.games.woodlands.scoring.fields import to_slot
from simlab.games.woodlands.scoring.goals import WIPE_OUT
from simlab.games.woodlands.scoring.laying import MAX_FEATURES, TURNS, TileSet
from simlab.games.woodlands.scoring.sheet import NONE, Counter, Sheet, Terrain

_PLACEMENT = ("on", "link")


def slot(fields: Iterable[int]) -> tuple[int, int]:
    return to_slot(board.as_bits(fields))


def feature_index(kind: str) -> int:
    return 1 + FEATURES.index(kind)


def load_sheet(puzzle: Puzzle) -> Any:
    """An array of one `Sheet`."""
    sheets = Sheet.zeros()
    loader = _Loader(puzzle)
    sheet = sheets[0]
    for index, goal in enumerate(puzzle.goals.values()):
        loader.load_goal(sheet.goals[index], goal)
    for index, item in enumerate(puzzle.items):
        loader.load_item(sheet.items[index], item)
    fill(sheet, **loader.goal_sets(), **loader.item_sets(), **loader.wanted_ground())
    fill(
        sheet,
        goal_count=len(puzzle.goals),
        hero_keeps_medium=puzzle.hero_keeps_medium,
        villains_seek_final_position=puzzle.villains_seek_final_position,
        max_points=puzzle.maximum(),
        max_bonus=puzzle.maximum("expert"),
    )
    place_items(sheets, puzzle)
    return sheets


def place_items(sheets: Any, puzzle: Puzzle) -> None:
    """All on a sheet that depends on where its items lie."""
    sheet = sheets[0]
    for index, item in enumerate(puzzle.items):
        place_item(sheets, index, item)
    mark_arrows(sheet, puzzle.items)
    printed = [item for item in puzzle.items if item.kind != TILE_SPACE]
    sheet.blank["printed"] = slot(field for item in printed for field in item.fields + item.line)


def place_item(sheets: Any, index: int, item: Item) -> None:
    sheets["blank"]["places"][0, index] = slot(item.fields), slot(item.fields[:1])
    if route := item.fields if (sheets["streets"].item() >> index) & 1 else item.line:
        fill(
            sheets["items"][0, index],
            route=list(route),
            route_length=len(route),
            route_fields=slot(route),
        )


def mark_arrows(sheet: Any, items: list[Item]) -> None:
    street_bits = int(sheet["streets"])
    streets = [item for index, item in enumerate(items) if street_bits >> index & 1]
    steps = [step for street in streets for step in pairwise(street.fields)]
    for way, step in enumerate(board.STEPS):
        sheet["wrong_way"][way] = slot(after for before, after in steps if before - after == step)


class _Loader:
    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle = puzzle
        self._goals = list(puzzle.goals.values())
        self._walk_goals = list(filter(_is_walked, self._goals))
        #: By kind of item, the goals that count it and their places on the sheet.
        self._counting: dict[str, list[tuple[int, Goal]]] = defaultdict(list)
        for index, goal in enumerate(self._goals):
            for kind in set(goal.kinds):
                self._counting[kind].append((index, goal))
        self._items_of: dict[str | None, int] = defaultdict(int)
        for index, item in enumerate(puzzle.items):
            self._items_of[item.kind] |= 1 << index

    def _of(self, kinds: Iterable[str | None]) -> int:
        return sum(self._items_of[kind] for kind in set(kinds))

    def _of_goals(self, goals: Iterable[Goal]) -> int:
        return self._of(kind for goal in goals for kind in goal.kinds)

    def _where(self, test: Any) -> int:
        """Items for which some goal of theirs passes `test(goal, item)`."""
        return sum(
            any(test(goal, item) for _, goal in self._counting[item.kind]) << index
            for index, item in enumerate(self._puzzle.items)
        )

    def load_goal(self, out: Any, goal: Goal) -> None:
        condition, fined = goal.condition, goal.counter in ("enter", "against")
        pays = [0 if fined else goal.pays(count) for count in range(MAX_ITEMS + 1)]
        spenders = [other for other in self._goals if goal.spends and other.spends == goal.spends]
        fill(
            out,
            counter=Counter[goal.counter.upper()],
            # Goals that count tiles hang on the start, which is always there.
            items=self._of([START] if goal.terrain in ("empty", "unused") else goal.kinds),
            terrain=Terrain[goal.terrain.upper()],
            targets=self._of(goal.to),
            targets_hero=HERO in goal.to,
            paired=goal.paired,
            condition_items=self._of(condition.on) if condition else 0,
            condition_terrain=Terrain[condition.terrain.upper()] if condition else NONE,
            condition_is_negated=goal.unless is not None,
            # The start is never touched, so it stands for a need that nothing printed can meet.
            needs=(self._of(goal.needs) or self._of([START])) if goal.needs else 0,
            supply=self._of([goal.spends]),
            spenders=self._of_goals(spenders),
            spends_keys=goal.spends == "key",
            limit=MAX_ITEMS if goal.limit is None else goal.limit,
            pays=[0] + [WIPE_OUT] * MAX_ITEMS if goal.wipes_out else pays,
            pays_printed=goal.points == "printed",
        )

    def load_item(self, out: Any, item: Item) -> None:
        own = [(n, goal) for n, goal in self._counting[item.kind] if _is_walked(goal)]
        walked = next(((n, goal) for n, goal in own if not goal.against), None)
        against = next(((n, goal) for n, goal in own if goal.against), None)
        priced = against or walked
        fill(
            out,
            walk_goal=walked[0] if walked else NONE,
            against_goal=against[0] if against else NONE,
            printed_points=item.points or 0,
            price=max(0, -_each(priced[1], item)) if priced else 0,
        )
        if walked and walked[1].steals:
            out.entangles = self._of_goals(
                g for g in self._goals if g.gain in ("green_gem", "yellow_gem")
            )
        elif walked:
            out.entangles = self._of([walked[1].spends]) | self._of_goals(
                goal for goal in self._goals if goal.spends and goal.spends == walked[1].spends
            )

    def goal_sets(self) -> dict[str, int]:
        def chosen(test: Any) -> int:
            return sum(
                bool(test(name, g)) << n for n, (name, g) in enumerate(self._puzzle.goals.items())
            )

        features = set(self._puzzle.features.values())
        return {
            "placement_goals": chosen(lambda _, goal: goal.counter in _PLACEMENT),
            "walk_goals": chosen(lambda _, goal: goal.counter not in (*_PLACEMENT, "against")),
            "paying_goals": chosen(lambda _, goal: goal.scores and not goal.enter),
            "enchanted_goals": chosen(lambda _, goal: features & set(goal.kinds)),
        }

    def item_sets(self) -> dict[str, Any]:
        walk = self._walk_goals
        needed = {kind for goal in walk for kind in goal.needs}
        switches = self._where(
            lambda g, i: _is_walked(g) and (_is_switch(g, i) or i.kind in needed)
        )
        # What is spent on one goal is lost to its rivals, so more is not always better.
        switches |= self._of_goals(self._puzzle.rivals.values())
        fines = self._of_goals(goal for goal in walk if goal.enter)
        limited = self._of_goals(goal for goal in walk if goal.limit is not None)
        tolls = self._where(lambda g, i: g.visit and _each(g, i) < 0) & ~switches
        unprinted = [*self._puzzle.features.values(), TILE_SPACE]
        overlay = (1 << len(self._puzzle.items)) - 1 & ~self._of(unprinted)
        hazards = self._where(_can_cost) & overlay & ~self._of(["chalice"])
        return {
            "switches": switches,
            "fines": fines,
            "limited": limited,
            "tolls": tolls,
            "entered_once": self._of(self._puzzle.entered_once),
            "prizes": self._of_goals(walk) & ~(switches | fines | limited | tolls),
            "streets": self._of_goals(goal for goal in walk if goal.along),
            "sighted": sum(bool(item.line) << n for n, item in enumerate(self._puzzle.items)),
            "passages": self._of_goals(goal for goal in walk if goal.passage),
            "thieves": self._of_goals(goal for goal in walk if goal.steals),
            "conditional": self._of_goals(g for g in walk if g.visit and (g.needs or g.spends)),
            "loot": [self._of_goals(goal for goal in walk if goal.gain == kind) for kind in LOOT],
            "chalices": self._of(["chalice"]),
            "overlay_items": overlay,
            "overlay_and_spaces": overlay | self._of([TILE_SPACE]),
            "hazards": hazards,
            "removable": hazards
            & ~limited
            & ~self._of_goals(g for g in self._goals if g.wipes_out),
        }

    def wanted_ground(self) -> dict[str, int]:
        """Where a builder would like each item, read off the goals that it serves."""
        wanted = {"path": 0, "forest": 0}
        in_forest = self._puzzle.hero_keeps_medium
        passages = {kind for goal in self._goals if goal.passage for kind in goal.kinds}
        supplies = {goal.spends for goal in self._goals}
        wanted["forest" if in_forest else "path"] |= self._of([START])
        for name, goal in self._puzzle.goals.items():
            rewarding = self._puzzle.possible(name) > 0 or name == "chalice"
            if goal.counter in _PLACEMENT:
                if rewarding and goal.terrain in wanted:
                    wanted[goal.terrain] |= self._of([*goal.kinds, *goal.to])
            elif rewarding or goal.gain or supplies & set(goal.kinds):
                beyond = in_forest or goal.passage or passages & set(goal.needs)
                wanted["forest" if beyond else "path"] |= self._of(goal.kinds)
        return {f"want_{terrain}": items for terrain, items in wanted.items()}


def _is_walked(goal: Goal) -> bool:
    return goal.counter not in _PLACEMENT


def _each(goal: Goal, item: Item) -> int:
    return (item.points or 0) if goal.points == "printed" else 0 if goal.table else goal.pays(1)


def _is_switch(goal: Goal, item: Item) -> bool:
    """Anything for which neither "more is better" nor "a fixed price" holds."""
    if not goal.visit:
        return False
    falls = bool(goal.table) and any(goal.pays(n + 1) < goal.pays(n) for n in range(MAX_ITEMS))
    costs = _each(goal, item) < 0
    spends_unevenly = goal.spends and (
        goal.spends == "key" or goal.points == "printed" or goal.gain
    )
    mixed = (costs and (goal.needs or goal.spends or goal.gain)) or (
        goal.limit is not None and (goal.scores or goal.gain)
    )
    return bool(goal.passage or goal.steals or goal.wipes_out or falls or spends_unevenly or mixed)


def _can_cost(goal: Goal, item: Item) -> bool:
    table_costs = any(pay < 0 for tier, pay in goal.table.items() if tier)
    return (
        _each(goal, item) < 0
        or table_costs
        or goal.wipes_out
        or goal.steals
        or goal.limit is not None
    )


@lru_cache(maxsize=16)
def load_tile_sets(source: Source) -> Any:
    """An array of two `TileSet`s: the fronts, then the backs."""
    tiles, sets = read_tiles(source), TileSet.zeros(2)
    for backs, tile_set in enumerate(sets):
        spaces = [slot(board.space_fields(space)) for space in range(board.SPACES)]
        fill(
            tile_set, plain_count=len(tiles.tile), corners=list(board.SPACE_CORNERS), spaces=spaces
        )
        for face in range(len(tiles.letters) * TURNS):
            path, brambles = board.terrain_bits(tiles.grid(face, bool(backs)))
            features = tiles.features(face)
            indexes = [*map(feature_index, features), *[NONE] * MAX_FEATURES][:MAX_FEATURES]
            fill(
                tile_set.faces[face],
                path=to_slot(path),
                brambles=to_slot(brambles),
                feature_items=indexes,
            )
            for place, field in enumerate(features.values()):
                tile_set.faces[face].feature_fields[place] = slot([field])
    return sets
