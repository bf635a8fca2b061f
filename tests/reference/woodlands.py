"""A slow, plain Woodlands scorer: the oracle that the compiled scorer is compared against.

It shares no code or method with the compiled scorer. `Scene.step` says what one step does,
`Scene.outcome` prices a finished walk, and `Scene.endings` tries every step from every state.

A position is a table from a positions file, as `tomllib` reads it. It may also have `keys` and
`gems` (held at the start) and `immunity` (one harmful item may be taken off the overlay).
"""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise, product, takewhile
from typing import NamedTuple

Field = tuple[int, int]  # column and row, from 0 at the top left

PATH, FOREST, BRAMBLES = "path", "forest", "brambles"
GROUND = {".": PATH, "~": PATH, "#": FOREST, "x": BRAMBLES}
COLUMNS, ROWS = "ABCDEFGHI", "123456789"
MAX_WEBS = 3

# The default comes first.
READING_CHOICES = {
    "repeat_contact": ("each_entry", "once"),
    "coach": ("needed", "optional"),
    "bats": ("whole_walk", "final_position"),
    "sunbeam": ("printed_line", "any_path"),
}
DEFAULT_READINGS = {name: choices[0] for name, choices in READING_CHOICES.items()} | {
    "chalice_penalty": 3
}

GEMS = ("red_gem", "blue_gem", "green_gem", "yellow_gem")
CHESTS = ("chest", "tile_chest")
TILE_FEATURES = ("tile_chest", "open_chest", "tile_spirit", "dwarf", "dwarf_house")

# Points for touching an item, paid once however often it is touched.
TOUCH_POINTS = {
    "red-1": {"signpost": 3, "strawberry": 1},
    "red-2": {"signpost": 3, "green_mushroom": 1, "red_mushroom": -1},
    "red-3": {"house": 10},
    "red-4": {"grandmother": 6},
    "robin-1": {"friend": 3},
    "robin-2": {"sheriff": 3},
    "robin-3": {"abbey": 10},
    "robin-4": {},
    "robin-5": {},
    "arthur-1": {"sword": 5, "merlin": 4},
    "arthur-2": {"ring": 1, "guinevere": 3, "merlin": 2, "crown": 4, "throne": 2, "round_table": 2},
    "arthur-3": {"sword": 3, "saxon_king": 4},
    "arthur-4": {"round_table": 3},
    "dracula-1": {"village": 4, "rosary": 1, "tombstone": -1},
    "dracula-2": {"coach": 2},
    "dracula-3": {"castle": 8},
    "dracula-4": {},
    "dracula-5": {"stake": 3, "coffin": 4},
}
TOUCH_POINTS_IN_ANY_CHAPTER = {"mistletoe": 4, "troll": -5, "open_chest": 2}

# Fines for stepping into an item's zone from outside it.
ENTRY_FINES = {
    "robin-3": {"soldier": 3},
    "dracula-1": {"red_space": 4, "gloomy_fellow": 5},
    "dracula-3": {"red_space": 2, "spider": 4},
}

# What the immunity card can take off the overlay.
REMOVABLE = {
    "red-1": (),
    "red-2": ("red_mushroom",),
    "red-3": ("fox",),
    "red-4": ("campfire",),
    "robin-1": ("wolf",),
    "robin-2": ("campfire",),
    "robin-3": ("soldier", "campfire"),
    "robin-4": ("soldier", "campfire"),
    "robin-5": ("campfire",),
    "arthur-1": ("hail_cloud", "thunder_cloud"),
    "arthur-2": ("knight",),
    "arthur-3": ("red_banner", "campfire"),
    "arthur-4": ("knight", "campfire"),
    "dracula-1": ("tombstone", "red_space", "gloomy_fellow"),
    "dracula-2": ("street", "wolf"),
    "dracula-3": ("red_space", "spider"),
    "dracula-4": ("bat", "thief", "red_space"),
    "dracula-5": ("bat",),
}
REMOVABLE_IN_ANY_CHAPTER = ("spirit", "troll", "root")
THIEF = ("thief", "red_space")  # in dracula-4 these act, and are removed, as one item


