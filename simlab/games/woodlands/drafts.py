"""An overlay in the making, with a layout that scores its maximum: the witness."""

import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from simlab.engine.setup import Source
from simlab.engine.stand_ins import toml_with_checksum
from simlab.errors import SimlabError
from simlab.games.woodlands import board
from simlab.games.woodlands.checking import probe, searched_layout, side_in_use
from simlab.games.woodlands.data.chapters import NO_EXPERT, Settings, bare_puzzle, find_chapter
from simlab.games.woodlands.data.overlays import Item, overlay_text
from simlab.games.woodlands.data.print_tables import (
    check_print_table,
    plans_of,
    unplaced_items,
    with_counts,
)
from simlab.games.woodlands.data.stories import START
from simlab.games.woodlands.data.tiles import ENCHANTED, read_tiles
from simlab.games.woodlands.scoring.bench import Bench, Trial
from simlab.games.woodlands.scoring.fields import from_slot
from simlab.games.woodlands.scoring.loading import mark_arrows, place_item

_SOLVING_MOVES, _MENDING_MOVES = 1500, 200
_SHARE_OF_ITEM_MOVES = 0.6
#: A worse layout, or a wipe-out, counts as this.
_LOWEST_POINTS = -30
_POLISHING_MOVES_PER_ITEM = 40
_HARDENING_ROUNDS, _HARDENING_MOVES = 5, 200
#: At a true rate of 1 in 1,000, a sample shows this few hits less than once in 100 times.
SAMPLE, MOST_HITS = 20_000, 9
MOST_HITS_OF_ANY_PUZZLE = SAMPLE // 10
_DISTANCES = np.array([[board.distance(a, b) for b in range(90)] for a in range(90)]).tolist()
Verdict = Callable[[], bool]


