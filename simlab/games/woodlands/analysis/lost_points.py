"""Traces the points that players lost to the items that cost them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from simlab.experiment.plan import Arm
from simlab.games.woodlands.board import ROW, field_name
from simlab.games.woodlands.data.chapters import Puzzle, printed_puzzle
from simlab.games.woodlands.data.overlays import Item
from simlab.games.woodlands.data.stories import LOOT, START, Goal
from simlab.games.woodlands.data.tiles import Tiles, read_tiles
from simlab.games.woodlands.limits import MAX_ITEMS
from simlab.games.woodlands.pictures import HERO_SIGN, Picture, laid_features
from simlab.games.woodlands.scoring.bench import Bench
from simlab.games.woodlands.scoring.goals import WIPE_OUT
from simlab.games.woodlands.scoring.sheet import CARD, KEY, NONE
from simlab.stats.batches import batches
from simlab.stats.estimates import Moments
from simlab.stats.scope import estimate_columns
from simlab.store.run import Run

#: Every board is scored again, so a long run is read only this far.
MOST_DEALS = 100
#: A goal's name, and the index of the item to blame or `NONE`.
Cause = tuple[str, int]
_FLOOR = "given back by the zero floor"
_NO_PLACE = {"missing_tiles": "gaps", "unused_enchanted_tiles": "unused enchanted tiles"}
#: What the stored rows do not say of a board: whether it had the immunity card, whether keys and
#: chests were in play, and whether the player held any loot.
_SITUATIONS = list(product((False, True), repeat=3))


class Blame:
    """For one chapter."""

    def __init__(self, puzzle: Puzzle, tiles: Tiles) -> None:
        self._puzzle, self._tiles, self._bench = puzzle, tiles, Bench(puzzle)
        self._indexes = {name: index for index, name in enumerate(puzzle.goals)}
        self._possible = {name: puzzle.possible(name) for name in puzzle.goals}
        sheet = self._bench.sheets[0]
        self._chalices, self._cards = int(sheet.chalices), int(sheet.loot[KEY] | sheet.loot[CARD])
        self._scorer = self._bench.workspaces["scorer"]
        self._last_step = NONE
        self._items = {
            name: [(n, item) for n, item in enumerate(puzzle.items) if item.kind in goal.kinds]
            for name, goal in puzzle.goals.items()
        }

    def of_board(
        self, faces: Sequence[int], backs: bool, owes_chalice: bool, by_goal: Mapping[str, int]
    ) -> dict[Cause, float]:
        """Shares out what each goal's stored points lack. What finds no item stays with `NONE`."""
        lost = {name: self._possible[name] - points for name, points in by_goal.items()}
        lost = {name: points for name, points in lost.items() if points}
        is_known = bool(lost) and self._find_walk(faces, backs, owes_chalice, by_goal)
        shared: dict[Cause, float] = {}
        for name, points in lost.items():
            weights = self._weights(name) if is_known and points > 0 else {}
            for item, weight in (weights or {NONE: 1}).items():
                shared[name, item] = points * weight / (sum(weights.values()) or 1)
        return shared

    def _find_walk(
        self, faces: Sequence[int], backs: bool, owes_chalice: bool, by_goal: Mapping[str, int]
    ) -> bool:
        """Leaves the scorer holding a walk that gives the stored points of the placed goals."""
        wanted = {self._indexes[name]: n for name, n in by_goal.items() if name not in _NO_PLACE}
        for immune, has_cards, holds_loot in _SITUATIONS:
            self._bench.set_scene(
                self._tiles.terrain(faces, backs),
                absent=(0 if owes_chalice else self._chalices) | (0 if has_cards else self._cards),
                gaps=faces.count(NONE),
                features=laid_features(self._tiles, faces),
                held=[int(holds_loot)] * len(LOOT),
                immune=immune,
            )
            for outcome in range(len(self._bench.outcomes())):
                points = self._bench.itemised(outcome)
                # A stored wipe-out holds what else was won, where the scorer has its own mark.
                if all(points[n] == own or points[n] < WIPE_OUT // 2 for n, own in wanted.items()):
                    self._last_step = int(self._scorer["outcomes"]["walk"][0, outcome])
                    return True
        return False

    def _weights(self, name: str) -> dict[int, int]:
        """What each of a goal's items cost: a missed reward its worth, a hazard its price."""
        goal = self._puzzle.goals[name]
        counted = int(self._scorer["counted"][0, self._indexes[name]])
        fines, weights = self._fines() if goal.enter or goal.against else None, {}
        for index, item in self._items[name]:
            worth, is_counted = _worth(goal, item), counted >> index & 1
            if fines is not None:
                weights[index] = fines[index]
            elif item.fields:  # an enchanted tile's figure has no field of its own
                weights[index] = max(0, -worth if is_counted else worth)
        return {index: weight for index, weight in weights.items() if weight}

    def _fines(self) -> Counter[int]:
        """How often each item fined the walk."""
        walks, step = self._scorer["found"]["walks"][0], self._last_step
        fines: Counter[int] = Counter()
        while step != NONE:
            if fined_by := int(walks["fined_by"][step]):
                fines.update(index for index in range(MAX_ITEMS) if fined_by >> index & 1)
            step = int(walks["parent"][step])
        return fines


def _worth(goal: Goal, item: Item) -> int:
    """Its printed points, or else 1 for a reward and -1 for a hazard."""
    if goal.points == "printed":
        return item.points or 0
    return 1 if goal.pays(MAX_ITEMS) > goal.pays(0) else -1


def lost_by_field(run: Run, arm: Arm, chapters: Sequence[str]) -> pd.DataFrame:
    """Points lost per board: a row for each field of each item, and for what has no field."""
    batch, setup = next(batches(run, arm)), arm.setup
    columns = ("chapter", "seat", "layout", "tile_backs", "owed_chalice", "points")
    boards = batch["chapters"].frame(*columns).assign(deal=batch["chapters"].place)
    goals = batch["goals"].frame("chapter", "seat", "goal", "points")
    by_board: dict[tuple[Any, ...], dict[str, int]] = defaultdict(dict)
    deals = np.flatnonzero(batch.played)[:MOST_DEALS].tolist()
    for row in goals.assign(deal=batch["goals"].place).query("deal in @deals").itertuples():
        by_board[row.chapter, row.deal, row.seat][row.goal] = row.points
    tiles, rows = read_tiles(setup.components["tiles"]), []
    for chapter in chapters:
        puzzle = printed_puzzle(setup.components, setup.settings, chapter)
        blame = Blame(puzzle, tiles)
        lost: dict[Cause, Any] = defaultdict(lambda: np.zeros(len(deals)))
        for board in boards[
            (boards["chapter"] == chapter) & boards["deal"].isin(deals)
        ].itertuples():
            by_goal, place = by_board[chapter, board.deal, board.seat], deals.index(board.deal)
            faces = tiles.parse_layout(board.layout)
            shared = blame.of_board(faces, board.tile_backs, board.owed_chalice, by_goal)
            shared[_FLOOR, NONE] = sum(by_goal.values()) - board.points
            for cause, points in shared.items():
                lost[cause][place] += points / setup.players
        rows += [{"chapter": chapter, **row} for row in _rows(puzzle, lost, len(deals))]
    return pd.DataFrame(rows)


def _rows(puzzle: Puzzle, lost: Mapping[Cause, Any], deals: int) -> Iterator[dict[str, Any]]:
    """An item of several fields spreads its loss evenly over them. Small items come last."""
    picture = Picture(puzzle.name, (), puzzle, puzzle.printed)
    signs = {START: HERO_SIGN, **picture.signs}
    for (goal, index), points in lost.items():
        if index == NONE and points.any():
            yield {"what": _NO_PLACE.get(goal, goal), **_per_board(points)}
    for index, item in sorted(enumerate(puzzle.items), key=lambda pair: -len(pair[1].fields)):
        points = sum((own for cause, own in lost.items() if cause[1] == index), np.zeros(deals))
        for field in item.fields:
            yield {
                "what": item.kind,
                "sign": signs.get(item.kind, ""),
                "role": START if item.kind == START else picture.role(item),
                "field": field_name(field),
                "row": field // ROW,
                "column": field % ROW,
                **_per_board(points / len(item.fields)),
            }


def _per_board(by_deal: Any) -> dict[str, Any]:
    moments = Moments()
    moments.add(by_deal, np.ones(len(by_deal)))
    return estimate_columns(moments.mean(is_share=False), "points")