class Outcome(NamedTuple):
    """What a walk earns: points after the floor, net changes in gems and keys, cards drawn."""

    points: int
    red: int
    blue: int
    green: int
    yellow: int
    keys: int
    cards: int


NOTHING = Outcome(0, 0, 0, 0, 0, 0, 0)


@dataclass(frozen=True, eq=False)
class Item:
    """One printed item or tile feature. Two of a kind on one field are still two items."""

    kind: str
    fields: tuple[Field, ...]  # for a watching soldier: his own field, then his printed line
    points: int = 0

    @property
    def at(self) -> Field:
        return self.fields[0]


class History(NamedTuple):
    """What has happened on a walk so far, apart from the fines that can be charged repeatedly."""

    done: frozenset[Item] = frozenset()  # picked up, opened, defeated, torn, driven, paid for...
    tiles: frozenset[Field] = frozenset()  # dracula-1: the tiles walked on
    driving: bool = False  # dracula-2: has followed this street from its first field to here
    reversing: bool = False  # dracula-2: the last step went against a street's arrow
    stolen: tuple[int, int] | None = None  # dracula-4: green and yellow, once the thief was met

    def count(self, *kinds: str) -> int:
        return sum(item.kind in kinds for item in self.done)

    def including(self, item: Item) -> "History":
        return self._replace(done=self.done | {item})


def outcomes(position: dict, readings: dict | None = None) -> set[Outcome]:
    """Return every result that no other result equals or beats in all seven respects."""
    results = {outcome for outcome, _ in _all_results(position, readings)}
    return {
        result
        for result in results
        if not any(other != result and dominates(other, result) for other in results)
    }


def best(position: dict, readings: dict | None = None) -> tuple[int, int]:
    """Return the highest score, and the most gems picked up (stolen or not) with that score."""
    return max((outcome.points, gems) for outcome, gems in _all_results(position, readings))


def judge(
    position: dict,
    walk: list[str],
    readings: dict | None = None,
    without: tuple[str, int] | None = None,
) -> Outcome:
    """Return the result of one walk, or raise ValueError if it is illegal.

    `walk` names every field, beginning with the hero's start. `without` is the kind and index of
    the item that the immunity card removes.
    """
    scene = Scene(position, readings, without)
    fields = [parse_field(name) for name in walk]
    if fields[:1] != [scene.start]:
        raise ValueError(f"the walk must begin on {position['hero']}")
    if scene.starts_in_too_many_webs():
        if len(fields) > 1:
            raise ValueError("the hero is held by the webs on his start field")
        return NOTHING
    history, fines = scene.opening(), 0
    for (here, there), name in zip(pairwise(fields), walk[1:], strict=True):
        if there not in scene.neighbours[here] or not scene.may_enter(history, there):
            raise ValueError(f"the hero cannot step to {name}")
        history, fine = scene.step(history, here, there)
        fines += fine
    return scene.outcome(history, fines)


def dominates(one: Outcome, other: Outcome) -> bool:
    return all(a >= b for a, b in zip(one, other, strict=True))


def removable_items(position: dict) -> list[tuple[str, int]]:
    """Return the kind and index of each item that the immunity card could remove."""
    kinds = REMOVABLE[position["chapter"]] + REMOVABLE_IN_ANY_CHAPTER
    items = position.get("items", {})
    return [(kind, index) for kind in kinds for index in range(len(items.get(kind, [])))]


def parse_field(name: str) -> Field:
    if len(name) != 2 or name[0] not in COLUMNS or name[1] not in ROWS:
        raise ValueError(f"no such field: {name!r}")
    return COLUMNS.index(name[0]), ROWS.index(name[1])