class Draft:
    def __init__(
        self,
        components: Mapping[str, Source],
        name: str,
        chance: random.Random,
        settings: Settings | None = None,
        counts: Mapping[str, int] | None = None,
    ) -> None:
        """`counts` replace those of the chapter's `print` table."""
        self._chance, self._tile_file = chance, components["tiles"]
        self._tiles, chapter = read_tiles(self._tile_file), find_chapter(components, name)
        story = components.get(f"stories.{name.rpartition('-')[0]}", components["goals"])
        self.is_of_own_story = story.origin == "supplied"
        self._where = f"{story.name}, {name}, `print`"
        puzzle = bare_puzzle(components, settings or {}, name, NO_EXPERT)
        if not chapter.print:
            raise SimlabError(f"{name} has no `print` table that says which items to generate.")
        chapter = with_counts(chapter, counts or {})
        check_print_table(puzzle, chapter, self._where)
        self._plans = plans_of(chapter)
        self.items = unplaced_items(self._plans)
        self._riders = [self._riders_of(index) for index in range(len(self.items))]
        self.scatter(load=False)
        self._puzzle = puzzle = puzzle.with_print(self.hero, self.printed, name)
        self._side = side_in_use(puzzle, self._tile_file)
        self._bench = Bench(puzzle, self._side)
        self._sheet = self._bench.sheets[0]
        self._trial = Trial.zeros()
        #: Of the last sample of random layouts, how many scored the maximum.
        self.hits = SAMPLE
        self._goal = puzzle.maximum()
        # A thief's gang shares one place on the sheet, under its first kind.
        gangs = (goal.kinds for goal in puzzle.goals.values() if goal.steals)
        self._leaders = {kind: gang[0] for gang in gangs for kind in gang}
        self._slots = [self._slot_of(item) for item in self.items]
        self.roles = [*map(self._role_of, self.items, self._slots)]
        wanted = {1: int(self._sheet.want_path), 0: int(self._sheet.want_forest)}
        self._wanted = [
            (index, on_path)
            for index, slot in enumerate(self._slots)
            for on_path, items in wanted.items()
            if items >> slot & 1
        ]
        self._has_streets = bool(self._sheet.streets)
        self._all_loot = int(self._sheet.chalices) | sum(map(int, self._sheet.loot))
        self._loot_goal = min(
            self.roles.count("loot") - any(item.kind == "chalice" for item in self.items),
            min(
                (goal.limit for goal in puzzle.goals.values() if goal.limit is not None), default=99
            )
            - 1,
        )

    def _slot_of(self, item: Item) -> int:
        if item.kind == START:
            return 0
        leader = self._leaders.get(item.kind)
        on_sheet = enumerate(self._puzzle.items)
        return next(n for n, known in on_sheet if known is item or known.kind == leader)

    def _role_of(self, item: Item, slot: int) -> str:
        sheet = self._sheet
        if item.kind in self._puzzle.scenery:
            return "scenery"
        if (sum(map(int, sheet.loot)) | int(sheet.chalices)) >> slot & 1:
            return "loot"
        return "hazard" if (int(sheet.hazards) & ~int(sheet.want_path)) >> slot & 1 else "goal"

    @property
    def hero(self) -> int:
        return self.items[0].fields[0]

    @property
    def printed(self) -> list[Item]:
        return self.items[1:]

    def written(self, note: str) -> Source:
        name, witness = self._puzzle.name, self._tiles.layout_text(self.faces)
        text = overlay_text(name, self.hero, self.printed, witness, note)
        return Source(f"{name}.toml", toml_with_checksum(text), "stand-in")

    def go_back_to(self, items: list[Item], faces: list[int]) -> None:
        changed = [index for index, item in enumerate(items) if item != self.items[index]]
        self.items, self.faces = items, faces
        self._load(changed)

    # Placing

    def scatter(self, load: bool = True) -> None:
        plain = range(len(ENCHANTED), len(self._tiles.letters))
        self.faces = [
            4 * tile + self._chance.randrange(4) for tile in self._chance.sample(plain, 9)
        ]
        self.items = [replace(item, fields=(), line=()) for item in self.items]
        for index in sorted(
            range(len(self.items)), key=lambda n: self._plans[self.items[n].kind].at is None
        ):
            for _ in range(1000 * self._is_free_standing(index)):
                if moved := self._moved(index):
                    self.items = moved
                    break
        if left := [item.kind for item in self.items if not item.fields]:
            raise SimlabError(f"{self._where}: the board has no room left for {left[0]}.")
        if load:
            self._load(range(len(self.items)))

    def _is_free_standing(self, index: int) -> bool:
        return not self._plans[self.items[index].kind].carrier

    def _moved(self, index: int, fields: Sequence[int] = board.FIELDS) -> list[Item] | None:
        """The items with one of them, and whatever rides on it, in a random new place."""
        item, plan = self.items[index], self._plans[self.items[index].kind]
        first = self._chance.choice(fields) if plan.at is None else plan.at
        step = self._chance.choice(board.STEPS)
        run = [first + step * n for n in range(plan.length)]
        riders = self._riders[index]
        others = (other for n, other in enumerate(self.items) if n != index and n not in riders)
        taken = {field for other in others for field in other.fields + other.line}
        if not all(board.on_board(field) and field not in taken for field in run):
            return None
        items = list(self.items)
        items[index] = replace(
            item, fields=tuple(run[: plan.fields]), line=tuple(run[plan.fields :])
        )
        for rider in riders:
            at_end = self._plans[items[rider].kind].ends
            items[rider] = replace(
                items[rider], fields=(run[plan.fields - 1] if at_end else first,)
            )
        return items

    def _riders_of(self, index: int) -> list[int]:
        """The n-th item that lies on a kind lies on the n-th item of that kind."""
        kind = self.items[index].kind
        rank = sum(item.kind == kind for item in self.items[:index])
        carriers = (self._plans[item.kind].carrier for item in self.items)
        return [n for n, carrier in enumerate(carriers) if carrier == kind][rank : rank + 1]

    def _load(self, indexes: Iterable[int]) -> None:
        for index in indexes:
            item = self.items[index]
            if leader := self._leaders.get(item.kind):
                gang = (other for other in self.items if self._leaders.get(other.kind) == leader)
                item = Item(leader, tuple(field for other in gang for field in other.fields))
            place_item(self._bench.sheets, self._slots[index], item)
        if self._has_streets:
            by_slot = dict(zip(self._slots, self.items, strict=True))
            mark_arrows(
                self._sheet, [by_slot.get(n, self.items[0]) for n in range(max(by_slot) + 1)]
            )

    def _try_moving(self, index: int, is_kept: Verdict) -> None:
        before, moved = self.items, self._moved(index) if self._is_free_standing(index) else None
        if moved:
            self.items, changed = moved, [index, *self._riders[index]]
            self._load(changed)
            if not is_kept():
                self.items = before
                self._load(changed)

    def _try_another_tile(self, is_kept: Verdict) -> None:
        before, space = self.faces, self._chance.randrange(board.SPACES)
        tile = self._chance.randrange(len(ENCHANTED), len(self._tiles.letters))
        self.faces = [before[space] if face // 4 == tile else face for face in before]
        self.faces[space] = 4 * tile + self._chance.randrange(4)
        if not is_kept():
            self.faces = before

    # Judging

    def _shortfall(self) -> float:
        """0 when the witness scores the maximum with the loot and the chalice."""
        work, trial = self._bench.workspaces, self._trial
        work["absent"], work["keys"] = 0, 1
        trial["layout"]["faces"] = self.faces
        self._bench.score(trial)
        points, loot = max(trial["raw_points"].item(), _LOWEST_POINTS), trial["loot"].item()
        short = self._goal - points + 0.5 * max(0, self._loot_goal - loot)
        if short:  # credit for items on the right ground leads across plateaus
            path = from_slot(work["board"]["scene"]["path"][0])
            for index, on_path in self._wanted:
                fields = self.items[index].fields
                short += 0.2 * sum([path >> field & 1 != on_path for field in fields])
        return short

    def _style(self, index: int) -> float:
        """Goals far from one another, loot off their way, hazards near them but not in a heap."""
        near = _DISTANCES[self.items[index].fields[0]]

        def nearest(*roles: str) -> int:
            others = (n for n, role in enumerate(self.roles) if role in roles and n != index)
            return min((near[self.items[n].fields[0]] for n in others), default=9)

        if self.roles[index] == "goal":
            return nearest("goal")
        if self.roles[index] == "loot":
            return min(3, nearest("goal", "loot"))
        if self.roles[index] == "scenery":
            return 0
        return min(2, nearest("hazard")) - max(2, nearest("goal", "loot"))

    def is_spread_out(self) -> bool:
        spaces = {
            (field // board.ROW // 3, field % board.ROW // 3)
            for item in self.items
            for field in item.fields
        }
        return len(spaces) >= min(7, len(self.items) * 2 // 3)

    def can_be_scored(self) -> bool:
        """Whether its walks are few enough for a run to accept it."""
        try:
            probe(replace(self._puzzle, hero=self.hero, printed=self.printed), self._tile_file)
        except SimlabError:
            return False
        return True

    def random_hits(self) -> Any:
        """Those of a sample of random layouts that score the maximum."""
        trials = self._for_points_alone().random_trials(SAMPLE, self._chance.getrandbits(60))
        return self._hits(trials)

    def _hits(self, trials: Any) -> Any:
        return trials[trials["points"] >= self._goal]

    def _for_points_alone(self) -> Bench:
        work = self._bench.workspaces
        work["keys"], work["absent"] = 0, self._all_loot
        return self._bench

    # The steps

    def move(self, index: int, fields: Sequence[int]) -> None:
        """Tries one of those fields for that item, whatever that does to the witness."""
        if self._is_free_standing(index) and (moved := self._moved(index, fields)):
            self.items = moved
            self._load([index, *self._riders[index]])

    def _vary_witness(self) -> None:
        self._try_another_tile(lambda: not self._shortfall())

    def mend(self, layouts: int) -> bool:
        """Seeks a new witness if need be, among so many layouts. Only loot may move for it."""
        if not self._shortfall():
            return True
        key = self._chance.getrandbits(60)
        self.faces = searched_layout(self._bench, self._side, self._goal, layouts, key, absent=0)
        self._shortfall()
        loot = [index for index, role in enumerate(self.roles) if role == "loot"]
        return self._trial["points"].item() >= self._goal and self._climb(loot, _MENDING_MOVES)

    def solve(self) -> bool:
        return self._climb(range(len(self.items)), _SOLVING_MOVES)

    def _climb(self, movable: Sequence[int], moves: int) -> bool:
        short = self._shortfall()

        def is_no_worse() -> bool:
            nonlocal short
            now = self._shortfall()
            short, kept = min(short, now), now <= short
            return kept

        for _ in range(moves):
            if not short:
                return True
            if self._chance.random() < _SHARE_OF_ITEM_MOVES and movable:
                self._try_moving(self._chance.choice(movable), is_no_worse)
            else:
                self._try_another_tile(is_no_worse)
        return False

    def polish(self) -> bool:
        for _ in range(_POLISHING_MOVES_PER_ITEM):
            for index in range(len(self.items)):
                self._vary_witness()
                self._improve_style(index)
        return self.is_spread_out()

    def _improve_style(self, index: int) -> None:
        before = self._style(index)
        self._try_moving(index, lambda: self._style(index) > before and not self._shortfall())

    def harden(self) -> bool:
        hazards = [n for n, role in enumerate(self.roles) if role == "hazard"]
        for _ in range(_HARDENING_ROUNDS if hazards else 1):
            hits = self.random_hits()
            self.hits = len(hits)
            if len(hits) <= MOST_HITS:
                return True
            if len(hits) > 40 * MOST_HITS:
                return False
            left = len(hits)

            def stops_more(hits: Any = hits) -> bool:
                nonlocal left
                if self._shortfall():
                    return False
                now = len(self._hits(self._for_points_alone().score(hits)))
                left, kept = min(left, now), now < left
                return kept

            for _ in range(_HARDENING_MOVES if hazards else 0):
                if left > MOST_HITS // 2:
                    self._vary_witness()
                    self._try_moving(self._chance.choice(hazards), stops_more)
        return False