def _all_results(position: dict, readings: dict | None) -> Iterator[tuple[Outcome, int]]:
    """Yield the outcome of each way to end a walk, with the number of gems picked up."""
    removals = removable_items(position) if position.get("immunity") else []
    for without in [None, *removals]:
        scene = Scene(position, readings, without)
        if scene.starts_in_too_many_webs():
            yield NOTHING, 0
            continue
        for history, fines in scene.endings().items():
            yield scene.outcome(history, fines), history.count(*GEMS)


def _parse_readings(readings: dict | None) -> dict:
    readings = DEFAULT_READINGS | (readings or {})
    for name, value in readings.items():
        if name != "chalice_penalty" and value not in READING_CHOICES.get(name, ()):
            raise ValueError(f"no such reading: {name} = {value!r}")
    return readings


def _parse_item(kind: str, entry: str | dict) -> Item:
    if isinstance(entry, str):
        entry = {"at": entry}
    names = entry["fields"] if "fields" in entry else [entry["at"], *entry.get("line", [])]
    return Item(kind, tuple(map(parse_field, names)), entry.get("points", 0))


def _parse_items(position: dict, without: tuple[str, int] | None) -> list[Item]:
    removed = []
    if without is not None:
        kind, index = without
        removable = removable_items(position)
        if (kind, index) not in removable:
            raise ValueError(f"the immunity card cannot remove {kind} {index}")
        removed = [(kind, index)]
        if position["chapter"] == "dracula-4" and kind in THIEF:
            removed = [name for name in removable if name[0] in THIEF]
    return [
        _parse_item(kind, entry)
        for kind, entries in position.get("items", {}).items()
        for index, entry in enumerate(entries)
        if (kind, index) not in removed
    ]


def _tier(count: int, points_from: dict[int, int]) -> int:
    return max((points for least, points in points_from.items() if count >= least), default=0)


class Scene:
    """One landscape under one overlay, with any item removed by immunity already gone."""

    def __init__(self, position: dict, readings: dict | None, without: tuple[str, int] | None):
        self.position = position
        self.chapter = position["chapter"]
        self.readings = _parse_readings(readings)
        self.start = parse_field(position["hero"])
        self.ground = {
            (column, row): GROUND[symbol]
            for row, line in enumerate(position["terrain"].split())
            for column, symbol in enumerate(line)
        }
        self.neighbours = {
            (x, y): [
                f for f in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)) if f in self.ground
            ]
            for x, y in self.ground
        }
        self.area = self._label_areas()

        walkable = (PATH, FOREST) if self.chapter == "robin-5" else (PATH,)
        self.stuck = self.ground[self.start] not in walkable
        self.touch_points = TOUCH_POINTS[self.chapter] | TOUCH_POINTS_IN_ANY_CHAPTER
        self.entry_fines = ENTRY_FINES.get(self.chapter, {})

        # A covered tile feature is out of play, except that a covered spirit is fined.
        items = _parse_items(position, without)
        printed = {self.start}.union(*(i.fields for i in items if i.kind not in TILE_FEATURES))
        covered = [item for item in items if item.kind in TILE_FEATURES and item.at in printed]
        self.spirit_covered = any(item.kind == "tile_spirit" for item in covered)
        self.items = [item for item in items if item not in covered]

        self.items_on: dict[Field, list[Item]] = {field: [] for field in self.ground}
        for item in self.items:
            for field in set(self._zone(item)):
                self.items_on[field].append(item)

    # The landscape

    def _label_areas(self) -> dict[Field, Field]:
        """Map each field to one fixed field of the connected stretch of like ground it is in."""
        area = {}
        for origin, ground in self.ground.items():
            pending = [origin]
            while pending:
                field = pending.pop()
                if field not in area and self.ground[field] == ground:
                    area[field] = origin
                    pending += self.neighbours[field]
        return area

    def _zone(self, item: Item) -> Iterable[Field]:
        """Return the fields on which the hero meets the item. Sight ends where the path does."""
        if self.chapter == "robin-3" and item.kind == "soldier":
            return takewhile(lambda field: self.ground[field] == PATH, item.fields)
        return item.fields

    def of_kind(self, kind: str) -> list[Item]:
        return [item for item in self.items if item.kind == kind]

    def fields_of(self, kind: str) -> list[Field]:
        return [item.at for item in self.of_kind(kind)]

    def standing_on(self, kind: str, *grounds: str) -> int:
        return sum(self.ground[field] in grounds for field in self.fields_of(kind))

    def reaching(self, kind: str, targets: list[Field], *grounds: str) -> list[Item]:
        """Return the figures on one of these grounds that get to a target without leaving it.

        The targets are fields of other things. `linked` is for a kind that is its own target.
        """
        areas = {self.area[field] for field in targets if self.ground[field] in grounds}
        return [item for item in self.of_kind(kind) if self.area[item.at] in areas]

    def linked(self, kinds: list[str], to: list[str], grounds: list[str], paired: bool) -> int:
        """Count the figures that are joined to a target, which is never the figure itself.

        If paired, no two share a target, and every way of sharing them out is tried.
        """
        targets = [item for item in self.items if item.kind in to]
        targets += [Item("hero", (self.start,))] if "hero" in to else []
        choices = [
            [t for t in targets if t is not item and self.area[t.at] == self.area[item.at]]
            for item in self.items
            if item.kind in kinds and self.ground[item.at] in grounds
        ]
        if not paired:
            return sum(map(bool, choices))
        return max(len(set(picks)) for picks in product(*filter(None, choices)))

    # The walk

    def starts_in_too_many_webs(self) -> bool:
        return sum(item.kind == "web" for item in self.items_on[self.start]) > MAX_WEBS

    def opening(self) -> History:
        """Return the history before the first step."""
        return History() if self.stuck else self._touch(History(), self.start)

    def may_enter(self, history: History, field: Field) -> bool:
        """Say whether the hero may step onto this field from one beside it."""
        if self.stuck:
            return False
        if self.chapter == "dracula-3":
            intact = [i for i in self.items_on[field] if i.kind == "web" and i not in history.done]
            if intact and history.count("web") + len(intact) > MAX_WEBS:
                return False
        if self.chapter == "dracula-4":
            if history.count("passage"):
                return self.ground[field] == FOREST
            if self.ground[field] == FOREST:
                return any(item.kind == "passage" for item in self.items_on[field])
        return self.ground[field] == self.ground[self.start]

    def step(self, history: History, here: Field, there: Field) -> tuple[History, int]:
        """Return the history after a legal step, and the repeatable fines that the step costs."""
        fine = 0
        for item in self.items_on[there]:
            if item.kind in self.entry_fines and item not in self.items_on[here]:
                if self.readings["repeat_contact"] == "once":
                    history = history.including(item)
                else:
                    fine += self.entry_fines[item.kind]
        if self.chapter == "dracula-2":
            steps = [
                pair
                for item in self.items_on[here]
                if item.kind == "street"
                for pair in pairwise(item.fields)
            ]
            driving = history.driving and (here, there) in steps
            reversing = (there, here) in steps and self._aboard(history)
            if reversing and not history.reversing:
                fine += 1
            history = history._replace(driving=driving, reversing=reversing)
        return self._touch(history, there), fine

    def _aboard(self, history: History) -> bool:
        return self.readings["coach"] == "optional" or history.count("coach") > 0

    def _touch(self, history: History, field: Field) -> History:
        """Resolve everything on the field that the hero now stands on."""
        if self.chapter == "dracula-1":
            tile = (field[0] // 3, field[1] // 3)
            if tile not in history.tiles:
                history = history._replace(tiles=history.tiles | {tile})
        items = self.items_on[field]
        if not items:
            return history

        for item in items:
            if item not in history.done and self._counts_on_contact(item):
                history = history.including(item)
        for item in items:
            if item not in history.done and self._has_what_it_takes(history, item):
                history = history.including(item)
        for item in items:
            if item.kind == "street":
                history = self._drive(history, item, field)
            if self.chapter == "dracula-4" and item.kind in THIEF and history.stolen is None:
                stolen = (self._holds(history, "green"), self._holds(history, "yellow"))
                history = history._replace(stolen=(int(stolen[0]), int(stolen[1])))
        return history

    def _counts_on_contact(self, item: Item) -> bool:
        if item.kind in self.entry_fines:
            return False  # a zone counts on entry, and starting inside one is no entry
        if item.kind == "passage":
            return self.ground[item.at] == FOREST
        if item.kind == "chalice":
            return self.position.get("leader", False)
        others = (*GEMS, "key", "arrow", "web", "unicorn", "root")
        return item.kind in self.touch_points or item.kind in others

    def _has_what_it_takes(self, history: History, item: Item) -> bool:
        match self.chapter, item.kind:
            case _, "chest" | "tile_chest":
                return self.position.get("keys", 0) + history.count("key") > history.count(*CHESTS)
            case "robin-4", "soldier":
                return history.count("arrow") > history.count("soldier")
            case "robin-5", "sheriff":
                return history.count("arrow") > 0 and self.ground[item.at] == FOREST
            case "dracula-2", "mountains":
                return self._aboard(history)
            case "dracula-4", "old_woman":
                return history.count("passage") > 0
        return False

    def _drive(self, history: History, street: Item, field: Field) -> History:
        if field == street.fields[0] and self._aboard(history):
            history = history._replace(driving=True)
        if field == street.fields[-1] and history.driving:
            history = history.including(street)
        return history

    def _holds(self, history: History, colour: str) -> bool:
        return self.position.get("gems", {}).get(colour, 0) + history.count(f"{colour}_gem") > 0

    def endings(self) -> dict[History, int]:
        """Return every history that some walk has, with the lowest fines of any such walk."""
        first = (self.start, self.opening())
        lowest = {first: 0}
        pending = deque([(first, 0)])
        while pending:
            state, fines = pending.popleft()
            if fines > lowest[state]:
                continue
            here, history = state
            for there in self.neighbours[here]:
                if not self.may_enter(history, there):
                    continue
                after, fine = self.step(history, here, there)
                following, total = (there, after), fines + fine
                if following not in lowest or total < lowest[following]:
                    lowest[following] = total
                    if fine:  # free steps go first, so that fewer states are visited twice
                        pending.append((following, total))
                    else:
                        pending.appendleft((following, total))
        endings: dict[History, int] = {}
        for (_, history), fines in lowest.items():
            endings[history] = min(fines, endings.get(history, fines))
        return endings

    # The score

    def outcome(self, history: History, fines: int) -> Outcome:
        hero = self._hero_fields(history)
        points = (
            self._contact_points(history)
            + self._chapter_points(history, hero)
            + self._points_in_any_chapter(history, hero)
            - fines
        )
        red, blue, green, yellow = (history.count(kind) for kind in GEMS)
        stolen_green, stolen_yellow = history.stolen or (0, 0)
        opened = history.count(*CHESTS)
        return Outcome(
            points=0 if self._caught(hero) else max(points, 0),
            red=red,
            blue=blue,
            green=green - stolen_green,
            yellow=yellow - stolen_yellow,
            keys=history.count("key") - opened,
            cards=opened + history.count("unicorn"),
        )

    def _hero_fields(self, history: History) -> list[Field]:
        """Return one field in each area where a villain can get at the hero.

        The hidden passage is the only way out of the area that he starts in.
        """
        if not history.count("passage"):
            return [self.start]
        if self.readings["bats"] == "final_position":
            return self.fields_of("passage")
        return [self.start, *self.fields_of("passage")]

    def _caught(self, hero: list[Field]) -> bool:
        if self.chapter == "red-4":
            return bool(self.reaching("wolf", hero + self.fields_of("grandmother"), PATH))
        if self.chapter == "dracula-5":
            return bool(self.reaching("count", hero, PATH))
        return False

    def _contact_points(self, history: History) -> int:
        """Price what was touched. Zones are in the history only when they are fined once."""
        return sum(
            item.points
            if item.kind == "root"
            else self.touch_points.get(item.kind, 0) - self.entry_fines.get(item.kind, 0)
            for item in history.done
        )

    def _points_in_any_chapter(self, history: History, hero: list[Field]) -> int:
        points = -self.position.get("missing_tiles", 0)
        points -= 3 * self.standing_on("campfire", FOREST, BRAMBLES)
        if self.position.get("leader") and self.of_kind("chalice") and not history.count("chalice"):
            points -= self.readings["chalice_penalty"]
        if self.reaching("fairy", self.fields_of("rose"), FOREST):
            points += 6
        if self.reaching("spirit", hero, PATH):
            points -= 3
        if self.spirit_covered or self.reaching("tile_spirit", hero, PATH):
            points -= 3
        if self.reaching("dwarf", self.fields_of("dwarf_house"), PATH):
            points += 3
        return points

    def _chapter_points(self, history: History, hero: list[Field]) -> int:
        """Score the chapter's goals that take more than touching something."""
        match self.chapter:
            case "red-3":
                return -self._rabbits_eaten()
            case "red-4":
                return 6 if self.reaching("hunter", self.fields_of("wolf"), PATH) else 0
            case "robin-1":
                return -2 * len(self.reaching("wolf", hero, PATH))
            case "robin-2":
                return _tier(self.standing_on("townsperson", FOREST), {2: 1, 5: 3, 8: 5, 12: 9})
            case "robin-3":
                return -3 * self.standing_on("soldier", FOREST, BRAMBLES)
            case "robin-4":
                return 2 * history.count("soldier") - 2 * self.standing_on("soldier", FOREST)
            case "robin-5":
                outlaws = self.reaching("outlaw", self.fields_of("castle"), PATH)
                return 9 * history.count("sheriff") + _tier(len(outlaws), {1: 2, 2: 5, 3: 9})
            case "arthur-1":
                hail = self.standing_on("hail_cloud", PATH)
                return -hail - 3 * self.standing_on("thunder_cloud", FOREST, BRAMBLES)
            case "arthur-2":
                return -2 * self.standing_on("knight", PATH)
            case "arthur-3":
                silver = self.standing_on("silver_banner", PATH)
                return silver - self.standing_on("red_banner", PATH)
            case "arthur-4":
                seated = self.reaching("knight", self.fields_of("round_table"), PATH)
                lost = self.standing_on("knight", FOREST)
                return sum(knight.points for knight in seated) - 2 * lost
            case "dracula-1":
                return len(history.tiles)
            case "dracula-2":
                wolves = self.reaching("wolf", self.fields_of("coach"), PATH)
                journey = 3 * history.count("mountains") + 2 * history.count("street")
                return journey - 2 * len(wolves)
            case "dracula-4":
                unguarded = [g for g in (PATH, FOREST) if not self.standing_on("garlic", g)]
                bats = self.reaching("bat", hero, *unguarded)
                return 5 * history.count("passage") + 7 * history.count("old_woman") - 2 * len(bats)
            case "dracula-5":
                bats = self.reaching("bat", hero, PATH, FOREST)
                return (6 if self._sun_shines() else 0) - 3 * len(bats)
        return 0

    def _rabbits_eaten(self) -> int:
        hungry = [self.area[f] for f in self.fields_of("fox") if self.ground[f] != BRAMBLES]
        rabbits = [self.area[field] for field in self.fields_of("rabbit")]
        return sum(min(hungry.count(area), rabbits.count(area)) for area in set(hungry))

    def _sun_shines(self) -> bool:
        if self.readings["sunbeam"] == "any_path":
            return bool(self.reaching("sunbeam", self.fields_of("count"), PATH))
        return any(
            all(self.ground[field] == PATH for field in beam.fields)
            for beam in self.of_kind("sunbeam")
        )
